//! The wall of small creatures, with the animals named and the visitor's place and trail.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2};

use super::{
    creatures::Body,
    paint::{INK, Pen, RULE, SLATE, SOFT_INK, accent, faded},
    plaque::{EM, MARGIN},
};
use crate::{
    exhibit::{
        Gallery, Stage,
        map::{Cell, PITCH, SIDE, is_off_the_dials},
        target::Target,
    },
    scene::{Cloud, Figure, Scene},
};

const WIDTH: f32 = PITCH * SIDE as f32;
/// The part of the frame's points that all the cells share.
const SHARE: f32 = 0.08;
const NAME_EM: f32 = 0.92 * EM;
const NAME_ROOM: Vec2 = vec2(2.4 * PITCH, 1.3 * NAME_EM);

pub fn draw(scene: &mut Scene, gallery: &Gallery, aimed: &[Target]) {
    let (map, specimen, world_from_map) =
        (&gallery.map, gallery.specimen(), gallery.layout.world_from_map());
    let opacity = specimen.presence.value;
    let mut pen = Pen::new(&mut scene.room, world_from_map);
    pen.stele(WIDTH + 4.0 * MARGIN, WIDTH / 2.0 + 0.5 + MARGIN, PITCH / 2.0, accent(gallery));
    let [accent, ink] = [accent(gallery), INK].map(|colour| faded(colour, opacity));
    for (index, cell) in map.cells.iter().enumerate() {
        let centre = position(cell.place.as_vec2());
        tile(&mut pen.at(centre.x, centre.y), cell, aimed.contains(&Target::Cell(index)), accent);
        let Some(extent) = cell.extent.filter(|_| !cell.is_empty) else { continue };
        let raised = if cell.preset.is_some() { 0.05 * PITCH } else { 0.0 };
        let stage = Stage {
            centre: world_from_map.transform_point3((centre + Vec2::Y * raised).extend(0.0)),
            yaw: f32::atan2(world_from_map.z_axis.x, world_from_map.z_axis.z),
            zoom: 0.48 * PITCH / Stage::default().radius,
            ..Stage::default()
        };
        let body = Body { creature: gallery.current, values: cell.values, clock: specimen.clock };
        scene.clouds.push(Cloud {
            share: SHARE / map.cells.len() as f32,
            brightness: opacity * if cell.preset.is_some() { 1.8 } else { 0.7 },
            ..body.cloud(gallery.creature(), extent, stage)
        });
    }
    // Such a body has no position on the map, and its dials' values would put it on an animal.
    if !is_off_the_dials(gallery.creature(), &specimen.values) {
        trail(&mut pen, gallery, ink, accent);
    }
    names(&mut pen, gallery, ink);
    legend(&mut pen, gallery, ink, accent);
}

fn position(place: Vec2) -> Vec2 {
    (place - (SIDE - 1) as f32 / 2.0) * PITCH
}

/// Animals are framed, and the Empty Quadrant is hatched.
fn tile(pen: &mut Pen, cell: &Cell, is_aimed: bool, accent: Vec4) {
    let outline = |stroke| Figure::Box { size: Vec2::splat(0.96 * PITCH), corner: 0.03, stroke };
    if cell.is_empty {
        for offset in (-3..=3).map(|step| step as f32 / 4.0) {
            let from = vec2(offset.max(0.0), -offset.min(0.0));
            let to = vec2(1.0 + offset.min(0.0), 1.0 - offset.max(0.0));
            pen.line((from - 0.5) * PITCH, (to - 0.5) * PITCH, 0.003, faded(RULE, accent.w));
        }
    } else if cell.preset.is_some() {
        pen.decal(outline(0.0), faded(accent, 0.014));
        pen.decal(outline(0.005), faded(accent, 0.45));
    }
    if is_aimed {
        pen.decal(outline(0.014), INK);
    }
}

