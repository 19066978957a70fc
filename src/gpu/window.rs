//! Presents to a desktop window.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::{khr, vk};
use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

use super::{Commands, Direct, Gpu, Image, ImageSpec, Instance, Recorder, owned::Owned};

/// A hidden window may never hand out an image; the loop must still see its events.
const ACQUIRE_TIMEOUT_NS: u64 = 100_000_000;

pub struct WindowSurface {
    pub gpu: Arc<Gpu>,
    pub format: vk::Format,
    swapchains: khr::swapchain::Device,
    swapchain: vk::SwapchainKHR,
    /// Each with the semaphore that says it has been drawn.
    images: Vec<(Image, Owned<vk::Semaphore>)>,
    acquired: Owned<vk::Semaphore>,
    /// The window size that the swapchain suits, if it suits any.
    built_for: Option<UVec2>,
    surface: Surface,
}

/// It is created before the device, which must be able to present to it.
struct Surface {
    raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    instance: Arc<Instance>,
    window: Arc<Window>,
}

impl Surface {
    fn new(window: Arc<Window>) -> Result<Self> {
        let (display, handle) =
            (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        let extensions = ash_window::enumerate_required_extensions(display)?;
        let instance = Arc::new(Instance::new(&Direct, extensions)?);
        let Instance { entry, raw } = &*instance;
        Ok(Self {
            // SAFETY: the window is kept here, and dropped after the surface is destroyed.
            raw: unsafe { ash_window::create_surface(entry, raw, display, handle, None) }?,
            functions: khr::surface::Instance::new(entry, raw),
            instance,
            window,
        })
    }

    fn is_supported(&self, device: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the surface and the device share an instance, and the device has this family.
        unsafe {
            self.functions.get_physical_device_surface_support(device, queue_family, self.raw)
        }
        .unwrap_or(false)
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its owner has destroyed its swapchain.
        unsafe { self.functions.destroy_surface(self.raw, None) }
    }
}

impl WindowSurface {
    pub fn new(window: Arc<Window>) -> Result<Self> {
        let surface = Surface::new(window)?;
        let (instance, extensions) = (surface.instance.clone(), [khr::swapchain::NAME.as_ptr()]);
        let gpu = Gpu::open(&Direct, instance, &extensions, |device, queue_family| {
            surface.is_supported(device, queue_family)
        })
        .context("cannot open a device that presents to this display")?;
        // SAFETY: the surface and the adapter share an instance.
        let offered = unsafe {
            surface.functions.get_physical_device_surface_formats(gpu.adapter.handle, surface.raw)
        }?;
        let format = (offered.iter())
            .filter(|offer| offer.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR)
            .map(|offer| offer.format)
            .find(|&it| it == vk::Format::B8G8R8A8_SRGB || it == vk::Format::R8G8B8A8_SRGB)
            .context("this display offers no sRGB format; set it to 24-bit colour")?;
        Ok(Self {
            format,
            swapchains: khr::swapchain::Device::new(&gpu.instance.raw, &gpu.raw),
            acquired: semaphore(&gpu)?,
            surface,
            swapchain: vk::SwapchainKHR::null(),
            images: Vec::new(),
            built_for: None,
            gpu,
        })
    }

    /// Draws and presents a frame, unless the window has no image to give just now.
    pub fn present(
        &mut self,
        commands: &mut Commands,
        record: impl FnOnce(&mut Recorder, &Image) -> Result<()>,
    ) -> Result<()> {
        commands.finish()?;
        let size = UVec2::from(<[u32; 2]>::from(self.surface.window.inner_size()));
        if self.built_for != Some(size) {
            self.rebuild(size)?;
        }
        if self.built_for.is_none() {
            return Ok(());
        }
        // SAFETY: the last wait on the semaphore has finished with the commands above.
        let next = unsafe {
            let (signal, fence) = (self.acquired.raw, vk::Fence::null());
            self.swapchains.acquire_next_image(self.swapchain, ACQUIRE_TIMEOUT_NS, signal, fence)
        };
        let Some((index, _)) = self.unless_stale(next)? else { return Ok(()) };
        let (image, drawn) = &self.images[index as usize];
        let on = |semaphore: &Owned<vk::Semaphore>| {
            [vk::SemaphoreSubmitInfo::default()
                .semaphore(semaphore.raw)
                .stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)]
        };
        commands.submit_between(&on(&self.acquired), &on(drawn), |recorder| {
            record(recorder, image)?;
            let drawing = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
            recorder.transition(image, drawing, vk::ImageLayout::PRESENT_SRC_KHR);
            Ok(())
        })?;
        let (wait, swapchains, indices) = ([drawn.raw], [self.swapchain], [index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&wait)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: the image was acquired, and is in the layout for presenting.
        let shown = unsafe { self.swapchains.queue_present(self.gpu.queue, &info) };
        self.unless_stale(shown).map(drop)
    }

    fn unless_stale<T>(&mut self, result: Result<T, vk::Result>) -> Result<Option<T>> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.built_for = None,
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => {}
            Err(error) => return Err(error).context("cannot present to the window"),
        }
        Ok(None)
    }

    fn rebuild(&mut self, window_size: UVec2) -> Result<()> {
        self.destroy_swapchain();
        // SAFETY: the surface and the adapter share an instance.
        let limits = unsafe {
            let adapter = self.gpu.adapter.handle;
            self.surface
                .functions
                .get_physical_device_surface_capabilities(adapter, self.surface.raw)
        }?;
        let pixels = |extent: vk::Extent2D| UVec2::new(extent.width, extent.height);
        let size =
            window_size.max(pixels(limits.min_image_extent)).min(pixels(limits.max_image_extent));
        if size.min_element() == 0 {
            return Ok(());
        }
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
        ensure!(
            limits.supported_usage_flags.contains(usage),
            "this display's images cannot be sampled, which the flash limiter needs"
        );
        let spec = ImageSpec { format: self.format, size, layers: 1 };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(self.surface.raw)
            .min_image_count(limits.min_image_count)
            .image_format(self.format)
            .image_extent(spec.extent())
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(limits.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE)
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true);
        // SAFETY: the surface has no other swapchain, and the images are dropped before this one.
        unsafe {
            self.swapchain = self.swapchains.create_swapchain(&info, None)?;
            for raw in self.swapchains.get_swapchain_images(self.swapchain)? {
                self.images.push((Image::borrowed(&self.gpu, raw, spec)?, semaphore(&self.gpu)?));
            }
        }
        self.built_for = Some(window_size);
        Ok(())
    }

    fn destroy_swapchain(&mut self) {
        self.gpu.wait_idle();
        self.images.clear();
        self.built_for = None;
        // SAFETY: the device is idle, and a null swapchain is allowed.
        unsafe { self.swapchains.destroy_swapchain(std::mem::take(&mut self.swapchain), None) }
    }
}

impl Drop for WindowSurface {
    fn drop(&mut self) {
        self.destroy_swapchain();
    }
}

fn semaphore(gpu: &Arc<Gpu>) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: a plain creation call.
    Ok(gpu.own(unsafe { gpu.raw.create_semaphore(&Default::default(), None) }?))
}
