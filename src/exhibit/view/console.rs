//! The console: dark slate, with the creature's colour in its dials.

use std::f32::consts::TAU;

use glam::{Vec2, Vec4, vec2};

use super::{
    notation::{Notation, italic},
    paint::{INK, KEY, Pen, RULE, SLATE, SOFT_INK, accent, faded},
};
use crate::{
    content::{Action, formula::Statement},
    exhibit::{
        Exhibit, Gallery,
        hold::Hold,
        map::{is_off_the_dials, nearest_animal},
    },
    scene::{Figure, Room},
    widget::{Control, DIAL_RADIUS, DIAL_TRAVEL, Function, KNOB_HEIGHT},
};

/// Capitals are 1° high from where the console is placed.
const EM: f32 = 0.0155;
const KNOB_RADIUS: f32 = 0.0255;
const KNURLS: u8 = 20;
const TRACK_RADIUS: f32 = DIAL_RADIUS - 0.0045;

#[derive(Clone, Copy)]
struct Look {
    accent: Vec4,
    is_touched: bool,
    is_held: bool,
}

pub fn draw(room: &mut Room, exhibit: &Exhibit, touched: &[Function]) {
    let gallery = &exhibit.gallery;
    let (console, accent) = (&gallery.console, accent(gallery));
    let mut pen = Pen::new(room, gallery.dock.drawn);
    for panel in console.panels {
        let mut pen = pen.within(panel.console_from_panel);
        pen.panel(Figure::Box { size: panel.size, corner: 0.014, stroke: 0.0 }, SLATE);
        pen.decal(Figure::Box { size: panel.size, corner: 0.014, stroke: 0.001 }, RULE);
    }
    for control in &console.controls {
        let function = control.function;
        let is_held =
            exhibit.holds().any(|it| matches!(it, Hold::Dial { dial, .. } if *dial == function));
        let look = Look { accent, is_touched: touched.contains(&function), is_held };
        let mut pen = pen.within(control.console_from_control);
        if function.is_dial() {
            dial(&mut pen, gallery, function, look);
        } else {
            let pokes = exhibit
                .arms
                .iter()
                .filter_map(|arm| arm.poke.depth())
                .filter(|it| it.0 == function);
            button(&mut pen, gallery, control, pokes.map(|it| it.1).fold(0.0, f32::max), look);
        }
    }
    let size = console.panels[0].size;
    heading(&mut pen.at(0.0, size.y / 2.0 - 0.032), gallery, touched, size.x - 0.13, accent);
    pen.at(0.0, size.y / 2.0).decal(Figure::bar(vec2(size.x - 0.04, 0.0016)), faded(accent, 0.8));
    if exhibit.coach.lesson().is_none() {
        excerpt(&mut pen.at(0.0, size.y / 2.0 + 0.036), gallery, touched, size.x, accent);
    }
    if gallery.at_desk {
        let keys = Vec::from_iter(gallery.words().text("ui.keys").split(" · "));
        for (keys, side) in keys.chunks(keys.len().div_ceil(2)).zip([-1.0, 1.0]) {
            let mut pen = pen.at(side * (size.x / 2.0 + 0.37), -0.09);
            pen.paragraph(keys.join("\n"), vec2(0.32, 0.16), 1.2 * EM, SOFT_INK);
        }
    }
}

/// The line of the formula that the touched dial is in, for a visitor whose eyes are on the console.
fn excerpt(pen: &mut Pen, gallery: &Gallery, touched: &[Function], width: f32, accent: Vec4) {
    if !touched.iter().any(|control| control.is_dial()) {
        return;
    }
    let (creature, values) = (gallery.creature(), &gallery.specimen().values);
    let notation = Notation { creature, values, touched, value_colour: accent };
    let is_lit = |it: &&Statement| notation.dials(it).iter().any(|it| touched.contains(it));
    let Some(line) = creature.formula.iter().find(is_lit) else { return };
    let size = vec2(width, 0.06);
    pen.panel(Figure::Box { size, corner: 0.014, stroke: 0.0 }, SLATE);
    pen.decal(Figure::Box { size, corner: 0.014, stroke: 0.001 }, RULE);
    pen.equations(vec![notation.statement(line)], size - vec2(0.02, 0.006), 1.3 * EM, INK, accent);
}

