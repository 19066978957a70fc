//! Photographs a scene at any size, a strip at a time, so that a poster fits in memory.
//!
//! Glow crosses from one strip into the next. So each is drawn with a margin as deep as the
//! coarsest texel of the renderer's pyramid, and starts on such a texel: the strips meet unseen.

use std::{io::Write, sync::Arc};

use anyhow::Result;
use glam::{FloatExt, UVec2};

use crate::{
    content::Content,
    gpu::Gpu,
    host::headless::Studio,
    picture::{Picture, write_png},
    progress,
    render::{Eye, Setup},
    scene::Scene,
};

/// What is drawn at once, unless the margins alone are more.
const MOST_PIXELS: u32 = 20 << 20;
/// The pyramid is half as tall again as the strip, and devices stop at 16,384.
const MOST_ROWS: u32 = 8192;

pub struct Camera {
    studio: Studio,
    eyes: Vec<Eye>,
    /// For each eye.
    size: UVec2,
    /// The rows that a strip gives, and those that are drawn above and below them.
    rows: u32,
    margin: u32,
}

impl Camera {
    /// Compiles the creatures that are in `scene`.
    pub fn new(
        gpu: &Arc<Gpu>,
        content: &Content,
        scene: &Scene,
        setup: Setup,
        eyes: &[Eye],
        size: UVec2,
    ) -> Result<Self> {
        let (rows, margin) = cut(size, MOST_ROWS.min(MOST_PIXELS / size.x / setup.eyes));
        let mut studio = Studio::new(gpu, &content.files, setup, size.with_y(rows + 2 * margin))?;
        for (index, creature) in content.creatures.iter().enumerate() {
            if scene.clouds.iter().any(|cloud| cloud.creature == index) {
                studio.renderer.prepare(index, creature)?;
            }
        }
        Ok(Self { studio, eyes: eyes.to_vec(), size, rows, margin })
    }

    /// With the eyes side by side.
    pub fn size(&self) -> UVec2 {
        self.size.with_x(self.size.x * self.eyes.len() as u32)
    }

    pub fn write_png(
        &mut self,
        out: &mut dyn Write,
        scene: &Scene,
        points: u32,
        is_transparent: bool,
    ) -> Result<()> {
        let (size, tops) = (self.size(), progress::shown("strips", self.tops()));
        write_png(out, size, is_transparent, tops.map(|top| self.strip(scene, points, top)))
    }

    fn tops(&self) -> impl ExactSizeIterator<Item = u32> + use<> {
        (0..self.size.y).step_by(self.rows as usize)
    }

    fn strip(&mut self, scene: &Scene, points: u32, top: u32) -> Result<Picture> {
        let [above, below] =
            [top as f32 - self.margin as f32, (top + self.rows + self.margin) as f32]
                .map(|row| row / self.size.y as f32);
        let eyes = Vec::from_iter(self.eyes.iter().map(|&Eye { pose, low, high }| Eye {
            pose,
            low: low.with_y(high.y.lerp(low.y, below)),
            high: high.with_y(high.y.lerp(low.y, above)),
        }));
        let Picture { size, mut pixels } = self.studio.photograph(scene, &eyes, points)?;
        let size = size.with_y(self.rows.min(self.size.y - top));
        pixels.drain(..(size.x * self.margin) as usize);
        pixels.truncate(size.element_product() as usize);
        Ok(Picture { size, pixels })
    }
}

/// The rows of a strip and of its margin, when about `most_rows` can be drawn at once.
fn cut(size: UVec2, most_rows: u32) -> (u32, u32) {
    let margin = 1 << size.x.max(most_rows).ilog2().saturating_sub(4);
    let rows = (most_rows / margin).saturating_sub(2).max(1) * margin;
    if size.y <= rows + 2 * margin { (size.y, 0) } else { (rows, margin) }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::{
        content::Files,
        exhibit::{Stage, view},
        host::{
            Drawing,
            headless::{FORMAT, measure},
        },
        input::Pose,
    };

    impl Camera {
        fn photograph(&mut self, scene: &Scene, points: u32) -> Result<Picture> {
            let mut pixels = Vec::new();
            for top in self.tops() {
                pixels.append(&mut self.strip(scene, points, top)?.pixels);
            }
            Ok(Picture { size: self.size(), pixels })
        }
    }

    #[test]
    fn strips_add_up_to_the_picture_that_is_drawn_whole() -> Result<()> {
        let (gpu, content) = (Gpu::headless()?, Content::load(Files::default())?);
        let creature = &content.creatures[0];
        let body = view::Body { creature: 0, values: creature.defaults(), clock: 1.0 };
        let scene = view::alone(creature, body, measure(&gpu, &content, body)?, true);
        let setup = Setup { is_bare: true, ..Drawing::default().setup(&gpu, FORMAT, 1) };
        let size = UVec2::splat(512);
        let pose = Pose::looking_at(Vec3::new(0.0, 1.6, 2.3), Stage::default().centre);
        let eyes = [Eye::centred(pose, 50.0, size)];
        let mut camera = Camera::new(&gpu, &content, &scene, setup, &eyes, size)?;
        let whole = camera.photograph(&scene, 200_000)?;

        (camera.rows, camera.margin) = cut(size, 160);
        let strip = size.with_y(camera.rows + 2 * camera.margin);
        camera.studio = Studio::new(&gpu, &content.files, setup, strip)?;
        camera.studio.renderer.prepare(0, creature)?;
        let joined = camera.photograph(&scene, 200_000)?;

        assert!(camera.tops().len() > 4 && joined.size == size);
        let light =
            |row: &[[u8; 4]]| row.iter().flat_map(|it| &it[..3]).map(|&it| i32::from(it)).sum();
        let rows = |it: &Picture| -> Vec<i32> { it.pixels.chunks(512).map(light).collect() };
        assert!(rows(&whole).iter().any(|&light| light > 10_000));
        for (row, (whole, joined)) in rows(&whole).into_iter().zip(rows(&joined)).enumerate() {
            assert!((whole - joined).abs() < 150 + whole / 100, "row {row}: {whole}, {joined}");
        }
        Ok(())
    }
}
