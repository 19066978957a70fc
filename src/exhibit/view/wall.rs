//! The wall screen: the visitor and the creature from the side, with captions for the queue.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2, vec4};
use serde::{Deserialize, Serialize};

use super::{
    console, creatures, hands, notice,
    paint::{INK, Pen, RULE, SLATE, SOFT_INK, accent},
};
use crate::{
    exhibit::Exhibit,
    input::Pose,
    scene::{Capsule, Figure, Scene},
    visit::{Phase, minutes_and_seconds},
    widget::{DIAL_TRAVEL, Function},
};

/// The captions lie this near to the camera, so that nothing comes between.
const PAGE_DISTANCE: f32 = 0.3;
/// In heights of the page.
const EM: f32 = 0.03;
const MARGIN: f32 = 0.05;
const AMBER: Vec4 = vec4(0.9, 0.5, 0.08, 1.0);
const SKIN: Vec4 = vec4(0.2, 0.24, 0.32, 1.0);

/// The exhibit as onlookers see it. It crosses from the headset's process to the wall's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Glimpse {
    scene: Scene,
    /// It follows the stage and never the visitor, so it is steady.
    pub camera: Pose,
    accent: Vec4,
    /// The creature, its preset, and the preset's story.
    caption: [String; 3],
    /// The one being turned.
    dial: Option<Gauge>,
    time_left: Option<Gauge>,
    /// For the queue.
    pub banner: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Gauge {
    name: String,
    reading: String,
    fraction: f32,
}

impl Exhibit {
    pub fn glimpse(&self) -> Glimpse {
        let (gallery, words) = (&self.gallery, self.gallery.words());
        let (creature, specimen, stage) =
            (gallery.creature(), gallery.specimen(), gallery.layout.stage);
        let mut scene = Scene::default();
        creatures::draw(&mut scene, gallery, &[]);
        // The others, and their names, are placed for the visitor's eyes.
        scene.room = crate::scene::Room { floor: scene.room.floor, ..Default::default() };
        scene
            .clouds
            .retain(|cloud| (cloud.bounds.truncate() - stage.centre).with_y(0.0).length() < 1.0);
        if self.has_visitor {
            console::draw(&mut scene.room, self, self.dial_in_use().as_slice());
            hands::draw(&mut scene.room, self);
            scene.room.capsules.extend(visitor(gallery.head, accent(gallery)));
        }
        let visit = self.visit.as_ref();
        let (from, to) = match visit {
            Some(_) => (Vec3::new(2.9, 0.55, 3.1), Vec3::new(0.0, -0.1, 0.6)),
            None => (Vec3::new(0.0, 0.15, 3.1), Vec3::new(-0.45, -0.08, 0.0)),
        };
        let at = |offset: Vec3| stage.centre + Quat::from_rotation_y(stage.yaw) * offset;

        let preset = specimen.standing_preset(creature).map(|preset| &creature.presets[preset]);
        let (name, story) =
            preset.map_or(("ui.your_creature", "ui.your_story"), |it| (&it.name, &it.story));
        let dial = self.dial_in_use().map(|dial| match dial {
            Function::Parameter(index) => {
                let (parameter, value) = (&creature.parameters[index], specimen.values[index]);
                (parameter.name.as_str(), parameter.format(value), parameter.fraction(value))
            }
            _ => {
                let phase = specimen.clock / creature.clock.period;
                ("ui.time", format!("{:.1}", specimen.clock), phase as f32)
            }
        });
        let time_left = visit.and_then(|visit| {
            let (left, turn) = visit.progress.left.zip(visit.rules.turn)?;
            Some(("ui.time_left", minutes_and_seconds(left), (left / turn).min(1.0) as f32))
        });
        let gauge =
            |(name, reading, fraction)| Gauge { name: words.text(name).into(), reading, fraction };
        let banner = visit.and_then(|visit| match visit.progress.phase {
            Phase::Farewell => Some(words.text("ui.next_visitor").to_owned()),
            _ if visit.is_open() => None,
            _ => notice::message(visit, words).map(|(title, _)| title),
        });
        creatures::calm(&mut scene, gallery);
        Glimpse {
            scene,
            camera: Pose::looking_at(at(from), at(to)),
            accent: accent(gallery),
            caption: [&creature.name, name, story].map(|key| words.text(key).to_owned()),
            dial: dial.map(gauge),
            time_left: time_left.map(gauge),
            banner: banner.unwrap_or_default(),
        }
    }
}

impl Glimpse {
    /// Degrees across the screen's shorter side.
    pub const FIELD_OF_VIEW: f32 = 42.0;

