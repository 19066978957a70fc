//! Every file in a content directory is either read or reported.

use std::path::Path;

use anyhow::Result;
use morphospace::content::{Action, Content, Files};

use crate::support::{
    content,
    draft::{Draft, GLSL, MANIFEST},
    folder,
    program::Run,
    source,
};

fn load_content(files: &[(&str, &str)]) -> Result<Content> {
    let files = Vec::from_iter(files.iter().map(|(path, text)| (*path, text as &dyn AsRef<[u8]>)));
    Content::load(Files::new(Some(folder(&files).path()))?)
}

#[track_caller]
fn assert_refused(path: &str, text: &str, expected: &str) {
    let error = format!("{:#}", load_content(&[(path, text)]).map(drop).unwrap_err());
    assert!(error.contains(expected), "{error}");
}

/// Returns the strays' sorted paths, relative to the content directory.
fn get_strays(content: &Content) -> Vec<&Path> {
    let (root, listing) = content.files.overlay().unwrap();
    let mut strays =
        Vec::from_iter(listing.strays.iter().map(|file| file.strip_prefix(root).unwrap()));
    strays.sort();
    strays
}

#[test]
fn letter_case_does_not_matter_in_paths() {
    let manifest = source("templates/creature.ron");
    let wing = source("config/creatures/wing.ron").replacen("name: \"", "name: \"My ", 1);
    let loaded = load_content(&[
        ("config/Settings.ron", "(calm: true, language: \"pt-br\")"),
        ("Config/Kiosk.RON", "(turn_minutes: 7)"),
        ("Config/Words/pt-BR.ron", r#"{"ui.language": "Português"}"#),
        ("CONFIG/Creatures/Étoile.Ron", &manifest),
        ("Shaders/CREATURES/étoile.GLSL", &source("templates/creature.glsl")),
        ("config/creatures/Wing.ron", &wing),
    ])
    .unwrap();
    assert!(loaded.settings.calm && loaded.kiosk.turn_minutes == 7.0);
    assert!(loaded.words.languages().any(|language| language.code == "pt-BR"));
    assert_eq!(loaded.creatures.len(), content().creatures.len() + 1);
    let [star, wing] = ["étoile", "wing"].map(|id| loaded.creature(id).unwrap());
    assert_eq!([&loaded.creatures[star].id, &loaded.creatures[wing].id], ["Étoile", "wing"]);
    assert!(loaded.creatures[wing].name.starts_with("My "));
    let has_changed = |id| loaded.has_changed(loaded.creature(id).unwrap(), &Files::default());
    assert_eq!(["étoile", "wing", "shell"].map(has_changed), [true, true, false]);
    assert_eq!(get_strays(&loaded), Vec::<&Path>::new());
}

#[test]
fn a_creature_changes_with_the_formula_of_another_that_it_includes() {
    let draft = Draft::make();
    draft.save("config/creatures/twin.ron", draft.read(MANIFEST));
    draft.save("shaders/creatures/twin.glsl", "#include \"star.glsl\"");
    let former = draft.load().unwrap().files;
    draft.edit(GLSL, "3.0 * s", "9.0 * s");
    let loaded = draft.load().unwrap();
    assert!(loaded.has_changed(loaded.creature("twin").unwrap(), &former));
}

#[test]
fn every_unread_file_is_a_stray_and_check_names_it() {
    let strays = [
        "config/creatures/old/star.ron",
        "config/kiosk.ron.txt",
        "config/setting.ron",
        "config/word/de.ron",
        "config/words/fr - Copy.ron",
        "fonts/Amiri.woff",
        "kiosk.ron",
        "shaders/creature/wing.glsl",
        "shaders/creatures/star - Copy.glsl",
        "shaders/point.comp",
        "word/de.ron",
    ];
    let litter = [
        "config/creatures/~$star.ron",
        "config/words/~$fr.ron",
        "config/.~lock.kiosk.ron#",
        "config/kiosk.ron~",
        "config/Thumbs.db",
        "desktop.ini",
        ".git/config",
        "__MACOSX/config/kiosk.ron",
    ];
    let draft = Draft::make();
    strays.iter().chain(&litter).for_each(|path| draft.save(path, [0, 5, 22, 7]));
    draft.save("fonts/OFL.txt", source("fonts/OFL.txt"));
    draft.save("shaders/mylib/outer.glsl", "#include \"inner.glsl\"");
    draft.save("shaders/mylib/inner.glsl", "");
    draft.save(GLSL, format!("#include \"mylib/outer.glsl\"\n{}", draft.read(GLSL)));
    assert_eq!(get_strays(&draft.load().unwrap()), strays.map(Path::new));

    // This fault ends the check before its slow flash screening.
    draft.edit(MANIFEST, "\"Empty Quadrant\"", "\"Full Quadrant\"");
    let report = String::from_utf8(draft.command("check star").output().unwrap().stdout).unwrap();
    assert_eq!(report.matches("is not read").count(), strays.len(), "{report}");
    assert!(strays.iter().all(|path| report.contains(&format!("{path} is not read"))), "{report}");
}

#[test]
fn a_large_directory_is_one_stray_outside_the_content_and_refused_inside_it() {
    let draft = Draft::make();
    (0..1001).for_each(|index| draft.save(&format!("frames/{index}.png"), ""));
    assert_eq!(get_strays(&draft.load().unwrap()), [Path::new("frames")]);
    std::fs::rename(draft.root.join("frames"), draft.root.join("shaders/frames")).unwrap();
    draft.command("list").fails_saying(&["over 1000 files"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_duplicate_in_another_letter_case_and_a_bad_link_are_strays() {
    let draft = Draft::make();
    draft.save("config/settings.ron", "(volume: 0.25)");
    draft.save("config/Settings.ron", "(volume: 1)");
    for (target, link) in
        [("nowhere", "config/kiosk.ron"), ("nowhere", "config/.#a"), (".", "shaders/all")]
    {
        std::os::unix::fs::symlink(target, draft.root.join(link)).unwrap();
    }
    let loaded = draft.load().unwrap();
    assert_eq!(loaded.settings.volume, 0.25);
    let expected = ["config/Settings.ron", "config/kiosk.ron", "shaders/all"];
    assert_eq!(get_strays(&loaded), expected.map(Path::new));
}

#[test]
fn the_files_of_a_language_merge_and_a_copy_is_reported() {
    let built_in = content();
    let french = source("config/words/fr.ron");
    let loaded = load_content(&[
        ("config/words/FR.ron", r#"{"ui.pause": "Stop", "ui.points": "{} grains"}"#),
        ("config/words/Fr.labels.ron", r#"{"ui.pause": "Halte"}"#),
        ("config/words/fr - Copy.ron", &french),
    ])
    .unwrap();
    assert_eq!(loaded.words.languages().len(), built_in.words.languages().len());
    let language = loaded.words.language(loaded.words.find("fr").unwrap());
    let texts = ["ui.language", "ui.points", "ui.pause"].map(|key| language.text(key));
    assert_eq!((language.code, texts), ("fr", ["Français", "{} grains", "Halte"]));
    assert_eq!(get_strays(&loaded), [Path::new("config/words/fr - Copy.ron")]);

    let faults = load_content(&[("config/words/fr_old.ron", &french)]).unwrap().words.faults();
    assert!(
        matches!(&faults[..], [fault] if fault.contains("fr.ron and fr_old.ron")),
        "{faults:?}"
    );
}

#[test]
fn the_example_secret_is_refused_unless_the_address_is_loopback() {
    let format_page =
        |secret, address| format!("(staff_page: (secret: {secret:?}, address: {address:?}))");
    let (path, example) = ("config/kiosk.ron", "a-long-secret-of-your-own");
    for address in ["0.0.0.0:8750", "[::]:8750", "192.0.2.7:8750"] {
        assert_refused(
            path,
            &format_page(example, address),
            "kiosk.ron:1:15: `secret` is the manual's",
        );
        load_content(&[(path, &format_page("k3-ochre-heron-58", address))]).unwrap();
    }
    for address in ["127.0.0.1:8750", "[::1]:8750"] {
        load_content(&[(path, &format_page(example, address))]).unwrap();
    }
}

#[test]
fn a_missing_key_takes_the_built_in_value_at_any_depth() {
    let (gestures, thresholds) = ("config/gestures.ron", "config/thresholds.ron");
    let mut expected = content();
    let describe = |content: &Content| format!("{:?}{:?}", content.gestures, content.thresholds);
    let empty = load_content(&[(gestures, "()"), (thresholds, "(grab: ())")]).unwrap();
    assert_eq!(describe(&empty), describe(&expected));

    expected.gestures.palm_up = Action::Mutate;
    expected.thresholds.grab.trigger.on = 0.9;
    expected.thresholds.dial.gain = 2.0;
    let partial = load_content(&[
        (gestures, "#![enable(implicit_some)]\nGestures(palm_up: Mutate) // (swipe_left: Undo)"),
        (thresholds, "(dial: (gain: 2), grab: (trigger: Band(on: 0.9,),),)"),
    ]);
    assert_eq!(describe(&partial.unwrap()), describe(&expected));

    assert_refused(gestures, "(\n  palm_upp: Mutate)", "gestures.ron:2:3:");
    assert_refused(thresholds, "(dial: (), grab: (trigger: (onn: 0.9)))", "thresholds.ron:1:29:");
    assert_refused(thresholds, "(grab: (trigger: (off: 0.99)))", "1:19: `grab.trigger.off`");
}
