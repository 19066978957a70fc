//! A hand's joints, with their source from `XR_EXT_hand_tracking_data_source`.
//!
//! The `openxr` crate cannot chain that extension's structures, so the two calls are made directly.

use std::ptr;

use openxr::{
    self as xr, HandTrackingDataSourceEXT as DataSource, SpaceLocationFlags,
    sys::{self, Handle},
};

use super::floor::position;
use crate::input::{Controller, ControllerKind, HandInput, Joints};

pub struct JointTracker {
    raw: xr::HandTracker,
    functions: xr::raw::HandTrackingEXT,
    has_data_source: bool,
}

pub struct LocatedJoints {
    positions: Joints,
    /// `None` if the runtime does not say.
    source: Option<DataSource>,
}

impl JointTracker {
    pub fn new(session: &xr::Session<xr::Vulkan>, hand: xr::Hand) -> xr::Result<Self> {
        let extensions = session.instance().exts();
        let functions =
            extensions.ext_hand_tracking.ok_or(sys::Result::ERROR_EXTENSION_NOT_PRESENT)?;
        let has_data_source = extensions.ext_hand_tracking_data_source.is_some();
        let mut sources = [DataSource::UNOBSTRUCTED, DataSource::CONTROLLER];
        let source_info = sys::HandTrackingDataSourceInfoEXT {
            ty: sys::HandTrackingDataSourceInfoEXT::TYPE,
            next: ptr::null(),
            requested_data_source_count: sources.len() as u32,
            requested_data_sources: sources.as_mut_ptr(),
        };
        let info = sys::HandTrackerCreateInfoEXT {
            ty: sys::HandTrackerCreateInfoEXT::TYPE,
            next: if has_data_source { (&raw const source_info).cast() } else { ptr::null() },
            hand,
            hand_joint_set: sys::HandJointSetEXT::DEFAULT,
        };
        let mut handle = sys::HandTrackerEXT::NULL;
        // SAFETY: the chain outlives the call, which on success returns a tracker of `session`.
        let raw = unsafe {
            check_result((functions.create_hand_tracker)(session.as_raw(), &info, &mut handle))?;
            xr::HandTracker::from_raw(session, handle)
        };
        Ok(Self { raw, functions, has_data_source })
    }

    /// `space` belongs to the tracker's session.
    pub fn locate_joints(
        &self,
        space: &xr::Space,
        time: xr::Time,
    ) -> xr::Result<Option<LocatedJoints>> {
        let info = sys::HandJointsLocateInfoEXT {
            ty: sys::HandJointsLocateInfoEXT::TYPE,
            next: ptr::null(),
            base_space: space.as_raw(),
            time,
        };
        let mut state = sys::HandTrackingDataSourceStateEXT {
            ty: sys::HandTrackingDataSourceStateEXT::TYPE,
            next: ptr::null_mut(),
            is_active: false.into(),
            data_source: DataSource::CONTROLLER,
        };
        let mut joints = [xr::HandJointLocation::default(); xr::HAND_JOINT_COUNT];
        let mut locations = sys::HandJointLocationsEXT {
            ty: sys::HandJointLocationsEXT::TYPE,
            next: if self.has_data_source { (&raw mut state).cast() } else { ptr::null_mut() },
            is_active: false.into(),
            joint_count: joints.len() as u32,
            joint_locations: joints.as_mut_ptr(),
        };
        // SAFETY: both handles are alive, and the chain and `joints` outlive the call.
        check_result(unsafe {
            (self.functions.locate_hand_joints)(self.raw.as_raw(), &info, &mut locations)
        })?;
        let source = bool::from(state.is_active).then_some(state.data_source);
        let positions = valid_joints(&joints).filter(|_| locations.is_active.into());
        Ok(positions.map(|positions| LocatedJoints { positions, source }))
    }
}

fn check_result(result: sys::Result) -> xr::Result<()> {
    if result.into_raw() < 0 { Err(result) } else { Ok(()) }
}

/// A hand can be "active" with no joint to show for it.
fn valid_joints(joints: &xr::HandJointLocations) -> Option<Joints> {
    let is_valid = joints
        .iter()
        .all(|joint| joint.location_flags.contains(SpaceLocationFlags::POSITION_VALID));
    is_valid.then(|| joints.map(|joint| position(joint.pose.position)))
}

/// Omits a `controller` that the runtime emulates from a bare hand, because the exhibit prefers a
/// controller to joints.
pub fn merge_sources(joints: Option<LocatedJoints>, controller: Option<Controller>) -> HandInput {
    let is_emulated = |controller: &Controller| {
        joints.as_ref().is_some_and(|joints| match (joints.source, controller.kind) {
            (_, ControllerKind::Hand) => true,
            (Some(source), _) => source == DataSource::UNOBSTRUCTED,
            // Monado's camera tracking reports no source, and emulates the simple controller.
            (None, kind) => kind == ControllerKind::Simple,
        })
    };
    let controller = controller.filter(|controller| !is_emulated(controller));
    HandInput { joints: joints.map(|joints| joints.positions), controller }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_active_hand_without_valid_joints_is_no_hand() {
        let joint = |location_flags| xr::HandJointLocation {
            location_flags,
            pose: xr::Posef::IDENTITY,
            radius: 0.01,
        };
        let mut joints = [joint(SpaceLocationFlags::POSITION_VALID); 26];
        assert!(valid_joints(&joints).is_some());
        joints[10] = joint(SpaceLocationFlags::EMPTY);
        assert!(valid_joints(&joints).is_none());
    }

    #[test]
    fn a_bare_hand_presented_as_a_controller_is_a_hand() {
        use ControllerKind::{Hand, Simple, StickAndButtons};
        let (bare, held) = (Some(DataSource::UNOBSTRUCTED), Some(DataSource::CONTROLLER));
        for (source, kind, expects_controller) in [
            (bare, StickAndButtons, false),
            (held, StickAndButtons, true),
            (None, StickAndButtons, true),
            (held, Simple, true),
            (None, Simple, false),
            (None, Hand, false),
        ] {
            let controller = Some(Controller { kind, ..Controller::default() });
            let joints = LocatedJoints { positions: Joints::default(), source };
            let hand = merge_sources(Some(joints), controller);
            assert!(hand.joints.is_some());
            assert_eq!(hand.controller.is_some(), expects_controller, "{source:?}, {kind:?}");
            assert_eq!(merge_sources(None, controller).controller, controller);
        }
    }
}
