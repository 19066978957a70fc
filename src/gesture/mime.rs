//! A synthetic adult hand, to act out what visitors do: for the ghost hand, and for tests.
//!
//! Each finger is a chain of bones that bends in its own plane. The thumb has too many ways to move
//! for that, so it arches from its base to wherever the shape wants its tip.

use std::array;

use glam::{Quat, Vec3, vec3};

use super::Shape;
use super::skeleton::{INDEX_TIP, PALM, between_tips};
use crate::input::{Joints, Pose, Side};

/// Of a right hand, in millimetres from the palm joint.
const WRIST: Vec3 = vec3(0.0, 0.0, 60.0);
const THUMB_BASE: Vec3 = vec3(-24.0, -12.0, 36.0);
const THUMB_BONE: f32 = 32.0;
/// Index first: the base of the metacarpal, the knuckle and the lengths of the three bones.
const FINGERS: [(Vec3, Vec3, [f32; 3]); 4] = [
    (vec3(-14.0, 0.0, 32.0), vec3(-22.0, -2.0, -30.0), [39.0, 23.0, 21.0]),
    (vec3(0.0, 0.0, 32.0), vec3(0.0, 0.0, -32.0), [43.0, 27.0, 22.0]),
    (vec3(11.0, 0.0, 33.0), vec3(19.0, -2.0, -26.0), [40.0, 25.0, 22.0]),
    (vec3(22.0, -2.0, 35.0), vec3(36.0, -6.0, -17.0), [31.0, 19.0, 20.0]),
];

/// Degrees at each of a finger's three joints.
const STRAIGHT: [f32; 3] = [2.0, 3.0, 2.0];
const RELAXED: [f32; 3] = [15.0, 20.0, 10.0];
const ARCHED: [f32; 3] = [40.0, 50.0, 25.0];
const CURLED: [f32; 3] = [80.0, 100.0, 55.0];

/// With the palm joint at the origin, the fingers toward −Z and the palm down.
fn hand(side: Side, shape: Shape) -> Joints {
    let bends = match shape {
        Shape::Flat => [STRAIGHT; 4],
        Shape::Point => [STRAIGHT, CURLED, CURLED, CURLED],
        Shape::Pinch => [ARCHED, RELAXED, RELAXED, RELAXED],
        Shape::Fist => [CURLED; 4],
    };
    let fingers: [_; 4] = array::from_fn(|i| finger(FINGERS[i], bends[i]));
    let thumb = thumb(match shape {
        Shape::Flat => vec3(-82.0, -20.0, -38.0),
        Shape::Pinch => fingers[0][4] + vec3(-2.0, -5.0, 3.0),
        Shape::Point | Shape::Fist => vec3(-4.0, -58.0, -24.0),
    });
    let joints = [&[Vec3::ZERO, WRIST][..], &thumb, fingers.as_flattened()].concat();
    array::from_fn(|i| joints[i] * vec3(side.sign(), 1.0, 1.0) / 1000.0)
}

fn finger((base, knuckle, bones): (Vec3, Vec3, [f32; 3]), bends: [f32; 3]) -> [Vec3; 5] {
    let (mut joint, mut bend) = (knuckle, 0.0);
    let [middle, last, tip] = array::from_fn(|i| {
        bend += bends[i].to_radians();
        joint += Quat::from_rotation_x(-bend) * Vec3::NEG_Z * bones[i];
        joint
    });
    [base, knuckle, middle, last, tip]
}

/// Three equal bones: the middle one lies parallel to the line from base to tip.
fn thumb(tip: Vec3) -> [Vec3; 4] {
    let (way, span) = (tip - THUMB_BASE).normalize_and_length();
    let along = (span - THUMB_BONE) / 2.0;
    let height = (THUMB_BONE.powi(2) - along.powi(2)).max(0.0).sqrt();
    let arch = Vec3::NEG_X.reject_from(way).normalize() * height;
    [THUMB_BASE, THUMB_BASE + way * along + arch, tip - way * along + arch, tip]
}

/// With the part that does the work at `pose`: the pinch, the index fingertip or a fist's palm.
/// A pinch or a fist is open at a `closure` of 0, and closed at 1.
pub fn at_work(side: Side, shape: Shape, closure: f32, pose: Pose) -> Joints {
    let (flat, shaped) = (hand(side, Shape::Flat), hand(side, shape));
    let (fraction, working) = match shape {
        Shape::Flat | Shape::Point => (1.0, shaped[INDEX_TIP]),
        Shape::Pinch => (0.5 + 0.5 * closure, between_tips(&shaped)),
        Shape::Fist => (closure, shaped[PALM]),
    };
    array::from_fn(|i| {
        pose.position + pose.rotation * (flat[i].lerp(shaped[i], fraction) - working)
    })
}
