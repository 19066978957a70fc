//! Keeps a stream open on whichever sound device is the default.
//!
//! A sound server can block a call for long, so devices are opened and closed on a thread.

use std::{
    sync::mpsc::{self, Receiver, Sender, SyncSender},
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use cpal::ErrorKind;

use super::speaker::{Cue, Speaker};
use crate::{event::Event, exhibit::Exhibit, host::Listener};

/// The least time between two attempts to open a device.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// Why there is no sound, or `None` while it plays.
type DeviceError = Option<String>;

enum Message {
    Cue(Cue),
    Reopen,
}

pub struct Player {
    messages: SyncSender<Message>,
    device_errors: Receiver<DeviceError>,
    on_fault: Box<dyn FnMut(DeviceError) + Send>,
}

impl Player {
    /// `on_fault` gets the reason when sound is lost, and `None` when it plays.
    pub fn start(on_fault: impl FnMut(DeviceError) + Send + 'static) -> Self {
        let (messages, receiver) = mpsc::sync_channel(64);
        let (sender, device_errors) = mpsc::channel();
        thread::spawn(move || play_messages(&receiver, &sender));
        Self { messages, device_errors, on_fault: Box::new(on_fault) }
    }
}

impl Listener for Player {
    fn events(&mut self, _: f64, events: &[Event], exhibit: &Exhibit) -> Result<()> {
        // A headset's device may come with the session, and ALSA does not announce a new default.
        if events.iter().any(|event| matches!(event, Event::Xr { state } if state == "ready")) {
            drop(self.messages.try_send(Message::Reopen));
        }
        let ticks = events.iter().filter(|event| matches!(event, Event::Tick { .. }));
        drop(self.messages.try_send(Message::Cue((exhibit.tone(), ticks.cloned().collect()))));
        for error in self.device_errors.try_iter() {
            // An installation whose volume is 0 needs no device.
            (self.on_fault)(error.filter(|_| exhibit.settings().volume > 0.0));
        }
        Ok(())
    }
}

/// Returns when the [`Player`] is dropped. Sends `device_errors` the first state and each change.
fn play_messages(messages: &Receiver<Message>, device_errors: &Sender<DeviceError>) {
    let mut last_state: Option<DeviceError> = None;
    let mut report_state = |state: DeviceError| {
        match (last_state.replace(state.clone()), &state) {
            (Some(previous), _) if previous == state => return,
            (_, Some(reason)) => log::info!("running in silence: {reason}"),
            (Some(_), None) => log::info!("the sound is back"),
            (None, None) => {}
        }
        drop(device_errors.send(state));
    };
    let (mut speaker, mut retry_time) = (None, Instant::now());
    for message in messages {
        let Message::Cue(cue) = message else {
            (speaker, retry_time) = (None, Instant::now());
            continue;
        };
        if speaker.is_none() && Instant::now() >= retry_time {
            speaker = Speaker::open().map_err(|error| report_state(Some(error.to_string()))).ok();
            retry_time = Instant::now() + RETRY_INTERVAL;
        }
        let Some(current) = &speaker else { continue };
        match current.play_cue(cue) {
            Ok(()) if current.has_played() => report_state(None),
            Ok(()) => {}
            // Another device has become the default.
            Err(error) if error.kind() == ErrorKind::StreamInvalidated => speaker = None,
            Err(error) => {
                report_state(Some(error.to_string()));
                (speaker, retry_time) = (None, Instant::now() + RETRY_INTERVAL);
            }
        }
    }
}
