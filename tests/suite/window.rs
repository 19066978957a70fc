//! The desktop window, under Xvfb with real mouse and key events.

use std::fs;

use glam::{UVec2, Vec2, Vec3};
use morphospace::{
    event::{Event, State},
    host::desktop::Desktop,
    input::{Input, Pose},
};
use tempfile::TempDir;

use crate::support::{
    eventually, folder,
    picture::Measure,
    program::{Run, Running, morphospace},
    screen::Screen,
};

const SIZE: UVec2 = UVec2::new(640, 360);

struct Desk {
    program: Running,
    screen: Screen,
    folder: TempDir,
    state: State,
}

impl Desk {
    fn open() -> Self {
        let (screen, folder) = (Screen::new(SIZE), folder(&[]));
        let mut program = morphospace("--creature jellyfish --points 50000 --events --record")
            .arg(folder.path().join("trace"))
            .env("DISPLAY", &screen.name)
            .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
            .start();
        let state = program.until_state();
        assert!(program.log().contains("not using a headset: no OpenXR runtime answers"));
        let (width, height) = SIZE.into();
        screen.xdotool(&format!(
            "search --sync --onlyvisible --name Morphospace windowmove 0 0 \
             windowsize --sync {width} {height} windowfocus"
        ));
        let desk = Self { program, screen, folder, state };
        let frames = desk.trace().len();
        eventually("the new size", || (desk.trace().len() > frames + 2).then_some(()));
        desk
    }

    fn trace(&self) -> Vec<Input> {
        let trace = fs::read_to_string(self.folder.path().join("trace")).unwrap();
        trace.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    fn camera(&self) -> Pose {
        eventually("a frame", || self.trace().last()?.head)
    }

    fn point_at(&self, position: Vec3) {
        let clip = Desktop::eye(self.camera(), SIZE).clip_from_world().project_point3(position);
        let pixel = ((clip.truncate() + 1.0) / 2.0 * SIZE.as_vec2()).round();
        self.screen.xdotool(&format!("mousemove {} {}", pixel.x, pixel.y));
    }

    fn point_at_control(&self, id: &str) {
        self.point_at(self.state.controls.iter().find(|it| it.id == id).unwrap().position);
    }

    fn drag(&self, button: u8, by: Vec2) {
        let step = format!("mousemove_relative -- {} {} ", by.x / 4.0, by.y / 4.0).repeat(4);
        self.screen.xdotool(&format!("mousedown {button} {step} mouseup {button}"));
    }

    fn close(mut self) -> State {
        let state = self.program.stop();
        assert!(!self.program.log().contains("Validation"), "{}", self.program.log());
        state
    }
}

#[test]
fn the_mouse_turns_dials_and_presses_buttons_and_the_recording_replays() {
    let mut desk = Desk::open();
    desk.point_at_control("next");
    desk.screen.xdotool("click 1");
    desk.program.until_event(Event::Preset { name: "Moon jelly".into() });
    desk.point_at_control("pause");
    desk.screen.xdotool("click 1");
    desk.program.until_event(Event::Pause { paused: true });

    // A fifth of the range, from the preset's 0.3.
    desk.point_at_control("length");
    desk.drag(1, Vec2::X * 60.0);
    desk.program.until(|event| {
        matches!(event, Event::Value { id, value } if id == "length" && *value > 1.0).then_some(())
    });
    desk.program.until(|event| matches!(event, Event::Release { .. }).then_some(()));

    let trace = std::mem::replace(&mut desk.folder, folder(&[]));
    let live = desk.close();
    assert!((live.values["length"] - 1.08).abs() < 0.03, "{live:?}");
    let mut replay = morphospace("replay --creature jellyfish");
    let events = replay.arg(trace.path().join("trace")).succeeds();
    let Ok(Event::State(replayed)) = serde_json::from_str(events.lines().last().unwrap()) else {
        panic!("{events}")
    };
    assert_eq!((replayed.values, replayed.paused), (live.values, true));
}

#[test]
fn the_camera_orbits_zooms_and_walks_round_a_creature_that_is_on_the_screen() {
    let mut desk = Desk::open();
    eventually("the creature", || {
        let middle = desk.screen.picture().crop(SIZE * UVec2::new(4, 2) / 10, SIZE / 5);
        (middle.total_light() > 0.1 * middle.pixels.len() as f32).then_some(())
    });
    let (start, centre) = (desk.camera(), desk.state.stage);

    desk.screen.xdotool(&format!("mousemove {} 20", SIZE.x / 2));
    desk.drag(1, Vec2::X * -160.0);
    eventually("the orbit", || ((desk.camera().yaw() - 0.8).abs() < 0.01).then_some(()));
    desk.screen.xdotool("click --repeat 3 --delay 1 4");
    let distance = |desk: &Desk| desk.camera().position.distance(centre);
    let nearer = 0.8 * start.position.distance(centre);
    eventually("the zoom", || (distance(&desk) < nearer).then_some(()));
    desk.screen.xdotool("keydown s");
    eventually("the walk", || (distance(&desk) > nearer + 0.3).then_some(()));
    desk.screen.xdotool("keyup s key Tab");
    desk.program.until_event(Event::Creature { name: "quadruped".into() });
    desk.close();
}

#[test]
fn the_right_button_sculpts() {
    let mut desk = Desk::open();
    desk.point_at(desk.state.stage + Vec3::Y * 0.4);
    desk.screen.xdotool("mousedown 3");
    desk.program.until(|event| matches!(event, Event::Sculpt { .. }).then_some(()));
    desk.screen.xdotool("mousemove_relative 0 20");
    desk.program.until(|event| matches!(event, Event::Value { .. }).then_some(()));
    let before = desk.state.values.clone();
    assert_ne!(desk.close().values, before);
}
