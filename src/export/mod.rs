//! Takes a creature out of the exhibit: as a still, a loop, numbered frames or a cloud of points.

pub mod animation;
pub mod frames;
mod palette;
pub mod ply;
mod strips;

pub use strips::Camera;
