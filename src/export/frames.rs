//! Writes the frames of a replay as numbered PNG files, for a flash analyzer or a video encoder.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use glam::UVec2;

use crate::{
    content::Content,
    gpu::Gpu,
    host::headless::Studio,
    output::Output,
    render::{Eye, LIMITER_HISTORY_SECONDS, Setup},
    scene::Scene,
};

pub struct FrameExporter {
    studio: Studio,
    directory: PathBuf,
    /// Frames before this time, in seconds, are not written.
    start_time: f64,
    frame_count: usize,
}

impl FrameExporter {
    /// Creates `directory`, and compiles every creature.
    pub fn new(
        directory: &Path,
        start_time: f64,
        gpu: &Arc<Gpu>,
        content: &Content,
        setup: Setup,
        size: UVec2,
    ) -> Result<Self> {
        fs::create_dir_all(directory)
            .with_context(|| format!("cannot create the directory {}", directory.display()))?;
        let mut studio = Studio::new(gpu, &content.files, setup, size)?;
        studio.renderer.prepare_all(&content.creatures)?;
        Ok(Self { studio, directory: directory.to_owned(), start_time, frame_count: 0 })
    }

    /// Whether the frame at `time` is written, or is in the limiter's history of one that is.
    pub fn needs_frame(&self, time: f64) -> bool {
        time >= self.start_time - LIMITER_HISTORY_SECONDS
    }

    pub fn add_frame(&mut self, scene: &Scene, eye: Eye, points: u32, time: f64) -> Result<()> {
        let picture = self.studio.capture_frame(scene, &[eye], points, time)?;
        if time >= self.start_time {
            let output = Output::claim(&self.format_path(self.frame_count))?;
            output.write(|out| picture.write_png(out))?;
            self.frame_count += 1;
        }
        Ok(())
    }

    /// Removes the remainder of a longer sequence that this one has overwritten.
    pub fn finish(self) -> Result<()> {
        let start_time = self.start_time;
        ensure!(self.frame_count > 0, "--from {start_time} is after the trace's last frame");
        let paths = (self.frame_count..).map(|index| self.format_path(index));
        for path in paths.take_while(|path| path.is_file()) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }

    fn format_path(&self, frame_index: usize) -> PathBuf {
        self.directory.join(format!("{frame_index:06}.png"))
    }
}
