//! The images that the runtime shows: one array, with a layer for each eye.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk::{self, Format, Handle};
use glam::UVec2;
use openxr::{self as xr, SwapchainUsageFlags as Usage};

use super::{STEREO, runtime::System};
use crate::gpu::{Gpu, Image, ImageSpec};

/// Best first. Shaders write linear light, which is what a runtime takes the last five to hold.
const FORMATS: [Format; 7] = [
    Format::R8G8B8A8_SRGB,
    Format::B8G8R8A8_SRGB,
    Format::R16G16B16A16_SFLOAT,
    Format::R16G16B16A16_UNORM,
    Format::A2B10G10R10_UNORM_PACK32,
    Format::R8G8B8A8_UNORM,
    Format::B8G8R8A8_UNORM,
];

/// Shedding resolution stops here, or the console could not be read.
const SMALLEST_SIDE: f32 = 640.0;

pub struct Swapchain {
    images: Vec<Image>,
    raw: xr::Swapchain<xr::Vulkan>,
    pub spec: ImageSpec,
}

impl Swapchain {
    pub fn new(system: &System, session: &xr::Session<xr::Vulkan>, gpu: &Arc<Gpu>) -> Result<Self> {
        let views = system.instance.enumerate_view_configuration_views(system.id, STEREO)?;
        let sizes = views.iter().map(|it| {
            UVec2::new(it.recommended_image_rect_width, it.recommended_image_rect_height)
        });
        let format = choose(&session.enumerate_swapchain_formats()?).context(
            "the OpenXR runtime offers no colour format that can be drawn to; update it",
        )?;
        let spec = ImageSpec { format, size: sizes.fold(UVec2::ONE, UVec2::max), layers: 2 };
        let create = |usage_flags| {
            session.create_swapchain(&xr::SwapchainCreateInfo {
                create_flags: xr::SwapchainCreateFlags::EMPTY,
                usage_flags,
                format: format.as_raw() as u32,
                sample_count: 1,
                width: spec.size.x,
                height: spec.size.y,
                face_count: 1,
                array_size: spec.layers,
                mip_count: 1,
            })
        };
        // The flash limiter samples the image. SteamVR copies from it, but others may refuse that.
        let required = Usage::COLOR_ATTACHMENT | Usage::SAMPLED;
        let raw = match create(required | Usage::TRANSFER_SRC) {
            Err(xr::sys::Result::ERROR_FEATURE_UNSUPPORTED) => create(required),
            result => result,
        }?;
        // SAFETY: the images are this swapchain's, and their wrappers drop before it.
        let wrap = |image| unsafe { Image::borrowed(gpu, vk::Image::from_raw(image), spec) };
        let images = raw.enumerate_images()?.into_iter().map(wrap).collect::<Result<_>>()?;
        Ok(Self { images, raw, spec })
    }

    /// Draws into the top left of the next image, and returns where each eye's picture is.
    pub fn draw(
        &mut self,
        resolution: f32,
        draw: impl FnOnce(&Image) -> Result<()>,
    ) -> Result<[xr::SwapchainSubImage<'_, xr::Vulkan>; 2]> {
        let full = self.spec.size.as_vec2();
        let size = (full * resolution.max(SMALLEST_SIDE / full.min_element()).min(1.0)).as_uvec2();
        let image = &mut self.images[self.raw.acquire_image()? as usize];
        // The crate reports a timeout as success, so there must be none.
        self.raw.wait_image(xr::Duration::INFINITE)?;
        image.spec.size = size;
        draw(image)?;
        self.raw.release_image()?;
        let extent = xr::Extent2Di { width: size.x as i32, height: size.y as i32 };
        let area = xr::Rect2Di { offset: xr::Offset2Di::default(), extent };
        Ok([0, 1].map(|eye| {
            xr::SwapchainSubImage::new()
                .swapchain(&self.raw)
                .image_array_index(eye)
                .image_rect(area)
        }))
    }
}

fn choose(offered: &[u32]) -> Option<Format> {
    FORMATS.into_iter().find(|format| offered.contains(&(format.as_raw() as u32)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn srgb_is_preferred_and_eight_linear_bits_come_last() {
        let choose = |offered: &[Format]| {
            choose(&Vec::from_iter(offered.iter().map(|it| it.as_raw() as u32)))
        };
        let offered = [
            Format::D32_SFLOAT,
            Format::R8G8B8A8_UNORM,
            Format::R16G16B16A16_SFLOAT,
            Format::B8G8R8A8_SRGB,
        ];
        assert_eq!(choose(&offered), Some(Format::B8G8R8A8_SRGB));
        assert_eq!(choose(&offered[..3]), Some(Format::R16G16B16A16_SFLOAT));
        assert_eq!(choose(&offered[..2]), Some(Format::R8G8B8A8_UNORM));
        assert_eq!(choose(&offered[..1]), None);
    }
}
