//! The plaque: what the creature is, the story of this body, and the formula that draws it.

use glam::{Vec2, Vec4, vec2};

use super::{
    notation::Notation,
    paint::{INK, Pen, RULE, SOFT_INK, accent},
};
use crate::{
    exhibit::Gallery,
    scene::{Equation, Math, Room},
    widget::Function,
};

/// Capitals are 1° high from where a visitor stands.
pub const EM: f32 = 0.08;
pub const MARGIN: f32 = 0.16;
const WIDTH: f32 = 2.4;
/// Above the middle of the page.
const TOP: f32 = 1.7;
const FORMULA_HEIGHT: f32 = 1.62;

pub fn draw(room: &mut Room, gallery: &Gallery, touched: &[Function], points: u32) {
    let (creature, specimen, words) = (gallery.creature(), gallery.specimen(), gallery.words());
    let mut pen = Pen::new(room, gallery.layout.world_from_plaque());
    pen.stele(WIDTH + 2.0 * MARGIN, TOP + MARGIN, 0.01, accent(gallery));
    // The words come and go with the creature.
    let opacity = specimen.presence.value;
    let [accent, ink, soft] = [accent(gallery), INK, SOFT_INK].map(|colour| colour.with_w(opacity));
    let mut column = Column { pen, top: TOP };

    column.paragraph(words.text(&creature.name), 1, 2.4 * EM, accent);
    column.paragraph(words.text(&creature.about), 4, EM, ink);
    let preset = specimen.standing_preset(creature).map(|preset| &creature.presets[preset]);
    let (name, story) =
        preset.map_or(("ui.your_creature", "ui.your_story"), |it| (&it.name, &it.story));
    column.paragraph(words.text(name), 1, 1.35 * EM, accent);
    column.paragraph(words.text(story), 3, EM, ink);
    column.rule();

    let notation = Notation { creature, values: &specimen.values, touched, value_colour: accent };
    let lines = creature.formula.iter().map(|statement| {
        let names = notation.dials(statement).into_iter().filter_map(|dial| match dial {
            Function::Parameter(index) => Some(words.text(&creature.parameters[index].name)),
            _ => None,
        });
        let note = Math::Coloured(soft, Box::new(Math::Text(Vec::from_iter(names).join(", "))));
        Equation { note, ..notation.statement(statement) }
    });
    let (mut pen, room) = column.next(FORMULA_HEIGHT);
    pen.equations(lines.collect(), room, 1.2 * EM, ink, accent);
    column.rule();
    let count = words.fill("ui.points", &grouped(points, words.text("ui.thousands")));
    let notes = [words.text(&creature.credit), words.text("ui.translation_note")];
    let notes = Vec::from_iter(notes.into_iter().filter(|note| !note.is_empty()));
    column.paragraph(&format!("{count}\n{}", notes.join("  ·  ")), 3, 0.92 * EM, soft);
}

struct Column<'a> {
    pen: Pen<'a>,
    top: f32,
}

impl Column<'_> {
    fn next(&mut self, height: f32) -> (Pen<'_>, Vec2) {
        self.top -= height;
        (self.pen.at(0.0, self.top + height / 2.0), vec2(WIDTH, height))
    }

    fn paragraph(&mut self, text: &str, lines: u8, em: f32, colour: Vec4) {
        let (mut pen, room) = self.next(1.26 * em * f32::from(lines));
        pen.paragraph(text, room, em, colour);
    }

    fn rule(&mut self) {
        self.next(0.1).0.line(vec2(-WIDTH / 2.0, 0.0), vec2(WIDTH / 2.0, 0.0), 0.004, RULE);
    }
}

/// To two figures, so that it holds still while the count is adjusted.
fn grouped(number: u32, separator: &str) -> String {
    let unit = 10u32.pow(number.max(1).ilog10().saturating_sub(1));
    let digits = (number / unit * unit).to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    Vec::from_iter(groups).join(separator)
}
