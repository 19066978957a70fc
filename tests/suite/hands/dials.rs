//! Dials and buttons.

use glam::{Quat, Vec3};
use morphospace::{
    content::Action,
    event::Event,
    gesture::Shape,
    input::{
        Pose,
        Side::{self, Left, Right},
    },
};

use super::visitor::*;

/// It starts in the middle of its range.
const DIAL: &str = "flexibility";
/// The part of a dial's range for each degree of the wrist.
const PER_DEGREE: f32 = 1.5 / 270.0;

#[track_caller]
fn assert_near(found: f32, wanted: f32, tolerance: f32) {
    assert!((found - wanted).abs() < tolerance, "{found} is not {wanted}");
}

/// The worst of `trial` over noisy hands that hold the dial: both rates, both hands, a pinch and a
/// fist, an adult's and a child's.
fn worst(what: &str, trial: impl Fn(&mut Visitor, Side, Vec3) -> f32) -> f32 {
    let mut worst = 0.0;
    for (rate, size) in [(30.0, 1.0), (90.0, 1.0), (30.0, 0.75), (90.0, 0.75)] {
        let results = (0..24).map(|seed| {
            let (side, tool) = (Side::BOTH[seed % 2], [PINCH, FIST][seed / 2 % 2]);
            let mut visitor = Visitor::of("jellyfish");
            (visitor.rate, visitor.size, visitor.noise) = (rate, size, NOISE);
            visitor.rng.seed(seed as u64);
            let axis = visitor.take(side, tool, DIAL);
            let result = trial(&mut visitor, side, axis);
            assert_eq!(visitor.count(|it| matches!(it, Event::Grab { .. })), 1);
            result
        });
        let result = results.fold(0.0, f32::max);
        println!("{what}, {rate} Hz, hand of {size}: {result:.4}");
        worst = result.max(worst);
    }
    worst
}

/// The range of places that the dial is in while the hand holds still.
fn wander(visitor: &mut Visitor, seconds: f32) -> f32 {
    let (mut low, mut high) = (1f32, 0f32);
    visitor.over(seconds, |it, _| (low, high) = (low.min(it.dial(DIAL)), high.max(it.dial(DIAL))));
    high - low
}

#[test]
fn noise_moves_a_held_dial_less_than_half_a_percent() {
    let from_the_grab = |it: &mut Visitor, _, _| (it.dial(DIAL) - 0.5).abs() + wander(it, 5.0);
    assert!(worst("held", from_the_grab) < 0.005);
    let after_a_turn = |it: &mut Visitor, side, axis| {
        it.twist(side, axis, 30.0, 0.5);
        it.wait(0.3);
        wander(it, 3.0)
    };
    assert!(worst("held after a turn", after_a_turn) < 0.005);
}

#[test]
fn letting_go_moves_a_dial_less_than_one_percent() {
    let moved = worst("let go", |it, side, axis| {
        it.twist(side, axis, 30.0, 0.5);
        it.wait(0.3);
        let before = it.dial(DIAL);
        let seconds = 0.05 + 0.45 * it.rng.f32();
        it.over(seconds, |it, part| it.limb(side).closure -= part);
        it.twist(side, axis, -30.0, 0.3);
        (it.dial(DIAL) - before).abs()
    });
    assert!(moved < 0.01);
}

#[test]
fn a_turn_of_ten_degrees_shows_within_fifty_milliseconds_and_a_frame() {
    let missing = worst("share of a 10° turn still to come", |it, side, axis| {
        it.wait(0.5);
        let before = it.dial(DIAL);
        it.twist(side, axis, 10.0, 0.0);
        (0..(0.05 * it.rate) as u32).for_each(|_| it.frame());
        1.0 - (it.dial(DIAL) - before) / (10.0 * PER_DEGREE)
    });
    assert!(missing < 0.5);
}

#[test]
fn a_lost_hand_freezes_its_dial_lets_go_and_changes_nothing_on_coming_back() {
    let moved = worst("lost", |it, side, axis| {
        // In mid-turn.
        (0..12).for_each(|_| it.twist(side, axis, 2.0, 0.0));
        let (before, mut limb) = (it.dial(DIAL), it.limbs[side as usize].take().unwrap());
        assert!(before > 0.55);
        (0..(0.25 * it.rate) as u32).for_each(|_| it.frame());
        assert_eq!(it.events.last(), Some(&Event::Release { hand: side }));
        it.events.retain(|event| !is_change(event));
        limb.pose.position += Vec3::X * 0.3;
        it.limbs[side as usize] = Some(limb);
        it.twist(side, axis, 40.0, 0.5);
        assert_eq!(it.count(is_change), 0);
        (it.dial(DIAL) - before).abs()
    });
    assert_eq!(moved, 0.0);
}

