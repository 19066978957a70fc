//! Decides what the ghost hand shows a newcomer: one thing at a time, until they have done it.

use crate::event::Event;

/// Seconds of doing nothing before the first lesson, and before each later one.
const FIRST_WAIT: f32 = 1.5;
const LATER_WAIT: f32 = 6.0;
/// A lesson that is not taken up gives way to the next after this long.
const PATIENCE: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lesson {
    Dial,
    Preset,
    Sculpt,
}

#[derive(Clone, Debug)]
pub struct Coach {
    remaining: Vec<Lesson>,
    /// Seconds that the first of them has been on show; negative before it starts.
    shown_for: f32,
}

impl Coach {
    pub fn new() -> Self {
        Self {
            remaining: vec![Lesson::Dial, Lesson::Preset, Lesson::Sculpt],
            shown_for: -FIRST_WAIT,
        }
    }

    pub fn update(&mut self, events: &[Event], is_on_a_dial: bool, is_busy: bool, dt: f32) {
        self.shown_for += dt;
        let done = events.iter().filter_map(|event| match event {
            Event::Value { .. } if is_on_a_dial => Some(Lesson::Dial),
            Event::Preset { .. } => Some(Lesson::Preset),
            Event::Sculpt { .. } => Some(Lesson::Sculpt),
            _ => None,
        });
        let is_ignored =
            |_: &Lesson| self.shown_for > PATIENCE && self.remaining[0] != Lesson::Dial;
        for lesson in done.chain(self.remaining.first().copied().filter(is_ignored)) {
            self.remaining.retain(|&it| it != lesson);
            self.shown_for = -LATER_WAIT;
        }
        if is_busy {
            self.shown_for = self.shown_for.min(-FIRST_WAIT);
        }
    }

    /// With the seconds that it has been on show.
    pub fn lesson(&self) -> Option<(Lesson, f32)> {
        Some((*self.remaining.first()?, self.shown_for)).filter(|_| self.shown_for > 0.0)
    }
}
