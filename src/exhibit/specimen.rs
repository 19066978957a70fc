//! One creature's life in the gallery: its values, its clock and its history.

use std::collections::VecDeque;

use super::{
    Extent,
    follower::{Follower, approach},
};
use crate::content::{Creature, MAX_PARAMETERS, Values};

const MAX_UNDO: usize = 64;
/// Seconds in which the picture catches up with a hand, and with a preset.
const HAND_LAG: f32 = 0.045;
const MORPH_LAG: f32 = 0.6;

#[derive(Clone, Debug)]
pub struct Specimen {
    /// What the dials say.
    pub values: Values,
    /// The one last chosen.
    pub preset: Option<usize>,
    /// Wrapped at the period.
    pub clock: f64,
    /// From 0 when it idles in the distance to 1 when it is on the stage.
    pub presence: Follower,
    /// Eases toward the last measurement.
    pub extent: Option<Extent>,
    pub measured: Option<(Values, Option<Extent>)>,
    followers: [Follower; MAX_PARAMETERS],
    lag: f32,
    /// Seconds that the time dial has turned and the clock has yet to follow.
    pending_scrub: f32,
    history: VecDeque<(Values, Option<usize>)>,
}

impl Specimen {
    pub fn new(creature: &Creature, preset: Option<usize>, is_on_stage: bool) -> Self {
        let preset = preset.or(default_preset(creature));
        let values = preset.map_or(creature.defaults(), |preset| creature.preset_values(preset));
        Self {
            values,
            preset,
            clock: 0.0,
            presence: Follower::at(is_on_stage.into()),
            extent: None,
            measured: None,
            followers: values.map(Follower::at),
            lag: MORPH_LAG,
            pending_scrub: 0.0,
            history: VecDeque::new(),
        }
    }

    /// Carries on from an earlier version of the same creature. One that stood at a preset stands
    /// at that preset's new values.
    pub fn inherit(&mut self, creature: &Creature, former: &Creature, old: &Self) {
        self.preset =
            old.preset.and_then(|preset| creature.preset(&former.presets[preset].name).ok());
        self.values = self.preset.map_or(self.values, |preset| creature.preset_values(preset));
        if old.standing_preset(former).is_none() {
            for (value, parameter) in self.values.iter_mut().zip(&creature.parameters) {
                *value = former
                    .parameter(&parameter.id)
                    .map_or(*value, |it| parameter.clamp(old.values[it]));
            }
        }
        (self.followers, self.clock, self.extent) =
            (self.values.map(Follower::at), old.clock, old.extent);
    }

    /// What the picture shows, on its way to `values`.
    pub fn shown(&self) -> Values {
        self.followers.map(|follower| follower.value)
    }

    pub fn set(&mut self, index: usize, value: f32) {
        (self.values[index], self.lag) = (value, HAND_LAG);
    }

    /// Can be undone.
    pub fn morph_to(&mut self, values: Values, preset: Option<usize>) {
        if values != self.values {
            self.remember(self.values);
        }
        self.morph(values, preset);
    }

    fn morph(&mut self, values: Values, preset: Option<usize>) {
        (self.values, self.preset, self.lag) = (values, preset, MORPH_LAG);
    }

    pub fn remember(&mut self, values: Values) {
        if self.history.len() == MAX_UNDO {
            self.history.pop_front();
        }
        self.history.push_back((values, self.preset));
    }

    pub fn undo(&mut self) {
        if let Some((values, preset)) = self.history.pop_back() {
            self.morph(values, preset);
        }
    }

    pub fn scrub(&mut self, seconds: f32) {
        self.pending_scrub += seconds;
    }

    /// `flow` is how fast time runs, and `pace` how fast the picture follows the dials.
    pub fn advance(&mut self, creature: &Creature, dt: f32, flow: f32, pace: f32) {
        for ((follower, value), parameter) in
            self.followers.iter_mut().zip(self.values).zip(&creature.parameters)
        {
            follower.follow(value, parameter.span(), self.lag, dt * pace);
        }
        let scrubbed = self.pending_scrub * approach(dt * pace, HAND_LAG);
        self.pending_scrub -= scrubbed;
        // The time dial takes over from the flow, or turning it backward would only slow the clock.
        let flowed = (dt * flow - scrubbed.abs()).max(0.0);
        let seconds = f64::from(flowed) * creature.rate(&self.shown())
            + f64::from(scrubbed) * creature.rate(&creature.defaults());
        self.clock =
            (self.clock + seconds * creature.clock.speed).rem_euclid(creature.clock.period);
    }

    pub fn reframe(&mut self, dt: f32) {
        if let Some((_, Some(measured))) = self.measured {
            let extent = self.extent.unwrap_or(measured);
            self.extent = Some(extent.lerp(measured, approach(dt, 0.15)));
        }
    }

    /// The preset last chosen, if no dial reaches it.
    pub fn off_dial_preset(&self, creature: &Creature) -> Option<usize> {
        self.preset.filter(|&preset| !creature.is_on_the_dials(preset))
    }

    /// The preset that the dials stand at exactly.
    pub fn standing_preset(&self, creature: &Creature) -> Option<usize> {
        self.preset.filter(|&preset| creature.preset_values(preset) == self.values)
    }
}

pub fn default_preset(creature: &Creature) -> Option<usize> {
    (0..creature.presets.len())
        .find(|&preset| creature.preset_values(preset) == creature.defaults())
}
