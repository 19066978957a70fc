//! Pictures in memory, and as PNG.

use std::io::Write;

use anyhow::Result;
use glam::UVec2;

#[derive(Clone)]
pub struct Picture {
    pub size: UVec2,
    /// sRGB with alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        write_png(out, self.size, false, [Ok(self.clone())])
    }
}

/// Writes a picture that comes as strips, from the top. A transparent one is given on black.
pub fn write_png(
    out: &mut dyn Write,
    size: UVec2,
    is_transparent: bool,
    strips: impl IntoIterator<Item = Result<Picture>>,
) -> Result<()> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_color(if is_transparent { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    for strip in strips {
        for row in strip?.pixels.chunks(size.x as usize) {
            let bytes = match is_transparent {
                true => Vec::from_iter(row.iter().map(lifted_off_black)).into_flattened(),
                false => Vec::from_iter(row.iter().map(|&[r, g, b, _]| [r, g, b])).into_flattened(),
            };
            stream.write_all(&bytes)?;
        }
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

/// The most transparent colour that gives this one when a browser or an editor lays it over black.
fn lifted_off_black(&[r, g, b, _]: &[u8; 4]) -> [u8; 4] {
    let alpha = r.max(g).max(b);
    let scale = 255.0 / f32::from(alpha.max(1));
    let [r, g, b] = [r, g, b].map(|channel| (f32::from(channel) * scale + 0.5) as u8);
    [r, g, b, alpha]
}
