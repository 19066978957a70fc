//! Which content the kiosk runs when the curator's is invalid, empty or gone.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
};

use morphospace::{
    content::{Content, Files},
    kiosk::Snapshot,
};
use tempfile::TempDir;

use super::{
    CONFIG, Kiosk, WORDS, copy_fixture,
    disk::{Disk, run_in_mount_namespace},
    rows,
};
use crate::support::{
    eventually, folder,
    program::{Run, morphospace},
    source,
};

/// The exhibit's state shows this preset only if its process has the curator's content.
const PRESET: &str = "The curator's eel";

fn create_content(kiosk_config: &str) -> TempDir {
    let manifest = "config/creatures/fireeel.ron";
    let name = format!("{:?}", crate::support::content().creatures[0].presets[0].name);
    let text = source(manifest).replace(&format!("name: {name}"), &format!("name: {PRESET:?}"));
    folder(&[("config/kiosk.ron", &kiosk_config), (manifest, &text)])
}

fn start_kiosk(content: &Path, data: &Path) -> Kiosk {
    let mut kiosk = Kiosk::start(&mut morphospace(WORDS), content, data);
    kiosk.program.until_xr("waiting");
    kiosk
}

#[track_caller]
fn assert_fault_says(kiosk: &Kiosk, kind: &str, phrases: &[&str]) {
    let fault = kiosk.fault(kind).unwrap().to_string();
    assert!(phrases.iter().all(|phrase| fault.contains(phrase)), "{fault}");
}

#[test]
fn broken_content_falls_back_to_the_last_good_and_tells_staff() {
    let settings = "config/settings.ron";
    let content = folder(&[("config/kiosk.ron", &CONFIG), (settings, &"(calm: true)")]);
    let data = folder(&[]);
    let start = || Kiosk::start(&mut morphospace(WORDS), content.path(), data.path());
    assert_eq!(start().fault("content"), None);

    let formula = "shaders/creatures/wing.glsl";
    fs::create_dir_all(content.path().join("shaders/creatures")).unwrap();
    for (file, text) in [
        (formula, source(formula) + "float f() { return nothing; }"),
        (settings, "(calm: maybe)".into()),
    ] {
        fs::write(content.path().join(file), text).unwrap();
        let mut kiosk = start();
        assert!(kiosk.fault("content").unwrap()["detail"].as_str().unwrap().contains(file));
        assert_eq!(kiosk.status()["settings"]["calm"], true);
        kiosk.program.until_xr("waiting");
    }

    let fresh = folder(&[]);
    let mut command = morphospace(WORDS);
    let mut first_day =
        command.arg("--content").arg(content.path()).arg("--data").arg(fresh.path()).start();
    first_day.until_xr("waiting");
    let log = eventually("the fault", || Some(first_day.log()).filter(|log| log.contains(formula)));
    assert!(log.contains("has a mistake") && log.contains(settings), "{log}");
}

#[test]
fn content_that_is_empty_or_incomplete_does_not_replace_the_last_good() {
    let (content, data) = (create_content(CONFIG), folder(&[]));
    drop(start_kiosk(content.path(), data.path()));
    // This is the state after a kill between the two renames of a replacement.
    fs::rename(data.path().join("last-good-v1"), data.path().join("last-good-v1.old")).unwrap();

    let (empty, linked) = (folder(&[]), folder(&[("shaders/lib/own.glsl", &"// Empty.")]));
    symlink(empty.path().join("unmounted"), linked.path().join("config")).unwrap();
    for (directory, cause) in [(&empty, "has no content"), (&linked, "broken link")] {
        let mut kiosk = start_kiosk(directory.path(), data.path());
        assert_fault_says(&kiosk, "content", &["the last good content is showing", cause]);
        assert_eq!(kiosk.program.stop().preset.unwrap(), PRESET);
    }
}

#[test]
fn a_restart_needs_neither_the_content_directory_nor_the_last_good_copy() {
    let (content, data) = (create_content(CONFIG), folder(&[]));
    let mut kiosk = start_kiosk(content.path(), data.path());
    content.close().unwrap();
    fs::remove_dir_all(data.path().join("last-good-v1")).unwrap();
    kiosk.restart_exhibit();
    assert_eq!(kiosk.program.stop().preset.unwrap(), PRESET);
}

