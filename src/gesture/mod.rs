//! From what a runtime reports to what a hand is doing.
//!
//! Tracked joints, a controller and the mouse all end in one [`Hand`], so nothing downstream asks
//! which it has. A [`Tracker`] for each side picks the source and decides when a grab begins and
//! ends. Joints need the most work, which `bare` shares out:
//!
//! | Module | Question |
//! |---|---|
//! | `skeleton` | What shape is the hand, and which way does it face? |
//! | `rigid`, `settle` | How has it moved, apart from what its fingers do? |
//! | `fingers`, `intent` | Are they closed, or letting go? Is that deliberate? |
//! | `stroke`, `swipe` | Which sideways strokes has it made? Was one a swipe? |
//! | `palm` | Is this a palm held out? |

mod bare;
mod filter;
mod fingers;
mod intent;
pub mod mime;
mod palm;
mod rigid;
mod settle;
pub mod skeleton;
mod stroke;
mod swipe;
mod tracker;

use glam::{Affine3A, Quat, Vec2, Vec3};

pub use swipe::SwipeAttempt;
pub use tracker::Tracker;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Joints,
    Controller,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

impl Ray {
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the front of a plane's XY face: how far along, and where on the plane.
    pub fn meet(self, world_from_plane: Affine3A) -> Option<(f32, Vec2)> {
        let plane_from_world = world_from_plane.inverse();
        let origin = plane_from_world.transform_point3(self.origin);
        let direction = plane_from_world.transform_vector3(self.direction);
        let distance = -origin.z / direction.z;
        (origin.z > 0.0 && direction.z < 0.0)
            .then(|| (distance, (origin + direction * distance).truncate()))
    }

    /// How far along it comes closest to `point`, and by how much it misses.
    pub fn pass(self, point: Vec3) -> (f32, f32) {
        let distance = (point - self.origin).dot(self.direction).max(0.0);
        (distance, self.at(distance).distance(point))
    }
}

/// What the fingers are doing, roughly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Flat,
    /// The index finger alone is out. A controller always points.
    Point,
    /// Or anything else with bent fingers, such as a hand at rest.
    Pinch,
    Fist,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hand {
    pub source: Source,
    /// A pinch, a fist, the trigger or the grip button.
    pub closed: bool,
    /// False while the pose must not drive anything: the hand is lost, or already letting go.
    pub steady: bool,
    /// Where it takes hold. While it is closed, the fingers do not move this point.
    pub point: Vec3,
    pub palm: Vec3,
    /// Only differences between frames of one grab mean anything.
    pub rotation: Quat,
    /// What pokes buttons.
    pub fingertip: Vec3,
    pub shape: Shape,
    pub ray: Ray,
    /// Set on the one frame in which a stroke is classified as a swipe or a near miss.
    pub swipe: Option<SwipeAttempt>,
    /// The normal out of a flat palm that is being held out.
    pub palm_held: Option<Vec3>,
}

/// Whether a hand holds on. A grab starts only from `Open`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Grip {
    Open,
    Holding,
    /// Closed, but on nothing of ours: its grab was cut short, or it is calling the system's menu.
    Void,
}
