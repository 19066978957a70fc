//! One output stream on the default sound device.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering},
    mpsc::{self, Receiver, SyncSender},
};

use anyhow::{Context, Result};
use cpal::{
    ErrorKind, FromSample, SampleFormat, SizedSample,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};

use super::Synth;
use crate::{event::Event, exhibit::Tone};

/// About 3 s at 90 Hz. A device that leaves this many unread has stalled.
const MAX_QUEUED_CUES: usize = 256;

/// The voice, and the ticks of one frame.
pub(super) type Cue = (Tone, Vec<Event>);

pub struct Speaker {
    cues: SyncSender<Cue>,
    state: Arc<StreamState>,
    _stream: cpal::Stream,
}

/// Written by the stream's callbacks.
#[derive(Default)]
struct StreamState {
    has_played: AtomicBool,
    fatal_error: OnceLock<cpal::Error>,
}

impl Speaker {
    pub fn open() -> Result<Self> {
        // ALSA prints a page about each device that it cannot open. This keeps the page unread.
        #[cfg(target_os = "linux")]
        alsa::Output::local_error_handler()?;
        let device =
            cpal::default_host().default_output_device().context("there is no sound device")?;
        let config = device.default_output_config().context("there is no sound device")?;
        let ((cues, receiver), state) = (mpsc::sync_channel(MAX_QUEUED_CUES), Arc::default());
        let stream = match config.sample_format() {
            SampleFormat::I16 => start_stream::<i16>(&device, config.into(), receiver, &state),
            SampleFormat::I32 => start_stream::<i32>(&device, config.into(), receiver, &state),
            _ => start_stream::<f32>(&device, config.into(), receiver, &state),
        };
        Ok(Self { cues, state, _stream: stream? })
    }

    /// Fails if the stream has ended or stalled, and must be opened again.
    pub(super) fn play_cue(&self, cue: Cue) -> Result<(), cpal::Error> {
        self.state.fatal_error.get().cloned().map_or(Ok(()), Err)?;
        self.cues.try_send(cue).map_err(|_| {
            cpal::Error::with_message(ErrorKind::DeviceNotAvailable, "the sound device has stalled")
        })
    }

    pub(super) fn has_played(&self) -> bool {
        self.state.has_played.load(Ordering::Relaxed)
    }
}

fn start_stream<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    cues: Receiver<Cue>,
    state: &Arc<StreamState>,
) -> Result<cpal::Stream> {
    let (mut synth, channels) = (Synth::new(config.sample_rate), usize::from(config.channels));
    let (fill_state, error_state) = (state.clone(), state.clone());
    let fill = move |samples: &mut [T], _: &_| {
        fill_state.has_played.store(true, Ordering::Relaxed);
        cues.try_iter().for_each(|(tone, events)| synth.follow(tone, &events));
        for frame in samples.chunks_mut(channels) {
            let ears = synth.sample();
            let ears = if channels == 1 { [ears.element_sum() / 2.0; 2] } else { ears.into() };
            let ears = ears.into_iter().chain(std::iter::repeat(0.0));
            frame.iter_mut().zip(ears).for_each(|(sample, ear)| *sample = T::from_sample(ear));
        }
    };
    let handle_error = move |error: cpal::Error| match error.kind() {
        // The stream goes on after these.
        ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        _ => drop(error_state.fatal_error.set(error)),
    };
    let stream = device.build_output_stream(config, fill, handle_error, None)?;
    stream.play()?;
    Ok(stream)
}
