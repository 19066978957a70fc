//! Whether the fingers are closed, as a pinch or as a fist.
//!
//! A loose fist looks like a pinch to a tracker, so either holds. The wrist starts to relax well
//! before the fingers are open enough to count as released, which would nudge whatever they hold.
//! So we also watch for the first sign of loosening.

use super::filter::follow;
use super::skeleton::Posture;
use crate::content::thresholds::{Band, Grab};

/// Seconds of smoothing: enough that one bad frame neither grabs nor drops.
const LAG: f32 = 0.025;
/// Seconds in which a looser hold becomes the usual one.
const HABIT: f32 = 0.3;

#[derive(Clone, Debug)]
pub struct Fingers {
    pinch: Clasp,
    fist: Clasp,
}

impl Fingers {
    pub fn new(posture: &Posture, closed: bool) -> Self {
        Self {
            pinch: Clasp::new(posture.gap, closed),
            fist: Clasp::new(posture.most_reach(), closed),
        }
    }

    pub fn update(&mut self, posture: &Posture, dt: f32, limits: &Grab) {
        self.pinch.update(posture.gap, dt, limits.pinch);
        self.fist.update(posture.most_reach(), dt, limits.fist);
    }

    pub fn are_closed(&self) -> bool {
        self.pinch.closed || self.fist.closed
    }

    /// Less will do when they have been seen to move, because then it is no noise.
    pub fn are_loosening(&self, limits: &Grab, have_moved: bool) -> bool {
        let enough = limits.loosening * if have_moved { 0.15 } else { 1.0 };
        [&self.pinch, &self.fist]
            .into_iter()
            .any(|clasp| clasp.closed && clasp.opening > clasp.usual + enough)
    }
}

/// One way of closing, judged by one measure of how open the hand is.
#[derive(Clone, Debug)]
struct Clasp {
    opening: f32,
    usual: f32,
    closed: bool,
}

impl Clasp {
    fn new(opening: f32, closed: bool) -> Self {
        Self { opening, usual: opening, closed }
    }

    fn update(&mut self, opening: f32, dt: f32, band: Band) {
        self.opening += (opening - self.opening) * follow(dt, LAG);
        self.usual +=
            (self.opening - self.usual) * if self.closed { follow(dt, HABIT) } else { 1.0 };
        self.closed = self.opening < band.limit(self.closed);
    }
}
