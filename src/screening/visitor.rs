//! A scripted visitor with one controller, who reaches the exhibit only through its input.

use std::{mem, sync::Arc};

use glam::{Quat, Vec3};

use crate::{
    content::Content,
    event::Event,
    exhibit::Exhibit,
    input::{Controller, HandInput, Input, Pose},
};

/// Seconds a frame, while nobody is measuring.
const FRAME: f64 = 1.0 / 30.0;

pub struct Visitor {
    pub exhibit: Exhibit,
    /// Of the next frame. Its actions and orders happen once.
    pub input: Input,
}

impl Visitor {
    pub const EYES: Vec3 = Vec3::new(0.0, 1.6, 1.8);

    pub fn new(content: &Arc<Content>, creature: usize, preset: Option<usize>) -> Self {
        let head = Some(Pose { position: Self::EYES, rotation: Quat::IDENTITY });
        let exhibit = Exhibit::new(content.clone(), creature, preset);
        let mut visitor = Self { exhibit, input: Input { head, ..Input::default() } };
        visitor.step(0.0);
        visitor
    }

    pub fn step(&mut self, seconds: f64) -> Vec<Event> {
        self.input.t += seconds;
        let (actions, staff) =
            (mem::take(&mut self.input.actions), mem::take(&mut self.input.staff));
        self.exhibit.update(Input { actions, staff, ..self.input.clone() })
    }

    pub fn wait(&mut self, seconds: f64) {
        (0..(seconds / FRAME).ceil() as u32).for_each(|_| drop(self.step(FRAME)));
    }

    pub fn look_at(&mut self, target: Vec3) {
        self.input.head = self.input.head.map(|head| Pose::looking_at(head.position, target));
    }

    pub fn controller(&mut self) -> &mut Controller {
        self.input.right.get_or_insert_with(HandInput::default).controller.get_or_insert_default()
    }

    /// Opens the hand, and holds the controller's nose at `position`.
    pub fn point(&mut self, position: Vec3, target: Vec3) {
        self.squeeze(0.0);
        let aim = Pose::looking_at(position, target);
        *self.controller() = Controller { grip: aim, aim, ..Controller::default() };
        self.wait(0.5);
    }

    pub fn squeeze(&mut self, trigger: f32) {
        self.controller().trigger = trigger;
        self.wait(0.3);
    }

    /// Takes hold of a dial, or presses a button.
    pub fn grasp(&mut self, id: &str) {
        let Event::State(state) = self.exhibit.state() else { return };
        if let Some(control) = state.controls.iter().find(|control| control.id == id) {
            self.point(control.position + 0.015 * control.axis, control.position);
            self.squeeze(1.0);
        }
    }

    /// Clockwise, by the next frame.
    pub fn twist(&mut self, radians: f32) {
        let controller = self.controller();
        controller.aim.rotation *= Quat::from_rotation_z(-radians);
        controller.grip = controller.aim;
    }

    /// Twists the wrist on a dial, and keeps hold of it.
    pub fn turn(&mut self, id: &str, radians: f32) {
        self.grasp(id);
        for _ in 0..30 {
            self.twist(radians / 30.0);
            self.step(FRAME);
        }
        self.wait(1.0);
    }
}
