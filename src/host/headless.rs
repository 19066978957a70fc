//! Draws into memory, with no window and no headset.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk::Format;
use glam::UVec2;

use crate::{
    content::{Content, Files},
    exhibit::{Extent, view::Body},
    gpu::{Buffer, Commands, Gpu, Image, ImageSpec, Lap},
    picture::Picture,
    render::{Eye, Probe, Renderer, Setup},
    scene::Scene,
    shader::ensure_loops_ended,
};

pub const FORMAT: Format = Format::R8G8B8A8_SRGB;

/// Waits for the GPU.
pub fn measure(gpu: &Arc<Gpu>, content: &Content, body: Body) -> Result<Extent> {
    let (creature, mut probe) =
        (&content.creatures[body.creature], Probe::new(gpu, &content.files)?);
    probe.prepare(body.creature, creature)?;
    let samples =
        probe.run(&Extent::survey(body.creature, creature, body.values, Extent::SITES))?;
    ensure_loops_ended(samples, &content.files, creature)?;
    Extent::measure(samples).with_context(|| {
        format!(
            "{}: no point has a finite position and some light; look for a division by 0, or a \
             root or log below 0",
            content.files.name(&creature.glsl_path())
        )
    })
}

pub struct Studio {
    commands: Commands,
    gpu: Arc<Gpu>,
    pub renderer: Renderer,
    target: Image,
}

impl Studio {
    pub fn new(gpu: &Arc<Gpu>, files: &Files, setup: Setup, size: UVec2) -> Result<Self> {
        Ok(Self {
            commands: Commands::new(gpu)?,
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu, files, setup)?,
            target: Image::new(gpu, ImageSpec { format: setup.format, size, layers: setup.eyes })?,
        })
    }

    /// `display_time` is as in [`Renderer::record`].
    pub fn submit(
        &mut self,
        scene: &Scene,
        eyes: &[Eye],
        points: u32,
        display_time: Option<f64>,
    ) -> Result<()> {
        self.commands.submit(|recorder| {
            self.renderer.record(recorder, scene, eyes, points, display_time, &self.target)
        })
    }

    /// Draws a still, and returns when it is complete.
    pub fn draw(&mut self, scene: &Scene, eyes: &[Eye], points: u32) -> Result<Vec<Lap>> {
        self.submit(scene, eyes, points, None)?;
        self.finish()
    }

    pub fn finish(&mut self) -> Result<Vec<Lap>> {
        self.commands.finish()
    }

    /// Draws a still, and reads it back.
    pub fn photograph(&mut self, scene: &Scene, eyes: &[Eye], points: u32) -> Result<Picture> {
        self.submit(scene, eyes, points, None)?;
        self.read_picture()
    }

    /// Draws the frame of a sequence that is seen at `display_time`, and reads it back.
    pub fn capture_frame(
        &mut self,
        scene: &Scene,
        eyes: &[Eye],
        points: u32,
        display_time: f64,
    ) -> Result<Picture> {
        self.submit(scene, eyes, points, Some(display_time))?;
        self.read_picture()
    }

    /// Returns the last frame with the eyes side by side. The format must have four bytes a pixel.
    pub fn read_picture(&mut self) -> Result<Picture> {
        let ImageSpec { size, layers: eye_count, .. } = self.target.spec;
        let [width, height, eye_count] = [size.x, size.y, eye_count].map(|count| count as usize);
        let readback = Buffer::for_readback(&self.gpu, 4 * width * height * eye_count)?;
        self.commands.submit(|recorder| {
            recorder.download(&self.target, &readback);
            Ok(())
        })?;
        self.commands.finish()?;
        let layers: &[[u8; 4]] = readback.view(width * height * eye_count);
        let rows = (0..height).flat_map(|y| (0..eye_count).map(move |eye| eye * height + y));
        let rows = Vec::from_iter(rows.map(|row| &layers[row * width..][..width]));
        Ok(Picture { size: size.with_x(size.x * eye_count as u32), pixels: rows.concat() })
    }
}
