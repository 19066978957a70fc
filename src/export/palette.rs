//! One set of 255 colours for a whole loop, so that nothing flickers from frame to frame.

use std::collections::HashMap;

use color_quant::NeuQuant;
use glam::{IVec3, U8Vec3};

use crate::{picture::Picture, screening::is_saturated_red};

/// The last of a GIF's 256 is left for "unchanged".
pub const COLOURS: usize = 255;

pub struct Palette {
    colours: Vec<IVec3>,
    /// For each entry, whether it is a saturated red.
    red_flags: Vec<bool>,
    /// For each colour met so far: two entries, and the second's share of 256.
    mixes: Vec<[u8; 3]>,
}

impl Palette {
    pub fn new(samples: &[Picture]) -> Self {
        let mut counts = HashMap::<[u8; 4], u32>::new();
        for &[r, g, b, _] in samples.iter().flat_map(|picture| &picture.pixels) {
            *counts.entry([r, g, b, 255]).or_default() += 1;
        }
        // Counted in full, the dark background would take nearly every entry.
        let weighted = counts.into_iter().flat_map(|(it, count)| vec![it; count.isqrt() as usize]);
        let mut lessons = Vec::from_iter(weighted);
        lessons.sort_unstable();
        fastrand::Rng::with_seed(0).shuffle(&mut lessons);
        let lessons = Vec::from_iter(lessons.into_iter().cycle().take(200_000));
        let learnt = NeuQuant::new(1, COLOURS - 1, lessons.as_flattened()).color_map_rgb();
        let learnt = learnt.as_chunks().0.iter().map(|&it| U8Vec3::from(it).as_ivec3());
        let colours = Vec::from_iter([IVec3::ZERO].into_iter().chain(learnt));
        let is_red = |colour: &IVec3| is_saturated_red(colour.extend(0).as_u8vec4().into());
        Self {
            red_flags: colours.iter().map(is_red).collect(),
            colours,
            mixes: vec![[0; 3]; 1 << 24],
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.colours.iter().flat_map(|colour| colour.as_u8vec3().to_array()).collect()
    }

    /// Dithers with a pattern that stays in place, so what is still in the picture is still here.
    pub fn indices(&mut self, picture: &Picture) -> Vec<u8> {
        let mut indices = Vec::with_capacity(picture.pixels.len());
        for (y, row) in (0u32..).zip(picture.pixels.chunks(picture.size.x as usize)) {
            indices.extend((0u32..).zip(row).map(|(x, &pixel)| {
                let lot = x.wrapping_mul(0xC13F_A9A9).wrapping_add(y.wrapping_mul(0x91E1_0DA5));
                let [near, far, share] = self.mix(pixel);
                if ((lot >> 24) as u8) < share { far } else { near }
            }));
        }
        indices
    }

    fn mix(&mut self, [r, g, b, _]: [u8; 4]) -> [u8; 3] {
        let key = u32::from_be_bytes([0, r, g, b]) as usize;
        if key > 0 && self.mixes[key] == [0; 3] {
            let target = U8Vec3::new(r, g, b).as_ivec3();
            // A saturated entry would bring back a red flash that the limiter has desaturated.
            let is_red = is_saturated_red([r, g, b, 255]);
            let is_allowed = |index: usize| is_red || !self.red_flags[index];
            let near = self.find_nearest(target, is_allowed);
            let error = target - self.colours[near];
            let far = self.find_nearest(target + error, |index| index != near && is_allowed(index));
            let step = self.colours[far] - self.colours[near];
            let share = (256 * error.dot(step) / step.length_squared().max(1)).clamp(0, 255);
            self.mixes[key] = [near as u8, far as u8, share as u8];
        }
        self.mixes[key]
    }

    fn find_nearest(&self, target: IVec3, is_allowed: impl Fn(usize) -> bool) -> usize {
        let entries = (0..COLOURS).filter(|&index| is_allowed(index));
        entries.min_by_key(|&index| self.colours[index].distance_squared(target)).unwrap_or(0)
    }
}
