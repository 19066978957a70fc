//! The running exhibit, with all who listen to it. It outlives sessions, windows and devices.

use std::{
    io::{self, Write},
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use anyhow::Result;

use crate::{
    event::{Event, Timed},
    exhibit::Exhibit,
    input::Input,
    scene::Scene,
};

/// A device or a calibration that the host has lost, while the exhibit goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HostFault {
    /// The runtime cannot locate the play area's floor.
    Floor,
    /// The play area has moved by an unknown amount, so the room set-up no longer holds.
    RoomMoved,
}

/// Follows the show: to print it, record it, sound it or mirror it.
pub trait Listener: Send {
    /// May add to the input, before the exhibit sees it.
    fn input(&mut self, _input: &mut Input) -> Result<()> {
        Ok(())
    }

    fn events(&mut self, _t: f64, _events: &[Event], _exhibit: &Exhibit) -> Result<()> {
        Ok(())
    }

    fn scene(&mut self, _scene: &Scene, _exhibit: &Exhibit, _points: u32) {}

    /// A frame has gone to the headset, `missed` refreshes late.
    fn frame(&mut self, _points: u32, _missed: u64) {}

    /// `fault` has been raised with `detail`, or cleared if that is `None`.
    fn update_fault(&mut self, _fault: HostFault, _detail: Option<&str>) {}
}

pub struct Show {
    pub exhibit: Exhibit,
    pub listeners: Vec<Box<dyn Listener>>,
    /// Set from anywhere to end the show.
    pub stop: Arc<AtomicBool>,
    /// Set once the last event has been announced.
    pub has_ended: Arc<AtomicBool>,
    /// Seconds after which it ends by itself.
    pub length: Option<f64>,
    prints_events: bool,
    was_placement_stale: bool,
    started: Instant,
    t: f64,
}

impl Show {
    pub fn new(exhibit: Exhibit) -> Self {
        Self {
            exhibit,
            listeners: Vec::new(),
            stop: Arc::default(),
            has_ended: Arc::default(),
            length: None,
            prints_events: false,
            was_placement_stale: false,
            started: Instant::now(),
            t: 0.0,
        }
    }

    /// Seconds since it began.
    pub fn clock(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    pub fn is_over(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
            || self.length.is_some_and(|length| self.clock() >= length)
    }

    pub fn step(&mut self, mut input: Input) -> Result<Vec<Event>> {
        self.listeners.iter_mut().try_for_each(|listener| listener.input(&mut input))?;
        self.t = input.t;
        let events = self.exhibit.update(input);
        self.announce(&events)?;
        let is_stale = self.exhibit.is_placement_stale();
        if mem::replace(&mut self.was_placement_stale, is_stale) != is_stale {
            let detail = "the runtime moved its origin, and did not report by how much";
            self.update_fault(HostFault::RoomMoved, is_stale.then_some(detail));
        }
        Ok(events)
    }

    pub fn announce(&mut self, events: &[Event]) -> Result<()> {
        self.listeners
            .iter_mut()
            .try_for_each(|listener| listener.events(self.t, events, &self.exhibit))
    }

    pub fn share(&mut self, scene: &Scene, points: u32) {
        self.listeners.iter_mut().for_each(|listener| listener.scene(scene, &self.exhibit, points));
    }

    pub fn count_frame(&mut self, points: u32, missed: u64) {
        self.listeners.iter_mut().for_each(|listener| listener.frame(points, missed));
    }

    pub fn update_fault(&mut self, fault: HostFault, detail: Option<&str>) {
        self.listeners.iter_mut().for_each(|listener| listener.update_fault(fault, detail));
    }

    /// The state is the last event of all. A second call does nothing.
    pub fn end(&mut self) -> Result<()> {
        if !self.has_ended.load(Ordering::Relaxed) {
            self.announce(&[self.exhibit.state()])?;
            self.has_ended.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    pub fn print_events(&mut self) {
        self.prints_events = true;
        self.listeners.push(Box::new(Printer));
    }

    /// The dials as they stand, to paste into the manifest. It keeps out from among the events.
    pub fn print_preset(&self) {
        let Event::State(state) = self.exhibit.state() else { return };
        let creatures = self.exhibit.content().creatures.iter();
        for creature in creatures.filter(|creature| creature.id == state.creature) {
            let preset = creature.preset_text(|id| state.values[id]);
            let out: &mut dyn Write =
                if self.prints_events { &mut io::stderr() } else { &mut io::stdout() };
            drop(writeln!(out, "{preset}"));
        }
    }
}

struct Printer;

impl Listener for Printer {
    fn events(&mut self, t: f64, events: &[Event], _: &Exhibit) -> Result<()> {
        for event in events {
            // Standard output flushes at the end of each line.
            writeln!(
                io::stdout(),
                "{}",
                serde_json::to_string(&Timed { t, event: event.clone() })?
            )?;
        }
        Ok(())
    }
}
