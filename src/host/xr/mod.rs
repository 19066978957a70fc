//! The exhibit in a headset. Only this module names OpenXR.
//!
//! A loss can come from any call. The session and the device are then dropped and made again, and
//! the instance too unless it is known to have survived. The [`Show`] goes on meanwhile.

mod bindings;
mod checkup;
mod connection;
mod deadline;
mod floor;
mod hands;
mod idle;
mod joints;
mod lifecycle;
mod origin;
mod pacing;
mod runtime;
mod session;
mod swapchain;

use std::{
    mem,
    sync::atomic::Ordering,
    time::{Duration, Instant},
};

use anyhow::Result;
use ash::vk;
pub use checkup::{Finding, check_up};
pub use connection::Connection;
use openxr::{self as xr, sys::Result as Code};

use self::{
    deadline::Deadline,
    idle::{IDLE_INTERVAL, create_idle_input, sleep_and_step, step_during},
    session::Session,
};
use super::{Drawing, Show};
use crate::{event::Event, exhibit::Presence};

const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;
/// Between attempts to reach the runtime or the headset.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// Building a session has hung after the first duration, plus the second for each creature.
const BUILD_TIMEOUT: (Duration, Duration) = (Duration::from_secs(60), Duration::from_secs(20));

struct Host<'a> {
    show: &'a mut Show,
    connection: Connection,
    presence: Presence,
    /// The `xr` state last announced while there was no session.
    state: &'static str,
}

/// Ends the show, when it is over or the runtime says to exit. It waits for a runtime if need be.
pub fn run(connection: Option<Connection>, show: &mut Show, drawing: Drawing) -> Result<()> {
    // Declared first, so that it also covers the destruction of the instance.
    let _deadline = Deadline::new(show.stop.clone(), show.has_ended.clone());
    let connection = connection.unwrap_or_default();
    let mut host = Host { show, connection, presence: Presence::default(), state: "" };
    let (mut has_run, mut is_instance_reused) = (false, false);
    loop {
        host.announce_state("waiting")?;
        let error = match host.open_session(drawing) {
            Ok(None) => return host.show.end(),
            Ok(Some(mut session)) => {
                (has_run, is_instance_reused) = (true, false);
                match host.run_session(&mut session) {
                    Ok(()) => return Ok(()),
                    Err(error) => error,
                }
            }
            Err(error) => error,
        };
        if !is_loss(&error, has_run) {
            return Err(error);
        }
        log::warn!("lost the headset: {error:#}");
        // If the reused instance has failed too, this is the loss that was announced already.
        let is_new_loss = !is_instance_reused;
        is_instance_reused = is_new_loss && spares_instance(&error);
        if !is_instance_reused {
            host.connection = Connection::default();
        }
        if is_new_loss {
            host.announce_state("lost")?;
        }
        host.wait_before_retry()?;
    }
}

