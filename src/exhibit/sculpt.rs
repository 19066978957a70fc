//! Moves the parameters so that one point of the creature follows the hand.
//!
//! The GPU evaluates the held point with each parameter nudged, which gives the Jacobian of the
//! creature's own GLSL. One step of damped least squares follows, once a frame. The next survey
//! tries that step at several lengths and the body takes the best, so it never overshoots. Formulas
//! full of sines have dead ends, so scouts start from random settings in the same survey, and the
//! body takes over from one that gets nearer to the hand when it cannot.

use std::array;

use glam::{Mat3, Vec3};

use super::{follower::approach, map::distance};
use crate::{
    content::{Creature, Values},
    survey::{Form, Sample, Site, Survey},
};

/// The settings that are tried at once: the body at each of these parts of its step, then scouts.
const WALKERS: usize = 15;
const STRIDES: [f32; 4] = [0.0, 1.0, 0.4, 0.12];
/// A scout starts afresh after this many steps.
const SCOUT_STEPS: u32 = 5;
/// Nudges and steps are parts of a parameter's range; distances are in metres.
const NUDGE: f32 = 0.002;
const LONGEST_STEP: f32 = 0.25;
const LEAST_DAMPING: f32 = 0.01;
const ARRIVED: f32 = 0.015;
/// Getting nearer means leaving less than this part of the miss.
const PROGRESS: f32 = 0.7;
/// A hand that has moved less than this is only holding on.
const SLACK: f32 = 0.006;
/// Seconds by which the picture trails the dials. The solver aims that far ahead of the hand.
const LEAD: f32 = 0.12;
/// By this much of a pull, the point is wanted exactly at the hand.
const FORGIVEN: f32 = 0.04;
/// What the body must gain to cross a whole range. It keeps a still hand's dials still.
const RELUCTANCE: f32 = 0.015;
/// The pull is blocked once the point has stayed this far from the hand for this many seconds.
const BLOCKED_DISTANCE: f32 = 0.05;
const BLOCKED_DURATION: f32 = 0.3;

#[derive(Clone, Debug)]
pub struct Sculpt {
    site: Site,
    /// In the formula's units, as are `pull` and the samples.
    taken_at: Vec3,
    pull: Vec3,
    velocity: Vec3,
    pulled_at: f32,
    /// Where the held point was last seen.
    pub reached: Vec3,
    /// Seconds for which the point has been farther than `BLOCKED_DISTANCE` from the hand.
    miss_duration: f32,
    /// The parameter at an end stop that would close most of that distance, if one would.
    pub limiting_parameter: Option<usize>,
    metres_per_unit: f32,
    original: Values,
    walkers: [Values; WALKERS],
    steps: u32,
    rng: fastrand::Rng,
}

impl Sculpt {
    pub fn begin(site: Site, taken_at: Vec3, values: Values, metres_per_unit: f32) -> Self {
        let (pull, walkers, rng) = (Vec3::ZERO, [values; WALKERS], fastrand::Rng::with_seed(1));
        Self {
            site,
            taken_at,
            pull,
            velocity: Vec3::ZERO,
            pulled_at: 0.0,
            reached: taken_at,
            miss_duration: 0.0,
            limiting_parameter: None,
            metres_per_unit,
            original: values,
            walkers,
            steps: 0,
            rng,
        }
    }

    /// `now` is in seconds since the hand closed.
    pub fn pull_by(&mut self, pull: Vec3, now: f32) {
        let dt = (now - self.pulled_at).max(1e-3);
        self.velocity = self.velocity.lerp((pull - self.pull) / dt, approach(dt, 0.01));
        (self.pull, self.pulled_at) = (pull, now);
        let miss = self.goal().distance(self.reached).min(pull.length()) * self.metres_per_unit;
        self.miss_duration = if miss > BLOCKED_DISTANCE { self.miss_duration + dt } else { 0.0 };
    }

    /// Seconds for which the formula has been unable to follow the hand.
    pub fn blocked_duration(&self) -> Option<f32> {
        Some(self.miss_duration - BLOCKED_DURATION).filter(|&seconds| seconds > 0.0)
    }

    /// Where the held point is wanted.
    pub fn goal(&self) -> Vec3 {
        self.taken_at + self.pull
    }

    /// The point as it would be untouched, then each walker followed by its nudges.
    pub fn survey(&self, index: usize, creature: &Creature, clock: f32) -> Survey {
        let mut settings = vec![self.original];
        for walker in self.walkers {
            settings.push(walker);
            settings.extend(movable(creature).map(|parameter| {
                let mut nudged = walker;
                nudged[parameter] +=
                    nudge(creature, &walker, parameter) * creature.parameters[parameter].span();
                nudged
            }));
        }
        let sites = (0..settings.len() as u32).map(|setting| Site { setting, clock, ..self.site });
        Survey { creature: index, form: Form::Drawn, sites: sites.collect(), settings }
    }

