//! What a manifest must satisfy beyond its schema. Each error starts by naming its place.

use anyhow::{Context, Result, ensure};

use super::{Creature, Drag, MAX_PARAMETERS, Parameter, Voice};

const MAX_PARTS: usize = 16;
const MAX_DIALS: usize = 9;
const MAX_PRESETS: usize = 64;
const MAX_ID_LENGTH: usize = 40;
const MAX_SWELLS: u32 = 1000;

/// These are the console's own dial and the formula's own constants.
const RESERVED: [&str; 4] = ["time", "pi", "tau", "period"];

impl Creature {
    pub(super) fn validate(&self) -> Result<()> {
        ensure!(!self.name.trim().is_empty(), "`name` is empty");
        count("parts", "parts", self.parts.len(), MAX_PARTS)?;
        count("parameters", "parameters", self.parameters.len(), MAX_PARAMETERS)?;
        count("parameters", "dials", self.dials().count(), MAX_DIALS)?;
        count("presets", "presets", self.presets.len(), MAX_PRESETS)?;
        positive("clock.period", self.clock.period)?;
        positive("clock.speed", self.clock.speed)?;
        positive("metres_per_unit", self.metres_per_unit.into())?;
        for (index, part) in self.parts.iter().enumerate() {
            let path = format!("parts.{}", part.id);
            identifier(&path, &part.id)?;
            positive(&format!("{path}.share"), part.share.into())?;
            ensure!(self.part(&part.id)? == index, "`{path}` is the id of two parts");
        }
        for (index, parameter) in self.parameters.iter().enumerate() {
            let path = format!("parameters.{}", parameter.id);
            parameter.validate(&path)?;
            ensure!(
                self.parameter(&parameter.id)? == index,
                "`{path}` is the id of two parameters"
            );
        }
        if let Some(rate) = self.named("clock.rate", &self.clock.rate)? {
            ensure!(
                !rate.sculpt,
                "`parameters.{}.sculpt` cannot be true of the clock's rate",
                rate.id
            );
        }
        let Drag { right, up, toward, twist } = &self.drag;
        for (way, id) in [("right", right), ("up", up), ("toward", toward), ("twist", twist)] {
            let has_dial = self.named(&format!("drag.{way}"), id)?.is_none_or(|it| it.dial);
            ensure!(has_dial, "`drag.{way}` names a parameter that has no dial");
        }
        self.validate_voice()?;
        self.validate_presets()
    }

    fn validate_voice(&self) -> Result<()> {
        let Voice { pitch, swells, breath, deepened_by, brightened_by } = &self.voice;
        ensure!((40.0..=2000.0).contains(pitch), "`voice.pitch` must be from 40 to 2000 hertz");
        ensure!(*swells <= MAX_SWELLS, "`voice.swells` must be at most {MAX_SWELLS}");
        ensure!((0.0..=1.0).contains(breath), "`voice.breath` must be from 0 to 1");
        self.named("voice.deepened_by", deepened_by)?;
        self.named("voice.brightened_by", brightened_by).map(drop)
    }

    fn validate_presets(&self) -> Result<()> {
        for (index, preset) in self.presets.iter().enumerate() {
            let name = &preset.name;
            ensure!(!name.trim().is_empty(), "`presets.{name}` has no name");
            ensure!(self.preset(name)? == index, "`presets.{name}` is the name of two presets");
            for (id, &value) in &preset.values {
                (self.exactly(id).and_then(|parameter| parameter.check(value)))
                    .with_context(|| format!("in `presets.{name}.{id}`"))?;
            }
        }
        Ok(())
    }

    /// The parameter that the field at `path` names, if it names any.
    fn named(&self, path: &str, id: &Option<String>) -> Result<Option<&Parameter>> {
        id.as_ref().map(|id| self.exactly(id)).transpose().with_context(|| format!("in `{path}`"))
    }

    fn exactly(&self, id: &str) -> Result<&Parameter> {
        let parameter = &self.parameters[self.parameter(id)?];
        ensure!(parameter.id == id, "write `{id}` as `{}`", parameter.id);
        Ok(parameter)
    }
}

impl Parameter {
    fn validate(&self, path: &str) -> Result<()> {
        identifier(path, &self.id)?;
        ensure!(
            !RESERVED.contains(&self.id.as_str()),
            "`{path}` is an id that is taken; choose another"
        );
        ensure!(self.span().is_normal() && self.span() > 0.0, "`{path}.min` must be below `max`");
        ensure!(self.dial || !self.sculpt, "`{path}.sculpt` needs a dial");
        self.check(self.default).with_context(|| format!("in `{path}.default`")).map(drop)
    }
}

fn count(field: &str, what: &str, count: usize, limit: usize) -> Result<()> {
    ensure!(
        (1..=limit).contains(&count),
        "`{field}` has {count} {what}; the limit is 1 to {limit}"
    );
    Ok(())
}

fn positive(path: &str, value: f64) -> Result<()> {
    ensure!((1e-6..=1e9).contains(&value), "`{path}` is {value}; it must be from 1e-6 to 1e9");
    Ok(())
}

/// Ids become names in GLSL.
fn identifier(path: &str, id: &str) -> Result<()> {
    let is_allowed = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || it == '_';
    ensure!(
        id.starts_with(|it: char| it.is_ascii_lowercase())
            && id.chars().all(is_allowed)
            && id.len() <= MAX_ID_LENGTH,
        "`{path}` is not an id: start with a-z, and use at most {MAX_ID_LENGTH} of a-z, 0-9 and _"
    );
    Ok(())
}
