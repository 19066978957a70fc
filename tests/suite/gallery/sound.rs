//! The sound, rendered to files in `target/tmp` and measured there.

use std::{f32::consts::PI, fs, path::Path, sync::Arc};

use glam::{UVec2, Vec2, Vec3};
use morphospace::{content::Settings, screening::Visitor, sound::Synth};

use super::visit;
use crate::support::{
    content, eventually,
    program::{Run, morphospace},
    screen::Screen,
    sound_server::SoundServer,
};

const RATE: u32 = 48_000;
/// Samples in a frame of the exhibit.
const FRAME: usize = 480;

fn listen(
    name: &str,
    seconds: u32,
    visitor: &mut Visitor,
    mut act: impl FnMut(&mut Visitor, usize),
) -> Vec<Vec2> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.wav"));
    let sample_format = hound::SampleFormat::Float;
    let spec =
        hound::WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 32, sample_format };
    let (mut file, mut synth) = (hound::WavWriter::create(&path, spec).unwrap(), Synth::new(RATE));
    for frame in 0..(seconds * RATE) as usize / FRAME {
        act(visitor, frame);
        let events = visitor.step(FRAME as f64 / f64::from(RATE));
        synth.follow(visitor.exhibit.tone(), &events);
        let samples = (0..FRAME).flat_map(|_| synth.sample().to_array());
        samples.for_each(|sample| file.write_sample(sample).unwrap());
    }
    file.finalize().unwrap();
    let samples = hound::WavReader::open(path).unwrap().into_samples().map(Result::unwrap);
    Vec::from_iter(samples).chunks(2).map(Vec2::from_slice).collect()
}

fn loudness(sound: &[Vec2]) -> Vec2 {
    (sound.iter().map(|it| it * it).sum::<Vec2>() / sound.len() as f32).map(f32::sqrt)
}

/// The rate at which the loudness swells most, in hertz.
fn swell(sound: &[Vec2]) -> f32 {
    let levels = Vec::from_iter(sound.chunks(RATE as usize / 20).map(|it| loudness(it).x));
    let mean = levels.iter().sum::<f32>() / levels.len() as f32;
    let strength = |hertz: &f32| {
        let turned = |(i, level)| (level - mean) * Vec2::from_angle(i as f32 * hertz * PI / 10.0);
        levels.iter().copied().enumerate().map(turned).sum::<Vec2>().length()
    };
    (10..300)
        .map(|it| it as f32 / 100.0)
        .max_by(|a, b| strength(a).total_cmp(&strength(b)))
        .unwrap()
}

#[test]
fn the_voice_follows_the_pulse() {
    for radians in [0.0, 0.8, 6.0] {
        let mut visitor = visit("jellyfish");
        visitor.turn("pulse", radians);
        let hertz = super::state(&visitor).values["pulse"] / PI;
        let heard = swell(&listen("pulse", 12, &mut visitor, |_, _| {}));
        assert!((heard / hertz - 1.0).abs() < 0.05, "{heard} Hz, for a pulse of {hertz} Hz");
    }
}

#[test]
fn nothing_clips_or_cracks_at_full_volume() {
    let content = Arc::new(content());
    for (index, creature) in content.creatures.iter().enumerate() {
        let mut visitor = Visitor::new(&content, index, None);
        visitor.input.settings = Some(Settings { volume: 1.0, ..Settings::default() });
        visitor.grasp(&creature.parameters[0].id);
        visitor.input.head.as_mut().unwrap().position = Vec3::new(0.9, 1.5, 0.0);
        let shake = |it: &mut Visitor, frame: usize| it.twist(0.4 * (frame as f32 / 8.0).sin());
        let sound = listen(&creature.id, 6, &mut visitor, shake);
        let peak = sound.iter().map(|it| it.abs().max_element()).fold(0.0, f32::max);
        let step = sound.windows(2).map(|it| (it[1] - it[0]).length()).fold(0.0, f32::max);
        assert!(sound.iter().all(|it| it.is_finite()));
        assert!((0.1..0.8).contains(&peak) && step < 0.1, "{}: {peak}, {step}", creature.id);
    }
}

#[test]
fn the_voice_comes_from_the_creature() {
    let hear = |eyes: Vec3, target: Vec3| {
        let mut visitor = visit("fireeel");
        visitor.input.head.as_mut().unwrap().position = eyes;
        visitor.look_at(eyes + target);
        loudness(&listen("placed", 2, &mut visitor, |_, _| {}))
    };
    let (left, right) = (hear(Visitor::EYES, Vec3::X), hear(Visitor::EYES, -Vec3::X));
    assert!(left.x > 2.0 * left.y && right.y > 2.0 * right.x, "{left}, {right}");
    assert!(hear(Visitor::EYES + 2.0 * Vec3::Z, Vec3::X).x < 0.6 * left.x);
}

#[test]
fn dials_and_buttons_tick() {
    let hear = |control: &str, twist: f32, trigger: f32| {
        let mut visitor = visit("jellyfish");
        visitor.grasp(control);
        visitor.squeeze(f32::from(trigger == 0.0 || twist > 0.0));
        let sound = listen("ticks", 1, &mut visitor, |visitor, frame| {
            visitor.twist(twist);
            if frame == 50 {
                visitor.controller().trigger = 1.0;
            }
        });
        // Ticks are much higher than the voice.
        sound.windows(3).map(|it| (it[0] - 2.0 * it[1] + it[2]).length()).fold(0.0, f32::max)
    };
    let still = hear("flexibility", 0.0, 0.0);
    assert!(hear("flexibility", 0.01, 1.0) > 4.0 * still && hear("undo", 0.0, 1.0) > 4.0 * still);
}

#[test]
fn it_falls_silent_when_the_show_stops() {
    let mut synth = Synth::new(RATE);
    synth.follow(visit("wing").exhibit.tone(), &[]);
    let sound = Vec::from_iter((0..2 * RATE).map(|_| synth.sample()));
    assert!(loudness(&sound).x > 0.001 && sound.last() == Some(&Vec2::ZERO));
}

#[test]
fn sound_returns_after_a_restart_of_its_server_and_nothing_spins_meanwhile() {
    let (screen, mut server) = (Screen::new(UVec2::new(320, 240)), SoundServer::new());
    server.start();
    let mut command = morphospace("run --desktop --events --points 1000");
    let mut running = server.route_output(&mut command).env("DISPLAY", &screen.name).start();
    // The thread of a stream whose server has gone polls without a pause.
    let has_stream_thread = || {
        let threads = fs::read_dir(format!("/proc/{}/task", running.id())).unwrap().flatten();
        threads
            .filter_map(|thread| fs::read_to_string(thread.path().join("comm")).ok())
            .any(|name| name.starts_with("cpal"))
    };
    server.wait_for_sound();
    assert!(has_stream_thread());

    server.kill();
    running.wait_for_log("in silence");
    eventually("the stream to close", || (!has_stream_thread()).then_some(()));
    server.start();
    server.wait_for_sound();
    running.wait_for_log("the sound is back");
    running.stop();
}

#[test]
fn no_sound_card_is_no_error_and_no_noise() {
    let screen = Screen::new(UVec2::new(320, 240));
    let mut command = morphospace("run --desktop --events --points 1000");
    let mut running = command.env("DISPLAY", &screen.name).env("ALSA_CARD", "none").start();
    running.until_state();
    running.wait_for_log("in silence");
    running.stop();
    assert!(
        running.log().contains("in silence") && !running.log().contains("ALSA lib"),
        "{}",
        running.log()
    );
}
