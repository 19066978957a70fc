//! Keeps the console with the visitor: it stays put while in use, and comes along afterwards.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::follower::approach;

/// The console follows a visitor who has moved this far across the floor, or up or down.
const WANDER: f32 = 0.6;
const STOOP: f32 = 0.25;
/// This far is enough, if the console has come between them and the creature.
const STEP: f32 = 0.15;
/// They must have stayed within `STILL` metres of one place for `SETTLE` seconds.
const STILL: f32 = 0.12;
const SETTLE: f32 = 1.2;

#[derive(Clone, Copy, Debug)]
pub struct Dock {
    /// Where the console is drawn, as it glides to where it is.
    pub drawn: Affine3A,
    /// While a hand holds a dial, not even a summons moves it.
    pub is_held: bool,
    /// The eyes that it was placed for.
    placed_for: Vec3,
    resting_at: Vec3,
    resting_for: f32,
}

impl Dock {
    pub fn new(eyes: Vec3, drawn: Affine3A) -> Self {
        Self { drawn, is_held: false, placed_for: eyes, resting_at: eyes, resting_for: 0.0 }
    }

    /// Whether it is time to bring the console over.
    pub fn is_left_behind(
        &mut self,
        eyes: Vec3,
        is_in_use: bool,
        is_in_the_way: impl FnOnce() -> bool,
        dt: f32,
    ) -> bool {
        self.resting_for += dt;
        if is_in_use || eyes.distance(self.resting_at) > STILL {
            (self.resting_at, self.resting_for) = (eyes, 0.0);
        }
        let moved = eyes - self.placed_for;
        let has_left = moved.xz().length() > WANDER || moved.y.abs() > STOOP;
        self.resting_for > SETTLE && (has_left || (moved.length() > STEP && is_in_the_way()))
    }

    pub fn glide(&mut self, to: Affine3A, dt: f32) {
        let (from, to) =
            (self.drawn.to_scale_rotation_translation(), to.to_scale_rotation_translation());
        let amount = approach(dt, 0.12);
        self.drawn = Affine3A::from_scale_rotation_translation(
            from.0.lerp(to.0, amount),
            from.1.slerp(to.1, amount).normalize(),
            from.2.lerp(to.2, amount),
        );
    }
}
