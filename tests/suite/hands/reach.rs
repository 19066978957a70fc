//! Where the console stands, and that everyone can do everything with it.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use morphospace::{
    content::Settings,
    event::{Event, State},
    gesture::Ray,
    input::{ControllerKind, Pose, Side},
    scene::Figure,
};

use super::{observer::Observer, visitor::*};

const EYE_HEIGHTS: [f32; 4] = [1.0, 1.2, 1.5, 1.9];

/// The share of the creature's points that the console's panels hide.
fn hidden(visitor: &Visitor, observer: &mut Observer) -> f32 {
    let (eyes, body, panels) = (visitor.head.position, observer.body(visitor), panels(visitor));
    let is_hidden = |(_, point): &&(_, Vec3)| {
        let (direction, distance) = (*point - eyes).normalize_and_length();
        panels.iter().any(|&(world_from_panel, size)| {
            let hit = Ray { origin: eyes, direction }.meet(world_from_panel);
            hit.is_some_and(|(along, at)| along < distance && at.abs().cmplt(size / 2.0).all())
        })
    };
    body.iter().filter(is_hidden).count() as f32 / body.len() as f32
}

/// The console's, as they are drawn.
fn panels(visitor: &Visitor) -> Vec<(Affine3A, Vec2)> {
    let panels = visitor.exhibit.scene(1).room.panels.into_iter().filter_map(|shape| {
        let Figure::Box { size, .. } = shape.figure else { return None };
        let distance = visitor.head.position.distance(shape.world_from_shape.translation.into());
        (size.y > 0.25 && distance < 1.0).then_some((shape.world_from_shape, size))
    });
    let panels = Vec::from_iter(panels);
    assert!(panels.len() >= 3);
    panels
}

/// From the farther shoulder, for a visitor who faces the console.
fn farthest_reach(state: &State, eyes: Vec3, stature: f32) -> f32 {
    let positions = || state.controls.iter().map(|control| control.position);
    let right =
        (positions().sum::<Vec3>() / positions().len() as f32 - eyes).cross(Vec3::Y).normalize();
    let shoulders = [-0.1, 0.1].map(|side| eyes + (right * side - Vec3::Y * 0.12) * stature);
    positions().flat_map(|it| shoulders.map(|shoulder| shoulder.distance(it))).fold(0.0, f32::max)
}

#[test]
fn every_control_is_within_either_arms_reach_and_hides_no_creature() {
    for creature in &CONTENT.creatures {
        let mut observer = Observer::of(&creature.id);
        for height in EYE_HEIGHTS {
            let mut visitor = Visitor::outside(&CONTENT, &creature.id, height);
            visitor.wait(0.1);
            let (state, eyes) = (visitor.state(), visitor.head.position);
            // An arm is 0.44 of a stature. Eyes at 1 m belong to a seated child of ten.
            let stature = (height + 0.11).max(1.38);
            let reach = farthest_reach(&state, eyes, stature);
            let lowest = state.controls.iter().map(|it| it.position.y).fold(9.0, f32::min);
            println!("{}, eyes at {height}: reach {reach:.2}, lowest {lowest:.2}", creature.id);
            assert!(reach < 0.42 * stature && lowest > 0.7);
            assert!(
                state.controls.iter().all(|it| it.axis.dot((eyes - it.position).normalize()) > 0.7)
            );
            assert!(state.controls.iter().all(|it| it.position.z < eyes.z - 0.1), "it is ahead");
            assert!(hidden(&visitor, &mut observer) < 0.01);
        }
    }
}

#[test]
fn two_metres_square_hold_the_creature_a_walkway_and_the_console() {
    for creature in &CONTENT.creatures {
        let mut observer = Observer::of(&creature.id);
        let places = (0..24).map(|place| (place as f32 * TAU / 24.0, [0.6, 0.7, 0.85][place % 3]));
        for (place, (bearing, distance)) in places.enumerate() {
            let mut visitor = Visitor::outside(&CONTENT, &creature.id, 1.6);
            let eyes = (Vec2::from_angle(bearing) * distance).extend(EYE_HEIGHTS[place % 4]).xzy();
            (visitor.head, visitor.bounds) =
                (Pose::looking_at(eyes, Vec3::Y), Some(Vec2::splat(2.0)));
            visitor.wait(0.1);
            let body = observer.body(&visitor);
            assert!(body.iter().filter(|(_, it)| it.xz().length() > 0.4).count() < body.len() / 50);
            for (world_from_panel, size) in panels(&visitor) {
                for corner in [size, -size, size.with_x(-size.x), size.with_y(-size.y)] {
                    let corner = world_from_panel.transform_point3(corner.extend(0.0) / 2.0);
                    assert!(corner.xz().abs().max_element() < 1.001, "{corner} from {eyes}");
                }
            }
            assert!(hidden(&visitor, &mut observer) < 0.01, "{} from {eyes}", creature.id);
        }
    }
}