#[test]
fn on_a_read_only_disk_a_saved_mistake_does_not_break_a_restart() {
    run_in_mount_namespace(|| {
        let (content, disk) = (create_content(CONFIG), Disk::mount(512));
        disk.make_read_only();
        let mut kiosk = start_kiosk(content.path(), disk.get_path());
        assert_fault_says(&kiosk, "storage", &["Read-only"]);
        fs::write(content.path().join("config/settings.ron"), "(calm: maybe)").unwrap();
        kiosk.restart_exhibit();
        assert_eq!(kiosk.program.stop().preset.unwrap(), PRESET);
    });
}

#[test]
fn on_a_first_start_only_the_invalid_file_is_left_out_and_the_wall_names_it() {
    let (content, data) = (create_content("(\n    turn_minute: 3,\n)"), folder(&[]));
    let mut command = morphospace(WORDS);
    let mut program =
        command.arg("--content").arg(content.path()).arg("--data").arg(data.path()).start();
    program.until_xr("waiting");
    assert_eq!(program.stop().preset.unwrap(), PRESET);
    // The log has the text of the wall screen, followed by the detail.
    let log = program.log();
    assert!(log.contains("] config/kiosk.ron has a mistake on line 2, so it is left out"), "{log}");
    assert!(log.contains("turn_minute") && !log.contains("last good"), "{log}");
    assert!(!data.path().join("last-good-v1").exists());
}

#[test]
fn a_snapshot_sent_to_a_child_process_keeps_ids_and_language_codes() {
    let content = folder(&[
        ("config/creatures/Comb.ron", &source("templates/creature.ron")),
        ("shaders/creatures/Comb.GLSL", &source("templates/creature.glsl")),
        ("config/words/pt-BR.ron", &r#"{"ui.language": "Português"}"#),
    ]);
    let snapshot = Snapshot::capture(&Files::new(Some(content.path())).unwrap());
    let line = serde_json::to_vec(&snapshot).unwrap();
    let received = Content::load(Snapshot::receive(&line[..]).unwrap().to_files()).unwrap();
    assert!(received.creatures.iter().any(|creature| creature.id == "Comb"));
    assert!(received.words.languages().any(|language| language.code == "pt-BR"));
}

#[test]
fn a_file_that_is_not_read_is_named_in_a_fault() {
    let content = folder(&[("config/kiosk.ron", &CONFIG), ("config/settings.ron.txt", &"()")]);
    let data = folder(&[]);
    let kiosk = start_kiosk(content.path(), data.path());
    assert_fault_says(&kiosk, "ignored_files", &["settings.ron.txt"]);
    assert_eq!(kiosk.metric(r#"fault{kind="ignored_files"}"#), 1.0);
    assert_eq!(kiosk.fault("content"), None);
}

#[test]
fn only_the_owner_can_read_the_copy_of_the_secret() {
    let (content, data) = (create_content(CONFIG), folder(&[]));
    drop(start_kiosk(content.path(), data.path()));
    for path in ["last-good-v1", "last-good-v1/config/kiosk.ron"] {
        let mode = data.path().join(path).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{path}");
    }
}

#[test]
fn format_1_directories_open_whole() {
    let (content, empty) = (copy_fixture("content"), folder(&[]));
    // The empty directory makes the kiosk use the last good copy of the fixture.
    for (directory, expected_fault) in [(&content, None), (&empty, Some("content"))] {
        let data = copy_fixture("data");
        let copy = data.path().join("last-good-v1");
        fs::set_permissions(&copy, fs::Permissions::from_mode(0o755)).unwrap();
        let earlier_visits = rows(data.path(), "visits");
        let kiosk = start_kiosk(directory.path(), data.path());
        let status = kiosk.status();
        let faults = status["faults"].as_array().unwrap().iter().map(|fault| &fault["kind"]);
        // The test runs with no headset, display or sound device.
        let faults =
            faults.filter(|&kind| !["runtime", "display", "sound"].iter().any(|name| kind == name));
        assert!(faults.eq(expected_fault), "{status}");
        assert!(status["has_room"] == true && status["closed"] == true, "{status}");
        let settings = &status["settings"];
        assert!(settings["calm"] == true && settings["gaze"] == true, "{status}");
        assert!(settings["language"] == "fr" && status.to_string().contains("Deutsch"), "{status}");
        assert_eq!(rows(data.path(), "visits"), earlier_visits);
        assert_eq!(rows(data.path(), "restarts").len(), 3);
        assert!(copy.join("shaders/creatures/comb.glsl").exists());
        assert_eq!(copy.metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}
