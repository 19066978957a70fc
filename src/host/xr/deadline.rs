//! A runtime can hang for ever in any call, its destroy calls too. Then the process ends anyway.

use std::{
    process,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError::Timeout, Sender},
    },
    thread,
    time::Duration,
};

const POLL: Duration = Duration::from_millis(100);
const GRACE: Duration = Duration::from_millis(4500);

/// Ends the process if it is still held a few seconds after `stop` is set.
pub struct Deadline {
    _held: Sender<()>,
}

impl Deadline {
    /// The exit status is success if `has_ended` is set by then, since nothing is lost.
    pub fn new(stop: Arc<AtomicBool>, has_ended: Arc<AtomicBool>) -> Self {
        let (held, released) = mpsc::channel();
        thread::spawn(move || {
            while !stop.load(Ordering::Relaxed) && released.recv_timeout(POLL) == Err(Timeout) {}
            if released.recv_timeout(GRACE) == Err(Timeout) {
                log::warn!(
                    "the OpenXR runtime has hung or is still starting, and is not waited for"
                );
                process::exit((!has_ended.load(Ordering::Relaxed)).into());
            }
        });
        Self { _held: held }
    }
}
