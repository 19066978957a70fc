//! Captions that say why a gesture had no effect.

use glam::{Affine3A, Vec2, Vec3};

use super::{
    hands::EM,
    paint::{Pen, facing},
};
use crate::{
    event::MissReason,
    exhibit::{Exhibit, Gallery, hold::Hold, sculpt::movable},
    scene::Room,
};

/// In radians: a caption's width, and its height above the hand.
const WIDTH: f32 = 0.52;
const ELEVATION: f32 = 0.17;
/// In metres from the eyes. A caption at the hand would be inside the creature, behind its light.
const MAX_DISTANCE: f32 = 0.33;
const FADE_IN_DURATION: f32 = 0.2;

/// Draws one caption at most, so that two hands do not stack theirs.
pub fn draw(room: &mut Room, exhibit: &Exhibit) {
    let gallery = &exhibit.gallery;
    let blocked_pull = exhibit.arms.iter().find_map(|arm| {
        let Some(Hold::Sculpt { sculpt, .. }) = &arm.hold else { return None };
        let opacity = (sculpt.blocked_duration()? / FADE_IN_DURATION).min(1.0);
        let position = match gallery.at_desk {
            true => gallery.world_from_formula()?.transform_point3(sculpt.goal()),
            false => arm.hand.as_ref()?.point,
        };
        Some((describe_blocked_pull(gallery, sculpt.limiting_parameter), position, opacity))
    });
    let near_miss = || {
        let (reason, position, opacity) = exhibit.arms.iter().find_map(|arm| arm.hint.visible())?;
        Some((describe_near_miss(gallery, reason), position, opacity))
    };
    if let Some((text, position, opacity)) = blocked_pull.or_else(near_miss) {
        draw_caption(room, gallery, text, position, opacity);
    }
}

impl Exhibit {
    /// Draws every hint that the current creature can have, for checking that their texts fit.
    pub fn draw_all_hints(&self) -> Room {
        use MissReason::*;
        let (gallery, mut room) = (&self.gallery, Room::default());
        let parameters = movable(gallery.creature()).map(Some).chain([None]);
        let pulls = parameters.map(|parameter| describe_blocked_pull(gallery, parameter));
        let misses =
            [TooShort, TooSlow, NotLevel, NoStop].map(|reason| describe_near_miss(gallery, reason));
        for text in pulls.chain(misses) {
            draw_caption(&mut room, gallery, text, gallery.layout.stage.centre, 1.0);
        }
        room
    }
}

fn describe_near_miss(gallery: &Gallery, reason: MissReason) -> String {
    let key = match reason {
        MissReason::TooShort => "ui.swipe_farther",
        MissReason::TooSlow => "ui.swipe_faster",
        MissReason::NotLevel => "ui.swipe_level",
        MissReason::NoStop => "ui.swipe_and_stop",
    };
    gallery.words().text(key).to_owned()
}

fn describe_blocked_pull(gallery: &Gallery, limiting_parameter: Option<usize>) -> String {
    let words = gallery.words();
    let parameter = limiting_parameter.and_then(|index| gallery.creature().parameters.get(index));
    let cause = match parameter {
        Some(parameter) => words.fill("ui.sculpt_at_limit", words.text(&parameter.name)),
        None => words.text("ui.sculpt_blocked").to_owned(),
    };
    format!("{cause}\n{}", words.text("ui.sculpt_elsewhere"))
}

fn draw_caption(room: &mut Room, gallery: &Gallery, text: String, position: Vec3, opacity: f32) {
    let (eyes, em) = (gallery.head.position, 1.15 * EM);
    let size = Vec2::new(WIDTH, 1.35 * em * text.lines().count() as f32);
    let position = eyes.move_towards(position, MAX_DISTANCE);
    let world_from_page = facing(eyes, position) * Affine3A::from_translation(Vec3::Y * ELEVATION);
    Pen::new(room, world_from_page).caption(text, size, em, opacity);
}
