//! The Vulkan instance, and who gets to create it.

use std::ffi::c_char;

use anyhow::{Context, Result};
use ash::vk;

pub(super) const REMEDY: &str = "Morphospace needs Vulkan 1.3: install or update the graphics \
    driver (on Debian and Ubuntu, the packages libvulkan1 and mesa-vulkan-drivers)";

/// Creates the instance and the device. An OpenXR runtime insists on doing that itself.
pub trait Provider {
    fn instance(&self, entry: &ash::Entry, info: &vk::InstanceCreateInfo) -> Result<vk::Instance>;

    /// The devices that may be used.
    fn candidates(&self, instance: &Instance) -> Result<Vec<vk::PhysicalDevice>>;

    fn device(
        &self,
        instance: &Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo,
    ) -> Result<vk::Device>;
}

/// Goes straight to the Vulkan loader.
pub struct Direct;

impl Provider for Direct {
    fn instance(&self, entry: &ash::Entry, info: &vk::InstanceCreateInfo) -> Result<vk::Instance> {
        // SAFETY: `info` borrows all that it points to.
        Ok(unsafe { entry.create_instance(info, None) }?.handle())
    }

    fn candidates(&self, instance: &Instance) -> Result<Vec<vk::PhysicalDevice>> {
        // SAFETY: the instance is alive.
        Ok(unsafe { instance.raw.enumerate_physical_devices() }?)
    }

    fn device(
        &self,
        instance: &Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo,
    ) -> Result<vk::Device> {
        // SAFETY: `physical` is one of this instance's candidates.
        Ok(unsafe { instance.raw.create_device(physical, info, None) }?.handle())
    }
}

pub struct Instance {
    pub raw: ash::Instance,
    pub entry: ash::Entry,
}

impl Instance {
    pub(super) fn new(provider: &impl Provider, extensions: &[*const c_char]) -> Result<Self> {
        // SAFETY: loads the system's Vulkan loader, which `entry` keeps loaded.
        let entry = unsafe { ash::Entry::load() }
            .with_context(|| format!("there is no Vulkan loader. {REMEDY}"))?;
        let application = vk::ApplicationInfo::default()
            .application_name(c"Morphospace")
            .api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_extension_names(extensions);
        let handle = provider
            .instance(&entry, &info)
            .with_context(|| format!("there is no Vulkan device. {REMEDY}"))?;
        // SAFETY: `handle` was just created through `entry`.
        let raw = unsafe { ash::Instance::load(entry.static_fn(), handle) };
        Ok(Self { raw, entry })
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device owns the instance, and everything else keeps the device alive.
        unsafe { self.raw.destroy_instance(None) }
    }
}
