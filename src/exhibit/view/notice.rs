//! What a kiosk tells the visitor in the headset.

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2};

use super::paint::{INK, Pen, RULE, SLATE, accent, facing, faded};
use crate::{
    content::Language,
    exhibit::{Exhibit, visit::Visit},
    scene::{Figure, Room, Scene},
    visit::{Phase, minutes_and_seconds},
};

/// In radians.
const EM: f32 = 0.03;
const WIDTH: f32 = 0.72;
/// From the reader: above the gaze while the exhibit is in play, and straight ahead otherwise.
const ABOVE: Vec3 = Vec3::new(0.0, 0.38, -0.92);
const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -1.0);
/// The creatures' brightness behind a notice that ends or holds the turn.
const DIMMED: f32 = 0.2;
const STEPS: [&str; 3] = ["ui.set_up_centre", "ui.set_up_edge", "ui.set_up_entrance"];

pub fn draw(scene: &mut Scene, exhibit: &Exhibit, visit: &Visit) {
    let (gallery, phase) = (&exhibit.gallery, visit.progress.phase);
    let accent = accent(gallery);
    if phase == Phase::SetUp {
        *scene = Scene::default();
        super::hands::draw(&mut scene.room, exhibit);
        marks(&mut scene.room, visit, gallery.head.position, accent);
    }
    let light = DIMMED + (1.0 - DIMMED) * visit.light;
    scene.clouds.iter_mut().for_each(|cloud| cloud.brightness *= light);

    let Some((title, text)) = message(visit, gallery.words()) else { return };
    let offset = ABOVE.lerp(AHEAD, if phase == Phase::Welcome { 0.0 } else { 1.0 - visit.light });
    let position = visit.reader.world_from_local().transform_point3(offset);
    let mut pen = Pen::new(&mut scene.room, facing(visit.reader.position, position));
    let opacity = (visit.age as f32 / 0.4).min(1.0);
    let body = if text.is_empty() { 0.0 } else { 4.0 * EM };
    let size = vec2(WIDTH, 3.2 * EM + body);
    pen.panel(Figure::Box { size, corner: EM, stroke: 0.0 }, faded(SLATE, opacity));
    pen.decal(Figure::Box { size, corner: EM, stroke: 0.002 }, faded(RULE, opacity));
    let width = WIDTH - 2.0 * EM;
    pen.at(0.0, body / 2.0).text(title, vec2(width, 2.2 * EM), 1.5 * EM, faded(accent, opacity));
    pen.at(0.0, -1.2 * EM).text(text, vec2(width, 4.0 * EM), EM, faded(INK, opacity));
}

/// A title, and the text under it.
pub fn message(visit: &Visit, words: Language) -> Option<(String, String)> {
    let both = |title, text| Some((words.text(title).to_owned(), words.text(text).to_owned()));
    match visit.progress.phase {
        _ if visit.progress.paused => both("ui.on_hold", "ui.on_hold_about"),
        Phase::Attract | Phase::Explore => None,
        Phase::Welcome => both("ui.welcome", "ui.welcome_about"),
        Phase::Warning => {
            let left = minutes_and_seconds(visit.progress.left?);
            Some((words.fill("ui.warning", &left), String::new()))
        }
        Phase::Farewell => both("ui.farewell", "ui.farewell_about"),
        Phase::Closed => both("ui.closed", "ui.closed_about"),
        Phase::SetUp => {
            let step = visit.marks.len();
            let text = [STEPS[step], "ui.set_up_confirm"].map(|key| words.text(key)).join(" ");
            Some((words.fill("ui.set_up", &format!("{} / {}", step + 1, STEPS.len())), text))
        }
    }
}

/// Rings on the floor: under the head, at the centre, and round the free floor.
fn marks(room: &mut Room, visit: &Visit, eyes: Vec3, accent: Vec4) {
    let mut ring = |centre: Vec2, radius: f32, colour| {
        let world_from_page = Affine3A::from_translation(Vec3::new(centre.x, 0.005, centre.y))
            * Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2);
        Pen::new(room, world_from_page).decal(Figure::ring(radius, 0.02), colour);
    };
    let feet = vec2(eyes.x, eyes.z);
    ring(feet, 0.25, INK);
    if let [centre, later @ ..] = &visit.marks[..] {
        ring(*centre, 0.1, accent);
        ring(*centre, centre.distance(later.first().copied().unwrap_or(feet)), accent);
    }
}
