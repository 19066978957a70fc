//! Decides when to tell a visitor why a stroke was not a swipe.

use glam::Vec3;

use crate::event::MissReason;

/// Seconds from a near miss to its hint. A wind-up is a near miss too, and its swipe cancels it.
const DELAY: f32 = 0.9;
const DURATION: f32 = 3.0;
const FADE_DURATION: f32 = 0.3;
/// The least seconds from one hint to the next.
const COOLDOWN: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct SwipeHint {
    /// The reason, and where the stroke was made.
    miss: Option<(MissReason, Vec3)>,
    since_miss: f32,
}

impl SwipeHint {
    pub fn report_miss(&mut self, reason: MissReason, position: Vec3) {
        if self.miss.is_none() || self.since_miss > COOLDOWN {
            *self = Self { miss: Some((reason, position)), since_miss: 0.0 };
        }
    }

    pub fn cancel(&mut self) {
        self.miss = None;
    }

    /// Returns the reason on the frame in which its hint appears.
    pub fn advance(&mut self, dt: f32) -> Option<MissReason> {
        let was_waiting = self.since_miss < DELAY;
        self.since_miss += dt;
        self.miss.filter(|_| was_waiting && self.since_miss >= DELAY).map(|(reason, _)| reason)
    }

    /// The reason, position and opacity of a hint that is on show.
    pub fn visible(&self) -> Option<(MissReason, Vec3, f32)> {
        let ((reason, position), age) = (self.miss?, self.since_miss - DELAY);
        let opacity = (age.min(DURATION - age) / FADE_DURATION).min(1.0);
        (opacity > 0.0).then_some((reason, position, opacity))
    }
}
