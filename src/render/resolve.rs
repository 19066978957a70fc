//! Folds the pyramid from its coarsest level down into the picture, and tone maps it.

use anyhow::Result;

use super::{
    Workshop,
    pyramid::{DENSE_LEVEL, LEVEL_FORMAT, Pyramid, Sums},
};
use crate::gpu::{Bindings, Blend, Buffer, GraphicsSpec, Image, Load, Pipeline, Recorder};

pub struct ResolvePass {
    /// Each for tiles with points of their own, then for those without.
    level: [Pipeline; 2],
    picture: [Pipeline; 2],
    tiles: Pipeline,
    is_bare: bool,
}

impl ResolvePass {
    pub fn new(workshop: &Workshop) -> Result<Self> {
        let Workshop { gpu, shaders, setup } = workshop;
        let (vertex, fragment) =
            (shaders.compile("resolve.vert")?, shaders.compile("resolve.frag")?);
        let stage = |variant, format, blend| -> Result<_> {
            let spec =
                GraphicsSpec { views: setup.eyes, ..workshop.spec(&vertex, &fragment, blend) };
            let build = |variant| Pipeline::graphics(gpu, GraphicsSpec { variant, format, ..spec });
            Ok([build(variant + 1)?, build(variant)?])
        };
        let onto_room = if setup.is_bare { Blend::Replace } else { Blend::Screen };
        Ok(Self {
            level: stage(0, LEVEL_FORMAT, Blend::Replace)?,
            picture: stage(2, setup.format, onto_room)?,
            tiles: Pipeline::compute(gpu, &shaders.compile("tiles.comp")?)?,
            is_bare: setup.is_bare,
        })
    }

    pub fn record(
        &self,
        recorder: &mut Recorder,
        frame: &Buffer,
        pyramid: &Pyramid,
        target: &Image,
    ) {
        let atlas = match &pyramid.sums {
            Sums::Blended(atlas) => Some(atlas),
            Sums::Packed(_) => None,
        };
        let storage = &[&pyramid.lit, &pyramid.touches];
        let resolve = |recorder: &Recorder, pipelines: &[_], level: u32, image, load| {
            let coarser = pyramid.level(level + 1);
            let textures = &Vec::from_iter([coarser].into_iter().chain(atlas));
            let (quads, pipelines) = match level {
                ..DENSE_LEVEL => (pyramid.tiles.element_product(), pipelines),
                _ => (1, &pipelines[..1]),
            };
            recorder.multiview_pass(image, load, || {
                for pipeline in pipelines {
                    recorder.bind(pipeline, Bindings { uniform: Some(frame), storage, textures });
                    recorder.constants(&level);
                    recorder.draw(0..6 * quads);
                }
            });
        };
        for level in (1..=pyramid.top_level()).rev() {
            let image = pyramid.level(level);
            let load = if level < DENSE_LEVEL { Load::Clear } else { Load::Discard };
            resolve(recorder, &self.level, level, image, load);
            recorder.make_texture(image);
            if level == DENSE_LEVEL {
                recorder.bind(
                    &self.tiles,
                    Bindings { uniform: Some(frame), storage, textures: &[image] },
                );
                recorder.dispatch(pyramid.tiles.map(|n| n.div_ceil(8)).extend(target.spec.layers));
                recorder.barrier();
            }
        }
        recorder.lap("glow");
        resolve(
            recorder,
            &self.picture,
            0,
            target,
            if self.is_bare { Load::Clear } else { Load::Keep },
        );
        recorder.lap("tone map");
    }
}
