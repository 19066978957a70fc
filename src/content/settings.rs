//! How the exhibit starts, and what staff may switch: `config/settings.ron`.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub language: String,
    pub calm: bool,
    pub seated: bool,
    pub gaze: bool,
    pub volume: f32,
    pub eye_height: f32,
}

impl Default for Settings {
    fn default() -> Self {
        let language = "en".into();
        Self { language, calm: false, seated: false, gaze: false, volume: 0.5, eye_height: 1.6 }
    }
}

impl Settings {
    pub fn validate(&self, words: &Words) -> Result<()> {
        ensure!((0.0..=1.0).contains(&self.volume), "`volume` must be from 0 to 1");
        ensure!(
            (0.8..=2.3).contains(&self.eye_height),
            "`eye_height` must be from 0.8 to 2.3 metres"
        );
        words.find(&self.language).context("in `language`").map(drop)
    }
}
