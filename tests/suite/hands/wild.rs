//! No stream of input, however wild, gives a value out of range, a NaN or a stuck grab.

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};
use morphospace::{
    content::{Action, Settings},
    event::Event,
    input::{Input, Pose, Side},
};
use proptest::{prelude::*, test_runner::RngSeed};

use super::visitor::*;

const ODD: [f32; 8] = [0.0, -1.0, 1e-30, 999.0, 1e30, f32::NAN, f32::INFINITY, f32::MIN];
const ACTIONS: [Action; 8] = {
    use Action::*;
    [NextCreature, NextPreset, Mutate, Reset, Undo, Enlarge, Shrink, SummonConsole]
};

fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| 2.0 * rng.f32() - 1.0))
}

/// Something that a visitor might do, so that the corruption strikes in the midst of things.
fn fidget(visitor: &mut Visitor, rng: &mut Rng) {
    let (side, state) = (Side::BOTH[rng.usize(..2)], visitor.state());
    let tool =
        rng.choice([PINCH, PINCH, FIST, FINGER, FLAT, Tool::Controller, Tool::Controller]).unwrap();
    let places = [state.stage + vector(rng) * 0.2, visitor.head.position + vector(rng) * 0.5];
    let control = rng.choice(&state.controls).map(|control| control.position);
    let place = control.filter(|_| rng.bool()).unwrap_or(places[rng.usize(..2)]);
    let limb = visitor.limbs[side as usize].get_or_insert(Limb::new(tool, place));
    match rng.u32(..120) {
        0..4 => *limb = Limb::new(tool, place),
        4..14 => limb.closure = 1.0 - limb.closure,
        14 => limb.tool = tool,
        15 => (limb.buttons.primary, limb.buttons.secondary) = (rng.bool(), rng.bool()),
        16 => limb.buttons.stick = vector(rng).truncate(),
        17 => visitor.limbs[side as usize] = None,
        18 => visitor.head = Pose::looking_at(vector(rng) * 2.0 + Vec3::Y, place),
        19..80 if limb.closure > 0.0 => {
            limb.pose.position += vector(rng) * 0.05;
            limb.pose.rotation *= Quat::from_scaled_axis(vector(rng) * 0.4);
        }
        _ => {}
    }
}

fn corrupt(input: &mut Input, rng: &mut Rng) {
    let odd = rng.choice(ODD).unwrap();
    let hand = if rng.bool() { &mut input.left } else { &mut input.right };
    let (joints, controller) = hand.as_mut().map(|it| (&mut it.joints, &mut it.controller)).unzip();
    let (joints, controller) = (joints.into_iter().flatten(), controller.into_iter().flatten());
    match rng.u32(..150) {
        0 => input.t = odd.into(),
        1 => input.t += f64::from(odd),
        2 => input.head = rng.bool().then_some(Pose::from([odd; 7])),
        3 => input.head.iter_mut().for_each(|head| head.position = Vec3::splat(odd) * vector(rng)),
        4 => input.bounds = Some(Vec2::splat(odd)),
        5 => (input.recentred, input.absent) = (rng.bool(), rng.bool()),
        6 => input.at_desk = true,
        7 => input.actions.extend(rng.choice(ACTIONS)),
        8 => {
            input.settings =
                Some(Settings { gaze: rng.bool(), seated: rng.bool(), ..Settings::default() })
        }
        9 => joints.for_each(|joints| joints[rng.usize(..26)].x = odd),
        10 => joints.for_each(|joints| rng.shuffle(joints)),
        11 => joints.for_each(|joints| {
            *joints = joints.map(|it| it.with_y(joints[0].y).with_z(joints[0].z))
        }),
        12 => joints.for_each(|joints| {
            *joints = joints.map(|it| if rng.u8(..9) == 0 { it } else { joints[0] })
        }),
        13 => controller.for_each(|it| (it.trigger, it.stick) = (odd, Vec2::splat(odd))),
        14 => controller.for_each(|it| it.aim.position = vector(rng) * odd),
        15 => controller.for_each(|it| it.aim.rotation = Quat::from_array([odd; 4])),
        _ => {}
    }
}

fn survives(seed: u64) {
    let (mut visitor, mut rng) = (Visitor::of("jellyfish"), Rng::with_seed(seed));
    visitor.rate = 20.0 + 100.0 * rng.f32();
    for frame in 0..400 {
        fidget(&mut visitor, &mut rng);
        visitor.frame_with(|input| corrupt(input, &mut rng));
        let state = visitor.state();
        for parameter in &CONTENT.creatures[CONTENT.creature(&state.creature).unwrap()].parameters {
            assert!((parameter.min..=parameter.max).contains(&state.values[&parameter.id]));
        }
        if frame % 40 == 39 {
            let picture = format!("{state:?} {:?}", visitor.exhibit.scene(1));
            let place = picture.find("NaN").or(picture.find(": inf"));
            assert_eq!(
                place.map(|at| &picture[picture.floor_char_boundary(at.saturating_sub(300))..at]),
                None
            );
        }
    }
    visitor.limbs = [None; 2];
    visitor.wait(0.25);
    for hand in Side::BOTH {
        let cycle = [Event::Grab { hand }, Event::Release { hand }];
        let seen = Vec::from_iter(visitor.events.iter().filter(|it| cycle.contains(it)).cloned());
        assert!(seen.chunks(2).all(|pair| pair == cycle));
    }
    // And it still works.
    visitor.head = Pose { position: Vec3::new(0.0, 1.6, 1.8), rotation: Quat::IDENTITY };
    visitor.frame_with(|input| input.recentred = true);
    let creature = &CONTENT.creatures[CONTENT.creature(&visitor.state().creature).unwrap()];
    let dial = &creature.dials().next().unwrap().1.id;
    let (axis, before) = (visitor.take(Side::Right, PINCH, dial), visitor.dial(dial));
    visitor.twist(Side::Right, axis, 30f32.copysign(0.5 - before), 0.3);
    assert!((visitor.dial(dial) - before).abs() > 0.1);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_input_gives_a_value_out_of_range_a_nan_or_a_stuck_grab(seed: u64) {
        survives(seed);
    }
}
