//! Every text is translated, has its glyphs and fits its place.

use std::{fs, sync::Arc};

use morphospace::{
    content::{Content, Files},
    exhibit::view::Fixture,
    screening::{Visitor, missing_glyphs, missing_translations, overflowing_text},
    text::Typesetter,
};
use tempfile::TempDir;

use super::{POINTS, label, only, says, visit};
use crate::support::{content, folder};

const NOTHING: [&str; 0] = [];
/// From Debian's fonts-dejavu-core.
const FONT_WITH_ARABIC: &str = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";

fn load(folder: &TempDir) -> Content {
    Content::load(Files::new(Some(folder.path())).unwrap()).unwrap()
}

#[test]
fn every_shipped_text_is_translated() {
    assert_eq!(missing_translations(&content()), NOTHING);
}

#[test]
fn no_shipped_text_lacks_a_glyph_or_overflows() {
    assert_eq!(missing_glyphs(&content()).unwrap(), NOTHING);
    assert_eq!(overflowing_text(&content()).unwrap(), NOTHING);
}

#[test]
fn the_console_switches_language_and_the_plaque_says_who_translated() {
    let mut visitor = visit("jellyfish");
    let pages = [["Medusa", "Traducción automática"], ["Méduse", "Traduction automatique"]];
    for texts in pages.into_iter().chain([["Jellyfish", "Drawn anew"]]) {
        visitor.grasp("language");
        assert!(texts.iter().all(|text| says(&only(Fixture::Plaque, &visitor).room, text)));
    }
}

#[test]
fn a_text_that_is_too_long_is_reported_wherever_it_stands() {
    let keys = [
        "ui.undo",
        "ui.play",
        "ui.no_animal",
        "ui.your_story",
        "ui.map_about",
        "ui.trigger",
        "ui.keys",
        "ui.teach_dial",
        "ui.teach_preset",
        "ui.teach_preset_controller",
        "ui.teach_sculpt",
        "ui.swipe_farther",
        "ui.sculpt_blocked",
        "ui.sculpt_at_limit",
        "ui.off_the_dials",
        "ui.welcome_about",
        "ui.farewell",
        "Giraffe",
        "Flap",
    ];
    let entries = keys.map(|key| format!("{key:?}: \"<{key}> {}\",", "und so weiter ".repeat(20)));
    let content = load(&folder(&[("config/words/de.ron", &format!("{{{}}}", entries.concat()))]));
    let report = overflowing_text(&content).unwrap().concat();
    let unreported = keys.into_iter().filter(|key| !report.contains(&format!("<{key}>")));
    assert_eq!(Vec::from_iter(unreported), NOTHING);
    let missing = missing_translations(&content).concat();
    assert!(missing.contains("de.ron lacks \"Moon jelly\"") && !missing.contains("\"Giraffe\""));
}

#[test]
fn another_script_works_once_its_font_is_in_the_folder() {
    let (words, name) = ("{\"Jellyfish\": \"قنديل البحر\"}", "قنديل البحر");
    let files =
        [("config/words/ar.ron", &words as _), ("config/settings.ron", &"(language: \"ar\")" as _)];
    let report = missing_glyphs(&load(&folder(&files))).unwrap().concat();
    assert!(report.contains('ق') && report.contains("fonts/"), "{report}");

    let font = fs::read(FONT_WITH_ARABIC).expect("`scripts/setup test` installs it");
    let folder = folder(&[files[0], files[1], ("fonts/arabic.ttf", &font)]);
    let content = Arc::new(load(&folder));
    assert_eq!(missing_glyphs(&content).unwrap(), NOTHING);
    let visitor = Visitor::new(&content, content.creature("jellyfish").unwrap(), None);
    let room = only(Fixture::Plaque, &visitor).room;
    let title = label(&room, name);
    let block = Typesetter::new(&content.files).unwrap().set(title);
    let middle = title.room.x / title.em / 2.0;
    assert!(block.glyphs.len() >= 10 && block.glyphs.iter().all(|glyph| glyph.centre.x > middle));
}

#[test]
fn no_change_of_language_or_creature_has_to_draw_a_glyph() {
    let content = Arc::new(content());
    let mut typesetter = Typesetter::new(&content.files).unwrap();
    assert!(typesetter.changed_atlas().is_some());
    for (index, creature) in content.creatures.iter().enumerate() {
        let mut visitor = Visitor::new(&content, index, None);
        for _ in content.words.languages() {
            visitor.grasp("language");
            typesetter.proof(&visitor.exhibit.scene(POINTS).room);
            assert!(typesetter.changed_atlas().is_none(), "{}", creature.id);
        }
    }
}
