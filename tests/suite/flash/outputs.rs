//! The limiter in what users get: replayed frames, exported loops and the window.

use std::{fs, path::Path, process::Command};

use glam::UVec2;
use morphospace::{input::Pose, picture::Picture, render::Eye};

use super::{list_frame_times, score_frames};
use crate::support::{
    eventually, folder, get_data_path,
    picture::{self, Measure, decode_gif},
    program::{Run, morphospace},
    screen::Screen,
};

fn build_command(words: &str) -> Command {
    let mut command = morphospace("--content");
    command.arg(get_data_path("strobe")).args(words.split_whitespace());
    command
}

fn read_frames(directory: &Path) -> Vec<Picture> {
    let frame_count = fs::read_dir(directory).unwrap().count();
    (0..frame_count)
        .map(|index| picture::open(&directory.join(format!("{index:06}.png"))))
        .collect()
}

#[test]
fn replay_writes_a_limited_frame_for_each_trace_frame_from_the_given_time() {
    let format_line = |time| format!("{{\"t\": {time}, \"head\": [0, 1.6, 1.8, 0, 0, 0, 1]}}\n");
    let trace = String::from_iter(list_frame_times(30, 1.57).into_iter().map(format_line));
    let directory = folder(&[("trace.jsonl", &trace)]);
    let replay = |options: &str| {
        let words =
            format!("replay trace.jsonl --creature strobe --size 96x96 --points 50000 {options}");
        let mut command = build_command(&words);
        command.current_dir(&directory);
        command
    };
    let events = replay("--frames new/frames -o still.png").succeeds();
    assert_eq!(events, replay("").succeeds());
    let frames = read_frames(&directory.path().join("new/frames"));
    let eye = Eye::centred(Pose::default(), 100.0, UVec2::splat(96));
    assert_eq!(frames.len(), 47);
    assert!(score_frames(&frames, eye, 30).is_safe());
    let still = picture::open(&directory.path().join("still.png"));
    assert!(still.total_light() > 2.0 * frames[46].total_light());

    replay("--frames new/frames --from 1").succeeds();
    let later_frames = read_frames(&directory.path().join("new/frames"));
    assert_eq!(later_frames.len(), 17);
    assert!(
        later_frames.iter().zip(&frames[30..]).all(|(first, second)| first.pixels == second.pixels)
    );

    replay("--frames new/frames --from 9").fails_saying(&["--from 9", "last frame"]);
    replay("--frames trace.jsonl").fails_saying(&["cannot create the directory trace.jsonl"]);
    assert_eq!(read_frames(&directory.path().join("new/frames")).len(), 17);
}

#[test]
fn an_exported_loop_passes_the_analyzer_while_it_repeats() {
    let (directory, size) = (folder(&[]), UVec2::splat(96));
    let path = directory.path().join("loop.gif");
    for options in ["--set hertz=1 --seconds 0.48", "--set red=1 --set start=1.5 --bare"] {
        let words = format!("render strobe --size 96x96 --points 30000 {options} -o");
        build_command(&words).arg(&path).succeeds();
        let frames = decode_gif(&path).into_iter().map(|(frame, _)| frame).collect::<Vec<_>>();
        assert!(frames.iter().any(|frame| frame.total_light() > 20.0), "{options}");
        let repeated = Vec::from_iter(frames.iter().cycle().take(frames.len() + 50).cloned());
        let score = score_frames(&repeated, Eye::centred(Pose::default(), 50.0, size), 25);
        assert!(score.is_safe(), "{options}: {score}");
    }
}

#[test]
fn the_window_shows_a_strobe_compressed() {
    let size = UVec2::new(160, 120);
    let screen = Screen::new(size);
    let mut command = build_command("run --desktop --creature strobe --points 20000 --events");
    let mut program = command.env("DISPLAY", &screen.name).start();
    program.until_state();
    screen.xdotool(
        "search --sync --onlyvisible --name Morphospace windowmove 0 0 windowsize --sync 160 120",
    );
    // Unlimited, the disc is either as dark as the room or brighter than 0.7.
    eventually("a compressed flash", || {
        let disc = screen.picture().crop(UVec2::new(76, 36), UVec2::splat(8));
        (0.025..0.1).contains(&(disc.total_light() / (3.0 * 64.0))).then_some(())
    });
    program.stop();
}