#[test]
fn a_jump_a_recentre_or_another_source_ends_the_grab_and_turns_no_dial() {
    let interruptions: [fn(&mut Visitor); 3] = [
        |it| it.limb(Right).pose.position.x += 0.3,
        |it| {
            it.limb(Right).pose.rotation *= Quat::from_rotation_z(0.5);
            it.frame_with(|input| input.recentred = true);
        },
        |it| {
            let limb = it.limb(Right);
            limb.tool = if limb.tool == PINCH { Tool::Controller } else { PINCH };
        },
    ];
    for (tool, interrupt) in
        [PINCH, Tool::Controller].map(|it| interruptions.map(|f| (it, f))).concat()
    {
        let mut visitor = Visitor::of("jellyfish");
        let axis = visitor.take(Right, tool, DIAL);
        visitor.events.clear();
        interrupt(&mut visitor);
        visitor.twist(Right, axis, 40.0, 0.5);
        visitor.events.retain(|event| !matches!(event, Event::State(_)));
        assert_eq!(visitor.events, [Event::Release { hand: Right }]);
        visitor.open(&[Right]);
        visitor.close(&[Right]);
        assert!(visitor.events.contains(&Event::Grab { hand: Right }));
    }
}

#[test]
fn joints_made_up_from_a_controller_cause_no_second_grab() {
    let mut visitor = Visitor::of("jellyfish");
    visitor.reach_for(Right, Tool::Controller, DIAL);
    let fist = Limb { tool: FIST, closure: 1.0, ..*visitor.limb(Right) }.input(Right, 1.0).joints;
    for trigger in [0.0, 1.0, 0.0] {
        visitor.limb(Right).closure = trigger;
        (0..20).for_each(|_| visitor.frame_with(|it| it.right.as_mut().unwrap().joints = fist));
    }
    visitor.events.retain(|it| matches!(it, Event::Grab { .. } | Event::Release { .. }));
    assert_eq!(visitor.events, [Event::Grab { hand: Right }, Event::Release { hand: Right }]);
}

#[test]
fn a_clockwise_twist_raises_every_dial_of_every_creature_and_no_other() {
    for creature in &CONTENT.creatures {
        for (index, parameter) in creature.dials() {
            let mut visitor = Visitor::of(&creature.id);
            let (side, tool) = (Side::BOTH[index % 2], [PINCH, FIST, Tool::Controller][index % 3]);
            let before = visitor.dial(&parameter.id);
            let degrees = 40f32.copysign(0.5 - before);
            let axis = visitor.take(side, tool, &parameter.id);
            visitor.twist(side, axis, degrees, 0.4);
            visitor.open(&[side]);
            assert_near(visitor.dial(&parameter.id) - before, degrees * PER_DEGREE, 0.02);
            let is_own = |it: &Event| matches!(it, Event::Value { id, .. } if *id == parameter.id);
            assert_eq!(visitor.count(is_change), visitor.count(is_own));
        }
    }
}

#[test]
fn a_dial_ratchets_to_its_end_stop_with_ticks_and_leaves_it_at_once() {
    let mut visitor = Visitor::of("jellyfish");
    let axis = visitor.reach_for(Right, Tool::Controller, DIAL);
    for wanted in [0.5 + 40.0 * PER_DEGREE, 0.5 + 80.0 * PER_DEGREE, 1.0] {
        visitor.close(&[Right]);
        visitor.twist(Right, axis, 40.0, 0.3);
        visitor.open(&[Right]);
        visitor.twist(Right, axis, -40.0, 0.3);
        assert_near(visitor.dial(DIAL), wanted, 1e-3);
    }
    assert!(visitor.count(|it| matches!(it, Event::Tick { hand: Some(Right), .. })) > 12);
    visitor.close(&[Right]);
    visitor.twist(Right, axis, 60.0, 0.3);
    visitor.twist(Right, axis, -10.0, 0.3);
    assert_near(visitor.dial(DIAL), 1.0 - 10.0 * PER_DEGREE, 1e-3);
}

#[test]
fn circling_cranks_a_dial_and_pulling_back_gives_finer_control() {
    let mut visitor = Visitor::of("jellyfish");
    let axis = visitor.take(Right, PINCH, DIAL);
    let mut arm = Vec3::X * 0.14;
    visitor.shift(Right, arm, 0.5);
    assert_near(visitor.dial(DIAL), 0.5, 0.005);
    visitor.over(1.0, |it, part| {
        let turned = Quat::from_axis_angle(-axis, 90f32.to_radians() * part) * arm;
        it.limb(Right).pose.position += turned - std::mem::replace(&mut arm, turned);
    });
    visitor.wait(0.3);
    assert_near(visitor.dial(DIAL), 0.5 + 90.0 / 270.0, 0.02);

    let mut visitor = Visitor::of("jellyfish");
    let axis = visitor.take(Right, PINCH, DIAL);
    visitor.shift(Right, axis * 0.19, 0.5);
    visitor.twist(Right, axis, 60.0, 0.5);
    assert_near(visitor.dial(DIAL), 0.5 + 60.0 * PER_DEGREE / 3.0, 0.01);
}

