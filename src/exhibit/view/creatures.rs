//! The creatures: one on the stage with its light on the floor, and the others in the distance.

use glam::{Affine3A, FloatExt, Vec2, Vec3};

use super::paint::{INK, Pen, SOFT_INK, accent, facing};
use crate::{
    content::{Creature, Values},
    exhibit::{Extent, Gallery, Stage, target::Target},
    scene::{Cloud, Figure, Floor, Scene},
};

/// Parts of the frame's points. The map has its own.
const STAGE_SHARE: f32 = 0.84;
const REFLECTION_SHARE: f32 = 0.03;
const DISTANT_SHARE: f32 = 0.06;
const CALM_BRIGHTNESS: f32 = 0.55;
const POOL_BRIGHTNESS: f32 = 0.022;

/// A creature at one place in the morphospace, at one moment.
#[derive(Clone, Copy)]
pub struct Body {
    pub creature: usize,
    pub values: Values,
    pub clock: f64,
}

impl Body {
    pub fn cloud(self, creature: &Creature, extent: Extent, stage: Stage) -> Cloud {
        let reach = stage.radius * stage.zoom;
        Cloud {
            creature: self.creature,
            values: self.values,
            clock: self.clock as f32,
            world_from_formula: stage.world_from_formula(creature, extent),
            bounds: stage.centre.extend(2.0 * reach),
            share: 1.0,
            brightness: 1.0,
            blur: 0.0,
            halo: 0.22 * reach,
        }
    }
}

/// One creature on the default stage, with no console and no walls.
pub fn alone(creature: &Creature, body: Body, extent: Extent, is_bare: bool) -> Scene {
    let stage = Stage::default();
    let cloud = body.cloud(creature, extent, stage);
    let mut scene = Scene { clouds: vec![cloud], ..Scene::default() };
    scene.clouds.extend((!is_bare).then(|| reflection(cloud)));
    scene.room.floor = floor(stage, extent.tint);
    scene
}

/// Calm mode dims all that gives light.
pub(super) fn calm(scene: &mut Scene, gallery: &Gallery) {
    let (brightness, room) = (1f32.lerp(CALM_BRIGHTNESS, gallery.calm.value), &mut scene.room);
    scene.clouds.iter_mut().for_each(|cloud| cloud.brightness *= brightness);
    room.floor.glow *= brightness;
    let paints = room.decals.iter_mut().map(|it| &mut it.colour);
    let inks = room.labels.iter_mut().map(|it| &mut it.colour);
    let formulas = room.equations.iter_mut().map(|it| &mut it.colour);
    paints.chain(inks).chain(formulas).for_each(|colour| colour.w *= brightness);
}

pub(super) fn draw(scene: &mut Scene, gallery: &Gallery, aimed: &[Target]) {
    let (mut tint, others) = (Vec3::ZERO, (gallery.specimens.len() - 1).max(1) as f32);
    let on_stage: f32 = gallery.specimens.iter().map(|specimen| specimen.presence.value).sum();
    for (index, specimen) in gallery.specimens.iter().enumerate() {
        let (creature, presence) = (&gallery.content.creatures[index], specimen.presence.value);
        let body = Body { creature: index, values: specimen.shown(), clock: specimen.clock };
        if let Some(extent) = specimen.extent.filter(|_| presence > 0.0) {
            // It comes and goes as a mist, which condenses into the body.
            let stage = gallery.stage();
            let cloud = Cloud {
                share: STAGE_SHARE * presence / on_stage,
                brightness: presence,
                blur: 0.08 * stage.zoom * (1.0 - presence).powi(3),
                ..body.cloud(creature, extent, stage)
            };
            scene.clouds.extend([cloud, reflection(cloud)]);
            tint += extent.tint * cloud.brightness;
        }
        if presence < 1.0 {
            let (stage, is_aimed) =
                (gallery.layout.far_stage(index), aimed.contains(&Target::Creature(index)));
            let (share, brightness) = (DISTANT_SHARE / others, 0.55 * (1.0 - presence));
            let cloud = specimen.extent.map(|extent| body.cloud(creature, extent, stage));
            scene.clouds.extend(cloud.map(|cloud| Cloud { share, brightness, ..cloud }));

            let foot = stage.centre - Vec3::Y * 1.35 * stage.half_height;
            let mut pen = Pen::new(&mut scene.room, facing(gallery.head.position, foot));
            let (room, ink) = (Vec2::new(0.22, 0.034), if is_aimed { INK } else { SOFT_INK });
            pen.text(gallery.words().text(&creature.name), room, 0.022, ink.with_w(1.0 - presence));
            if is_aimed {
                pen.decal(
                    Figure::Box { size: room, corner: 0.017, stroke: 0.0015 },
                    accent(gallery),
                );
            }
        }
    }
    scene.room.floor = floor(gallery.layout.stage, tint);
}

fn floor(stage: Stage, tint: Vec3) -> Floor {
    Floor {
        centre: stage.centre.with_y(0.0),
        stage_radius: stage.radius,
        glow: tint * POOL_BRIGHTNESS,
    }
}

/// The floor is polished stone: the same points again, mirrored, dim and soft.
fn reflection(cloud: Cloud) -> Cloud {
    Cloud {
        world_from_formula: Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0))
            * cloud.world_from_formula,
        bounds: cloud.bounds.with_y(-cloud.bounds.y),
        share: cloud.share * REFLECTION_SHARE,
        brightness: cloud.brightness * 0.06,
        blur: cloud.blur + 0.15 * cloud.halo,
        ..cloud
    }
}
