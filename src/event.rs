//! What the exhibit tells the world: sound, haptics, logs and `--events` all follow these.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    input::Side,
    visit::{Placement, Progress},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Grab {
        hand: Side,
    },
    Release {
        hand: Side,
    },
    Swipe {
        hand: Side,
        direction: Side,
    },
    /// The visitor is told why a stroke was not a swipe.
    Hint {
        hand: Side,
        reason: MissReason,
    },
    /// A hand took hold of the creature.
    Sculpt {
        hand: Side,
        position: Vec3,
    },
    Press {
        id: String,
    },
    /// Something to feel and to hear, from 0 to 1. A gaze has no hand.
    Tick {
        hand: Option<Side>,
        strength: f32,
    },
    Value {
        id: String,
        value: f32,
    },
    Preset {
        name: String,
    },
    Creature {
        name: String,
    },
    /// Time stopped or went on.
    Pause {
        paused: bool,
    },
    Language {
        name: String,
    },
    Xr {
        state: String,
    },
    /// A kiosk's visit entered a phase.
    Visit(Progress),
    /// This visitor has turned a dial for the first time.
    FirstDial,
    /// The room's set-up is complete.
    Placed(Placement),
    State(Box<State>),
}

/// The one condition that a stroke that is nearly a swipe fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MissReason {
    TooShort,
    TooSlow,
    NotLevel,
    NoStop,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub creature: String,
    /// The one last chosen.
    pub preset: Option<String>,
    pub paused: bool,
    pub values: BTreeMap<String, f32>,
    pub controls: Vec<ControlState>,
    /// The formula's `t`, as `--time` takes it.
    pub time: f64,
    /// The middle of the creature.
    pub stage: Vec3,
    /// Its size, where 1 fits the stage.
    pub size: f32,
    /// From the units of `sample` to the room, once the creature has been measured.
    pub world_from_formula: Option<Affine3A>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ControlState {
    pub id: String,
    pub kind: ControlKind,
    pub position: Vec3,
    /// Out of its face.
    pub axis: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ControlKind {
    Dial,
    Button,
}

/// One line of `--events`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timed {
    pub t: f64,
    #[serde(flatten)]
    pub event: Event,
}
