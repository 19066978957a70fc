//! Vulkan ownership. Knows nothing of creatures.
//!
//! Every object holds an `Arc` of its parent and destroys itself, so the order of teardown is right
//! by construction. All pipelines share one layout, and resources are bound by push descriptors, so
//! there are no pools or sets to manage. Whoever owns [`Commands`] declares it before the resources
//! that it uses: it then drops first, and waits for the GPU.

mod buffer;
mod commands;
mod device;
mod image;
mod instance;
mod owned;
mod pipeline;
mod pipeline_cache;
mod recorder;
mod window;

pub use buffer::Buffer;
pub use commands::{Commands, Lap};
pub use device::Gpu;
pub use image::{Image, ImageSpec};
pub use instance::{Direct, Instance, Provider};
pub use pipeline::{Blend, GraphicsSpec, Pipeline};
pub use recorder::{Bindings, Load, Recorder};
pub use window::WindowSurface;
