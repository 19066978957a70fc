//! Detects that the room was laid out for a headset in somebody's hands, which is now on a head.
//!
//! Without a presence sensor, a headset held at chest height has the pose of a child or a seated
//! visitor. So the visit starts provisionally, and starts again if the headset then comes to rest
//! where its supposed wearer would not have taken it.

use std::ops::Range;

use glam::{Quat, Vec3};

use crate::{
    event::Event,
    input::{Input, Pose},
};

/// Metres. A headset at or above this height is taken to be worn.
const MAX_HELD_HEIGHT: f32 = 1.5;
/// The headset is at rest after `REST_SECONDS` within this distance and yaw of one pose.
const REST_DISTANCE: f32 = 0.1;
const REST_YAW: f32 = 30f32.to_radians();
const REST_SECONDS: f64 = 1.0;
/// Metres. More than a wearer gains on tiptoe.
const MIN_RISE: f32 = 0.15;
/// After this many seconds, a rise with no turn is a seated visitor who stands up.
const RISE_TIMEOUT: f64 = 20.0;
/// Beyond this yaw from the layout's pose, the creature is no longer ahead.
const MAX_AHEAD_YAW: f32 = 45f32.to_radians();
/// A pass between two people who face each other: its least yaw, and its length in metres.
const MIN_PASS_YAW: f32 = 120f32.to_radians();
const PASS_DISTANCE: Range<f32> = 0.15..1.2;

#[derive(Clone, Copy, Debug, Default)]
pub struct HandoverDetector {
    provisional: Option<Provisional>,
    /// Whether somebody has operated the exhibit, which proves that the headset is worn.
    is_confirmed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Provisional {
    /// The head for which the room was laid out, and when.
    layout: (Pose, f64),
    last_rest: Pose,
    /// The pose that the head has stayed near, and since when.
    anchor: (Pose, f64),
}

impl HandoverDetector {
    /// The room has been laid out for `head`, at `now`.
    pub fn record_layout(&mut self, head: Pose, now: f64) {
        let provisional = Provisional { layout: (head, now), last_rest: head, anchor: (head, now) };
        self.provisional = (head.position.y < MAX_HELD_HEIGHT).then_some(provisional);
    }

    pub fn observe_events(&mut self, events: &[Event]) {
        let is_operation = |event: &Event| {
            matches!(event, Event::Value { .. } | Event::Press { .. } | Event::Preset { .. })
        };
        self.is_confirmed |= events.iter().any(is_operation);
    }

    /// Whether the headset has come to rest on a new wearer in this frame. If so, lay out again.
    pub fn detect_handover(&mut self, input: &Input) -> bool {
        let is_applicable = input.no_presence_sensor && !input.recentred && !self.is_confirmed;
        let (Some(state), Some(head), true) = (&mut self.provisional, input.head, is_applicable)
        else {
            return false;
        };
        let (anchor, since) = state.anchor;
        if anchor.position.distance(head.position) > REST_DISTANCE
            || measure_yaw(anchor, head) > REST_YAW
        {
            state.anchor = (head, input.t);
            return false;
        }
        if input.t - since < REST_SECONDS {
            return false;
        }
        let (layout_head, layout_time) = state.layout;
        let has_risen = head.position.y - layout_head.position.y > MIN_RISE;
        let is_handover = match measure_yaw(layout_head, head) > MAX_AHEAD_YAW {
            true => has_risen || is_pass(state.last_rest, head),
            false => has_risen && input.t - layout_time < RISE_TIMEOUT,
        };
        (state.last_rest, state.anchor) = (head, (head, input.t));
        if has_risen {
            state.layout.0.position = head.position;
            self.provisional.take_if(|_| head.position.y >= MAX_HELD_HEIGHT);
        }
        is_handover
    }
}

/// A wearer who turns round keeps their height, and their eyes move backward, round the neck. A
/// headset that is passed to somebody opposite moves forward, or to another height.
fn is_pass(from: Pose, to: Pose) -> bool {
    let offset = to.position - from.position;
    let advance = offset.dot(Quat::from_rotation_y(from.yaw()) * Vec3::NEG_Z);
    measure_yaw(from, to) > MIN_PASS_YAW
        && offset.length() < PASS_DISTANCE.end
        && (advance > PASS_DISTANCE.start || offset.y.abs() > REST_DISTANCE)
}

/// From 0 to π.
fn measure_yaw(from: Pose, to: Pose) -> f32 {
    (to.yaw() - from.yaw()).cos().acos()
}
