//! All that a visitor can act on, and what each action does to it.

use std::{f32::consts::FRAC_PI_4, sync::Arc};

use glam::{Affine3A, Quat, Vec3};

use super::{
    Layout, Stage,
    dock::Dock,
    follower::{Follower, approach},
    map::Map,
    specimen::{Specimen, default_preset},
};
use crate::{
    content::{Action, Content, Creature, Language, Settings, Values},
    event::Event,
    input::{Pose, Side},
    visit::Placement,
    widget::{Console, DIAL_TRAVEL, Function},
};

/// The creature's size, in octaves: from a hand's width to larger than a room.
const SIZES: (f32, f32) = (-4.2, 2.8);
/// The most that Mutate moves a dial, as a part of its range.
const MUTATION: f32 = 0.4;
const SECONDS_PER_RADIAN: f32 = 0.8;
const TICKS_PER_TRAVEL: f32 = 24.0;
const CALM_PACE: f32 = 0.5;
/// The lag of the rotation and the scale, which buttons change in steps.
const HANDLING_LAG_SECONDS: f32 = 0.2;
const CROSSFADE_LAG_SECONDS: f32 = 0.7;

pub struct Gallery {
    pub content: Arc<Content>,
    pub settings: Settings,
    pub language: usize,
    pub specimens: Vec<Specimen>,
    pub current: usize,
    pub map: Map,
    pub layout: Layout,
    /// From a kiosk's room set-up.
    pub placement: Option<Placement>,
    pub console: Console,
    pub dock: Dock,
    /// The last pose known.
    pub head: Pose,
    pub at_desk: bool,
    pub now: f64,
    pub is_paused: bool,
    /// How far the time dial has been turned, in radians.
    pub time_dial: f32,
    /// As the visitor has turned the creature, in radians, and scaled it, in octaves.
    pub turn: f32,
    pub size: f32,
    shown_turn: Follower,
    shown_size: Follower,
    /// From 0 when time has stopped to 1 when it runs.
    flow: f32,
    /// From 0 to 1 in calm mode.
    pub calm: Follower,
    pub events: Vec<Event>,
}

impl Gallery {
    pub fn new(content: Arc<Content>, current: usize, preset: Option<usize>) -> Self {
        let head = Pose { position: Vec3::new(0.0, 1.6, 1.8), rotation: Quat::IDENTITY };
        let specimens = content.creatures.iter().enumerate().map(|(index, creature)| {
            Specimen::new(creature, preset.filter(|_| index == current), index == current)
        });
        Self {
            settings: content.settings.clone(),
            language: content.words.find(&content.settings.language).unwrap_or_default(),
            specimens: specimens.collect(),
            current,
            map: Map::new(&content.creatures[current]),
            layout: Layout::for_visitor(head, None, false),
            placement: None,
            console: Console::new(&content.creatures, current, Affine3A::IDENTITY),
            dock: Dock::new(head.position, Affine3A::IDENTITY),
            head,
            at_desk: false,
            now: 0.0,
            is_paused: false,
            time_dial: 0.0,
            turn: 0.0,
            size: 0.0,
            shown_turn: Follower::at(0.0),
            shown_size: Follower::at(0.0),
            flow: 1.0,
            calm: Follower::at(content.settings.calm.into()),
            events: Vec::new(),
            content,
        }
    }

    pub fn reload(&mut self, content: Arc<Content>) {
        let current = content.creature(&self.creature().id).unwrap_or(0);
        let specimens = content.creatures.iter().enumerate().map(|(index, creature)| {
            let mut specimen = Specimen::new(creature, None, index == current);
            if let Ok(old) = self.content.creature(&creature.id) {
                specimen.inherit(creature, &self.content.creatures[old], &self.specimens[old]);
            }
            specimen
        });
        self.specimens = specimens.collect();
        self.language = content.words.find(self.words().code).unwrap_or_default();
        self.console = Console::new(&content.creatures, current, self.console.world_from_console);
        (self.map, self.current) = (Map::new(&content.creatures[current]), current);
        self.content = content;
    }

    pub fn creature(&self) -> &Creature {
        &self.content.creatures[self.current]
    }

    pub fn specimen(&self) -> &Specimen {
        &self.specimens[self.current]
    }

    pub fn specimen_mut(&mut self) -> &mut Specimen {
        &mut self.specimens[self.current]
    }

