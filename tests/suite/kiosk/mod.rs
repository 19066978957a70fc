//! The kiosk: its visits in the pure core, and its two processes on Monado, Xvfb and Chromium.

mod browser;
mod disk;
mod doctor;
mod http;
mod last_good;
mod page;
mod records;
mod records_properties;
mod recovery;
mod storage;
mod visits;
mod wall;
mod year;

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use morphospace::{event::Event, visit::Phase};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{
    eventually, folder, get_data_path,
    program::{Run, Running, signal},
};

const SECRET: &str = "open-sesame-1234";
/// Few points, and the staff page on any free port.
const WORDS: &str = "kiosk --events --points 20000";
const CONFIG: &str = r#"(staff_page: (secret: "open-sesame-1234", address: "127.0.0.1:0"))"#;

fn content() -> TempDir {
    folder(&[("config/kiosk.ron", &CONFIG)])
}

/// Returns a copy of `content` or `data` as the first release wrote it.
fn copy_fixture(name: &str) -> TempDir {
    let (source, copy) = (get_data_path("format-1").join(name).join("."), folder(&[]));
    Command::new("cp").arg("-R").arg(source).arg(copy.path()).succeeds();
    copy
}

struct Kiosk {
    program: Running,
    address: String,
}

impl Kiosk {
    fn start(command: &mut Command, content: &Path, data: &Path) -> Self {
        let program = command.arg("--content").arg(content).arg("--data").arg(data).start();
        let address = eventually("the staff page", || logged(&program, "page is at http://"));
        Self { program, address }
    }

    /// The headset's process.
    fn exhibit(&self) -> u32 {
        eventually("the exhibit", || logged(&self.program, "exhibit is process ")?.parse().ok())
    }

    fn as_staff(&self, line: &str, body: &str) -> Value {
        let secret = format!("Authorization: Bearer {SECRET}");
        let (code, text) = http::request(&self.address, line, &[&secret], body);
        assert_eq!(code, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    fn status(&self) -> Value {
        self.as_staff("GET /status", "")
    }

    fn act(&self, action: &str, value: impl Into<Value>) -> Value {
        self.as_staff("POST /act", &json!({"action": action, "value": value.into()}).to_string())
    }

    fn fault(&self, kind: &str) -> Option<Value> {
        self.status()["faults"].as_array()?.iter().find(|it| it["kind"] == kind).cloned()
    }

    /// Waits until the fault `kind` is raised, or until it is cleared.
    fn wait_for_fault(&self, kind: &str, is_raised: bool) {
        eventually(kind, || (self.fault(kind).is_some() == is_raised).then_some(()));
    }

    /// Kills the headset's process, and waits until the next one has reported.
    fn restart_exhibit(&mut self) {
        signal(self.exhibit(), "KILL");
        self.program.until_xr("lost");
        self.program.until_xr("waiting");
    }

    fn metrics(&self) -> String {
        http::request(&self.address, "GET /metrics", &[], "").1
    }

    fn metric(&self, name: &str) -> f64 {
        let (metrics, name) = (self.metrics(), format!("morphospace_{name} "));
        let value = metrics.lines().find_map(|line| line.strip_prefix(&name));
        value.unwrap_or_else(|| panic!("no {name}in {metrics}")).parse().unwrap()
    }

    /// Until this many more frames have gone to the headset.
    fn draws(&self, frames: u32) {
        let wanted = self.metric("frames_total") + f64::from(frames);
        eventually("frames", || (self.metric("frames_total") >= wanted).then_some(()));
    }

    fn until_phase(&mut self, phase: Phase) {
        self.program.until(|it| matches!(it, Event::Visit(it) if it.phase == phase).then_some(()));
    }
}

/// What follows `phrase` in the last line that has it.
fn logged(program: &Running, phrase: &str) -> Option<String> {
    program.log().lines().rev().find_map(|line| Some(line.split_once(phrase)?.1.to_owned()))
}

/// Of every day, in order.
fn rows(data: &Path, kind: &str) -> Vec<BTreeMap<String, String>> {
    let files = fs::read_dir(data.join(kind)).into_iter().flatten();
    let mut days = Vec::from_iter(files.map(|file| file.unwrap().path()));
    days.sort();
    let rows = days.iter().flat_map(|day| csv::Reader::from_path(day).unwrap().into_deserialize());
    rows.map(Result::unwrap).collect()
}

fn is_alive(process: u32) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|it| !it.contains(") Z "))
}
