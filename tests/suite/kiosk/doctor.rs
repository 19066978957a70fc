//! `doctor`, on a machine with a headset and on one without.

use std::process::Command;

use crate::support::{folder, program::morphospace, rig::with_rig};

/// Each check's line, and whether it exited with success.
fn examine(command: &mut Command) -> (Vec<String>, bool) {
    let data = folder(&[]);
    let output = command.arg("--data").arg(data.path()).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let lines = text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    (lines.collect(), output.status.success())
}

#[track_caller]
fn assert_starts(lines: &[String], starts: &str) {
    let is_alike =
        lines.iter().zip(starts.split(", ")).all(|(line, start)| line.starts_with(start));
    assert!(lines.len() == 10 && is_alike, "{lines:#?}");
}

#[test]
fn each_failure_comes_with_its_remedy() {
    let broken = folder(&[("config/kiosk.ron", &"(turn_minutes: -1)")]);
    let (lines, is_well) = examine(morphospace("doctor --skip sound --content").arg(broken.path()));
    assert_starts(
        &lines,
        "FAIL content, pass vulkan, pass loader, FAIL runtime, FAIL headset, FAIL floor, \
        FAIL hands, skip sound, pass disk, FAIL frame time",
    );
    assert!(
        !is_well
            && lines[0].contains("`turn_minutes` must be")
            && lines[3].contains("Start SteamVR")
    );
}

#[test]
fn content_files_that_are_not_read_are_named() {
    let content = folder(&[("config/kiosk.ron.txt", &"()")]);
    let (lines, _) = examine(morphospace("doctor --skip frame-time --content").arg(content.path()));
    assert!(lines[0].contains("not read") && lines[0].contains("kiosk.ron.txt"), "{lines:#?}");
}

#[test]
fn monado_passes_and_the_frame_is_timed() {
    with_rig(|rig| {
        let (lines, is_well) = examine(&mut rig.morphospace("doctor --skip sound"));
        assert_starts(
            &lines,
            "pass content, pass vulkan, pass loader, pass runtime Monado, pass headset, \
            pass floor known, pass hands, skip sound, pass disk",
        );
        let milliseconds: f32 = lines[9].split(' ').nth(3).unwrap().parse().unwrap();
        assert!(milliseconds > 0.0 && (is_well == (milliseconds <= 11.1)), "{lines:#?}");
    });
}
