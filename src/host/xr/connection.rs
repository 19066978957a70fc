//! Connects to the runtime on a worker thread, because `xrCreateInstance` can block indefinitely:
//! WiVRn answers only once a headset has connected.

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

use super::runtime::Runtime;

/// An attempt that has blocked for this long is reported as a missing headset.
const BLOCKED_AFTER: Duration = Duration::from_secs(3);
/// How long `run` waits before it opens a window. SteamVR starts up inside `xrCreateInstance`.
const PROBE_TIMEOUT: Duration = Duration::from_secs(20);
/// An attempt that has blocked for this long is a hung runtime.
const HANG_TIMEOUT: Duration = Duration::from_secs(600);

pub const BLOCKED: &str =
    "the OpenXR runtime has not answered yet; WiVRn answers only once a headset connects";

#[derive(Default)]
pub struct Connection {
    runtime: Option<Runtime>,
    /// The result of the attempt in progress, and when that attempt began.
    attempt: Option<(Receiver<Result<Runtime>>, Instant)>,
}

impl Connection {
    /// Fails if there is no runtime. An attempt that blocks is left in progress.
    pub fn open() -> Result<Self> {
        let mut connection = Self::default();
        connection.poll_runtime(BLOCKED_AFTER)?;
        Ok(connection)
    }

    /// Fails unless a runtime answers within `PROBE_TIMEOUT`, and has a headset.
    pub fn find_headset() -> Result<Self> {
        let mut connection = Self::open()?;
        if connection.runtime.is_none() {
            log::info!("waiting up to {} s: {BLOCKED}", PROBE_TIMEOUT.as_secs());
        }
        let runtime = connection.poll_runtime(PROBE_TIMEOUT)?.context(BLOCKED)?;
        runtime.headset()?.context("the OpenXR runtime has none; `--headset` waits for one")?;
        Ok(connection)
    }

    /// Starts an attempt if necessary, and waits up to `timeout`. `None` while it is in progress.
    pub(super) fn poll_runtime(&mut self, timeout: Duration) -> Result<Option<&Runtime>> {
        if self.runtime.is_none() {
            let (receiver, started) = self.attempt.take().unwrap_or_else(|| {
                let (sender, receiver) = mpsc::channel();
                thread::spawn(move || drop(sender.send(Runtime::connect())));
                (receiver, Instant::now())
            });
            match receiver.recv_timeout(timeout) {
                Ok(result) => self.runtime = Some(result?),
                Err(RecvTimeoutError::Timeout) => self.attempt = Some((receiver, started)),
                Err(RecvTimeoutError::Disconnected) => bail!("the connection thread panicked"),
            }
        }
        Ok(self.runtime.as_ref())
    }

    /// Whether the attempt in progress is past `BLOCKED_AFTER`. Past `HANG_TIMEOUT` it is an error.
    pub(super) fn check_blocked(&self) -> Result<bool> {
        let elapsed = self.attempt.as_ref().map(|(_, started)| started.elapsed());
        ensure!(
            elapsed < Some(HANG_TIMEOUT),
            "the OpenXR runtime has not answered for {} s; connect the headset, or restart the \
            runtime",
            HANG_TIMEOUT.as_secs()
        );
        Ok(elapsed >= Some(BLOCKED_AFTER))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attempt_is_pending_then_blocked_then_hung() {
        let check_after = |seconds| {
            let started = Instant::now().checked_sub(Duration::from_secs(seconds))?;
            let attempt = Some((mpsc::channel().1, started));
            Connection { runtime: None, attempt }.check_blocked().ok()
        };
        assert!(!Connection::default().check_blocked().unwrap());
        assert_eq!([4, 601].map(check_after), [Some(true), None]);
    }
}
