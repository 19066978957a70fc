//! A scripted visitor, who knows of the exhibit only what its events say.

use std::{
    f32::consts::TAU,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use glam::{Quat, Vec2, Vec3};
use morphospace::{
    content::{Action, Content, Settings},
    event::{ControlState, Event, State},
    exhibit::Exhibit,
    gesture::{Shape, mime, skeleton::INDEX_KNUCKLE},
    gpu::Gpu,
    host::Surveyor,
    input::{Controller, HandInput, Input, Pose, Side},
};

use crate::support::content;

pub static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| Arc::new(content()));
pub static GPU: LazyLock<Arc<Gpu>> = LazyLock::new(|| Gpu::headless().unwrap());

/// Metres of noise on each axis of each joint: its standard deviation.
pub const NOISE: f32 = 0.0015;

/// Shared, so that each creature compiles once.
fn surveyor() -> MutexGuard<'static, Surveyor> {
    static SURVEYOR: LazyLock<Mutex<Surveyor>> =
        LazyLock::new(|| Mutex::new(Surveyor::new(&GPU, &CONTENT).unwrap()));
    SURVEYOR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Steps the exhibit and answers its questions, as `replay` does.
pub fn step(exhibit: &mut Exhibit, input: Input) -> Vec<Event> {
    let events = exhibit.update(input);
    let mut questions = exhibit.questions();
    questions.retain(|question| question.affects_events);
    if !questions.is_empty() {
        let mut surveyor = surveyor();
        surveyor.ask(&CONTENT, questions).and_then(|()| surveyor.answer(exhibit)).unwrap();
    }
    events
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// A bare hand, by the shape that it works with.
    Hand(Shape),
    Controller,
}

pub const PINCH: Tool = Tool::Hand(Shape::Pinch);
pub const FIST: Tool = Tool::Hand(Shape::Fist);
pub const FINGER: Tool = Tool::Hand(Shape::Point);
pub const FLAT: Tool = Tool::Hand(Shape::Flat);

#[derive(Clone, Copy, Debug)]
pub struct Limb {
    pub tool: Tool,
    /// Of the part that does the work: the pinch, the fingertip, the palm or the nose.
    pub pose: Pose,
    /// From 0 to 1.
    pub closure: f32,
    pub buttons: Controller,
}

impl Limb {
    pub fn new(tool: Tool, position: Vec3) -> Self {
        let pose = Pose { position, rotation: Quat::IDENTITY };
        Self { tool, pose, closure: 0.0, buttons: Controller::default() }
    }

    pub fn input(self, side: Side, size: f32) -> HandInput {
        let Pose { position, rotation } = self.pose;
        let Tool::Hand(shape) = self.tool else {
            let grip = Pose { position: position + rotation * Vec3::Z * 0.08, rotation };
            let held = Controller { grip, aim: self.pose, trigger: self.closure, ..self.buttons };
            return HandInput { joints: None, controller: Some(held) };
        };
        let joints = mime::at_work(side, shape, self.closure, self.pose);
        HandInput { joints: Some(joints.map(|joint| position.lerp(joint, size))), controller: None }
    }
}

pub struct Visitor {
    pub exhibit: Exhibit,
    /// Frames a second.
    pub rate: f32,
    pub noise: f32,
    /// Of the hands, where 1 is an adult's.
    pub size: f32,
    pub head: Pose,
    pub limbs: [Option<Limb>; 2],
    pub bounds: Option<Vec2>,
    pub events: Vec<Event>,
    pub rng: fastrand::Rng,
    t: f64,
}

impl Visitor {
    /// 1.8 m before the creature. The room is laid out with the first frame.
    pub fn outside(content: &Arc<Content>, creature: &str, eye_height: f32) -> Self {
        Self {
            exhibit: Exhibit::new(content.clone(), content.creature(creature).unwrap(), None),
            rate: 60.0,
            noise: 0.0,
            size: 1.0,
            head: Pose { position: Vec3::new(0.0, eye_height, 1.8), rotation: Quat::IDENTITY },
            limbs: [None; 2],
            bounds: None,
            events: Vec::new(),
            rng: fastrand::Rng::with_seed(0),
            t: 0.0,
        }
    }

    pub fn of(creature: &str) -> Self {
        let mut visitor = Self::outside(&CONTENT, creature, 1.6);
        visitor.frame();
        visitor
    }

    pub fn frame(&mut self) {
        self.frame_with(|_| {});
    }

    pub fn frame_with(&mut self, change: impl FnOnce(&mut Input)) {
        self.t += 1.0 / f64::from(self.rate);
        let [left, right] = Side::BOTH.map(|side| {
            let mut hand = self.limbs[side as usize]?.input(side, self.size);
            for joint in hand.joints.iter_mut().flatten() {
                *joint += self.noise * Vec3::from([(); 3].map(|()| normal(&mut self.rng)));
            }
            Some(hand)
        });
        let (t, head, bounds) = (self.t, Some(self.head), self.bounds);
        let mut input = Input { t, head, left, right, bounds, ..Input::default() };
        change(&mut input);
        self.events.extend(step(&mut self.exhibit, input));
    }

