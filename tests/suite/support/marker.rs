//! A creature whose picture can be worked out by hand: an upright rectangle of even light.

use glam::{Affine3A, Vec2, Vec3};
use morphospace::{
    content::{Content, Files},
    picture::Picture,
    scene::{Cloud, Scene},
};
use tempfile::TempDir;

use super::{folder, picture::Measure};

pub const ID: &str = "marker";

pub struct Marker {
    /// In metres, about the origin.
    pub size: Vec2,
    /// Colour times area.
    pub light: Vec3,
}

impl Marker {
    /// Its middle is tone mapped to linear 0.5.
    pub fn half_grey() -> Self {
        let size = Vec2::splat(0.6);
        Self { size, light: Vec3::splat(0.711) * size.element_product() }
    }

    pub fn content(&self) -> TempDir {
        let (Vec2 { x, y }, [r, g, b]) = (self.size, self.light.to_array());
        let formula = format!(
            "vec3 face(float a, float b) {{ return vec3((a - 0.5) * {x:?}, (b - 0.5) * {y:?}, 0); }}
            Point face_point(float a, float b) {{
                return Point(face(a, b), vec3({r:?}, {g:?}, {b:?}), 0.0);
            }}"
        );
        let manifest = r#"(
            name: "Marker", about: "", clock: (period: 1, speed: 1), metres_per_unit: 1,
            parts: [(id: "face", share: 1)],
            parameters: [(id: "unused", name: "", min: 0, max: 1, default: 0)],
            presets: [(name: "Marker")],
        )"#;
        folder(&[
            ("config/creatures/marker.ron", &manifest),
            ("shaders/creatures/marker.glsl", &formula),
        ])
    }

    /// With its index. The folder must outlive the content.
    pub fn load(folder: &TempDir) -> (Content, usize) {
        let content = Content::load(Files::new(Some(folder.path())).unwrap()).unwrap();
        let index = content.creature(ID).unwrap();
        (content, index)
    }

    /// With no glow.
    pub fn scene(creature: usize, position: Vec3) -> Scene {
        let cloud = Cloud {
            creature,
            values: Default::default(),
            clock: 0.0,
            world_from_formula: Affine3A::from_translation(position),
            bounds: position.extend(1.0),
            share: 1.0,
            brightness: 1.0,
            blur: 0.0,
            halo: 0.0,
        };
        Scene { clouds: vec![cloud], ..Scene::default() }
    }
}

/// Whether its mean is 188 in sRGB, give or take the grain and the room behind.
pub fn is_half_grey(patch: &Picture) -> bool {
    let mean = patch.total_light() / (3 * patch.pixels.len()) as f32;
    (mean - 0.5).abs() < 0.025
}
