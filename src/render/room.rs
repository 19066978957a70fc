//! Draws all that is solid, and leaves its depth for the points to hide behind.

use anyhow::Result;

use super::{Workshop, shapes::ShapesPass};
use crate::{
    content::Files,
    gpu::{Bindings, Blend, Buffer, Image, Load, Pipeline, Recorder},
    scene::{Capsule, Floor, Room},
};

pub struct RoomPass {
    floor: Pipeline,
    shapes: ShapesPass,
    capsule_depth: Pipeline,
    capsule_paint: Pipeline,
    capsules: Buffer,
}

impl RoomPass {
    pub fn new(workshop: &Workshop, files: &Files) -> Result<Self> {
        let ([floor], [capsule_depth, capsule_paint]) = (
            workshop.room_pipelines("floor", Blend::Replace)?,
            workshop.room_pipelines("capsules", Blend::Over)?,
        );
        let capsules = Buffer::for_upload(&workshop.gpu)?;
        Ok(Self {
            floor,
            shapes: ShapesPass::new(workshop, files)?,
            capsule_depth,
            capsule_paint,
            capsules,
        })
    }

    pub fn record(
        &mut self,
        recorder: &Recorder,
        frame: &Buffer,
        room: &Room,
        target: &Image,
        depth: &Image,
    ) -> Result<()> {
        self.shapes.upload(recorder, room)?;
        let capsules = room.capsules.iter().map(|&Capsule { ends, radii, colour }| {
            [ends[0].extend(radii[0]), ends[1].extend(radii[1]), colour]
        });
        self.capsules.write(&Vec::from_iter(capsules))?;
        let bindings = Bindings { uniform: Some(frame), storage: &[&self.capsules], textures: &[] };
        let Floor { centre, stage_radius, glow } = room.floor;
        recorder.pass(target, Some(depth), Load::Discard, || {
            recorder.bind(&self.floor, bindings);
            recorder.constants(&[centre.extend(stage_radius), glow.extend(0.0)]);
            recorder.draw(0..3);
            self.shapes.draw(recorder, frame);
            for (pipeline, is_depth) in [(&self.capsule_depth, true), (&self.capsule_paint, false)]
            {
                recorder.bind(pipeline, bindings);
                recorder.write_depth(is_depth);
                recorder.draw(0..36 * room.capsules.len() as u32);
            }
        });
        recorder.make_texture(depth);
        Ok(())
    }
}
