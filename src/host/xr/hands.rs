//! Controllers and tracked hands, as [`HandInput`].

use anyhow::Result;
use glam::Vec2;
use openxr::{self as xr, Action, Binding, Posef, Vector2f};

use super::{
    bindings::{CONTROLLERS, HANDS, POSES, Profile, Role},
    floor::Floor,
    joints::{JointTracker, merge_sources},
    runtime::System,
};
use crate::input::{Controller, ControllerKind, HandInput, Pose, Side};

type Session = xr::Session<xr::Vulkan>;

const TICK_NANOSECONDS: i64 = 12_000_000;
/// Scales grip pressure to a button's travel: by default a grab starts at 0.4 and ends at 0.27.
const SQUEEZE_FORCE_GAIN: f32 = 1.5;

pub struct Hands {
    actions: Actions,
    sides: [Tracked; 2],
    kinds: Vec<(xr::Path, ControllerKind)>,
}

struct Actions {
    set: xr::ActionSet,
    grip: Action<Posef>,
    aim: Action<Posef>,
    pinch: Action<Posef>,
    trigger: Action<f32>,
    squeeze: Action<f32>,
    squeeze_force: Action<f32>,
    stick: Action<Vector2f>,
    pad: Action<Vector2f>,
    pad_click: Action<bool>,
    primary: Action<bool>,
    secondary: Action<bool>,
    haptic: Action<xr::Haptic>,
}

struct Tracked {
    path: xr::Path,
    grip: xr::Space,
    aim: xr::Space,
    pinch: xr::Space,
    joints: Option<JointTracker>,
}

impl Hands {
    /// Once for each session.
    pub fn attach(system: &System, session: &Session) -> Result<Self> {
        let instance = &system.instance;
        let paths = [
            instance.string_to_path("/user/hand/left")?,
            instance.string_to_path("/user/hand/right")?,
        ];
        let actions = Actions::new(instance, &paths)?;
        let has_hands_profile = instance.exts().ext_hand_interaction.is_some();
        let mut kinds = Vec::new();
        for profile in CONTROLLERS.iter().chain(has_hands_profile.then_some(&HANDS)) {
            kinds.push((instance.string_to_path(profile.path)?, profile.kind));
            if let Err(error) = actions.suggest(instance, profile) {
                log::warn!("the runtime refuses the bindings for {}: {error}", profile.path);
            }
        }
        session.attach_action_sets(&[&actions.set])?;

        let has_joints = instance.exts().ext_hand_tracking.is_some()
            && instance.supports_hand_tracking(system.id)?;
        let track = |path, hand| -> Result<Tracked> {
            let space =
                |action: &Action<Posef>| action.create_space(session, path, Posef::IDENTITY);
            let started = has_joints.then(|| JointTracker::new(session, hand));
            let warn = |error: &_| {
                log::warn!("hand tracking does not start ({error}); controllers still work")
            };
            let joints = started.and_then(|tracker| tracker.inspect_err(warn).ok());
            Ok(Tracked {
                path,
                grip: space(&actions.grip)?,
                aim: space(&actions.aim)?,
                pinch: space(&actions.pinch)?,
                joints,
            })
        };
        let sides = [track(paths[0], xr::Hand::LEFT)?, track(paths[1], xr::Hand::RIGHT)?];
        Ok(Self { actions, sides, kinds })
    }

    /// Left, then right.
    pub fn read(
        &self,
        session: &Session,
        floor: &Floor,
        time: xr::Time,
    ) -> Result<[Option<HandInput>; 2]> {
        session.sync_actions(&[(&self.actions.set).into()])?;
        let read = |side: &Tracked| -> Result<Option<HandInput>> {
            let located =
                side.joints.as_ref().map(|tracker| tracker.locate_joints(floor.get_space(), time));
            let controller = self.controller(session, floor, side, time)?;
            Ok(Some(merge_sources(located.transpose()?.flatten(), controller)))
        };
        Ok([read(&self.sides[0])?, read(&self.sides[1])?])
    }

