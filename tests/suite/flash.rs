//! The flash analyzer, the limiter, and what `check` tells an author about flashes.

mod check;
mod creatures;
mod outputs;
mod strobes;
mod trace_center;

use morphospace::{
    picture::Picture,
    render::Eye,
    screening::{EyeField, FlashAnalyzer, FlashScore},
};

const FRAME_RATES: [u32; 3] = [30, 72, 120];

fn list_frame_times(frame_rate: u32, seconds: f64) -> Vec<f64> {
    let frame_count = (seconds * f64::from(frame_rate)) as u32;
    (0..frame_count).map(|index| f64::from(index) / f64::from(frame_rate)).collect()
}

/// Scores `frames` that `eye` sees at `frame_rate`.
fn score_frames(frames: &[Picture], eye: Eye, frame_rate: u32) -> FlashScore {
    let field = EyeField::new(eye, frames[0].size);
    let mut analyzer = FlashAnalyzer::new(&field);
    for (index, frame) in frames.iter().enumerate() {
        analyzer.add_frame(index as f64 / f64::from(frame_rate), &frame.pixels);
    }
    analyzer.worst_score()
}
