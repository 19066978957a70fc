//! `sample`: the formula's own numbers.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use glam::Vec2;

use super::body::BodyArgs;
use crate::{
    content::Content,
    gpu::Gpu,
    lines::numbered_lines,
    render::Probe,
    survey::{Form, Site, Survey},
};

/// Lines are evaluated this many at a time, so any number of them fits in memory.
const CHUNK: usize = 1 << 16;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    body: BodyArgs,
    /// The part's id, as `list` shows it
    part: String,
}

pub fn run(args: &Args, content: &Content) -> Result<()> {
    let body = args.body.choose(content)?;
    let creature = &content.creatures[body.creature];
    let part = creature.part(&args.part)? as u32;
    let mut probe = Probe::new(&Gpu::headless()?, &content.files)?;
    probe.prepare(body.creature, creature)?;

    let mut sites = numbered_lines(io::stdin().lock()).map(|line| {
        let (number, line) = line.context("cannot read standard input")?;
        let at = coordinates(&line).with_context(|| {
            let line = line.trim();
            format!(
                "line {number} is \"{line:.60}\"; write two numbers from 0 to 1 with a point, as in 0.25 0.5"
            )
        })?;
        Ok(Site { at, part, setting: 0, clock: body.clock as f32 })
    });
    let mut out = BufWriter::new(io::stdout().lock());
    loop {
        let sites: Vec<_> = sites.by_ref().take(CHUNK).collect::<Result<_>>()?;
        if sites.is_empty() {
            return Ok(out.flush()?);
        }
        let settings = vec![body.values];
        let survey = Survey { creature: body.creature, form: Form::Formula, settings, sites };
        for sample in probe.run_checked(&survey, creature)? {
            let [x, y, z] = sample.position.to_array();
            writeln!(out, "{x} {y} {z}")?;
        }
    }
}

fn coordinates(line: &str) -> Option<Vec2> {
    // A spreadsheet parts its cells with commas or semicolons. In "0,5 0,25" no reading is safe.
    let separator = [';', ','].into_iter().find(|&it| line.contains(it));
    let words = line.split(|it: char| separator.map_or(it.is_whitespace(), |mark| it == mark));
    let words = words.map(|word| word.trim().trim_matches('"')).filter(|word| !word.is_empty());
    let mut numbers = words.map(|word| word.parse::<f32>().ok());
    let at = Vec2::new(numbers.next()??, numbers.next()??);
    let is_valid =
        numbers.next().is_none() && at.cmpge(Vec2::ZERO).all() && at.cmple(Vec2::ONE).all();
    // The coordinates stop just short of 1.
    is_valid.then(|| at.min(Vec2::splat(1f32.next_down())))
}
