//! Pulling on the creature itself.

use std::array;

use glam::{Quat, Vec3};
use morphospace::{content::Action, event::Event, input::Side::Right, survey::Site};

use super::{observer::Observer, visitor::*};

/// Metres a second of a brisk arm.
const PULL_SPEED: f32 = 1.0;

/// Where a random setting puts the point. One that hides it, or leaves it where it is, would ask
/// nothing of the solver.
fn elsewhere(
    observer: &mut Observer,
    visitor: &mut Visitor,
    site: Site,
    from: Vec3,
) -> Option<Vec3> {
    (0..20).find_map(|_| {
        let mut values = observer.creature.defaults();
        for (value, parameter) in values.iter_mut().zip(&observer.creature.parameters) {
            if parameter.sculpt {
                *value = parameter.min + visitor.rng.f32() * parameter.span();
            }
        }
        let (_, goal) = *observer.see(visitor, &[site], Some(values)).first()?;
        (goal.distance(from) > 0.04).then_some(goal)
    })
}

/// Pulls a random point to where a random setting puts it, in the time that `seconds` gives for the
/// distance. Says whether it is within 2 cm half a second later: by the dials, and as drawn.
fn trial(observer: &mut Observer, seed: u64, seconds: fn(f32) -> f32) -> [bool; 2] {
    let creature = observer.creature;
    let mut visitor = Visitor::of(&creature.id);
    visitor.rng.seed(seed);
    let moment = 4.0 * visitor.rng.f32();
    visitor.rate = 5.0;
    visitor.wait(moment);
    visitor.rate = 72.0;
    let (site, from) = observer.take_hold(&mut visitor, Tool::Controller);
    let Some(goal) = elsewhere(observer, &mut visitor, site, from) else {
        return trial(observer, seed + 1000, seconds);
    };
    visitor.shift(Right, goal - from, seconds(goal.distance(from)));
    visitor.wait(0.5);
    let state = visitor.state();
    let dials =
        array::from_fn(|it| creature.parameters.get(it).map_or(0.0, |it| state.values[&it.id]));
    [Some(dials), None].map(|values| {
        let seen = observer.see(&visitor, &[site], values);
        seen.first().is_some_and(|(_, point)| point.distance(goal) < 0.02)
    })
}

/// The least share of successes on any creature: by the dials, and as drawn.
fn trials(count: u64, seconds: fn(f32) -> f32) -> [f32; 2] {
    let each = Vec::from_iter(CONTENT.creatures.iter().map(|creature| {
        let mut observer = Observer::of(&creature.id);
        let results = Vec::from_iter((0..count).map(|seed| trial(&mut observer, seed, seconds)));
        let arrived = [0, 1].map(|way| results.iter().filter(|it| it[way]).count());
        println!("{}: {arrived:?} of {count}", creature.id);
        arrived
    }));
    [0, 1].map(|way| each.iter().map(|it| it[way] as f32 / count as f32).fold(1.0, f32::min))
}

fn brisk(metres: f32) -> f32 {
    (metres / PULL_SPEED).max(0.3)
}

#[test]
fn a_pulled_point_is_drawn_within_two_centimetres_in_half_a_second() {
    assert!(trials(60, brisk).iter().all(|&share| share >= 0.9));
}

#[test]
#[ignore = "the long form, for the figures in docs/hands.md"]
fn a_pulled_point_arrives_in_many_trials() {
    assert!(trials(200, brisk).iter().all(|&share| share >= 0.9));
}

#[test]
#[ignore = "a long form too"]
fn the_dials_and_the_picture_keep_up_with_a_jerk() {
    assert!(trials(100, |metres| (metres / 8.0).max(0.05)).iter().all(|&share| share >= 0.9));
}

#[test]
fn sculpting_stops_time_moves_only_its_parameters_and_is_undone_like_mutate_and_reset() {
    for creature in &CONTENT.creatures {
        let mut visitor = Visitor::of(&creature.id);
        visitor.noise = NOISE;
        let mut history = vec![visitor.state().values];
        let mut observer = Observer::of(&creature.id);
        let (site, from) = observer.take_hold(&mut visitor, PINCH);
        visitor.ask_for(Action::Pause);
        let time = visitor.state().time;
        visitor.wait(1.0);
        assert_eq!(visitor.state().values, history[0], "holding on is no pull");
        let goal = elsewhere(&mut observer, &mut visitor, site, from).unwrap();
        visitor.shift(Right, goal - from, 1.0);
        assert!(visitor.state().paused && (visitor.state().time - time).abs() < 1e-6);
        visitor.open(&[Right]);
        assert!(!visitor.state().paused);
        for parameter in creature.parameters.iter().filter(|it| !it.sculpt) {
            assert_eq!(visitor.state().values[&parameter.id], history[0][&parameter.id]);
        }

        for action in [Action::Mutate, Action::Reset] {
            assert_ne!(Some(&visitor.state().values), history.last());
            history.push(visitor.state().values);
            visitor.ask_for(action);
        }
        for values in history.into_iter().rev() {
            visitor.ask_for(Action::Undo);
            assert_eq!(visitor.state().values, values);
        }
    }
}

