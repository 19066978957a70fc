//! Draws flat figures and text.

use anyhow::Result;
use ash::vk::Format;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, UVec2, Vec2, Vec4};

use super::{Workshop, frame::rows};
use crate::{
    content::Files,
    gpu::{Bindings, Blend, Buffer, Image, ImageSpec, Pipeline, Recorder},
    scene::{Align, Figure, Room, Shape},
    text::{ATLAS_SIZE, Block, Mark, Typesetter},
};

pub struct ShapesPass {
    figures: Pipeline,
    glyphs: Pipeline,
    shapes: Buffer,
    /// The figures and the glyphs, kept for their capacity.
    lists: [Vec<ShapeData>; 2],
    typesetter: Typesetter,
    atlas: Image,
    staging: Buffer,
    /// Where the panels, the decals and the glyphs end, in vertices.
    ends: [u32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ShapeData {
    world_from_shape: [[f32; 4]; 3],
    colour: Vec4,
    detail: Vec4,
    half_size: Vec2,
    kind: u32,
    padding: u32,
}

impl ShapesPass {
    pub fn new(workshop: &Workshop, files: &Files) -> Result<Self> {
        let gpu = &workshop.gpu;
        let atlas =
            ImageSpec { format: Format::R8_UNORM, size: UVec2::splat(ATLAS_SIZE), layers: 1 };
        let [figures, glyphs] = workshop.room_pipelines("shapes", Blend::Over)?;
        Ok(Self {
            figures,
            glyphs,
            shapes: Buffer::for_upload(gpu)?,
            lists: Default::default(),
            typesetter: Typesetter::new(files)?,
            atlas: Image::new(gpu, atlas)?,
            staging: Buffer::for_upload(gpu)?,
            ends: [0; 3],
        })
    }

    /// Outside a pass.
    pub fn upload(&mut self, recorder: &Recorder, room: &Room) -> Result<()> {
        let [shapes, text] = &mut self.lists;
        shapes.clear();
        shapes.extend(room.panels.iter().chain(&room.decals).map(figure));
        for label in &room.labels {
            let block = self.typesetter.set(label);
            let height =
                if label.align == Align::Centre { block.size.y * label.em } else { label.room.y };
            let corner = Vec2::new(-label.room.x, height) / 2.0;
            text.extend(glyphs(
                &block,
                label.world_from_label,
                corner,
                Vec2::splat(label.em),
                label.colour,
            ));
        }
        for equations in &room.equations {
            let page = equations.world_from_box;
            for mark in self.typesetter.set_equations(equations).marks {
                match mark {
                    Mark::Text { block, corner, em, colour } => {
                        text.extend(glyphs(&block, page, corner, em, colour))
                    }
                    Mark::Box { centre, size, colour } => shapes.push(figure(&Shape {
                        world_from_shape: page * Affine3A::from_translation(centre.extend(0.0)),
                        figure: Figure::Box { size, corner: size.min_element() / 6.0, stroke: 0.0 },
                        colour,
                    })),
                }
            }
        }
        let figures = shapes.len();
        shapes.append(text);
        self.ends = [room.panels.len(), figures, shapes.len()].map(|count| 6 * count as u32);
        if let Some(texels) = self.typesetter.changed_atlas() {
            self.staging.write(texels)?;
            recorder.upload(&self.staging, &self.atlas);
        }
        self.shapes.write(shapes)
    }

    pub fn draw(&self, recorder: &Recorder, frame: &Buffer) {
        let bindings =
            Bindings { uniform: Some(frame), storage: &[&self.shapes], textures: &[&self.atlas] };
        let [panels, decals, glyphs] = self.ends;
        recorder.bind(&self.figures, bindings);
        recorder.write_depth(true);
        recorder.draw(0..panels);
        recorder.write_depth(false);
        recorder.draw(panels..decals);
        recorder.bind(&self.glyphs, bindings);
        recorder.draw(decals..glyphs);
    }
}

/// `corner` is the block's top left, and `em` its scale on each axis.
fn glyphs(
    block: &Block,
    world_from_page: Affine3A,
    corner: Vec2,
    em: Vec2,
    colour: Vec4,
) -> impl Iterator<Item = ShapeData> {
    block.glyphs.iter().map(move |glyph| {
        let centre = (corner + glyph.centre * em).extend(0.0);
        let half = glyph.texels.as_vec2() / 2.0;
        let middle = glyph.texel.as_vec2() + half;
        ShapeData {
            world_from_shape: rows(world_from_page * Affine3A::from_translation(centre)),
            colour,
            detail: Vec4::new(middle.x, middle.y, half.x, -half.y),
            half_size: glyph.size * em / 2.0,
            ..Zeroable::zeroed()
        }
    })
}

fn figure(shape: &Shape) -> ShapeData {
    let (kind, turn, half_size, detail) = match shape.figure {
        Figure::Box { size, corner, stroke } => (0, 0.0, size / 2.0, [corner, stroke, 0.0, 0.0]),
        Figure::Arc { radius, stroke, from, to } => {
            let (sin, cos) = ((to - from).abs() / 2.0).sin_cos();
            (1, (from + to) / 2.0, Vec2::splat(radius), [radius, stroke, sin, cos])
        }
    };
    ShapeData {
        world_from_shape: rows(shape.world_from_shape * Affine3A::from_rotation_z(-turn)),
        colour: shape.colour,
        detail: detail.into(),
        half_size,
        kind,
        padding: 0,
    }
}
