//! All that the supervisor knows, and all that staff can do. The keys and the page both come here.
//!
//! The wall screen locks the desk for each frame, so nothing here does I/O. The recorder does.

mod storage;

use std::{
    collections::BTreeMap,
    mem,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread::Thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::{
    fault::{Fault, FaultStatus},
    link::{Instruction, Outbox, Report},
    metrics::Metrics,
    records::{Cause, RestartRow, Row, Tally, VisitRow},
    snapshot::Snapshot,
    switches::Switches,
};
use crate::{
    content::{Content, Settings},
    event::Event,
    exhibit::view::Glimpse,
    visit::{Order, Phase, Progress},
};

/// An exhibit that has sent no picture for this long no longer has the wall screen.
const STALE: Duration = Duration::from_secs(1);
/// One that has run for this long has got over its restart.
const SETTLED: Duration = Duration::from_secs(5);
/// A change that the recorder has not handled in this time means that the disk is blocking it.
const DISK_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "action", content = "value", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    NextVisitor,
    Extend,
    Pause(bool),
    Unlimited(bool),
    Calm(bool),
    Seated(bool),
    Gaze(bool),
    Language(String),
    Closed(bool),
    SetUp(bool),
    Mark,
    ForgetRoom,
}

#[derive(Serialize)]
pub struct Status {
    /// The last `xr` state.
    pub headset: String,
    pub progress: Progress,
    pub settings: Settings,
    pub unlimited: bool,
    pub closed: bool,
    pub has_room: bool,
    pub extension_minutes: f64,
    /// Codes, each with the language's own name.
    pub languages: Vec<[String; 2]>,
    pub faults: Vec<FaultStatus>,
}

#[derive(Clone)]
pub struct SharedDesk(Arc<Mutex<Desk>>);

impl SharedDesk {
    pub fn lock(&self) -> MutexGuard<'_, Desk> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Desk {
    pub metrics: Metrics,
    /// In the last frame that the headset drew.
    pub points: u32,
    /// It is unparked after each change that must be stored.
    pub(super) recorder_thread: Option<Thread>,
    content: Arc<Content>,
    content_snapshot: Snapshot,
    switches: Switches,
    /// With when it started.
    exhibit: Option<(Outbox<Instruction>, Instant)>,
    headset: String,
    progress: Progress,
    glimpse: Option<(Box<Glimpse>, Instant)>,
    faults: BTreeMap<Fault, FaultStatus>,
    tally: Option<Tally>,
    visits: Vec<VisitRow>,
    /// Rows that the recorder has not yet taken.
    new_rows: Vec<Row>,
    /// The time of the oldest change that the recorder has not yet handled.
    changed_at: Option<Instant>,
    /// Drawn and missed, since the last restart was recorded.
    frames: [u64; 2],
}

impl Desk {
    pub fn open(content: Arc<Content>) -> Result<SharedDesk> {
        let mut desk = Self {
            metrics: Metrics::new()?,
            points: 0,
            recorder_thread: None,
            switches: Switches::default(),
            visits: Vec::new(),
            new_rows: Vec::new(),
            changed_at: None,
            exhibit: None,
            headset: "waiting".into(),
            progress: Progress::default(),
            glimpse: None,
            faults: BTreeMap::new(),
            tally: None,
            frames: [0; 2],
            content_snapshot: Snapshot::capture(&content.files),
            content,
        };
        desk.record_restart(Cause::Started, format!("version {}", env!("CARGO_PKG_VERSION")));
        Ok(SharedDesk(Arc::new(Mutex::new(desk))))
    }

    pub fn act(&mut self, request: Request) -> Result<()> {
        log::info!("staff: {request:?}");
        let mut switches = self.switches.clone();
        match request {
            Request::NextVisitor => self.order(Order::NextVisitor),
            Request::Extend => self.order(Order::Extend),
            Request::Pause(on) => self.order(Order::Pause(on)),
            Request::SetUp(on) => self.order(Order::SetUp(on)),
            Request::Mark => self.order(Order::Mark),
            Request::Unlimited(on) => switches.unlimited = on,
            Request::Calm(on) => switches.calm = Some(on),
            Request::Seated(on) => switches.seated = Some(on),
            Request::Gaze(on) => switches.gaze = Some(on),
            Request::Closed(on) => switches.closed = on,
            Request::ForgetRoom => {
                (switches.placement, switches.load_error) = (None, None);
                self.clear(Fault::RoomSetUp);
            }
            Request::Language(code) => {
                let words = &self.content.words;
                switches.language = Some(words.language(words.find(&code)?).code.to_owned());
            }
        }
        self.switch(switches);
        Ok(())
    }

    pub fn status(&self) -> Status {
        let languages = self.content.words.languages();
        let mut faults = self.faults.clone();
        if self.changed_at.is_some_and(|time| time.elapsed() > DISK_TIMEOUT) {
            let detail = "the data directory does not respond".into();
            faults.insert(Fault::Storage, Fault::Storage.with_detail(detail));
        }
        Status {
            headset: self.headset.clone(),
            progress: self.progress,
            settings: self.switches.settings(&self.content),
            unlimited: self.switches.rules(&self.content).turn.is_none(),
            closed: self.switches.closed,
            has_room: self.switches.placement.is_some(),
            extension_minutes: self.content.kiosk.extension_minutes,
            languages: languages
                .map(|it| [it.code, it.text("ui.language")].map(Into::into))
                .collect(),
            faults: faults.into_values().collect(),
        }
    }

