//! What a visitor does in one frame. A headset, a mouse and a trace all produce this.
//!
//! Metres, OpenXR axes (+Y up, −Z forward), the floor at y = 0.

use glam::{Affine3A, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    content::{Action, Settings},
    visit::Order,
};

/// One line of a trace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// Seconds, from any origin.
    pub t: f64,
    pub head: Option<Pose>,
    pub left: Option<HandInput>,
    pub right: Option<HandInput>,
    /// Width and depth of the play area, which is centred on the origin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Vec2>,
    /// The runtime moved the origin, so poses cannot be compared with those before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub recentred: bool,
    /// Each move of the room set-up's origin since the last frame: the new origin's pose in the
    /// previous space, or `None` if the runtime does not know it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub origin_changes: Vec<Option<Pose>>,
    /// The runtime cannot locate the play area, so poses are not in the room set-up's space.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stage_lost: bool,
    /// `absent` is inferred from the pose alone, so the headset may be in somebody's hands.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_presence_sensor: bool,
    /// Nobody is wearing the headset. The console is placed when somebody does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub absent: bool,
    /// The head is a window's camera and the right hand is the mouse.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub at_desk: bool,
    /// What a key or the staff asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
    /// New settings from the staff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Settings>,
    /// What a kiosk's staff ordered.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub staff: Vec<Order>,
}

impl Input {
    pub fn hand(&self, side: Side) -> Option<&HandInput> {
        match side {
            Side::Left => self.left.as_ref(),
            Side::Right => self.right.as_ref(),
        }
    }

    /// The same frame without whatever cannot be a real measurement.
    pub fn validated(mut self) -> Self {
        self.head = self.head.and_then(Pose::validated);
        self.bounds = self.bounds.filter(|size| size.is_finite() && size.min_element() > 0.0);
        self.origin_changes.iter_mut().for_each(|pose| *pose = pose.and_then(Pose::validated));
        self.left = self.left.and_then(HandInput::validated);
        self.right = self.right.and_then(HandInput::validated);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// −1 on the left and +1 on the right.
    pub fn sign(self) -> f32 {
        match self {
            Self::Left => -1.0,
            Self::Right => 1.0,
        }
    }
}

/// Joint positions in OpenXR order.
pub type Joints = [Vec3; 26];

/// A runtime may report both: joints made up from a controller that the hand holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HandInput {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joints: Option<Joints>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub controller: Option<Controller>,
}

impl HandInput {
    fn validated(self) -> Option<Self> {
        let joints = self.joints.filter(is_hand_sized);
        let controller = self.controller.and_then(Controller::validated);
        (joints.is_some() || controller.is_some()).then_some(Self { joints, controller })
    }
}

fn is_hand_sized(joints: &Joints) -> bool {
    let span = joints.iter().map(|joint| joint.distance(joints[0])).fold(0.0, f32::max);
    joints.iter().all(|&joint| is_in_room(joint)) && (0.01..0.5).contains(&span)
}

fn is_in_room(position: Vec3) -> bool {
    position.length() < 1000.0
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Controller {
    pub kind: ControllerKind,
    /// In the closed hand.
    pub grip: Pose,
    /// At the controller's nose, pointing along −Z.
    pub aim: Pose,
    pub trigger: f32,
    pub squeeze: f32,
    pub stick: Vec2,
    /// A or X.
    pub primary: bool,
    /// B, Y or the menu button.
    pub secondary: bool,
}

/// Which buttons it has beside the trigger, for its legend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ControllerKind {
    #[default]
    StickAndButtons,
    StickAndPad,
    Pad,
    /// Only a menu button.
    Simple,
    /// A bare hand of which the runtime gives no joints. Its pinch is the trigger.
    Hand,
}

impl Controller {
    fn validated(self) -> Option<Self> {
        let (grip, aim) = (self.grip.validated()?, self.aim.validated()?);
        let finite = self.trigger.is_finite() && self.squeeze.is_finite() && self.stick.is_finite();
        finite.then_some(Self { grip, aim, ..self })
    }
}

/// Stored as `[x, y, z, qx, qy, qz, qw]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 7]", into = "[f32; 7]")]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    /// Upright at `position`, with −Z toward `target`.
    pub fn looking_at(position: Vec3, target: Vec3) -> Self {
        let toward = target - position;
        let yaw = f32::atan2(-toward.x, -toward.z);
        let pitch = f32::atan2(toward.y, toward.with_y(0.0).length());
        Self { position, rotation: Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch) }
    }

    pub fn forward(self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The way it faces about the vertical, even when it looks straight up or down.
    pub fn yaw(self) -> f32 {
        let right = self.rotation * Vec3::X;
        f32::atan2(-right.z, right.x)
    }

    pub fn world_from_local(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }

    /// Runtimes hand out zeros and NaNs for poses that they do not know.
    pub fn validated(self) -> Option<Self> {
        let is_rotation = (0.5..2.0).contains(&self.rotation.length());
        (is_rotation && is_in_room(self.position))
            .then(|| Self { rotation: self.rotation.normalize(), ..self })
    }
}

impl From<[f32; 7]> for Pose {
    fn from([x, y, z, rotation @ ..]: [f32; 7]) -> Self {
        Self { position: Vec3::new(x, y, z), rotation: Quat::from_array(rotation) }
    }
}

impl From<Pose> for [f32; 7] {
    fn from(Pose { position: p, rotation: q }: Pose) -> Self {
        [p.x, p.y, p.z, q.x, q.y, q.z, q.w]
    }
}
