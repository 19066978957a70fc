//! The options that say what the exhibit starts with.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::{content::Content, exhibit::Exhibit};

#[derive(clap::Args, Clone, Default)]
pub struct StartArgs {
    /// The creature to start with
    #[arg(long)]
    creature: Option<String>,
    /// The preset to start with
    #[arg(long)]
    preset: Option<String>,
}

impl StartArgs {
    /// A preset alone picks the first creature that has it.
    pub fn exhibit(&self, content: Content) -> Result<Exhibit> {
        let owner = |name: &String| content.creatures.iter().position(|it| it.preset(name).is_ok());
        let index = match &self.creature {
            Some(id) => content.creature(id)?,
            None => self.preset.as_ref().and_then(owner).unwrap_or(0),
        };
        let creature = &content.creatures[index];
        let preset = self.preset.as_ref().map(|name| creature.preset(name)).transpose();
        let preset = preset.with_context(|| format!("for the creature {}", creature.id))?;
        Ok(Exhibit::new(Arc::new(content), index, preset))
    }
}