    /// Returns the visits of `today`, whether they are written or still waiting.
    pub fn get_visits(&self, today: NaiveDate) -> Vec<VisitRow> {
        self.visits.iter().filter(|visit| visit.start.date_naive() == today).cloned().collect()
    }

    /// Returns the content as a child process receives it, in the first line of its input.
    pub fn get_content_snapshot(&self) -> Snapshot {
        self.content_snapshot.clone()
    }

    pub fn glimpse(&self) -> Option<Glimpse> {
        self.glimpse.as_ref().filter(|(_, at)| at.elapsed() < STALE).map(|(it, _)| *it.clone())
    }

    pub fn note(&mut self, fault: Fault, detail: String) {
        self.raise_fault(fault.with_detail(detail));
    }

    pub fn raise_fault(&mut self, fault: FaultStatus) {
        if self.faults.get(&fault.kind) != Some(&fault) {
            log::warn!("{} {}", fault.text, fault.detail);
            self.faults.insert(fault.kind, fault);
        }
    }

    pub fn clear(&mut self, fault: Fault) {
        self.faults.remove(&fault);
    }

    /// The headset's process has started.
    pub fn meet(&mut self, exhibit: Outbox<Instruction>) {
        self.exhibit = Some((exhibit, Instant::now()));
        self.instruct();
    }

    /// Asks it to end. The visit is saved first, since a runtime may hang on the way out.
    pub fn dismiss(&mut self) {
        self.exhibit = None;
        self.record_visit();
    }

    /// It has ended.
    pub fn part(&mut self, cause: Cause, detail: String) {
        self.dismiss();
        (self.progress, self.glimpse, self.headset) = (Progress::default(), None, "lost".into());
        if cause != Cause::Stopped {
            self.note(Fault::Exhibit, detail.clone());
        }
        self.record_restart(cause, detail);
    }

    pub fn hear(&mut self, report: Report) {
        match report {
            Report::Event(event) => self.follow(event),
            Report::Glimpse(glimpse) => self.glimpse = Some((glimpse, Instant::now())),
            Report::Fault(fault, Some(detail)) => self.note(fault, detail),
            Report::Fault(fault, None) => self.clear(fault),
            Report::Pulse(pulse) => {
                self.metrics.count_frames(&pulse);
                self.progress = pulse.progress;
                self.points = if pulse.frames > 0 { pulse.points } else { self.points };
                self.frames = [self.frames[0] + pulse.frames, self.frames[1] + pulse.missed_frames];
                if let Some(tally) = &mut self.tally {
                    tally.seconds = pulse.progress.seconds;
                    tally.missed_frames += pulse.missed_frames;
                }
                let is_settled =
                    self.exhibit.as_ref().is_some_and(|(_, at)| at.elapsed() > SETTLED);
                if pulse.frames > 0 || is_settled {
                    self.clear(Fault::Exhibit);
                }
            }
        }
    }

    fn follow(&mut self, event: Event) {
        self.tally.iter_mut().for_each(|tally| tally.count(&event));
        match event {
            Event::Visit(Progress { phase: Phase::Welcome, .. }) => {
                let language = self.switches.settings(&self.content).language;
                self.tally = Some(Tally::new(self.content.creatures[0].id.clone(), language));
            }
            Event::Visit(progress) if !progress.phase.is_visit() => {
                self.glimpse = None;
                self.record_visit();
            }
            Event::Placed(placement) => {
                // Outside a set-up, a recentre has moved the old placement, which stays invalid.
                if self.switches.placement.is_none() || self.progress.phase == Phase::SetUp {
                    self.clear(Fault::RoomSetUp);
                }
                let placement = Some(placement);
                self.switch(Switches { placement, load_error: None, ..self.switches.clone() });
            }
            Event::Xr { state } => {
                self.faults.retain(|fault, _| !matches!(fault, Fault::Runtime | Fault::Headset));
                let fault = match state.as_str() {
                    "waiting" | "lost" => Some(Fault::Runtime),
                    "no_headset" => Some(Fault::Headset),
                    _ => None,
                };
                self.faults.extend(fault.map(|kind| (kind, kind.with_detail(String::new()))));
                if state == "lost" {
                    self.record_restart(Cause::RuntimeLost, String::new());
                }
                self.headset = state;
            }
            _ => {}
        }
    }

    fn switch(&mut self, switches: Switches) {
        if mem::replace(&mut self.switches, switches) != self.switches {
            self.instruct();
            self.wake_recorder();
        }
    }

    fn instruct(&self) {
        if let Some((exhibit, _)) = &self.exhibit {
            exhibit.send(Instruction::Settings(self.switches.settings(&self.content)));
        }
        self.order(Order::Rules(self.switches.rules(&self.content)));
    }

    fn order(&self, order: Order) {
        self.exhibit.iter().for_each(|(exhibit, _)| exhibit.send(Instruction::Order(order)));
    }

    fn record_visit(&mut self) {
        let Some(tally) = self.tally.take() else { return };
        self.metrics.count_visit(&tally);
        self.visits.push(tally.row());
        self.new_rows.push(Row::Visit(tally.row()));
        self.wake_recorder();
    }

    fn record_restart(&mut self, cause: Cause, detail: String) {
        self.metrics.count_restart(cause);
        let row = RestartRow::new(cause, detail, mem::take(&mut self.frames));
        self.new_rows.push(Row::Restart(row));
        self.wake_recorder();
    }
}
