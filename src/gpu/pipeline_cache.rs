//! A Vulkan pipeline cache that persists in the user's cache directory.
//!
//! Giving a driver any data but its own is undefined behaviour
//! (VUID-VkPipelineCacheCreateInfo-initialDataSize-00769). So the file starts with a checksum of
//! the data and the driver's identity, and is ignored unless that matches.

use std::{
    fs::{self, File},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io::Read,
    path::PathBuf,
};

use anyhow::{Context, Result};
use ash::vk;

use crate::output::Output;

/// Every edit of a formula adds entries. A file that outgrows this is ignored, and so replaced.
const MAX_FILE_BYTES: u64 = 128 << 20;

pub(super) struct PipelineCache {
    pub raw: vk::PipelineCache,
    file: CacheFile,
}

struct CacheFile {
    /// `None` if the user has no cache directory.
    path: Option<PathBuf>,
    /// The driver's version and its `pipelineCacheUUID`.
    driver_id: (u32, [u8; vk::UUID_SIZE]),
}

impl PipelineCache {
    pub fn load(device: &ash::Device, properties: &vk::PhysicalDeviceProperties) -> Result<Self> {
        let name = format!("pipelines-{:04x}-{:04x}", properties.vendor_id, properties.device_id);
        let file = CacheFile {
            path: dirs::cache_dir().map(|directory| directory.join("morphospace").join(name)),
            driver_id: (properties.driver_version, properties.pipeline_cache_uuid),
        };
        Ok(Self { raw: create_cache(device, &file.read_data().unwrap_or_default())?, file })
    }

    /// Keeps the entries that other processes have saved since [`load`](Self::load).
    pub fn save(&self, device: &ash::Device) -> Result<()> {
        let stored = self.file.read_data().unwrap_or_default();
        let merged = create_cache(device, &stored)?;
        // SAFETY: both caches belong to `device`, and only this thread uses the destination.
        let data = unsafe {
            let data = (device.merge_pipeline_caches(merged, &[self.raw]))
                .and_then(|()| device.get_pipeline_cache_data(merged));
            device.destroy_pipeline_cache(merged, None);
            data?
        };
        // The order of entries may vary, so only the length tells that there are new ones.
        if data.len() == stored.len() { Ok(()) } else { self.file.write_data(&data) }
    }
}

/// Returns an empty cache if the driver refuses `data`.
fn create_cache(device: &ash::Device, data: &[u8]) -> Result<vk::PipelineCache> {
    let info = vk::PipelineCacheCreateInfo::default().initial_data(data);
    // SAFETY: `data` is empty, or its checksum shows that this driver produced it.
    Ok(unsafe {
        (device.create_pipeline_cache(&info, None))
            .or_else(|_| device.create_pipeline_cache(&Default::default(), None))
    }?)
}

impl CacheFile {
    fn read_data(&self) -> Option<Vec<u8>> {
        let (file, mut bytes) = (File::open(self.path.as_ref()?).ok()?, Vec::new());
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
        let (checksum, data) = bytes.split_first_chunk()?;
        (*checksum == self.compute_checksum(data)).then(|| data.to_vec())
    }

    fn write_data(&self, data: &[u8]) -> Result<()> {
        let path = self.path.as_ref().context("there is no cache directory")?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Output::claim(path)?.write(|writer| {
            writer.write_all(&self.compute_checksum(data))?;
            Ok(writer.write_all(data)?)
        })
    }

    /// A release of Rust may change the algorithm, which only discards the file.
    fn compute_checksum(&self, data: &[u8]) -> [u8; 8] {
        BuildHasherDefault::<DefaultHasher>::new().hash_one((self.driver_id, data)).to_le_bytes()
    }
}
