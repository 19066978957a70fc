//! The records: a CSV file a day for visits, and another for restarts. Nothing in them tells who came.

use std::path::{Path, PathBuf};

use chrono::{DateTime, FixedOffset, Local, NaiveDate, SubsecRound};
use serde::{Deserialize, Serialize};

use super::{
    cell::{format_names, parse_boolean, parse_count, parse_time},
    csv_file::Cells,
    store::FORMAT,
};
use crate::event::Event;

pub type Time = DateTime<FixedOffset>;

pub fn now() -> Time {
    Local::now().fixed_offset().trunc_subsecs(0)
}

/// A directory with one CSV file for each day.
pub struct Table {
    directory: &'static str,
    pub columns: &'static [&'static str],
}

pub const VISITS: Table = Table {
    directory: "visits",
    columns: &[
        "format",
        "start",
        "seconds",
        "creatures",
        "presets",
        "dial_turned",
        "language",
        "missed_frames",
    ],
};

const RESTARTS: Table = Table {
    directory: "restarts",
    columns: &["format", "time", "cause", "detail", "frames", "missed_frames"],
};

impl Table {
    pub fn get_path(&self, data_directory: &Path, date: NaiveDate) -> PathBuf {
        data_directory.join(self.directory).join(format!("{date}.csv"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Row {
    Visit(VisitRow),
    Restart(RestartRow),
}

impl Row {
    pub fn get_table(&self) -> &'static Table {
        match self {
            Self::Visit(_) => &VISITS,
            Self::Restart(_) => &RESTARTS,
        }
    }

    pub fn get_date(&self) -> NaiveDate {
        match self {
            Self::Visit(visit) => visit.start.date_naive(),
            Self::Restart(restart) => restart.time.date_naive(),
        }
    }

    pub fn as_visit(&self) -> Option<&VisitRow> {
        if let Self::Visit(visit) = self { Some(visit) } else { None }
    }

    pub fn to_cells(&self) -> Cells {
        let value = serde_json::json!(self);
        let cells = value.as_object().into_iter().flatten().map(|(column, value)| {
            (column.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        });
        cells.collect()
    }

    /// Whether `cells`, read from this row's file, hold this row.
    pub fn matches_cells(&self, cells: &Cells) -> bool {
        match self {
            Self::Visit(visit) => VisitRow::parse(cells, self.get_date()).is_some_and(|stored| {
                stored.start.naive_local() == visit.start.naive_local()
                    && stored.seconds == visit.seconds
            }),
            Self::Restart(_) => *cells == self.to_cells(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VisitRow {
    format: u32,
    pub start: Time,
    pub seconds: u64,
    pub creatures: String,
    pub presets: String,
    pub dial_turned: bool,
    pub language: String,
    pub missed_frames: u64,
}

impl VisitRow {
    /// Returns `None` if a value cannot be parsed, or if `start`, `seconds` or `dial_turned` is absent.
    pub fn parse(cells: &Cells, file_date: NaiveDate) -> Option<Self> {
        let get_text = |column: &str| cells.get(column).cloned().unwrap_or_default();
        Some(Self {
            format: FORMAT,
            start: parse_time(cells.get("start")?, file_date)?,
            seconds: parse_count(cells.get("seconds")?)?,
            creatures: get_text("creatures"),
            presets: get_text("presets"),
            dial_turned: parse_boolean(cells.get("dial_turned")?)?,
            language: get_text("language"),
            missed_frames: cells.get("missed_frames").map_or(Some(0), |text| parse_count(text))?,
        })
    }
}

/// A visit in progress.
pub struct Tally {
    start: Time,
    pub seconds: f64,
    pub creatures: Vec<String>,
    pub presets: Vec<String>,
    pub dial_turned: bool,
    pub language: String,
    pub missed_frames: u64,
}

impl Tally {
    pub fn new(creature: String, language: String) -> Self {
        let (creatures, presets) = (vec![creature], Vec::new());
        Self {
            start: now(),
            seconds: 0.0,
            creatures,
            presets,
            dial_turned: false,
            language,
            missed_frames: 0,
        }
    }

    pub fn count(&mut self, event: &Event) {
        match event {
            Event::Creature { name } if !self.creatures.contains(name) => {
                self.creatures.push(name.clone())
            }
            Event::Preset { name } if !self.presets.contains(name) => {
                self.presets.push(name.clone())
            }
            Event::Language { name } => self.language.clone_from(name),
            Event::FirstDial => self.dial_turned = true,
            Event::Visit(progress) => self.seconds = progress.seconds,
            _ => {}
        }
    }

    pub fn row(&self) -> VisitRow {
        VisitRow {
            format: FORMAT,
            start: self.start,
            seconds: self.seconds.round() as u64,
            creatures: format_names(&self.creatures),
            presets: format_names(&self.presets),
            dial_turned: self.dial_turned,
            language: format_names(std::slice::from_ref(&self.language)),
            missed_frames: self.missed_frames,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The kiosk itself. With no `Stopped` before it, it was killed or lost its power.
    Started,
    Stopped,
    #[default]
    Crashed,
    Hung,
    /// Some runtimes end the session when the headset sleeps.
    Exited,
    /// The same process made a new session.
    RuntimeLost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RestartRow {
    format: u32,
    time: Time,
    cause: Cause,
    detail: String,
    /// Since the row before.
    frames: u64,
    missed_frames: u64,
}

impl RestartRow {
    pub fn new(cause: Cause, detail: String, [frames, missed_frames]: [u64; 2]) -> Self {
        let detail = format_names(&[detail]);
        Self { format: FORMAT, time: now(), cause, detail, frames, missed_frames }
    }
}
