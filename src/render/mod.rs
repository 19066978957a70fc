//! Turns a [`Scene`] into pixels.
//!
//! 1. `room` draws the floor, the console and the hands into the target.
//! 2. `points` evaluates every formula, and sums the light into a pyramid: a point lights one texel,
//!    at the level that suits its width. The glow is a share of the points drawn very wide.
//! 3. `resolve` folds the pyramid into one picture, tone maps it, and lays it over the room.
//! 4. `limiter` measures that picture, and compresses it where it is about to flash.
//!
//! Light only adds, so nothing is sorted, and no geometry is ever stored.

mod camera;
mod frame;
mod governor;
mod limiter;
mod limiter_frame;
mod points;
mod probe;
mod pyramid;
mod resolve;
mod room;
mod shapes;

use std::sync::Arc;

use anyhow::{Result, ensure};
use ash::vk;
pub use camera::Eye;
use glam::UVec2;
pub use governor::Governor;
pub use limiter_frame::LIMITER_HISTORY_SECONDS;
pub use points::Compiled;
pub use probe::Probe;
use serde::Serialize;

use self::{
    frame::Frame, limiter::FlashLimiter, limiter_frame::LimiterFrame, points::PointsPass,
    pyramid::Pyramid, resolve::ResolvePass, room::RoomPass,
};
use crate::{
    content::{Creature, Files},
    gpu::{Blend, Buffer, Gpu, GraphicsSpec, Image, ImageSpec, Pipeline, Recorder},
    scene::{Cloud, Scene},
    shader::Shaders,
    text,
};

/// The stretch of a frame whose cost follows the point count.
pub const POINTS_LAP: &str = "points";

/// How the points reach the pyramid. The picture is the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Path {
    /// 64-bit atomics in a compute shader
    Compute,
    /// Blended points with multiview
    Vertex,
    /// They are evaluated, and go nowhere.
    #[value(skip)]
    FormulaAlone,
}

impl Path {
    pub fn best_for(gpu: &Gpu) -> Self {
        if gpu.adapter.has_wide_atomics { Self::Compute } else { Self::Vertex }
    }
}

/// What a renderer's pipelines are built for.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// Shaders write linear light: an sRGB format encodes it, and any other holds it as it is.
    pub format: vk::Format,
    pub eyes: u32,
    pub path: Path,
    /// Only the clouds, on black.
    pub is_bare: bool,
}

pub struct Renderer {
    workshop: Workshop,
    frame: Buffer,
    room: Option<RoomPass>,
    points: PointsPass,
    resolve: ResolvePass,
    /// The first frame of a sequence creates it, so that a still does not wait for its shaders.
    limiter: Option<FlashLimiter>,
    canvas: Option<Canvas>,
    /// The part of the last frame's points that was in view, and so was evaluated.
    pub share_seen: f32,
}

/// What depends on the size of the picture.
struct Canvas {
    pyramid: Pyramid,
    depth: Option<Image>,
}

impl Renderer {
    pub fn new(gpu: &Arc<Gpu>, files: &Files, setup: Setup) -> Result<Self> {
        ensure!(
            setup.path == Path::Vertex || gpu.adapter.has_wide_atomics,
            "{} lacks the 64-bit atomics that the compute path needs; use --path vertex",
            gpu.adapter.name
        );
        let workshop = Workshop::new(gpu, files, setup)?;
        Ok(Self {
            frame: Buffer::for_upload(gpu)?,
            room: (!setup.is_bare).then(|| RoomPass::new(&workshop, files)).transpose()?,
            points: PointsPass::new(&workshop)?,
            resolve: ResolvePass::new(&workshop)?,
            limiter: None,
            canvas: None,
            share_seen: 0.0,
            workshop,
        })
    }

    /// Compiles a creature, which must precede drawing it. On failure the old one stays.
    pub fn prepare(&mut self, index: usize, creature: &Creature) -> Result<()> {
        self.install(index, Compiled::build(&self.workshop, creature)?);
        Ok(())
    }

    /// The previous frame must have finished.
    pub fn install(&mut self, index: usize, creature: Compiled) {
        self.points.creatures.insert(index, creature);
    }

    pub fn prepare_all(&mut self, creatures: &[Creature]) -> Result<()> {
        creatures.iter().enumerate().try_for_each(|(index, creature)| self.prepare(index, creature))
    }

