//! The binary, run as a user runs it.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Seek, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Instant,
};

use morphospace::event::{Event, State, Timed};
use tempfile::NamedTempFile;

use super::{PATIENCE, eventually};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_morphospace");

/// With no display and no headset. `words` is split at spaces.
pub fn morphospace(words: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(words.split_whitespace());
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("XR_RUNTIME_JSON", "none");
    command
}

pub trait Run {
    fn fed(&mut self, input: impl AsRef<[u8]>) -> &mut Self;
    /// Standard output.
    fn succeeds(&mut self) -> String;
    /// Standard error, which holds each of `phrases` and no panic.
    fn fails_saying(&mut self, phrases: &[&str]) -> String;
    fn start(&mut self) -> Running;
}

impl Run for Command {
    fn fed(&mut self, input: impl AsRef<[u8]>) -> &mut Self {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        self.stdin(file)
    }

    #[track_caller]
    fn succeeds(&mut self) -> String {
        let output = self.output().unwrap();
        let [out, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(output.status.success(), "{self:?} failed:\n{out}{log}");
        out
    }

    #[track_caller]
    fn fails_saying(&mut self, phrases: &[&str]) -> String {
        let output = self.output().unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{self:?}: {}\n{log}", output.status);
        for phrase in phrases {
            assert!(log.contains(phrase), "{self:?} does not say {phrase:?}:\n{log}");
        }
        log
    }

    fn start(&mut self) -> Running {
        let log = NamedTempFile::new().unwrap();
        let appending = || File::options().append(true).open(log.path()).unwrap();
        let mut child = self.stdout(Stdio::piped()).stderr(appending()).spawn().unwrap();
        let (sender, events) = mpsc::channel();
        let (lines, mut others) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), appending());
        // Validation layers complain on standard output.
        thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                match serde_json::from_str::<Timed>(&line) {
                    Ok(timed) => drop(sender.send(timed.event)),
                    Err(_) => drop(writeln!(others, "{line}")),
                }
            }
        });
        Running { child, events, log, seen: Vec::new() }
    }
}

/// A program that prints events. It is killed when dropped.
pub struct Running {
    child: Child,
    events: Receiver<Event>,
    log: NamedTempFile,
    /// Every event that has been read so far.
    pub seen: Vec<Event>,
}

impl Running {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// All that it printed that is no event.
    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    /// Reads on to the first event that `wanted` takes.
    #[track_caller]
    pub fn until<T>(&mut self, mut wanted: impl FnMut(&Event) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        while let Ok(event) = self.events.recv_timeout(deadline - Instant::now().min(deadline)) {
            let found = wanted(&event);
            self.seen.push(event);
            if let Some(found) = found {
                return found;
            }
        }
        let last = &self.seen[self.seen.len().saturating_sub(12)..];
        panic!("the event never came. The last were {last:#?}\n{}", self.log());
    }

    #[track_caller]
    pub fn until_event(&mut self, wanted: Event) {
        self.until(|event| (*event == wanted).then_some(()));
    }

    #[track_caller]
    pub fn until_xr(&mut self, state: &str) {
        self.until_event(Event::Xr { state: state.into() });
    }

    #[track_caller]
    pub fn until_state(&mut self) -> State {
        self.until(|event| if let Event::State(it) = event { Some(*it.clone()) } else { None })
    }

    /// The events that have come since the last were read.
    pub fn news(&mut self) -> &[Event] {
        let known = self.seen.len();
        self.seen.extend(self.events.try_iter());
        &self.seen[known..]
    }

    #[track_caller]
    pub fn wait_for_success(&mut self) {
        let status = eventually("it to stop", || self.child.try_wait().unwrap());
        assert!(status.success(), "{status}\n{}", self.log());
    }

    #[track_caller]
    pub fn wait_for_log(&self, phrase: &str) {
        eventually(phrase, || self.log().contains(phrase).then_some(()));
    }

    /// Asks it to stop, and returns the state that it ends with.
    #[track_caller]
    pub fn stop(&mut self) -> State {
        signal(self.id(), "TERM");
        self.wait_for_success();
        self.seen.extend(self.events.iter());
        let Some(Event::State(state)) = self.seen.last() else { panic!("{:#?}", self.seen) };
        *state.clone()
    }

    /// Stops it, and checks that both validation layers were there and found nothing.
    #[track_caller]
    pub fn stop_validated(&mut self) -> State {
        let (state, log) = (self.stop(), self.log());
        let greetings = ["Core Validation Layer is initialized", "VK_LAYER_KHRONOS_validation"];
        let complaints = ["Validation Error", "Validation Warning", "VALID_ERROR", "VALID_WARNING"];
        assert!(greetings.iter().all(|it| log.contains(it)), "{log}");
        assert!(!complaints.iter().any(|it| log.contains(it)), "{log}");
        state
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

pub fn signal(process: u32, name: &str) {
    Command::new("sh").arg("-c").arg(format!("kill -{name} {process}")).succeeds();
}
