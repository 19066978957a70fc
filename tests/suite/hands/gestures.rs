//! Swipes, palms and grabs of empty space, their controller equivalents, and rebinding them.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec2, Vec3};
use morphospace::{
    content::Action,
    event::{Event, Timed},
    input::{
        ControllerKind, Input, Pose,
        Side::{self, Left, Right},
    },
};

use super::{observer::Observer, visitor::*};
use crate::support::{
    folder,
    program::{Run, morphospace},
    source,
};

/// Clear of the console and of the creature.
const IN_THE_AIR: Vec3 = Vec3::new(0.1, 1.5, 1.4);

#[test]
fn swipes_and_the_stick_step_through_the_animals() {
    let preset = |visitor: &Visitor| visitor.state().preset.unwrap();
    for (side, tool, rate, size) in [(Left, FINGER, 30.0, 0.75), (Right, FLAT, 90.0, 1.0)] {
        let mut visitor = Visitor::of("jellyfish");
        (visitor.rate, visitor.size, visitor.noise) = (rate, size, NOISE);
        for (direction, wanted) in
            [(Left, "Moon jelly"), (Right, "Sea nettle"), (Right, "Empty Quadrant")]
        {
            visitor.events.clear();
            visitor.swipe(side, tool, direction);
            assert_eq!(visitor.events[0], Event::Swipe { hand: side, direction });
            assert_eq!(preset(&visitor), wanted);
        }
    }
    let mut visitor = Visitor::of("jellyfish");
    visitor.raise(Left, Tool::Controller, IN_THE_AIR, Quat::IDENTITY);
    for (push, wanted) in [(1.0, "Moon jelly"), (0.0, "Moon jelly"), (-1.0, "Sea nettle")] {
        visitor.limb(Left).buttons.stick = Vec2::X * push;
        visitor.wait(0.5);
        assert_eq!(preset(&visitor), wanted);
    }
}

#[test]
fn waving_and_moving_from_dial_to_dial_are_no_swipes() {
    let mut visitor = Visitor::of("jellyfish");
    visitor.raise(Right, FLAT, IN_THE_AIR, Quat::from_rotation_x(1.2));
    for stroke in [0.1, -0.2, 0.2, -0.2, 0.2, -0.2] {
        visitor.shift(Right, Vec3::X * stroke, 0.25);
    }
    visitor.wait(0.4);
    let dial = visitor.control("curvature");
    visitor.raise(Right, FINGER, dial.position + dial.axis * 0.05, Quat::IDENTITY);
    visitor.shift(Right, Vec3::X * 0.24, 0.35);
    visitor.wait(0.5);
    assert_eq!(visitor.count(is_change), 0);
}

#[test]
fn a_grab_of_empty_space_drives_the_manifests_parameters_with_a_readout() {
    let moves = [("curvature", Vec3::X), ("bell_height", Vec3::Y), ("length", Vec3::Z)];
    for tool in [PINCH, FIST, Tool::Controller] {
        let mut visitor = Visitor::of("jellyfish");
        visitor.raise(Right, tool, IN_THE_AIR, Quat::IDENTITY);
        visitor.close(&[Right]);
        visitor.shift(Right, Vec3::X * 0.02, 0.2);
        assert_eq!(visitor.count(is_change), 0, "a drag starts after 3 cm");
        for (id, way) in moves {
            let before = visitor.dial(id);
            visitor.shift(Right, way * 0.15, 0.5);
            assert!((0.2..0.27).contains(&(visitor.dial(id) - before)), "{id} by {tool:?}");
        }
        visitor.twist(Right, Vec3::Z, 45.0, 0.5);
        assert!((visitor.dial("flexibility") - 0.75).abs() < 0.02);
        let labels = visitor.exhibit.scene(1).room.labels;
        let hand = visitor.limb(Right).pose.position;
        assert!(labels.iter().any(|it| {
            it.text.contains("Tentacle length")
                && hand.distance(it.world_from_label.translation.into()) < 0.2
        }));
        visitor.open(&[Right]);
        visitor.ask_for(Action::Undo);
        assert_eq!(visitor.state().values, Visitor::of("jellyfish").state().values);
    }
}

