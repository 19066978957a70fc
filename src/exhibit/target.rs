//! What a ray points at.

use super::{Gallery, map::Map};
use crate::{event::Event, gesture::Ray, input::Side, widget::Function};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Control(Function),
    /// The console between its controls.
    Panel,
    Cell(usize),
    /// One that idles in the distance.
    Creature(usize),
}

impl Gallery {
    /// With its distance along the ray.
    pub fn target(&self, ray: Ray) -> Option<(f32, Target)> {
        let console = self.console.aimed(ray).map(|(distance, control)| {
            (distance, control.map_or(Target::Panel, |control| Target::Control(control.function)))
        });
        let cell = || {
            let (distance, at) = ray.meet(self.layout.world_from_map())?;
            Some((distance, Target::Cell(Map::cell_at(at)?)))
        };
        let creature = || {
            (0..self.specimens.len()).filter(|&index| index != self.current).find_map(|index| {
                let stage = self.layout.far_stage(index);
                let (distance, miss) = ray.pass(stage.centre);
                (miss < stage.radius).then_some((distance, Target::Creature(index)))
            })
        };
        console.or_else(cell).or_else(creature)
    }

    /// Works anything but a dial.
    pub fn select(&mut self, target: Target, hand: Option<Side>) {
        match target {
            Target::Control(button) => self.press(button, hand),
            Target::Creature(index) => self.press(Function::Creature(index), hand),
            Target::Cell(index) => {
                self.events.push(Event::Tick { hand, strength: 1.0 });
                self.choose_cell(index);
            }
            Target::Panel => {}
        }
    }
}

impl Target {
    pub fn control(self) -> Option<Function> {
        if let Self::Control(control) = self { Some(control) } else { None }
    }
}
