//! Keeps taking hold from counting as a turn.
//!
//! The fingers go on closing after a grab has begun, which cups the palm and rocks it by a few
//! degrees. So for a moment the rotation stands still. If the hand has stayed near it, the
//! difference is forgotten. If it has turned in earnest, the whole turn counts.

use glam::Quat;

/// Seconds that fingers take to finish closing.
const TIME: f32 = 0.3;
/// Degrees by which they can rock the palm.
const ROCKING: f32 = 6.0;

#[derive(Clone, Debug, Default)]
pub struct Settle {
    /// The rotation as the grab began.
    start: Quat,
    seconds_left: f32,
    /// Takes the rocking out, in the hand's own space.
    correction: Quat,
}

impl Settle {
    pub fn update(&mut self, rotation: Quat, was_holding: bool, dt: f32) -> Quat {
        if !was_holding {
            *self = Self { start: rotation, seconds_left: TIME, correction: Quat::IDENTITY };
        } else if self.seconds_left > 0.0 {
            self.seconds_left -= dt;
            self.correction = rotation.inverse() * self.start;
            if rotation.angle_between(self.start) > ROCKING.to_radians() {
                *self = Self::default();
            }
        }
        rotation * self.correction
    }
}