/// Where in the morphospace the visitor is; or the dial under the hand, which the hand hides.
fn heading(pen: &mut Pen, gallery: &Gallery, touched: &[Function], width: f32, accent: Vec4) {
    let (creature, specimen, words) = (gallery.creature(), gallery.specimen(), gallery.words());
    let name = |preset: usize| words.text(&creature.presets[preset].name);
    let standing = specimen.standing_preset(creature);
    let reading = touched.iter().find_map(|&function| {
        let Function::Parameter(index) = function else { return None };
        let parameter = creature.parameters.get(index)?;
        Some(format!(
            "{}   {}",
            words.text(&parameter.name),
            parameter.format(specimen.values[index])
        ))
    });
    let title = reading.unwrap_or(standing.map_or(words.text("ui.your_creature"), name).to_owned());
    let neighbour = match nearest_animal(creature, &specimen.values) {
        Some(animal) => words.fill("ui.nearest", name(animal)),
        None if is_off_the_dials(creature, &specimen.values) => {
            words.text("ui.off_the_dials").to_owned()
        }
        None => words.text("ui.no_animal").to_owned(),
    };
    pen.at(0.0, 0.011).text(title, vec2(width, 0.027), 1.3 * EM, accent);
    pen.at(0.0, -0.012).text(neighbour, vec2(width, 0.02), EM, SOFT_INK);
}

fn dial(pen: &mut Pen, gallery: &Gallery, function: Function, look: Look) {
    let (creature, words) = (gallery.creature(), gallery.words());
    let lit = if look.is_touched { look.accent } else { faded(look.accent, 0.6) };
    let arc = |from, to, stroke| Figure::Arc { radius: TRACK_RADIUS, stroke, from, to };
    let mut base = pen.lifted(-KNOB_HEIGHT);
    let (label, reading, angle) = if let Function::Parameter(index) = function {
        let (parameter, value) = (&creature.parameters[index], gallery.specimen().values[index]);
        let angle = |value| (parameter.fraction(value) - 0.5) * DIAL_TRAVEL;
        base.decal(arc(angle(parameter.min), angle(parameter.max), 0.0014), RULE);
        base.decal(arc(angle(parameter.min), angle(value), 0.003), lit);
        for preset in 0..creature.presets.len() {
            let mut mark = base.clockwise(angle(creature.preset_values(preset)[index]));
            mark.at(0.0, DIAL_RADIUS + 0.0005).decal(Figure::disc(0.0011), SOFT_INK);
        }
        (
            labelled(words.text(&parameter.name), &parameter.symbol),
            parameter.format(value),
            angle(value),
        )
    } else {
        let phase = (gallery.specimen().clock / creature.clock.period) as f32 * TAU;
        base.decal(Figure::ring(TRACK_RADIUS, 0.0014), RULE);
        base.decal(arc(phase - 0.4, phase, 0.003), lit);
        let label = labelled(words.text("ui.time"), "t");
        (label, format!("{:.1}", gallery.specimen().clock), gallery.time_dial)
    };
    let ink = if look.is_touched { Vec4::ONE } else { INK };
    base.at(0.0, DIAL_RADIUS + 0.022).text(label, vec2(0.103, 0.04), EM, ink);
    if look.is_touched {
        base.decal(
            Figure::ring(DIAL_RADIUS + 0.004, if look.is_held { 0.0025 } else { 0.001 }),
            look.accent,
        );
    }
    // A stack of discs is a cylinder from any side that a visitor sees.
    for layer in 1..8 {
        let shade = if layer % 2 == 0 { 0.6 } else { 0.35 };
        base.lifted(KNOB_HEIGHT * layer as f32 / 8.0)
            .panel(Figure::disc(KNOB_RADIUS), (KEY * shade).with_w(1.0));
    }
    pen.panel(Figure::disc(KNOB_RADIUS), KEY);
    pen.decal(Figure::ring(KNOB_RADIUS, 0.0009), if look.is_touched { look.accent } else { RULE });
    // The knurls turn with the knob.
    for knurl in 1..KNURLS {
        pen.clockwise(angle + TAU * f32::from(knurl) / f32::from(KNURLS))
            .at(0.0, KNOB_RADIUS - 0.0016)
            .decal(Figure::bar(vec2(0.0008, 0.003)), faded(SOFT_INK, 0.3));
    }
    pen.clockwise(angle)
        .at(0.0, KNOB_RADIUS - 0.003)
        .decal(Figure::bar(vec2(0.0028, 0.0065)), look.accent);
    pen.text(reading, vec2(0.05, 0.02), EM, ink);
    if gallery.settings.gaze {
        for (sign, side) in [("−", -1.0), ("+", 1.0)] {
            pen.at(side * (DIAL_RADIUS + 0.008), 0.0).text(sign, vec2(0.02, 0.02), EM, SOFT_INK);
        }
    }
}

