//! Morphospace: a room-scale VR exhibit of creatures that are formulas.
//!
//! A host turns a headset, a mouse or a trace into [`input::Input`]. The [`exhibit`] turns that into
//! a [`scene::Scene`], and [`render`] draws it. See `docs/architecture.md`.

pub mod cli;
pub mod content;
pub mod event;
pub mod exhibit;
mod export;
pub mod gesture;
pub mod gpu;
pub mod host;
pub mod input;
mod inspection;
pub mod kiosk;
mod lines;
mod output;
pub mod picture;
mod progress;
pub mod render;
pub mod scene;
pub mod screening;
mod shader;
pub mod sound;
pub mod survey;
pub mod text;
pub mod visit;
pub mod widget;