impl Host<'_> {
    /// `None` if the show is over first.
    fn open_session(&mut self, drawing: Drawing) -> Result<Option<Session>> {
        let Some(system) = self.wait_for_headset()? else { return Ok(None) };
        self.announce_state("waiting")?;
        let exhibit = &self.show.exhibit;
        let (content, eye_height) = (exhibit.content().clone(), exhibit.settings().eye_height);
        let timeout = BUILD_TIMEOUT.0 + BUILD_TIMEOUT.1 * content.creatures.len() as u32;
        let build = || Session::new(&system, &content, eye_height, drawing);
        let session = step_during(self.show, &mut self.presence, timeout, build);
        if self.show.has_ended.load(Ordering::Relaxed) { Ok(None) } else { session.map(Some) }
    }

    fn run_session(&mut self, session: &mut Session) -> Result<()> {
        session.run(self.show, &mut self.presence)?;
        // Before the session is destroyed, which may never finish.
        self.show.stop.store(true, Ordering::Relaxed);
        self.show.end()
    }

    /// One instance is kept for as long as it answers. `None` if the show is over first.
    fn wait_for_headset(&mut self) -> Result<Option<runtime::System>> {
        let mut logged_reason = String::new();
        while !self.show.is_over() {
            let (state, reason) = match self.connection.poll_runtime(IDLE_INTERVAL) {
                Ok(Some(runtime)) => match runtime.headset()? {
                    Some(system) => return Ok(Some(system)),
                    None => ("no_headset", runtime::NO_HEADSET.to_owned()),
                },
                Ok(None) => {
                    if !self.connection.check_blocked()? {
                        self.show.step(create_idle_input(self.show, &mut self.presence))?;
                        continue;
                    }
                    ("no_headset", connection::BLOCKED.to_owned())
                }
                Err(error) => ("waiting", error.to_string()),
            };
            if reason != logged_reason {
                log::info!("waiting: {reason}");
                logged_reason = reason;
            }
            self.announce_state(state)?;
            self.wait_before_retry()?;
        }
        Ok(None)
    }

    fn wait_before_retry(&mut self) -> Result<()> {
        let started = Instant::now();
        while started.elapsed() < RETRY_INTERVAL {
            sleep_and_step(self.show, &mut self.presence)?;
        }
        Ok(())
    }

    fn announce_state(&mut self, state: &'static str) -> Result<()> {
        let is_new = mem::replace(&mut self.state, state) != state;
        if is_new { announce(self.show, state) } else { Ok(()) }
    }
}

/// What has worked once is tried again whatever the runtime or the driver says. Before that, only
/// a plain loss is: anything else is a fault in the set-up, which waiting will not mend.
fn is_loss(error: &anyhow::Error, has_run: bool) -> bool {
    let losses =
        [Code::ERROR_SESSION_LOST, Code::ERROR_INSTANCE_LOST, Code::ERROR_FORM_FACTOR_UNAVAILABLE];
    error.downcast_ref::<Code>().is_some_and(|code| has_run || losses.contains(code))
        || error
            .downcast_ref::<vk::Result>()
            .is_some_and(|&code| has_run || code == vk::Result::ERROR_DEVICE_LOST)
}

/// Whether `error` is the loss of the session or the device alone. Destroying an instance can hang
/// SteamVR, so one that may have survived is reused.
fn spares_instance(error: &anyhow::Error) -> bool {
    error.downcast_ref() == Some(&Code::ERROR_SESSION_LOST) || error.is::<vk::Result>()
}

fn to_seconds(nanoseconds: i64) -> f64 {
    nanoseconds as f64 * 1e-9
}

fn announce(show: &mut Show, state: &str) -> Result<()> {
    show.announce(&[Event::Xr { state: state.to_owned() }])
}

#[cfg(test)]
mod tests {
    use anyhow::{Error, anyhow};

    use super::*;

    #[test]
    fn losses_are_retried_and_faults_in_the_content_are_not() {
        for loss in
            [Error::new(Code::ERROR_SESSION_LOST), Error::new(vk::Result::ERROR_DEVICE_LOST)]
        {
            assert!(is_loss(&loss.context("in a frame"), false));
        }
        let refusal = Error::new(Code::ERROR_GRAPHICS_DEVICE_INVALID);
        assert!(!is_loss(&refusal, false) && is_loss(&refusal, true));
        assert!(!is_loss(&anyhow!("the formula does not compile"), true));
    }

    #[test]
    fn the_instance_is_reused_when_only_the_session_or_the_device_is_lost() {
        assert!(spares_instance(&anyhow!(Code::ERROR_SESSION_LOST).context("in a frame")));
        assert!(spares_instance(&anyhow!(vk::Result::ERROR_DEVICE_LOST)));
        assert!(!spares_instance(&anyhow!(Code::ERROR_INSTANCE_LOST)));
        assert!(!spares_instance(&anyhow!(Code::ERROR_RUNTIME_FAILURE)));
    }
}