/// A name goes at the foot of its cell, or elsewhere if another name is in the way.
fn names(pen: &mut Pen, gallery: &Gallery, ink: Vec4) {
    let (cells, mut taken) = (&gallery.map.cells, Vec::<(Vec2, Vec2)>::new());
    let empty = cells.iter().filter(|cell| cell.is_empty);
    let empty = empty.map(|cell| position(cell.place.as_vec2()).extend(1.0)).sum::<Vec3>();
    for cell in cells {
        let Some(preset) = cell.preset else { continue };
        let name = gallery.words().text(&gallery.creature().presets[preset].name);
        let half = (vec2(ems_in(name) + 0.7, 1.3) * NAME_EM).min(NAME_ROOM) / 2.0;
        let (centre, heights) = match cell.is_empty {
            true => (empty.truncate() / empty.z, [0.0, 0.3, -0.3, 0.6]),
            false => (position(cell.place.as_vec2()), [-0.46, 0.46, -0.18, 0.18]),
        };
        let reach = WIDTH / 2.0 + 0.06 - half.x;
        let spots = heights.map(|it| vec2(centre.x.clamp(-reach, reach), centre.y + it * PITCH));
        let is_free = |at: &Vec2| {
            taken.iter().all(|&(other, size)| (*at - other).abs().cmpge(half + size).any())
        };
        let spot = spots.into_iter().find(is_free).unwrap_or(spots[0]);
        // In front of the small creatures, and on a plate that hides them.
        let mut pen = pen.within(Affine3A::from_translation(spot.extend(0.05)));
        pen.panel(Figure::bar(2.0 * half), faded(SLATE, ink.w));
        pen.text(name, NAME_ROOM, NAME_EM, ink);
        taken.push((spot, half));
    }
}

/// A guess at a text's width, since it is set later. East Asian characters are square.
fn ems_in(text: &str) -> f32 {
    text.chars().map(|it| if it < '\u{2E80}' { 0.53 } else { 1.0 }).sum()
}

fn trail(pen: &mut Pen, gallery: &Gallery, ink: Vec4, accent: Vec4) {
    let (map, here) = (&gallery.map, gallery.specimen().shown());
    let places = map.trail.iter().chain([&here]);
    let places = Vec::from_iter(places.map(|it| position(map.locate(gallery.creature(), it))));
    for (age, pair) in places.windows(2).rev().enumerate().filter(|(_, pair)| pair[0] != pair[1]) {
        pen.line(pair[0], pair[1], 0.01, (accent * 0.975f32.powi(age as i32)).with_w(accent.w));
    }
    let here = places[places.len() - 1];
    marker(&mut pen.at(here.x, here.y), 0.56 * PITCH, ink);
}

/// A sight: a ring with four ticks.
fn marker(pen: &mut Pen, radius: f32, ink: Vec4) {
    pen.decal(Figure::ring(radius, 0.01), ink);
    for quarter in 0..4u8 {
        let tick = Figure::bar(vec2(0.01, 0.02 + 0.2 * radius));
        pen.clockwise(f32::from(quarter) * FRAC_PI_2).at(0.0, radius).decal(tick, ink);
    }
}

fn legend(pen: &mut Pen, gallery: &Gallery, ink: Vec4, accent: Vec4) {
    let (words, edge, soft) = (gallery.words(), WIDTH / 2.0, faded(SOFT_INK, ink.w));
    let line = vec2(WIDTH, 1.3 * EM);
    // Turned a quarter, the second axis has the map below it and not above.
    for (axis, (turn, side)) in gallery.map.axes.into_iter().zip([(0.0, -1.0), (-FRAC_PI_2, 1.0)]) {
        let parameter = &gallery.creature().parameters[axis];
        let mut pen = pen.clockwise(turn);
        let mut pen = pen.at(0.0, side * (edge + 0.12));
        // The mark keeps the arrows in place round a name that runs from right to left.
        pen.text(format!("\u{200E}←   {}   →", words.text(&parameter.name)), line, EM, ink);
        for (value, end) in [(parameter.min, -1.0), (parameter.max, 1.0)] {
            let mut pen = pen.at(end * (edge - PITCH / 2.0), 0.0);
            pen.text(parameter.format(value), line.with_x(1.4 * PITCH), EM, soft);
        }
    }
    pen.at(0.0, edge + 0.39).paragraph(words.text("ui.map"), line.with_y(0.24), 2.4 * EM, accent);
    pen.at(0.0, edge + 0.15).paragraph(
        words.text("ui.map_about"),
        line.with_y(0.22),
        1.08 * EM,
        ink,
    );
    let (mut foot, third) = (pen.at(0.0, -edge - 0.27), WIDTH / 3.0);
    marker(&mut foot.at(0.05 - edge, 0.0), 0.035, ink);
    foot.at(0.14 - third, 0.0).paragraph(
        words.text("ui.you_are_here"),
        line.with_x(third),
        EM,
        soft,
    );
    foot.at(0.55 * third, 0.0).text(words.text("ui.map_hint"), line.with_x(1.8 * third), EM, soft);
}
