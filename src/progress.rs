//! Tells how far long work has come: with a bar on a terminal, else with a line now and then.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const BETWEEN_LINES: Duration = Duration::from_secs(1);

/// Counts the steps as they are taken.
pub fn shown<T>(
    what: &'static str,
    steps: impl ExactSizeIterator<Item = T>,
) -> impl Iterator<Item = T> {
    let total = steps.len();
    let style = ProgressStyle::with_template("{bar:40} {pos} of {len} {msg}, {eta} left");
    let bar = ProgressBar::new(total as u64)
        .with_style(style.expect("the template is well formed"))
        .with_message(what)
        .with_finish(ProgressFinish::AndClear);
    let mut said = Instant::now();
    steps.enumerate().map(move |(done, step)| {
        bar.set_position(done as u64);
        if bar.is_hidden() && said.elapsed() > BETWEEN_LINES {
            log::info!("{done} of {total} {what} ({}%)", 100 * done / total);
            said = Instant::now();
        }
        step
    })
}
