//! What is wrong with an author's last save, shown over the last good version.

use glam::{Vec3, Vec4, vec2, vec4};

use super::paint::{INK, Pen, SLATE, facing};
use crate::{
    exhibit::Exhibit,
    scene::{Figure, Scene},
};

/// In radians.
const EM: f32 = 0.03;
const WARNING: Vec4 = vec4(1.0, 0.25, 0.08, 1.0);
const MOST_CHARACTERS: usize = 400;

impl Exhibit {
    /// It hangs on the near side of the stage, wherever the author stands.
    pub fn show_mistake(&self, scene: &mut Scene, mistake: &str) {
        let (eyes, stage) = (self.head().position, self.gallery.layout.stage.centre);
        let position = eyes + (stage - eyes).with_y(0.0).normalize_or(Vec3::NEG_Z) + 0.22 * Vec3::Y;
        let mut pen = Pen::new(&mut scene.room, facing(eyes, position));
        let room = vec2(1.0, 5.2 * EM);
        let plate = |stroke| Figure::Box { size: room + 1.5 * EM, corner: EM, stroke };
        pen.panel(plate(0.0), SLATE);
        pen.decal(plate(0.004), WARNING);
        pen.text(String::from_iter(mistake.chars().take(MOST_CHARACTERS)), room, EM, INK);
    }
}
