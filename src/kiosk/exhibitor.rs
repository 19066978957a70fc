//! The headset's process: the exhibit, taking instructions from the supervisor and reporting to it.

use std::{
    io, mem,
    sync::{Arc, atomic::Ordering, mpsc::Receiver},
};

use anyhow::Result;

use super::{
    fault::Fault,
    link::{self, Instruction, Outbox, Pulse, Report},
};
use crate::{
    event::Event,
    exhibit::Exhibit,
    host::{Drawing, HostFault, Listener, Show, xr},
    input::Input,
    sound::Player,
    visit::Phase,
};

/// Seconds between reports, which is a frame of the wall screen's.
const INTERVAL: f64 = 1.0 / 30.0;

/// Until the show is stopped, or the supervisor closes standard input.
pub fn run(mut show: Show, drawing: Drawing) -> Result<()> {
    let stop = show.stop.clone();
    let instructions = link::connect_to_supervisor(move || stop.store(true, Ordering::Relaxed))?;
    let reports = Arc::new(Outbox::new(io::stdout()));
    let reporter =
        Reporter { instructions, reports: reports.clone(), pulse: Pulse::default(), due: 0.0 };
    show.listeners.push(Box::new(reporter));
    let sound_reports = reports.clone();
    show.listeners.push(Box::new(Player::start(move |detail| {
        sound_reports.send(Report::Fault(Fault::Sound, detail));
    })));
    let outcome = xr::run(None, &mut show, drawing);
    drop(show);
    Arc::into_inner(reports).into_iter().for_each(Outbox::close);
    outcome
}

struct Reporter {
    instructions: Receiver<Instruction>,
    reports: Arc<Outbox<Report>>,
    pulse: Pulse,
    due: f64,
}

impl Listener for Reporter {
    fn input(&mut self, input: &mut Input) -> Result<()> {
        for instruction in self.instructions.try_iter() {
            match instruction {
                Instruction::Order(order) => input.staff.push(order),
                Instruction::Settings(settings) => input.settings = Some(settings),
            }
        }
        Ok(())
    }

    fn events(&mut self, t: f64, events: &[Event], exhibit: &Exhibit) -> Result<()> {
        events.iter().for_each(|event| self.reports.send(Report::Event(event.clone())));
        // The display's clock may jump either way between sessions.
        let is_due = t >= self.due || t < self.due - 1.0;
        // A stalled supervisor must find every event still queued. The frame counts accumulate.
        if is_due && !self.reports.is_congested() {
            self.due = (self.due + INTERVAL).clamp(t, t + INTERVAL);
            let progress = exhibit.progress().unwrap_or_default();
            let pulse = Pulse { progress, ..mem::take(&mut self.pulse) };
            if pulse.frames > 0 && !matches!(progress.phase, Phase::Attract | Phase::Closed) {
                self.reports.send(Report::Glimpse(Box::new(exhibit.glimpse())));
            }
            self.reports.send(Report::Pulse(pulse));
        }
        Ok(())
    }

    fn update_fault(&mut self, fault: HostFault, detail: Option<&str>) {
        let fault = match fault {
            HostFault::Floor => Fault::Floor,
            HostFault::RoomMoved => Fault::RoomSetUp,
        };
        self.reports.send(Report::Fault(fault, detail.map(str::to_owned)));
    }

    fn frame(&mut self, points: u32, missed: u64) {
        self.pulse.frames += 1;
        self.pulse.missed_frames += missed;
        self.pulse.points = points;
    }
}
