//! Which input of each kind of controller feeds which action.

use crate::input::ControllerKind;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Grip,
    Aim,
    /// Where a tracked hand's fingers meet.
    Pinch,
    Trigger,
    Squeeze,
    /// Grip pressure. The Index's `squeeze/value` is capacitive, and is 1 while it is merely held.
    SqueezeForce,
    Stick,
    /// A trackpad is a stick and a button only while it is clicked.
    Pad,
    PadClick,
    Primary,
    Secondary,
    Haptic,
}

pub struct Profile {
    pub path: &'static str,
    pub kind: ControllerKind,
    /// Below the hand's path. Where the hands differ, `left|right`.
    pub bindings: &'static [(Role, &'static str)],
}

use Role::*;

pub const POSES: [(Role, &str); 2] = [(Grip, "input/grip/pose"), (Aim, "input/aim/pose")];

pub const CONTROLLERS: [Profile; 5] = [
    Profile {
        path: "/interaction_profiles/oculus/touch_controller",
        kind: ControllerKind::StickAndButtons,
        bindings: &[
            (Trigger, "input/trigger/value"),
            (Squeeze, "input/squeeze/value"),
            (Stick, "input/thumbstick"),
            (Primary, "input/x/click|input/a/click"),
            (Secondary, "input/y/click|input/b/click"),
            (Haptic, "output/haptic"),
        ],
    },
    Profile {
        path: "/interaction_profiles/valve/index_controller",
        kind: ControllerKind::StickAndButtons,
        bindings: &[
            (Trigger, "input/trigger/value"),
            (SqueezeForce, "input/squeeze/force"),
            (Stick, "input/thumbstick"),
            (Primary, "input/a/click"),
            (Secondary, "input/b/click"),
            (Haptic, "output/haptic"),
        ],
    },
    Profile {
        path: "/interaction_profiles/htc/vive_controller",
        kind: ControllerKind::Pad,
        bindings: &[
            (Trigger, "input/trigger/value"),
            (Squeeze, "input/squeeze/click"),
            (Pad, "input/trackpad"),
            (PadClick, "input/trackpad/click"),
            (Secondary, "input/menu/click"),
            (Haptic, "output/haptic"),
        ],
    },
    Profile {
        path: "/interaction_profiles/microsoft/motion_controller",
        kind: ControllerKind::StickAndPad,
        bindings: &[
            (Trigger, "input/trigger/value"),
            (Squeeze, "input/squeeze/click"),
            (Stick, "input/thumbstick"),
            (Primary, "input/trackpad/click"),
            (Secondary, "input/menu/click"),
            (Haptic, "output/haptic"),
        ],
    },
    Profile {
        path: "/interaction_profiles/khr/simple_controller",
        kind: ControllerKind::Simple,
        bindings: &[
            (Trigger, "input/select/click"),
            (Secondary, "input/menu/click"),
            (Haptic, "output/haptic"),
        ],
    },
];

/// From `XR_EXT_hand_interaction`: bare hands, on runtimes that may give no joints.
pub const HANDS: Profile = Profile {
    path: "/interaction_profiles/ext/hand_interaction_ext",
    kind: ControllerKind::Hand,
    bindings: &[
        (Pinch, "input/pinch_ext/pose"),
        (Trigger, "input/pinch_ext/value"),
        (Squeeze, "input/grasp_ext/value"),
    ],
};
