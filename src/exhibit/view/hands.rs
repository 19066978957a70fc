//! The visitor's hands and controllers, their rays, and what they are doing.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec4};

use super::{
    controller,
    paint::{INK, Pen, RULE, accent, facing, faded},
};
use crate::{
    content::{Action, Grab},
    exhibit::{Exhibit, Gallery, arm::Arm, hold::Hold},
    gesture::{
        Shape, mime,
        skeleton::{FINGERS, MIDDLE_KNUCKLE, WRIST},
    },
    input::{ControllerKind, HandInput, Joints, Pose},
    scene::{Capsule, Figure, Room},
};

const SKIN: Vec4 = vec4(0.2, 0.24, 0.32, 1.0);
const PLASTIC: Vec4 = vec4(0.07, 0.085, 0.12, 1.0);
/// An adult's joints, from a finger's base to its tip, and from wrist to middle knuckle.
const FINGER_RADII: [f32; 5] = [0.0165, 0.0118, 0.0096, 0.0084, 0.0072];
const THUMB_RADII: [f32; 4] = [0.018, 0.0128, 0.0105, 0.0088];
const PALM_LENGTH: f32 = 0.092;
/// In radians.
pub const EM: f32 = 0.025;

pub fn draw(room: &mut Room, exhibit: &Exhibit) {
    let gallery = &exhibit.gallery;
    for arm in &exhibit.arms {
        let is_closed = arm.hold.is_some();
        let skin = SKIN.lerp(accent(gallery), if is_closed { 0.2 } else { 0.0 });
        match &arm.seen {
            _ if gallery.at_desk => {}
            Some(HandInput { controller: Some(held), .. }) if held.kind == ControllerKind::Hand => {
                let closure = held.trigger.max(held.squeeze).clamp(0.0, 1.0);
                let rotation = held.aim.rotation * Quat::from_rotation_z(-0.9 * arm.side.sign());
                let pose = Pose { rotation, ..held.aim };
                room.capsules
                    .extend(hand(&mime::at_work(arm.side, Shape::Pinch, closure, pose), skin));
            }
            Some(HandInput { controller: Some(held), .. }) => {
                room.capsules.extend(controller::model(held, arm.side, PLASTIC, accent(gallery)));
                if !is_closed {
                    controller::legend(room, gallery, held, arm.side);
                }
            }
            Some(HandInput { joints: Some(joints), .. }) => {
                room.capsules.extend(hand(joints, skin))
            }
            _ => {}
        }
        pointer(room, gallery, arm);
    }
    if gallery.settings.gaze {
        let distance = exhibit.gaze.aim.map_or(2.0, |(distance, _)| 0.97 * distance);
        let head = gallery.head;
        let mut pen =
            Pen::new(room, facing(head.position, head.position + head.forward() * distance));
        pen.decal(Figure::disc(0.003), INK);
        if exhibit.gaze.aim.is_some() {
            let to = exhibit.gaze.progress() * std::f32::consts::TAU;
            pen.decal(Figure::ring(0.02, 0.002), RULE);
            pen.decal(Figure::Arc { radius: 0.02, stroke: 0.004, from: 0.0, to }, accent(gallery));
        }
    }
}

/// Flesh on the bones, in proportion to the hand.
pub fn hand(joints: &Joints, colour: Vec4) -> Vec<Capsule> {
    let scale = (joints[WRIST].distance(joints[MIDDLE_KNUCKLE]) / PALM_LENGTH).clamp(0.5, 1.2);
    let mut capsules = Vec::new();
    let mut bone = |ends: [Vec3; 2], radii: [f32; 2]| {
        capsules.push(Capsule { ends, radii: radii.map(|radius| radius * scale), colour });
    };
    for (finger, radii) in FINGERS.into_iter().zip([
        &THUMB_RADII[..],
        &FINGER_RADII,
        &FINGER_RADII,
        &FINGER_RADII,
        &FINGER_RADII,
    ]) {
        bone(
            [joints[WRIST].lerp(joints[finger.start], 0.35), joints[finger.start]],
            [0.019, radii[0]],
        );
        for (ends, radii) in joints[finger].windows(2).zip(radii.windows(2)) {
            // Two spheres the same at one joint would both be painted.
            bone([ends[0], ends[1]], [0.98 * radii[0], radii[1]]);
        }
    }
    // The palm between the bones, and the web of the thumb.
    for pair in FINGERS.windows(2) {
        let between =
            |step: usize| joints[pair[0].start + step].midpoint(joints[pair[1].start + step]);
        bone([between(0), between(1)], [FINGER_RADII[0], FINGER_RADII[1]]);
    }
    capsules
}

pub fn word_for(action: Action) -> &'static str {
    match action {
        Action::NextPreset
        | Action::PreviousPreset
        | Action::NextAnimal
        | Action::PreviousAnimal => "ui.does_preset",
        Action::NextCreature | Action::PreviousCreature => "ui.does_creature",
        Action::Pause => "ui.pause",
        Action::HoldTime => "ui.does_hold_time",
        Action::Mutate => "ui.mutate",
        Action::Reset => "ui.reset",
        Action::Undo => "ui.undo",
        Action::Turn => "ui.does_turn",
        Action::Enlarge | Action::Shrink => "ui.does_resize",
        Action::NextLanguage => "ui.language",
        Action::SummonConsole => "ui.does_summon",
        Action::Nothing => "",
    }
}

/// The ray while it has a target, the point that is being sculpted, or what a drag is changing.
fn pointer(room: &mut Room, gallery: &Gallery, arm: &Arm) {
    let (Some(hand), eyes, accent) = (&arm.hand, gallery.head.position, accent(gallery)) else {
        return;
    };
    match &arm.hold {
        Some(Hold::Sculpt { sculpt, .. }) => {
            let Some(world_from_formula) = gallery.world_from_formula() else { return };
            let ends =
                [sculpt.reached, sculpt.goal()].map(|it| world_from_formula.transform_point3(it));
            room.capsules.push(Capsule { ends, radii: [0.001; 2], colour: faded(INK, 0.7) });
            Pen::new(room, facing(eyes, ends[0])).decal(Figure::ring(0.02, 0.003), INK);
        }
        Some(Hold::Moving { grab: Grab::Drag, .. }) => {
            let (creature, words) = (gallery.creature(), gallery.words());
            let lines = gallery.dragged().into_iter().zip(['↔', '↕', '↙', '↻']).filter_map(
                |(index, way)| {
                    let (parameter, value) =
                        (&creature.parameters[index?], gallery.specimen().values[index?]);
                    Some(format!(
                        "{way}  {}  {}",
                        words.text(&parameter.name),
                        parameter.format(value)
                    ))
                },
            );
            let world_from_page =
                facing(eyes, hand.point) * Affine3A::from_translation(Vec3::Y * 0.26);
            let text = Vec::from_iter(lines).join("\n");
            Pen::new(room, world_from_page).caption(text, Vec2::new(0.42, 5.1 * EM), EM, 1.0);
        }
        None | Some(Hold::Dial { .. } | Hold::Poised { .. }) if !gallery.at_desk => {
            let Some((distance, _)) = arm.aim else { return };
            let ends = [hand.ray.at(0.05f32.min(distance)), hand.ray.at(distance.min(0.9))];
            room.capsules.push(Capsule {
                ends,
                radii: [0.0012, 0.0004],
                colour: faded(accent, 0.7),
            });
            let mut pen = Pen::new(room, facing(eyes, hand.ray.at(0.98 * distance)));
            pen.decal(Figure::ring(0.008, 0.0025), INK);
        }
        _ => {}
    }
}
