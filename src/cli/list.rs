//! `list`: creatures, parameters and presets.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

use crate::content::{Content, Creature};

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    id: &'a str,
    parts: Vec<&'a str>,
    parameters: Vec<Range<'a>>,
    presets: Vec<&'a str>,
}

#[derive(Serialize)]
struct Range<'a> {
    id: &'a str,
    name: &'a str,
    min: f32,
    max: f32,
    default: f32,
}

pub fn run(args: &Args, content: &Content) -> Result<()> {
    let listings = Vec::from_iter(content.creatures.iter().map(listing));
    let mut out = io::stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&listings)?)?);
    }
    for Listing { id, parts, parameters, presets } in listings {
        writeln!(out, "{id}\n  parts: {}\n  presets: {}", parts.join(", "), presets.join(", "))?;
        for Range { id, name, min, max, default } in parameters {
            writeln!(out, "  {id:<16} {name:<20} {min} to {max}, default {default}")?;
        }
    }
    Ok(())
}

fn listing(creature: &Creature) -> Listing<'_> {
    let ranges = creature.parameters.iter().map(|it| Range {
        id: &it.id,
        name: &it.name,
        min: it.min,
        max: it.max,
        default: it.default,
    });
    Listing {
        id: &creature.id,
        parts: creature.parts.iter().map(|part| part.id.as_str()).collect(),
        parameters: ranges.collect(),
        presets: creature.presets.iter().map(|preset| preset.name.as_str()).collect(),
    }
}
