//! Runs a child process under a watchdog, and restarts it whenever it ends.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
    iter, mem,
    process::{ChildStdin, Command, ExitStatus, Stdio},
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use serde::de::DeserializeOwned;

/// A process that sends no report for this long has hung.
pub const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(15);
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// A longer gap between polls means that the supervisor itself was suspended or blocked. The
/// excess does not count against the child, whose reports went unread.
const MAX_POLL_GAP: Duration = Duration::from_secs(1);
const MAX_LINES_AFTER_EXIT: usize = 1000;
const MAX_LINE_CHARS: usize = 500;
const RECENT_LINE_COUNT: usize = 50;

/// The supervisor's side of one kind of child process.
pub trait Worker {
    type Report: DeserializeOwned + Send + 'static;
    /// The time from [`detach`](Self::detach) until the process is killed.
    const STOP_TIMEOUT: Duration;

    /// A new process has started.
    fn attach(&mut self, stdin: ChildStdin, process_id: u32);

    fn handle_line(&mut self, line: Line<Self::Report>);

    /// Returns how long the process may now go without a report.
    fn get_timeout(&self) -> Duration;

    /// Asks the process to end, by closing its standard input.
    fn detach(&mut self);

    /// Returns the delay before the restart.
    fn handle_exit(&mut self, exit: Exit) -> Duration;
}

/// A line of the child's output. Runtimes and drivers print there too.
pub enum Line<R> {
    Report(R),
    Text(String),
}

pub enum Exit {
    /// The kiosk is stopping.
    Stopped,
    /// The process was killed after this timeout.
    Hung(Duration),
    Ended(ExitStatus),
    SpawnFailed(io::Error),
}

/// Returns when `stop` is set and the process has ended.
pub fn supervise(worker: &mut impl Worker, mut command: Command, stop: &AtomicBool) {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let is_stopped = || stop.load(Ordering::Relaxed);
    while !is_stopped() {
        let exit = run_process(worker, &mut command, is_stopped).unwrap_or_else(Exit::SpawnFailed);
        let restart_time = Instant::now() + worker.handle_exit(exit);
        while Instant::now() < restart_time && !is_stopped() {
            thread::sleep(POLL_INTERVAL);
        }
    }
}

fn run_process<W: Worker>(
    worker: &mut W,
    command: &mut Command,
    is_stopped: impl Fn() -> bool,
) -> io::Result<Exit> {
    let mut child = command.spawn()?;
    let (sender, lines) = mpsc::sync_channel(64);
    forward_lines(child.stdout.take().expect("stdout is piped"), sender.clone());
    forward_lines(child.stderr.take().expect("stderr is piped"), sender);
    worker.attach(child.stdin.take().expect("stdin is piped"), child.id());

    let (mut timeout, mut is_stopping) = (worker.get_timeout(), false);
    let (mut elapsed, mut poll_time) = (Duration::ZERO, Instant::now());
    while elapsed < timeout && matches!(child.try_wait(), Ok(None)) {
        if is_stopped() && !mem::replace(&mut is_stopping, true) {
            worker.detach();
            (elapsed, timeout) = (Duration::ZERO, W::STOP_TIMEOUT);
        }
        match lines.recv_timeout(POLL_INTERVAL) {
            Ok(line) => {
                let is_heartbeat = matches!(line, Line::Report(_));
                worker.handle_line(line);
                if is_heartbeat && !is_stopping {
                    (elapsed, timeout) = (Duration::ZERO, worker.get_timeout());
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL_INTERVAL / 10),
        }
        elapsed += mem::replace(&mut poll_time, Instant::now()).elapsed().min(MAX_POLL_GAP);
    }

    let status = child.try_wait().ok().flatten();
    drop(child.kill());
    // A process that is stuck in a driver may not die at once.
    thread::spawn(move || child.wait());
    // Its own children may hold the pipes open.
    let remaining_lines = iter::from_fn(|| lines.recv_timeout(POLL_INTERVAL).ok());
    remaining_lines.take(MAX_LINES_AFTER_EXIT).for_each(|line| worker.handle_line(line));
    Ok(if is_stopped() { Exit::Stopped } else { status.map_or(Exit::Hung(timeout), Exit::Ended) })
}

fn forward_lines<R: DeserializeOwned + Send + 'static>(
    stream: impl Read + Send + 'static,
    sender: SyncSender<Line<R>>,
) {
    let parse_line = |bytes: Vec<u8>| match serde_json::from_slice(&bytes) {
        Ok(report) => Line::Report(report),
        Err(_) => {
            let text = String::from_utf8_lossy(&bytes);
            Line::Text(text.trim_end().chars().take(MAX_LINE_CHARS).collect())
        }
    };
    thread::spawn(move || {
        let mut lines = BufReader::new(stream).split(b'\n').map_while(Result::ok);
        drop(lines.try_for_each(|bytes| sender.send(parse_line(bytes))));
    });
}

/// Copies a child's text to the log without repeats, since each retry prints the same lines.
#[derive(Default)]
pub struct ChildLog {
    recent_lines: VecDeque<String>,
    last_error: Option<String>,
}

impl ChildLog {
    pub fn write_line(&mut self, child_name: &str, text: String) {
        if text.starts_with("error: ") || text.contains("panicked at") {
            self.last_error = Some(text.clone());
        }
        if !text.is_empty() && !self.recent_lines.contains(&text) {
            log::info!("{child_name}: {text}");
            self.recent_lines.truncate(RECENT_LINE_COUNT);
            self.recent_lines.push_front(text);
        }
    }

    pub fn allow_repeats(&mut self) {
        self.recent_lines.clear();
    }

    /// Returns the detail for a fault or a restart record, and forgets the process's last error.
    pub fn describe_exit(&mut self, exit: &Exit) -> String {
        let error = self.last_error.take().map(|text| format!("; {text}")).unwrap_or_default();
        match exit {
            Exit::Stopped => String::new(),
            Exit::Hung(timeout) => format!("silent for {} s", timeout.as_secs()),
            Exit::Ended(status) if status.success() => "it was told to exit".into(),
            Exit::Ended(status) => format!("{status}{error}"),
            Exit::SpawnFailed(error) => format!("cannot start it: {error}"),
        }
    }
}
