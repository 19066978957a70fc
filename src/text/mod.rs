//! Sets text in any script, as quads into an atlas of distance fields.
//!
//! A distance field stays sharp at any distance and slant. The words of every language are shaped
//! and drawn at the start, so that changing language or creature only has to break lines.

mod math;
mod proof;

use std::{collections::HashMap, rc::Rc};

use anyhow::{Result, ensure};
use cosmic_text::{
    Attrs, Buffer, CacheKey, Family, FontSystem, LayoutGlyph, Metrics, Shaping, SwashCache,
    SwashContent, Wrap, fontdb,
};
use glam::{UVec2, Vec2};
use sdfer::{Image2d, Unorm8, esdt};

pub use self::{
    math::{Mark, Setting},
    proof::{Proof, keys},
};
use crate::{
    content::{Content, Files},
    scene::{Align, Label},
};

pub const ATLAS_SIZE: u32 = 2048;
/// The size at which glyphs are shaped and drawn.
const EM_TEXELS: f32 = 48.0;
/// How far the field reaches on each side of an outline.
pub const FIELD_TEXELS: u32 = 6;
const LINE_HEIGHT: f32 = 1.25;
/// A room, in ems, that any text fits.
const UNBOUNDED: Vec2 = Vec2::splat(1e4);
/// Text that overflows its room is tried at these sizes.
const FITS: [f32; 6] = [1.0, 0.92, 0.84, 0.74, 0.62, 0.5];
/// What numbers, formulas and buttons are made of.
const SIGNS: &str = "0123456789.,:+−=·/()|⌊⌋√‹›←→↔↕⤢↻ abcdefghijklmnopqrstuvwxyz \
    𝑎𝑏𝑐𝑑𝑒𝑓𝑔ℎ𝑖𝑗𝑘𝑙𝑚𝑛𝑜𝑝𝑞𝑟𝑠𝑡𝑢𝑣𝑤𝑥𝑦𝑧 𝐴𝐵𝐶𝐷𝐸𝐹𝐺𝐻𝐼𝐽𝐾𝐿𝑀𝑁𝑂𝑃𝑄𝑅𝑆𝑇𝑈𝑉𝑊𝑋𝑌𝑍 𝛼𝛽𝛾𝛿𝜀𝜁𝜂𝜃𝜄𝜅𝜆𝜇𝜈𝜉𝜋𝜌𝜎𝜏𝜐𝜑𝜒𝜓𝜔 ΓΔΘΛΣΦΩ";
/// Changing numbers would otherwise pile up for ever.
const MAX_REMEMBERED: usize = 4096;

/// A glyph's quad, in ems with Y up, and the atlas texels that it shows.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub centre: Vec2,
    pub size: Vec2,
    pub texel: UVec2,
    pub texels: UVec2,
}

/// A text as set, hanging from the top left corner of its room.
pub struct Block {
    pub glyphs: Vec<Glyph>,
    /// In ems.
    pub size: Vec2,
    /// How far the last line's baseline is from the top.
    pub baseline: f32,
    /// The characters that no font has.
    missing: Vec<char>,
    /// Below 1 if it had to shrink to fit its room.
    fit: f32,
}

pub struct Typesetter {
    fonts: FontSystem,
    rasteriser: SwashCache,
    blocks: HashMap<(String, UVec2, Align), Rc<Block>>,
    glyphs: HashMap<CacheKey, Option<Glyph>>,
    atlas: Atlas,
}

impl Typesetter {
    pub fn new(files: &Files) -> Result<Self> {
        let mut faces = fontdb::Database::new();
        for name in files.list("fonts", &["ttf", "otf", "ttc"])? {
            let (path, before) = (format!("fonts/{name}"), faces.len());
            faces.load_font_data(files.font(&path)?);
            ensure!(faces.len() > before, "{} is not a font that can be read", files.name(&path));
        }
        let mut typesetter = Self {
            fonts: FontSystem::new_with_locale_and_db("en".into(), faces),
            rasteriser: SwashCache::new(),
            blocks: HashMap::new(),
            glyphs: HashMap::new(),
            atlas: Atlas::new(),
        };
        typesetter.rehearse(&Content::load(files.clone())?);
        Ok(typesetter)
    }

    /// Shapes every word and draws every glyph that the content can call for.
    fn rehearse(&mut self, content: &Content) {
        let keys = keys(content);
        let languages = content.words.languages();
        let texts = languages.flat_map(|language| keys.iter().map(move |key| language.text(key)));
        for text in texts.chain([SIGNS]) {
            self.block(text, UNBOUNDED, Align::Start);
        }
        self.blocks.clear();
    }

    /// The atlas, if it has changed since the last call.
    pub fn changed_atlas(&mut self) -> Option<&[u8]> {
        std::mem::take(&mut self.atlas.has_changed).then_some(&self.atlas.texels)
    }

    pub fn set(&mut self, label: &Label) -> Rc<Block> {
        self.block(&label.text, label.room / label.em, label.align)
    }

