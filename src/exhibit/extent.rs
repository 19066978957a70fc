//! How large a creature is, and how it is fitted to a stage.
//!
//! It is measured over a whole period of its clock, so the framing holds still while it moves.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use crate::{
    content::{Creature, Values},
    survey::{self, Form, Sample, Survey},
};

/// The share of the points on each side that may stray beyond the extent.
const STRAYS: f32 = 0.004;

/// An upright cylinder round a creature, in the formula's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub centre: Vec3,
    pub radius: f32,
    pub half_height: f32,
    /// The hue of its light, with 1 in the strongest channel.
    pub tint: Vec3,
}

/// An upright cylinder in the room, that a creature stays within.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub centre: Vec3,
    /// About the vertical. At zero the creature faces +Z.
    pub yaw: f32,
    pub radius: f32,
    pub half_height: f32,
    /// Scales the stage and the creature together.
    pub zoom: f32,
}

impl Extent {
    /// Enough to frame a creature on the stage.
    pub const SITES: usize = 2048;

    pub fn survey(index: usize, creature: &Creature, values: Values, sites: usize) -> Survey {
        let period = creature.clock.period as f32;
        let sites = (0..).zip(survey::spread(creature, sites, 0.0)).map(|(number, site)| {
            survey::Site { clock: period * survey::weyl(number, 0x6A09_E667), ..site }
        });
        Survey {
            creature: index,
            form: Form::Drawn,
            settings: vec![values],
            sites: sites.collect(),
        }
    }

    /// `None` if nothing of the creature can be seen.
    pub fn measure(samples: &[Sample]) -> Option<Self> {
        let lit = Vec::from_iter(samples.iter().filter(|sample| sample.is_lit()));
        let light: Vec3 = lit.iter().map(|sample| sample.light).sum();
        let range = |of: &dyn Fn(Vec3) -> f32| {
            let mut values = Vec::from_iter(lit.iter().map(|sample| of(sample.position)));
            let (last, strays) = (values.len() - 1, (values.len() as f32 * STRAYS) as usize);
            [strays, last - strays]
                .map(|rank| *values.select_nth_unstable_by(rank, f32::total_cmp).1)
        };
        lit.first()?;
        let ranges = [0, 1, 2].map(|axis| range(&|position| position[axis]));
        let centre = Vec3::from(ranges.map(|[low, high]| low.midpoint(high)));
        let [_, radius] = range(&|position| (position - centre).xz().length());
        let half_height = ranges[1][1] - centre.y;
        let tint = light / light.max_element();
        (centre + radius + tint).is_finite().then_some(Self { centre, radius, half_height, tint })
    }

    pub fn lerp(self, other: Self, amount: f32) -> Self {
        use glam::FloatExt;
        Self {
            centre: self.centre.lerp(other.centre, amount),
            radius: self.radius.lerp(other.radius, amount),
            half_height: self.half_height.lerp(other.half_height, amount),
            tint: self.tint.lerp(other.tint, amount),
        }
    }
}

impl Stage {
    /// A small creature keeps its own scale. A large one is shrunk, but by less than it grew: so it
    /// never leaves the stage, and lengthening it always makes it longer.
    pub fn world_from_formula(&self, creature: &Creature, extent: Extent) -> Affine3A {
        let fullness = creature.metres_per_unit
            * f32::max(extent.radius / self.radius, extent.half_height / self.half_height);
        let scale = self.zoom * creature.metres_per_unit / (1.0 + fullness.powi(3)).cbrt();
        Affine3A::from_translation(self.centre)
            * Affine3A::from_rotation_y(self.yaw + creature.turn.to_radians())
            * Affine3A::from_scale(Vec3::splat(scale))
            * Affine3A::from_translation(-extent.centre)
    }
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            centre: Vec3::new(0.0, 1.4, 0.0),
            yaw: 0.0,
            radius: 0.95,
            half_height: 0.85,
            zoom: 1.0,
        }
    }
}
