//! Keeps the data directory in step with the desk. It does all the supervisor's file I/O except
//! logging, on its own thread and never with the desk locked, and retries whatever fails.

use std::{
    fs::TryLockError,
    sync::mpsc::{self, Receiver, SyncSender},
    thread,
    time::Duration,
};

use anyhow::{Context, Error, Result, anyhow};
use chrono::NaiveDate;

use super::{
    backlog::Backlog,
    csv_file::CsvFile,
    desk::SharedDesk,
    fault::{self, Fault, FaultStatus},
    records::{self, Row, VISITS, VisitRow},
    snapshot::Snapshot,
    store::{LockState, Store},
    switches::Switches,
};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// A disk that does not respond must not keep the kiosk from stopping.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Recorder {
    store: Store,
    desk: SharedDesk,
    backlog: Backlog,
    /// What the switches file holds, or `None` until it has been read.
    stored_switches: Option<Switches>,
    /// What the last good copy must hold.
    good_content: Option<Snapshot>,
    is_content_stored: bool,
    /// Set from the loss of the data directory until the next visit ends.
    was_directory_lost: bool,
}

/// Dropping it makes a last attempt to write everything.
pub struct RecorderThread {
    desk: SharedDesk,
    stop_sender: Option<SyncSender<()>>,
    finished: Receiver<()>,
}

impl Recorder {
    pub fn new(store: Store, desk: SharedDesk, good_content: Option<Snapshot>) -> Self {
        Self {
            store,
            desk,
            backlog: Backlog::default(),
            stored_switches: None,
            good_content,
            is_content_stored: false,
            was_directory_lost: false,
        }
    }

    /// Synchronizes once before it returns, so that the exhibit starts with the stored switches.
    pub fn spawn(mut self) -> RecorderThread {
        self.synchronize(records::now().date_naive());
        let desk = self.desk.clone();
        let (stop_sender, stop_receiver) = mpsc::sync_channel(0);
        let (finished_sender, finished) = mpsc::channel();
        let handle = thread::spawn(move || {
            let mut is_stopping = false;
            while !is_stopping {
                thread::park_timeout(RETRY_INTERVAL);
                is_stopping = stop_receiver.try_recv() == Err(mpsc::TryRecvError::Disconnected);
                self.synchronize(records::now().date_naive());
            }
            for row in self.backlog.get_rows() {
                log::warn!("this row is not in its CSV file: {}", serde_json::json!(row));
            }
            drop(finished_sender);
        });
        desk.lock().recorder_thread = Some(handle.thread().clone());
        RecorderThread { desk, stop_sender: Some(stop_sender), finished }
    }

    /// Writes what has changed at the desk, and gives it the visits of `today` and the faults.
    pub fn synchronize(&mut self, today: NaiveDate) {
        let new_rows = self.desk.lock().take_new_rows();
        self.was_directory_lost &= new_rows.iter().all(|row| row.as_visit().is_none());
        self.backlog.add_rows(new_rows);

        let lock_result = self.lock_directory();
        let mut errors = Vec::from_iter(self.load_switches().err());
        let switches = self.desk.lock().get_switches();
        match lock_result {
            Ok(()) => {
                errors.extend(self.backlog.write_rows(&self.store.folder));
                errors.extend(self.save_switches(&switches).err());
                errors.extend(self.save_content().err());
            }
            Err(error) => errors.insert(0, error),
        }
        let (mut visits, rejection) = self.read_visits(today).unwrap_or_else(|error| {
            errors.push(error);
            Default::default()
        });
        visits.extend(self.backlog.get_rows().filter_map(Row::as_visit).cloned());

        let mut desk = self.desk.lock();
        desk.finish_synchronization(&switches, visits);
        match rejection {
            Some(detail) => desk.note(Fault::UnreadableRows, detail),
            None => desk.clear(Fault::UnreadableRows),
        }
        if !errors.is_empty() {
            desk.note(Fault::Storage, self.describe_errors(&errors));
        } else if self.was_directory_lost {
            let detail = self.store.folder.display().to_string();
            let text = fault::DIRECTORY_LOST;
            desk.raise_fault(FaultStatus { kind: Fault::Storage, text, detail });
        } else {
            desk.clear(Fault::Storage);
        }
    }

    fn lock_directory(&mut self) -> Result<()> {
        let state = self.store.get_lock_state();
        if state == LockState::Held {
            return Ok(());
        }
        self.was_directory_lost = state == LockState::Deleted;
        (self.stored_switches, self.is_content_stored) = (None, false);
        self.backlog.invalidate_spool();
        let result = self.store.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => anyhow!("another kiosk is using it"),
            TryLockError::Error(error) => error.into(),
        });
        result.with_context(|| format!("cannot keep records in {}", self.store.folder.display()))
    }

    fn load_switches(&mut self) -> Result<()> {
        if self.stored_switches.is_some() {
            return Ok(());
        }
        let loaded = Switches::load(&self.store.folder)?;
        self.stored_switches = Some(loaded.as_ref().cloned().unwrap_or_default());
        self.desk.lock().restore_switches(loaded.unwrap_or_else(|error| Switches {
            load_error: Some(format!("{error:#}")),
            ..Switches::default()
        }));
        Ok(())
    }

    fn save_switches(&mut self, switches: &Switches) -> Result<()> {
        if let Some(stored) = self.stored_switches.as_mut().filter(|stored| *stored != switches) {
            switches.save(&self.store.folder)?;
            stored.clone_from(switches);
        }
        Ok(())
    }

    fn save_content(&mut self) -> Result<()> {
        if let Some(snapshot) = self.good_content.as_ref().filter(|_| !self.is_content_stored) {
            snapshot.save_as_last_good(&self.store.folder)?;
            self.is_content_stored = true;
        }
        Ok(())
    }

    /// Returns the visits in the file of `date`, and a description of the rows that are not valid.
    fn read_visits(&self, date: NaiveDate) -> Result<(Vec<VisitRow>, Option<String>)> {
        let path = VISITS.get_path(&self.store.folder, date);
        let name = path.display();
        let file = CsvFile::read(&path, VISITS.columns).context(format!("cannot read {name}"))?;
        let (visits, rejected_rows) = file.parse_rows(|cells| VisitRow::parse(cells, date));
        let rejection = rejected_rows.first().map(|first| {
            format!(
                "{name} has unreadable rows: {}. The first is {first:.200}",
                rejected_rows.len()
            )
        });
        Ok((visits, rejection))
    }

    fn describe_errors(&self, errors: &[Error]) -> String {
        let mut lines = Vec::from_iter(errors.iter().map(|error| format!("{error:#}")));
        lines.push(format!("Rows waiting: {}", self.backlog.get_rows().count()));
        lines.join("\n")
    }
}

impl Drop for RecorderThread {
    fn drop(&mut self) {
        self.stop_sender = None;
        self.desk.lock().recorder_thread.iter().for_each(thread::Thread::unpark);
        _ = self.finished.recv_timeout(SHUTDOWN_TIMEOUT);
    }
}
