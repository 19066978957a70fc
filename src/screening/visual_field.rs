//! Measures how much of a 10° visual field a set of pixels covers.

use std::ops::Range;

use glam::{IVec2, UVec2, Vec3};

use crate::render::Eye;

/// A quarter of a 10° field.
const MAX_FLASHING_STERADIANS: f32 = 0.006;
const FIELD_RADIUS_RADIANS: f32 = 5f32.to_radians();
/// Fields are tried at least this close together, or at every pixel.
const FIELD_SPACING_RADIANS: f32 = 0.5f32.to_radians();

/// The geometry that relates a picture's pixels to a viewer's visual field.
pub trait VisualField {
    /// Returns the most area that `mask`, in row-major order, covers in any 10° field, as a
    /// fraction of the area that WCAG allows.
    fn measure_worst_area(&self, mask: &[bool]) -> f32;
}

/// The fields of a perspective picture that is seen from its center of projection.
pub struct EyeField {
    pixel_steradians: Vec<f32>,
    /// The pixels of each field, as a range of indices for each row.
    fields: Vec<Vec<Range<u32>>>,
}

impl EyeField {
    pub fn new(eye: Eye, size: UVec2) -> Self {
        let pixel_size = (eye.high - eye.low) / size.as_vec2();
        let to_ray = |x: i32, y: i32| -> Vec3 {
            (eye.low + (IVec2::new(x, y).as_vec2() + 0.5) * pixel_size).extend(1.0)
        };
        let size = size.as_ivec2();
        let rays = (0..size.y).flat_map(|y| (0..size.x).map(move |x| to_ray(x, y)));
        let pixel_steradians = rays.map(|ray| pixel_size.element_product() / ray.length().powi(3));

        // Perspective enlarges a field by at most this factor, in the corners.
        let max_stretch = 1.0 + eye.high.max(-eye.low).length_squared();
        let radius = (FIELD_RADIUS_RADIANS * max_stretch / pixel_size.min_element()).ceil() as i32;
        let find_pixels = |center: IVec2| {
            let axis = to_ray(center.x, center.y).normalize();
            let (low, high) = ((center - radius).max(IVec2::ZERO), (center + radius).min(size - 1));
            let rows = (low.y..=high.y).filter_map(|y| {
                let is_inside =
                    |&x: &i32| to_ray(x, y).normalize().dot(axis) > FIELD_RADIUS_RADIANS.cos();
                let (first, last) =
                    ((low.x..=high.x).find(is_inside)?, (low.x..=high.x).rfind(is_inside)?);
                Some((y * size.x + first) as u32..(y * size.x + last + 1) as u32)
            });
            Vec::from_iter(rows)
        };
        let stride = ((FIELD_SPACING_RADIANS / pixel_size.max_element()) as usize).max(1);
        let centers = (0..size.y)
            .step_by(stride)
            .flat_map(|y| (0..size.x).step_by(stride).map(move |x| IVec2::new(x, y)));
        Self {
            pixel_steradians: pixel_steradians.collect(),
            fields: centers.map(find_pixels).collect(),
        }
    }
}

impl VisualField for EyeField {
    fn measure_worst_area(&self, mask: &[bool]) -> f32 {
        let mut prefix_sums = vec![0.0; mask.len() + 1];
        for (index, (&is_set, &steradians)) in mask.iter().zip(&self.pixel_steradians).enumerate() {
            prefix_sums[index + 1] = prefix_sums[index] + if is_set { steradians } else { 0.0 };
        }
        let sum_row =
            |row: &Range<u32>| prefix_sums[row.end as usize] - prefix_sums[row.start as usize];
        let areas = self.fields.iter().map(|rows| rows.iter().map(sum_row).sum());
        areas.fold(0.0, f32::max) / MAX_FLASHING_STERADIANS
    }
}
