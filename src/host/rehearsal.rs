//! What is done before the first frame, so that no frame has to.

use std::{num::NonZero, panic, sync::Arc, thread};

use anyhow::Result;
use glam::{UVec2, Vec3};

use super::headless::{FORMAT, Studio, measure};
use crate::{
    content::Content,
    exhibit::{
        Stage,
        view::{self, Body},
    },
    gpu::{Gpu, Pipeline},
    input::Pose,
    render::{Compiled, Eye, Path, Probe, Setup},
};

const RACE_FRAMES: usize = 4;
/// The vertex path takes more memory, so it must take under this share of the compute path's time.
const MAX_VERTEX_TIME_RATIO: f32 = 0.8;

/// Each creature's pipelines for drawing and for surveys, compiled on at most one thread per core.
pub fn compile(
    gpu: &Arc<Gpu>,
    content: &Content,
    setup: Setup,
) -> Result<Vec<(Compiled, Pipeline)>> {
    let files = &content.files;
    let compile_creature = |creature| -> Result<_> {
        Ok((Compiled::new(gpu, files, setup, creature)?, Probe::compile(gpu, files, creature)?))
    };
    let thread_count = thread::available_parallelism().map_or(1, NonZero::get);
    let batches = content.creatures.chunks(content.creatures.len().div_ceil(thread_count));
    let compiled = thread::scope(|scope| {
        let jobs =
            Vec::from_iter(batches.map(|batch| {
                scope.spawn(move || Vec::from_iter(batch.iter().map(compile_creature)))
            }));
        jobs.into_iter()
            .flat_map(|job| job.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
            .collect()
    });
    // A kiosk's processes are often killed, and then never drop the device.
    gpu.save_pipeline_cache();
    compiled
}

/// Draws the first creature by each path, into `eye_count` images of `eye_size`. Atomics are quick
/// on most devices, but not on all.
pub fn find_fastest_path(
    gpu: &Arc<Gpu>,
    content: &Content,
    points: u32,
    eye_size: UVec2,
    eye_count: u32,
) -> Result<Path> {
    let creature = &content.creatures[0];
    let body = Body { creature: 0, values: creature.defaults(), clock: 0.0 };
    let scene = view::alone(creature, body, measure(gpu, content, body)?, true);
    let centre = Stage::default().centre;
    let eyes =
        Eye::centred(Pose::looking_at(centre + 2.0 * Vec3::Z, centre), 70.0, eye_size).pair();
    let eyes = &eyes[..eye_count as usize];
    let measure_ms = |path| -> Result<f32> {
        let setup = Setup { format: FORMAT, eyes: eye_count, path, is_bare: true };
        let mut studio = Studio::new(gpu, &content.files, setup, eye_size)?;
        studio.renderer.prepare(0, creature)?;
        (0..RACE_FRAMES).try_fold(f32::MAX, |best_ms, _| {
            Ok(best_ms.min(studio.draw(&scene, eyes, points)?.iter().map(|lap| lap.ms).sum()))
        })
    };
    let compute_ms = measure_ms(Path::Compute)?;
    // Its atlas may not fit the device at this size.
    let vertex_ms = measure_ms(Path::Vertex)
        .inspect_err(|error| log::debug!("the vertex path failed: {error:#}"))
        .unwrap_or(f32::INFINITY);
    log::debug!(
        "{points} points at {eye_size}: {compute_ms:.2} ms by the compute path, {vertex_ms:.2} by \
         the vertex path"
    );
    Ok(if vertex_ms < MAX_VERTEX_TIME_RATIO * compute_ms { Path::Vertex } else { Path::Compute })
}
