//! Passes the reports of the headset's process to the desk, and decides when it restarts.

use std::{
    io,
    process::ChildStdin,
    time::{Duration, Instant},
};

use super::process::{ChildLog, Exit, HEARTBEAT_TIMEOUT, Line, Worker};
use crate::{
    event::{Event, Timed},
    kiosk::{
        desk::SharedDesk,
        link::{Outbox, Report},
        records::Cause,
    },
};

/// A process that runs for this long resets the failure count.
const HEALTHY_UPTIME: Duration = Duration::from_secs(60);

pub struct ExhibitWorker {
    desk: SharedDesk,
    printer: Option<Outbox<Timed>>,
    /// The origin of printed events' times, which does not change with a restart.
    start_time: Instant,
    /// These three describe the current process.
    spawn_time: Option<Instant>,
    has_drawn: bool,
    log: ChildLog,
    back_off: BackOff,
}

impl ExhibitWorker {
    pub fn new(desk: SharedDesk, prints_events: bool) -> Self {
        Self {
            desk,
            printer: prints_events.then(|| Outbox::new(io::stdout())),
            start_time: Instant::now(),
            spawn_time: None,
            has_drawn: false,
            log: ChildLog::default(),
            back_off: BackOff::default(),
        }
    }

    pub fn flush_events(self) {
        self.printer.into_iter().for_each(Outbox::close);
    }

    fn print_event(&self, event: Event) {
        if let Some(printer) = &self.printer {
            printer.send(Timed { t: self.start_time.elapsed().as_secs_f64(), event });
        }
    }
}

impl Worker for ExhibitWorker {
    type Report = Report;
    const STOP_TIMEOUT: Duration = Duration::from_millis(3500);

    fn attach(&mut self, stdin: ChildStdin, process_id: u32) {
        let content = Some(self.desk.lock().get_content_snapshot());
        self.spawn_time = Some(Instant::now());
        self.desk.lock().meet(Outbox::with_header(stdin, content));
        log::info!("the exhibit is process {process_id}");
    }

    fn handle_line(&mut self, line: Line<Report>) {
        match line {
            Line::Text(text) => self.log.write_line("exhibit", text),
            Line::Report(Report::Event(event)) => {
                if matches!(event, Event::Xr { .. }) {
                    self.log.allow_repeats();
                }
                self.desk.lock().hear(Report::Event(event.clone()));
                self.print_event(event);
            }
            Line::Report(report) => {
                self.has_drawn |= matches!(report, Report::Pulse(pulse) if pulse.frames > 0);
                self.desk.lock().hear(report);
            }
        }
    }

    fn get_timeout(&self) -> Duration {
        self.back_off.get_timeout()
    }

    fn detach(&mut self) {
        self.desk.lock().dismiss();
    }

    fn handle_exit(&mut self, exit: Exit) -> Duration {
        let cause = match exit {
            Exit::Stopped => Cause::Stopped,
            Exit::Hung(_) => Cause::Hung,
            Exit::Ended(status) if status.success() => Cause::Exited,
            Exit::Ended(_) | Exit::SpawnFailed(_) => Cause::Crashed,
        };
        if cause != Cause::Stopped {
            self.print_event(Event::Xr { state: "lost".into() });
        }
        self.desk.lock().part(cause, self.log.describe_exit(&exit));
        self.log.allow_repeats();
        let uptime = self.spawn_time.take().map(|time| time.elapsed()).unwrap_or_default();
        self.back_off.record_exit(cause, std::mem::take(&mut self.has_drawn), uptime)
    }
}

#[derive(Default)]
struct BackOff {
    failure_count: u32,
    /// Consecutive processes that hung before their first frame: the machine may only be slow.
    slow_start_count: u32,
}

impl BackOff {
    /// Returns the delay before the restart. It stays short for a process that drew frames.
    fn record_exit(&mut self, cause: Cause, has_drawn: bool, uptime: Duration) -> Duration {
        let is_slow_start = cause == Cause::Hung && !has_drawn;
        self.slow_start_count = if is_slow_start { (self.slow_start_count + 1).min(4) } else { 0 };
        let max_count = if has_drawn { 3 } else { 7 };
        self.failure_count =
            if uptime >= HEALTHY_UPTIME { 0 } else { (self.failure_count + 1).min(max_count) };
        Duration::from_millis(250 << self.failure_count)
    }

    fn get_timeout(&self) -> Duration {
        HEARTBEAT_TIMEOUT * self.slow_start_count.max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_doubles_up_to_a_limit_and_a_healthy_uptime_resets_it() {
        let mut back_off = BackOff::default();
        let mut get_delay = |has_drawn, seconds| {
            let uptime = Duration::from_secs(seconds);
            back_off.record_exit(Cause::Crashed, has_drawn, uptime).as_secs_f32()
        };
        let delays = [(); 8].map(|()| get_delay(false, 1));
        assert_eq!(delays, [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 32.0]);
        assert_eq!(get_delay(true, 5), 2.0);
        assert_eq!(get_delay(true, 600), 0.25);
    }

    #[test]
    fn a_machine_too_slow_to_start_in_time_gets_longer() {
        let mut back_off = BackOff::default();
        let mut get_timeout = |has_drawn| {
            back_off.record_exit(Cause::Hung, has_drawn, HEARTBEAT_TIMEOUT);
            back_off.get_timeout().as_secs()
        };
        assert_eq!([(); 5].map(|()| get_timeout(false)), [15, 30, 45, 60, 60]);
        assert_eq!(get_timeout(true), 15);
    }
}