    /// Leaves `target` as a colour attachment. The previous frame must have finished.
    ///
    /// `display_time` is when the frame will be seen, in seconds from any origin. It is `None` for
    /// a still, which has no history and cannot flash.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        eyes: &[Eye],
        points: u32,
        display_time: Option<f64>,
        target: &Image,
    ) -> Result<()> {
        let size = target.spec.size;
        self.canvas.take_if(|canvas| canvas.pyramid.size != size);
        let Canvas { pyramid, depth } = match &mut self.canvas {
            Some(canvas) => canvas,
            empty => empty.insert(Canvas::new(&self.workshop, recorder, size)?),
        };
        self.frame.write(&[Frame::new(eyes, pyramid)])?;
        if let Some((room, depth)) = self.room.as_mut().zip(depth.as_ref()) {
            room.record(recorder, &self.frame, &scene.room, target, depth)?;
        }
        recorder.lap("room");
        let is_seen = |cloud: &Cloud| eyes.iter().any(|eye| eye.sees(cloud.bounds));
        let (clouds, points) =
            (&Vec::from_iter(scene.clouds.iter().copied().filter(is_seen)), points as f32);
        self.share_seen = clouds.iter().map(|cloud| cloud.share).sum();
        self.points.record(recorder, &self.frame, pyramid, depth.as_ref(), clouds, points)?;
        recorder.lap(POINTS_LAP);
        self.resolve.record(recorder, &self.frame, pyramid, target);
        let Some(display_time) = display_time else { return Ok(()) };
        let limiter = match &mut self.limiter {
            Some(limiter) => limiter,
            empty => empty.insert(FlashLimiter::new(&self.workshop, recorder)?),
        };
        limiter.record(recorder, &self.frame, LimiterFrame::new(scene, eyes, display_time), target)
    }
}

impl Canvas {
    fn new(
        Workshop { gpu, setup, .. }: &Workshop,
        recorder: &Recorder,
        size: UVec2,
    ) -> Result<Self> {
        let depth = ImageSpec { format: ImageSpec::DEPTH_FORMAT, size, layers: setup.eyes };
        let depth = (!setup.is_bare).then(|| Image::new(gpu, depth)).transpose()?;
        let pyramid = Pyramid::new(gpu, *setup, size)?;
        pyramid.clear(recorder);
        Ok(Self { pyramid, depth })
    }
}

/// What a pass needs to build its pipelines.
struct Workshop {
    gpu: Arc<Gpu>,
    shaders: Shaders,
    setup: Setup,
}

impl Workshop {
    fn new(gpu: &Arc<Gpu>, files: &Files, setup: Setup) -> Result<Self> {
        let defines = [
            ("COMPUTE_PATH", (setup.path != Path::Vertex).into()),
            ("HAS_ROOM", (!setup.is_bare).into()),
            ("IS_SOFTWARE", gpu.adapter.is_software().into()),
            ("EYES", setup.eyes),
            ("ATLAS_SIZE", text::ATLAS_SIZE),
            ("FIELD_TEXELS", text::FIELD_TEXELS),
            ("GRID_RADIUS", limiter::GRID_RADIUS),
            ("STATE_TIMEOUT_MS", limiter_frame::STATE_TIMEOUT_MS),
        ];
        Ok(Self { gpu: gpu.clone(), shaders: Shaders::new(files, &defines)?, setup })
    }

    fn spec<'a>(&self, vertex: &'a [u32], fragment: &'a [u32], blend: Blend) -> GraphicsSpec<'a> {
        GraphicsSpec {
            vertex,
            fragment,
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            format: self.setup.format,
            views: 0,
            blend,
            has_depth: false,
            variant: 0,
        }
    }

    /// The first `N` variants of `NAME.vert` with `NAME.frag`.
    fn room_pipelines<const N: usize>(&self, name: &str, blend: Blend) -> Result<[Pipeline; N]> {
        let vertex = self.shaders.compile(&format!("{name}.vert"))?;
        let fragment = self.shaders.compile(&format!("{name}.frag"))?;
        let spec = GraphicsSpec { has_depth: true, ..self.spec(&vertex, &fragment, blend) };
        let variant = |variant| Pipeline::graphics(&self.gpu, GraphicsSpec { variant, ..spec });
        let pipelines: Vec<_> = (0..N as u32).map(variant).collect::<Result<_>>()?;
        Ok(pipelines.try_into().ok().expect("one pipeline for each variant"))
    }
}
