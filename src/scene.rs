//! What to draw in one frame, in metres and linear light.

use glam::{Affine3A, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::content::Values;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scene {
    pub clouds: Vec<Cloud>,
    pub room: Room,
}

/// One creature, as glowing points.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cloud {
    pub creature: usize,
    pub values: Values,
    pub clock: f32,
    /// Scales equally on every axis.
    pub world_from_formula: Affine3A,
    /// A sphere that holds it: the centre, then the radius.
    pub bounds: Vec4,
    /// Its fraction of the frame's points.
    pub share: f32,
    pub brightness: f32,
    /// The least size of a point.
    pub blur: f32,
    /// The reach of its glow.
    pub halo: f32,
}

/// All that is not made of points.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Room {
    pub floor: Floor,
    /// These hide what is behind them.
    pub panels: Vec<Shape>,
    /// These are painted on, in order.
    pub decals: Vec<Shape>,
    pub labels: Vec<Label>,
    pub equations: Vec<Equations>,
    pub capsules: Vec<Capsule>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Floor {
    /// The point under the creature.
    pub centre: Vec3,
    pub stage_radius: f32,
    /// The creature's light where it pools.
    pub glow: Vec3,
}

/// A flat figure in its own XY plane.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shape {
    pub world_from_shape: Affine3A,
    pub figure: Figure,
    /// With straight alpha.
    pub colour: Vec4,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Figure {
    /// A rounded box; only its outline if `stroke` is above zero.
    Box { size: Vec2, corner: f32, stroke: f32 },
    /// Angles run clockwise from +Y.
    Arc { radius: f32, stroke: f32, from: f32, to: f32 },
}

impl Figure {
    pub fn disc(radius: f32) -> Self {
        Self::Box { size: Vec2::splat(2.0 * radius), corner: radius, stroke: 0.0 }
    }

    pub fn ring(radius: f32, stroke: f32) -> Self {
        Self::Box { size: Vec2::splat(2.0 * radius), corner: radius, stroke }
    }

    /// A line with round ends.
    pub fn bar(size: Vec2) -> Self {
        Self::Box { size, corner: size.min_element() / 2.0, stroke: 0.0 }
    }
}

/// Text, wrapped in a box that is centred on its own origin.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Label {
    pub text: String,
    pub world_from_label: Affine3A,
    pub room: Vec2,
    /// The font size.
    pub em: f32,
    pub align: Align,
    pub colour: Vec4,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Align {
    Centre,
    /// From the top corner at which the script begins.
    Start,
}

/// Lines of mathematics, at the left of a box that is centred on its own origin.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Equations {
    pub lines: Vec<Equation>,
    pub world_from_box: Affine3A,
    pub room: Vec2,
    pub em: f32,
    pub colour: Vec4,
    /// Behind a [`Math::Lit`] term.
    pub highlight: Vec4,
}

/// The lines are aligned where their two sides meet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Equation {
    pub left: Math,
    pub right: Math,
    /// In the right margin, if there is room.
    pub note: Math,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Math {
    Text(String),
    /// A gap, in ems.
    Space(f32),
    Row(Vec<Math>),
    Fraction(Box<[Math; 2]>),
    Superscript(Box<Math>),
    Subscript(Box<Math>),
    Root(Box<Math>),
    Fenced(char, Box<Math>, char),
    Coloured(Vec4, Box<Math>),
    Lit(Box<Math>),
}

/// A tapered rod with round ends: a bone of a hand, a controller's handle, a ray.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Capsule {
    pub ends: [Vec3; 2],
    pub radii: [f32; 2],
    pub colour: Vec4,
}
