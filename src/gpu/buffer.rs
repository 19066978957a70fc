//! Buffers: on the device, written by the CPU, or read back by it.

use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use super::{
    Gpu,
    owned::{Memory, Owned},
};

pub struct Buffer {
    pub(super) handle: Owned<vk::Buffer>,
    memory: Memory,
    location: MemoryLocation,
    size: usize,
}

impl Buffer {
    pub fn on_device(gpu: &Arc<Gpu>, size: usize) -> Result<Self> {
        Self::new(gpu, size, MemoryLocation::GpuOnly)
    }

    /// Grows to fit what is [written](Self::write).
    pub fn for_upload(gpu: &Arc<Gpu>) -> Result<Self> {
        Self::new(gpu, 1 << 16, MemoryLocation::CpuToGpu)
    }

    pub fn for_readback(gpu: &Arc<Gpu>, size: usize) -> Result<Self> {
        Self::new(gpu, size, MemoryLocation::GpuToCpu)
    }

    fn new(gpu: &Arc<Gpu>, size: usize, location: MemoryLocation) -> Result<Self> {
        let mut usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        if gpu.adapter.has_wide_atomics {
            usage |= Usage::SHADER_DEVICE_ADDRESS;
        }
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: a new buffer is bound once, to memory that meets its own requirements.
        unsafe {
            let handle = gpu.own(gpu.raw.create_buffer(&info, None)?);
            let requirements = gpu.raw.get_buffer_memory_requirements(handle.raw);
            let memory = Memory::new(gpu, requirements, location, true)?;
            let allocation = &memory.allocation;
            gpu.raw.bind_buffer_memory(handle.raw, allocation.memory(), allocation.offset())?;
            Ok(Self { handle, memory, location, size })
        }
    }

    /// Makes room for `size` bytes, and may lose the contents. The GPU must be done with them.
    pub fn reserve(&mut self, size: usize) -> Result<()> {
        if size > self.size {
            *self = Self::new(&self.handle.gpu, size.next_power_of_two(), self.location)?;
        }
        Ok(())
    }

    /// The GPU must be done with the old contents.
    pub fn write<T: Pod>(&mut self, items: &[T]) -> Result<()> {
        let bytes = bytemuck::cast_slice(items);
        self.reserve(bytes.len())?;
        let mapped = self.memory.allocation.mapped_slice_mut().expect("an upload buffer is mapped");
        mapped[..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    /// The GPU must have finished writing.
    pub fn view<T: Pod>(&self, count: usize) -> &[T] {
        let mapped = self.memory.allocation.mapped_slice().expect("a readback buffer is mapped");
        bytemuck::cast_slice(&mapped[..count * size_of::<T>()])
    }

    /// For buffers that may be larger than a descriptor can span. Needs `has_wide_atomics`.
    pub fn address(&self) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(self.handle.raw);
        // SAFETY: the buffer is bound, and was created with the address usage.
        unsafe { self.handle.gpu.raw.get_buffer_device_address(&info) }
    }
}
