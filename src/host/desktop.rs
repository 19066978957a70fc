//! The exhibit in a window. The camera is the head and the mouse is a controller, whose ray runs
//! through the cursor and whose wrist twists as it is dragged.

use std::{collections::HashSet, mem, sync::Arc};

use anyhow::Result;
use glam::{Quat, UVec2, Vec2, Vec3};
use winit::{
    dpi::LogicalSize,
    event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent},
    event_loop::ActiveEventLoop,
    keyboard::{KeyCode, PhysicalKey},
    window::{Window, WindowAttributes},
};

use super::{
    Projector, Show,
    window::{Frame, Programme},
};
use crate::{
    content::{Action, Content},
    gesture::Ray,
    input::{Controller, HandInput, Input, Pose},
    render::Eye,
};

const ORBIT_PER_PIXEL: f32 = 0.005;
/// 300 pixels cover a dial's range.
const TWIST_PER_PIXEL: f32 = std::f32::consts::PI / 300.0;
/// Metres a second.
const WALKING_SPEED: f32 = 1.4;

pub struct Desktop {
    pub show: Show,
    camera: Camera,
    size: UVec2,
    cursor: Option<Vec2>,
    /// What the mouse has done since the last frame, in order, so that a quick click is not missed.
    mouse: Vec<Mouse>,
    drag: Option<Drag>,
    keys: HashSet<KeyCode>,
    actions: Vec<Action>,
    last_frame: f64,
}

enum Mouse {
    Moved(Option<Vec2>),
    Pressed(MouseButton),
    Released,
}

#[derive(Clone, Copy)]
enum Drag {
    Orbit,
    /// The ray stays where it was pressed.
    Twist {
        at: Vec2,
        radians: f32,
    },
    Pull,
}

struct Camera {
    pivot: Vec3,
    yaw: f32,
    pitch: f32,
    distance: f32,
}

impl Desktop {
    pub fn new(show: Show) -> Self {
        Self {
            show,
            camera: Camera { pivot: Vec3::Y * 1.5, yaw: 0.0, pitch: -0.04, distance: 2.7 },
            size: UVec2::ONE,
            cursor: None,
            mouse: Vec::new(),
            drag: None,
            keys: HashSet::new(),
            actions: Vec::new(),
            last_frame: 0.0,
        }
    }

    /// The view is shifted, to leave the bottom third to the console.
    pub fn eye(pose: Pose, size: UVec2) -> Eye {
        let aspect = size.x as f32 / size.y as f32;
        let half = Vec2::new(aspect, 1.0) * f32::max(0.665, 0.55 / aspect);
        let middle = Vec2::Y * (half.y - 0.87);
        Eye { pose, low: middle - half, high: middle + half }
    }

    fn ray(&self, pixel: Vec2) -> Ray {
        let eye = Self::eye(self.camera.pose(), self.size);
        let clip = 2.0 * pixel / self.size.as_vec2() - 1.0;
        Ray {
            origin: eye.pose.position,
            direction: (eye.ray_from_clip() * clip.extend(1.0)).normalize(),
        }
    }

    fn step(&mut self) -> Result<()> {
        let (pixel, twist, trigger) = match self.drag {
            Some(Drag::Twist { at, radians }) => (Some(at), radians, 1.0),
            Some(Drag::Pull) => (self.cursor, 0.0, 1.0),
            Some(Drag::Orbit) => (None, 0.0, 0.0),
            None => (self.cursor, 0.0, 0.0),
        };
        let right = pixel.map(|pixel| {
            let ray = self.ray(pixel);
            let mut aim = Pose::looking_at(ray.origin, ray.at(1.0));
            aim.rotation *= Quat::from_rotation_z(-twist);
            let controller = Controller { grip: aim, aim, trigger, ..Controller::default() };
            HandInput { joints: None, controller: Some(controller) }
        });
        let (t, head, actions) =
            (self.show.clock(), Some(self.camera.pose()), mem::take(&mut self.actions));
        self.show
            .step(Input { t, head, right, actions, at_desk: true, ..Input::default() })
            .map(drop)
    }

