//! The ghost hand acts out the coach's lesson, over and over, with a line that says what it does.

use glam::{Quat, Vec3, Vec4, vec2, vec3, vec4};

use super::{
    controller, hands,
    paint::{Pen, faded},
};
use crate::{
    content::{Action, Grab},
    exhibit::{Exhibit, Gallery, coach::Lesson},
    gesture::{Shape, mime},
    input::{Controller, ControllerKind, Pose, Side},
    scene::{Capsule, Room},
    widget::Function,
};

/// Seconds for one showing.
const LOOP: f32 = 4.0;
/// Pale and aglow, to stand out from every creature and from the visitor's own hands.
const GHOST: Vec4 = vec4(0.75, 1.7, 1.7, 0.36);
const TRAIL_STEPS: u32 = 14;

/// What the visitor has to work with.
#[derive(Clone, Copy, PartialEq)]
enum Means {
    Hand,
    Controller,
    Gaze,
}

/// One moment of a showing.
struct Act {
    shape: Shape,
    /// Of the pinch, the fingertip or the controller's nose.
    pose: Pose,
    /// The point that leaves a trail.
    marked: Vec3,
}

pub fn draw(room: &mut Room, exhibit: &Exhibit) {
    let (Some((lesson, shown_for)), gallery) = (exhibit.coach.lesson(), &exhibit.gallery) else {
        return;
    };
    let seen = exhibit.arms.each_ref().map(|arm| arm.seen.as_ref());
    let held = seen.iter().find_map(|it| it.as_ref()?.controller);
    let means = match held {
        Some(held) if held.kind != ControllerKind::Hand => Means::Controller,
        _ if gallery.settings.gaze && seen == [None; 2] => Means::Gaze,
        _ => Means::Hand,
    };
    // It mirrors the one hand that the visitor has free.
    let side = if seen[0].is_some() && seen[1].is_none() { Side::Left } else { Side::Right };
    let swipe = gallery.content.gestures.swipe_left;
    let can_swipe = held.is_none() && matches!(swipe, Action::NextAnimal | Action::NextPreset);
    let key = match (lesson, means) {
        (Lesson::Dial, Means::Hand) => "ui.teach_dial",
        (Lesson::Dial, Means::Controller) => "ui.teach_dial_controller",
        (Lesson::Dial, Means::Gaze) => "ui.teach_dial_gaze",
        (Lesson::Preset, Means::Gaze) => "ui.teach_preset_gaze",
        (Lesson::Preset, _) if can_swipe => "ui.teach_preset",
        (Lesson::Preset, _) => "ui.teach_preset_controller",
        (Lesson::Sculpt, _) if gallery.content.gestures.grab_creature != Grab::Sculpt => return,
        (Lesson::Sculpt, Means::Hand) => "ui.teach_sculpt",
        (Lesson::Sculpt, Means::Controller) => "ui.teach_sculpt_controller",
        (Lesson::Sculpt, Means::Gaze) => return,
    };
    let (size, text) = (gallery.console.panels[0].size, gallery.words().text(key));
    let mut pen = Pen::new(room, gallery.dock.drawn);
    let plate = vec2(size.x - 0.02, 0.026);
    pen.at(0.0, size.y / 2.0 + 0.026).caption(text, plate, 0.02, ease(shown_for));

    let time = shown_for % LOOP;
    let opacity = during(time, 0.0, 0.6) - during(time, 3.3, 3.9);
    let act_at = |time| match lesson {
        Lesson::Dial => turning(gallery, side, time),
        Lesson::Preset if can_swipe => Some(swiping(gallery, time)),
        Lesson::Preset => pressing(gallery, time),
        Lesson::Sculpt => pulling(gallery, side, time),
    };
    let Some(act) = act_at(time).filter(|_| means != Means::Gaze && opacity > 0.0) else { return };
    let (colour, closure) =
        (faded(GHOST, opacity), during(time, 0.9, 1.3) - during(time, 2.9, 3.2));
    room.capsules.extend(match held.filter(|_| means == Means::Controller) {
        Some(Controller { kind, .. }) => {
            // A controller is held upright, however a hand would pinch.
            let unrolled = thumb_up(side).inverse();
            let rotation = act.pose.rotation
                * if act.shape == Shape::Pinch { unrolled } else { Quat::IDENTITY };
            let aim = Pose { rotation, ..act.pose };
            let grip =
                Pose { position: aim.position + rotation * vec3(0.0, -0.03, 0.08), rotation };
            let held = Controller { kind, aim, grip, trigger: closure, ..Controller::default() };
            controller::model(&held, side, colour, colour.with_w(opacity))
        }
        None => hands::hand(&mime::at_work(side, act.shape, closure, act.pose), colour),
    });

    // The movement itself lingers as a line, which thickens toward its end.
    let along = |step: u32| {
        let part = step as f32 / TRAIL_STEPS as f32;
        Some((act_at(1.4 + (time - 1.4).clamp(0.0, 1.3) * part)?.marked, 0.0004 + 0.0018 * part))
    };
    room.capsules.extend((0..TRAIL_STEPS).filter(|_| time > 1.5).filter_map(|step| {
        let (from, to) = (along(step)?, along(step + 1)?);
        Some(Capsule {
            ends: [from.0, to.0],
            radii: [from.1, to.1],
            colour: colour.with_w(opacity),
        })
    }));
}

