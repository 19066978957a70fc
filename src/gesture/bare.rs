//! A hand made from tracked joints, for as long as they follow on from one another.
//!
//! Whatever must hold still through a pinch (the held point, the rotation, the ray) comes from the
//! rigid fit and not from the fingertips, which are exactly what a pinch moves.

use glam::{Quat, Vec3};

use super::filter::OneEuro;
use super::fingers::Fingers;
use super::intent::GrabIntent;
use super::palm::PalmHold;
use super::rigid::RigidFit;
use super::settle::Settle;
use super::skeleton::{INDEX_KNUCKLE, INDEX_TIP, PALM, Posture, between_tips};
use super::stroke::Sample;
use super::swipe::SwipeDetector;
use super::{Grip, Hand, Ray, Shape, Source};
use crate::content::thresholds::{Grab, Thresholds};
use crate::input::{Joints, Pose, Side};

/// Metres from the eyes to a shoulder, both outward and down.
const SHOULDER: f32 = 0.15;

#[derive(Clone, Debug)]
pub struct BareHand {
    side: Side,
    fit: RigidFit,
    settle: Settle,
    fingers: Fingers,
    swipe: SwipeDetector,
    /// Seconds since the hand came into view.
    time: f64,
    intent: GrabIntent,
    palm_hold: PalmHold,
    /// The point between thumb and index, in the space of the rigid fit.
    hold: Vec3,
    rotation: OneEuro<Quat>,
    point: OneEuro<Vec3>,
    palm: OneEuro<Vec3>,
    knuckle: OneEuro<Vec3>,
    fingertip: OneEuro<Vec3>,
}

impl BareHand {
    pub fn new(side: Side, joints: &Joints, grip: Grip) -> Self {
        Self {
            side,
            fit: RigidFit::new(joints),
            fingers: Fingers::new(&Posture::of(joints, side), grip != Grip::Open),
            settle: Settle::default(),
            swipe: SwipeDetector::default(),
            time: 0.0,
            intent: GrabIntent::new(),
            palm_hold: PalmHold::default(),
            hold: Vec3::ZERO,
            rotation: OneEuro::new(Quat::IDENTITY),
            point: OneEuro::new(between_tips(joints)),
            palm: OneEuro::new(joints[PALM]),
            knuckle: OneEuro::new(joints[INDEX_KNUCKLE]),
            fingertip: OneEuro::new(joints[INDEX_TIP]),
        }
    }

    pub fn update(
        &mut self,
        joints: &Joints,
        head: Pose,
        grip: &mut Grip,
        dt: f32,
        thresholds: &Thresholds,
    ) -> Hand {
        let Thresholds { tracking, grab, .. } = thresholds;
        let posture = Posture::of(joints, self.side);
        let pose = self.fit.update(joints, dt, tracking.finger_shift);
        if *grip != Grip::Holding {
            self.hold = pose.rotation.inverse() * (between_tips(joints) - pose.position);
        }

        let cutoff = tracking.position_filter;
        let point = self.point.update(pose.position + pose.rotation * self.hold, dt, cutoff);
        let palm = self.palm.update(joints[PALM], dt, cutoff);
        let knuckle = self.knuckle.update(joints[INDEX_KNUCKLE], dt, cutoff);
        let fingertip = self.fingertip.update(joints[INDEX_TIP], dt, cutoff);
        let rotation = self.rotation.update(pose.rotation, dt, tracking.rotation_filter);
        let rotation = self.settle.update(rotation, *grip == Grip::Holding, dt);

        self.fingers.update(&posture, dt, grab);
        let is_pinch = posture.gap < grab.pinch.off;
        *grip = match *grip {
            _ if !self.fingers.are_closed() => Grip::Open,
            Grip::Open if is_pinch && calls_menu(posture.normal(), head.position - palm, grab) => {
                Grip::Void
            }
            Grip::Open if self.is_calm(grab) => Grip::Holding,
            unchanged => unchanged,
        };

        let (is_closed, shape) = (*grip != Grip::Open, posture.shape(thresholds));
        self.time += f64::from(dt);
        let since_release =
            self.intent.update(is_closed, self.palm.speed(), &posture, dt, &thresholds.swipe);
        let sample = Sample {
            time: self.time,
            fingertip,
            center: fingertip.midpoint(palm),
            focus: head.position + head.forward() * head.position.distance(fingertip),
            right: (head.rotation * Vec3::X).with_y(0.0).normalize_or(Vec3::X),
            posture,
            is_pointing: shape == Shape::Point,
            since_release,
        };
        let swipe = self.swipe.update(sample, is_closed, thresholds);
        if is_closed {
            self.palm_hold = PalmHold::default();
        }
        let is_palm_held =
            !is_closed && self.palm_hold.update(fingertip, &posture, dt, &thresholds.palm);

        Hand {
            source: Source::Joints,
            closed: *grip == Grip::Holding,
            steady: !self.fingers.are_loosening(grab, self.fit.have_fingers_just_moved()),
            point,
            palm,
            rotation,
            fingertip,
            shape,
            ray: ray_through(knuckle, head.position, self.side),
            swipe,
            palm_held: is_palm_held.then(|| posture.normal()),
        }
    }

    fn is_calm(&self, limits: &Grab) -> bool {
        self.palm.speed() < limits.max_speed && self.rotation.speed() < limits.max_spin
    }
}

/// Whether a pinch with the palm facing along `normal` is meant for the headset's own menu.
pub fn calls_menu(normal: Vec3, to_head: Vec3, limits: &Grab) -> bool {
    let faces = |way: Vec3| normal.dot(way) > limits.menu_angle.to_radians().cos();
    faces(Vec3::Y) || faces(to_head.normalize_or_zero())
}

/// The body is taken to face the hand, not where the head does: looking about must not aim.
fn ray_through(knuckle: Vec3, eyes: Vec3, side: Side) -> Ray {
    let right = (knuckle - eyes).cross(Vec3::Y).normalize_or(Vec3::X);
    let shoulder = eyes + (right * side.sign() - Vec3::Y) * SHOULDER;
    Ray { origin: knuckle, direction: (knuckle - shoulder).normalize_or(Vec3::NEG_Z) }
}
