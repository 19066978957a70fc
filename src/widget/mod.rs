//! The console's controls: where they are, and how a hand works them.

mod console;
mod poke;
mod turn;

pub use console::{Console, Control, DIAL_RADIUS, Function, KNOB_HEIGHT, Panel};
pub use poke::Poke;
pub use turn::{Turn, twist};

/// Radians of a dial from one end stop to the other.
pub const DIAL_TRAVEL: f32 = 1.5 * std::f32::consts::PI;
