//! One side's hand from frame to frame: which source it is, and whether it is still the same hand.
//!
//! A grab is only as good as the poses under it. When one does not follow on from the last (the
//! source changed, the origin moved, the hand jumped or was gone too long) the grab ends, and the
//! hand must open before it can take hold again. A short loss is bridged by freezing the hand.

use glam::{Quat, Vec3};

use super::bare::{BareHand, calls_menu};
use super::skeleton::{PALM, Posture};
use super::{Grip, Hand, Ray, Shape, Source};
use crate::content::thresholds::{Thresholds, Tracking};
use crate::input::{Controller, ControllerKind, HandInput, Input, Joints, Pose, Side};

/// Seconds that a frame counts for when the clock does not advance, so that timeouts still run out.
const NOMINAL_FRAME: f32 = 1.0 / 30.0;

#[derive(Clone, Debug)]
pub struct Tracker {
    side: Side,
    time: Option<f64>,
    /// The last one known.
    head: Pose,
    grip: Grip,
    /// The source last seen, however long ago.
    source: Source,
    last: Option<Sighting>,
    bare: Option<BareHand>,
}

#[derive(Clone, Debug)]
struct Sighting {
    hand: Hand,
    /// Unfiltered, to tell a jump by.
    pose: Pose,
    /// For how long the hand has been missing since.
    missing: f32,
}

impl Tracker {
    pub fn new(side: Side) -> Self {
        Self {
            side,
            time: None,
            head: Pose { position: Vec3::new(0.0, 1.6, 0.0), rotation: Quat::IDENTITY },
            grip: Grip::Open,
            source: Source::Joints,
            last: None,
            bare: None,
        }
    }

    pub fn update(&mut self, input: &Input, thresholds: &Thresholds) -> Option<Hand> {
        let mut dt = self.tick(input.t);
        self.head = input.head.unwrap_or(self.head);
        let seen = input.hand(self.side);
        if let Some(last) = self.last.as_mut().filter(|last| seen.is_none() || last.missing > 0.0) {
            last.missing += dt;
            dt = last.missing;
            if last.missing > thresholds.tracking.grace {
                self.interrupt();
            }
        }
        if input.recentred {
            self.interrupt();
        }

        // Joints that come with a controller are made up from it.
        let (hand, pose) = match seen {
            Some(HandInput { controller: Some(controller), .. }) => {
                self.see_controller(controller, thresholds)
            }
            Some(HandInput { joints: Some(joints), .. }) => self.see_joints(joints, dt, thresholds),
            _ => return self.frozen(),
        };
        self.source = hand.source;
        self.last = Some(Sighting { hand: hand.clone(), pose, missing: 0.0 });
        Some(hand)
    }

    /// Seconds since the last frame: always positive and finite.
    fn tick(&mut self, now: f64) -> f32 {
        let elapsed = self.time.replace(now).map(|then| (now - then) as f32);
        elapsed.filter(|&dt| dt > 0.0).map_or(NOMINAL_FRAME, |dt| dt.clamp(1e-3, 60.0))
    }

    fn frozen(&self) -> Option<Hand> {
        self.last.as_ref().map(|last| Hand { steady: false, swipe: None, ..last.hand.clone() })
    }

    fn interrupt(&mut self) {
        (self.last, self.bare) = (None, None);
        if self.grip == Grip::Holding {
            self.grip = Grip::Void;
        }
    }

    fn check_continuity(&mut self, source: Source, pose: Pose, limits: &Tracking) {
        let jumped = self.last.as_ref().is_some_and(|last| {
            // Cameras can take a hand's back for its palm. Controllers do not flip.
            let angle = last.pose.rotation.angle_between(pose.rotation).to_degrees();
            last.pose.position.distance(pose.position) > limits.jump_distance
                || (source == Source::Joints && angle > limits.jump_angle)
        });
        if jumped || source != self.source {
            self.interrupt();
        }
    }

    fn see_joints(&mut self, joints: &Joints, dt: f32, thresholds: &Thresholds) -> (Hand, Pose) {
        let rotation = Posture::of(joints, self.side).rotation;
        let pose = Pose { position: joints[PALM], rotation };
        self.check_continuity(Source::Joints, pose, &thresholds.tracking);
        if self.source == Source::Controller {
            // The fingers may still be wrapped round it.
            self.grip = Grip::Void;
        }
        let bare = self.bare.get_or_insert_with(|| BareHand::new(self.side, joints, self.grip));
        (bare.update(joints, self.head, &mut self.grip, dt, thresholds), pose)
    }

    fn see_controller(&mut self, controller: &Controller, thresholds: &Thresholds) -> (Hand, Pose) {
        let Controller { kind, grip, aim, trigger, squeeze, .. } = *controller;
        self.check_continuity(Source::Controller, grip, &thresholds.tracking);
        // A grip's +X leaves the left palm, and enters the right.
        let (normal, to_head) =
            (grip.rotation * Vec3::X * -self.side.sign(), self.head.position - grip.position);
        let is_menu = kind == ControllerKind::Hand && calls_menu(normal, to_head, &thresholds.grab);
        self.grip = match self.grip {
            grip if trigger.max(squeeze) < thresholds.grab.trigger.limit(grip != Grip::Open) => {
                Grip::Open
            }
            Grip::Open if is_menu => Grip::Void,
            Grip::Open => Grip::Holding,
            unchanged => unchanged,
        };
        let hand = Hand {
            source: Source::Controller,
            closed: self.grip == Grip::Holding,
            steady: true,
            point: aim.position,
            palm: grip.position,
            rotation: aim.rotation,
            fingertip: aim.position,
            shape: Shape::Point,
            ray: Ray { origin: aim.position, direction: aim.forward() },
            swipe: None,
            palm_held: None,
        };
        (hand, grip)
    }
}