    fn controller(
        &self,
        session: &Session,
        floor: &Floor,
        side: &Tracked,
        time: xr::Time,
    ) -> Result<Option<Controller>> {
        let (actions, path) = (&self.actions, side.path);
        let poses = floor.locate(&side.grip, time)?.zip(floor.locate(&side.aim, time)?);
        let is_active = actions.grip.is_active(session, path)?;
        let Some((grip, aim)) = poses.filter(|_| is_active) else { return Ok(None) };
        let pressed =
            |action: &Action<bool>| action.state(session, path).map(|it| it.current_state);
        let pushed = |action: &Action<Vector2f>| {
            action.state(session, path).map(|it| Vec2::new(it.current_state.x, it.current_state.y))
        };
        let pad = pressed(&actions.pad_click)?.then_some(pushed(&actions.pad)?);
        let pinch = floor
            .locate(&side.pinch, time)?
            .filter(|_| actions.pinch.is_active(session, path) == Ok(true));
        let force = SQUEEZE_FORCE_GAIN * actions.squeeze_force.state(session, path)?.current_state;
        let profile = session.current_interaction_profile(path)?;
        Ok(Some(Controller {
            kind: self.kinds.iter().find(|it| it.0 == profile).map(|it| it.1).unwrap_or_default(),
            grip,
            aim: Pose { position: pinch.unwrap_or(aim).position, ..aim },
            trigger: actions.trigger.state(session, path)?.current_state,
            squeeze: actions.squeeze.state(session, path)?.current_state.max(force.min(1.0)),
            stick: pad.map_or(pushed(&actions.stick)?, |pad| pad * 1.5),
            primary: pressed(&actions.primary)? || pad.is_some_and(|pad| pad.x.abs() < 0.4),
            secondary: pressed(&actions.secondary)?,
        }))
    }

    pub fn tick(&self, session: &Session, side: Side, strength: f32) -> Result<()> {
        let buzz = xr::HapticVibration::new()
            .amplitude(strength)
            .duration(xr::Duration::from_nanos(TICK_NANOSECONDS))
            .frequency(xr::FREQUENCY_UNSPECIFIED);
        Ok(self.actions.haptic.apply_feedback(session, self.sides[side as usize].path, &buzz)?)
    }
}

impl Actions {
    fn new(instance: &xr::Instance, hands: &[xr::Path]) -> xr::Result<Self> {
        let set = instance.create_action_set("exhibit", "Exhibit", 0)?;
        Ok(Self {
            grip: set.create_action("grip", "Hand", hands)?,
            aim: set.create_action("aim", "Pointer", hands)?,
            pinch: set.create_action("pinch", "Fingertips", hands)?,
            trigger: set.create_action("trigger", "Grab with the trigger", hands)?,
            squeeze: set.create_action("squeeze", "Grab with the grip", hands)?,
            squeeze_force: set.create_action("squeeze_force", "Grab by squeezing", hands)?,
            stick: set.create_action("stick", "Stick", hands)?,
            pad: set.create_action("pad", "Trackpad", hands)?,
            pad_click: set.create_action("pad_click", "Trackpad click", hands)?,
            primary: set.create_action("primary", "First button", hands)?,
            secondary: set.create_action("secondary", "Second button", hands)?,
            haptic: set.create_action("haptic", "Ticks", hands)?,
            set,
        })
    }

    /// One wrong path fails a whole list, so each profile has its own.
    fn suggest(&self, instance: &xr::Instance, profile: &Profile) -> xr::Result<()> {
        let mut bindings = Vec::new();
        for &(role, inputs) in POSES.iter().chain(profile.bindings) {
            let (left, right) = inputs.split_once('|').unwrap_or((inputs, inputs));
            for path in [format!("/user/hand/left/{left}"), format!("/user/hand/right/{right}")] {
                bindings.push(self.bind(role, instance.string_to_path(&path)?));
            }
        }
        instance
            .suggest_interaction_profile_bindings(instance.string_to_path(profile.path)?, &bindings)
    }

    fn bind(&self, role: Role, path: xr::Path) -> Binding<'_> {
        match role {
            Role::Grip => Binding::new(&self.grip, path),
            Role::Aim => Binding::new(&self.aim, path),
            Role::Pinch => Binding::new(&self.pinch, path),
            Role::Trigger => Binding::new(&self.trigger, path),
            Role::Squeeze => Binding::new(&self.squeeze, path),
            Role::SqueezeForce => Binding::new(&self.squeeze_force, path),
            Role::Stick => Binding::new(&self.stick, path),
            Role::Pad => Binding::new(&self.pad, path),
            Role::PadClick => Binding::new(&self.pad_click, path),
            Role::Primary => Binding::new(&self.primary, path),
            Role::Secondary => Binding::new(&self.secondary, path),
            Role::Haptic => Binding::new(&self.haptic, path),
        }
    }
}
