//! The exhibit, unattended.
//!
//! A runtime can crash or hang the process that talks to it, and so can a display server. So the
//! headset gets a process of its own, the `exhibitor`, and so does the `wall` screen. This one, the
//! `supervisor`, starts each again whenever it fails, and owns all that must outlive them: the
//! staff's `page` and the `records`. They meet at the `desk`, and the `recorder` keeps the data
//! directory in step with it.

mod backlog;
mod cell;
mod csv_file;
mod desk;
pub mod exhibitor;
mod fault;
mod link;
mod metrics;
mod page;
mod recorder;
mod records;
mod snapshot;
pub mod stock;
mod store;
mod supervisor;
mod switches;
mod tour;
pub mod wall;

use std::{
    path::Path,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::Result;
pub use desk::{Desk, Request, SharedDesk};
pub use fault::Fault;
pub use link::Report;
pub use recorder::Recorder;
pub use records::{Cause, VisitRow};
pub use snapshot::Snapshot;
pub use store::Store;

use self::supervisor::Supervisor;

/// Until it is told to stop. `exhibitor` starts the headset's process.
pub fn run(
    store: Store,
    folder: Option<&Path>,
    exhibitor: Command,
    prints_events: bool,
) -> Result<()> {
    let stop = Arc::new(AtomicBool::new(false));
    let signalled = stop.clone();
    ctrlc::set_handler(move || signalled.store(true, Ordering::Relaxed))?;

    let stock = stock::choose(folder, &store.folder)?;
    let content = Arc::new(stock.content);
    let desk = Desk::open(content.clone())?;
    stock.faults.into_iter().for_each(|fault| desk.lock().raise_fault(fault));
    // Dropping this writes the last rows, so it must outlive the supervisor.
    let _recorder = Recorder::new(store, desk.clone(), stock.good_content).spawn();
    if let Some(config) = content.kiosk.staff_page.clone() {
        page::serve(config, desk.clone())?;
    }

    Supervisor::new(exhibitor, desk, stop, prints_events).run();
    Ok(())
}
