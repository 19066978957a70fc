//! A swipe: one level stroke that is longer than the strokes before it, and then stops.
//!
//! Speed does not tell a swipe from idle waving, which is often faster. Its neighbors do. A wind-up
//! turns straight into a longer stroke. A wave, a circle and the return after a swipe each follow a
//! stroke of their own size. So a stroke is classified once its ending is known, in one of two forms:
//!
//! - A *sweep* is long, and the palm or the back of the hand leads. That is rare by accident, so the
//!   fingers may do anything short of a fist, and only the sideways movement has to stop.
//! - Any other stroke must keep its shape and come to a full rest.

use std::collections::VecDeque;

use glam::Vec3;

use super::stroke::{MAX_STEP_DURATION, Role, Sample, Stroke, StrokeHistory};
use crate::content::thresholds::Thresholds;
use crate::event::MissReason;
use crate::input::Side;

/// The least seconds between samples. It bounds the path at any frame rate.
const SAMPLE_INTERVAL: f32 = 0.01;
/// A stroke that starts within this many seconds of the first sample may have had any beginning.
const MIN_TRACKED_DURATION: f64 = 0.15;
/// A stroke repeats earlier ones if one has the first fraction of its length, or two have the
/// second. A wind-up is one stroke, of up to about 0.6.
const REPEAT_LENGTH_RATIOS: [f32; 2] = [0.8, 0.6];
/// An earlier stroke with less than this fraction of the speed only brought the hand into position.
const REPEAT_SPEED_RATIO: f32 = 0.5;
/// A near miss reaches this fraction of the threshold that it fails.
const NEAR_MISS_RATIO: f32 = 0.7;

/// A stroke that is a swipe, or nearly one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SwipeAttempt {
    /// The direction as the visitor sees it, or why it is not a swipe.
    pub outcome: Result<Side, MissReason>,
    /// Where it was made: the fingertip halfway through a sweep, or at the end of any other stroke.
    pub position: Vec3,
}

#[derive(Clone, Debug, Default)]
pub struct SwipeDetector {
    /// The recent samples, newest first.
    path: VecDeque<Sample>,
    history: StrokeHistory,
}

impl SwipeDetector {
    pub fn update(
        &mut self,
        sample: Sample,
        is_closed: bool,
        thresholds: &Thresholds,
    ) -> Option<SwipeAttempt> {
        let limits = &thresholds.swipe;
        if self.path.front().is_some_and(|newest| sample.seconds_since(newest) < SAMPLE_INTERVAL) {
            return None;
        }
        self.path.push_front(sample);
        self.path.truncate(1 + self.find_index(limits.rest_time.max(MAX_STEP_DURATION)));
        self.history.add_sample(sample, self.path[self.find_index(MAX_STEP_DURATION)]);

        let rest_radius = limits.rest_radius * sample.posture.length;
        let is_at_rest = (self.path.range(..=self.find_index(limits.rest_time)))
            .all(|earlier| earlier.center.distance(sample.center) < rest_radius);
        let strokes = self.history.strokes.make_contiguous();
        let mut result = None;
        for index in 0..strokes.len() {
            let (earlier, stroke) = (&strokes[..index], &strokes[index]);
            let elapsed = sample.seconds_since(stroke.end());
            if stroke.role != Role::Pending || elapsed < limits.rest_time {
                continue;
            }
            let candidate =
                Candidate { stroke, earlier, now: &sample, is_at_rest, is_closed, thresholds };
            let may_yet_stop = elapsed < 2.0 * limits.rest_time && !candidate.has_recoiled();
            if !candidate.has_stopped() && may_yet_stop {
                continue;
            }
            let classified = candidate.classify();
            strokes[index].role = match classified {
                Some(SwipeAttempt { outcome: Ok(_), .. }) => Role::Swipe,
                _ if candidate.is_return() => Role::Return,
                _ => Role::Other,
            };
            result = classified.or(result);
        }
        result
    }

    /// Returns the index in `path` of the newest sample that is `seconds` old, or of the oldest.
    fn find_index(&self, seconds: f32) -> usize {
        let is_old = |sample| self.path[0].seconds_since(sample) >= seconds;
        self.path.iter().position(is_old).unwrap_or(self.path.len() - 1)
    }
}

/// A finished stroke, with what came before and after it.
struct Candidate<'a> {
    stroke: &'a Stroke,
    earlier: &'a [Stroke],
    now: &'a Sample,
    is_at_rest: bool,
    is_closed: bool,
    thresholds: &'a Thresholds,
}