    fn use_mouse(&mut self, mouse: Mouse) -> Result<()> {
        match mouse {
            Mouse::Moved(None) if self.drag.is_some() => {}
            Mouse::Moved(to) => {
                let moved = mem::replace(&mut self.cursor, to)
                    .zip(to)
                    .map_or(Vec2::ZERO, |(from, to)| to - from);
                match self.drag {
                    Some(Drag::Orbit) => self.camera.orbit(-moved * ORBIT_PER_PIXEL),
                    Some(Drag::Twist { at, radians }) => {
                        // Half a turn in one step would look like a turn the other way.
                        let twist = (moved.x - moved.y) * TWIST_PER_PIXEL;
                        let steps = twist.abs().ceil();
                        for step in 1..=steps as u32 {
                            self.drag = Some(Drag::Twist {
                                at,
                                radians: radians + twist * step as f32 / steps,
                            });
                            self.step()?;
                        }
                    }
                    _ => {}
                }
            }
            Mouse::Pressed(button) => {
                let Some(at) = self.cursor.filter(|_| self.drag.is_none()) else { return Ok(()) };
                self.drag = Some(match button {
                    MouseButton::Middle => Drag::Orbit,
                    _ if self.show.exhibit.has_target(self.ray(at)) => {
                        Drag::Twist { at, radians: 0.0 }
                    }
                    MouseButton::Right => Drag::Pull,
                    _ => Drag::Orbit,
                });
                self.step()?;
            }
            Mouse::Released => {
                self.drag = None;
                self.step()?;
            }
        }
        Ok(())
    }

    fn press(&mut self, key: KeyCode) {
        self.keys.insert(key);
        self.actions.extend(match key {
            KeyCode::Space => Some(Action::Pause),
            KeyCode::ArrowRight => Some(Action::NextPreset),
            KeyCode::ArrowLeft => Some(Action::PreviousPreset),
            KeyCode::Tab => Some(Action::NextCreature),
            KeyCode::KeyM => Some(Action::Mutate),
            KeyCode::KeyR => Some(Action::Reset),
            KeyCode::Backspace => Some(Action::Undo),
            _ => None,
        });
        match key {
            KeyCode::Escape => self.show.length = Some(0.0),
            KeyCode::KeyP => self.show.print_preset(),
            _ => {}
        }
    }
}

impl Programme for Desktop {
    const RATE: f32 = 60.0;

    fn content(&self) -> Arc<Content> {
        self.show.exhibit.content().clone()
    }

    fn attributes(&self, _: &ActiveEventLoop) -> Result<WindowAttributes> {
        Ok(Window::default_attributes()
            .with_title("Morphospace")
            .with_inner_size(LogicalSize::new(1280, 720)))
    }

    fn event(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::CursorMoved { position, .. } => {
                self.mouse
                    .push(Mouse::Moved(Some(Vec2::new(position.x as f32, position.y as f32))));
            }
            WindowEvent::CursorLeft { .. } => self.mouse.push(Mouse::Moved(None)),
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. } => {
                self.mouse.push(Mouse::Pressed(button))
            }
            WindowEvent::MouseInput { .. } => self.mouse.push(Mouse::Released),
            WindowEvent::MouseWheel { delta, .. } => self.camera.zoom(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
            }),
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } if !event.repeat => {
                let PhysicalKey::Code(key) = event.physical_key else { return };
                match event.state {
                    ElementState::Pressed if !is_synthetic => self.press(key),
                    _ => drop(self.keys.remove(&key)),
                }
            }
            _ => {}
        }
    }

    fn frame(&mut self, projector: &mut Projector, size: UVec2) -> Result<Option<Frame>> {
        projector.answer(&mut self.show.exhibit)?;
        self.size = size;
        let now = self.show.clock();
        let dt = (now - mem::replace(&mut self.last_frame, now)).min(0.25) as f32;
        let axis = |plus, minus| {
            f32::from(self.keys.contains(&plus)) - f32::from(self.keys.contains(&minus))
        };
        let way =
            Vec3::new(axis(KeyCode::KeyD, KeyCode::KeyA), 0.0, axis(KeyCode::KeyS, KeyCode::KeyW));
        self.camera.pivot += Quat::from_rotation_y(self.camera.yaw) * way * WALKING_SPEED * dt;
        mem::take(&mut self.mouse).into_iter().try_for_each(|mouse| self.use_mouse(mouse))?;
        self.step()?;
        let (scene, points) = (projector.scene(&self.show.exhibit)?, projector.governor.points());
        let eye = Self::eye(self.camera.pose(), size);
        Ok((!self.show.is_over()).then_some(Frame { scene, eye, points }))
    }
}

impl Camera {
    fn pose(&self) -> Pose {
        let rotation = Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.pitch);
        let position = self.pivot + rotation * Vec3::Z * self.distance;
        // High enough to keep the console above the floor.
        Pose::looking_at(
            position.with_y(position.y.max(0.4)),
            position + rotation * Vec3::NEG_Z * self.distance,
        )
    }

    fn orbit(&mut self, radians: Vec2) {
        self.yaw += radians.x;
        self.pitch = (self.pitch + radians.y).clamp(-1.5, 1.2);
    }

    fn zoom(&mut self, notches: f32) {
        self.distance = (self.distance * 0.9f32.powf(notches)).clamp(0.05, 12.0);
    }
}
