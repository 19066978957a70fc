//! When a movement counts as a gesture. `config/thresholds.ron` explains each value and its unit.

use anyhow::{Result, ensure};
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thresholds {
    pub tracking: Tracking,
    pub grab: Grab,
    pub swipe: Swipe,
    pub palm: Palm,
    pub dial: Dial,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tracking {
    pub grace: f32,
    pub jump_distance: f32,
    pub jump_angle: f32,
    pub finger_shift: f32,
    pub position_filter: Cutoff,
    pub rotation_filter: Cutoff,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grab {
    pub pinch: Band,
    pub fist: Band,
    pub trigger: Band,
    pub loosening: f32,
    pub max_speed: f32,
    pub max_spin: f32,
    pub menu_angle: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Swipe {
    pub min_length: f32,
    pub max_length: f32,
    pub min_speed: f32,
    pub max_slant: f32,
    pub min_reach: f32,
    pub max_reach_change: f32,
    pub rest_radius: f32,
    pub rest_time: f32,
    pub after_release: f32,
    pub sweep_length: f32,
    pub sweep_angle: f32,
    pub max_recoil: f32,
    pub repeat_time: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Palm {
    pub flat: Band,
    pub droop: Band,
    pub drift: Band,
    pub hold_time: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dial {
    pub gain: f32,
    pub backlash: f32,
    pub crank_radius: f32,
    pub fine_from: f32,
    pub fine_step: f32,
}

/// A filter's cutoff frequency, which rises with speed.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cutoff {
    pub at_rest: f32,
    pub doubles_at: f32,
}

/// A threshold with hysteresis.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Band {
    pub on: f32,
    pub off: f32,
}

impl Band {
    /// The threshold that applies to a state which is, or is not, already on.
    pub fn limit(self, is_on: bool) -> f32 {
        if is_on { self.off } else { self.on }
    }
}

/// Checks that each field is above zero and below `$limit`, which NaN and infinity are not.
macro_rules! ensure_positive_below {
    ($limit:expr; $($field:expr),+) => {$(
        ensure!(
            $field > 0.0 && $field < $limit,
            "`{}` is {}, but must be above 0 and below {}", stringify!($field), $field, $limit
        );
    )+};
}

macro_rules! ensure_ascending {
    ($([$low:expr, $high:expr]),+) => {$(
        ensure!(
            $low < $high,
            "`{}` ({}) must be below `{}` ({})", stringify!($low), $low, stringify!($high), $high
        );
    )+};
}

impl Thresholds {
    pub fn validate(&self) -> Result<()> {
        let Self { tracking, grab, swipe, palm, dial } = self;
        ensure_positive_below!(1.0;
            grab.pinch.on, grab.pinch.off, grab.fist.on, grab.fist.off,
            grab.trigger.on, grab.trigger.off, grab.loosening,
            swipe.min_reach, swipe.max_reach_change, swipe.max_recoil, palm.flat.on, palm.flat.off
        );
        ensure_positive_below!(10.0;
            tracking.grace, tracking.jump_distance, tracking.finger_shift, grab.max_speed,
            swipe.min_length, swipe.max_length, swipe.min_speed,
            swipe.rest_radius, swipe.rest_time, swipe.after_release,
            swipe.sweep_length, swipe.repeat_time,
            palm.drift.on, palm.drift.off, palm.hold_time,
            dial.gain, dial.backlash, dial.crank_radius, dial.fine_from, dial.fine_step
        );
        ensure_positive_below!(90.0;
            grab.menu_angle, swipe.max_slant, swipe.sweep_angle, palm.droop.on, palm.droop.off
        );
        ensure_positive_below!(180.0; tracking.jump_angle);
        ensure_positive_below!(10_000.0;
            tracking.position_filter.at_rest, tracking.position_filter.doubles_at,
            tracking.rotation_filter.at_rest, tracking.rotation_filter.doubles_at, grab.max_spin
        );
        ensure_ascending!(
            [grab.pinch.on, grab.pinch.off],
            [grab.fist.on, grab.fist.off],
            [grab.trigger.off, grab.trigger.on],
            [swipe.rest_radius, swipe.min_length],
            [swipe.min_length, swipe.max_length],
            [palm.flat.off, palm.flat.on],
            [palm.droop.on, palm.droop.off],
            [palm.drift.on, palm.drift.off]
        );
        Ok(())
    }
}