impl Candidate<'_> {
    fn classify(&self) -> Option<SwipeAttempt> {
        let (stroke, limits) = (self.stroke, &self.thresholds.swipe);
        // If the view goes along, the visitor is pointing things out, or walking.
        let is_followed =
            stroke.project(self.now.focus - stroke.start().focus) > stroke.length() / 2.0;
        let is_eligible = stroke.samples[1].time > MIN_TRACKED_DURATION
            && stroke.length() < limits.max_length
            && !is_followed
            && self.has_valid_shape()
            && self.is_clear_of_grabs()
            && !self.is_repetition();
        // Each is met at 1 or more.
        let scores = [
            (MissReason::TooShort, stroke.length() / self.required_length()),
            (MissReason::TooSlow, stroke.speed() / limits.min_speed),
            (MissReason::NotLevel, limits.max_slant / stroke.slant()),
            (MissReason::NoStop, if self.has_stopped() { 1.0 } else { NEAR_MISS_RATIO }),
        ];
        let mut failures = scores.into_iter().filter(|&(_, score)| score < 1.0);
        let outcome = match (failures.next(), failures.next()) {
            (None, _) => Ok(stroke.direction),
            (Some((reason, score)), None) if score >= NEAR_MISS_RATIO => Err(reason),
            _ => return None,
        };
        let position = if self.is_sweep() { stroke.middle() } else { self.now }.fingertip;
        is_eligible.then_some(SwipeAttempt { outcome, position })
    }

    fn is_sweep(&self) -> bool {
        let (limits, posture) = (&self.thresholds.swipe, &self.now.posture);
        let facing =
            self.stroke.average(|_, sample| sample.posture.normal().dot(sample.right).abs());
        // A hand that ends by pointing is getting ready to swipe with that finger.
        let ends_pointing =
            posture.reach[0] - posture.others_reach() > 1.5 * limits.max_reach_change;
        self.stroke.length() >= limits.sweep_length
            && facing > limits.sweep_angle.to_radians().cos()
            && !ends_pointing
    }

    fn has_recoiled(&self) -> bool {
        let recoil = self.stroke.project(self.stroke.end().center - self.now.center);
        recoil > self.thresholds.swipe.max_recoil * self.stroke.length()
    }

    fn has_stopped(&self) -> bool {
        self.is_at_rest || (self.is_sweep() && !self.has_recoiled())
    }

    /// A short stroke counts only with a straight index finger that points, or starts from rest.
    fn required_length(&self) -> f32 {
        let (stroke, limits) = (self.stroke, &self.thresholds.swipe);
        let is_straight = stroke.average(|_, sample| sample.posture.reach[0]) > limits.min_reach;
        let is_from_rest = self.preceding(MAX_STEP_DURATION).next().is_none();
        match stroke.is_pointing() || (is_straight && is_from_rest) {
            true => limits.min_length,
            false => limits.sweep_length.max(limits.min_length),
        }
    }

    fn has_valid_shape(&self) -> bool {
        let (stroke, Thresholds { grab, swipe, .. }) = (self.stroke, self.thresholds);
        let is_fist = stroke.average(|_, sample| sample.posture.most_reach()) < grab.fist.on;
        // People set off loosely, so the first quarter is left out.
        let keeps_shape = stroke.samples[1 + stroke.samples.len() / 4..].iter().all(|sample| {
            let change = sample.posture.others_reach() - self.now.posture.others_reach();
            change.abs() < swipe.max_reach_change
        });
        !is_fist && (keeps_shape || self.is_sweep())
    }

    /// Only a deliberate grab rules out a sweep.
    fn is_clear_of_grabs(&self) -> bool {
        let (stroke, after_release) = (self.stroke, self.thresholds.swipe.after_release);
        let is_distinct = self.is_sweep() || stroke.is_pointing();
        let first_free = if is_distinct { stroke.end() } else { stroke.start() };
        stroke.middle().since_release > 0.0
            && first_free.since_release > after_release
            && (self.is_sweep() || !self.is_closed)
    }

    fn is_repetition(&self) -> bool {
        let stroke = self.stroke;
        let comparable = self.preceding(self.thresholds.swipe.repeat_time).filter(|earlier| {
            // Swiping again in one direction is no wave, and extending a finger starts afresh.
            let is_same_direction = earlier.direction == stroke.direction;
            let previous_swipe_role = if is_same_direction { Role::Swipe } else { Role::Return };
            earlier.role != previous_swipe_role
                && (earlier.is_pointing() || !stroke.is_pointing())
                && earlier.speed() > REPEAT_SPEED_RATIO * stroke.speed()
        });
        let lengths = Vec::from_iter(comparable.map(Stroke::length));
        (1..).zip(REPEAT_LENGTH_RATIOS).any(|(count, ratio)| {
            lengths.iter().filter(|&&length| length > ratio * stroke.length()).count() >= count
        })
    }

    /// Whether the last opposite stroke, small ones aside, was a swipe.
    fn is_return(&self) -> bool {
        let mut preceding = self.preceding(self.thresholds.swipe.repeat_time);
        let is_significant = |earlier: &&Stroke| {
            earlier.direction != self.stroke.direction
                && earlier.length() > self.thresholds.swipe.min_length / 2.0
        };
        preceding.find(is_significant).is_some_and(|earlier| earlier.role == Role::Swipe)
    }

    /// The strokes that ended within `seconds` before this one started, newest first.
    fn preceding(&self, seconds: f32) -> impl Iterator<Item = &Stroke> {
        let is_recent =
            move |earlier: &&Stroke| self.stroke.start().seconds_since(earlier.end()) < seconds;
        self.earlier.iter().rev().take_while(is_recent)
    }
}
