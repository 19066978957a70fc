//! Lays out mathematics as boxes on a baseline, in the manner of TeX.

use std::rc::Rc;

use glam::{Vec2, Vec4};

use super::{Block, Typesetter};
use crate::scene::{Align, Equations, Math};

/// In ems: the reach of a line of text, and the height of a fraction's bar.
const ASCENT: f32 = 0.78;
const DESCENT: f32 = 0.24;
const AXIS: f32 = 0.33;
const RULE: f32 = 0.055;
const LINE_GAP: f32 = 0.36;
const SCRIPT_SIZE: f32 = 0.75;
const NOTE_SIZE: f32 = 0.85;
const FRACTION_SIZE: f32 = 0.9;

pub enum Mark {
    /// `corner` is the block's top left.
    Text {
        block: Rc<Block>,
        corner: Vec2,
        em: Vec2,
        colour: Vec4,
    },
    Box {
        centre: Vec2,
        size: Vec2,
        colour: Vec4,
    },
}

/// Marks about the left end of a baseline, with Y up.
#[derive(Default)]
pub struct Setting {
    pub marks: Vec<Mark>,
    width: f32,
    above: f32,
    below: f32,
    /// Below 1 if the equations had to shrink to fit their room.
    pub fit: f32,
}

impl Setting {
    fn put(&mut self, other: Self, at: Vec2, scale: Vec2) {
        self.width = self.width.max(at.x + other.width * scale.x);
        self.above = self.above.max(at.y + other.above * scale.y);
        self.below = self.below.max(other.below * scale.y - at.y);
        self.marks.extend(other.marks.into_iter().map(|mark| match mark {
            Mark::Text { block, corner, em, colour } => {
                Mark::Text { block, corner: at + corner * scale, em: em * scale, colour }
            }
            Mark::Box { centre, size, colour } => {
                Mark::Box { centre: at + centre * scale, size: size * scale, colour }
            }
        }));
    }

    fn append(&mut self, other: Self, raised: f32, scale: f32) {
        self.put(other, Vec2::new(self.width, raised), Vec2::splat(scale));
    }

    /// Appends a sign, stretched from `below` the baseline to `above` it.
    fn append_tall(&mut self, sign: Self, above: f32, below: f32) {
        let stretch = (above + below) / (ASCENT + DESCENT);
        self.put(sign, Vec2::new(self.width, DESCENT * stretch - below), Vec2::new(1.0, stretch));
    }

    fn rule(&mut self, from: f32, height: f32, colour: Vec4) {
        let centre = Vec2::new(from.midpoint(self.width), height);
        self.marks.push(Mark::Box { centre, size: Vec2::new(self.width - from, RULE), colour });
    }
}

impl Typesetter {
    /// In metres, about the middle of the equations' room. A single line is centred.
    pub fn set_equations(&mut self, equations: &Equations) -> Setting {
        let Equations { room, em, colour, highlight, .. } = *equations;
        let mut set = |math| self.math(math, colour, highlight);
        let lines = equations.lines.iter().map(|it| [&it.left, &it.right, &it.note].map(&mut set));
        let lines = Vec::from_iter(lines);
        let indent = lines.iter().map(|[left, ..]| left.width).fold(0.0, f32::max);
        let (mut column, mut notes) = (Setting::default(), Vec::new());
        for [left, right, note] in lines {
            let mut line = Setting { width: indent - left.width, ..Setting::default() };
            line.append(left, 0.0, 1.0);
            line.append(right, 0.0, 1.0);
            let gap = if column.marks.is_empty() { 0.0 } else { LINE_GAP };
            let baseline = -column.below - gap - line.above;
            notes.push((note, Vec2::new(line.width, baseline)));
            column.put(line, Vec2::Y * baseline, Vec2::ONE);
        }
        let size = Vec2::new(column.width, column.below);
        let fit = (room / em / size).min_element().min(1.0);
        let (scale, width) = (em * fit, if notes.len() == 1 { size.x } else { room.x / em / fit });
        for (note, line_end) in notes {
            let start = width - note.width * NOTE_SIZE;
            if start > line_end.x + LINE_GAP {
                column.put(note, line_end.with_x(start), Vec2::splat(NOTE_SIZE));
            }
        }
        let mut page = Setting { fit, ..Setting::default() };
        page.put(column, Vec2::new(-width, size.y) * scale / 2.0, Vec2::splat(scale));
        page
    }

    fn math(&mut self, math: &Math, colour: Vec4, highlight: Vec4) -> Setting {
        let mut set = |math: &Math| self.math(math, colour, highlight);
        let mut out = Setting::default();
        match math {
            Math::Text(text) => {
                let block = self.block(text, super::UNBOUNDED, Align::Start);
                (out.width, out.above, out.below) = (block.size.x, ASCENT, DESCENT);
                out.marks.push(Mark::Text {
                    corner: Vec2::Y * block.baseline,
                    block,
                    em: Vec2::ONE,
                    colour,
                });
            }
            Math::Space(width) => out.width = *width,
            Math::Row(items) => items.iter().for_each(|item| out.append(set(item), 0.0, 1.0)),
            Math::Superscript(inner) => out.append(set(inner), 0.42, SCRIPT_SIZE),
            Math::Subscript(inner) => out.append(set(inner), -0.16, SCRIPT_SIZE),
            Math::Coloured(hue, inner) => return self.math(inner, hue.with_w(colour.w), highlight),
            Math::Fraction(parts) => {
                let [top, bottom] = parts.each_ref().map(set);
                out.width = top.width.max(bottom.width) * FRACTION_SIZE + 0.2;
                let heights = [
                    AXIS + 0.06 + top.below * FRACTION_SIZE,
                    AXIS - 0.1 - bottom.above * FRACTION_SIZE,
                ];
                for (part, y) in [top, bottom].into_iter().zip(heights) {
                    let x = (out.width - part.width * FRACTION_SIZE) / 2.0;
                    out.put(part, Vec2::new(x, y), Vec2::splat(FRACTION_SIZE));
                }
                out.rule(0.0, AXIS, colour);
            }
            Math::Root(inner) => {
                let inner = set(inner);
                let top = inner.above + 0.1;
                out.append_tall(set(&Math::Text("√".into())), top, inner.below);
                let from = out.width - 0.03;
                out.append(inner, 0.0, 1.0);
                out.rule(from, top, colour);
            }
            Math::Fenced(open, inner, close) => {
                let inner = set(inner);
                let (above, below) = (inner.above, inner.below);
                out.append_tall(set(&Math::Text(open.to_string())), above, below);
                out.append(inner, 0.0, 1.0);
                out.append_tall(set(&Math::Text(close.to_string())), above, below);
            }
            Math::Lit(inner) => {
                // A term within a lit term is not lit twice.
                let mut inner = self.math(inner, colour, Vec4::ZERO);
                for Mark::Text { colour, .. } | Mark::Box { colour, .. } in &mut inner.marks {
                    *colour = Vec4::ONE.with_w(colour.w);
                }
                let centre = Vec2::new(inner.width, inner.above - inner.below) / 2.0;
                let size = Vec2::new(inner.width, inner.above + inner.below) + 0.3;
                out.marks.push(Mark::Box { centre, size, colour: highlight });
                out.append(inner, 0.0, 1.0);
            }
        }
        out
    }
}
