//! A creature's manifest: `config/creatures/NAME.ron`.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::{find, formula::Statement};

pub const MAX_PARAMETERS: usize = 16;
/// The preset that is no animal.
pub const EMPTY_QUADRANT: &str = "Empty Quadrant";

/// A point of the morphospace: a value for each parameter in the manifest's order, then zeros.
pub type Values = [f32; MAX_PARAMETERS];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Creature {
    /// The name of its two files.
    #[serde(skip)]
    pub id: String,
    pub name: String,
    /// Creatures are shown in this order, then by id.
    #[serde(default = "last")]
    pub order: u32,
    pub about: String,
    /// Whose formula it is.
    #[serde(default)]
    pub credit: String,
    pub clock: Clock,
    /// Its size while the stage has room for it.
    pub metres_per_unit: f32,
    /// Degrees about the vertical that show its best side to a visitor on +Z.
    #[serde(default)]
    pub turn: f32,
    pub parts: Vec<Part>,
    pub parameters: Vec<Parameter>,
    #[serde(default)]
    pub drag: Drag,
    #[serde(default)]
    pub voice: Voice,
    pub presets: Vec<Preset>,
    /// The statements of its GLSL that the plaque shows.
    #[serde(skip)]
    pub formula: Vec<Statement>,
}

/// The formula's `t`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clock {
    /// The formula repeats after this much `t`.
    pub period: f64,
    /// `t` per second.
    pub speed: f64,
    /// A parameter that multiplies the speed. It is integrated, so turning it makes nothing jump.
    #[serde(default)]
    pub rate: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub id: String,
    /// Its share of the points, relative to the other parts.
    pub share: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub id: String,
    pub name: String,
    #[serde(default)]
    pub symbol: String,
    pub min: f32,
    pub max: f32,
    pub default: f32,
    /// Without a dial only presets change it.
    #[serde(default = "yes")]
    pub dial: bool,
    /// Whether pulling on the creature may change it.
    #[serde(default)]
    pub sculpt: bool,
}

/// The parameters that a hand drives when it grabs empty space and moves.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drag {
    pub right: Option<String>,
    pub up: Option<String>,
    pub toward: Option<String>,
    pub twist: Option<String>,
}

/// A quiet tone that swells with the clock.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Voice {
    /// In hertz.
    pub pitch: f32,
    /// How many times it swells in one period of the clock.
    pub swells: u32,
    /// From 0 for a pure tone to 1 for wind.
    pub breath: f32,
    /// A parameter that lowers the pitch by an octave over its range.
    pub deepened_by: Option<String>,
    /// A parameter that brings out the overtones.
    pub brightened_by: Option<String>,
}

impl Default for Voice {
    fn default() -> Self {
        Self { pitch: 165.0, swells: 1, breath: 0.2, deepened_by: None, brightened_by: None }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    pub name: String,
    #[serde(default)]
    pub story: String,
    /// Parameters left out keep their defaults.
    #[serde(default)]
    pub values: BTreeMap<String, f32>,
}

fn yes() -> bool {
    true
}

fn last() -> u32 {
    u32::MAX
}

pub fn manifest_path(id: &str) -> String {
    format!("config/creatures/{id}.ron")
}

pub fn glsl_path(id: &str) -> String {
    format!("shaders/creatures/{id}.glsl")
}

impl Creature {
    pub fn manifest_path(&self) -> String {
        manifest_path(&self.id)
    }

    pub fn glsl_path(&self) -> String {
        glsl_path(&self.id)
    }

    pub fn part(&self, id: &str) -> Result<usize> {
        find("part", id, self.parts.iter().map(|part| part.id.as_str()))
    }

    pub fn parameter(&self, id: &str) -> Result<usize> {
        find("parameter", id, self.parameters.iter().map(|parameter| parameter.id.as_str()))
    }

    pub fn preset(&self, name: &str) -> Result<usize> {
        find("preset", name, self.presets.iter().map(|preset| preset.name.as_str()))
    }

    pub fn dials(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.parameters.iter().enumerate().filter(|(_, parameter)| parameter.dial)
    }

