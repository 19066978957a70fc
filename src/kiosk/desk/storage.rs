//! What the desk and the recorder exchange.

use std::{mem, thread::Thread, time::Instant};

use super::Desk;
use crate::kiosk::{
    fault::{self, Fault, FaultStatus},
    records::{Row, VisitRow},
    switches::Switches,
};

impl Desk {
    /// Whether the recorder has tried to store every change.
    pub fn is_synchronized(&self) -> bool {
        self.changed_at.is_none()
    }

    pub(in crate::kiosk) fn take_new_rows(&mut self) -> Vec<Row> {
        mem::take(&mut self.new_rows)
    }

    pub(in crate::kiosk) fn get_switches(&self) -> Switches {
        self.switches.clone()
    }

    pub(in crate::kiosk) fn restore_switches(&mut self, stored: Switches) {
        self.switch(self.switches.clone().merge(stored));
        if let Some(detail) = self.switches.load_error.clone() {
            let text = fault::SWITCHES_UNREADABLE;
            self.raise_fault(FaultStatus { kind: Fault::RoomSetUp, text, detail });
        }
    }

    /// `switches` and `visits` are what the recorder has handled. The desk may have changed since.
    pub(in crate::kiosk) fn finish_synchronization(
        &mut self,
        switches: &Switches,
        visits: Vec<VisitRow>,
    ) {
        self.visits = visits;
        self.visits.extend(self.new_rows.iter().filter_map(Row::as_visit).cloned());
        let is_current = self.new_rows.is_empty() && self.switches == *switches;
        self.changed_at = (!is_current).then(Instant::now);
    }

    pub(super) fn wake_recorder(&mut self) {
        self.changed_at.get_or_insert_with(Instant::now);
        self.recorder_thread.iter().for_each(Thread::unpark);
    }
}