/// Where the name can wrap, the symbol stays with its last word.
fn labelled(name: &str, symbol: &str) -> String {
    let gap = if name.contains(' ') { "\u{A0}\u{202F}" } else { "\u{2002}" };
    format!("{name}{gap}{}", italic(symbol))
}

fn button(pen: &mut Pen, gallery: &Gallery, control: &Control, depth: f32, look: Look) {
    let words = gallery.words();
    let (label, is_on) = match control.function {
        Function::Creature(index) => {
            (words.text(&gallery.content.creatures[index].name), index == gallery.current)
        }
        Function::OffDialPreset => {
            let creature = gallery.creature();
            let chosen = gallery.specimen().off_dial_preset(creature);
            let first =
                (0..creature.presets.len()).find(|&preset| !creature.is_on_the_dials(preset));
            let Some(preset) = chosen.or(first) else { return };
            (words.text(&creature.presets[preset].name), chosen.is_some())
        }
        Function::Act(Action::Pause) if gallery.is_paused => (words.text("ui.play"), true),
        Function::Act(Action::PreviousAnimal) => ("‹", false),
        Function::Act(Action::NextAnimal) => ("›", false),
        Function::Act(Action::Shrink) => ("−", false),
        Function::Act(Action::Enlarge) => ("+", false),
        Function::Act(Action::Turn) => ("↻", false),
        Function::Act(action) => (words.text(super::hands::word_for(action)), false),
        Function::Parameter(_) | Function::Time => return,
    };
    let outline = |stroke| Figure::Box { size: control.size, corner: 0.009, stroke };
    pen.lifted(-control.height()).decal(outline(0.001), faded(RULE, 0.5));
    let mut face = pen.lifted(-depth * (control.height() - 0.001));
    face.panel(outline(0.0), KEY.lerp(look.accent, 0.12 * depth));
    face.decal(
        outline(if look.is_touched { 0.002 } else { 0.0009 }),
        if look.is_touched { look.accent } else { RULE },
    );
    // A preset's name may take two lines, which leave no room for the underline.
    if is_on && control.function != Function::OffDialPreset {
        face.at(0.0, 0.004 - control.size.y / 2.0)
            .decal(Figure::bar(Vec2::new(0.05, 0.002)), look.accent);
    }
    let em = if label.chars().count() == 1 { 1.9 * EM } else { EM };
    // The softer ink sets this button apart from the creatures above it.
    let ink = if control.function == Function::OffDialPreset { SOFT_INK } else { INK };
    face.text(label, control.size, em, if is_on { look.accent } else { ink });
}