    pub fn words(&self) -> Language<'_> {
        self.content.words.language(self.language)
    }

    /// The stage as the visitor has turned and scaled it.
    pub fn stage(&self) -> Stage {
        let stage = self.layout.stage;
        Stage {
            yaw: stage.yaw + self.shown_turn.value,
            zoom: self.shown_size.value.exp2(),
            ..stage
        }
    }

    pub fn world_from_formula(&self) -> Option<Affine3A> {
        Some(self.stage().world_from_formula(self.creature(), self.specimen().extent?))
    }

    /// The framing holds still while the creature is sculpted, or it would slip from the hand.
    pub fn advance(&mut self, dt: f32, is_stopped: bool, is_sculpted: bool) {
        self.calm.follow(self.settings.calm.into(), 1.0, 1.0, dt);
        let pace = 1.0 - (1.0 - CALM_PACE) * self.calm.value;
        self.flow += (f32::from(!is_stopped) - self.flow) * approach(dt, 0.07);
        if is_stopped && self.flow < 0.01 {
            self.flow = 0.0;
        }
        for (index, creature) in self.content.creatures.iter().enumerate() {
            let (specimen, is_current) = (&mut self.specimens[index], index == self.current);
            specimen.advance(creature, dt, self.flow * pace, pace);
            specimen.presence.follow(is_current.into(), 1.0, CROSSFADE_LAG_SECONDS, dt * pace);
            if !(is_current && is_sculpted) {
                specimen.reframe(dt);
            }
        }
        self.shown_turn.follow(self.turn, 1.5, HANDLING_LAG_SECONDS, dt * pace);
        self.shown_size.follow(self.size, 2.0, HANDLING_LAG_SECONDS, dt * pace);
        self.map
            .update(&self.content.creatures[self.current], self.specimens[self.current].shown());
        self.dock.glide(self.console.world_from_console, dt);
    }

    pub fn press(&mut self, button: Function, hand: Option<Side>) {
        let id = self.console.control(button).map(|control| control.id.clone());
        self.events.extend(id.map(|id| Event::Press { id }));
        self.events.push(Event::Tick { hand, strength: 1.0 });
        match button {
            Function::Creature(index) => self.choose_creature(index),
            Function::OffDialPreset => self.step_off_dial_preset(),
            Function::Act(action) => self.act(action),
            Function::Parameter(_) | Function::Time => {}
        }
    }

    pub fn act(&mut self, action: Action) {
        let count = self.specimens.len();
        match action {
            Action::Nothing | Action::HoldTime => {}
            Action::NextPreset => self.step_preset(1, false),
            Action::PreviousPreset => self.step_preset(-1, false),
            Action::NextAnimal => self.step_preset(1, true),
            Action::PreviousAnimal => self.step_preset(-1, true),
            Action::NextCreature => self.choose_creature((self.current + 1) % count),
            Action::PreviousCreature => self.choose_creature((self.current + count - 1) % count),
            Action::Pause => self.is_paused = !self.is_paused,
            Action::Mutate => self.mutate(),
            Action::Reset => {
                (self.turn, self.size) = (0.0, 0.0);
                self.morph_to(self.creature().defaults(), default_preset(self.creature()));
            }
            Action::Undo => self.announcing(Specimen::undo),
            Action::Turn => self.handle(FRAC_PI_4, 0.0),
            Action::Enlarge => self.handle(0.0, 0.7),
            Action::Shrink => self.handle(0.0, -0.7),
            Action::NextLanguage => self.choose_language(self.language + 1),
            Action::SummonConsole => self.bring_console(self.head.yaw()),
        }
    }

    pub fn choose_creature(&mut self, index: usize) {
        if index != self.current {
            self.current = index;
            self.map = Map::new(self.creature());
            self.console =
                Console::new(&self.content.creatures, index, self.console.world_from_console);
            self.events.push(Event::Creature { name: self.creature().id.clone() });
        }
    }

    pub fn choose_language(&mut self, index: usize) {
        self.language = index % self.content.words.languages().len();
        self.events.push(Event::Language { name: self.words().code.to_owned() });
    }

    pub fn choose_cell(&mut self, index: usize) {
        if let Some(cell) = self.map.cells.get(index) {
            self.morph_to(cell.values, cell.preset.or(self.specimen().preset));
        }
    }

    pub fn bring_console(&mut self, yaw: f32) {
        self.layout.place_console(&mut self.console, self.head, yaw);
        self.dock = Dock::new(self.head.position, self.dock.drawn);
    }

    pub fn handle(&mut self, radians: f32, octaves: f32) {
        self.turn += radians;
        self.size = (self.size + octaves).clamp(SIZES.0, SIZES.1);
    }

    pub fn turn_dial(&mut self, dial: Function, radians: f32, hand: Option<Side>) {
        let (from, to, is_landmark) = match dial {
            Function::Parameter(index) => {
                let (creature, before) = (self.creature(), self.specimen().values[index]);
                let parameter = &creature.parameters[index];
                let after = parameter.clamp(before + radians / DIAL_TRAVEL * parameter.span());
                let presets =
                    (0..creature.presets.len()).map(|it| creature.preset_values(it)[index]);
                let is_reached =
                    |mark: f32| mark != before && (mark - before) * (mark - after) <= 0.0;
                let is_landmark = presets.chain([parameter.min, parameter.max]).any(is_reached);
                let fractions = [before, after].map(|value| parameter.fraction(value));
                if after != before {
                    self.map.note_turned(index);
                    self.set_value(index, after);
                }
                (fractions[0], fractions[1], is_landmark)
            }
            _ => {
                let before = self.time_dial;
                self.time_dial = (before + radians).rem_euclid(std::f32::consts::TAU);
                self.specimen_mut().scrub(radians * SECONDS_PER_RADIAN);
                (before / DIAL_TRAVEL, (before + radians) / DIAL_TRAVEL, false)
            }
        };
        if is_landmark || (from * TICKS_PER_TRAVEL).floor() != (to * TICKS_PER_TRAVEL).floor() {
            self.events.push(Event::Tick { hand, strength: if is_landmark { 0.8 } else { 0.3 } });
        }
    }

    pub fn set_value(&mut self, index: usize, value: f32) {
        let parameter = &self.creature().parameters[index];
        let (id, value) = (parameter.id.clone(), parameter.clamp(value));
        if value != self.specimen().values[index] && value.is_finite() {
            self.specimen_mut().set(index, value);
            self.events.push(Event::Value { id, value });
        }
    }

    fn step_preset(&mut self, step: isize, is_dials_only: bool) {
        let creature = self.creature();
        let count = creature.presets.len() as isize;
        let from = self.specimen().preset.map_or(if step > 0 { -1 } else { 0 }, |it| it as isize);
        let mut onward = (1..=count).map(|steps| (from + steps * step).rem_euclid(count) as usize);
        if let Some(preset) = onward.find(|&it| !is_dials_only || creature.is_on_the_dials(it)) {
            self.morph_to(creature.preset_values(preset), Some(preset));
        }
    }

    fn step_off_dial_preset(&mut self) {
        let (creature, specimen) = (self.creature(), self.specimen());
        let first = specimen.off_dial_preset(creature).map_or(0, |preset| preset + 1);
        match (first..creature.presets.len()).find(|&preset| !creature.is_on_the_dials(preset)) {
            Some(preset) => self.morph_to(creature.preset_values(preset), Some(preset)),
            None => self.morph_to(creature.defaults(), default_preset(creature)),
        }
    }

    /// Parameters that have no dial go back to their defaults.
    fn mutate(&mut self) {
        let mut rng = fastrand::Rng::with_seed(self.now.to_bits());
        let (before, mut values) = (self.specimen().values, self.creature().defaults());
        for (index, parameter) in self.creature().dials() {
            let reach = MUTATION * parameter.span();
            let [low, high] = [-reach, reach].map(|change| parameter.clamp(before[index] + change));
            values[index] = parameter.clamp(low + rng.f32() * (high - low));
        }
        let preset = self.specimen().preset;
        self.morph_to(values, preset.filter(|&preset| self.creature().is_on_the_dials(preset)));
    }

    fn morph_to(&mut self, values: Values, preset: Option<usize>) {
        self.announcing(|specimen| specimen.morph_to(values, preset));
    }

    /// Arriving at another preset is one event. Any other change is one for each value.
    fn announcing(&mut self, change: impl FnOnce(&mut Specimen)) {
        let (creature, specimen) =
            (&self.content.creatures[self.current], &mut self.specimens[self.current]);
        let (values, preset) = (specimen.values, specimen.preset);
        change(specimen);
        if let Some(chosen) = specimen.preset.filter(|_| specimen.preset != preset) {
            self.events.push(Event::Preset { name: creature.presets[chosen].name.clone() });
            if specimen.standing_preset(creature).is_some() {
                return;
            }
        }
        let changed = creature
            .parameters
            .iter()
            .zip(specimen.values)
            .zip(values)
            .filter(|((_, a), b)| a != b);
        self.events
            .extend(changed.map(|((it, value), _)| Event::Value { id: it.id.clone(), value }));
    }
}
