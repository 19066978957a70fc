//! How the exhibit looks: its state, as a [`Scene`].

mod console;
mod controller;
mod creatures;
mod ghost;
mod hands;
mod hints;
mod map;
mod mistake;
mod notation;
mod notice;
mod paint;
mod plaque;
mod wall;

pub use creatures::{Body, alone};
pub use wall::Glimpse;

use super::Exhibit;
use crate::{scene::Scene, widget::Function};

/// What the gallery has besides its floor and the creature on the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fixture {
    Others,
    Plaque,
    Map,
    /// With the hands that work it.
    Console,
}

impl Fixture {
    pub const ALL: [Self; 4] = [Self::Others, Self::Plaque, Self::Map, Self::Console];
}

impl Exhibit {
    /// `points` is how many the scene will be drawn with, for the plaque to tell.
    pub fn scene(&self, points: u32) -> Scene {
        self.scene_with(&Fixture::ALL, points)
    }

    pub fn scene_with(&self, fixtures: &[Fixture], points: u32) -> Scene {
        let mut scene = Scene::default();
        let gazed = self.gaze.target().and_then(|target| target.control());
        let touched: Vec<Function> =
            self.arms.iter().filter_map(|arm| arm.touching()).chain(gazed).collect();
        let aimed = Vec::from_iter(
            self.arms.iter().filter_map(|arm| arm.target()).chain(self.gaze.target()),
        );
        creatures::draw(&mut scene, &self.gallery, &aimed);
        if !fixtures.contains(&Fixture::Others) {
            scene.clouds.retain(|cloud| cloud.creature == self.gallery.current);
        }
        if fixtures.contains(&Fixture::Plaque) {
            plaque::draw(&mut scene.room, &self.gallery, &touched, points);
        }
        if fixtures.contains(&Fixture::Map) {
            map::draw(&mut scene, &self.gallery, &aimed);
        }
        if fixtures.contains(&Fixture::Console) && self.has_visitor {
            console::draw(&mut scene.room, self, &touched);
            hands::draw(&mut scene.room, self);
            hints::draw(&mut scene.room, self);
            ghost::draw(&mut scene.room, self);
        }
        self.visit.iter().for_each(|visit| notice::draw(&mut scene, self, visit));
        creatures::calm(&mut scene, &self.gallery);
        scene
    }
}
