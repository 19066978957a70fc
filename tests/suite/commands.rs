//! The commands' plain promises, and what they say to bad input.

use std::fs;

use serde_json::Value;

use crate::support::{
    content, folder,
    picture::{self, Measure},
    program::{Run, morphospace},
    source,
};

#[test]
fn with_no_headset_and_no_display_it_draws_each_creature_in_stereo_and_says_where() {
    let folder = folder(&[]);
    let said = morphospace("--points 50000").current_dir(folder.path()).succeeds();
    assert_eq!(said.lines().count(), content().creatures.len());
    for path in said.lines() {
        let [left, right] = picture::open(path.as_ref()).halves();
        let [left, right] = [left, right].map(|eye| eye.centroid(|it| it.max_element() > 0.1));
        assert!(left.unwrap().x > right.unwrap().x + 10.0, "{path}");
    }
}

#[test]
fn names_match_in_any_case_and_a_wrong_one_gets_the_right_ones() {
    let sample = |words: &str| morphospace(words).fed("0.5 0.25\n").succeeds();
    assert_eq!(
        sample("sample WING Surface --preset ALBATROSS --set Flap=0.2"),
        sample("sample wing surface --preset Albatross --set flap=0.2")
    );
    let mistakes: [(&str, &[&str]); 9] = [
        ("render eel -o a.png", &["\"eel\"", "fireeel, jellyfish"]),
        ("render wing --preset dodo -o a.png", &["\"dodo\"", "Albatross"]),
        ("render wing --set span=1 -o a.png", &["\"span\"", "aspect_ratio"]),
        ("render wing --set flap=9 -o a.png", &["flap = 9", "0 to 1.5"]),
        ("render wing --set flap=NaN -o a.png", &["out of range"]),
        ("render wing --set flap -o a.png", &["NAME=VALUE"]),
        ("sample wing beak", &["\"beak\"", "surface"]),
        ("bench --scene moon", &["\"moon\"", "peer"]),
        ("run --creature wing --preset cheetah", &["\"cheetah\"", "Albatross"]),
    ];
    let folder = folder(&[]);
    for (words, phrases) in mistakes {
        morphospace(words).current_dir(folder.path()).fails_saying(phrases);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn what_the_machine_lacks_is_named_with_its_remedy() {
    morphospace("render wing -o no/such/folder.png")
        .fails_saying(&["no/such/folder.png", "exists"]);
    morphospace("run --headset").fails_saying(&["OpenXR runtime", "--desktop"]);
    morphospace("run --desktop").fails_saying(&["no display", "DISPLAY"]);
    morphospace("sample wing surface")
        .env("VK_ICD_FILENAMES", "none")
        .env("VK_DRIVER_FILES", "none")
        .fails_saying(&["Vulkan", "mesa-vulkan-drivers"]);
}

#[test]
fn broken_content_is_named_by_file_and_line() {
    let manifest = source("config/creatures/wing.ron").replacen("name:", "nane:", 1);
    let broken = folder(&[("config/creatures/wing.ron", &manifest)]);
    morphospace("list --content").arg(broken.path()).fails_saying(&["wing.ron:", "nane"]);

    let formula = format!("\n\nfloat x = nothing;\n{}", source("shaders/creatures/wing.glsl"));
    let broken = folder(&[("shaders/creatures/wing.glsl", &formula)]);
    let mut sample = morphospace("sample wing surface --content");
    sample.arg(broken.path()).fails_saying(&["wing.glsl:3", "nothing"]);
}

#[test]
fn bench_prints_a_line_for_each_measurement() {
    let words = "bench --json --scene peer --scene gallery --points 5000 --size 64x64";
    let lines = morphospace(words).succeeds();
    let lines = Vec::from_iter(lines.lines().map(|it| serde_json::from_str::<Value>(it).unwrap()));
    assert_eq!(Vec::from_iter(lines.iter().map(|it| &it["scene"])), ["peer", "gallery"]);
    for line in lines {
        assert!(line["path"] == "compute" && line["points"] == 5000 && line["device"].is_string());
        let times = [&line["frame_ms"], &line["formula_ms"], &line["passes_ms"]["points"]];
        assert!(times.iter().all(|it| it.as_f64().is_some_and(|ms| ms > 0.0)), "{line}");
    }
}