    /// `room` is in ems.
    fn block(&mut self, text: &str, room: Vec2, align: Align) -> Rc<Block> {
        let key = (text.to_owned(), (room * EM_TEXELS).round().as_uvec2(), align);
        if let Some(block) = self.blocks.get(&key) {
            return block.clone();
        }
        if self.blocks.len() >= MAX_REMEMBERED {
            self.blocks.clear();
        }
        let mut buffer = Buffer::new_empty(Metrics::relative(EM_TEXELS, LINE_HEIGHT));
        buffer.set_wrap(Wrap::Word);
        let align = (align == Align::Centre).then_some(cosmic_text::Align::Center);
        let attributes = Attrs::new().family(Family::Name("Noto Sans"));
        buffer.set_text(text, &attributes, Shaping::Advanced, align);
        let fit = FITS.into_iter().find(|fit| {
            buffer.set_size((room != UNBOUNDED).then_some(room.x * EM_TEXELS / fit), None);
            buffer.shape_until_scroll(&mut self.fonts, false);
            // The last line needs no leading.
            (reach(&buffer) * fit).cmple(room + Vec2::new(0.01, LINE_HEIGHT - 1.0)).all()
        });
        let block = Rc::new(self.place(&buffer, fit.unwrap_or(FITS[FITS.len() - 1])));
        self.blocks.insert(key, block.clone());
        block
    }

    fn place(&mut self, buffer: &Buffer, fit: f32) -> Block {
        let size = reach(buffer) * fit;
        let mut block = Block { glyphs: Vec::new(), size, baseline: 0.0, missing: Vec::new(), fit };
        for line in buffer.layout_runs() {
            block.baseline = line.line_y / EM_TEXELS * fit;
            for placed in line.glyphs {
                if placed.glyph_id == 0 {
                    block.missing.extend(line.text[placed.start..placed.end].chars());
                }
                let pen = Vec2::new(placed.x, -line.line_y - placed.y) / EM_TEXELS
                    + Vec2::new(placed.x_offset, placed.y_offset);
                block.glyphs.extend(self.glyph(placed).map(|glyph| Glyph {
                    centre: (pen + glyph.centre) * fit,
                    size: glyph.size * fit,
                    ..glyph
                }));
            }
        }
        block
    }

    /// Relative to the pen. A space has no glyph.
    fn glyph(&mut self, placed: &LayoutGlyph) -> Option<Glyph> {
        let &LayoutGlyph { font_id, glyph_id, font_weight, cache_key_flags, .. } = placed;
        let flags = cache_key_flags | cosmic_text::CacheKeyFlags::DISABLE_HINTING;
        let (key, ..) = CacheKey::new(font_id, glyph_id, EM_TEXELS, (0.0, 0.0), font_weight, flags);
        *self.glyphs.entry(key).or_insert_with(|| {
            let image = self.rasteriser.get_image_uncached(&mut self.fonts, key)?;
            if image.content != SwashContent::Mask || image.data.is_empty() {
                return None;
            }
            let place = image.placement;
            let ink = UVec2::new(place.width, place.height);
            let field = distance_field(ink, &image.data);
            let texels = ink + 2 * FIELD_TEXELS;
            let centre = Vec2::new(place.left as f32, place.top as f32)
                + ink.as_vec2() * Vec2::new(0.5, -0.5);
            let texel = self.atlas.add(texels, |x, y| field[(x, y)].to_bits())?;
            Some(Glyph {
                centre: centre / EM_TEXELS,
                size: texels.as_vec2() / EM_TEXELS,
                texel,
                texels,
            })
        })
    }
}

/// In ems.
fn reach(buffer: &Buffer) -> Vec2 {
    let lines = buffer.layout_runs().map(|it| Vec2::new(it.line_w, it.line_top + it.line_height));
    lines.fold(Vec2::ZERO, Vec2::max) / EM_TEXELS
}

fn distance_field(size: UVec2, coverage: &[u8]) -> Image2d<Unorm8> {
    let (width, height) = (size.x as usize, size.y as usize);
    let mut ink = Image2d::<Unorm8>::from_fn(width, height, |x, y| {
        Unorm8::from_bits(coverage[y * width + x])
    });
    let (pad, radius) = (FIELD_TEXELS as usize, 2.0 * FIELD_TEXELS as f32);
    let params = esdt::Params { pad, radius, cutoff: 0.5, solidify: false, preprocess: false };
    esdt::glyph_to_sdf(&mut ink, params, None).0
}

/// Filled in rows, left to right.
struct Atlas {
    texels: Vec<u8>,
    cursor: UVec2,
    next_row: u32,
    has_changed: bool,
}

impl Atlas {
    fn new() -> Self {
        let texels = vec![0; (ATLAS_SIZE * ATLAS_SIZE) as usize];
        Self { texels, cursor: UVec2::ZERO, next_row: 0, has_changed: true }
    }

    fn add(&mut self, size: UVec2, texel: impl Fn(usize, usize) -> u8) -> Option<UVec2> {
        if self.cursor.x + size.x > ATLAS_SIZE {
            self.cursor = UVec2::new(0, self.next_row);
        }
        let corner = self.cursor;
        if (corner + size).max_element() > ATLAS_SIZE {
            log::warn!("the text uses more different characters than the glyph atlas holds");
            return None;
        }
        let rows = self.texels.chunks_mut(ATLAS_SIZE as usize).skip(corner.y as usize);
        for (y, row) in rows.take(size.y as usize).enumerate() {
            for x in 0..size.x as usize {
                row[corner.x as usize + x] = texel(x, y);
            }
        }
        self.cursor.x += size.x;
        self.next_row = self.next_row.max(corner.y + size.y);
        self.has_changed = true;
        Some(corner)
    }
}