    /// `screen` is the screen's shape. `faults` and `keys` are for the staff.
    pub fn scene(mut self, screen: Vec2, faults: &[&str], keys: &[[String; 2]]) -> Scene {
        // The page is at least as wide as a 4:3 screen, so that the captions fit an upright one.
        let unit = screen.y.min(0.75 * screen.x);
        let (size, tangent) = (screen / unit, (Self::FIELD_OF_VIEW.to_radians() / 2.0).tan());
        let scale = 2.0 * PAGE_DISTANCE * tangent * unit / screen.min_element();
        let world_from_page = self.camera.world_from_local()
            * Affine3A::from_translation(Vec3::NEG_Z * PAGE_DISTANCE)
            * Affine3A::from_scale(Vec3::splat(scale));
        let mut pen = Pen::new(&mut self.scene.room, world_from_page);
        let (corner, width) = (size / 2.0 - MARGIN, 0.36 * size.x);

        let mut top = corner.y;
        let styles =
            [(2.6, 1.0, self.accent), (1.4, 1.0, INK), (0.9, 5.0, SOFT_INK.lerp(INK, 0.4))];
        for (text, (scale, lines, colour)) in self.caption.into_iter().zip(styles) {
            let room = vec2(width, 1.35 * scale * EM * lines);
            let mut pen = pen.at(width / 2.0 - corner.x, top - room.y / 2.0);
            pen.paragraph(text, room, scale * EM, colour);
            top -= room.y + 0.2 * EM;
        }
        if let Some(gauge) = self.time_left {
            gauge.draw(&mut pen.at(corner.x - 0.1, corner.y - 0.09), 0.0, TAU, self.accent);
        }
        if let Some(gauge) = self.dial {
            let mut pen = pen.at(corner.x - 0.1, 0.17 - corner.y);
            gauge.draw(&mut pen, -DIAL_TRAVEL / 2.0, DIAL_TRAVEL, self.accent);
        }

        let banner =
            Some((self.banner.as_str(), 1.3 * EM, INK)).filter(|(text, ..)| !text.is_empty());
        let mut bottom = -size.y / 2.0;
        for (text, em, colour) in faults.iter().map(|&it| (it, 0.75 * EM, AMBER)).chain(banner) {
            let room = vec2(size.x, 2.6 * em);
            let mut pen = pen.at(0.0, bottom + room.y / 2.0);
            pen.panel(Figure::Box { size: room * 1.02, corner: 0.0, stroke: 0.0 }, SLATE);
            pen.text(text, room - vec2(2.0 * MARGIN, 0.0), em, colour);
            bottom += room.y;
        }
        if !keys.is_empty() {
            legend(&mut pen.lifted(0.02).at(0.23 - corner.x, -0.1), keys, self.accent);
        }
        self.scene
    }
}

impl Gauge {
    fn draw(self, pen: &mut Pen, from: f32, travel: f32, accent: Vec4) {
        let arc = |part: f32, stroke| Figure::Arc {
            radius: 0.08,
            stroke,
            from,
            to: from + part * travel,
        };
        pen.panel(Figure::disc(0.092), SLATE);
        pen.decal(arc(1.0, 0.004), RULE);
        pen.decal(arc(self.fraction, 0.009), accent);
        pen.text(self.reading, vec2(0.14, 0.07), 1.6 * EM, INK);
        pen.at(0.0, -0.125).text(self.name, vec2(0.28, 0.05), EM, INK);
    }
}

fn legend(pen: &mut Pen, keys: &[[String; 2]], accent: Vec4) {
    let (em, pitch) = (0.75 * EM, 1.15 * EM);
    let size = vec2(0.48, pitch * (keys.len() + 1) as f32);
    pen.panel(Figure::Box { size, corner: 0.015, stroke: 0.0 }, SLATE);
    pen.decal(Figure::Box { size, corner: 0.015, stroke: 0.002 }, RULE);
    for (row, [key, does]) in (1u8..).zip(keys) {
        let y = size.y / 2.0 - pitch * f32::from(row);
        pen.at(-0.17, y).paragraph(key, vec2(0.1, pitch), em, accent);
        pen.at(0.055, y).paragraph(does, vec2(0.35, pitch), em, INK);
    }
}

/// A bust in a headset.
fn visitor(head: Pose, accent: Vec4) -> Vec<Capsule> {
    let at = |offset: Vec3| head.world_from_local().transform_point3(offset);
    let (skull, neck) = (Vec3::new(0.0, 0.01, 0.075), at(Vec3::new(0.0, -0.08, 0.085)));
    let below = |x, y| neck + Quat::from_rotation_y(head.yaw()) * Vec3::new(x, y, 0.02);
    let flesh = [
        ([at(skull), at(Vec3::new(0.0, -0.045, 0.06))], [0.1, 0.078]),
        ([neck, below(0.0, -0.09)], [0.048, 0.055]),
        ([below(-0.15, -0.13), below(0.15, -0.13)], [0.062; 2]),
        ([below(-0.06, -0.17), below(-0.03, -0.42)], [0.1, 0.08]),
        ([below(0.06, -0.17), below(0.03, -0.42)], [0.1, 0.08]),
    ];
    // A glowing band, which swells from a strap behind into a visor before the eyes.
    let band = (0..16u8).map(|step| {
        let angles = [step, step + 1].map(|it| f32::from(it) * TAU / 16.0);
        let ends = angles.map(|it| at(skull + Quat::from_rotation_y(it) * Vec3::NEG_Z * 0.092));
        let radii = angles.map(|it| 0.016 + 0.022 * (1.5 * it.cos() + 0.3).clamp(0.0, 1.0));
        Capsule { ends, radii, colour: accent }
    });
    let flesh = flesh.map(|(ends, radii)| Capsule { ends, radii, colour: SKIN });
    flesh.into_iter().chain(band).collect()
}
