//! Where things stand in the room, given the play area and the visitor.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};

use super::Stage;
use crate::{gesture::Ray, input::Pose, visit::Placement, widget::Console};

/// Kept clear round the creature.
const WALKWAY: f32 = 0.6;
/// From a visitor to the creature, where the room does not decide.
const VIEWING_DISTANCE: f32 = 1.8;
/// From where a visitor stands to the plaque and the map.
const WALL_DISTANCE: f32 = 3.2;
const WALL_BEARING: f32 = 59f32.to_radians();
/// In a window: across, and away.
const SCREEN_WALL: Vec2 = Vec2::new(4.25, 4.1);
const FAR_DISTANCE: f32 = 9.0;
/// Degrees to the right of the creature. The first creature starts on the stage, so its place is
/// the one least in view.
const FAR_BEARINGS: [f32; 7] = [-140.0, -24.0, 24.0, 100.0, -100.0, 140.0, 180.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub stage: Stage,
    /// The size of the play area, if it is known.
    bounds: Option<Vec2>,
    middle: Vec2,
    /// From the creature to where a visitor stands to read.
    standing_off: f32,
    /// In a window the walls face the camera, so that all of the exhibit is in view at once.
    pub is_on_screen: bool,
}

impl Layout {
    /// The creature lives in the middle of the play area. Where there is none, it stands at the
    /// origin if that is in view, and before the visitor if not.
    pub fn for_visitor(head: Pose, bounds: Option<Vec2>, is_seated: bool) -> Self {
        let forward = Quat::from_rotation_y(head.yaw()) * Vec3::NEG_Z;
        let feet = head.position.with_y(0.0);
        let origin_is_in_view =
            (1.2..4.5).contains(&feet.length()) && forward.angle_between(-feet) < 0.8;
        let bounds = bounds.filter(|_| !is_seated);
        let is_central = bounds.is_some() || (origin_is_in_view && !is_seated);
        let foot = if is_central { Vec3::ZERO } else { feet + forward * VIEWING_DISTANCE };

        let full = Stage::default();
        let fitting = |bounds: Vec2| (bounds.min_element() / 2.0 - WALKWAY).clamp(0.3, full.radius);
        let radius = bounds.map_or(full.radius, fitting);
        // A child or a seated visitor gets a shorter creature, and can reach all of it.
        let half_height = full.half_height.min(1.2 * radius).min(eye_height(head) - 0.55);
        // A small creature is seen from close by, so it floats higher to clear the console.
        let height = eye_height(head) - 0.1 + 0.7 * (full.half_height - half_height);
        let toward_visitor = if feet.distance(foot) > 0.3 { feet - foot } else { -forward };
        let yaw = f32::atan2(toward_visitor.x, toward_visitor.z);
        let centre = foot.with_y(height.max(half_height + 0.25));
        let standing_off = bounds.map_or(VIEWING_DISTANCE, |_| radius + WALKWAY);
        Self {
            stage: Stage { centre, yaw, radius, half_height, zoom: 1.0 },
            bounds,
            middle: Vec2::ZERO,
            standing_off,
            is_on_screen: false,
        }
    }

    /// Where the staff have set it up, facing the entrance.
    pub fn placed(head: Pose, Placement { centre, clearance, entrance, .. }: Placement) -> Self {
        let from_centre = (entrance - centre).extend(head.position.y).xzy();
        let bounds = Some(Vec2::splat(2.0 * clearance));
        let mut layout = Self::for_visitor(Pose { position: from_centre, ..head }, bounds, false);
        layout.stage.centre += centre.extend(0.0).xzy();
        Self { middle: centre, ..layout }
    }

    pub fn world_from_plaque(&self) -> Affine3A {
        self.wall(-1.0, 1.7)
    }

    pub fn world_from_map(&self) -> Affine3A {
        self.wall(1.0, 1.76)
    }

    fn wall(&self, side: f32, height: f32) -> Affine3A {
        match self.is_on_screen {
            true => {
                self.facing_the_visitor(0.0, SCREEN_WALL.y, height)
                    * Affine3A::from_translation(Vec3::X * side * SCREEN_WALL.x)
            }
            false => self.facing_the_visitor(side * WALL_BEARING, WALL_DISTANCE, height),
        }
    }

