//! Chooses a device, and owns it with its queue, its allocator and the one pipeline layout.

use std::{
    ffi::c_char,
    mem::ManuallyDrop,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};
use ash::{khr, vk};
use gpu_allocator::{
    AllocationSizes,
    vulkan::{Allocator, AllocatorCreateDesc},
};

use super::{
    Direct, Instance, Provider, instance::REMEDY, pipeline::Layout, pipeline_cache::PipelineCache,
};

pub struct Gpu {
    pub adapter: Adapter,
    pub raw: ash::Device,
    pub(super) queue: vk::Queue,
    pub(super) push_descriptor: khr::push_descriptor::Device,
    pub(super) layout: Layout,
    pub(super) pipeline_cache: PipelineCache,
    allocator: ManuallyDrop<Mutex<Allocator>>,
    pub instance: Arc<Instance>,
}

/// A physical device that can run the exhibit.
pub struct Adapter {
    pub handle: vk::PhysicalDevice,
    pub name: String,
    kind: vk::PhysicalDeviceType,
    pub queue_family: u32,
    pub limits: vk::PhysicalDeviceLimits,
    /// 64-bit atomics on buffers reached by address, which fragment shaders may also write.
    pub has_wide_atomics: bool,
}

impl Gpu {
    pub fn headless() -> Result<Arc<Self>> {
        Self::new(&Direct, &[], &[])
    }

    pub fn new(
        provider: &impl Provider,
        instance_extensions: &[*const c_char],
        device_extensions: &[*const c_char],
    ) -> Result<Arc<Self>> {
        let instance = Arc::new(Instance::new(provider, instance_extensions)?);
        Self::open(provider, instance, device_extensions, |_, _| true)
    }