#[test]
fn both_hands_turn_the_creature_and_scale_it_from_a_hand_to_more_than_a_room() {
    for tool in [PINCH, Tool::Controller] {
        let mut visitor = Visitor::of("jellyfish");
        let stretch = |visitor: &mut Visitor, from: Vec3, to: Vec3| {
            for side in Side::BOTH {
                visitor.raise(side, tool, IN_THE_AIR + from * side.sign(), Quat::IDENTITY);
            }
            visitor.close(&Side::BOTH);
            visitor.over(0.6, |it, part| {
                for side in Side::BOTH {
                    it.limb(side).pose.position += (to - from) * side.sign() * part;
                }
            });
            visitor.wait(0.2);
            visitor.open(&Side::BOTH);
            visitor.wait(0.5);
        };
        let front =
            |it: &Visitor| Vec3::from(it.state().world_from_formula.unwrap().z_axis).normalize();
        let (before, quarter) = (front(&visitor), Quat::from_rotation_y(PI / 4.0));
        stretch(&mut visitor, Vec3::X * 0.15, quarter * Vec3::X * 0.15);
        assert!(front(&visitor).angle_between(quarter * before) < 0.05);

        // The stage is 1.7 m high.
        (0..2).for_each(|_| stretch(&mut visitor, Vec3::X * 0.08, Vec3::X * 0.35));
        assert!(1.7 * visitor.state().size > 8.0);
        (0..4).for_each(|_| stretch(&mut visitor, Vec3::X * 0.35, Vec3::X * 0.08));
        assert!(1.7 * visitor.state().size < 0.1);
        assert_eq!(visitor.count(is_change), 0);
    }
}

#[test]
fn a_palm_toward_the_creature_or_a_button_stops_time_while_it_is_held() {
    for (side, tool) in [(Left, FLAT), (Right, FLAT), (Right, Tool::Controller)] {
        let mut visitor = Visitor::of("jellyfish");
        visitor.noise = NOISE;
        visitor.raise(side, tool, IN_THE_AIR, Quat::from_rotation_x(FRAC_PI_2));
        assert!(!visitor.state().paused, "a passing palm is no sign");
        visitor.limb(side).buttons.primary = true;
        visitor.wait(0.9);
        let time = visitor.state().time;
        visitor.wait(2.0);
        assert!(visitor.state().paused && visitor.state().time == time);
        visitor.limb(side).buttons.primary = false;
        visitor.shift(side, Vec3::NEG_Y * 0.3, 0.4);
        assert!(!visitor.state().paused && visitor.state().time > time);
    }
}

#[test]
fn a_flat_hand_that_lingers_at_a_dial_does_not_stop_time() {
    let mut visitor = Visitor::of("jellyfish");
    let dial = visitor.control("tentacles");
    visitor.raise(Right, FIST, dial.position + dial.axis * 0.03, Quat::from_rotation_x(FRAC_PI_2));
    visitor.wait(1.0);
    assert_eq!(visitor.count(is_change), 0);
}

#[test]
fn a_palm_turned_up_or_a_button_fetches_the_console_unless_a_dial_is_held() {
    for (tool, is_held) in [(FLAT, false), (Tool::Controller, false), (FLAT, true)] {
        let mut visitor = Visitor::of("jellyfish");
        let before = visitor.control("time").position;
        if is_held {
            visitor.take(Right, PINCH, "length");
        }
        visitor.head.rotation = Quat::from_rotation_y(FRAC_PI_2);
        let palm_up = visitor.head.rotation * Quat::from_rotation_z(PI);
        visitor.raise(Left, tool, visitor.head.position - Vec3::new(0.45, 0.2, 0.0), palm_up);
        visitor.limb(Left).buttons.secondary = true;
        visitor.wait(0.6);
        let ahead = (visitor.control("time").position - visitor.head.position).dot(Vec3::NEG_X);
        assert!(if is_held { visitor.control("time").position == before } else { ahead > 0.2 });
    }
}

#[test]
fn a_palm_up_pinch_is_left_to_the_system_menu_but_a_grab_survives_turning_up() {
    let mut visitor = Visitor::of("jellyfish");
    visitor.events.clear();
    visitor.raise(Right, PINCH, IN_THE_AIR, Quat::from_rotation_z(PI));
    visitor.close(&[Right]);
    visitor.twist(Right, Vec3::Z, 120.0, 1.0);
    visitor.shift(Right, Vec3::X * 0.2, 0.5);
    visitor.open(&[Right]);
    assert_eq!(visitor.events, []);

    visitor.raise(Right, PINCH, IN_THE_AIR, Quat::IDENTITY);
    visitor.close(&[Right]);
    visitor.twist(Right, Vec3::Z, 180.0, 1.0);
    visitor.wait(1.0);
    assert_eq!(visitor.dial("flexibility"), 1.0);
    assert!(!visitor.events.contains(&Event::Release { hand: Right }));
}