#[test]
fn the_console_stays_put_while_in_use_and_follows_a_visitor_who_has_walked_round() {
    let mut visitor = Visitor::of("jellyfish");
    let before = visitor.state().controls;
    visitor.head = Pose::looking_at(visitor.head.position + Vec3::X * 0.1, Vec3::X * 3.0);
    visitor.wait(3.0);
    visitor.take(Side::Right, PINCH, "length");
    visitor.head.position.x += 0.7;
    visitor.wait(3.0);
    assert_eq!(visitor.state().controls, before);

    visitor.limbs = [None; 2];
    let eyes = Vec3::new(1.7, 1.6, 0.0);
    visitor.head = Pose::looking_at(eyes, visitor.state().stage);
    visitor.wait(2.0);
    let Some(Event::State(state)) = visitor.events.last() else { panic!("it was not announced") };
    assert!(farthest_reach(state, eyes, 1.71) < 0.75);
    assert!(hidden(&visitor, &mut Observer::of("jellyfish")) < 0.01);
}

/// Works every dial and button from a chair, and checks what each did.
fn do_everything(
    gaze: bool,
    press: impl Fn(&mut Visitor, &str),
    turn: impl Fn(&mut Visitor, &str),
) {
    let mut visitor = Visitor::outside(&CONTENT, "jellyfish", 1.2);
    visitor.rate = 30.0;
    visitor.set_up(Settings { seated: true, gaze, ..Settings::default() });
    visitor.wait(0.1);
    let mut check =
        |id: &str, act: &dyn Fn(&mut Visitor, &str), is_done: &dyn Fn(&State, &State) -> bool| {
            let before = visitor.state();
            act(&mut visitor, id);
            assert!(is_done(&before, &visitor.state()), "{id}");
        };
    check("next", &press, &|_, now| now.preset.as_deref() == Some("Moon jelly"));
    check("previous", &press, &|_, now| now.preset.as_deref() == Some("Sea nettle"));
    check("pause", &press, &|_, now| now.paused);
    check("time", &turn, &|then, now| now.time > then.time + 0.2);
    for (_, dial) in CONTENT.creatures[CONTENT.creature("jellyfish").unwrap()].dials() {
        check(&dial.id, &turn, &|then, now| now.values[&dial.id] > then.values[&dial.id]);
    }
    for id in ["mutate", "undo", "reset"] {
        check(id, &press, &|then, now| now.values != then.values);
    }
    check("larger", &press, &|then, now| now.size > then.size);
    check("smaller", &press, &|then, now| now.size < then.size);
    let front = |state: &State| state.world_from_formula.unwrap().z_axis;
    check("turn", &press, &|then, now| front(now).angle_between(front(then)) > 0.2);
    check("wing", &press, &|_, now| now.creature == "wing");
    press(&mut visitor, "language");
    assert_eq!(visitor.count(|event| matches!(event, Event::Language { .. })), 1);
}

fn twist(visitor: &mut Visitor, side: Side, tool: Tool, dial: &str) {
    let axis = visitor.take(side, tool, dial);
    visitor.twist(side, axis, 30.0, 0.4);
    visitor.open(&[side]);
}

#[test]
fn either_hand_alone_does_everything_from_a_chair() {
    for side in Side::BOTH {
        let poke = |visitor: &mut Visitor, id: &str| {
            visitor.reach_for(side, FINGER, id);
            visitor.wait(0.4);
        };
        do_everything(false, poke, |visitor, id| twist(visitor, side, PINCH, id));
    }
}

#[test]
fn a_controller_with_only_a_select_button_does_everything() {
    let click = |visitor: &mut Visitor, id: &str| {
        let button = visitor.control(id);
        let pose = Pose::looking_at(button.position + button.axis * 0.15, button.position);
        visitor.raise(Side::Left, Tool::Controller, pose.position, pose.rotation);
        visitor.close(&[Side::Left]);
        visitor.open(&[Side::Left]);
    };
    do_everything(false, click, |visitor, id| twist(visitor, Side::Left, Tool::Controller, id));
}

#[test]
fn gaze_does_everything_where_it_is_switched_on_and_nothing_elsewhere() {
    let dwell = |visitor: &mut Visitor, id: &str, aside: f32| {
        let target = visitor.control(id).position + Vec3::X * aside;
        visitor.head = Pose::looking_at(visitor.head.position, target);
        visitor.wait(1.7);
    };
    do_everything(true, |it, id| dwell(it, id, 0.0), |it, id| dwell(it, id, 0.025));
    let mut visitor = Visitor::of("jellyfish");
    dwell(&mut visitor, "mutate", 0.0);
    assert_eq!(visitor.count(is_change), 0);
}

#[test]
fn a_controllers_legend_names_only_the_buttons_that_it_has() {
    use ControllerKind::*;
    let legends = [(StickAndButtons, "A / X"), (Pad, "Trackpad sides"), (Simple, "Menu")];
    for (kind, button) in legends {
        let mut visitor = Visitor::of("jellyfish");
        visitor.raise(Side::Right, Tool::Controller, Vec3::new(0.0, 1.55, 1.4), Quat::IDENTITY);
        visitor.limb(Side::Right).buttons.kind = kind;
        visitor.frame();
        let text =
            String::from_iter(visitor.exhibit.scene(1).room.labels.into_iter().map(|it| it.text));
        assert!(text.contains(button) && text.contains("fetch console"));
        assert_eq!(text.contains("Stick"), kind == StickAndButtons);
    }
}
