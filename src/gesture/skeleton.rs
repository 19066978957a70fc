//! The joints of a hand, and what one frame of them says.
//!
//! Shapes are ratios of the hand's own bones, so they read the same for a child and an adult, and
//! for trackers that disagree about a hand's size. Only positions are used: traces have no more.

use std::ops::Range;

use glam::{Mat3, Quat, Vec3};

use super::Shape;
use crate::content::thresholds::Thresholds;
use crate::input::{Joints, Side};

pub const PALM: usize = 0;
pub const WRIST: usize = 1;
pub const THUMB_TIP: usize = 5;
pub const INDEX_KNUCKLE: usize = 7;
pub const INDEX_TIP: usize = 10;
pub const MIDDLE_KNUCKLE: usize = 12;
pub const MIDDLE_TIP: usize = 15;
pub const RING_KNUCKLE: usize = 17;
pub const LITTLE_KNUCKLE: usize = 22;

/// Thumb first, each from the base of its metacarpal to its tip.
pub const FINGERS: [Range<usize>; 5] = [2..6, 6..11, 11..16, 16..21, 21..26];

const KNUCKLES: [usize; 4] = [INDEX_KNUCKLE, MIDDLE_KNUCKLE, RING_KNUCKLE, LITTLE_KNUCKLE];

#[derive(Clone, Copy, Debug)]
pub(super) struct Posture {
    /// From the wrist to the middle fingertip, along the bones.
    pub length: f32,
    /// From thumb tip to index tip, in hand lengths.
    pub gap: f32,
    /// How much of its length each finger spans, index first: 1 when straight, 0.4 in a fist.
    pub reach: [f32; 4],
    /// The knuckles lie toward −Z, and the palm faces −Y.
    pub rotation: Quat,
}

impl Posture {
    pub fn of(joints: &Joints, side: Side) -> Self {
        let length = length_through(joints, MIDDLE_KNUCKLE);
        let reach = |knuckle: usize| {
            joints[WRIST].distance(joints[knuckle + 3]) / length_through(joints, knuckle)
        };
        Self {
            length,
            gap: joints[THUMB_TIP].distance(joints[INDEX_TIP]) / length,
            reach: KNUCKLES.map(reach),
            rotation: palm_rotation(joints, side),
        }
    }

    /// Out of the palm.
    pub fn normal(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Y
    }

    /// From the wrist to the knuckles.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    pub fn shape(&self, thresholds: &Thresholds) -> Shape {
        let Thresholds { grab, swipe, palm, .. } = thresholds;
        match self.reach[0] {
            _ if self.most_reach() < grab.fist.off => Shape::Fist,
            index if index > swipe.min_reach.max(self.others_reach() + swipe.max_reach_change) => {
                Shape::Point
            }
            _ if self.least_reach() > palm.flat.on => Shape::Flat,
            _ => Shape::Pinch,
        }
    }

    /// The mean of the three fingers beside the index.
    pub fn others_reach(&self) -> f32 {
        self.reach[1..].iter().sum::<f32>() / 3.0
    }

    pub fn most_reach(&self) -> f32 {
        self.reach.into_iter().fold(0.0, f32::max)
    }

    pub fn least_reach(&self) -> f32 {
        self.reach.into_iter().fold(1.0, f32::min)
    }
}

/// Where a pinch takes hold.
pub fn between_tips(joints: &Joints) -> Vec3 {
    joints[THUMB_TIP].midpoint(joints[INDEX_TIP])
}

/// From the wrist to a knuckle and on to its fingertip. Never zero, so that it can divide.
fn length_through(joints: &Joints, knuckle: usize) -> f32 {
    let bones = joints[knuckle..knuckle + 4].windows(2).map(|bone| bone[0].distance(bone[1]));
    (joints[WRIST].distance(joints[knuckle]) + bones.sum::<f32>()).max(1e-3)
}

fn palm_rotation(joints: &Joints, side: Side) -> Quat {
    let knuckles = KNUCKLES.iter().map(|&knuckle| joints[knuckle]).sum::<Vec3>() / 4.0;
    let back = (joints[WRIST] - knuckles).normalize_or(Vec3::Z);
    let across = (joints[LITTLE_KNUCKLE] - joints[INDEX_KNUCKLE]) * side.sign();
    let up = back.cross(across).normalize_or(back.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back)).normalize()
}
