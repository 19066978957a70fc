//! Which strokes are swipes, which are near misses, and which are neither.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3};
use morphospace::{
    event::{Event, MissReason, Timed},
    gesture::skeleton::{INDEX_TIP, THUMB_TIP},
    input::Side::{self, Left, Right},
};

use super::visitor::*;
use crate::support::program::{Run, morphospace};

/// Clear of the console and of the creature.
const START: Vec3 = Vec3::new(0.0, 1.55, 1.35);
/// An open pinch has bent fingers.
const HALF_OPEN: Tool = PINCH;
/// Rolls of the hand about the line of sight, in radians.
const PALM_DOWN: f32 = 0.0;
const EDGE_ON: f32 = -FRAC_PI_2;

fn raise_hand(tool: Tool, roll: f32) -> Visitor {
    let mut visitor = Visitor::of("jellyfish");
    visitor.noise = NOISE;
    visitor.raise(Right, tool, START, Quat::from_rotation_z(roll));
    visitor.wait(0.3);
    visitor
}

/// Each stroke is metres to the right, and seconds.
fn make_strokes(visitor: &mut Visitor, strokes: &[(f32, f32)]) {
    for &(distance, duration) in strokes {
        visitor.shift(Right, Vec3::X * distance, duration);
    }
}

fn collect_swipes<'a>(events: impl IntoIterator<Item = &'a Event>) -> Vec<Side> {
    Vec::from_iter(events.into_iter().filter_map(|event| match event {
        Event::Swipe { direction, .. } => Some(*direction),
        _ => None,
    }))
}

fn collect_hints(visitor: &Visitor) -> Vec<MissReason> {
    Vec::from_iter(visitor.events.iter().filter_map(|event| match event {
        Event::Hint { reason, .. } => Some(*reason),
        _ => None,
    }))
}

#[test]
fn a_trace_with_a_wind_up_is_one_swipe_left() {
    let trace = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/swipe-with-wind-up.jsonl");
    let output = morphospace("replay").arg(trace).succeeds();
    let events = output.lines().map(|line| serde_json::from_str::<Timed>(line).unwrap().event);
    assert_eq!(collect_swipes(&Vec::from_iter(events)), [Left]);
}

#[test]
fn any_open_hand_swipes_once_with_a_wind_up_or_a_moving_start_and_a_return() {
    let wind_up = [(0.14, 0.3)];
    let fidgeting = [(0.05, 0.3), (-0.06, 0.25), (0.04, 0.2)];
    for tool in [FLAT, HALF_OPEN, FINGER] {
        for (roll, rate) in [(PALM_DOWN, 90.0), (EDGE_ON, 20.0)] {
            for lead_in in [&wind_up[..], &fidgeting] {
                let mut visitor = raise_hand(tool, roll);
                visitor.rate = rate;
                make_strokes(&mut visitor, lead_in);
                make_strokes(&mut visitor, &[(-0.28, 0.4), (0.0, 0.5), (0.26, 0.5), (0.0, 1.5)]);
                assert_eq!(collect_swipes(&visitor.events), [Left], "{tool:?} {roll} {lead_in:?}");
                assert_eq!(collect_hints(&visitor), [], "{tool:?} {roll} {lead_in:?}");
            }
        }
    }
}

#[test]
fn swipes_in_a_row_all_count_and_their_returns_do_not() {
    for (tool, roll) in [(FLAT, EDGE_ON), (FINGER, PALM_DOWN)] {
        let mut visitor = raise_hand(tool, roll);
        make_strokes(&mut visitor, &[(-0.25, 0.4), (0.0, 0.4), (0.25, 0.4), (0.0, 0.3)].repeat(3));
        make_strokes(&mut visitor, &[(0.0, 1.5), (0.25, 0.4), (0.0, 0.6)]);
        assert_eq!(collect_swipes(&visitor.events), [Left, Left, Left, Right], "{tool:?}");
    }
}

#[test]
fn a_sweep_may_end_over_the_console_but_not_run_along_it() {
    for (start_height, expected) in [(0.25, &[Left][..]), (0.05, &[])] {
        let mut visitor = Visitor::of("jellyfish");
        let button = visitor.control("previous");
        let end = button.position + button.axis * 0.06;
        let start = button.position + button.axis * start_height + Vec3::X * 0.36;
        visitor.raise(Right, FLAT, start, Quat::from_rotation_z(EDGE_ON));
        visitor.shift(Right, end - start, 0.5);
        visitor.wait(0.6);
        assert_eq!(collect_swipes(&visitor.events), expected);
    }
}

