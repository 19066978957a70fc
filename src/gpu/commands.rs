//! One command buffer, re-recorded for each submission.
//!
//! A frame costs the CPU a fraction of a millisecond, so one submission in flight keeps the GPU
//! busy, and no resource needs a second copy.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;

use super::{Gpu, Recorder, owned::Owned};

pub(super) const MAX_TIMESTAMPS: u32 = 16;

/// Software rasterisers take this long over a poster; beyond it the device has hung.
const PATIENCE_NS: u64 = 600_000_000_000;

/// The GPU time of one named stretch of a submission.
#[derive(Clone, Copy, Debug)]
pub struct Lap {
    pub name: &'static str,
    pub ms: f32,
}

pub struct Commands {
    pool: Owned<vk::CommandPool>,
    buffer: vk::CommandBuffer,
    fence: Owned<vk::Fence>,
    timestamps: Owned<vk::QueryPool>,
    /// The names of the laps of the submission in flight, if there is one.
    in_flight: Option<Vec<&'static str>>,
}

impl Commands {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let pool_info =
            vk::CommandPoolCreateInfo::default().queue_family_index(gpu.adapter.queue_family);
        let query_info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(MAX_TIMESTAMPS);
        // SAFETY: plain creation calls; the buffer is freed with its pool.
        unsafe {
            let pool = gpu.own(gpu.raw.create_command_pool(&pool_info, None)?);
            let buffer_info = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool.raw)
                .command_buffer_count(1);
            Ok(Self {
                buffer: gpu.raw.allocate_command_buffers(&buffer_info)?[0],
                fence: gpu.own(gpu.raw.create_fence(&Default::default(), None)?),
                timestamps: gpu.own(gpu.raw.create_query_pool(&query_info, None)?),
                in_flight: None,
                pool,
            })
        }
    }

    /// Waits for the submission in flight, and returns its timings.
    pub fn finish(&mut self) -> Result<Vec<Lap>> {
        let Some(names) = self.in_flight.take() else { return Ok(Vec::new()) };
        let gpu = &self.pool.gpu;
        let mut ticks = vec![0u64; names.len() + 1];
        // SAFETY: the fence was submitted, with commands that write this many timestamps.
        unsafe {
            (gpu.raw.wait_for_fences(&[self.fence.raw], true, PATIENCE_NS))
                .context("the graphics device stopped responding")?;
            gpu.raw.reset_fences(&[self.fence.raw])?;
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            gpu.raw.get_query_pool_results(self.timestamps.raw, 0, &mut ticks, flags)?;
        }
        let ms_per_tick = gpu.adapter.limits.timestamp_period * 1e-6;
        let spans = ticks.windows(2).map(|pair| pair[1].saturating_sub(pair[0]) as f32);
        let laps = names.into_iter().zip(spans);
        Ok(laps.map(|(name, span)| Lap { name, ms: span * ms_per_tick }).collect())
    }

    /// Records and submits. The previous submission has finished by the time `record` runs.
    pub fn submit(&mut self, record: impl FnOnce(&mut Recorder) -> Result<()>) -> Result<()> {
        self.submit_between(&[], &[], record)
    }

    pub(super) fn submit_between(
        &mut self,
        wait: &[vk::SemaphoreSubmitInfo],
        signal: &[vk::SemaphoreSubmitInfo],
        record: impl FnOnce(&mut Recorder) -> Result<()>,
    ) -> Result<()> {
        self.finish()?;
        let gpu = &self.pool.gpu;
        let mut recorder = Recorder::begin(gpu, self.pool.raw, self.buffer, self.timestamps.raw)?;
        record(&mut recorder)?;
        let laps = recorder.end()?;
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.buffer)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait)
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signal);
        // SAFETY: the buffer is recorded, the fence is reset, and only this thread uses the queue.
        unsafe { gpu.raw.queue_submit2(gpu.queue, &[info], self.fence.raw) }?;
        self.in_flight = Some(laps);
        Ok(())
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        self.pool.gpu.wait_idle();
    }
}