    /// Where a creature idles while another is on the stage.
    pub fn far_stage(&self, creature: usize) -> Stage {
        let (lap, place) = (creature / FAR_BEARINGS.len(), creature % FAR_BEARINGS.len());
        let bearing = FAR_BEARINGS[place].to_radians();
        let centre =
            self.facing_the_visitor(bearing, FAR_DISTANCE, 2.3 + 2.4 * lap as f32).translation;
        Stage { centre: centre.into(), yaw: self.stage.yaw - bearing, ..Stage::default() }
    }

    fn facing_the_visitor(&self, bearing: f32, distance: f32, height: f32) -> Affine3A {
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(self.stage.yaw),
            self.stage.centre.with_y(height),
        ) * Affine3A::from_translation(Vec3::Z * self.standing_off)
            * Affine3A::from_rotation_y(-bearing)
            * Affine3A::from_translation(Vec3::NEG_Z * distance)
    }

    /// Puts the console within reach, as near to `yaw` as it can be without hiding the creature or
    /// leaving the play area.
    pub fn place_console(&self, console: &mut Console, head: Pose, yaw: f32) {
        let turns =
            (0..=12).flat_map(|step| [1.0, -1.0].map(|side| side * step as f32 * PI / 12.0));
        let mut choices = turns.flat_map(|turn| [0.0, 0.15].map(|lowered| (turn, lowered)));
        let mut fits = |(turn, lowered)| {
            console.world_from_console = console_before(head, yaw + turn, lowered);
            let is_inside = |half: Vec2| {
                console.corners().all(|it| (it.xz() - self.middle).abs().cmple(half).all())
            };
            self.bounds.is_none_or(|bounds| is_inside(bounds / 2.0))
                && !self.hides(console, head.position)
        };
        if !choices.any(&mut fits) {
            fits((0.0, 0.0));
        }
    }

    /// Toward the creature, unless the visitor stands in it.
    pub fn yaw_toward_creature(&self, head: Pose) -> f32 {
        if self.is_inside(head.position) {
            head.yaw()
        } else {
            Pose::looking_at(head.position, self.stage.centre).yaw()
        }
    }

    pub fn is_inside(&self, position: Vec3) -> bool {
        (position - self.stage.centre).xz().length() < self.stage.radius + 0.1
    }

    pub fn hides(&self, console: &Console, eyes: Vec3) -> bool {
        // A framed creature fills a small stage, and about this much of a full one.
        let size_of = |it: Stage| Vec3::new(it.radius, it.half_height, it.radius);
        let size = size_of(self.stage).min(0.8 * size_of(Stage::default()));
        let rings = [(1.0, 0.0), (0.9, -0.5), (0.7, -1.0), (0.3, -1.0)];
        let mut outline = rings.into_iter().flat_map(|(radius, y)| {
            (0..16).map(move |i| (radius * Vec2::from_angle(i as f32 * TAU / 16.0)).extend(y).xzy())
        });
        outline.any(|point| {
            let (direction, distance) =
                (self.stage.centre + point * size - eyes).normalize_and_length();
            console.aimed(Ray { origin: eyes, direction }).is_some_and(|(hit, _)| hit < distance)
        })
    }
}

fn eye_height(head: Pose) -> f32 {
    head.position.y.clamp(0.8, 2.2)
}

/// Arms grow with height, and the console grows with its distance so that its text stays legible.
fn console_before(head: Pose, yaw: f32, lowered: f32) -> Affine3A {
    let tallness = eye_height(head) - 1.0;
    let distance = (0.38 + 0.29 * tallness).min(0.56);
    // For the shortest it stands high, to keep its lowest controls 0.7 m above the floor.
    let dip = (0.79 + 0.17 * tallness).min(0.57 + 1.3 * tallness.max(0.0)) + lowered;
    Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), head.position)
        * Affine3A::from_rotation_x(-dip)
        * Affine3A::from_translation(Vec3::NEG_Z * distance)
        // A little more upright than square to the eyes, which suits a twisting forearm.
        * Affine3A::from_rotation_x(0.12)
        * Affine3A::from_scale(Vec3::splat((distance / 0.56).max(0.86)))
}

/// In a window the console lies along the bottom of the view.
pub fn console_on_screen(camera: Pose) -> Affine3A {
    camera.world_from_local()
        * Affine3A::from_translation(Vec3::new(0.0, -0.245, -0.4))
        * Affine3A::from_scale(Vec3::splat(0.5))
}
