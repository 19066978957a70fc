//! Smoothing that does not depend on the frame rate.
//!
//! Tremble shows on a still hand and lag on a moving one, so the One Euro filter (Casiez, Roussel
//! and Vogel, 2012) raises its cutoff with speed. This one averages the velocity as a vector, in
//! which noise cancels itself, and squares it, which sets real movement further apart from noise.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use crate::content::thresholds::Cutoff;

/// How far to move toward a target in `dt`, to trail it by `lag` seconds.
pub fn follow(dt: f32, lag: f32) -> f32 {
    1.0 - (-dt / lag).exp()
}

pub trait Signal: Copy {
    /// Seconds over which velocity is averaged. A noisier signal needs more.
    const VELOCITY_LAG: f32;

    /// The change from `earlier`, in metres or degrees.
    fn since(self, earlier: Self) -> Vec3;
    fn toward(self, target: Self, fraction: f32) -> Self;
}

impl Signal for Vec3 {
    const VELOCITY_LAG: f32 = 0.06;

    fn since(self, earlier: Self) -> Vec3 {
        self - earlier
    }

    fn toward(self, target: Self, fraction: f32) -> Self {
        self.lerp(target, fraction)
    }
}

impl Signal for Quat {
    const VELOCITY_LAG: f32 = 0.15;

    fn since(self, earlier: Self) -> Vec3 {
        let change = self * earlier.inverse();
        let short_way = if change.w < 0.0 { -change } else { change };
        short_way.to_scaled_axis().map(f32::to_degrees)
    }

    fn toward(self, target: Self, fraction: f32) -> Self {
        self.lerp(target, fraction)
    }
}

#[derive(Clone, Debug)]
pub struct OneEuro<T> {
    raw: T,
    smooth: T,
    velocity: Vec3,
    age: f32,
}

impl<T: Signal> OneEuro<T> {
    pub fn new(value: T) -> Self {
        Self { raw: value, smooth: value, velocity: Vec3::ZERO, age: 0.0 }
    }

    pub fn update(&mut self, raw: T, dt: f32, cutoff: Cutoff) -> T {
        self.velocity = self.velocity.lerp(raw.since(self.raw) / dt, follow(dt, T::VELOCITY_LAG));
        self.raw = raw;
        let hertz = cutoff.at_rest * (1.0 + (self.speed() / cutoff.doubles_at).powi(2));
        // A plain mean at first, or the noise of the first value would linger.
        self.age += dt;
        let fraction = follow(dt, 1.0 / (TAU * hertz)).max(dt / self.age);
        self.smooth = self.smooth.toward(raw, fraction);
        self.smooth
    }

    pub fn speed(&self) -> f32 {
        self.velocity.length()
    }
}
