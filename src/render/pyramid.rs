//! The memory in which light is summed and resolved. Its layout is `shaders/lib/pyramid.glsl`.

use std::sync::Arc;

use anyhow::Result;
use ash::vk::Format;
use glam::UVec2;

use super::{Path, Setup};
use crate::gpu::{Buffer, Gpu, Image, ImageSpec, Load, Recorder};

const TILE: u32 = 64;
pub const DENSE_LEVEL: u32 = 3;
pub const LEVEL_FORMAT: Format = Format::R16G16B16A16_SFLOAT;

pub struct Pyramid {
    pub size: UVec2,
    pub atlas_size: UVec2,
    pub tiles: UVec2,
    pub sums: Sums,
    /// The resolved light of each level from 1 up, and above the top one that stays black.
    levels: Vec<Image>,
    /// For each tile, the levels in which a point fell.
    pub touches: Buffer,
    /// For each tile, what it has to show.
    pub lit: Buffer,
}

pub enum Sums {
    Packed(Buffer),
    Blended(Image),
}

impl Pyramid {
    pub fn new(gpu: &Arc<Gpu>, setup: Setup, size: UVec2) -> Result<Self> {
        // The top level is about 16 texels across.
        let top_level = size.max_element().ilog2().saturating_sub(4).max(DENSE_LEVEL + 1);
        // Level 1 gets whole 2 × 2 quads, because a helper invocation below its last row reads too.
        let atlas_size = UVec2::new(
            size.x.next_multiple_of(1 << top_level),
            (size.y + size.y.div_ceil(2).next_multiple_of(2)).next_multiple_of(16),
        );
        let image = |format, size| Image::new(gpu, ImageSpec { format, size, layers: setup.eyes });
        let buffer = |size: UVec2, bytes: usize| {
            Buffer::on_device(gpu, size.element_product() as usize * setup.eyes as usize * bytes)
        };
        let tiles = size.map(|side| side.div_ceil(TILE));
        Ok(Self {
            sums: match setup.path {
                Path::Compute | Path::FormulaAlone => Sums::Packed(buffer(atlas_size, 8)?),
                Path::Vertex => Sums::Blended(image(blended_format(gpu), atlas_size)?),
            },
            levels: (1..=top_level + 1)
                .map(|level| image(LEVEL_FORMAT, size.map(|side| side.div_ceil(1 << level))))
                .collect::<Result<_>>()?,
            touches: buffer(tiles, 8 * (DENSE_LEVEL as usize + 1))?,
            lit: buffer(tiles, 4)?,
            size,
            atlas_size,
            tiles,
        })
    }

    /// Once, before its first frame. From then on resolving leaves the sums empty.
    pub fn clear(&self, recorder: &Recorder) {
        if let Sums::Packed(sums) = &self.sums {
            recorder.zero(sums);
        }
        let black = self.level(self.top_level() + 1);
        recorder.multiview_pass(black, Load::Clear, || {});
        recorder.make_texture(black);
    }

    pub fn top_level(&self) -> u32 {
        self.levels.len() as u32 - 1
    }

    pub fn level(&self, level: u32) -> &Image {
        &self.levels[level as usize - 1]
    }

    /// Of the sums and the touches.
    pub fn addresses(&self) -> [u64; 2] {
        match &self.sums {
            Sums::Packed(sums) => [sums.address(), self.touches.address()],
            Sums::Blended(_) => [0; 2],
        }
    }
}

/// Half floats stop summing faint points, so they are the last resort.
pub fn blended_format(gpu: &Gpu) -> Format {
    Some(Format::R32G32B32A32_SFLOAT).filter(|&it| gpu.can_blend(it)).unwrap_or(LEVEL_FORMAT)
}
