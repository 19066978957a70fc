//! The limiter on synthetic strobes. A still has no history, so a series of stills bypasses it.

use glam::{Affine3A, Quat, UVec2, Vec3};
use morphospace::{
    content::{Content, Files},
    gpu::Gpu,
    host::headless::{FORMAT, Studio},
    input::Pose,
    picture::Picture,
    render::{Eye, LIMITER_HISTORY_SECONDS, Path, Setup},
    scene::{Figure, Scene, Shape},
    screening::FlashScore,
};

use super::{FRAME_RATES, list_frame_times, score_frames};
use crate::support::{get_data_path, marker::Marker, picture::Measure};

/// A pixel is 0.5° wide.
const SIZE: UVec2 = UVec2::splat(64);
const FIELD_OF_VIEW: f32 = 32.0;
/// The disc is then 24° wide.
const DISTANCE: f32 = 4.7;
const POINT_COUNT: u32 = 30_000;

type Settings<'a> = &'a [(&'a str, f32)];

struct StrobeFixture {
    content: Content,
    studio: Studio,
    eye_count: u32,
    /// The display time at which the next sequence starts.
    start_time: f64,
}

impl StrobeFixture {
    fn new(path: Path, eye_count: u32, is_bare: bool) -> Self {
        let mut content =
            Content::load(Files::new(Some(&get_data_path("strobe"))).unwrap()).unwrap();
        content.creatures.retain(|creature| creature.id == "strobe");
        let setup = Setup { format: FORMAT, eyes: eye_count, path, is_bare };
        let mut studio =
            Studio::new(&Gpu::headless().unwrap(), &content.files, setup, SIZE).unwrap();
        studio.renderer.prepare_all(&content.creatures).unwrap();
        Self { content, studio, eye_count, start_time: 0.0 }
    }

    fn build_scene(&self, settings: Settings, direction: Vec3, time: f64) -> Scene {
        let mut scene = Marker::scene(0, direction * DISTANCE);
        let (creature, cloud) = (&self.content.creatures[0], &mut scene.clouds[0]);
        (cloud.values, cloud.clock) = (creature.defaults(), time as f32);
        cloud.world_from_formula *=
            Affine3A::from_quat(Quat::from_rotation_arc(Vec3::NEG_Z, direction));
        for &(id, value) in settings {
            cloud.values[creature.parameter(id).unwrap()] = value;
        }
        scene
    }

    /// Returns the unlimited and the limited frames. `describe_frame` gives a scene and a head.
    fn render(
        &mut self,
        frame_times: &[f64],
        describe_frame: impl Fn(&Self, f64) -> (Scene, Pose),
    ) -> (Vec<Picture>, Vec<Picture>) {
        self.start_time += 10.0 * LIMITER_HISTORY_SECONDS;
        let render_pair = |&time: &f64| {
            let (scene, head) = describe_frame(self, time);
            let eye = build_eye(head);
            let eyes = if self.eye_count == 2 { &eye.pair()[..] } else { &[eye] };
            let unlimited = self.studio.photograph(&scene, eyes, POINT_COUNT).unwrap();
            let display_time = self.start_time + time;
            (unlimited, self.studio.capture_frame(&scene, eyes, POINT_COUNT, display_time).unwrap())
        };
        frame_times.iter().map(render_pair).unzip()
    }

    fn render_ahead(
        &mut self,
        settings: Settings,
        frame_times: &[f64],
    ) -> (Vec<Picture>, Vec<Picture>) {
        self.render(frame_times, |this, time| {
            (this.build_scene(settings, Vec3::NEG_Z, time), Pose::default())
        })
    }

    /// Returns the unlimited and the limited score of a strobe in `direction`.
    fn score(
        &mut self,
        settings: Settings,
        direction: Vec3,
        frame_rate: u32,
        seconds: f64,
    ) -> [FlashScore; 2] {
        let head = Pose::looking_at(Vec3::ZERO, direction);
        let frames = self.render(&list_frame_times(frame_rate, seconds), |this, time| {
            (this.build_scene(settings, direction, time), head)
        });
        [frames.0, frames.1].map(|frames| score_frames(&frames, build_eye(head), frame_rate))
    }
}

fn build_eye(head: Pose) -> Eye {
    Eye::centred(head, FIELD_OF_VIEW, SIZE)
}

#[track_caller]
fn assert_limited([unlimited, limited]: [FlashScore; 2], case: &str) {
    println!("{case}: {unlimited:?} becomes {limited:?}");
    assert!(!unlimited.is_safe() && limited.is_safe(), "{case}: {unlimited:?}, {limited:?}");
}

#[test]
fn strobes_of_4_to_30_hertz_fail_unlimited_and_pass_limited_at_every_frame_rate() {
    let mut fixture = StrobeFixture::new(Path::Compute, 1, true);
    let kinds: [Settings; 4] = [&[], &[("red", 1.0)], &[("squares", 4.0)], &[("start", 0.9)]];
    for frame_rate in FRAME_RATES {
        // At 30 frames a second, 30 Hz would be a still picture.
        let highest_hertz = if frame_rate == 30 { 25.0 } else { 30.0 };
        for (kind, hertz) in
            kinds.iter().flat_map(|kind| [4.0, 11.0, highest_hertz].map(|hertz| (kind, hertz)))
        {
            let settings = [*kind, &[("hertz", hertz)]].concat();
            let seconds = if *kind == kinds[3] { 2.1 } else { 1.2 };
            let scores = fixture.score(&settings, Vec3::NEG_Z, frame_rate, seconds);
            assert_limited(scores, &format!("{settings:?} at {frame_rate}"));
        }
    }
}

fn assert_random_strobes_pass(seeds: &[u64]) {
    let mut fixture = StrobeFixture::new(Path::Compute, 1, true);
    let (mut unsafe_count, mut failures) = (0, Vec::new());
    for seed in seeds.iter().copied() {
        let mut rng = fastrand::Rng::with_seed(seed);
        // Each setting keeps its plain value in about half of the strobes.
        let mut choose = |plain: f32, low: f32, high: f32| {
            if rng.bool() { plain } else { low + (high - low) * rng.f32() }
        };
        let settings = [
            ("hertz", choose(4.0, 3.3, 30.0)),
            ("red", choose(0.0, 0.7, 1.3).min(1.0)),
            ("duty", choose(0.5, 0.15, 0.85)),
            ("sine", choose(0.0, 0.0, 1.0)),
            ("peak", choose(2.0, 0.15, 1.0)),
            ("trough", choose(0.0, 0.0, 0.8)),
            ("growth", choose(0.0, 0.0, 2.0)),
            ("radius", choose(1.0, 0.2, 0.5)),
            ("squares", choose(0.0, 1.0, 10.0)),
            ("bars", choose(0.0, 0.5, 5.0)),
        ];
        // The cube's edges and corners are where its grid is least regular.
        let directions = [Vec3::NEG_Z, Vec3::new(1.0, 0.0, -1.0), Vec3::new(-1.0, 1.0, 1.0)];
        let direction = rng.choice(directions).unwrap().normalize();
        let frame_rate = rng.choice(FRAME_RATES).unwrap();
        let [unlimited, limited] = fixture.score(&settings, direction, frame_rate, 3.0);
        unsafe_count += usize::from(!unlimited.is_safe());
        let line =
            format!("seed {seed}: {unlimited:?} becomes {limited:?}; {settings:?} at {frame_rate}");
        println!("{line}");
        failures.extend((!limited.is_safe()).then_some(line));
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(unsafe_count > seeds.len() / 2, "only {unsafe_count} strobes were unsafe");
}

#[test]
fn random_strobes_pass_limited() {
    // From 16 on, these have reds that are bright enough to clip, or dark enough to round.
    assert_random_strobes_pass(&[0, 1, 2, 3, 16, 68, 167, 195]);
}

#[test]
#[ignore = "the long form, for the figures in docs/flash-limiter.md"]
fn many_random_strobes_pass_limited() {
    assert_random_strobes_pass(&Vec::from_iter(0..200));
}

#[test]
fn both_eyes_are_limited_alike_on_both_paths() {
    for path in [Path::Compute, Path::Vertex] {
        let mut fixture = StrobeFixture::new(path, 2, true);
        let (_, limited) = fixture.render_ahead(&[], &list_frame_times(30, 1.5));
        let (left, right): (Vec<_>, Vec<_>) =
            limited.iter().map(|frame| frame.halves().into()).unzip();
        for frames in [&left, &right] {
            assert!(score_frames(frames, build_eye(Pose::default()), 30).is_safe(), "{path:?}");
        }
        for (left, right) in left.iter().zip(&right) {
            let (left, right) = (left.total_light(), right.total_light());
            assert!((left - right).abs() <= 0.03 * left, "{path:?}: {left}, {right}");
        }
    }
}

#[test]
fn a_flashing_panel_of_the_room_is_limited() {
    let mut fixture = StrobeFixture::new(Path::Compute, 1, false);
    let frames = fixture.render(&list_frame_times(30, 1.5), |_, time| {
        let mut scene = Scene::default();
        scene.room.panels.push(Shape {
            world_from_shape: Affine3A::from_translation(Vec3::NEG_Z),
            figure: Figure::disc(0.1),
            colour: Vec3::splat((5.0 * time).fract().round() as f32).extend(1.0),
        });
        (scene, Pose::default())
    });
    let scores =
        [frames.0, frames.1].map(|frames| score_frames(&frames, build_eye(Pose::default()), 30));
    assert_limited(scores, "a panel");
}

#[test]
fn slow_small_and_faint_flashes_are_left_alone() {
    let mut fixture = StrobeFixture::new(Path::Compute, 1, true);
    let cases: [Settings; 3] = [&[("hertz", 2.0)], &[("radius", 0.12)], &[("peak", 0.08)]];
    for settings in cases {
        let (unlimited, limited) = fixture.render_ahead(settings, &list_frame_times(30, 2.0));
        let is_same =
            unlimited.iter().zip(&limited).all(|(first, second)| first.pixels == second.pixels);
        assert!(is_same, "{settings:?}");
    }
}

#[test]
fn a_limited_strobe_is_steady_leaves_no_ghost_and_is_released() {
    let mut fixture = StrobeFixture::new(Path::Compute, 1, true);
    let (unlimited, limited) = fixture.render(&list_frame_times(30, 4.5), |this, time| {
        let settings: Settings = match time {
            ..3.0 => &[("trough", 0.4), ("hertz", 4.0)],
            ..3.1 => &[("peak", 0.0)],
            _ => &[("duty", 1.0)],
        };
        (this.build_scene(settings, Vec3::NEG_Z, time), Pose::default())
    });
    let measure_center =
        |frame: &Picture| frame.crop(SIZE / 2 - 8, UVec2::splat(16)).total_light() / 768.0;
    let trough = measure_center(&unlimited[0]);
    for light in limited[30..90].iter().map(measure_center) {
        assert!((0.8 * trough..trough + 0.1).contains(&light), "{light} against {trough}");
    }
    assert_eq!(limited[91].total_light(), 0.0);
    assert!(limited.last().unwrap().difference(unlimited.last().unwrap()) < 0.005);
}

#[test]
fn turning_the_head_across_a_still_pattern_does_not_engage_the_limiter() {
    let mut fixture = StrobeFixture::new(Path::Compute, 1, true);
    let (unlimited, limited) = fixture.render(&list_frame_times(72, 2.0), |this, time| {
        let rotation = Quat::from_rotation_y(0.15 * (12.0 * time as f32).sin());
        let scene = this.build_scene(&[("hertz", 0.0), ("squares", 6.0)], Vec3::NEG_Z, time);
        (scene, Pose { rotation, ..Pose::default() })
    });
    assert!(!score_frames(&unlimited, build_eye(Pose::default()), 72).is_safe());
    let differences = Vec::from_iter(
        unlimited.iter().zip(&limited).map(|(first, second)| first.difference(second)),
    );
    assert!(differences.iter().all(|&difference| difference == 0.0), "{differences:?}");
}
