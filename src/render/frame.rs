//! The uniform that every pass reads. Mirrors `shaders/lib/frame.glsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, UVec2, Vec3};

use super::{Eye, pyramid::Pyramid};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Frame {
    eyes: [EyeData; 2],
    head: Vec3,
    top_level: u32,
    size: UVec2,
    atlas_size: UVec2,
    tiles: UVec2,
    addresses: [u64; 2],
    padding: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct EyeData {
    clip_from_world: Mat4,
    ray_from_clip: [[f32; 4]; 3],
    position: Vec3,
    focal: f32,
}

impl Frame {
    pub fn new(eyes: &[Eye], pyramid: &Pyramid) -> Self {
        let eyes = [eyes[0], eyes[eyes.len() - 1]];
        Self {
            eyes: eyes.map(|eye| EyeData {
                clip_from_world: eye.clip_from_world(),
                ray_from_clip: [0, 1, 2].map(|i| eye.ray_from_clip().col(i).extend(0.0).into()),
                position: eye.pose.position,
                focal: eye.focal(pyramid.size),
            }),
            head: eyes[0].pose.position.midpoint(eyes[1].pose.position),
            top_level: pyramid.top_level(),
            size: pyramid.size,
            atlas_size: pyramid.atlas_size,
            tiles: pyramid.tiles,
            addresses: pyramid.addresses(),
            padding: 0,
        }
    }
}

/// As GLSL's `mat3x4`, which multiplies a point from the right.
pub fn rows(transform: Affine3A) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| Mat4::from(transform).row(row).into())
}
