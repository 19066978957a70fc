//! The whole product, tested through real parts. One binary, so that it links once.

pub mod support;

mod authoring;
mod commands;
mod content_directory;
mod export;
mod files;
mod flash;
mod formulas;
mod gallery;
mod glsl;
mod hands;
mod headset;
mod headset_hands;
mod kiosk;
mod package;
mod pipeline_cache;
mod renderer;
mod window;
