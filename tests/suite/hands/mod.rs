//! Hands, controllers and gaze, through the whole exhibit.

mod dials;
mod gestures;
mod observer;
mod reach;
mod recordings;
mod sculpting;
mod swipes;
mod visitor;
mod wild;
