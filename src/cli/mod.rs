//! The command line.

mod bench;
mod bench_scenes;
mod body;
mod check;
mod doctor;
mod drawing;
mod kiosk;
mod list;
mod logging;
mod manual;
mod new;
mod render;
mod replay;
mod run;
mod sample;
mod start;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, parser::ValueSource};

use crate::content::{Content, Files};

#[derive(Parser)]
#[command(version, about)]
pub struct Cli {
    /// A folder of config/, shaders/ and fonts/ to lay over the built-in content
    #[arg(long, global = true, value_name = "DIR")]
    content: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten, next_help_heading = "With no command, the options of `run`")]
    run: run::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Run the exhibit: in the headset if there is one, else in a window
    Run(run::Args),
    /// Run the exhibit unattended, with a wall screen, staff controls and records
    Kiosk(kiosk::Args),
    /// Draw a creature to a file
    Render(render::Args),
    /// Read lines of `a b`, and print the formula's `x y z` for each
    Sample(sample::Args),
    /// Run a recorded trace through the exhibit, and print its events
    Replay(replay::Args),
    /// List the creatures with their parameters and presets
    List(list::Args),
    /// Start a creature of your own in the --content folder
    New(new::Args),
    /// Validate all content, and screen it for flashes
    Check(check::Args),
    /// Time whole stereo frames
    Bench(bench::Args),
    /// Check that this machine and its headset are ready
    Doctor(doctor::Args),
    /// Print the script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder
    #[command(hide = true)]
    Manual { folder: PathBuf },
}

/// Does what the program's arguments say.
pub fn run() -> Result<()> {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches)?;
    // An option of `run` before a command would otherwise be dropped without a word.
    let is_given =
        |id: &&clap::Id| matches.value_source(id.as_str()) == Some(ValueSource::CommandLine);
    let stray = matches.ids().filter(is_given).any(|id| id != "content");
    ensure!(cli.command.is_none() || !stray, "put the options after the command");

    let (command, folder) = (cli.command.unwrap_or(Command::Run(cli.run)), cli.content.as_deref());
    // A kiosk has a log of its own.
    let _log = (!matches!(command, Command::Kiosk(_))).then(logging::start).transpose()?;
    let content = || Content::load(Files::new(folder)?);
    match command {
        Command::Run(args) => run::run(&args, content()?),
        Command::Kiosk(args) => kiosk::run(&args, folder),
        Command::Render(args) => render::run(&args, &content()?),
        Command::Sample(args) => sample::run(&args, &content()?),
        Command::Replay(args) => replay::run(&args, content()?),
        Command::List(args) => list::run(&args, &content()?),
        Command::New(args) => new::run(&args, folder),
        Command::Check(args) => check::run(&args, &content()?),
        Command::Completions { shell } => manual::completions(shell),
        Command::Manual { folder } => manual::pages(&folder),
        Command::Bench(args) => bench::run(&args, content()?),
        Command::Doctor(args) => doctor::run(&args, folder),
    }
}
