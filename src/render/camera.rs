//! Eyes, and the projections that follow from them.

use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec4};

use crate::input::Pose;

/// Must match `NEAR` in `shaders/lib/frame.glsl`.
const NEAR: f32 = 0.02;
const EYE_SPACING: f32 = 0.064;

#[derive(Clone, Copy, Debug)]
pub struct Eye {
    pub pose: Pose,
    /// The tangents of the left and bottom edges of the view.
    pub low: Vec2,
    /// The tangents of the right and top edges.
    pub high: Vec2,
}

impl Eye {
    /// `degrees` is the field of view across the picture's shorter side.
    pub fn centred(pose: Pose, degrees: f32, size: UVec2) -> Self {
        let high = (degrees.to_radians() / 2.0).tan() * size.as_vec2() / size.min_element() as f32;
        Self { pose, low: -high, high }
    }

    /// The two eyes of a head that is where this one is.
    pub fn pair(self) -> [Self; 2] {
        [-0.5, 0.5].map(|side| {
            let position = self.pose.position + self.pose.rotation * Vec3::X * side * EYE_SPACING;
            Self { pose: Pose { position, ..self.pose }, ..self }
        })
    }

    /// Clip space is Vulkan's, with Y down. Depth is reversed and has no far plane.
    pub fn clip_from_world(self) -> Mat4 {
        let (middle, half) = self.middle_and_half();
        let clip_from_eye = Mat4::from_cols(
            Vec4::X / half.x,
            Vec4::NEG_Y / half.y,
            Vec4::new(middle.x / half.x, -middle.y / half.y, 0.0, -1.0),
            Vec4::Z * NEAR,
        );
        clip_from_eye * Mat4::from(self.pose.world_from_local().inverse())
    }

    /// From `(x, y, 1)` in clip space to a direction in the world.
    pub fn ray_from_clip(self) -> Mat3 {
        let (middle, half) = self.middle_and_half();
        Mat3::from_quat(self.pose.rotation)
            * Mat3::from_cols(Vec3::X * half.x, Vec3::NEG_Y * half.y, middle.extend(-1.0))
    }

    /// Pixels per radian, straight ahead.
    pub fn focal(self, size: UVec2) -> f32 {
        (size.as_vec2() / (self.high - self.low)).element_product().sqrt()
    }

    /// Whether any of a sphere (centre, then radius) is in view.
    pub fn sees(self, sphere: Vec4) -> bool {
        let centre = self.pose.rotation.inverse() * (sphere.truncate() - self.pose.position);
        let Self { low, high, .. } = self;
        let outward =
            [(1.0, 0.0, high.x), (-1.0, 0.0, -low.x), (0.0, 1.0, high.y), (0.0, -1.0, -low.y)];
        outward.into_iter().all(|plane| Vec3::from(plane).normalize().dot(centre) < sphere.w)
    }

    fn middle_and_half(self) -> (Vec2, Vec2) {
        ((self.high + self.low) / 2.0, (self.high - self.low) / 2.0)
    }
}
