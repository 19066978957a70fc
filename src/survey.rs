//! Questions that the logic asks of a formula, which only the GPU can evaluate.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::content::{Creature, Values};

#[derive(Clone, Debug, PartialEq)]
pub struct Survey {
    pub creature: usize,
    pub form: Form,
    pub settings: Vec<Values>,
    pub sites: Vec<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// The formula itself: a filament's centre line.
    Formula,
    /// The points as they are drawn, with their light.
    Drawn,
}

/// One evaluation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Site {
    pub at: Vec2,
    pub part: u32,
    /// An index into the survey's settings.
    pub setting: u32,
    pub clock: f32,
}

/// The answer for one site, in the formula's units.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Sample {
    pub position: Vec3,
    pub light: Vec3,
}

impl Sample {
    /// Whether a visitor can see it.
    pub fn is_lit(&self) -> bool {
        self.position.is_finite() && self.light.is_finite() && self.light.max_element() > 0.0
    }
}

/// About `count` sites that cover a creature evenly, as its points do.
pub fn spread(creature: &Creature, count: usize, clock: f32) -> impl Iterator<Item = Site> {
    (0..).zip(creature.shares()).flat_map(move |(part, share)| {
        (0..(share * count as f32).ceil() as u32).map(move |index| {
            let at = Vec2::new(weyl(index, 0xC13F_A9A9), weyl(index, 0x91E1_0DA5));
            Site { at, part, setting: 0, clock }
        })
    })
}

/// The fractional part of `index` times an irrational `stride`, exact at any index.
pub fn weyl(index: u32, stride: u32) -> f32 {
    (index.wrapping_add(1).wrapping_mul(stride) >> 8) as f32 / (1 << 24) as f32
}
