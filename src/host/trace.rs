//! Traces: one [`Input`] a line, as JSON.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
    sync::mpsc::{self, Sender},
    thread::{self, JoinHandle},
};

use anyhow::{Context, Result, anyhow, ensure};

use super::Listener;
use crate::{input::Input, lines::numbered_lines, output::unwritable};

pub fn read(path: &Path) -> Result<impl Iterator<Item = Result<Input>>> {
    let name = path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot read the trace {name}"))?;
    Ok(numbered_lines(file).map(move |line| {
        let (number, line) = line.with_context(|| format!("cannot read the trace {name}"))?;
        serde_json::from_str(line.trim_end()).map_err(|error| {
            let (cause, column) = (error.to_string(), error.column());
            let cause = cause.split(" at line ").next().unwrap_or_default();
            let rule = match line.contains("NaN") || line.contains("Infinity") {
                true => "JSON has no NaN or Infinity: write null for a head or hand that is lost",
                false => "A trace has one JSON object a line: see docs/commands.md",
            };
            anyhow!("{name}:{number}:{column}: {cause}. {rule}")
        })
    }))
}

/// Writes on a thread of its own, so that a slow disk costs no frame.
pub struct Recording {
    frames: Option<Sender<Input>>,
    writer: Option<JoinHandle<Result<()>>>,
}

impl Recording {
    pub fn start(path: PathBuf) -> Result<Self> {
        let is_taken = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        ensure!(!is_taken, "{} exists already; record to a new file", path.display());
        let mut file = File::create(&path).with_context(|| unwritable(&path))?;
        let (frames, received) = mpsc::channel::<Input>();
        let writer = thread::spawn(move || {
            // A whole line at a time, so that a killed program leaves a trace that replays.
            let mut write =
                |input| Ok(file.write_all((serde_json::to_string(&input)? + "\n").as_bytes())?);
            let written: Result<()> = received.into_iter().try_for_each(&mut write);
            written.with_context(|| unwritable(&path))
        });
        Ok(Self { frames: Some(frames), writer: Some(writer) })
    }

    fn finish(&mut self) -> Result<()> {
        self.frames = None;
        self.writer
            .take()
            .map_or(Ok(()), |writer| writer.join().expect("the writer does not panic"))
    }
}

impl Listener for Recording {
    fn input(&mut self, input: &mut Input) -> Result<()> {
        // JSON has no NaN.
        let send = |frames: &Sender<_>| frames.send(input.clone().validated()).is_ok();
        if self.frames.as_ref().is_some_and(send) { Ok(()) } else { self.finish() }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        if let Err(error) = self.finish() {
            log::error!("{error:#}");
        }
    }
}
