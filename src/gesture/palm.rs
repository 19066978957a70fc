//! A flat palm, held out on purpose.
//!
//! Hands are often flat in passing, and often still while they hang or lie on something. A sign is
//! flat, raised and still all at once. Once made it is judged more kindly, because arms tire.

use glam::Vec3;

use super::skeleton::Posture;
use crate::content::thresholds::Palm;

#[derive(Clone, Debug, Default)]
pub struct PalmHold {
    /// Where the hand came to rest.
    anchor: Vec3,
    seconds: f32,
}

impl PalmHold {
    /// Whether the palm is held. A fingertip shows the wrist's movement as well as the arm's.
    pub fn update(&mut self, fingertip: Vec3, posture: &Posture, dt: f32, limits: &Palm) -> bool {
        let held = self.seconds >= limits.hold_time;
        let lowest = -limits.droop.limit(held).to_radians().sin();
        let flat = posture.least_reach() > limits.flat.limit(held);
        let raised = posture.normal().y > lowest && posture.forward().y > lowest;
        let still = fingertip.distance(self.anchor) < limits.drift.limit(held);
        if flat && raised && still {
            self.seconds += dt;
        } else {
            *self = Self { anchor: fingertip, seconds: 0.0 };
        }
        self.seconds >= limits.hold_time
    }
}