#[test]
fn waves_and_circles_that_end_at_rest_are_not_swipes() {
    for (tool, roll) in [(FLAT, EDGE_ON), (FLAT, PALM_DOWN), (FINGER, PALM_DOWN)] {
        for duration in [0.25, 0.4, 0.6] {
            let mut visitor = raise_hand(tool, roll);
            make_strokes(&mut visitor, &[(-0.28, duration), (0.28, duration)].repeat(3));
            visitor.wait(2.0);
            let mut angle = 0.0;
            visitor.over(4.0 * duration, |visitor, fraction| {
                angle += TAU * fraction;
                let offset = 0.13 * Vec3::new(angle.sin(), 1.0 - angle.cos(), 0.0);
                visitor.limb(Right).pose.position = START + offset;
            });
            visitor.wait(1.0);
            assert_eq!(collect_swipes(&visitor.events), [], "{tool:?} {roll} {duration}");
        }
    }
}

#[test]
fn a_pinch_that_appears_during_a_sweep_is_ignored_and_one_made_at_rest_drags() {
    let mut visitor = raise_hand(FLAT, EDGE_ON);
    for frame in 0..90 {
        // A slow start, so that the reported pinch takes hold.
        let speed = [0.18, 0.18, 0.7, 0.7, 0.0, 0.0, 0.0, 0.0, 0.0][frame / 10];
        visitor.limb(Right).pose.position.x += speed / 60.0;
        visitor.frame_with(|input| {
            let joints = input.right.as_mut().unwrap().joints.as_mut().unwrap();
            if frame > 8 {
                joints[THUMB_TIP] = joints[INDEX_TIP];
            }
        });
    }
    assert!(visitor.events.contains(&Event::Grab { hand: Right }));
    assert_eq!(collect_swipes(&visitor.events), [Right]);

    let mut visitor = raise_hand(PINCH, EDGE_ON);
    let before = visitor.dial("curvature");
    visitor.over(0.15, |visitor, fraction| visitor.limb(Right).closure += fraction);
    make_strokes(&mut visitor, &[(0.28, 0.4), (0.0, 0.6)]);
    assert_eq!(collect_swipes(&visitor.events), []);
    assert!(visitor.dial("curvature") > before + 0.3);
}

#[test]
fn a_near_miss_shows_its_reason_briefly() {
    let cases: [(&[(Vec3, f32)], _, _); 4] = [
        (&[(Vec3::X * 0.105, 0.25)], MissReason::TooShort, "farther"),
        (&[(Vec3::X * 0.22, 1.7)], MissReason::TooSlow, "faster"),
        (&[(Vec3::new(0.22, 0.2, 0.0), 0.4)], MissReason::NotLevel, "straight across"),
        (&[(Vec3::X * 0.25, 0.3), (Vec3::X * -0.25, 0.3)], MissReason::NoStop, "then stop"),
    ];
    for (strokes, reason, text) in cases {
        let mut visitor = raise_hand(FLAT, EDGE_ON);
        strokes.iter().for_each(|&(offset, duration)| visitor.shift(Right, offset, duration));
        visitor.wait(1.8);
        assert_eq!(collect_hints(&visitor), [reason]);
        assert!(visitor.shows(text) && collect_swipes(&visitor.events).is_empty(), "{reason:?}");
        visitor.wait(3.0);
        assert!(!visitor.shows("Almost"), "{reason:?}");
    }
}

#[test]
fn working_the_dials_and_small_movements_get_no_hint() {
    let mut visitor = Visitor::of("jellyfish");
    visitor.noise = NOISE;
    let axis = visitor.take(Right, PINCH, "length");
    for id in ["curvature", "tentacles", "time", "length"] {
        visitor.twist(Right, axis, 10.0, 0.3);
        visitor.open(&[Right]);
        let offset = visitor.control(id).position - visitor.limb(Right).pose.position;
        visitor.shift(Right, axis * 0.12, 0.3);
        visitor.shift(Right, offset, 0.5);
        visitor.wait(1.4);
        visitor.shift(Right, -axis * 0.12, 0.3);
        visitor.close(&[Right]);
    }
    visitor.raise(Right, FLAT, START, Quat::IDENTITY);
    make_strokes(&mut visitor, &[(0.0, 2.0), (0.06, 0.2), (0.0, 2.0), (-0.2, 4.0), (0.0, 2.0)]);
    assert_eq!((collect_hints(&visitor), collect_swipes(&visitor.events)), (vec![], vec![]));
}