    /// Calls `act` before each frame, with the part of a smooth movement that falls to it.
    pub fn over(&mut self, seconds: f32, mut act: impl FnMut(&mut Self, f32)) {
        let frames = (seconds * self.rate).round().max(1.0);
        let done = |frame: u32| (1.0 - (frame as f32 / frames * TAU / 2.0).cos()) / 2.0;
        for frame in 0..frames as u32 {
            act(self, done(frame + 1) - done(frame));
            self.frame();
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        self.over(seconds, |_, _| {});
    }

    /// Has the distant creatures measured too, which puts them in the picture.
    pub fn look_round(&mut self) {
        surveyor().settle(&mut self.exhibit).unwrap();
    }

    pub fn ask_for(&mut self, action: Action) {
        self.frame_with(|input| input.actions.push(action));
    }

    pub fn set_up(&mut self, settings: Settings) {
        self.frame_with(|input| input.settings = Some(settings));
    }

    pub fn limb(&mut self, side: Side) -> &mut Limb {
        self.limbs[side as usize].as_mut().unwrap()
    }

    /// The hand comes into view there, after being out of it.
    pub fn raise(&mut self, side: Side, tool: Tool, position: Vec3, rotation: Quat) {
        if self.limbs[side as usize].take().is_some() {
            self.wait(0.3);
        }
        let pose = Pose { position, rotation };
        self.limbs[side as usize] = Some(Limb { pose, ..Limb::new(tool, position) });
        self.wait(0.3);
    }

    pub fn shift(&mut self, side: Side, by: Vec3, seconds: f32) {
        self.over(seconds, |this, part| this.limb(side).pose.position += by * part);
    }

    /// Clockwise, for one who looks at the tip of `axis`.
    pub fn twist(&mut self, side: Side, axis: Vec3, degrees: f32, seconds: f32) {
        self.over(seconds, |this, part| {
            let rotation = &mut this.limb(side).pose.rotation;
            *rotation = Quat::from_axis_angle(-axis, degrees.to_radians() * part) * *rotation;
        });
    }

    pub fn close(&mut self, sides: &[Side]) {
        self.over(0.15, |this, part| sides.iter().for_each(|&it| this.limb(it).closure += part));
        self.wait(0.3);
    }

    pub fn open(&mut self, sides: &[Side]) {
        self.over(0.15, |this, part| sides.iter().for_each(|&it| this.limb(it).closure -= part));
        self.wait(0.2);
    }

    /// Reaches for a control from the front, and returns its axis.
    pub fn reach_for(&mut self, side: Side, tool: Tool, id: &str) -> Vec3 {
        let ControlState { position, axis, .. } = self.control(id);
        self.raise(side, tool, position + axis * 0.1, Pose::looking_at(axis, Vec3::ZERO).rotation);
        self.shift(side, -axis * 0.1, 0.3);
        self.wait(0.1);
        axis
    }

    pub fn take(&mut self, side: Side, tool: Tool, dial: &str) -> Vec3 {
        let axis = self.reach_for(side, tool, dial);
        self.close(&[side]);
        axis
    }

    /// Returns the ray's direction. A bare hand's runs from the shoulder through the index knuckle.
    pub fn aim_at(&mut self, side: Side, tool: Tool, target: Vec3) -> Vec3 {
        let mut position = target;
        // The shoulder swings round to face the hand.
        for _ in 0..8 {
            let right = (position - self.head.position).cross(Vec3::Y).normalize();
            let shoulder = self.head.position + (right * side.sign() - Vec3::Y) * 0.15;
            position = shoulder + (target - shoulder).normalize() * 0.45;
        }
        let pose = Pose::looking_at(position, target);
        let joints = Limb { pose, ..Limb::new(tool, position) }.input(side, self.size).joints;
        let offset = joints.map_or(Vec3::ZERO, |joints| joints[INDEX_KNUCKLE] - position);
        self.raise(side, tool, position - offset, pose.rotation);
        pose.forward()
    }

    /// One sideways stroke, before the chest, that starts and ends at rest.
    pub fn swipe(&mut self, side: Side, tool: Tool, direction: Side) {
        let stroke = Vec3::X * 0.24 * self.size * direction.sign();
        let start = self.head.position + Vec3::new(0.0, -0.08, -0.45) - stroke / 2.0;
        self.raise(side, tool, start, Quat::from_rotation_x(0.6));
        self.shift(side, stroke, 0.35);
        self.wait(0.5);
    }

    pub fn state(&self) -> State {
        let Event::State(state) = self.exhibit.state() else { unreachable!() };
        *state
    }

    pub fn control(&self, id: &str) -> ControlState {
        self.state().controls.into_iter().find(|control| control.id == id).unwrap()
    }

    /// Where a dial stands, from 0 to 1.
    pub fn dial(&self, id: &str) -> f32 {
        let state = self.state();
        let creature = &CONTENT.creatures[CONTENT.creature(&state.creature).unwrap()];
        creature.parameters[creature.parameter(id).unwrap()].fraction(state.values[id])
    }

    /// Whether any label in the room contains `text`.
    pub fn shows(&self, text: &str) -> bool {
        self.exhibit.scene(1).room.labels.iter().any(|label| label.text.contains(text))
    }

    pub fn count(&self, is_counted: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| is_counted(event)).count()
    }
}

/// Whether a visitor would see the creature change, or its time stop.
pub fn is_change(event: &Event) -> bool {
    use Event::*;
    matches!(event, Value { .. } | Preset { .. } | Creature { .. } | Pause { .. } | Press { .. })
}

pub fn trace(frames: impl Iterator<Item = Input>) -> String {
    frames.map(|frame| serde_json::to_string(&frame).unwrap() + "\n").collect()
}

fn normal(rng: &mut fastrand::Rng) -> f32 {
    (-2.0 * (1.0 - rng.f32()).ln()).sqrt() * (TAU * rng.f32()).cos()
}
