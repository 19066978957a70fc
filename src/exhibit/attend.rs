//! The exhibit in a kiosk, where the visit says who may work it and when it starts afresh.

use std::mem;

use super::{Exhibit, coach::Coach, visit::Visit};
use crate::{
    event::Event,
    input::Input,
    visit::{Order, Phase, Progress},
};

impl Exhibit {
    /// `None` outside a kiosk.
    pub fn progress(&self) -> Option<Progress> {
        self.visit.as_ref().map(|visit| visit.progress)
    }

    /// Whether there is a room set-up that must be done again.
    pub fn is_placement_stale(&self) -> bool {
        let placement = self.visit.as_ref().and_then(|visit| visit.rules.placement);
        placement.is_some_and(|placement| placement.stale)
    }

    /// Lays the room out again and restarts the turn, if the headset has only now reached a head.
    pub(super) fn follow_handover(&mut self, input: &Input) {
        let is_open = self.has_visitor && self.visit.as_ref().is_none_or(Visit::is_open);
        if is_open && self.handover.detect_handover(input) {
            (self.has_visitor, self.coach) = (false, Coach::new());
            self.visit.iter_mut().for_each(Visit::restart_turn);
        }
    }

    pub(super) fn attend(&mut self, mut input: Input) -> Vec<Event> {
        let mut visit = self.visit.take().unwrap_or_default();
        let elapsed = if self.has_started { (input.t - self.gallery.now).max(0.0) } else { 0.0 };
        let was_paused = visit.progress.paused;
        input.staff.drain(..).for_each(|order| visit.obey(order));
        visit.update(&input, elapsed);
        let mut events = mem::take(&mut visit.events);
        if mem::take(&mut visit.is_spent) {
            self.start_afresh();
            events.push(self.state());
        }
        if visit.progress.paused != was_paused {
            self.gallery.is_paused = visit.progress.paused;
        }
        self.gallery.placement = visit.get_placement();

        let is_setting_up = visit.progress.phase == Phase::SetUp;
        if !visit.is_open() && !is_setting_up {
            input.absent = true;
            // Without a head the room stays as it was laid out.
            input.head.take_if(|_| visit.progress.phase.is_visit());
        }
        let dials = |this: &Self| (this.gallery.specimen().values, this.gallery.time_dial);
        let before = dials(self);
        events.extend(self.play(input));
        if visit.is_open() && !visit.has_turned_a_dial && dials(self) != before {
            visit.has_turned_a_dial = self.dial_in_use().is_some();
            events.extend(visit.has_turned_a_dial.then_some(Event::FirstDial));
        }
        if is_setting_up && events.iter().any(|event| matches!(event, Event::Grab { .. })) {
            visit.obey(Order::Mark);
        }
        self.visit = Some(visit);
        events
    }

    /// Only the staff's settings stay.
    fn start_afresh(&mut self) {
        let settings = self.gallery.settings.clone();
        let old = mem::replace(self, Self::new(self.content().clone(), 0, None));
        self.apply(settings);
        self.gallery.calm = old.gallery.calm;
    }
}
