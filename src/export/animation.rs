//! A loop, as a GIF.

use std::io::Write;

use anyhow::Result;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::palette::{COLOURS, Palette};
use crate::{picture::Picture, progress, render::LIMITER_HISTORY_SECONDS};

/// A GIF counts hundredths of a second, and players slow down a frame of less than two.
const TICKS_PER_FRAME: u32 = 4;
pub const SHORTEST: f64 = 0.04;
pub const LONGEST: f64 = 120.0;
const PALETTE_FRAMES: u8 = 5;
/// The palette also learns from one in this many of the frames that warm the limiter up.
const WARM_UP_SAMPLE_STRIDE: i32 = 10;
const UNCHANGED: u8 = COLOURS as u8;

/// `draw` takes a phase, of which a loop has 1, and the display time of a frame or `None` for a still.
pub fn write_gif(
    out: &mut dyn Write,
    seconds: f64,
    mut draw: impl FnMut(f64, Option<f64>) -> Result<Picture>,
) -> Result<()> {
    let ticks = (100.0 * seconds).round() as u32;
    let frames = (ticks / TICKS_PER_FRAME).max(2);
    // Where the time does not divide evenly some frames last longer, and the pace stays even.
    let compute_start_tick = |frame: i32| (frame * ticks as i32).div_euclid(frames as i32);

    // Unevenly spaced, or a creature that beats five times would be met in one pose.
    let samples = (0..PALETTE_FRAMES).map(|sample| draw(f64::from(sample) * 0.618, None));
    let mut samples: Vec<_> = samples.collect::<Result<_>>()?;
    let mut draw_frame = |frame| {
        let tick = f64::from(compute_start_tick(frame));
        draw(tick / f64::from(ticks), Some(tick / 100.0))
    };
    // The first frame follows the last, so the limiter must have seen the end of the loop.
    let warm_up_count = (LIMITER_HISTORY_SECONDS / seconds * f64::from(frames)).ceil() as i32;
    for frame in -warm_up_count..0 {
        let picture = draw_frame(frame)?;
        samples.extend((frame % WARM_UP_SAMPLE_STRIDE == 0).then_some(picture));
    }
    let (mut palette, [width, height]) = (Palette::new(&samples), samples[0].size.to_array());
    let (width, height) = (width.try_into()?, height.try_into()?);
    let mut encoder = Encoder::new(out, width, height, &palette.bytes())?;
    encoder.set_repeat(Repeat::Infinite)?;

    let mut shown = vec![UNCHANGED; samples[0].pixels.len()];
    for frame in progress::shown("frames", 0..frames as i32) {
        let indices = palette.indices(&draw_frame(frame)?);
        let changes =
            indices.iter().zip(&shown).map(|(new, old)| if new == old { UNCHANGED } else { *new });
        encoder.write_frame(&Frame {
            width,
            height,
            delay: (compute_start_tick(frame + 1) - compute_start_tick(frame)) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: changes.collect(),
            ..Frame::default()
        })?;
        shown = indices;
    }
    encoder.into_inner()?;
    Ok(())
}
