//! The connection to the OpenXR runtime, and Vulkan as the runtime wants it made.

use std::{mem::transmute, sync::Arc};

use anyhow::{Context, Result, bail, ensure};
use ash::vk::{self, Handle};
use openxr as xr;

use crate::gpu::{Gpu, Instance, Provider};

const NO_LOADER: &str = "there is no OpenXR loader. On Debian and Ubuntu install libopenxr-loader1; \
    on Windows put openxr_loader.dll beside the program. `run --desktop` needs none";
const NO_RUNTIME: &str = "no OpenXR runtime answers. Start SteamVR, Monado, WiVRn or Quest Link and \
    make it the active runtime, or use `run --desktop`";

pub const NO_HEADSET: &str = "the runtime has no headset yet; plug it in and wake it";

type Opened = (xr::Session<xr::Vulkan>, xr::FrameWaiter, xr::FrameStream<xr::Vulkan>);

pub struct Runtime {
    pub instance: xr::Instance,
}

/// A headset that the runtime has found.
pub struct System {
    pub instance: xr::Instance,
    pub id: xr::SystemId,
}

pub fn loader() -> Result<xr::Entry> {
    // SAFETY: loads the system's OpenXR loader, which an instance keeps loaded.
    unsafe { xr::Entry::load(&()) }.context(NO_LOADER)
}

impl Runtime {
    pub fn connect() -> Result<Self> {
        let entry = loader()?;
        let offered = entry.enumerate_extensions().context(NO_RUNTIME)?;
        ensure!(
            offered.khr_vulkan_enable2,
            "this OpenXR runtime cannot take pictures from Vulkan; update it or use another"
        );
        let mut wanted = xr::ExtensionSet::default();
        wanted.khr_vulkan_enable2 = true;
        wanted.ext_hand_tracking = offered.ext_hand_tracking;
        wanted.ext_hand_tracking_data_source =
            offered.ext_hand_tracking && offered.ext_hand_tracking_data_source;
        wanted.fb_display_refresh_rate = offered.fb_display_refresh_rate;
        #[cfg(not(windows))]
        {
            wanted.khr_convert_timespec_time = offered.khr_convert_timespec_time;
        }
        #[cfg(windows)]
        {
            wanted.khr_win32_convert_performance_counter_time =
                offered.khr_win32_convert_performance_counter_time;
        }
        wanted.ext_hand_interaction = offered.ext_hand_interaction;
        wanted.ext_local_floor = offered.ext_local_floor;
        wanted.ext_user_presence = offered.ext_user_presence;
        let application = xr::ApplicationInfo {
            application_name: "Morphospace",
            // Some runtimes refuse 1.1.
            api_version: xr::Version::new(1, 0, 0),
            ..Default::default()
        };
        Ok(Self {
            instance: entry.create_instance(&application, &wanted, &[], &()).context(NO_RUNTIME)?,
        })
    }

    /// `None` until a headset is plugged in and awake.
    pub fn headset(&self) -> Result<Option<System>> {
        // There is no session, so only a loss of the instance matters among the queued events.
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.instance.poll_event(&mut buffer)? {
            if let xr::Event::InstanceLossPending(_) = event {
                bail!(xr::sys::Result::ERROR_INSTANCE_LOST);
            }
        }
        match self.instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY) {
            Ok(id) => Ok(Some(System { instance: self.instance.clone(), id })),
            Err(xr::sys::Result::ERROR_FORM_FACTOR_UNAVAILABLE) => Ok(None),
            Err(error) => Err(error).context("the OpenXR runtime cannot drive a headset"),
        }
    }
}

impl System {
    /// On the GPU that the runtime names. The session keeps the device alive, so it goes first.
    pub fn open(&self) -> Result<(Arc<Gpu>, Opened)> {
        let least =
            self.instance.graphics_requirements::<xr::Vulkan>(self.id)?.min_api_version_supported;
        ensure!(
            (least.major(), least.minor()) <= (1, 3),
            "the OpenXR runtime needs Vulkan {least}, and Morphospace uses 1.3"
        );
        let gpu = Gpu::new(self, &[], &[])?;
        let info = xr::vulkan::SessionCreateInfo {
            instance: gpu.instance.raw.handle().as_raw() as _,
            physical_device: gpu.adapter.handle.as_raw() as _,
            device: gpu.raw.handle().as_raw() as _,
            queue_family_index: gpu.adapter.queue_family,
            queue_index: 0,
        };
        // SAFETY: the handles were made for this system, and the guard keeps them alive.
        let opened = unsafe {
            self.instance.create_session_with_guard(self.id, &info, Box::new(gpu.clone()))
        }?;
        Ok((gpu, opened))
    }
}

impl Provider for System {
    fn instance(&self, entry: &ash::Entry, info: &vk::InstanceCreateInfo) -> Result<vk::Instance> {
        // SAFETY: `info` borrows all that it points to.
        let made = unsafe {
            self.instance.create_vulkan_instance(self.id, vulkan(entry), (&raw const *info).cast())
        }?;
        Ok(vk::Instance::from_raw(made.map_err(vk::Result::from_raw)? as _))
    }

    fn candidates(&self, instance: &Instance) -> Result<Vec<vk::PhysicalDevice>> {
        // SAFETY: the instance is alive, and was made for this system.
        let named = unsafe {
            self.instance.vulkan_graphics_device(self.id, instance.raw.handle().as_raw() as _)
        }?;
        Ok(vec![vk::PhysicalDevice::from_raw(named as _)])
    }

    fn device(
        &self,
        instance: &Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo,
    ) -> Result<vk::Device> {
        let (loader, physical) = (vulkan(&instance.entry), physical.as_raw() as _);
        // SAFETY: `physical` is the device that the runtime named.
        let made = unsafe {
            self.instance.create_vulkan_device(self.id, loader, physical, (&raw const *info).cast())
        }?;
        Ok(vk::Device::from_raw(made.map_err(vk::Result::from_raw)? as _))
    }
}

fn vulkan(entry: &ash::Entry) -> xr::sys::platform::VkGetInstanceProcAddr {
    // SAFETY: the two crates declare the same C function.
    unsafe {
        transmute::<vk::PFN_vkGetInstanceProcAddr, _>(entry.static_fn().get_instance_proc_addr)
    }
}
