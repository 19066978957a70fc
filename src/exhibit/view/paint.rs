//! The palette, and a pen that draws on a plane in the room.

use glam::{Affine3A, Vec2, Vec3, Vec4, vec4};

use crate::{
    exhibit::Gallery,
    input::Pose,
    scene::{Align, Equation, Equations, Figure, Label, Room, Shape},
};

pub const INK: Vec4 = vec4(0.72, 0.76, 0.82, 1.0);
pub const SOFT_INK: Vec4 = vec4(0.34, 0.38, 0.46, 1.0);
pub const RULE: Vec4 = vec4(0.05, 0.065, 0.1, 1.0);
pub const SLATE: Vec4 = vec4(0.0045, 0.006, 0.011, 1.0);
const STONE: Vec4 = vec4(0.0022, 0.003, 0.006, 1.0);
pub const KEY: Vec4 = vec4(0.014, 0.019, 0.032, 1.0);

/// The colour of the creature on the stage, pale enough to read.
pub fn accent(gallery: &Gallery) -> Vec4 {
    let tints = gallery.specimens.iter().filter_map(|it| Some(it.extent?.tint * it.presence.value));
    let tint = tints.sum::<Vec3>();
    (tint / tint.max_element()).max(Vec3::ZERO).lerp(Vec3::ONE, 0.16).extend(1.0)
        * vec4(0.9, 0.9, 0.9, 1.0)
}

pub fn faded(colour: Vec4, opacity: f32) -> Vec4 {
    colour.with_w(colour.w * opacity)
}

/// A plane at `position` that faces the eyes, on which a unit is an angle of one radian.
pub fn facing(eyes: Vec3, position: Vec3) -> Affine3A {
    let rotation = Pose::looking_at(eyes, position).rotation;
    Affine3A::from_scale_rotation_translation(
        Vec3::splat(eyes.distance(position).max(0.05)),
        rotation,
        position,
    )
}

pub struct Pen<'a> {
    pub room: &'a mut Room,
    pub world_from_page: Affine3A,
}

impl<'a> Pen<'a> {
    pub fn new(room: &'a mut Room, world_from_page: Affine3A) -> Self {
        Self { room, world_from_page }
    }

    pub fn within(&mut self, page_from_inner: Affine3A) -> Pen<'_> {
        Pen { room: self.room, world_from_page: self.world_from_page * page_from_inner }
    }

    pub fn at(&mut self, x: f32, y: f32) -> Pen<'_> {
        self.within(Affine3A::from_translation(Vec3::new(x, y, 0.0)))
    }

    pub fn lifted(&mut self, z: f32) -> Pen<'_> {
        self.within(Affine3A::from_translation(Vec3::Z * z))
    }

    pub fn clockwise(&mut self, radians: f32) -> Pen<'_> {
        self.within(Affine3A::from_rotation_z(-radians))
    }

    /// Hides what is behind it.
    pub fn panel(&mut self, figure: Figure, colour: Vec4) {
        // Just behind the page, so that what is painted there stays in front.
        let world_from_shape = self.lifted(-0.0004).world_from_page;
        self.room.panels.push(Shape { world_from_shape, figure, colour });
    }

    pub fn decal(&mut self, figure: Figure, colour: Vec4) {
        self.room.decals.push(Shape { world_from_shape: self.world_from_page, figure, colour });
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, colour: Vec4) {
        let (middle, run) = (from.midpoint(to), to - from);
        let bar = Figure::bar(Vec2::new(run.length() + width, width));
        self.at(middle.x, middle.y).clockwise(-run.to_angle()).decal(bar, colour);
    }

    pub fn text(&mut self, text: impl Into<String>, room: Vec2, em: f32, colour: Vec4) {
        self.aligned(text.into(), room, em, colour, Align::Centre);
    }

    pub fn paragraph(&mut self, text: impl Into<String>, room: Vec2, em: f32, colour: Vec4) {
        self.aligned(text.into(), room, em, colour, Align::Start);
    }

    /// `light` is the colour of a lit term.
    pub fn equations(
        &mut self,
        lines: Vec<Equation>,
        room: Vec2,
        em: f32,
        colour: Vec4,
        light: Vec4,
    ) {
        let (world_from_box, highlight) = (self.world_from_page, (light * 0.2).with_w(light.w));
        self.room.equations.push(Equations { lines, world_from_box, room, em, colour, highlight });
    }

    /// Text on a dark plate, legible in front of anything.
    pub fn caption(&mut self, text: impl Into<String>, room: Vec2, em: f32, opacity: f32) {
        let plate = Figure::Box { size: room + 0.6 * em, corner: 0.7 * em, stroke: 0.0 };
        self.panel(plate, faded(SLATE, opacity));
        self.text(text, room, em, faded(INK, opacity));
    }

    /// A slab that stands on the floor behind an upright page, lit along its foot.
    pub fn stele(&mut self, width: f32, top: f32, depth: f32, light: Vec4) {
        let floor = -self.world_from_page.translation.y;
        let (size, mut slab) = (Vec2::new(width, top - floor), self.lifted(-depth));
        let mut face = slab.at(0.0, top.midpoint(floor));
        face.panel(Figure::Box { size, corner: 0.03, stroke: 0.0 }, STONE);
        face.decal(Figure::Box { size, corner: 0.03, stroke: 0.005 }, faded(RULE, 0.5));
        slab.at(0.0, floor + 0.03)
            .decal(Figure::bar(Vec2::new(width - 0.1, 0.012)), faded(light, 0.5));
    }

    fn aligned(&mut self, text: String, room: Vec2, em: f32, colour: Vec4, align: Align) {
        self.room.labels.push(Label {
            text,
            world_from_label: self.world_from_page,
            room,
            em,
            align,
            colour,
        });
    }
}
