//! Tells the wall screen's process what to show, and applies its keys to the desk.

use std::{
    process::ChildStdin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use super::process::{ChildLog, Exit, HEARTBEAT_TIMEOUT, Line, Worker};
use crate::{
    kiosk::{
        desk::{Request, SharedDesk, Status},
        fault::Fault,
        link::{Outbox, WallReport, WallView},
    },
    visit::Phase,
};

/// From [`WallReport::Connected`] to the first heartbeat, while every creature is compiled.
const COMPILE_TIMEOUT: Duration = Duration::from_secs(600);
const RESTART_DELAY: Duration = Duration::from_secs(2);

pub struct WallWorker {
    desk: SharedDesk,
    stop: Arc<AtomicBool>,
    views: Option<Outbox<WallView>>,
    process_id: u32,
    is_compiling: bool,
    log: ChildLog,
}

impl WallWorker {
    pub fn new(desk: SharedDesk, stop: Arc<AtomicBool>) -> Self {
        let log = ChildLog::default();
        Self { desk, stop, views: None, process_id: 0, is_compiling: false, log }
    }

    fn send_view(&self) {
        let (status, glimpse, headset_point_count) = {
            let desk = self.desk.lock();
            (desk.status(), desk.glimpse(), desk.points)
        };
        let banner_key = match () {
            () if status.closed => "ui.closed_about",
            () if status.faults.iter().any(|fault| fault.kind.keeps_visitors_out()) => {
                "ui.back_soon"
            }
            () if status.progress.phase != Phase::Attract => "ui.back_soon",
            () => "ui.invitation",
        };
        let view = WallView {
            glimpse,
            banner_key: banner_key.into(),
            faults: status.faults.iter().map(|fault| fault.text.to_owned()).collect(),
            key_help: list_keys(&status).map(|(key, label, _)| [key.into(), label]).into(),
            settings: status.settings,
            headset_point_count,
        };
        if let Some(views) = &self.views {
            views.send(view);
        }
    }

    fn apply_key(&self, name: &str) {
        let status = self.desk.lock().status();
        let Some((.., request)) = list_keys(&status).into_iter().find(|(key, ..)| *key == name)
        else {
            return;
        };
        let result = self.desk.lock().act(request);
        if let Err(error) = result {
            log::warn!("{error}");
        }
    }
}

impl Worker for WallWorker {
    type Report = WallReport;
    /// It has nothing to save, and a frozen display would block its exit.
    const STOP_TIMEOUT: Duration = Duration::ZERO;

    fn attach(&mut self, stdin: ChildStdin, process_id: u32) {
        let content = Some(self.desk.lock().get_content_snapshot());
        (self.views, self.process_id) = (Some(Outbox::with_header(stdin, content)), process_id);
        self.is_compiling = false;
    }

    fn handle_line(&mut self, line: Line<WallReport>) {
        match line {
            Line::Text(text) => self.log.write_line("wall", text),
            Line::Report(WallReport::Connected) => {
                self.is_compiling = true;
                self.send_view();
            }
            Line::Report(WallReport::Frame) => {
                if std::mem::take(&mut self.is_compiling) {
                    self.desk.lock().clear(Fault::Display);
                    self.log.allow_repeats();
                    log::info!("the wall screen is process {}", self.process_id);
                }
                self.send_view();
            }
            Line::Report(WallReport::Key(name)) => self.apply_key(&name),
            Line::Report(WallReport::Stop) => self.stop.store(true, Ordering::Relaxed),
        }
    }

    fn get_timeout(&self) -> Duration {
        if self.is_compiling { COMPILE_TIMEOUT } else { HEARTBEAT_TIMEOUT }
    }

    fn detach(&mut self) {
        self.views = None;
    }

    fn handle_exit(&mut self, exit: Exit) -> Duration {
        self.detach();
        if !matches!(exit, Exit::Stopped) {
            self.desk.lock().note(Fault::Display, self.log.describe_exit(&exit));
        }
        RESTART_DELAY
    }
}

/// Each key, how things stand, and what it would do.
fn list_keys(status: &Status) -> [(&'static str, String, Request); 11] {
    let switch = |key, name, is_on: bool, request: fn(bool) -> Request| {
        (key, format!("{name}: {}", if is_on { "on" } else { "off" }), request(!is_on))
    };
    let Status { settings, languages, progress, .. } = status;
    let is_spoken = |[code, _]: &[String; 2]| code.eq_ignore_ascii_case(&settings.language);
    let language = languages.iter().position(is_spoken).unwrap_or_default();
    let next = languages[(language + 1) % languages.len()][0].clone();
    [
        ("N", "Next visitor".into(), Request::NextVisitor),
        ("E", format!("Extend by {} min", status.extension_minutes), Request::Extend),
        switch("P", "Pause", progress.paused, Request::Pause),
        switch("U", "No time limit", status.unlimited, Request::Unlimited),
        switch("C", "Calm", settings.calm, Request::Calm),
        switch("S", "Seated", settings.seated, Request::Seated),
        switch("G", "Gaze control", settings.gaze, Request::Gaze),
        ("L", format!("Language: {}", languages[language][1]), Request::Language(next)),
        switch("O", "Out of service", status.closed, Request::Closed),
        switch("R", "Room set-up", progress.phase == Phase::SetUp, Request::SetUp),
        ("Enter", "Next step of the set-up".into(), Request::Mark),
    ]
}