    /// The values that the body should now have.
    pub fn observe(&mut self, creature: &Creature, samples: &[Sample]) -> Values {
        let each = Vec::from_iter(samples[1..].chunks(1 + movable(creature).count()));
        self.reached = each[0][0].position;
        let pulled = self.pull.length() * self.metres_per_unit;
        if self.steps == 0 && pulled < SLACK {
            return self.original;
        }
        // The point drifts while time eases to a stop. That is no pull, so it is forgiven at first.
        let drift = (samples[0].position - self.taken_at) * (1.0 - pulled / FORGIVEN).max(0.0);
        let goal = self.goal() + drift + self.velocity * LEAD;
        let (scale, walkers) = (self.metres_per_unit, self.walkers);
        let error = |walker: usize| (goal - each[walker][0].position) * scale;
        let jacobian = |walker: usize| {
            let (values, samples) = (walkers[walker], each[walker]);
            let columns = movable(creature).zip(&samples[1..]).map(|(parameter, nudged)| {
                let moved = (nudged.position - samples[0].position) * scale;
                (parameter, moved / nudge(creature, &values, parameter))
            });
            Vec::from_iter(columns.filter(|(_, column)| column.is_finite()))
        };
        let stepped =
            |walker: usize| step(creature, walkers[walker], jacobian(walker), error(walker));
        self.limiting_parameter =
            find_limiting_parameter(creature, &walkers[0], &jacobian(0), error(0));

        let best = self.choose(creature, array::from_fn(|it| error(it).length().min(f32::MAX)));
        let (body, ahead) = (walkers[best], stepped(best));
        self.walkers = array::from_fn(|walker| match STRIDES.get(walker) {
            Some(&stride) => array::from_fn(|it| body[it] + (ahead[it] - body[it]) * stride),
            None => stepped(walker),
        });
        if self.steps.is_multiple_of(SCOUT_STEPS) {
            self.scatter_scouts(creature);
        }
        self.steps += 1;
        body
    }

    /// The best stride; or, if that gets nowhere, the best scout that does.
    fn choose(&self, creature: &Creature, misses: [f32; WALKERS]) -> usize {
        let cost = |it: &usize| {
            misses[*it] + RELUCTANCE * distance(creature, &self.walkers[0], &self.walkers[*it])
        };
        let by_cost = |a: &usize, b: &usize| cost(a).total_cmp(&cost(b));
        let stride = (0..STRIDES.len()).min_by(by_cost).unwrap_or_default();
        let is_stuck = misses[stride] > ARRIVED.max(PROGRESS * misses[0]);
        let scouts = (STRIDES.len()..WALKERS)
            .filter(|&it| is_stuck && misses[it] < PROGRESS * misses[stride]);
        scouts.min_by(by_cost).unwrap_or(stride)
    }

    /// Some near the body, and some anywhere.
    fn scatter_scouts(&mut self, creature: &Creature) {
        for scout in STRIDES.len()..WALKERS {
            let boldness = (0.15 * (1 + scout - STRIDES.len()) as f32).min(1.0);
            self.walkers[scout] = self.walkers[0];
            for index in movable(creature) {
                let (parameter, value) =
                    (&creature.parameters[index], &mut self.walkers[scout][index]);
                let anywhere = parameter.min + self.rng.f32() * parameter.span();
                *value += (anywhere - *value) * boldness;
            }
        }
    }
}

pub fn movable(creature: &Creature) -> impl Iterator<Item = usize> {
    creature.dials().filter(|(_, parameter)| parameter.sculpt).map(|(index, _)| index)
}

/// Always into the range.
fn nudge(creature: &Creature, values: &Values, parameter: usize) -> f32 {
    NUDGE.copysign(0.5 - creature.parameters[parameter].fraction(values[parameter]))
}

/// Returns the parameter at an end stop whose column of `jacobian` points most nearly along `error`,
/// if that is within 60°.
fn find_limiting_parameter(
    creature: &Creature,
    values: &Values,
    jacobian: &[(usize, Vec3)],
    error: Vec3,
) -> Option<usize> {
    let alignments = jacobian.iter().filter_map(|&(index, column)| {
        let parameter = &creature.parameters[index];
        let cosine = column.normalize_or_zero().dot(error.normalize_or_zero());
        let end_stop = if cosine > 0.0 { parameter.max } else { parameter.min };
        let is_limiting = (values[index] - end_stop).abs() < 0.02 * parameter.span()
            && column.length() > BLOCKED_DISTANCE
            && cosine.abs() > 0.5;
        is_limiting.then_some((cosine.abs(), index))
    });
    alignments.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
}

/// Damping that grows with the error keeps it calm when the hand is beyond the formula's reach.
fn step(
    creature: &Creature,
    mut values: Values,
    mut columns: Vec<(usize, Vec3)>,
    error: Vec3,
) -> Values {
    let damping = LEAST_DAMPING.powi(2) + 0.2 * error.length_squared();
    let solve = |columns: &[(usize, Vec3)]| {
        let outer = |&(_, j): &(usize, Vec3)| Mat3::from_cols(j * j.x, j * j.y, j * j.z);
        (columns.iter().map(outer).sum::<Mat3>() + Mat3::IDENTITY * damping).inverse() * error
    };
    // A parameter that is pressed against its end stop leaves the work to the others.
    let pull = solve(&columns);
    columns.retain(|&(index, column)| {
        let parameter = &creature.parameters[index];
        values[index] != if column.dot(pull) > 0.0 { parameter.max } else { parameter.min }
    });
    let pull = solve(&columns);
    let longest =
        columns.iter().map(|(_, column)| column.dot(pull).abs()).fold(LONGEST_STEP, f32::max);
    for (index, column) in columns {
        let parameter = &creature.parameters[index];
        let change = column.dot(pull) * LONGEST_STEP / longest * parameter.span();
        if change.is_finite() {
            values[index] = parameter.clamp(values[index] + change);
        }
    }
    values
}
