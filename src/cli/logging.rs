//! The log: on standard error, and for a kiosk in files that rotate.

use std::{
    env,
    io::{self, Write},
    path::Path,
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Sender, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use flexi_logger::{
    Cleanup, Criterion, DeferredNow, ErrorChannel, FileSpec, Logger, LoggerHandle, Naming,
    writers::{FileLogWriter, LogWriter},
};
use log::Record;

const FILE_BYTES: u64 = 1 << 20;
const FILES: usize = 20;
const MAX_QUEUED_LINES: usize = 4096;
/// A blocked console or disk must not keep the program from ending.
const FLUSH_TIMEOUT: Duration = Duration::from_millis(500);

/// The log lasts as long as the handle.
pub fn start() -> Result<LoggerHandle> {
    Ok(logger()?.start()?)
}

/// Logging never blocks the caller: standard error and the files in `folder` each have a thread,
/// and either goes on while the other is blocked or fails.
pub fn start_in(folder: &Path) -> Result<LoggerHandle> {
    let writer = QueuedWriter {
        console: LineQueue::spawn(|line| {
            drop(io::stderr().write_all(format!("{line}\n").as_ref()))
        }),
        file: LineQueue::spawn(create_file_sink(folder)),
    };
    Ok(logger()?.log_to_writer(Box::new(writer)).error_channel(ErrorChannel::DevNull).start()?)
}

fn logger() -> Result<Logger> {
    let filter = env::var("MORPHOSPACE_LOG").unwrap_or("warn,morphospace=info".into());
    let logger =
        Logger::try_with_str(filter).context("set MORPHOSPACE_LOG to a level, such as debug")?;
    Ok(logger.format(plain).panic_if_error_channel_is_broken(false))
}

fn plain(out: &mut dyn io::Write, _: &mut DeferredNow, record: &Record) -> io::Result<()> {
    write!(out, "[{:<5}] {}", record.level(), record.args())
}

/// Returns a function that writes a line to the current log file, and opens that again whenever it
/// is missing.
fn create_file_sink(directory: &Path) -> impl FnMut(&str) + use<> {
    let file_spec = FileSpec::default().directory(directory).suppress_timestamp();
    let current_path = file_spec.as_pathbuf(Some("rCURRENT"));
    let mut writer = None;
    move |line| {
        if writer.is_none() || !current_path.exists() {
            writer = FileLogWriter::builder(file_spec.clone())
                .rotate(Criterion::Size(FILE_BYTES), Naming::Numbers, Cleanup::KeepLogFiles(FILES))
                .append()
                .format(|out, _, record| write!(out, "{}", record.args()))
                .try_build()
                .ok();
        }
        if let Some(writer) = &writer {
            let mut now = DeferredNow::new();
            drop(writer.write(&mut now, &Record::builder().args(format_args!("{line}")).build()));
        }
    }
}

struct QueuedWriter {
    console: LineQueue,
    file: LineQueue,
}

impl LogWriter for QueuedWriter {
    fn write(&self, now: &mut DeferredNow, record: &Record) -> io::Result<()> {
        let mut bytes = Vec::new();
        plain(&mut bytes, now, record)?;
        let line = String::from_utf8_lossy(&bytes);
        self.file.push_line(format!("{} {line}", now.format_rfc3339()));
        self.console.push_line(line.into_owned());
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        let (sender, receiver) = mpsc::channel();
        for queue in [&self.console, &self.file] {
            drop(queue.sender.try_send(Message::Flush(sender.clone())));
        }
        drop(sender);
        let deadline = Instant::now() + FLUSH_TIMEOUT;
        while receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok() {}
        Ok(())
    }

    fn shutdown(&self) {
        drop(self.flush());
    }
}

enum Message {
    Line(String),
    /// Answered when every earlier line has been written.
    Flush(Sender<()>),
}

/// A bounded queue to a thread that writes lines. Lines that do not fit are counted.
struct LineQueue {
    sender: SyncSender<Message>,
    dropped_count: AtomicUsize,
}

impl LineQueue {
    fn spawn(mut write_line: impl FnMut(&str) + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::sync_channel(MAX_QUEUED_LINES);
        thread::spawn(move || {
            for message in receiver {
                match message {
                    Message::Line(line) => write_line(&line),
                    Message::Flush(sender) => _ = sender.send(()),
                }
            }
        });
        Self { sender, dropped_count: AtomicUsize::new(0) }
    }

    fn push_line(&self, line: String) {
        let dropped_count = self.dropped_count.swap(0, Ordering::Relaxed);
        let text = match dropped_count {
            0 => line,
            _ => format!("{line}\n[WARN ] {dropped_count} earlier lines were dropped"),
        };
        if self.sender.try_send(Message::Line(text)).is_err() {
            self.dropped_count.fetch_add(dropped_count + 1, Ordering::Relaxed);
        }
    }
}
