//! What staff have switched, and the room's set-up. It is kept from day to day.

use std::{fs, io::ErrorKind, path::Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::store::FORMAT;
use crate::{
    content::{Content, Settings},
    output::Output,
    visit::{Placement, Rules},
};

const FILE: &str = "switches.json";

/// What is `None` has never been switched, and follows the content's settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Switches {
    pub calm: Option<bool>,
    pub seated: Option<bool>,
    pub gaze: Option<bool>,
    pub language: Option<String>,
    pub unlimited: bool,
    pub closed: bool,
    pub placement: Option<Placement>,
    /// Why an earlier file was unreadable. It stays until the room is set up again or forgotten.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load_error: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct SwitchesFile {
    format: u32,
    #[serde(flatten)]
    switches: Switches,
}

impl Switches {
    /// The outer error means that the file cannot be read now, and the inner one that it is invalid.
    pub fn load(data_directory: &Path) -> Result<Result<Self>> {
        let path = data_directory.join(FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Ok(Self::default())),
            result => result.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let parse_file = || {
            let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
            let SwitchesFile { format, switches } = serde_json::from_str(&text)?;
            ensure!(format == FORMAT, "its format is {format}, not {FORMAT}");
            Ok(switches)
        };
        Ok(parse_file().with_context(|| format!("cannot use {}", path.display())))
    }

    /// An invalid file is first copied to `switches.unreadable`, or to a numbered name if that
    /// holds something else.
    pub fn save(&self, data_directory: &Path) -> Result<()> {
        let path = data_directory.join(FILE);
        if Self::load(data_directory)?.is_err() {
            let bytes = fs::read(&path)?;
            let (mut backup_path, mut number) = (path.with_extension("unreadable"), 1);
            while backup_path.exists() && fs::read(&backup_path).ok().as_ref() != Some(&bytes) {
                number += 1;
                backup_path = path.with_extension(format!("unreadable-{number}"));
            }
            Output::claim(&backup_path)?.write(|out| Ok(out.write_all(&bytes)?))?;
        }
        let file = SwitchesFile { format: FORMAT, switches: self.clone() };
        Output::claim(&path)?.write(|out| Ok(serde_json::to_writer_pretty(out, &file)?))
    }

    /// Takes from `stored` each value that has not been set in `self`.
    pub fn merge(self, stored: Self) -> Self {
        let stored_load_error = stored.load_error.filter(|_| self.placement.is_none());
        Self {
            calm: self.calm.or(stored.calm),
            seated: self.seated.or(stored.seated),
            gaze: self.gaze.or(stored.gaze),
            language: self.language.or(stored.language),
            unlimited: self.unlimited || stored.unlimited,
            closed: self.closed || stored.closed,
            placement: self.placement.or(stored.placement),
            load_error: self.load_error.or(stored_load_error),
        }
    }

    pub fn settings(&self, content: &Content) -> Settings {
        let usual = content.settings.clone();
        let language = self.language.clone().filter(|code| content.words.find(code).is_ok());
        Settings {
            calm: self.calm.unwrap_or(usual.calm),
            seated: self.seated.unwrap_or(usual.seated),
            gaze: self.gaze.unwrap_or(usual.gaze),
            language: language.unwrap_or(usual.language),
            ..usual
        }
    }

    pub fn rules(&self, content: &Content) -> Rules {
        let turn = 60.0 * content.kiosk.turn_minutes;
        Rules {
            turn: (turn > 0.0 && !self.unlimited).then_some(turn),
            extension: 60.0 * content.kiosk.extension_minutes,
            is_closed: self.closed,
            placement: self.placement,
        }
    }
}
