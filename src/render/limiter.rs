//! The flash limiter: measures the finished image, and compresses it where it is about to flash.
//!
//! All of its state stays on the GPU. `docs/flash-limiter.md` explains the method.

use std::sync::Arc;

use anyhow::Result;
use glam::UVec3;

use super::{
    Workshop,
    limiter_frame::{LimiterConstants, LimiterFrame, LimiterTracker},
};
use crate::gpu::{Bindings, Blend, Buffer, Gpu, GraphicsSpec, Image, Load, Pipeline, Recorder};

/// Half the number of cells along a face of the cube map. A cell is 1.9° wide.
pub const GRID_RADIUS: u32 = 24;

const FACE_COUNT: u32 = 6;
const FACE_NODE_COUNT: u32 = (2 * GRID_RADIUS + 1).pow(2);
const WORKGROUP_SIZE: u32 = 64;
/// `LimiterState` in `shaders/lib/limiter.glsl`: a `Node`, and for each eye a time and 16 samples.
const STATE_BYTES_PER_NODE: usize = 96 + 2 * (4 + 16 * 16);
/// `LimiterSums`: a `NodeSums` and a cell. The grid has fewer cells than nodes, and the difference
/// leaves room for the indirect commands.
const FRAME_BYTES_PER_NODE: usize = 64 + 4;
const CELLS_DISPATCH_OFFSET: u64 = 16;
const FEEDBACK_DISPATCH_OFFSET: u64 = 32;

pub struct FlashLimiter {
    gpu: Arc<Gpu>,
    measure: Pipeline,
    control: Pipeline,
    list_cells: Pipeline,
    feed_back: Pipeline,
    limit: Pipeline,
    copy: Pipeline,
    state: Buffer,
    frame_sums: Buffer,
    scratch: Option<Image>,
    tracker: LimiterTracker,
}

impl FlashLimiter {
    pub fn new(workshop: &Workshop, recorder: &Recorder) -> Result<Self> {
        let Workshop { gpu, shaders, .. } = workshop;
        let build_compute = |name| Pipeline::compute(gpu, &shaders.compile(name)?);
        let (vertex, fragment) =
            (shaders.compile("limiter.vert")?, shaders.compile("limiter.frag")?);
        let spec = workshop.spec(&vertex, &fragment, Blend::Replace);
        let allocate = |bytes_per_node| {
            Buffer::on_device(gpu, (FACE_COUNT * FACE_NODE_COUNT) as usize * bytes_per_node)
        };
        let limiter = Self {
            gpu: gpu.clone(),
            measure: build_compute("limiter_measure.comp")?,
            control: build_compute("limiter_control.comp")?,
            list_cells: build_compute("limiter_cells.comp")?,
            feed_back: build_compute("limiter_feedback.comp")?,
            limit: Pipeline::graphics(gpu, spec)?,
            copy: Pipeline::graphics(gpu, GraphicsSpec { variant: 1, ..spec })?,
            state: allocate(STATE_BYTES_PER_NODE)?,
            frame_sums: allocate(FRAME_BYTES_PER_NODE)?,
            scratch: None,
            tracker: LimiterTracker::default(),
        };
        recorder.zero(&limiter.state);
        Ok(limiter)
    }

    /// Limits `target`, which is a color attachment before and after.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        frame: &Buffer,
        limiter_frame: LimiterFrame,
        target: &Image,
    ) -> Result<()> {
        self.scratch.take_if(|scratch| scratch.spec != target.spec);
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            empty => empty.insert(Image::new(&self.gpu, target.spec)?),
        };
        let constants = self.tracker.advance(limiter_frame);
        let bind = |pipeline, source| {
            let (storage, textures) = (&[&self.state, &self.frame_sums], &[source]);
            recorder.bind(pipeline, Bindings { uniform: Some(frame), storage, textures });
            recorder.constants(&LimiterConstants { eye_to_draw: recorder.layer(), ..constants });
        };
        let dispatch = |pipeline, eye_count| {
            bind(pipeline, target);
            recorder.dispatch(UVec3::new(
                FACE_COUNT,
                FACE_NODE_COUNT.div_ceil(WORKGROUP_SIZE),
                eye_count,
            ));
            recorder.barrier();
        };
        let dispatch_if_active = |pipeline, byte_offset| {
            bind(pipeline, target);
            recorder.dispatch_indirect(&self.frame_sums, byte_offset);
            recorder.barrier();
        };
        let draw_cells = |pipeline, source, destination, load| {
            recorder.pass(destination, None, load, || {
                bind(pipeline, source);
                recorder.draw_indirect(&self.frame_sums);
            });
        };

        recorder.zero(&self.frame_sums);
        recorder.barrier();
        recorder.make_texture(target);
        dispatch(&self.measure, target.spec.layers);
        dispatch(&self.control, 1);
        dispatch_if_active(&self.list_cells, CELLS_DISPATCH_OFFSET);
        draw_cells(&self.limit, target, scratch, Load::Discard);
        recorder.make_texture(scratch);
        recorder.make_attachment(target);
        draw_cells(&self.copy, scratch, target, Load::Keep);
        recorder.make_texture(target);
        dispatch_if_active(&self.feed_back, FEEDBACK_DISPATCH_OFFSET);
        recorder.make_attachment(target);
        recorder.lap("limiter");
        Ok(())
    }
}
