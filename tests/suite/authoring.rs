//! A newcomer's way: `new`, saves while it runs, and `check`.

use glam::{UVec2, Vec3};
use morphospace::picture::Picture;

use crate::support::{
    draft::{Draft, GLSL, MANIFEST},
    eventually,
    picture::Measure,
    program::{Run, Running, morphospace},
    rig::with_rig,
    screen::Screen,
};

const BARB_COLOUR: &str = "mix(vec3(0.02, 0.75, 0.6), vec3(0.3, 0.15, 1.0), fract(a * BARBS))";

#[test]
fn a_new_creature_passes_the_check_untranslated() {
    let draft = Draft::make();
    draft.save("config/words/xx.ron", r#"{"ui.language": "Xx"}"#);
    draft.save("config/creatures/other.ron.txt", "");
    let report = draft.command("check").succeeds();
    for line in ["ok: star\n", "ok: wing (as built in", "shows in English", "other.ron.txt"] {
        assert!(report.contains(line), "{report}");
    }
}

#[test]
fn new_overwrites_nothing() {
    let draft = Draft::make();
    draft.save(GLSL, "my work");
    draft.command("new STAR").fails_saying(&["star.ron exists already"]);
    std::fs::remove_file(draft.root.join(MANIFEST)).unwrap();
    draft.command("new star").fails_saying(&["star.glsl exists already"]);
    assert_eq!(draft.read(GLSL), "my work");
    draft.command("new wing").fails_saying(&["exists already"]);
    draft.command("new ../star").fails_saying(&["letters, digits"]);
    morphospace("new star").fails_saying(&["--content DIR"]);
}

#[test]
fn the_check_names_each_fault() {
    let draft = Draft::make();
    draft.edit(GLSL, "PLUME * (0.1 + 4.0", "0.16 * (0.1 + 4.0");
    draft.edit(MANIFEST, "\"Empty Quadrant\"", "\"Full Quadrant\"");
    draft.edit(MANIFEST, "Ten feathery", "\u{10FFFD}");
    draft.save("config/words/xx.ron", r#"{"ui.puase": "", "ui.points": "Many points"}"#);
    let period = draft.edit(MANIFEST, "period: 6.283185307179586", "‸period: 6");
    let idle = draft.edit(MANIFEST, "id: \"plume\"", "id: ‸\"plume\"");
    draft.command("check star").fails_saying(&[
        &format!("{period} `clock.period` does not loop"),
        &format!("{idle} `parameters.plume` changes neither shape nor clock"),
        "lacks \"Empty Quadrant\"",
        "no font has",
        "\"ui.puase\" is not a key",
        "\"ui.points\" must have {}",
    ]);
}

#[test]
fn the_check_finds_a_corner_that_is_not_finite_and_too_few_dials() {
    let draft = Draft::make();
    draft.edit(GLSL, "float k =", "s *= sqrt(3.7 - CURL - TWIST); float k =");
    draft.save(
        "config/creatures/strobe.ron",
        crate::support::source("tests/data/strobe/config/creatures/strobe.ron"),
    );
    draft.save(
        "shaders/creatures/strobe.glsl",
        crate::support::source("tests/data/strobe/shaders/creatures/strobe.glsl"),
    );
    draft.command("check star strobe").fails_saying(&[
        "star.glsl: arm_point(",
        "not finite",
        "--set twist=",
        "at least 3",
    ]);
}

/// How many pixels are plainly of this colour.
fn count(picture: &Picture, colour: Vec3) -> usize {
    let is_it =
        |light: Vec3| light.dot(colour) > 0.02 && light.normalize().dot(colour.normalize()) > 0.97;
    picture.lights().filter(|&(_, light)| is_it(light)).count()
}

/// A save shows, a mistake is named and changes nothing, and mending it shows again.
fn saves_show(draft: &Draft, program: &mut Running, look: impl Fn() -> Picture) {
    let until = |what, colour| eventually(what, || (count(&look(), colour) > 300).then_some(()));
    assert!(count(&look(), Vec3::Y) < 30);
    draft.edit(GLSL, BARB_COLOUR, "vec3(0.0, 1.0, 0.0)");
    until("a green creature", Vec3::Y);

    let place = draft.edit(GLSL, "vec3(0.0, 1.0, 0.0)", "‸bleu");
    eventually("the mistake in the log", || program.log().contains(&place).then_some(()));
    until("the frame of the notice", Vec3::new(1.0, 0.25, 0.08));
    let place = draft.edit(GLSL, "bleu;", "vec3(1.0, 0.0, 1.0); ‸while (true) a += 1.0;");
    eventually("the loop in the log", || program.log().contains(&place).then_some(()));
    assert!(count(&look(), Vec3::Y) > 300);

    draft.edit(GLSL, "while (true) a += 1.0;", "");
    until("a purple creature", Vec3::new(1.0, 0.0, 1.0));
}

#[test]
fn saves_show_in_the_window_and_a_key_prints_a_preset_that_can_be_pasted() {
    let (draft, screen) = (Draft::make(), Screen::new(UVec2::new(640, 360)));
    let mut program = (draft.command("run --creature star --points 100000 --events"))
        .env("DISPLAY", &screen.name)
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .start();
    program.until_state();
    screen.xdotool("search --sync --onlyvisible --name Morphospace windowmove 0 0 windowsize --sync 640 360 windowfocus");
    saves_show(&draft, &mut program, || screen.picture());

    screen.xdotool("key m");
    program.until(|event| matches!(event, morphospace::event::Event::Value { .. }).then_some(()));
    screen.xdotool("key p");
    let is_preset = |line: &&str| line.starts_with("(name:") && line.ends_with("),");
    let preset = eventually("a preset", || program.log().lines().find(is_preset).map(String::from));
    draft.edit(MANIFEST, "presets: [", &format!("presets: [{preset}"));
    // This moves it before the others, whose pipelines must then move too.
    draft.edit(MANIFEST, "name: \"Star\",", "name: \"Star\", order: 0,");
    program.until_state();
    let (state, content) = (program.stop(), draft.load().unwrap());
    let star = &content.creatures[0];
    assert_eq!((state.creature.as_str(), star.id.as_str()), ("star", "star"));
    assert_ne!(star.preset_values(0), star.defaults());
    for (dial, pasted) in star.parameters.iter().zip(star.preset_values(0)) {
        assert!((state.values[&dial.id] - pasted).abs() < dial.span() / 1000.0, "{preset}");
    }
    assert!(!program.log().contains("Validation Error"), "{}", program.log());
}

#[test]
fn saves_show_in_the_headset() {
    with_rig(|rig| {
        let draft = Draft::make();
        let mut command = rig.validated("run --headset --events --creature star --points 100000");
        let mut program = command.arg("--content").arg(&draft.root).start();
        program.until_xr("focused");
        saves_show(&draft, &mut program, || rig.eyes().into_iter().next().unwrap());
        program.stop_validated();
    });
}
