//! Plays the creature's voice and the console's ticks on the default sound device.

mod player;
mod speaker;
mod synth;

pub use player::Player;
pub use speaker::Speaker;
pub use synth::Synth;
