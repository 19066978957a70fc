//! Finds text that a visitor could not read. Each finding is a line for the curator.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::Visitor;
use crate::{
    content::{Action, Content, Settings},
    input::Pose,
    scene::Room,
    text::{Typesetter, keys},
    visit::{Order, Rules},
};

/// The widest count that the plaque can have to show.
const POINTS: u32 = 100_000_000;
const WALL_SCREEN: Vec2 = Vec2::new(16.0, 9.0);
const BEFORE_THE_FACE: Vec3 = Vec3::new(0.0, 1.7, 1.5);

/// A visitor would read these in English.
pub fn missing_translations(content: &Content) -> Vec<String> {
    let missing = content.words.languages().flat_map(|language| {
        let keys = keys(content).into_iter().filter(move |key| !language.translates(key));
        keys.map(move |key| format!("config/words/{}.ron lacks {key:?}", language.code))
    });
    missing.collect()
}

pub fn missing_glyphs(content: &Content) -> Result<Vec<String>> {
    let mut typesetter = Typesetter::new(&content.files)?;
    let mut findings = Vec::new();
    for language in content.words.languages() {
        let mut missing = BTreeSet::new();
        for key in keys(content) {
            missing.extend(typesetter.missing_from(language.text(key)));
        }
        tour(content, language.code, |room| missing.extend(typesetter.proof(room).missing));
        findings.extend((!missing.is_empty()).then(|| {
            let (code, some) = (language.code, String::from_iter(missing.iter().take(20)));
            format!("no font has {some:?}, which `{code}` needs; put one that does in fonts/")
        }));
    }
    Ok(findings)
}

/// Such text is shrunk to fit, and may then be too small to read.
pub fn overflowing_text(content: &Content) -> Result<Vec<String>> {
    let mut typesetter = Typesetter::new(&content.files)?;
    let mut findings = BTreeSet::new();
    for code in content.words.languages().map(|language| language.code) {
        tour(content, code, |room| {
            let texts = typesetter.proof(room).overflowing.into_iter();
            findings.extend(texts.map(|it| format!("`{code}`: {it:?} is too long for its place")));
        });
    }
    Ok(Vec::from_iter(findings))
}

/// Visits that bring up every page in one language.
fn tour(content: &Content, language: &str, mut read: impl FnMut(&Room)) {
    let mut content = content.clone();
    content.settings.language = language.to_owned();
    let content = Arc::new(content);
    let mut look = |visitor: &Visitor| {
        read(&visitor.exhibit.scene(POINTS).room);
        read(&visitor.exhibit.draw_all_hints());
        read(&visitor.exhibit.glimpse().scene(WALL_SCREEN, &[], &[]).room);
    };
    (0..content.creatures.len()).for_each(|index| tour_creature(&content, index, &mut look));
    tour_lessons(&content, &mut look);
    tour_kiosk(&content, &mut look);
}

fn tour_creature(content: &Arc<Content>, index: usize, look: &mut impl FnMut(&Visitor)) {
    let creature = &content.creatures[index];
    (0..creature.presets.len())
        .for_each(|preset| look(&Visitor::new(content, index, Some(preset))));
    let mut visitor = Visitor::new(content, index, None);
    for (_, dial) in creature.dials() {
        visitor.turn(&dial.id, 6.0);
        look(&visitor);
    }
    // The controller's legend, then a drag's, then the window's keys.
    visitor.point(BEFORE_THE_FACE, BEFORE_THE_FACE + Vec3::Y);
    look(&visitor);
    visitor.squeeze(1.0);
    visitor.twist(1.0);
    visitor.wait(0.3);
    look(&visitor);
    visitor.input.at_desk = true;
    visitor.wait(0.1);
    look(&visitor);
}

/// Each lesson: for bare hands, for the gaze and for a controller.
fn tour_lessons(content: &Arc<Content>, look: &mut impl FnMut(&Visitor)) {
    let mut visitor = Visitor::new(content, 0, None);
    visitor.look_at(BEFORE_THE_FACE);
    for lesson in 0..3 {
        visitor.input.right = None;
        for gaze in [true, false] {
            visitor.input.settings = Some(Settings { gaze, ..content.settings.clone() });
            visitor.wait(8.0);
            look(&visitor);
        }
        visitor.point(BEFORE_THE_FACE, BEFORE_THE_FACE + Vec3::Y);
        visitor.wait(2.0);
        look(&visitor);
        match content.creatures[0].dials().next() {
            Some((_, dial)) if lesson == 0 => visitor.turn(&dial.id, 1.0),
            _ => visitor.input.actions.extend([Action::NextPreset, Action::Pause]),
        }
    }
}

/// A turn from welcome to farewell, the room's set-up, and closing time.
fn tour_kiosk(content: &Arc<Content>, look: &mut impl FnMut(&Visitor)) {
    let rules = Rules { turn: Some(10.0), ..Rules::default() };
    let script = [
        (Order::Rules(rules), 4),
        (Order::Pause(true), 1),
        (Order::Pause(false), 12),
        (Order::SetUp(true), 1),
        (Order::Mark, 1),
        (Order::Mark, 1),
        (Order::SetUp(false), 1),
        (Order::Rules(Rules { is_closed: true, ..rules }), 1),
    ];
    let mut visitor = Visitor::new(content, 0, None);
    for (order, seconds) in script {
        visitor.input.staff.push(order);
        for _ in 0..seconds {
            // A head that is perfectly still is a headset on its hook.
            for _ in 0..10 {
                visitor.step(0.1);
                let x = visitor.input.t as f32;
                visitor.input.head = Some(Pose::looking_at(Visitor::EYES.with_x(x), Vec3::Y));
            }
            look(&visitor);
        }
    }
}