#[test]
fn a_hand_without_joints_grabs_by_its_pinch_unless_its_palm_is_up() {
    for (roll, grabs) in [(0.0, 1), (-FRAC_PI_2, 0)] {
        let mut visitor = Visitor::of("jellyfish");
        visitor.raise(Right, Tool::Controller, IN_THE_AIR, Quat::from_rotation_z(roll));
        visitor.limb(Right).buttons.kind = ControllerKind::Hand;
        visitor.close(&[Right]);
        assert_eq!(visitor.count(|event| matches!(event, Event::Grab { .. })), grabs);
        assert!(!visitor.shows("Trigger"));
    }
}

#[test]
fn a_fist_that_closes_in_passing_or_after_a_swipe_drags_nothing() {
    let mut visitor = Visitor::of("jellyfish");
    visitor.raise(Right, FIST, IN_THE_AIR, Quat::IDENTITY);
    visitor.limb(Right).closure = 1.0;
    visitor.shift(Right, Vec3::X * 0.2, 0.5);
    visitor.open(&[Right]);
    visitor.swipe(Right, FINGER, Left);
    let limb = visitor.limb(Right);
    let palm = limb.input(Right, 1.0).joints.unwrap()[0];
    (limb.tool, limb.closure, limb.pose.position) = (FIST, 1.0, palm);
    visitor.wait(0.4);
    visitor.shift(Right, Vec3::X * 0.2, 1.0);
    assert_eq!(visitor.count(|event| matches!(event, Event::Grab { .. })), 2);
    assert_eq!(visitor.count(|event| matches!(event, Event::Value { .. })), 0);
}

#[test]
fn a_ray_brings_a_distant_creature_to_the_stage() {
    for tool in [PINCH, Tool::Controller] {
        let mut visitor = Visitor::of("fireeel");
        visitor.look_round();
        let far = visitor.exhibit.scene(1).clouds.into_iter().find(|it| it.creature == 1).unwrap();
        visitor.aim_at(Left, tool, far.bounds.truncate());
        visitor.close(&[Left]);
        visitor.open(&[Left]);
        assert_eq!(visitor.state().creature, CONTENT.creatures[1].id);
    }
}

#[test]
fn the_ghost_hand_shows_one_thing_at_a_time_until_it_is_done() {
    let mut visitor = Visitor::of("jellyfish");
    let lessons = |visitor: &mut Visitor| {
        visitor.limbs = [None; 2];
        visitor.wait(8.0);
        let words = CONTENT.words.language(CONTENT.words.find("en").unwrap());
        let all = ["ui.teach_dial", "ui.teach_preset", "ui.teach_sculpt"].into_iter();
        Vec::from_iter(all.filter(|key| visitor.shows(words.text(key))))
    };
    assert_eq!(lessons(&mut visitor), ["ui.teach_dial"]);
    let axis = visitor.take(Right, PINCH, "length");
    assert!(!visitor.shows("twist"), "it keeps out of the way of a busy hand");
    visitor.twist(Right, axis, 30.0, 0.4);
    visitor.open(&[Right]);
    assert_eq!(lessons(&mut visitor), ["ui.teach_preset"]);
    visitor.swipe(Right, FINGER, Left);
    assert_eq!(lessons(&mut visitor), ["ui.teach_sculpt"]);
    Observer::of("jellyfish").take_hold(&mut visitor, PINCH);
    visitor.open(&[Right]);
    assert_eq!(lessons(&mut visitor), [""; 0]);
    assert!(visitor.exhibit.scene(1).room.capsules.is_empty());
}

#[test]
fn a_curator_rebinds_a_gesture_in_a_file() {
    let frames = (0..60).map(|frame| {
        let gone = ((frame as f32 - 15.0) / 10.0).clamp(0.0, 1.0);
        let finger = Limb::new(FINGER, IN_THE_AIR - Vec3::X * 0.25 * gone).input(Right, 1.0);
        let head = Some(Pose { position: Vec3::new(0.0, 1.6, 1.8), rotation: Quat::IDENTITY });
        let t = f64::from(frame) / 30.0;
        Input { t, head, right: Some(finger), ..Input::default() }
    });
    let trace = trace(frames);
    let rebound = |action: &str| {
        let gestures = source("config/gestures.ron").replace("swipe_left: NextAnimal", action);
        folder(&[("config/gestures.ron", &gestures), ("trace", &trace)])
    };
    let replay = || morphospace("replay trace --content .");

    let (good, bad) = (rebound("swipe_left: NextCreature"), rebound("swipe_left: Explode"));
    let events = replay().current_dir(good.path()).succeeds();
    let events = events.lines().map(|line| serde_json::from_str::<Timed>(line).unwrap().event);
    let name = CONTENT.creatures[1].id.clone();
    assert_eq!(Vec::from_iter(events.filter(is_change)), [Event::Creature { name }]);
    replay().current_dir(bad.path()).fails_saying(&["gestures.ron", "Explode", "Mutate"]);
}
