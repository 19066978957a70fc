//! The points themselves, as a coloured PLY in the formula's own units.

use std::{collections::VecDeque, io::Write};

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};

use crate::{
    content::Creature,
    exhibit::view::Body,
    progress,
    render::Probe,
    survey::{Form, Sample, Site, Survey, weyl},
};

/// Points are evaluated this many at a time, so any number of them fits in memory.
const CHUNK: u32 = 1 << 16;

/// Writes exactly `count` points, all of which can be seen. The probe knows the creature.
pub fn write(
    out: &mut dyn Write,
    probe: &mut Probe,
    creature: &Creature,
    body: Body,
    count: u32,
) -> Result<()> {
    writeln!(out, "ply\nformat binary_little_endian 1.0")?;
    writeln!(out, "comment Y is up. A unit is {} m in the exhibit.", creature.metres_per_unit)?;
    writeln!(out, "element vertex {count}")?;
    writeln!(out, "property float x\nproperty float y\nproperty float z")?;
    writeln!(out, "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header")?;

    let mut points = VecDeque::from(lit_points(probe, creature, body, 0)?);
    let (bright, mut chunk) = (upper_quartile(points.iter()), 0);
    for first in progress::shown("batches", (0..count).step_by(CHUNK as usize)) {
        let wanted = CHUNK.min(count - first) as usize;
        while points.len() < wanted {
            chunk += 1;
            points.extend(lit_points(probe, creature, body, chunk)?);
        }
        for Sample { position, light } in points.drain(..wanted) {
            // The brightest keep their hue, and do not turn white.
            let colour = light / light.max_element().max(bright);
            out.write_all(position.to_array().map(f32::to_le_bytes).as_flattened())?;
            out.write_all(&colour.to_array().map(srgb))?;
        }
    }
    Ok(())
}

/// The parts are interleaved, so that any first few points are the whole creature.
fn lit_points(
    probe: &mut Probe,
    creature: &Creature,
    body: Body,
    chunk: u32,
) -> Result<Vec<Sample>> {
    let shares = Vec::from_iter(creature.shares());
    let site = |offset| {
        let index = chunk.wrapping_mul(CHUNK) + offset;
        let [mut lot, a, b] = [0xD1B5_4A33, 0xABC9_8389, 0x8CB9_2BA7].map(|it| weyl(index, it));
        let part = shares[..shares.len() - 1].iter().take_while(|&share| {
            lot -= share;
            lot >= 0.0
        });
        Site {
            at: Vec2::new(a, b),
            part: part.count() as u32,
            setting: 0,
            clock: body.clock as f32,
        }
    };
    let (settings, sites) = (vec![body.values], (0..CHUNK).map(site).collect());
    let survey = Survey { creature: body.creature, form: Form::Drawn, settings, sites };
    // A part with few points gives each of them more light.
    let each = |(sample, site): (&Sample, &Site)| Sample {
        light: sample.light.max(Vec3::ZERO) / shares[site.part as usize],
        ..*sample
    };
    let samples = probe.run_checked(&survey, creature)?.iter().zip(&survey.sites);
    let lit = Vec::from_iter(samples.filter(|(sample, _)| sample.is_lit()).map(each));
    ensure!(!lit.is_empty(), "no point of {} can be seen; run `morphospace check`", creature.id);
    Ok(lit)
}

fn upper_quartile<'a>(samples: impl Iterator<Item = &'a Sample>) -> f32 {
    let mut lights = Vec::from_iter(samples.map(|sample| sample.light.max_element()));
    let rank = lights.len() * 3 / 4;
    *lights.select_nth_unstable_by(rank, f32::total_cmp).1
}

fn srgb(linear: f32) -> u8 {
    let encoded =
        if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (255.0 * encoded + 0.5) as u8
}
