//! Working the exhibit with the head alone: look at a thing until the ring fills.
//!
//! A dial turns down while its left half is looked at, and up for its right half.

use super::{Gallery, target::Target};
use crate::{gesture::Ray, widget::Function};

const DWELL: f32 = 1.0;
/// Radians a second, at a dial's rim.
const TURNING_SPEED: f32 = 0.8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Gaze {
    pub aim: Option<(f32, Target)>,
    dwelt: f32,
}

impl Gaze {
    pub fn update(&mut self, gallery: &mut Gallery, dt: f32) {
        let ray = Ray { origin: gallery.head.position, direction: gallery.head.forward() };
        let (before, was_ripe) = (self.target(), self.progress() == 1.0);
        self.aim = gallery.target(ray).filter(|&(_, target)| target != Target::Panel);
        self.dwelt = if self.target() == before { self.dwelt + dt } else { 0.0 };
        let Some((distance, target)) = self.aim.filter(|_| self.progress() == 1.0) else { return };
        match target {
            Target::Control(dial) if dial.is_dial() => {
                let Some(control) = gallery.console.control(dial) else { return };
                let across =
                    gallery.console.locate(control, ray.at(distance)).x / (control.size.x / 2.0);
                // The middle is for reading the value.
                let push = across.signum() * (across.abs() * 1.5 - 0.3).clamp(0.0, 1.0);
                gallery.turn_dial(dial, push * TURNING_SPEED * dt, None);
            }
            _ if !was_ripe => gallery.select(target, None),
            _ => {}
        }
    }

    pub fn target(&self) -> Option<Target> {
        self.aim.map(|(_, target)| target)
    }

    pub fn dial(&self) -> Option<Function> {
        self.target()?.control().filter(|control| control.is_dial())
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.dwelt / DWELL).min(1.0)
    }
}
