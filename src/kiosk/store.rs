//! The folder in which a kiosk keeps things. Only one kiosk at a time may use it.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

/// Of every file that is stored.
pub const FORMAT: u32 = 1;
const LOCK_FILE: &str = "kiosk.lock";

pub struct Store {
    pub folder: PathBuf,
    /// The system releases it however the process ends.
    lock: Option<File>,
}

/// What the data directory's path refers to, relative to the directory that was locked.
#[derive(Clone, Copy, PartialEq)]
pub enum LockState {
    Held,
    /// The lock file is gone.
    Deleted,
    /// No lock was taken, or another directory is now at the path.
    NotHeld,
}

impl Store {
    pub fn folder(given: Option<&Path>) -> Result<PathBuf> {
        let usual = || Some(dirs::data_local_dir()?.join("morphospace"));
        let folder = given.map(Path::to_owned).or_else(usual);
        Ok(std::path::absolute(folder.context("there is no home folder; use --data DIR")?)?)
    }

    /// Fails if `folder` names a file or another kiosk holds it. A directory that is full,
    /// read-only or another user's must not keep the exhibit shut, so it is opened without a lock.
    pub fn open(folder: PathBuf) -> Result<Self> {
        let name = folder.display().to_string();
        ensure!(
            !folder.ancestors().any(Path::is_file),
            "cannot keep records in {name}; give --data a writable folder"
        );
        let mut store = Self { folder, lock: None };
        ensure!(
            !matches!(store.try_lock(), Err(TryLockError::WouldBlock)),
            "a kiosk is already running with its data in {name}; stop that one first"
        );
        Ok(store)
    }

    pub fn get_lock_state(&self) -> LockState {
        match (&self.lock, fs::metadata(self.folder.join(LOCK_FILE))) {
            (Some(lock), Ok(metadata)) if is_same_file(lock, &metadata) => LockState::Held,
            (Some(_), Err(_)) => LockState::Deleted,
            _ => LockState::NotHeld,
        }
    }

    /// Creates the directory if it is missing, and locks it.
    pub fn try_lock(&mut self) -> Result<(), TryLockError> {
        self.lock = None;
        let path = self.folder.join(LOCK_FILE);
        let file = (fs::create_dir_all(&self.folder).and_then(|()| File::create(&path)))
            .or_else(|error| File::open(&path).map_err(|_| TryLockError::Error(error)))?;
        file.try_lock()?;
        self.lock = Some(file);
        Ok(())
    }
}

#[cfg(unix)]
fn is_same_file(file: &File, other: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|own| (own.dev(), own.ino()) == (other.dev(), other.ino()))
}

#[cfg(not(unix))]
fn is_same_file(file: &File, other: &fs::Metadata) -> bool {
    file.metadata().is_ok_and(|own| own.created().ok() == other.created().ok())
}
