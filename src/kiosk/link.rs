//! What passes between the supervisor and its children: JSON Lines, on their standard streams.

use std::{
    io::{self, Write},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::fault::Fault;
use crate::{
    content::Settings,
    event::Event,
    exhibit::view::Glimpse,
    visit::{Order, Progress},
};

/// Half an hour of a dial's events at 90 Hz.
const MAX_QUEUED_LINES: usize = 160_000;
const CONGESTED_LINES: usize = 64;

#[derive(Serialize, Deserialize)]
pub enum Instruction {
    Order(Order),
    Settings(Settings),
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Event(Event),
    Pulse(Pulse),
    Glimpse(Box<Glimpse>),
    /// The fault is raised with this detail, or cleared if there is none.
    Fault(Fault, Option<String>),
}

/// Sent from the frame loop, so silence means a hang.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Pulse {
    pub progress: Progress,
    /// Since the last pulse.
    pub frames: u64,
    pub missed_frames: u64,
    pub points: u32,
}

/// From the wall screen's process.
#[derive(Serialize, Deserialize)]
pub enum WallReport {
    /// It has a display, and is silent while it compiles. The reply is a [`WallView`].
    Connected,
    /// It is drawing. The reply is a [`WallView`], and no other `Frame` is sent before that.
    Frame,
    Key(String),
    /// Staff have asked the kiosk to stop.
    Stop,
}

/// What the wall screen shows.
#[derive(Serialize, Deserialize)]
pub struct WallView {
    /// The visit. Without one the wall shows the tour, with `settings` and `banner_key`.
    pub glimpse: Option<Glimpse>,
    pub settings: Settings,
    pub banner_key: String,
    pub faults: Vec<String>,
    /// Each key's name and label.
    pub key_help: Vec<[String; 2]>,
    pub headset_point_count: u32,
}

/// Returns a child process's messages from the supervisor. `on_close` runs when they end.
pub fn connect_to_supervisor<T: DeserializeOwned + Send + 'static>(
    on_close: impl FnOnce() + Send + 'static,
) -> io::Result<Receiver<T>> {
    // A frozen process would not notice that its supervisor has been killed.
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;

    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let messages = serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter();
        drop(messages.map_while(Result::ok).try_for_each(|message| sender.send(message)));
        on_close();
    });
    Ok(receiver)
}

/// Writes on a thread of its own, so a reader that has stalled or left holds up nothing.
pub struct Outbox<T> {
    lines: Sender<T>,
    queued_count: Arc<AtomicUsize>,
    writer: JoinHandle<()>,
}

impl<T: Serialize + Send + 'static> Outbox<T> {
    pub fn new(stream: impl Write + Send + 'static) -> Self {
        Self::with_header(stream, None::<()>)
    }

    /// Writes `header`, if there is one, as the first line.
    pub fn with_header(
        mut stream: impl Write + Send + 'static,
        header: Option<impl Serialize + Send + 'static>,
    ) -> Self {
        let ((lines, queue), queued_count) = (mpsc::channel(), Arc::new(AtomicUsize::new(0)));
        let writer_count = queued_count.clone();
        let writer = thread::spawn(move || {
            if let Some(line) = header.and_then(|header| serde_json::to_string(&header).ok()) {
                drop(stream.write_all((line + "\n").as_bytes()));
            }
            let mut lines = queue.iter().filter_map(|line: T| {
                writer_count.fetch_sub(1, Ordering::Relaxed);
                serde_json::to_string(&line).ok()
            });
            drop(lines.try_for_each(|line| stream.write_all((line + "\n").as_bytes())));
        });
        Self { lines, queued_count, writer }
    }

    /// Drops `line` if `MAX_QUEUED_LINES` are waiting.
    pub fn send(&self, line: T) {
        if self.queued_count.load(Ordering::Relaxed) < MAX_QUEUED_LINES {
            self.queued_count.fetch_add(1, Ordering::Relaxed);
            drop(self.lines.send(line));
        }
    }

    /// Whether the reader has fallen behind, so that periodic lines should be skipped.
    pub fn is_congested(&self) -> bool {
        self.queued_count.load(Ordering::Relaxed) > CONGESTED_LINES
    }

    /// Gives the last lines a moment to leave.
    pub fn close(self) {
        drop(self.lines);
        let (done, wait) = mpsc::channel();
        thread::spawn(move || done.send(self.writer.join()));
        drop(wait.recv_timeout(std::time::Duration::from_millis(500)));
    }
}
