//! Sums the light of every point into the pyramid, by either path.

use std::{collections::BTreeMap, mem, sync::Arc};

use anyhow::Result;
use ash::vk::PrimitiveTopology;
use bytemuck::{Pod, Zeroable};
use glam::UVec3;

use super::{
    Path, Setup, Workshop,
    frame::rows,
    pyramid::{Pyramid, Sums, blended_format},
};
use crate::{
    content::{Creature, Files, Values},
    gpu::{Bindings, Blend, Buffer, Gpu, GraphicsSpec, Image, Load, Pipeline, Recorder},
    scene::Cloud,
};

/// `CELLS * STEPS` in `shaders/lib/points.glsl`. One workgroup draws as many.
const BATCH: u32 = 2048;

pub struct PointsPass {
    /// Any other creature is not drawn.
    pub creatures: BTreeMap<usize, Compiled>,
    clouds: Buffer,
}

/// A creature, ready to draw.
pub struct Compiled {
    /// Each with its share of the points.
    parts: Vec<(Pipeline, f32)>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CloudData {
    world_from_formula: [[f32; 4]; 3],
    values: Values,
    clock: f32,
    scale: f32,
    brightness: f32,
    blur: f32,
    halo: f32,
    padding: [f32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Draw {
    first_cloud: u32,
    batches: f32,
}

impl Compiled {
    /// On any thread.
    pub fn new(gpu: &Arc<Gpu>, files: &Files, setup: Setup, creature: &Creature) -> Result<Self> {
        Self::build(&Workshop::new(gpu, files, setup)?, creature)
    }

    pub(super) fn build(workshop: &Workshop, creature: &Creature) -> Result<Self> {
        let Workshop { gpu, shaders, setup } = workshop;
        // A driver takes long over code that it then finds to be dead, so it gets one part at a time.
        let pipelines = creature.parts.chunks(1).map(|part| {
            let compile = |shader| shaders.compile_for(shader, creature, part);
            match setup.path {
                Path::Compute => Pipeline::compute(gpu, &compile("points.comp")?),
                Path::FormulaAlone => Pipeline::compute(gpu, &compile("formula.comp")?),
                Path::Vertex => {
                    let (vertex, fragment) =
                        (compile("points.vert")?, shaders.compile("points.frag")?);
                    let spec = GraphicsSpec {
                        topology: PrimitiveTopology::POINT_LIST,
                        format: blended_format(gpu),
                        views: setup.eyes,
                        ..workshop.spec(&vertex, &fragment, Blend::Add)
                    };
                    Pipeline::graphics(gpu, spec)
                }
            }
        });
        let pipelines: Vec<_> = pipelines.collect::<Result<_>>()?;
        Ok(Self { parts: pipelines.into_iter().zip(creature.shares()).collect() })
    }
}

impl PointsPass {
    pub fn new(workshop: &Workshop) -> Result<Self> {
        Ok(Self { creatures: BTreeMap::new(), clouds: Buffer::for_upload(&workshop.gpu)? })
    }

    pub fn record(
        &mut self,
        recorder: &Recorder,
        frame: &Buffer,
        pyramid: &Pyramid,
        solid_depth: Option<&Image>,
        clouds: &[Cloud],
        points: f32,
    ) -> Result<()> {
        self.clouds.write(&Vec::from_iter(clouds.iter().map(CloudData::new)))?;
        let bindings = Bindings {
            uniform: Some(frame),
            storage: &[&self.clouds],
            textures: solid_depth.as_slice(),
        };
        let runs = clouds.chunk_by(|a, b| (a.creature, a.share) == (b.creature, b.share));
        let runs = Vec::from_iter(runs.scan(0, |end, run| {
            let first = mem::replace(end, *end + run.len() as u32);
            Some((&run[0], first..*end))
        }));
        let draw_parts = |launch: &dyn Fn(u32, u32)| {
            for (&creature, Compiled { parts }) in &self.creatures {
                for (pipeline, share) in parts {
                    recorder.bind(pipeline, bindings);
                    // Some drivers compile on first use, which must not be when a head turns.
                    recorder.constants(&Draw::zeroed());
                    launch(0, 1);
                    for (cloud, run) in runs.iter().filter(|it| it.0.creature == creature) {
                        let batches = points * cloud.share * share / BATCH as f32;
                        recorder.constants(&Draw { first_cloud: run.start, batches });
                        launch(batches.ceil() as u32, run.len() as u32);
                    }
                }
            }
        };
        recorder.zero(&pyramid.touches);
        recorder.barrier();
        match &pyramid.sums {
            Sums::Packed(_) => {
                draw_parts(&|batches, clouds| recorder.dispatch(UVec3::new(batches, clouds, 1)))
            }
            Sums::Blended(atlas) => {
                let draw = |batches, clouds| recorder.draw_instances(batches * BATCH, clouds);
                recorder.multiview_pass(atlas, Load::Clear, || draw_parts(&draw));
                recorder.make_texture(atlas);
            }
        }
        recorder.barrier();
        Ok(())
    }
}

impl CloudData {
    fn new(cloud: &Cloud) -> Self {
        let &Cloud { world_from_formula, values, clock, brightness, blur, halo, .. } = cloud;
        let scale = world_from_formula.x_axis.length();
        let world_from_formula = rows(world_from_formula);
        Self { world_from_formula, values, clock, scale, brightness, blur, halo, padding: [0.0; 3] }
    }
}
