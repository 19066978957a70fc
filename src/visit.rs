//! What a kiosk and its exhibit say to each other about visits.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// From the staff, as input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// The first of these makes the exhibit a kiosk's.
    Rules(Rules),
    NextVisitor,
    Extend,
    Pause(bool),
    /// Starts the room set-up, or abandons it.
    SetUp(bool),
    /// Takes a step of the set-up where the headset is.
    Mark,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// Seconds in a turn, unless there is no limit.
    pub turn: Option<f64>,
    /// Seconds that [`Order::Extend`] adds.
    pub extension: f64,
    pub is_closed: bool,
    pub placement: Option<Placement>,
}

/// Where the exhibit stands in the room, as x and z on the floor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub centre: Vec2,
    /// From the centre to the nearest edge of the free floor.
    pub clearance: f32,
    /// Where visitors start.
    pub entrance: Vec2,
    /// The origin has since moved by an unknown amount, so the marks are not used.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Nobody is in the headset.
    #[default]
    Attract,
    Welcome,
    Explore,
    Warning,
    Farewell,
    SetUp,
    /// Out of service.
    Closed,
}

impl Phase {
    pub fn is_turn(self) -> bool {
        matches!(self, Self::Welcome | Self::Explore | Self::Warning)
    }

    pub fn is_visit(self) -> bool {
        self.is_turn() || self == Self::Farewell
    }
}

/// How far a visit has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub phase: Phase,
    /// From its start to the last sign of the visitor.
    pub seconds: f64,
    /// Seconds of the turn, unless there is no limit.
    pub left: Option<f64>,
    pub paused: bool,
}

/// As a clock shows it: `3:07`.
pub fn minutes_and_seconds(seconds: f64) -> String {
    let whole = seconds.ceil() as u64;
    format!("{}:{:02}", whole / 60, whole % 60)
}