/// Pauses the creature, pinches at `position` and lifts the hand by 25 cm.
fn pinch_and_lift(id: &str, position: Vec3) -> Visitor {
    let mut visitor = Visitor::of(id);
    visitor.ask_for(Action::Pause);
    visitor.raise(Right, PINCH, position, Quat::IDENTITY);
    visitor.close(&[Right]);
    visitor.shift(Right, Vec3::Y * 0.25, 0.5);
    visitor.wait(0.5);
    visitor
}

#[test]
fn a_pinch_inside_a_body_sculpts_it_and_one_beside_it_drags() {
    let is_sculpt = |event: &Event| matches!(event, Event::Sculpt { .. });
    let belly = Vec3::new(0.0, 1.5, 0.0);
    for (id, position) in
        [("quadruped", belly), ("jellyfish", Vec3::new(0.0, 2.0, 0.0)), ("shell", belly)]
    {
        let visitor = pinch_and_lift(id, position);
        assert_eq!(visitor.count(is_sculpt), 1, "{id}");
        assert_ne!(visitor.state().values, Visitor::of(id).state().values, "{id}");
    }
    for offset in [Vec3::Z * 0.35, Vec3::Y * 0.4] {
        let visitor = pinch_and_lift("quadruped", belly + offset);
        assert_eq!(visitor.count(is_sculpt), 0, "{offset}");
        assert!(visitor.shows("↕  Leg length"), "{offset}");
    }
}

#[test]
fn every_creature_follows_a_random_pull_or_says_why_not() {
    for creature in &CONTENT.creatures {
        let mut observer = Observer::of(&creature.id);
        let mut answered_count = 0;
        for seed in 0..12 {
            let mut visitor = Visitor::of(&creature.id);
            visitor.rng.seed(seed);
            let (site, from) = observer.take_hold(&mut visitor, Tool::Controller);
            let read_dials = |visitor: &Visitor| {
                Vec::from_iter(creature.dials().map(|(_, parameter)| visitor.dial(&parameter.id)))
            };
            let before = read_dials(&visitor);
            let pull = 0.25 * Vec3::from([(); 3].map(|()| visitor.rng.f32() - 0.5)).normalize();
            visitor.shift(Right, pull, 0.5);
            visitor.wait(0.7);
            let mut pairs = read_dials(&visitor).into_iter().zip(before);
            answered_count += u32::from(pairs.any(|(after, before)| (after - before).abs() > 0.1));

            let is_explained = visitor.shows("Pull another way");
            if let Some((_, point)) = observer.see(&visitor, &[site], None).first() {
                let miss = point.distance(from + pull);
                let is_consistent = if is_explained { miss > 0.02 } else { miss < 0.08 };
                assert!(is_consistent, "{} {seed}: {miss} m, {is_explained}", creature.id);
            }
        }
        println!("{}: {answered_count} of 12 pulls move a dial by a tenth", creature.id);
        assert!(answered_count >= 9, "{}", creature.id);
    }
}

#[test]
fn a_pull_past_an_end_stop_names_the_dial_until_the_hand_comes_back() {
    let mut visitor = Visitor::of("quadruped");
    visitor.ask_for(Action::Pause);
    visitor.wait(0.4);
    let body = Observer::of("quadruped").body(&visitor);
    let (_, ear) = body.into_iter().max_by(|a, b| a.1.y.total_cmp(&b.1.y)).unwrap();
    visitor.raise(Right, Tool::Controller, ear, Quat::IDENTITY);
    visitor.close(&[Right]);
    visitor.shift(Right, Vec3::Y * 3.0, 1.5);
    visitor.wait(0.5);
    assert!(visitor.shows("length: at its limit"));
    visitor.shift(Right, Vec3::Y * -3.0, 1.5);
    visitor.wait(0.5);
    assert!(!visitor.shows("Pull another way"));
}
