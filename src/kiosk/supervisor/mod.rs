//! Keeps the headset's process and the wall screen's process running, and connects them to the desk.

mod exhibit;
mod process;
mod wall;

use std::{
    process::Command,
    sync::{Arc, atomic::AtomicBool},
    thread,
};

use self::{exhibit::ExhibitWorker, process::supervise, wall::WallWorker};
use super::desk::SharedDesk;

pub struct Supervisor {
    exhibit_command: Command,
    desk: SharedDesk,
    stop: Arc<AtomicBool>,
    prints_events: bool,
}

impl Supervisor {
    /// `exhibit_command` starts the headset's process. With `--wall` it starts the wall screen's.
    pub fn new(
        exhibit_command: Command,
        desk: SharedDesk,
        stop: Arc<AtomicBool>,
        prints_events: bool,
    ) -> Self {
        Self { exhibit_command, desk, stop, prints_events }
    }

    /// Returns when `stop` is set and both processes have ended.
    pub fn run(self) {
        let Self { exhibit_command, desk, stop, prints_events } = self;
        let mut wall_command = clone_command(&exhibit_command);
        wall_command.arg("--wall");
        let mut wall = WallWorker::new(desk.clone(), stop.clone());
        let mut exhibit = ExhibitWorker::new(desk, prints_events);
        let wall_thread = thread::spawn({
            let stop = stop.clone();
            move || supervise(&mut wall, wall_command, &stop)
        });
        supervise(&mut exhibit, exhibit_command, &stop);
        exhibit.flush_events();
        wall_thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
}

/// Copies the program, arguments, added environment and working directory of `original`.
fn clone_command(original: &Command) -> Command {
    let mut command = Command::new(original.get_program());
    command.args(original.get_args());
    command.envs(original.get_envs().filter_map(|(name, value)| Some((name, value?))));
    if let Some(directory) = original.get_current_dir() {
        command.current_dir(directory);
    }
    command
}
