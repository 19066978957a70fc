//! The space in which all poses are given, with the floor at y = 0.

use anyhow::Result;
use glam::{Quat, Vec2, Vec3};
use openxr::{self as xr, ReferenceSpaceType as Kind, SpaceLocationFlags as Flags};

use super::origin::{Change, Origin};
use crate::input::{Input, Pose};

type Session = xr::Session<xr::Vulkan>;

pub const STAGE_LOST: &str =
    "the runtime cannot locate its play area; run its room set-up, or draw its boundary";

pub struct Floor {
    /// Of the best space on offer, in which the room set-up is stored.
    pub kind: Kind,
    /// The play area's width and depth.
    pub bounds: Option<Vec2>,
    preferred: xr::Space,
    /// For a STAGE that is offered, but cannot be located until a boundary is drawn.
    fallback: Option<(Kind, xr::Space)>,
    head: xr::Space,
    origin: Origin,
}

impl Floor {
    pub fn new(session: &Session, eye_height: f32) -> Result<Self> {
        let create_best = |offered: &[Kind]| -> Result<(Kind, xr::Space)> {
            let (kind, drop) = choose(offered, eye_height);
            let position = xr::Vector3f { x: 0.0, y: -drop, z: 0.0 };
            let origin = xr::Posef { position, ..xr::Posef::IDENTITY };
            Ok((kind, session.create_reference_space(kind, origin)?))
        };
        let mut offered = session.enumerate_reference_spaces()?;
        let (kind, preferred) = create_best(&offered)?;
        offered.retain(|&other| other != kind);
        let mut floor = Self {
            kind,
            bounds: None,
            preferred,
            fallback: (kind == Kind::STAGE).then(|| create_best(&offered)).transpose()?,
            head: session.create_reference_space(Kind::VIEW, xr::Posef::IDENTITY)?,
            origin: Origin::new(kind == Kind::STAGE),
        };
        floor.measure(session)?;
        Ok(floor)
    }

    /// The space in use.
    pub fn get_space(&self) -> &xr::Space {
        match &self.fallback {
            Some((_, fallback)) if self.origin.is_stage_lost => fallback,
            _ => &self.preferred,
        }
    }

    pub fn note_change(&mut self, change: xr::ReferenceSpaceChangePending) {
        let kind = change.reference_space_type();
        let is_fallback = self.fallback.as_ref().is_some_and(|(fallback, _)| *fallback == kind);
        if kind == self.kind || is_fallback {
            let pose = pose(change.pose_in_previous_space()).filter(|_| change.pose_valid());
            let time = change.change_time().as_nanos();
            self.origin.queue_change(Change { time, pose, is_fallback });
        }
    }

    /// The head in the preferred space or, if it cannot be located there, in the fallback space.
    pub fn probe_spaces(&self, time: xr::Time) -> Result<(Option<Pose>, Option<Pose>)> {
        let preferred = locate_in(&self.preferred, &self.head, time)?;
        match (preferred, &self.fallback) {
            (None, Some((_, fallback))) => Ok((None, locate_in(fallback, &self.head, time)?)),
            _ => Ok((preferred, None)),
        }
    }

    /// Also selects the space for the frame at `time`.
    pub fn locate_head(&mut self, time: xr::Time) -> Result<Option<Pose>> {
        let (preferred, fallback) = self.probe_spaces(time)?;
        let seconds = super::to_seconds(time.as_nanos());
        self.origin.select_space(seconds, preferred.is_some(), fallback.is_some());
        Ok(if self.origin.is_stage_lost { fallback } else { preferred })
    }

    /// Sets the fields of `input` that describe the origin and the play area at `time`.
    pub fn fill_input(
        &mut self,
        session: &Session,
        time: xr::Time,
        input: &mut Input,
    ) -> Result<()> {
        self.origin.apply_changes(time.as_nanos(), input);
        if input.recentred {
            self.measure(session)?;
        }
        input.bounds = self.bounds.filter(|_| !input.stage_lost);
        Ok(())
    }

    fn measure(&mut self, session: &Session) -> Result<()> {
        if self.kind == Kind::STAGE {
            self.bounds = session
                .reference_space_bounds_rect(self.kind)?
                .map(|extent| Vec2::new(extent.width, extent.height))
                .filter(|size| size.min_element() > 0.0);
        }
        Ok(())
    }

    pub fn locate(&self, space: &xr::Space, time: xr::Time) -> Result<Option<Pose>> {
        locate_in(self.get_space(), space, time)
    }
}

fn locate_in(base: &xr::Space, space: &xr::Space, time: xr::Time) -> Result<Option<Pose>> {
    let location = space.locate(base, time)?;
    let is_valid =
        location.location_flags.contains(Flags::POSITION_VALID | Flags::ORIENTATION_VALID);
    Ok(pose(location.pose).filter(|_| is_valid))
}

/// The best space on offer, and how far below its origin the floor is.
fn choose(offered: &[Kind], eye_height: f32) -> (Kind, f32) {
    let on_the_floor =
        [Kind::STAGE, Kind::LOCAL_FLOOR].into_iter().find(|kind| offered.contains(kind));
    on_the_floor.map_or((Kind::LOCAL, eye_height), |kind| (kind, 0.0))
}

pub fn position(xr::Vector3f { x, y, z }: xr::Vector3f) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn pose(pose: xr::Posef) -> Option<Pose> {
    let xr::Quaternionf { x, y, z, w } = pose.orientation;
    Pose { position: position(pose.position), rotation: Quat::from_xyzw(x, y, z, w) }.validated()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_floor_comes_from_the_best_space_on_offer() {
        assert_eq!(
            choose(&[Kind::VIEW, Kind::LOCAL, Kind::LOCAL_FLOOR, Kind::STAGE], 1.2),
            (Kind::STAGE, 0.0)
        );
        assert_eq!(
            choose(&[Kind::VIEW, Kind::LOCAL, Kind::LOCAL_FLOOR], 1.2),
            (Kind::LOCAL_FLOOR, 0.0)
        );
        assert_eq!(choose(&[Kind::VIEW, Kind::LOCAL], 1.2), (Kind::LOCAL, 1.2));
    }

    #[test]
    fn zero_and_nan_poses_are_no_poses() {
        let zero = xr::Quaternionf { x: 0.0, y: 0.0, z: 0.0, w: 0.0 };
        let nan = xr::Vector3f { x: f32::NAN, y: 0.0, z: 0.0 };
        assert!(pose(xr::Posef::IDENTITY).is_some());
        assert!(pose(xr::Posef { orientation: zero, ..xr::Posef::IDENTITY }).is_none());
        assert!(pose(xr::Posef { position: nan, ..xr::Posef::IDENTITY }).is_none());
    }
}
