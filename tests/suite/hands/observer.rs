//! Sees where the points of the creature on the stage are drawn.

use glam::{Quat, Vec3};
use morphospace::{
    content::{Action, Creature, Values},
    event::Event,
    input::Side::Right,
    render::Probe,
    survey::{self, Form, Site, Survey},
};

use super::visitor::*;

pub struct Observer {
    probe: Probe,
    index: usize,
    pub creature: &'static Creature,
}

impl Observer {
    pub fn of(id: &str) -> Self {
        let index = CONTENT.creature(id).unwrap();
        let creature = &CONTENT.creatures[index];
        let mut probe = Probe::new(&GPU, &CONTENT.files).unwrap();
        probe.prepare(index, creature).unwrap();
        Self { probe, index, creature }
    }

    /// The visible ones, as the picture has them or as it would with other values.
    pub fn see(
        &mut self,
        visitor: &Visitor,
        sites: &[Site],
        values: Option<Values>,
    ) -> Vec<(Site, Vec3)> {
        let clouds = visitor.exhibit.scene(1).clouds;
        let cloud = clouds.iter().find(|cloud| cloud.creature == self.index).unwrap();
        let survey = Survey {
            creature: self.index,
            form: Form::Drawn,
            settings: vec![values.unwrap_or(cloud.values)],
            sites: sites.iter().map(|&site| Site { clock: cloud.clock, ..site }).collect(),
        };
        let samples = sites.iter().zip(self.probe.run(&survey).unwrap());
        let lit = samples.filter(|(_, sample)| sample.is_lit());
        lit.map(|(&site, it)| (site, cloud.world_from_formula.transform_point3(it.position)))
            .collect()
    }

    pub fn body(&mut self, visitor: &Visitor) -> Vec<(Site, Vec3)> {
        self.see(visitor, &Vec::from_iter(survey::spread(self.creature, 1000, 0.0)), None)
    }

    /// Pauses the creature, and takes hold of a random point of it with the right hand.
    pub fn take_hold(&mut self, visitor: &mut Visitor, tool: Tool) -> (Site, Vec3) {
        visitor.ask_for(Action::Pause);
        visitor.wait(0.4);
        let body = self.body(visitor);
        let (site, position) = visitor.rng.choice(body).unwrap();
        visitor.raise(Right, tool, position, Quat::IDENTITY);
        visitor.close(&[Right]);
        let held = visitor.events.iter().find_map(|event| match event {
            Event::Sculpt { position, .. } => Some(*position),
            _ => None,
        });
        assert!(held.is_some_and(|held| held.distance(position) < 0.03), "{held:?} for {position}");
        (site, position)
    }
}
