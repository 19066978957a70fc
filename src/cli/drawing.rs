//! The options that say how a picture is drawn.

use glam::{UVec2, Vec3};

use crate::{host::Drawing, render::Path};

pub const MAX_POINTS: u32 = 100_000_000;
const MAX_SIDE: u32 = 16_384;

#[derive(clap::Args, Clone, Copy, Default)]
pub struct DrawingArgs {
    /// How many points to draw
    #[arg(long, value_name = "N", value_parser = points)]
    points: Option<u32>,
    /// How to draw them [default: compute, where the device can]
    #[arg(long, ignore_case = true)]
    path: Option<Path>,
}

impl From<DrawingArgs> for Drawing {
    fn from(DrawingArgs { points, path }: DrawingArgs) -> Self {
        Self { points, path, ..Self::default() }
    }
}

fn points(text: &str) -> Result<u32, String> {
    (text.replace('_', "").parse::<f64>().ok())
        .filter(|count| (1.0..=MAX_POINTS.into()).contains(count) && count.fract() == 0.0)
        .map(|count| count as u32)
        .ok_or(format!("use a whole number from 1 to {MAX_POINTS}"))
}

pub fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|it| (1..=MAX_SIDE).contains(it));
    (text.split_once(['x', 'X', '×']))
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)))
        .ok_or(format!("write WIDTHxHEIGHT, each from 1 to {MAX_SIDE}, as in 1920x1080"))
}

pub fn position(text: &str) -> Result<Vec3, String> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    (numbers.and_then(|numbers| <[f32; 3]>::try_from(numbers).ok()).map(Vec3::from))
        .filter(|position| position.length() < 1000.0)
        .ok_or("write X,Y,Z in metres, within 1000 of the origin, as in 0,1.6,2".into())
}

pub fn parse_time(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|time: &f64| time.is_finite()).ok_or("use a number of seconds".into())
}

pub fn seconds(text: &str) -> Result<f64, String> {
    (text.parse().ok().filter(|seconds| (0.0..1e9).contains(seconds) && *seconds > 0.0))
        .ok_or("use a number of seconds above 0".into())
}
