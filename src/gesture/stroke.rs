//! Divides a hand's sideways movement into strokes, and measures them.
//!
//! A stroke is a run of steps in one direction with no pause between them. Steps have a fixed
//! length, so neither tracker noise nor the frame rate changes the division or the averages.

use std::collections::VecDeque;

use glam::Vec3;

use super::skeleton::Posture;
use crate::input::Side;

/// In hand lengths.
const STEP_LENGTH: f32 = 0.1;
/// A step that takes longer than this many seconds starts a new stroke.
pub const MAX_STEP_DURATION: f32 = 0.25;
/// Bounds on memory. No swipe has as many steps, or is compared with as many strokes.
const MAX_STEP_COUNT: usize = 128;
const MAX_STROKE_COUNT: usize = 32;
/// The weight of depth in a stroke's slant. A wrist or an elbow swings the hand in a level arc.
const DEPTH_WEIGHT: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Seconds since the hand came into view.
    pub time: f64,
    pub fingertip: Vec3,
    /// Midway between palm and fingertip. It shows a flick of the wrist, and half of a finger's noise.
    pub center: Vec3,
    /// Straight ahead of the eyes, as far away as the fingertip.
    pub focus: Vec3,
    /// The level unit vector to the viewer's right.
    pub right: Vec3,
    pub posture: Posture,
    pub is_pointing: bool,
    /// Seconds since the hand last held a deliberate grab; 0 while it does.
    pub since_release: f32,
}

impl Sample {
    pub fn seconds_since(&self, earlier: &Self) -> f32 {
        (self.time - earlier.time) as f32
    }
}

/// What a stroke was taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Pending,
    Swipe,
    /// The way back after a swipe.
    Return,
    Other,
}

#[derive(Clone, Debug)]
pub struct Stroke {
    pub direction: Side,
    pub role: Role,
    /// The start, then the end of each step. There are at least two.
    pub samples: Vec<Sample>,
}

impl Stroke {
    pub fn start(&self) -> &Sample {
        &self.samples[0]
    }

    pub fn middle(&self) -> &Sample {
        &self.samples[self.samples.len() / 2]
    }

    pub fn end(&self) -> &Sample {
        &self.samples[self.samples.len() - 1]
    }

    /// Returns the component of `displacement` along the stroke, in hand lengths.
    pub fn project(&self, displacement: Vec3) -> f32 {
        displacement.dot(self.start().right) * self.direction.sign() / self.start().posture.length
    }

    /// How far the fingertip goes sideways, in hand lengths.
    pub fn length(&self) -> f32 {
        self.project(self.end().fingertip - self.start().fingertip)
    }

    /// The fingertip's mean speed over its distance, in hand lengths a second.
    pub fn speed(&self) -> f32 {
        self.average(|from, to| {
            self.project(to.fingertip - from.fingertip) / to.seconds_since(from)
        })
    }

    /// Degrees from level and square to the view. It uses the range of heights, so an arch counts.
    pub fn slant(&self) -> f32 {
        let heights = self.samples.iter().map(|sample| sample.center.y);
        let rise = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
        let (chord, right) = (self.end().center - self.start().center, self.start().right);
        let depth = DEPTH_WEIGHT * chord.dot(right.cross(Vec3::Y));
        rise.hypot(depth).atan2(chord.dot(right).abs()).to_degrees()
    }

    pub fn is_pointing(&self) -> bool {
        self.average(|_, sample| sample.is_pointing.into()) > 0.7
    }

    /// Averages `value`, a function of a step's two ends, over the stroke's distance.
    pub fn average(&self, value: impl Fn(&Sample, &Sample) -> f32) -> f32 {
        let (sum, total_weight) = self.samples.windows(2).fold((0.0, 0.0), |sums, step| {
            let weight = self.project(step[1].center - step[0].center).abs();
            (sums.0 + weight * value(&step[0], &step[1]), sums.1 + weight)
        });
        sum / total_weight.max(f32::EPSILON)
    }
}

#[derive(Clone, Debug, Default)]
pub struct StrokeHistory {
    /// Oldest first.
    pub strokes: VecDeque<Stroke>,
    /// Where the step in progress began.
    step_start: Option<Sample>,
}

impl StrokeHistory {
    /// `earlier` is the sample from `MAX_STEP_DURATION` before, where a stroke from rest starts.
    pub fn add_sample(&mut self, sample: Sample, earlier: Sample) {
        let step_start = *self.step_start.get_or_insert(sample);
        let offset = (sample.center - step_start.center).dot(sample.right) / sample.posture.length;
        if offset.abs() < STEP_LENGTH {
            return;
        }
        self.step_start = Some(sample);
        let direction = if offset < 0.0 { Side::Left } else { Side::Right };
        let is_paused = sample.seconds_since(&step_start) > MAX_STEP_DURATION;
        let open_stroke = self.strokes.back_mut().filter(|stroke| {
            (stroke.direction, stroke.role) == (direction, Role::Pending)
                && stroke.samples.len() < MAX_STEP_COUNT
        });
        match open_stroke {
            Some(stroke) if !is_paused => stroke.samples.push(sample),
            _ => {
                let samples = vec![if is_paused { earlier } else { step_start }, sample];
                self.strokes.drain(..self.strokes.len().saturating_sub(MAX_STROKE_COUNT));
                self.strokes.push_back(Stroke { direction, role: Role::Pending, samples });
            }
        }
    }
}
