//! `check`: all that can be known of the content before a visitor meets it.

use std::{
    io::{self, Write},
    panic::resume_unwind,
    thread,
};

use anyhow::{Result, ensure};

use crate::{
    content::{Content, Files},
    gpu::Gpu,
    inspection, progress,
    render::Probe,
    screening::{
        FlashChecker, FlashFindings, missing_glyphs, missing_translations, overflowing_text,
    },
};

/// Of one kind, unless all are asked for.
const MOST_NOTES: usize = 4;
/// A flash check mostly waits for its small frames, so this many run at once on separate devices.
const MAX_JOB_COUNT: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// Only these creatures [default: all]
    creatures: Vec<String>,
    /// List every note, and screen for flashes even the creatures that --content leaves as they are
    #[arg(long)]
    all: bool,
}

struct Report {
    faults: usize,
    most_notes: usize,
}

pub fn run(args: &Args, content: &Content) -> Result<()> {
    let chosen: Vec<_> = match args.creatures.is_empty() {
        true => (0..content.creatures.len()).collect(),
        false => args.creatures.iter().map(|id| content.creature(id)).collect::<Result<_>>()?,
    };
    let mut report =
        Report { faults: 0, most_notes: if args.all { usize::MAX } else { MOST_NOTES } };
    if let Some((folder, listing)) = content.files.overlay() {
        for description in listing.describe_strays() {
            writeln!(io::stdout(), "note: {description}")?;
        }
        let is_empty = listing.is_empty().then_some(folder.display());
        report
            .notes(is_empty.map(|it| format!("{it} has nothing in config/, shaders/ or fonts/")))?;
    }
    report.faults(content.words.faults())?;
    report.faults(missing_glyphs(content)?)?;
    report.notes(
        missing_translations(content).iter().map(|it| format!("{it}, so it shows in English")),
    )?;
    report.notes(overflowing_text(content)?)?;

    let gpu = Gpu::headless()?;
    let mut probe = Probe::new(&gpu, &content.files)?;
    for &index in &chosen {
        let faults = inspection::faults(content, index, &mut probe);
        report.faults(faults.unwrap_or_else(|error| vec![format!("{error:#}")]))?;
    }
    report.conclude()?;

    // The screening renders thousands of frames, and what is built in has passed it.
    let built_in = Files::default();
    let is_due = |&index: &usize| {
        let is_asked_for = args.all || !args.creatures.is_empty();
        is_asked_for || content.files.overlay().is_none() || content.has_changed(index, &built_in)
    };
    let due = Vec::from_iter(chosen.iter().copied().filter(is_due));
    let findings: Result<Vec<_>> = thread::scope(|scope| {
        let shares = due.chunks(due.len().div_ceil(MAX_JOB_COUNT).max(1));
        let jobs = shares.map(|share| scope.spawn(|| find_flashes(content, share)));
        progress::shown("parts of the flash screening", Vec::from_iter(jobs).into_iter())
            .map(|job| job.join().unwrap_or_else(|panic| resume_unwind(panic)))
            .collect()
    });
    for FlashFindings { faults, notes } in findings?.into_iter().flatten() {
        report.faults(faults)?;
        report.notes(notes)?;
    }
    report.conclude()?;
    for index in chosen {
        let remark =
            if due.contains(&index) { "" } else { " (as built in, so not screened again)" };
        writeln!(io::stdout(), "ok: {}{remark}", content.creatures[index].id)?;
    }
    Ok(())
}

/// Returns the findings of each creature, prefixed with its file.
fn find_flashes(content: &Content, creature_indices: &[usize]) -> Result<Vec<FlashFindings>> {
    let mut checker = FlashChecker::new(&Gpu::headless()?, content)?;
    let check_creature = |&index: &usize| {
        let file = content.files.name(&content.creatures[index].glsl_path());
        let FlashFindings { faults, notes } = checker.check_creature(index)?;
        Ok(FlashFindings {
            faults: faults
                .iter()
                .map(|fault| format!("{file}: {fault}; slow it or dim it"))
                .collect(),
            notes: notes.iter().map(|note| format!("{file}: {note}")).collect(),
        })
    };
    creature_indices.iter().map(check_creature).collect()
}

impl Report {
    fn faults(&mut self, faults: impl IntoIterator<Item = String>) -> Result<()> {
        for fault in faults {
            self.faults += 1;
            writeln!(io::stderr(), "error: {fault}")?;
        }
        Ok(())
    }

    fn notes(&self, notes: impl IntoIterator<Item = String>) -> Result<()> {
        let mut notes = notes.into_iter();
        for note in notes.by_ref().take(self.most_notes) {
            writeln!(io::stdout(), "note: {note}")?;
        }
        match notes.count() {
            0 => Ok(()),
            more => {
                Ok(writeln!(io::stdout(), "note: and {more} more like these; --all lists them")?)
            }
        }
    }

    fn conclude(&self) -> Result<()> {
        ensure!(self.faults == 0, "the check found {} to mend", self.faults);
        Ok(())
    }
}
