//! Handles and memory that free themselves.

use std::{mem, sync::Arc};

use anyhow::{Context, Result};
use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
};

use super::Gpu;

pub struct Owned<T: Destroy> {
    pub raw: T,
    pub gpu: Arc<Gpu>,
}

impl Gpu {
    pub(super) fn own<T: Destroy>(self: &Arc<Self>, raw: T) -> Owned<T> {
        Owned { raw, gpu: self.clone() }
    }
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: this is the handle's only owner, and commands that use it drop before it does.
        unsafe { self.raw.destroy(&self.gpu.raw) }
    }
}

pub trait Destroy: Copy {
    /// # Safety
    /// The handle belongs to `device` and is not in use.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroyed_by {
    ($($handle:ident: $destroy:ident),* $(,)?) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

destroyed_by! {
    Buffer: destroy_buffer,
    CommandPool: destroy_command_pool,
    Fence: destroy_fence,
    Image: destroy_image,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    QueryPool: destroy_query_pool,
    Semaphore: destroy_semaphore,
    ShaderModule: destroy_shader_module,
}

pub struct Memory {
    pub allocation: Allocation,
    gpu: Arc<Gpu>,
}

impl Memory {
    pub fn new(
        gpu: &Arc<Gpu>,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        let allocation = (gpu.allocator())
            .allocate(&AllocationCreateDesc {
                name: "",
                requirements,
                location,
                linear,
                allocation_scheme: AllocationScheme::GpuAllocatorManaged,
            })
            .with_context(|| {
                let megabytes = requirements.size >> 20;
                format!("the graphics device cannot spare {megabytes} MB; try a smaller picture")
            })?;
        Ok(Self { allocation, gpu: gpu.clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Err(error) = self.gpu.allocator().free(mem::take(&mut self.allocation)) {
            log::error!("cannot free device memory: {error}");
        }
    }
}