    /// Each part's fraction of the points.
    pub fn shares(&self) -> impl Iterator<Item = f32> {
        let total: f32 = self.parts.iter().map(|part| part.share).sum();
        self.parts.iter().map(move |part| part.share / total)
    }

    pub fn defaults(&self) -> Values {
        std::array::from_fn(|index| self.parameters.get(index).map_or(0.0, |it| it.default))
    }

    pub fn preset_values(&self, preset: usize) -> Values {
        let mut values = self.defaults();
        for (value, parameter) in values.iter_mut().zip(&self.parameters) {
            *value = *self.presets[preset].values.get(&parameter.id).unwrap_or(value);
        }
        values
    }

    /// Each parameter that is not at its default, with its value.
    pub fn departures(&self, values: &Values) -> impl Iterator<Item = (&str, f32)> {
        let pairs = self.parameters.iter().zip(*values);
        pairs.filter(|(it, value)| *value != it.default).map(|(it, value)| (it.id.as_str(), value))
    }

    /// Returns `values` as the options that `render` and `sample` take.
    pub fn describe_values(&self, values: &Values) -> String {
        let options = self.departures(values).map(|(id, value)| format!("--set {id}={value}"));
        let text = Vec::from_iter(options).join(" ");
        if text.is_empty() { "the defaults".into() } else { text }
    }

    /// A line for the manifest's `presets`, with each value rounded to a thousandth of its range.
    pub fn preset_text(&self, value_of: impl Fn(&str) -> f32) -> String {
        let name = (1..).map(|it| format!("New body {it}")).find(|it| self.preset(it).is_err());
        let entries = self.parameters.iter().filter(|it| it.dial || value_of(&it.id) != it.default);
        let entries = entries.map(|it| {
            let scale = 10f32.powf((3.0 - it.span().log10()).ceil().max(0.0));
            format!("{:?}: {}", it.id, it.clamp((value_of(&it.id) * scale).round() / scale))
        });
        let (name, values) = (name.unwrap_or_default(), Vec::from_iter(entries).join(", "));
        format!("(name: {name:?}, story: \"\", values: {{{values}}}),")
    }

    /// Whether the dials alone lead to this preset. Swipes and tours pass the others by.
    pub fn is_on_the_dials(&self, preset: usize) -> bool {
        (self.parameters.iter().zip(self.preset_values(preset)))
            .all(|(parameter, value)| parameter.dial || value == parameter.default)
    }

    pub fn is_animal(&self, preset: usize) -> bool {
        self.is_on_the_dials(preset) && self.presets[preset].name != EMPTY_QUADRANT
    }

    /// How much faster than time the clock runs at these values.
    pub fn rate(&self, values: &Values) -> f64 {
        let is_rate = |parameter: &Parameter| Some(&parameter.id) == self.clock.rate.as_ref();
        self.parameters.iter().position(is_rate).map_or(1.0, |index| values[index].into())
    }

    /// The clock after `time` at constant values.
    pub fn clock_at(&self, time: f64, values: &Values) -> f64 {
        (time * self.rate(values)).rem_euclid(self.clock.period)
    }
}

impl Parameter {
    pub fn span(&self) -> f32 {
        self.max - self.min
    }

    pub fn clamp(&self, value: f32) -> f32 {
        value.clamp(self.min, self.max)
    }

    /// Where `value` lies between the ends, from 0 to 1.
    pub fn fraction(&self, value: f32) -> f32 {
        (value - self.min) / self.span()
    }

    /// With as many decimals as suit the range.
    pub fn format(&self, value: f32) -> String {
        let decimals = (2.3 - self.span().log10()).round().clamp(0.0, 4.0) as usize;
        format!("{value:.decimals$}").replace('-', "−")
    }

    pub fn check(&self, value: f32) -> Result<f32> {
        let Self { id, min, max, .. } = self;
        ensure!(
            (*min..=*max).contains(&value),
            "{id} = {value} is out of range; use {min} to {max}"
        );
        Ok(value)
    }
}
