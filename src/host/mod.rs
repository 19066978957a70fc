//! The hosts: each owns a loop that feeds the exhibit input and shows its scenes.

pub mod desktop;
pub mod headless;
pub mod mirror;
mod projector;
pub mod rehearsal;
mod reloader;
mod show;
mod surveyor;
pub mod trace;
pub mod window;
pub mod xr;

pub use projector::{Drawing, Projector};
pub use show::{HostFault, Listener, Show};
pub use surveyor::Surveyor;
