//! A controller, and a legend of what its buttons do.

use glam::{Vec3, Vec4, vec2, vec3};

use super::{
    hands::{EM, word_for},
    paint::{Pen, facing},
};
use crate::{
    content::Action,
    exhibit::Gallery,
    input::{Controller, ControllerKind, Side},
    scene::{Capsule, Room},
};

/// The middle of its face, from its nose.
const FACE: Vec3 = vec3(0.0, -0.006, 0.036);

/// Its buttons take on the `accent` as they are pressed.
pub fn model(held: &Controller, side: Side, plastic: Vec4, accent: Vec4) -> Vec<Capsule> {
    let on_face = |x: f32, y: f32, z: f32| {
        held.aim.position + held.aim.rotation * (FACE + vec3(x * side.sign(), y, z))
    };
    let heel = held.grip.position + held.grip.rotation * Vec3::Z * 0.04;
    let part = |from, to, radii, colour| Capsule { ends: [from, to], radii, colour };
    let lit = |pressure: f32| plastic.lerp(accent, 0.25 + 0.75 * pressure.clamp(0.0, 1.0));
    let button = |x, z, is_down: bool| {
        let place = on_face(x, if is_down { 0.007 } else { 0.009 }, z);
        part(place, place, [0.0055; 2], lit(is_down.into()))
    };
    let pull = held.trigger.max(held.squeeze).clamp(0.0, 1.0);
    let mut parts = vec![
        part(on_face(0.0, -0.008, 0.012), heel, [0.016, 0.013], plastic),
        part(on_face(0.0, 0.0, -0.014), held.aim.position, [0.006, 0.003], lit(pull)),
        part(
            on_face(0.0, -0.012, -0.012),
            on_face(0.0, -0.028, 0.012 * pull - 0.018),
            [0.006, 0.004],
            lit(pull),
        ),
        button(-0.008, -0.007, held.secondary),
    ];
    // Rods side by side make a flat, round face.
    parts.extend([-0.011f32, -0.0055, 0.0, 0.0055, 0.011].map(|x| {
        let reach = (0.012f32.powi(2) - x * x).sqrt();
        part(on_face(x, 0.0, -reach), on_face(x, 0.0, reach), [0.011; 2], plastic)
    }));
    if held.kind != ControllerKind::Simple {
        let lean = held.stick.clamp_length_max(1.0) * vec2(side.sign(), -1.0) * 0.006;
        let tip = on_face(0.007 + lean.x, 0.02, lean.y);
        parts.push(part(
            on_face(0.007, 0.008, 0.0),
            tip,
            [0.003, 0.0055],
            lit(held.stick.length()),
        ));
        parts.push(button(-0.007, 0.007, held.primary));
    }
    parts
}

/// It is there when the visitor looks at the controller, and out of the way otherwise.
pub fn legend(room: &mut Room, gallery: &Gallery, held: &Controller, side: Side) {
    let (head, words, gestures) = (gallery.head, gallery.words(), &gallery.content.gestures);
    let attention = head.forward().dot((held.aim.position - head.position).normalize_or_zero());
    let clearance = gallery.console.distance(held.aim.position);
    let opacity = ((attention - 0.88) / 0.05).min((clearance - 0.08) / 0.04).min(1.0);
    if opacity <= 0.0 {
        return;
    }
    let keys: &[_] = match held.kind {
        ControllerKind::StickAndButtons => {
            &["ui.secondary_button", "ui.primary_button", "ui.stick"]
        }
        ControllerKind::StickAndPad => &["ui.menu_button", "ui.pad", "ui.stick"],
        ControllerKind::Pad => &["ui.menu_button", "ui.pad", "ui.pad_sides"],
        ControllerKind::Simple | ControllerKind::Hand => &["ui.menu_button"],
    };
    let actions = [gestures.secondary_button, gestures.primary_button, gestures.stick_right];
    let bound = keys.iter().zip(actions).filter(|&(_, action)| action != Action::Nothing);
    let mut lines = vec![words.text("ui.trigger").to_owned()];
    lines.extend(bound.rev().map(|(key, action)| words.fill(key, words.text(word_for(action)))));
    let size = vec2(0.32, 1.3 * EM * lines.len() as f32);
    let mut pen = Pen::new(room, facing(head.position, held.aim.position));
    pen.at(side.sign() * 0.24, 0.08).caption(lines.join("\n"), size, EM, opacity);
}
