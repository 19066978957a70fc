//! Measures pictures.

use std::{fs::File, io::BufReader, path::Path, process::Command};

use glam::{UVec2, Vec2, Vec3};
use morphospace::picture::Picture;

use super::{folder, program::Run};

pub fn open(path: &Path) -> Picture {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    Picture { size: UVec2::new(frame.width, frame.height), pixels: bytes.as_chunks().0.to_vec() }
}

/// Returns each frame as a player shows it, with its duration in hundredths of a second.
pub fn decode_gif(path: &Path) -> Vec<(Picture, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(path).unwrap()).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let size = UVec2::new(decoder.width().into(), decoder.height().into());
    let mut pixels = vec![[0; 4]; size.element_product() as usize];
    let frames = decoder.into_iter().map(Result::unwrap).map(|frame| {
        let pairs = pixels.iter_mut().zip(frame.buffer.as_chunks().0);
        pairs.filter(|(_, new)| new[3] > 0).for_each(|(old, new)| *old = *new);
        (Picture { size, pixels: pixels.clone() }, frame.delay)
    });
    frames.collect()
}

/// What a command draws when it is given `-o`.
pub fn drawn_by(command: &mut Command) -> Picture {
    let folder = folder(&[]);
    let path = folder.path().join("picture.png");
    command.arg("-o").arg(&path).succeeds();
    open(&path)
}

pub fn linear(pixel: [u8; 4]) -> Vec3 {
    let decode =
        |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
    (Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()) / 255.0).map(decode)
}

pub trait Measure {
    fn crop(&self, corner: UVec2, size: UVec2) -> Picture;
    /// Each pixel's centre, with its linear light.
    fn lights(&self) -> impl Iterator<Item = (Vec2, Vec3)>;

    /// Left, then right.
    fn halves(&self) -> [Picture; 2];

    fn total_light(&self) -> f32 {
        self.lights().map(|(_, light)| f64::from(light.element_sum())).sum::<f64>() as f32
    }

    /// The summed differences between neighboring pixels, in sRGB. Blur and dimming both lower it.
    fn measure_sharpness(&self) -> f32;

    /// Of the light in the pixels that `counts` takes.
    fn centroid(&self, counts: impl Fn(Vec3) -> bool) -> Option<Vec2> {
        let weighted = self.lights().filter(|&(_, light)| counts(light));
        let sum: Vec3 = weighted.map(|(at, light)| at.extend(1.0) * light.element_sum()).sum();
        (sum.z > 0.0).then(|| sum.truncate() / sum.z)
    }

    /// The light that is not in both, as a part of the light in either: from 0 to 1.
    fn difference(&self, other: &Picture) -> f32 {
        let pairs = self.lights().zip(other.lights());
        let apart = pairs.map(|((_, a), (_, b))| f64::from((a - b).abs().element_sum()));
        apart.sum::<f64>() as f32 / (self.total_light() + other.total_light())
    }
}

impl Measure for Picture {
    fn crop(&self, corner: UVec2, size: UVec2) -> Picture {
        let rows = self.pixels.chunks(self.size.x as usize).skip(corner.y as usize);
        let rows =
            rows.take(size.y as usize).map(|row| &row[corner.x as usize..][..size.x as usize]);
        Picture { size, pixels: Vec::from_iter(rows).concat() }
    }

    fn lights(&self) -> impl Iterator<Item = (Vec2, Vec3)> {
        let at = |index: u32| UVec2::new(index % self.size.x, index / self.size.x).as_vec2() + 0.5;
        (0..).zip(&self.pixels).map(move |(index, &pixel)| (at(index), linear(pixel)))
    }

    fn measure_sharpness(&self) -> f32 {
        let sum_differences = |stride: usize| -> u32 {
            let pairs = self.pixels.as_flattened().iter().zip(self.pixels[stride..].as_flattened());
            pairs.map(|(first, second)| u32::from(first.abs_diff(*second))).sum()
        };
        (sum_differences(1) + sum_differences(self.size.x as usize)) as f32
    }

    fn halves(&self) -> [Picture; 2] {
        let half = self.size.with_x(self.size.x / 2);
        [0, half.x].map(|x| self.crop(UVec2::new(x, 0), half))
    }
}
