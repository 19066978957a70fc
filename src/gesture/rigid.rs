//! The pose of a hand as one rigid body.
//!
//! The palm is narrow, so its joints alone give a noisy twist. Fingers give leverage, but also move
//! by themselves. So we fit a remembered shape to each frame twice, by least squares. The palm's
//! fit says where the fingers are on the hand, so their movement never adds up to a turn. The whole
//! hand's fit takes over as the fingers keep still.

use std::ops::Range;

use glam::{Mat3, Quat, Vec3};

use super::skeleton::{FINGERS, PALM};
use crate::input::{Joints, Pose};

/// Seconds of stillness after which the fingers count fully.
const TRUST_TIME: f32 = 0.2;
/// Seconds over which the shape is averaged.
const MEMORY: f32 = 2.0;

#[derive(Clone, Debug)]
pub struct RigidFit {
    /// The joints in the hand's own space.
    shape: Joints,
    rotation: Quat,
    /// Seconds of frames that have gone into each part of the shape.
    palm_age: f32,
    finger_age: f32,
}

impl RigidFit {
    pub fn new(joints: &Joints) -> Self {
        let shape = joints.map(|joint| joint - joints[PALM]);
        Self { shape, rotation: Quat::IDENTITY, palm_age: 0.0, finger_age: 0.0 }
    }

    pub fn update(&mut self, joints: &Joints, dt: f32, finger_shift: f32) -> Pose {
        let palm = self.fit(joints, |joint| !is_finger(joint));
        self.rotation = palm.rotation;
        let whole = self.fit(joints, |_| true);

        // Fingers share tendons: when one is seen to move, the others are creeping too.
        if self.largest_shift(&local(joints, whole)) > finger_shift {
            self.finger_age = 0.0;
        }
        let trust = (self.finger_age / TRUST_TIME).min(1.0);
        self.remember(&local(joints, palm), dt);
        Pose {
            position: palm.position.lerp(whole.position, trust),
            rotation: palm.rotation.lerp(whole.rotation, trust),
        }
    }

    pub fn have_fingers_just_moved(&self) -> bool {
        self.finger_age < TRUST_TIME / 2.0
    }

    /// The pose that best lays the chosen joints of the shape on `joints`.
    fn fit(&self, joints: &Joints, is_chosen: impl Fn(usize) -> bool) -> Pose {
        let chosen = || (0..joints.len()).filter(|&joint| is_chosen(joint));
        let centre_of =
            |of: &Joints| chosen().map(|i| of[i]).sum::<Vec3>() / chosen().count() as f32;
        let (shape_centre, centre) = (centre_of(&self.shape), centre_of(joints));

        // Gauss–Newton: each joint pulls on its place in the shape, which turns by torque/inertia.
        let mut rotation = self.rotation;
        for _ in 0..5 {
            let (mut torque, mut inertia) = (Vec3::ZERO, Mat3::IDENTITY * 1e-5);
            for joint in chosen() {
                let arm = rotation * (self.shape[joint] - shape_centre);
                let outer = Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
                torque += arm.cross(joints[joint] - centre);
                inertia += Mat3::IDENTITY * arm.length_squared() - outer;
            }
            rotation = (Quat::from_scaled_axis(inertia.inverse() * torque) * rotation).normalize();
        }
        Pose { position: centre - rotation * shape_centre, rotation }
    }

    /// How far the finger that has moved most is from its place in the shape.
    fn largest_shift(&self, seen: &Joints) -> f32 {
        let offset = |joint: usize| seen[joint] - self.shape[joint];
        let shift = |finger| moving_joints(finger).map(offset).sum::<Vec3>().length() / 3.0;
        FINGERS.into_iter().map(shift).fold(0.0, f32::max)
    }

    fn remember(&mut self, seen: &Joints, dt: f32) {
        for (joint, place) in self.shape.iter_mut().enumerate() {
            let age = if is_finger(joint) { self.finger_age } else { self.palm_age };
            *place = place.lerp(seen[joint], dt / (age + dt));
        }
        self.palm_age = (self.palm_age + dt).min(MEMORY);
        self.finger_age = (self.finger_age + dt).min(MEMORY);
    }
}

fn moving_joints(finger: Range<usize>) -> Range<usize> {
    finger.end - 3..finger.end
}

fn is_finger(joint: usize) -> bool {
    FINGERS.into_iter().any(|finger| moving_joints(finger).contains(&joint))
}

fn local(joints: &Joints, pose: Pose) -> Joints {
    joints.map(|joint| pose.rotation.inverse() * (joint - pose.position))
}
