//! Scripted uses of the exhibit, played through its input and seen from the visitor's eyes.

use std::ops::Range;

use anyhow::Result;
use glam::Vec3;

use super::Visitor;
use crate::{event::Event, exhibit::Exhibit, host::Surveyor, input::Pose};

/// Applies what the visitor does in a range of seconds to the next input frame.
pub type Script = Box<dyn Fn(&mut Visitor, Range<f32>)>;

/// A head's position and direction, relative to the center of the stage.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub offset: Vec3,
    pub direction: Vec3,
}

impl Viewpoint {
    pub const INSIDE: Self = Self { offset: Vec3::ZERO, direction: Vec3::new(0.0, 1.0, -0.5) };
    pub const CLOSE: Self =
        Self { offset: Vec3::new(0.1, 0.0, 0.5), direction: Vec3::new(0.0, -0.3, -1.0) };
}

pub struct Scenario {
    pub name: String,
    /// The head stays at the console if this is `None`.
    pub viewpoint: Option<Viewpoint>,
    /// The id of the dial that the visitor holds throughout.
    pub held_dial: Option<String>,
    pub script: Script,
}

impl Scenario {
    /// The visitor touches nothing.
    pub fn watch(name: &str, viewpoint: Option<Viewpoint>) -> Self {
        Self { name: name.into(), viewpoint, held_dial: None, script: Box::new(|_, _| {}) }
    }

    /// `compute_angle` maps seconds to the clockwise angle of the visitor's wrist, in radians.
    pub fn turn_dial(
        name: String,
        dial: &str,
        compute_angle: impl Fn(f32) -> f32 + 'static,
    ) -> Self {
        let script = move |visitor: &mut Visitor, seconds: Range<f32>| {
            visitor.twist(compute_angle(seconds.end) - compute_angle(seconds.start));
        };
        Self { name, viewpoint: None, held_dial: Some(dial.into()), script: Box::new(script) }
    }

    /// Plays a frame for each of `frame_times`, which rise from 0 seconds, and passes each to `draw`.
    pub fn play(
        &self,
        mut visitor: Visitor,
        surveyor: &mut Surveyor,
        frame_times: impl IntoIterator<Item = f64>,
        mut draw: impl FnMut(f64, &Exhibit) -> Result<()>,
    ) -> Result<()> {
        match &self.held_dial {
            Some(dial) => visitor.grasp(dial),
            None => visitor.input.right = None,
        }
        if let (Some(viewpoint), Event::State(state)) = (self.viewpoint, visitor.exhibit.state()) {
            let position = state.stage + viewpoint.offset;
            visitor.input.head = Some(Pose::looking_at(position, position + viewpoint.direction));
        }
        visitor.wait(0.3);
        surveyor.settle(&mut visitor.exhibit)?;

        let (content, mut previous_time) = (visitor.exhibit.content().clone(), 0.0);
        for time in frame_times {
            (self.script)(&mut visitor, previous_time as f32..time as f32);
            visitor.step(time - previous_time);
            surveyor.ask(&content, visitor.exhibit.questions())?;
            draw(time, &visitor.exhibit)?;
            surveyor.answer(&mut visitor.exhibit)?;
            previous_time = time;
        }
        Ok(())
    }
}
