//! What `bench` draws.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;
use glam::{Affine3A, Quat, Vec3};
use serde::Deserialize;

use crate::{
    content::{Content, Creature},
    exhibit::{
        Exhibit, Stage,
        view::{self, Body, Fixture},
    },
    gpu::Gpu,
    host::{Surveyor, headless::measure},
    input::{Input, Pose},
    render::Renderer,
    scene::Scene,
};

/// Suffixes to a creature's id, with the distance from which it is seen.
const VIEWS: [(&str, f32); 3] = [("", 2.0), ("-far", 5.0), ("-inside", 0.1)];
const FRAME: f64 = 1.0 / 90.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Peer {
    creature: String,
    preset: String,
    shares: BTreeMap<String, f32>,
    scale: f32,
    position: Vec3,
}

pub struct Subject {
    pub content: Arc<Content>,
    pub head: Pose,
    shown: Shown,
    /// The time of the last frame, in seconds.
    pub time: f64,
}

enum Shown {
    Bare(Scene),
    Gallery(Box<Exhibit>, Vec<Fixture>),
}

#[derive(Clone)]
pub enum Kind {
    Peer,
    Gallery(Vec<Fixture>),
    /// From this far away.
    Creature(usize, f32),
}

/// Every scene, with its name.
pub fn catalogue(content: &Content) -> Vec<(String, Kind)> {
    let mut scenes = vec![
        ("peer".to_owned(), Kind::Peer),
        ("gallery".to_owned(), Kind::Gallery(Fixture::ALL.into())),
        ("room".to_owned(), Kind::Gallery(Vec::new())),
    ];
    let with = |it| (format!("room+{it:?}").to_lowercase(), Kind::Gallery(vec![it]));
    scenes.extend(Fixture::ALL.map(with));
    for (index, Creature { id, .. }) in content.creatures.iter().enumerate() {
        scenes.extend(
            VIEWS.map(|(view, metres)| (format!("{id}{view}"), Kind::Creature(index, metres))),
        );
    }
    scenes
}

impl Subject {
    pub fn new(kind: Kind, gpu: &Arc<Gpu>, content: &Arc<Content>) -> Result<Self> {
        match kind {
            Kind::Peer => Self::peer(gpu, content),
            Kind::Gallery(fixtures) => Self::gallery(gpu, content, fixtures),
            Kind::Creature(index, distance) => Self::creature(gpu, content, index, distance),
        }
    }

    fn peer(gpu: &Arc<Gpu>, content: &Content) -> Result<Self> {
        let peer: Peer = content.files.ron("config/peer.ron")?;
        let (index, mut content) = (content.creature(&peer.creature)?, content.clone());
        for part in &mut content.creatures[index].parts {
            part.share = peer.shares.get(&part.id).copied().unwrap_or(0.0);
        }
        let creature = &content.creatures[index];
        let body = Body {
            creature: index,
            values: creature.preset_values(creature.preset(&peer.preset)?),
            clock: 0.0,
        };
        let mut scene = view::alone(creature, body, measure(gpu, &content, body)?, true);
        let cloud = &mut scene.clouds[0];
        cloud.world_from_formula = Affine3A::from_scale_rotation_translation(
            Vec3::splat(peer.scale),
            Quat::IDENTITY,
            peer.position,
        );
        cloud.bounds = peer.position.extend(cloud.bounds.w);
        Ok(Self {
            content: Arc::new(content),
            head: Pose::default(),
            shown: Shown::Bare(scene),
            time: 0.0,
        })
    }

    fn creature(
        gpu: &Arc<Gpu>,
        content: &Arc<Content>,
        index: usize,
        distance: f32,
    ) -> Result<Self> {
        let creature = &content.creatures[index];
        let body = Body { creature: index, values: creature.defaults(), clock: 0.0 };
        let scene = view::alone(creature, body, measure(gpu, content, body)?, true);
        let head = Pose {
            position: Stage::default().centre + Vec3::Z * distance,
            rotation: Quat::IDENTITY,
        };
        Ok(Self { content: content.clone(), head, shown: Shown::Bare(scene), time: 0.0 })
    }

    /// With the peer's creature on the stage, from where a visitor stands.
    fn gallery(gpu: &Arc<Gpu>, content: &Arc<Content>, fixtures: Vec<Fixture>) -> Result<Self> {
        let peer: Peer = content.files.ron("config/peer.ron")?;
        let head = Pose::looking_at(Vec3::new(0.0, 1.6, 1.8), Vec3::Y * 1.1);
        let mut exhibit = Exhibit::new(content.clone(), content.creature(&peer.creature)?, None);
        exhibit.update(Input { head: Some(head), ..Input::default() });
        Surveyor::new(gpu, content)?.settle(&mut exhibit)?;
        Ok(Self {
            content: content.clone(),
            head,
            shown: Shown::Gallery(Box::new(exhibit), fixtures),
            time: 0.0,
        })
    }

    pub fn is_bare(&self) -> bool {
        matches!(self.shown, Shown::Bare(_))
    }

    pub fn prepare(&self, renderer: &mut Renderer) -> Result<()> {
        match &self.shown {
            Shown::Bare(scene) => renderer.prepare(
                scene.clouds[0].creature,
                &self.content.creatures[scene.clouds[0].creature],
            ),
            Shown::Gallery(..) => renderer.prepare_all(&self.content.creatures),
        }
    }

    /// The next frame.
    pub fn advance(&mut self, points: u32) -> Scene {
        self.time += FRAME;
        match &mut self.shown {
            Shown::Bare(scene) => {
                let cloud = &mut scene.clouds[0];
                cloud.clock = self.content.creatures[cloud.creature]
                    .clock_at(self.time, &cloud.values) as f32;
                scene.clone()
            }
            Shown::Gallery(exhibit, fixtures) => {
                exhibit.update(Input { t: self.time, head: Some(self.head), ..Input::default() });
                let mut scene = exhibit.scene_with(fixtures, points);
                // Every point is evaluated, in view or not.
                scene.clouds.iter_mut().for_each(|cloud| cloud.bounds.w = f32::MAX);
                scene
            }
        }
    }
}
