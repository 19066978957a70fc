//! `run`: the exhibit, in the best place that this machine has.

use std::{fs, path::PathBuf, sync::atomic::Ordering, thread};

use anyhow::{Context, Result};

use super::{
    drawing::{self, DrawingArgs},
    render,
    start::StartArgs,
};
use crate::{
    content::Content,
    host::{
        Drawing, Show,
        desktop::Desktop,
        mirror,
        trace::Recording,
        window,
        xr::{self, Connection},
    },
    output::unwritable,
    sound::Player,
};

const PICTURES: &str = "pictures";

#[derive(clap::Args)]
pub struct Args {
    /// Insist on the headset, and wait for it
    #[arg(long, conflicts_with = "desktop")]
    headset: bool,
    /// Insist on a window
    #[arg(long)]
    desktop: bool,
    /// Show the headset's view in a window too
    #[arg(long, conflicts_with = "desktop")]
    mirror: bool,
    #[command(flatten)]
    start: StartArgs,
    /// Print events as JSON Lines
    #[arg(long)]
    events: bool,
    /// Write the input to a trace, for `replay`
    #[arg(long, value_name = "TRACE")]
    record: Option<PathBuf>,
    /// Stop after this long
    #[arg(long, value_name = "S", value_parser = drawing::seconds)]
    seconds: Option<f64>,
    #[command(flatten)]
    drawing: DrawingArgs,
}

pub fn run(args: &Args, content: Content) -> Result<()> {
    let exhibit = args.start.exhibit(content)?;
    let content = exhibit.content().clone();
    let drawing = Drawing { follows_saves: true, ..args.drawing.into() };
    let runtime = match (args.headset, args.desktop) {
        (true, _) => Some(Connection::open()?),
        (_, true) => None,
        _ => Connection::find_headset()
            .inspect_err(|error| log::info!("not using a headset: {error}"))
            .ok(),
    };
    if let Some(runtime) = runtime {
        return in_headset(runtime, args.show(Show::new(exhibit))?, drawing, args.mirror);
    }
    match window::connect() {
        Ok(event_loop) => {
            let mut desktop = Desktop::new(args.show(Show::new(exhibit))?);
            window::run(event_loop, drawing, &mut desktop)?;
            desktop.show.end()
        }
        Err(error) if args.desktop => Err(error),
        Err(_) => to_pictures(&content, args.drawing),
    }
}

impl Args {
    fn show(&self, mut show: Show) -> Result<Show> {
        show.length = self.seconds;
        if let Some(path) = &self.record {
            show.listeners.push(Box::new(Recording::start(path.clone())?));
        }
        if self.events {
            show.print_events();
        }
        // The player logs its own faults, and `run` has no other place to show them.
        show.listeners.push(Box::new(Player::start(drop)));
        let stop = show.stop.clone();
        ctrlc::set_handler(move || {
            // The second time, whatever is hanging is not waited for.
            if stop.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        })?;
        Ok(show)
    }
}

fn in_headset(
    runtime: Connection,
    mut show: Show,
    drawing: Drawing,
    is_mirrored: bool,
) -> Result<()> {
    let mirror = is_mirrored.then(window::connect).transpose()?.map(|event_loop| {
        let (feed, mirror) = mirror::pair(show.exhibit.content().clone());
        show.listeners.push(Box::new(feed));
        (event_loop, mirror)
    });
    // Windows belong on the main thread.
    let headset = thread::spawn(move || {
        xr::run(Some(runtime), &mut show, drawing)?;
        // An author in a headset has no key to press.
        if show.exhibit.content().files.overlay().is_some() {
            show.print_preset();
        }
        Ok(())
    });
    if let Some((event_loop, mut mirror)) = mirror
        && let Err(error) = window::run(event_loop, drawing, &mut mirror)
    {
        log::warn!("the mirror has closed: {error:#}");
    }
    headset.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn to_pictures(content: &Content, drawing: DrawingArgs) -> Result<()> {
    log::info!("there is no headset and no display, so here is a stereo picture of each creature");
    let folder = std::path::absolute(PICTURES)?;
    fs::create_dir_all(&folder).with_context(|| unwritable(&folder))?;
    for creature in &content.creatures {
        let output = folder.join(format!("{}.png", creature.id));
        render::run(&render::Args::stereo(&creature.id, &output, drawing), content)?;
        println!("{}", output.display());
    }
    Ok(())
}
