//! `check` on creatures that flash.

use crate::support::{
    draft::{Draft, GLSL},
    get_data_path,
    program::{Run, morphospace},
};

#[test]
fn check_fails_a_strobe_late_in_the_period_and_one_at_a_corner_of_the_dials() {
    let log = morphospace("check --content")
        .arg(get_data_path("hidden-strobes"))
        .fails_saying(&["late.glsl: untouched, from t = 1", "corner.glsl: untouched"]);
    let corner_faults = log.lines().filter(|line| line.contains("corner.glsl"));
    for fault in corner_faults {
        assert!(fault.contains("--set reach=0.65 --set dome=0.05"), "{fault}");
    }
}

#[test]
fn check_notes_a_dial_whose_turn_flashes_and_passes_the_creature() {
    let draft = Draft::make();
    draft.edit(GLSL, "(1.0 + 2.0 * pulse)", "8.0 * wave(12.0 * CURL)");
    let report = draft.command("check").succeeds();
    assert!(report.contains("star.glsl: the flash limiter acts while the dial `curl` turns"));
    assert!(report.contains("ok: star\n"), "{report}");
}

#[test]
#[ignore = "the flash check of every creature takes a minute"]
fn the_built_in_content_passes_check_with_no_note_but_on_the_limiter() {
    let report = morphospace("check --all").succeeds();
    let is_expected = |line: &str| line.starts_with("ok: ") || line.contains("flash limiter acts");
    assert!(report.lines().all(is_expected), "{report}");
}
