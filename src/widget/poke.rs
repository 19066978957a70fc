//! Pressing a button with a fingertip.
//!
//! A press comes from the front and goes all the way down, more inward than sideways. So a hand
//! that sweeps across the console, or comes up through it, presses nothing. Idle hands also
//! sink into it, so one that neither points nor is being watched must be flat, and stab straight.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    Console, Function,
    console::{BUTTON_HEIGHT, outside},
};
use crate::{
    gesture::{Hand, Shape},
    input::Pose,
};

/// The fingertip's joint is this far from the button when the skin touches it.
const CONTACT: f32 = 0.012;
const HOVER: f32 = 0.07;
/// The most that a press goes sideways, for each metre inward.
const SLANT: f32 = 1.2;
/// A stab goes in by the first of these, and strays less than the second.
const STAB: (f32, f32) = (0.045, 0.008);
/// Radians from the middle of the view within which a fingertip is being watched.
const WATCHED: f32 = 0.45;

#[derive(Clone, Copy, Debug, Default)]
pub struct Poke {
    finger: Option<Finger>,
}

/// A fingertip over a button.
#[derive(Clone, Copy, Debug)]
struct Finger {
    button: Function,
    /// Where it set off straight in, and where it last was before touching, in the button's space.
    top: Vec3,
    entry: Vec3,
    height: f32,
    /// As it came: a finger may bend as it presses.
    is_meant: bool,
    has_pressed: bool,
}

impl Poke {
    /// The button, on the frame that it is pressed.
    pub fn update(
        &mut self,
        console: &Console,
        hand: Option<&Hand>,
        head: Pose,
    ) -> Option<Function> {
        let last = self.finger.take();
        let hand = hand.filter(|hand| hand.shape != Shape::Fist)?;
        let mut buttons = console.controls.iter().filter(|it| !it.function.is_dial());
        let (button, at) = buttons.find_map(|control| {
            let at = console.locate(control, hand.fingertip);
            let is_over =
                outside(at.xy(), control.size + 0.004) == Vec2::ZERO && at.z.abs() < HOVER;
            is_over.then_some((control.function, at))
        })?;
        let last = last.filter(|finger| finger.button == button);
        let is_above = |top: &Vec3| top.z > at.z && top.xy().distance(at.xy()) < STAB.1;
        let top = last.map(|finger| finger.top).filter(is_above).unwrap_or(at);
        if at.z > CONTACT {
            let is_meant = hand.shape == Shape::Point
                || head.forward().angle_between(hand.fingertip - head.position) < WATCHED;
            let (entry, height) = (at, at.z);
            self.finger = Some(Finger { button, top, entry, height, is_meant, has_pressed: false });
            return None;
        }
        let finger = last?;
        let press = finger.entry - at;
        let is_meant = finger.is_meant || (hand.shape == Shape::Flat && top.z - at.z > STAB.0);
        let is_down =
            is_meant && press.xy().length() < SLANT * press.z && at.z < CONTACT - BUTTON_HEIGHT;
        self.finger = Some(Finger {
            top,
            height: at.z,
            has_pressed: finger.has_pressed || is_down,
            ..finger
        });
        (is_down && !finger.has_pressed).then_some(button)
    }

    /// The button under the finger, and how far down it is from 0 to 1.
    pub fn depth(&self) -> Option<(Function, f32)> {
        let Finger { button, height, .. } = self.finger?;
        Some((button, ((CONTACT - height) / BUTTON_HEIGHT).clamp(0.0, 1.0)))
    }

    pub fn is_holding_down(&self, button: Function) -> bool {
        self.finger.is_some_and(|finger| finger.button == button && finger.has_pressed)
    }
}
