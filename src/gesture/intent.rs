//! Whether a closed hand holds on deliberately.
//!
//! Cameras lose the index finger of a hand that moves edge-on, and often report a pinch. A grab is
//! deliberate only once the hand has been stationary in it, and until the other fingers change shape.

use super::skeleton::Posture;
use crate::content::thresholds::Swipe;

/// A hand is stationary once its palm has stayed below this speed (m/s) for this many seconds.
const STATIONARY_SPEED: f32 = 0.1;
const STATIONARY_DURATION: f32 = 0.15;

#[derive(Clone, Debug)]
pub struct GrabIntent {
    since_movement: f32,
    since_release: f32,
    /// The reach of the other fingers when the hand was last stationary in this grab.
    held_reach: Option<f32>,
}

impl GrabIntent {
    pub fn new() -> Self {
        Self { since_movement: 0.0, since_release: f32::INFINITY, held_reach: None }
    }

    /// Returns the seconds since the hand last held a deliberate grab, or 0 while it does.
    pub fn update(
        &mut self,
        is_closed: bool,
        palm_speed: f32,
        posture: &Posture,
        dt: f32,
        limits: &Swipe,
    ) -> f32 {
        let (is_moving, reach) = (palm_speed > STATIONARY_SPEED, posture.others_reach());
        self.since_movement = if is_moving { 0.0 } else { self.since_movement + dt };
        let stationary_reach = (self.since_movement > STATIONARY_DURATION).then_some(reach);
        self.held_reach = (stationary_reach.or(self.held_reach))
            .filter(|held_reach| is_closed && (reach - held_reach).abs() < limits.max_reach_change);
        self.since_release = if self.held_reach.is_some() { 0.0 } else { self.since_release + dt };
        self.since_release
    }
}
