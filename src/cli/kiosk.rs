//! `kiosk`: the exhibit, unattended and supervised.

use std::{
    env, io,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, atomic::Ordering},
};

use anyhow::Result;
use clap::ValueEnum;

use super::{drawing::DrawingArgs, logging};
use crate::{
    content::Content,
    exhibit::Exhibit,
    host::{Drawing, Show},
    kiosk::{self, Snapshot, Store},
};

#[derive(clap::Args)]
pub struct Args {
    /// Print events as JSON Lines
    #[arg(long)]
    events: bool,
    /// Where to keep records, logs and the staff's switches [default: the user's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    #[command(flatten)]
    drawing: DrawingArgs,
    /// Be the headset's process
    #[arg(long, hide = true)]
    exhibitor: bool,
    /// Be the wall screen's process instead
    #[arg(long, hide = true, requires = "exhibitor")]
    wall: bool,
}

pub fn run(args: &Args, folder: Option<&Path>) -> Result<()> {
    let drawing = Drawing::from(args.drawing);
    if args.exhibitor {
        let _log = logging::start()?;
        let snapshot = Snapshot::receive(io::stdin().lock())?;
        let load_content = || Content::load(snapshot.to_files());
        if args.wall {
            return kiosk::wall::run(load_content, drawing);
        }
        return exhibit(load_content()?, drawing);
    }
    let store = Store::open(Store::folder(args.data.as_deref())?)?;
    let _log = logging::start_in(&store.folder.join("logs"))?;
    let mut exhibitor = Command::new(env::current_exe()?);
    exhibitor.args(["kiosk", "--exhibitor"]);
    exhibitor.args(drawing.points.map(|points| format!("--points={points}")));
    let path = drawing.path.and_then(|path| path.to_possible_value());
    exhibitor.args(path.map(|path| format!("--path={}", path.get_name())));
    kiosk::run(store, folder, exhibitor, args.events)
}

fn exhibit(content: Content, drawing: Drawing) -> Result<()> {
    let show = Show::new(Exhibit::new(Arc::new(content), 0, None));

    // Ctrl+C in a terminal comes to both processes.
    let stop = show.stop.clone();
    ctrlc::set_handler(move || stop.store(true, Ordering::Relaxed))?;
    kiosk::exhibitor::run(show, drawing)
}
