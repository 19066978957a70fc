//! What the tests share.

pub mod draft;
pub mod marker;
pub mod picture;
pub mod program;
pub mod rig;
pub mod screen;
pub mod sound_server;

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use morphospace::content::{Content, Files};
use tempfile::TempDir;

/// Only a hang takes this long, however slow the machine.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub fn content() -> Content {
    Content::load(Files::default()).unwrap()
}

pub fn get_data_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// A file of the repository.
pub fn source(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// A new folder with these files in it.
pub fn folder(files: &[(&str, &dyn AsRef<[u8]>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, contents) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(30));
    }
}
