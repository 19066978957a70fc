//! Images with a layer for each eye.

use std::sync::Arc;

use anyhow::{Result, ensure};
use ash::vk;
use glam::UVec2;
use gpu_allocator::MemoryLocation;

use super::{
    Gpu,
    owned::{Memory, Owned},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageSpec {
    pub format: vk::Format,
    pub size: UVec2,
    pub layers: u32,
}

impl ImageSpec {
    pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;

    pub(super) fn is_depth(self) -> bool {
        self.format == Self::DEPTH_FORMAT
    }

    /// Devices need not filter 32-bit floats.
    pub(super) fn can_filter(self) -> bool {
        !self.is_depth() && self.format != vk::Format::R32G32B32A32_SFLOAT
    }

    pub(super) fn extent(self) -> vk::Extent2D {
        vk::Extent2D { width: self.size.x, height: self.size.y }
    }

    pub(super) fn whole(self) -> vk::ImageSubresourceRange {
        let aspect =
            if self.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        (vk::ImageSubresourceRange::default())
            .aspect_mask(aspect)
            .level_count(1)
            .layer_count(self.layers)
    }
}

pub struct Image {
    pub spec: ImageSpec,
    pub(super) raw: vk::Image,
    pub(super) view: Owned<vk::ImageView>,
    pub(super) layers: Vec<Owned<vk::ImageView>>,
    _storage: Option<(Owned<vk::Image>, Memory)>,
}

impl Image {
    pub fn new(gpu: &Arc<Gpu>, spec: ImageSpec) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let limit = gpu.adapter.limits.max_image_dimension2_d;
        ensure!(
            spec.size.max_element() <= limit,
            "{} draws images up to {limit} pixels across; try a smaller picture",
            gpu.adapter.name
        );
        let usage = match spec.is_depth() {
            true => Usage::DEPTH_STENCIL_ATTACHMENT,
            false => Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
        };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(spec.format)
            .extent(spec.extent().into())
            .mip_levels(1)
            .array_layers(spec.layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | Usage::SAMPLED);
        // SAFETY: a new image is bound once, to memory that meets its own requirements.
        unsafe {
            let image = gpu.own(gpu.raw.create_image(&info, None)?);
            let requirements = gpu.raw.get_image_memory_requirements(image.raw);
            let memory = Memory::new(gpu, requirements, MemoryLocation::GpuOnly, false)?;
            let allocation = &memory.allocation;
            gpu.raw.bind_image_memory(image.raw, allocation.memory(), allocation.offset())?;
            let mut this = Self::borrowed(gpu, image.raw, spec)?;
            this._storage = Some((image, memory));
            Ok(this)
        }
    }

    /// Wraps a swapchain's image.
    ///
    /// # Safety
    /// `raw` belongs to `gpu`, matches `spec` and outlives the result.
    pub unsafe fn borrowed(gpu: &Arc<Gpu>, raw: vk::Image, spec: ImageSpec) -> Result<Self> {
        let info = vk::ImageViewCreateInfo::default()
            .image(raw)
            .view_type(vk::ImageViewType::TYPE_2D_ARRAY)
            .format(spec.format);
        let view = |range| -> Result<_> {
            // SAFETY: the caller's promise.
            Ok(gpu.own(unsafe { gpu.raw.create_image_view(&info.subresource_range(range), None) }?))
        };
        let layer = |layer| view(spec.whole().base_array_layer(layer).layer_count(1));
        let layers = (0..spec.layers).map(layer).collect::<Result<_>>()?;
        Ok(Self { spec, raw, view: view(spec.whole())?, layers, _storage: None })
    }
}
