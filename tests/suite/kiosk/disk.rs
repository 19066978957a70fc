//! Real file systems that a test can fill or make read-only.

use std::{env, fs, os::unix::fs::MetadataExt, path::Path, process::Command, thread};

use tempfile::TempDir;

use crate::support::{folder, program::Run};

/// Runs the calling test again as root in a private mount namespace.
pub fn run_in_mount_namespace(test: impl FnOnce()) {
    const MARKER: &str = "MORPHOSPACE_TEST_IN_NAMESPACE";
    if env::var_os(MARKER).is_some() {
        return test();
    }
    let is_root = folder(&[]).path().metadata().unwrap().uid() == 0;
    let report = (Command::new("unshare").arg("--mount"))
        .args((!is_root).then_some("--map-root-user"))
        .arg(env::current_exe().unwrap())
        .args([thread::current().name().unwrap(), "--exact", "--nocapture"])
        .env(MARKER, "1")
        .succeeds();
    assert!(report.contains("1 passed"), "{report}");
}

/// A small tmpfs. It needs a mount namespace.
pub struct Disk(TempDir);

impl Disk {
    pub fn mount(kilobytes: u32) -> Self {
        let (directory, options) = (folder(&[]), format!("size={kilobytes}k"));
        let arguments = ["-t", "tmpfs", "-o", &options, "small"];
        Command::new("mount").args(arguments).arg(directory.path()).succeeds();
        Self(directory)
    }

    pub fn get_path(&self) -> &Path {
        self.0.path()
    }

    pub fn fill(&self) {
        fs::write(self.get_path().join("ballast"), vec![0; 4 << 20]).unwrap_err();
    }

    pub fn free_space(&self) {
        drop(fs::remove_file(self.get_path().join("ballast")));
    }

    pub fn make_read_only(&self) {
        Command::new("mount").args(["-o", "remount,bind,ro"]).arg(self.get_path()).succeeds();
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        drop(Command::new("umount").arg("--lazy").arg(self.get_path()).status());
    }
}