    /// Opens the best device that has a queue family for which `is_suitable` holds.
    pub(super) fn open(
        provider: &impl Provider,
        instance: Arc<Instance>,
        device_extensions: &[*const c_char],
        is_suitable: impl Fn(vk::PhysicalDevice, u32) -> bool,
    ) -> Result<Arc<Self>> {
        let no_device = || format!("there is no usable Vulkan device. {REMEDY}");
        let adapter = (provider.candidates(&instance).with_context(no_device)?.into_iter())
            .filter_map(|handle| Adapter::inspect(&instance.raw, handle, &is_suitable))
            .min_by_key(Adapter::rank)
            .with_context(no_device)?;
        let raw = adapter.open(provider, &instance, device_extensions)?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.handle,
            debug_settings: Default::default(),
            buffer_device_address: adapter.has_wide_atomics,
            allocation_sizes: AllocationSizes::new(16 << 20, 16 << 20),
        })?;
        // SAFETY: the adapter belongs to this instance.
        let properties = unsafe { instance.raw.get_physical_device_properties(adapter.handle) };
        log::debug!("drawing on {}", adapter.name);
        Ok(Arc::new(Self {
            // SAFETY: the device was opened with this one queue.
            queue: unsafe { raw.get_device_queue(adapter.queue_family, 0) },
            push_descriptor: khr::push_descriptor::Device::new(&instance.raw, &raw),
            layout: Layout::new(&raw)?,
            pipeline_cache: PipelineCache::load(&raw, &properties)?,
            allocator: ManuallyDrop::new(Mutex::new(allocator)),
            adapter,
            raw,
            instance,
        }))
    }

    pub fn can_blend(&self, format: vk::Format) -> bool {
        // SAFETY: the adapter belongs to this instance.
        unsafe {
            self.instance.raw.get_physical_device_format_properties(self.adapter.handle, format)
        }
        .optimal_tiling_features
        .contains(vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND)
    }

    /// Device memory in use, in bytes.
    pub fn allocated(&self) -> u64 {
        self.allocator().generate_report().total_capacity_bytes
    }

    pub(super) fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stores the pipelines compiled so far, for later runs. A failure only costs those runs time.
    pub fn save_pipeline_cache(&self) {
        if let Err(error) = self.pipeline_cache.save(&self.raw) {
            log::debug!("the pipeline cache was not saved: {error:#}");
        }
    }

    /// A lost device counts as idle.
    pub fn wait_idle(&self) {
        // SAFETY: one thread at a time uses a device's queue.
        let _ = unsafe { self.raw.device_wait_idle() };
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.wait_idle();
        self.save_pipeline_cache();
        // SAFETY: every child object held an `Arc` of this one, so all are gone.
        unsafe {
            self.layout.destroy(&self.raw);
            self.raw.destroy_pipeline_cache(self.pipeline_cache.raw, None);
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}

impl Adapter {
    fn inspect(
        instance: &ash::Instance,
        handle: vk::PhysicalDevice,
        is_suitable: impl Fn(vk::PhysicalDevice, u32) -> bool,
    ) -> Option<Self> {
        // SAFETY: these only query a device of this instance.
        let (properties, extensions, families) = unsafe {
            (
                instance.get_physical_device_properties(handle),
                instance.enumerate_device_extension_properties(handle).ok()?,
                instance.get_physical_device_queue_family_properties(handle),
            )
        };
        let can_push = (extensions.iter())
            .any(|extension| extension.extension_name_as_c_str() == Ok(khr::push_descriptor::NAME));
        if properties.api_version < vk::API_VERSION_1_3 || !can_push {
            return None;
        }
        let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut v12);
        // SAFETY: as above.
        unsafe { instance.get_physical_device_features2(handle, &mut features) };
        let needed = [
            features.features.shader_int64,
            features.features.fragment_stores_and_atomics,
            v12.shader_buffer_int64_atomics,
            v12.buffer_device_address,
        ];
        let draws = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let (queue_family, _) = (0..).zip(&families).find(|&(index, family)| {
            family.queue_flags.contains(draws) && is_suitable(handle, index)
        })?;
        Some(Self {
            handle,
            name: properties.device_name_as_c_str().ok()?.to_string_lossy().into_owned(),
            kind: properties.device_type,
            queue_family,
            limits: properties.limits,
            has_wide_atomics: needed == [vk::TRUE; 4],
        })
    }

    pub fn is_software(&self) -> bool {
        self.kind == vk::PhysicalDeviceType::CPU
    }

    fn rank(&self) -> u8 {
        match self.kind {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::CPU => 2,
            _ => 1,
        }
    }

    fn open(
        &self,
        provider: &impl Provider,
        instance: &Instance,
        extensions: &[*const c_char],
    ) -> Result<ash::Device> {
        let wide = self.has_wide_atomics;
        let v10 = vk::PhysicalDeviceFeatures::default()
            .shader_int64(wide)
            .fragment_stores_and_atomics(wide);
        // Runtimes add structs for single features, which may not be chained with the structs for
        // whole versions of Vulkan.
        let mut multiview = vk::PhysicalDeviceMultiviewFeatures::default().multiview(true);
        let mut atomics = vk::PhysicalDeviceShaderAtomicInt64Features::default()
            .shader_buffer_int64_atomics(wide);
        let mut addresses =
            vk::PhysicalDeviceBufferDeviceAddressFeatures::default().buffer_device_address(wide);
        let mut rendering =
            vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let mut barriers =
            vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true);
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(self.queue_family)
            .queue_priorities(&[1.0])];
        let extensions = [extensions, &[khr::push_descriptor::NAME.as_ptr()]].concat();
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&v10)
            .push_next(&mut multiview)
            .push_next(&mut atomics)
            .push_next(&mut addresses)
            .push_next(&mut rendering)
            .push_next(&mut barriers);
        let handle = (provider.device(instance, self.handle, &info))
            .with_context(|| format!("cannot open {}", self.name))?;
        // SAFETY: `handle` was just created on this instance.
        Ok(unsafe { ash::Device::load(instance.raw.fp_v1_0(), handle) })
    }
}
