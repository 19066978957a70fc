//! Follows the content folder while an author works in it.
//!
//! A thread reads, validates, tries out and compiles each save. The frame loop only swaps in what
//! is ready, so neither a slow compiler nor a mistake can stop the picture.

use std::{
    path::Path,
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::Result;

use super::headless::measure;
use crate::{
    content::{Content, Files, Listing},
    exhibit::view::Body,
    gpu::{Gpu, Pipeline},
    render::{Compiled, Probe, Setup},
};

/// Looking also works on network drives, which send no notice of a change.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub struct Reloader {
    revisions: Receiver<Result<Revision>>,
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

pub struct Revision {
    pub content: Arc<Content>,
    /// Those that changed, each with its place among the new content's creatures.
    pub creatures: Vec<(usize, Compiled, Pipeline)>,
}

struct Workbench {
    gpu: Arc<Gpu>,
    setup: Setup,
    /// A device of its own to try formulas on, since the frame loop's has only one queue.
    trial_gpu: Result<Arc<Gpu>>,
    good: Arc<Content>,
}

impl Reloader {
    /// `None` if all of the content is built in.
    pub fn start(gpu: &Arc<Gpu>, setup: Setup, content: &Content) -> Option<Self> {
        let (folder, listing) = content.files.overlay()?;
        let (folder, mut tried) = (folder.to_owned(), Some(listing.clone()));
        let (gpu, good) = (gpu.clone(), Arc::new(content.clone()));
        let ((stop, stopped), (sender, revisions)) = (mpsc::channel(), mpsc::channel());
        let thread = thread::spawn(move || {
            let mut bench = Workbench { gpu, setup, trial_gpu: Gpu::headless(), good };
            let mut before = None;
            while stopped.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
                let now = Listing::of(&folder).ok();
                // An editor may save in several steps, so the folder must hold still for one look.
                if now != tried && now == before {
                    tried.clone_from(&now);
                    drop(sender.send(bench.revise(&folder)));
                }
                before = now;
            }
        });
        Some(Self { revisions, stop, thread: Some(thread) })
    }

    /// Never waits.
    pub fn next(&self) -> Option<Result<Revision>> {
        self.revisions.try_recv().ok()
    }
}

impl Drop for Reloader {
    /// The thread holds the device, which must not outlive its session or its window.
    fn drop(&mut self) {
        self.stop.send(()).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Workbench {
    fn revise(&mut self, folder: &Path) -> Result<Revision> {
        let content = Arc::new(Content::load(Files::new(Some(folder))?)?);
        let mut creatures = Vec::new();
        for (index, creature) in content.creatures.iter().enumerate() {
            let has_moved = self.good.creatures.get(index).is_none_or(|it| it.id != creature.id);
            if has_moved || content.has_changed(index, &self.good.files) {
                if let Ok(gpu) = &self.trial_gpu {
                    let body = Body { creature: index, values: creature.defaults(), clock: 0.0 };
                    measure(gpu, &content, body)?;
                }
                let points = Compiled::new(&self.gpu, &content.files, self.setup, creature)?;
                creatures.push((
                    index,
                    points,
                    Probe::compile(&self.gpu, &content.files, creature)?,
                ));
            }
        }
        self.good = content.clone();
        Ok(Revision { content, creatures })
    }
}