#[test]
fn two_hands_turn_two_dials_at_once() {
    let mut visitor = Visitor::of("jellyfish");
    let before = visitor.dial("curvature");
    let axis = visitor.reach_for(Left, PINCH, "curvature");
    visitor.reach_for(Right, PINCH, DIAL);
    visitor.close(&Side::BOTH);
    visitor.over(0.5, |it, part| {
        for side in Side::BOTH {
            let pose = &mut it.limb(side).pose;
            pose.rotation = Quat::from_axis_angle(axis, side.sign() * 0.7 * part) * pose.rotation;
        }
    });
    assert_near(visitor.dial("curvature") - before, 40.0 * PER_DEGREE, 0.02);
    assert_near(visitor.dial(DIAL) - 0.5, -40.0 * PER_DEGREE, 0.02);
    assert_eq!(visitor.state().size, 1.0);
}

#[test]
fn the_time_dial_scrubs_a_paused_clock() {
    let mut visitor = Visitor::of("jellyfish");
    visitor.ask_for(Action::Pause);
    let axis = visitor.take(Right, PINCH, "time");
    let before = visitor.state().time;
    visitor.twist(Right, axis, 60.0, 0.6);
    assert!(visitor.state().time > before + 0.5);
}

#[test]
fn a_dial_lights_up_as_a_hand_nears_it() {
    let mut visitor = Visitor::of("jellyfish");
    let centre = visitor.control(DIAL).position;
    let light = |visitor: &Visitor| {
        let decals = visitor.exhibit.scene(1).room.decals.into_iter();
        let near =
            decals.filter(|it| centre.distance(it.world_from_shape.translation.into()) < 0.02);
        near.map(|it| it.colour.truncate().element_sum() * it.colour.w).sum::<f32>()
    };
    visitor.frame();
    let unlit = light(&visitor);
    let axis = visitor.reach_for(Right, PINCH, DIAL);
    visitor.shift(Right, axis * 0.03, 0.2);
    assert!(light(&visitor) > 1.3 * unlit);
}

#[test]
fn a_poke_presses_once_and_a_hand_that_strays_through_a_button_presses_nothing() {
    let presses = |it: &Visitor| it.count(|event| matches!(event, Event::Press { .. }));
    for (tool, rate) in [(FINGER, 30.0), (FINGER, 90.0), (FLAT, 30.0), (Tool::Controller, 90.0)] {
        let mut visitor = Visitor::of("jellyfish");
        (visitor.rate, visitor.noise) = (rate, NOISE);
        let axis = visitor.reach_for(Right, tool, "next");
        visitor.shift(Right, -axis * 0.01, 0.1);
        visitor.wait(1.0);
        visitor.shift(Right, axis * 0.1, 0.2);
        assert_eq!((presses(&visitor), visitor.state().preset.unwrap()), (1, "Moon jelly".into()));
    }

    let mut visitor = Visitor::of("jellyfish");
    let button = visitor.control("next");
    let strokes = [
        (Shape::Point, Vec3::X * 0.1),
        (Shape::Point, -button.axis * 0.1),
        (Shape::Flat, (button.axis - 0.6 * Vec3::X) * 0.1),
    ];
    let stroke = |visitor: &mut Visitor, (shape, from): (Shape, Vec3)| {
        visitor.raise(Right, Tool::Hand(shape), button.position + from, Quat::IDENTITY);
        visitor.shift(Right, -1.2 * from, 0.8);
    };
    strokes.into_iter().for_each(|it| stroke(&mut visitor, it));
    assert_eq!(presses(&visitor), 0);
    visitor.head = Pose::looking_at(visitor.head.position, button.position);
    stroke(&mut visitor, (Shape::Flat, (button.axis - 0.6 * Vec3::X) * 0.1));
    assert_eq!(presses(&visitor), 1, "an open hand presses the button that is looked at");
}

#[test]
fn a_ray_works_a_dial_and_a_button_from_afar_but_never_by_pointing_alone() {
    for tool in [PINCH, Tool::Controller] {
        let mut visitor = Visitor::of("jellyfish");
        visitor.head.position.z += 0.9;
        let axis = visitor.aim_at(Right, tool, visitor.control(DIAL).position);
        visitor.wait(1.5);
        assert_eq!(visitor.count(is_change), 0);
        visitor.close(&[Right]);
        visitor.twist(Right, -axis, 40.0, 0.5);
        visitor.open(&[Right]);
        assert_near(visitor.dial(DIAL), 0.5 + 40.0 * PER_DEGREE, 0.03);

        visitor.aim_at(Right, tool, visitor.control("pause").position);
        visitor.close(&[Right]);
        assert!(visitor.state().paused);
    }
}
