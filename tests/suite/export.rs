//! What `render` takes out of the exhibit, opened by other readers.

use std::{
    fs::{self, File},
    process::Command,
};

use glam::{UVec2, Vec3};
use ply_rs_bw::{
    parser::Parser,
    ply::{DefaultElement, Property},
};

use crate::support::{
    draft::{Draft, GLSL},
    eventually, folder,
    picture::{Measure, decode_gif, drawn_by},
    program::{PROGRAM, Run, morphospace, signal},
};

#[test]
fn a_loop_is_one_period_in_the_time_asked_for() {
    let draft = Draft::make();
    let (render, path) =
        ("render star --size 96x96 --points 50000 --set tempo=1.5", draft.root.join("é.GIF"));
    // A much shorter loop would flash, and the limiter would make it differ from the stills.
    draft.command(&format!("{render} --seconds 4 -o")).arg(&path).succeeds();
    let frames = decode_gif(&path);
    assert_eq!((frames.len(), frames.iter().map(|it| it.1).sum::<u16>()), (100, 400));
    // At this tempo a period is 2π / 1.5 of `--time`, so the frame after the last would be the first.
    for number in [0, 35, 99] {
        let time = std::f32::consts::TAU / 1.5 * number as f32 / 100.0;
        let still = drawn_by(&mut draft.command(&format!("{render} --time {time}")));
        let [same, next] = [number, (number + 5) % 100].map(|it| frames[it].0.difference(&still));
        assert!(same < 0.04 && next > 3.0 * same, "frame {number}: {same}, {next}");
    }
    draft.command("render star --size 8x8 --points 99 --set tempo=1.5 -o").arg(&path).succeeds();
    assert_eq!(decode_gif(&path).iter().map(|it| it.1).sum::<u16>(), 419);
}

#[test]
fn a_ply_has_the_points_that_can_be_seen_in_their_colours() {
    let draft = Draft::make();
    draft.save(
        GLSL,
        "vec3 arm(float a, float b) { return vec3(a, b, t); }
        vec3 barb(float a, float b) { return vec3(-1.0 - a, b, ARMS); }
        Point arm_point(float a, float b) { return Point(arm(a, b), vec3(step(0.5, a), 0, 0), 0); }
        Point barb_point(float a, float b) { return Point(barb(a, b), vec3(0, 2, 4), 0); }",
    );
    let path = draft.root.join("star.ply");
    draft.command("render star --points 70000 --time 2 --set arms=7 -o").arg(&path).succeeds();
    let ply = Parser::<DefaultElement>::new().read_ply(&mut File::open(path).unwrap()).unwrap();
    let mut arms = 0;
    for vertex in &ply.payload["vertex"] {
        let number = |name: &str| match vertex[name] {
            Property::Float(number) => number,
            Property::UChar(byte) => byte.into(),
            _ => panic!("{vertex:?}"),
        };
        let (x, z, colour) = (number("x"), number("z"), ["red", "green", "blue"].map(number));
        let is_arm = x >= 0.5 && (z, colour) == (2.0, [255.0, 0.0, 0.0]);
        assert!(is_arm || x <= -1.0 && (z, colour) == (7.0, [0.0, 188.0, 255.0]), "{vertex:?}");
        arms += i32::from(is_arm);
    }
    assert_eq!(ply.payload["vertex"].len(), 70_000);
    assert!((arms - 70_000 / 9).abs() < 100, "{arms}");
}

#[test]
fn a_transparent_still_over_black_is_the_bare_one() {
    let draw = |option| {
        drawn_by(&mut morphospace(&format!("render fireeel --size 96x96 --points 50000 {option}")))
    };
    let (bare, clear) = (draw("--bare"), draw("--transparent"));
    assert_eq!(clear.pixels[0][3], 0);
    assert!(clear.pixels.iter().any(|pixel| pixel[3] > 200));
    for (bare, &[r, g, b, alpha]) in bare.pixels.iter().zip(&clear.pixels) {
        let over_black = Vec3::from([r, g, b].map(f32::from)) * f32::from(alpha) / 255.0;
        assert!(over_black.abs_diff_eq(Vec3::from([0, 1, 2].map(|it| bare[it].into())), 1.0));
    }
}

#[test]
fn options_that_do_not_suit_the_file_are_refused() {
    morphospace("render wing -o x.jpg").fails_saying(&[".png, .gif or .ply"]);
    morphospace("render wing -o x.gif --transparent").fails_saying(&["only a .png"]);
    morphospace("render wing -o x.png --seconds 2").fails_saying(&[".gif"]);
    morphospace("render wing -o x.gif --seconds 1000").fails_saying(&["to 120"]);
    morphospace("render wing -o nowhere/x.png").fails_saying(&["nowhere/x.png", "folder exists"]);
}

#[test]
fn work_that_is_interrupted_or_cannot_be_written_leaves_the_older_file_alone() {
    let folder = folder(&[("old.gif", &"older"), ("old.ply", &"older")]);
    let is_untouched = || {
        let files = fs::read_dir(&folder).unwrap().map(|it| fs::read(it.unwrap().path()).unwrap());
        assert_eq!(Vec::from_iter(files), [b"older"; 2]);
    };
    let mut long = morphospace("render fireeel --seconds 120 --size 64x64 -o old.gif");
    let program = long.current_dir(&folder).start();
    eventually("progress", || program.log().contains("of 3000 frames").then_some(()));
    signal(program.id(), "INT");
    drop(program);
    is_untouched();

    // A limit on file size stands in for a full disk.
    let script =
        "trap '' XFSZ; ulimit -f 20000; exec \"$0\" render fireeel --points 9e6 -o old.ply";
    let mut full = Command::new("sh");
    full.args(["-c", script, PROGRAM])
        .current_dir(&folder)
        .fails_saying(&["old.ply was not written"]);
    is_untouched();
}

#[test]
#[ignore = "a poster takes a minute on a software device"]
fn a_poster_has_the_light_of_the_small_picture() {
    let draw =
        |size| drawn_by(&mut morphospace(&format!("render jellyfish --bare --size {size}x{size}")));
    let (small, poster) = (draw(2048), draw(8192));
    assert_eq!(poster.size, UVec2::splat(8192));
    assert!((poster.total_light() / 16.0 / small.total_light() - 1.0).abs() < 0.1);
}
