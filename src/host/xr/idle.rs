//! Steps the show while no frames are drawn, so that a kiosk's heartbeats continue.

use std::{
    panic,
    sync::{
        atomic::Ordering,
        mpsc::{self, RecvTimeoutError::Timeout},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;

use crate::{exhibit::Presence, host::Show, input::Input};

pub const IDLE_INTERVAL: Duration = Duration::from_millis(50);

/// The input of a step with no head and no hands.
pub fn create_idle_input(show: &Show, presence: &mut Presence) -> Input {
    let t = show.clock();
    Input { t, absent: !presence.update(t, None), ..Input::default() }
}

pub fn sleep_and_step(show: &mut Show, presence: &mut Presence) -> Result<()> {
    thread::sleep(IDLE_INTERVAL);
    show.step(create_idle_input(show, presence)).map(drop)
}

/// Runs `task` on this thread while another steps the show. The steps end after `timeout`, so that
/// a supervisor detects a hung `task`. If the show is stopped meanwhile, it is ended at once.
pub fn step_during<T>(
    show: &mut Show,
    presence: &mut Presence,
    timeout: Duration,
    task: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let started = Instant::now();
    thread::scope(|scope| {
        // Dropping `running` ends the steps, also if `task` panics.
        let (running, finished) = mpsc::channel::<()>();
        let stepper = scope.spawn(move || -> Result<()> {
            while finished.recv_timeout(IDLE_INTERVAL) == Err(Timeout) {
                if show.stop.load(Ordering::Relaxed) {
                    return show.end();
                }
                if started.elapsed() > timeout {
                    log::error!(
                        "the runtime or the shader compiler has hung: no session after {} s",
                        timeout.as_secs()
                    );
                    break;
                }
                show.step(create_idle_input(show, presence))?;
            }
            Ok(())
        });
        let result = task();
        drop(running);
        stepper.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?;
        result
    })
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc::Sender};

    use super::*;
    use crate::{
        content::{Content, Files},
        exhibit::Exhibit,
        host::Listener,
    };

    struct StepListener(Sender<()>);

    impl Listener for StepListener {
        fn input(&mut self, _: &mut Input) -> Result<()> {
            Ok(self.0.send(())?)
        }
    }

    #[test]
    fn the_show_steps_during_a_blocking_task_until_the_timeout() {
        let content = Arc::new(Content::load(Files::default()).unwrap());
        let (mut show, (sender, steps)) =
            (Show::new(Exhibit::new(content, 0, None)), mpsc::channel());
        show.listeners.push(Box::new(StepListener(sender)));
        let (presence, long_timeout) = (&mut Presence::default(), Duration::from_secs(120));
        let wait_for_steps = || Ok((0..3).try_for_each(|_| steps.recv_timeout(long_timeout))?);
        step_during(&mut show, presence, long_timeout, wait_for_steps).unwrap();

        steps.try_iter().for_each(drop);
        let wait_for_step = || Ok(steps.recv_timeout(10 * IDLE_INTERVAL));
        let step = step_during(&mut show, presence, Duration::ZERO, wait_for_step).unwrap();
        assert_eq!(step, Err(Timeout));
    }
}