fn turning(gallery: &Gallery, side: Side, time: f32) -> Option<Act> {
    let dials = gallery.console.controls.iter().filter(|it| it.function.is_dial());
    let (centre, axis) = gallery.console.centre_and_axis(dials.take(3).last()?);
    let twist = Quat::from_axis_angle(axis, 0.5 - 1.4 * during(time, 1.4, 2.7));
    let position = centre + axis * (0.13 - 0.12 * during(time, 0.0, 0.9));
    let rotation = twist * upright(gallery) * Quat::from_rotation_x(-0.15) * thumb_up(side);
    let marked = centre + twist * Vec3::Y.reject_from(axis).normalize_or_zero() * 0.046;
    Some(Act { shape: Shape::Pinch, pose: Pose { position, rotation }, marked })
}

fn pressing(gallery: &Gallery, time: f32) -> Option<Act> {
    let button = gallery.console.control(Function::Act(Action::NextAnimal))?;
    let (centre, axis) = gallery.console.centre_and_axis(button);
    let press = during(time, 0.9, 1.3) - during(time, 2.0, 2.6);
    let position = centre + axis * (0.13 - 0.08 * during(time, 0.0, 0.9) - 0.05 * press);
    let rotation = upright(gallery) * Quat::from_rotation_x(-0.4);
    Some(Act { shape: Shape::Point, pose: Pose { position, rotation }, marked: centre })
}

fn swiping(gallery: &Gallery, time: f32) -> Act {
    let across = 0.16 - 0.32 * during(time, 1.5, 2.1);
    let position = gallery.head.position + upright(gallery) * vec3(across, -0.12, -0.52);
    let rotation =
        upright(gallery) * Quat::from_rotation_y(-2.0 * across) * Quat::from_rotation_x(0.8);
    Act { shape: Shape::Point, pose: Pose { position, rotation }, marked: position }
}

fn pulling(gallery: &Gallery, side: Side, time: f32) -> Option<Act> {
    let radius = gallery.specimen().extent?.radius * gallery.world_from_formula()?.x_axis.length();
    let pull = 0.25 * during(time, 1.4, 2.7);
    let offset = vec3(side.sign() * (0.4 * radius + pull), -0.4 * pull, 0.5 * radius + 0.5 * pull);
    let position = gallery.layout.stage.centre + upright(gallery) * offset;
    let rotation = upright(gallery) * Quat::from_rotation_y(0.6 * side.sign()) * thumb_up(side);
    Some(Act { shape: Shape::Pinch, pose: Pose { position, rotation }, marked: position })
}

/// Facing the creature.
fn upright(gallery: &Gallery) -> Quat {
    Quat::from_rotation_y(gallery.layout.yaw_toward_creature(gallery.head))
}

/// Seen from the thumb's side, a pinch shows what the fingers do.
fn thumb_up(side: Side) -> Quat {
    Quat::from_rotation_y(0.5 * side.sign()) * Quat::from_rotation_z(-0.9 * side.sign())
}

fn during(time: f32, from: f32, to: f32) -> f32 {
    ease((time - from) / (to - from))
}

fn ease(x: f32) -> f32 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}
