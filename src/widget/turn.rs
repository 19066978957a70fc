//! One grab of one dial: how far the hand turns it.
//!
//! Near the axis the wrist twists the dial, and farther out the hand cranks it. Both are measured
//! as steps from frame to frame and blended by distance, so taking hold, crossing from one to the
//! other and pulling back for finer control never make the dial jump.

use glam::{Quat, Vec3};

use crate::content::thresholds::{Dial, Thresholds};
use crate::gesture::{Hand, Source};

/// The width of the ring in which twisting gives way to cranking, as a part of its radius.
const CROSSOVER: f32 = 0.2;

#[derive(Clone, Debug)]
pub struct Turn {
    centre: Vec3,
    /// Out of the dial's face.
    axis: Vec3,
    hold: Hold,
    /// How far in front of the dial the grab began.
    depth: f32,
    /// The hand when it was last steady. Its position is from the centre.
    position: Vec3,
    rotation: Quat,
    /// Radians of the dial that the backlash has taken up.
    slack: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hold {
    Fingers,
    Palm,
    Ray,
}

impl Hold {
    fn position(self, hand: &Hand) -> Vec3 {
        if self == Self::Palm { hand.palm } else { hand.point }
    }
}

impl Turn {
    pub fn begin(hand: &Hand, centre: Vec3, axis: Vec3, by_ray: bool) -> Self {
        let hold = if by_ray {
            Hold::Ray
        } else if hand.palm.distance(centre) < hand.point.distance(centre) {
            Hold::Palm
        } else {
            Hold::Fingers
        };
        let (axis, position) = (axis.normalize_or(Vec3::Z), hold.position(hand) - centre);
        let depth = position.dot(axis);
        Self { centre, axis, hold, depth, position, rotation: hand.rotation, slack: 0.0 }
    }

    /// Radians that the dial turned since the last call, clockwise as the visitor sees it.
    pub fn update(&mut self, hand: &Hand, thresholds: &Thresholds) -> f32 {
        if !(hand.closed && hand.steady) {
            return 0.0;
        }
        let dial = &thresholds.dial;
        let position = self.hold.position(hand) - self.centre;
        let change = hand.rotation * self.rotation.inverse();
        let (step, fineness) = match self.hold {
            Hold::Ray => (dial.gain * twist(change, hand.ray.direction), 1.0),
            _ => (self.twist_or_crank(change, position, dial), self.fineness(position, dial)),
        };
        (self.position, self.rotation) = (position, hand.rotation);

        let play = match hand.source {
            Source::Joints => dial.gain * dial.backlash.to_radians(),
            Source::Controller => 0.0,
        };
        let wound = self.slack + step;
        self.slack = wound.clamp(-play, play);
        (wound - self.slack) / fineness
    }

    fn twist_or_crank(&self, change: Quat, position: Vec3, dial: &Dial) -> f32 {
        let [from, to] = [self.position, position].map(|p| p.reject_from_normalized(self.axis));
        let crank = f32::atan2(to.cross(from).dot(self.axis), to.dot(from));
        // The nearer end decides, because a step that passes the axis sweeps a wild angle.
        let radius = from.length().min(to.length());
        let cranking = ((radius / dial.crank_radius - 1.0) / CROSSOVER + 0.5).clamp(0.0, 1.0);
        dial.gain * twist(change, -self.axis) * (1.0 - cranking) + crank * cranking
    }

    fn fineness(&self, position: Vec3, dial: &Dial) -> f32 {
        let pulled_back = position.dot(self.axis) - self.depth;
        1.0 + (pulled_back - dial.fine_from).max(0.0) / dial.fine_step
    }
}

/// The part of `rotation` that is about `way`: radians clockwise, looking along it, within ±π.
pub fn twist(rotation: Quat, way: Vec3) -> f32 {
    2.0 * f32::atan2(rotation.xyz().dot(way) * rotation.w.signum(), rotation.w.abs())
}
