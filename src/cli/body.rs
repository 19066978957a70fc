//! The options that choose one body: a creature, its values and a moment.

use anyhow::{Context, Result, ensure};

use crate::{content::Content, exhibit::view::Body};

/// Beyond this a double no longer places the clock within a period to a millisecond.
const MAX_TIME: f64 = 1e12;

#[derive(clap::Args, Default)]
pub struct BodyArgs {
    /// The creature's id, as `list` shows it
    pub creature: String,
    /// Start from this preset's values
    #[arg(long)]
    pub preset: Option<String>,
    /// Set a parameter; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// The formula's t
    #[arg(long, value_name = "T", default_value_t = 0.0, allow_hyphen_values = true)]
    pub time: f64,
}

impl BodyArgs {
    pub fn choose(&self, content: &Content) -> Result<Body> {
        let index = content.creature(&self.creature)?;
        let creature = &content.creatures[index];
        let mut values = match &self.preset {
            Some(name) => creature.preset_values(creature.preset(name)?),
            None => creature.defaults(),
        };
        for setting in &self.set {
            let malformed = || {
                format!(
                    "cannot read --set {setting}; write NAME=VALUE with a point, as in size=1.5"
                )
            };
            let (name, value) = setting.split_once('=').with_context(malformed)?;
            let parameter = creature.parameter(name.trim())?;
            let value = value.trim().parse().with_context(malformed)?;
            values[parameter] = creature.parameters[parameter].check(value)?;
        }
        ensure!(self.time.abs() <= MAX_TIME, "--time must be a number between -1e12 and 1e12");
        Ok(Body { creature: index, values, clock: creature.clock_at(self.time, &values) })
    }
}
