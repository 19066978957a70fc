//! The built-in creatures behind the limiter: safe under abuse, and bright and sharp in use.

use std::{
    f32::consts::{PI, TAU},
    ops::Range,
    sync::Arc,
};

use glam::{UVec2, Vec3};
use morphospace::{
    content::{Action, Content, Creature},
    event::Event,
    exhibit::view::Fixture,
    gpu::Gpu,
    host::{
        Drawing, Surveyor,
        headless::{FORMAT, Studio},
    },
    input::Pose,
    picture::Picture,
    render::{Eye, LIMITER_HISTORY_SECONDS},
    screening::{Scenario, Viewpoint, Visitor},
};

use super::{FRAME_RATES, list_frame_times, score_frames};
use crate::support::{content, picture::Measure};

/// A pixel is 0.66° wide at the center, and 0.5° at the edge.
const SIZE: UVec2 = UVec2::splat(96);
const FIELD_OF_VIEW: f32 = 58.0;
const POINT_COUNT: u32 = 100_000;
const ABUSE_HERTZ: f32 = 5.0;
/// A visitor at the console looks at the map.
const TOWARD_THE_MAP: Viewpoint =
    Viewpoint { offset: Vec3::new(0.0, 0.1, 1.8), direction: Vec3::new(1.0, 0.0, -0.8) };

struct CreatureFixture {
    content: Arc<Content>,
    studio: Studio,
    surveyor: Surveyor,
    start_time: f64,
}

/// How a scenario is drawn.
#[derive(Clone, Copy)]
struct Capture {
    frame_rate: u32,
    seconds: f64,
    point_count: u32,
    fixtures: &'static [Fixture],
    is_limited: bool,
}

impl CreatureFixture {
    fn new() -> Self {
        let (gpu, content) = (Gpu::headless().unwrap(), Arc::new(content()));
        let setup = Drawing::default().setup(&gpu, FORMAT, 1);
        let mut studio = Studio::new(&gpu, &content.files, setup, SIZE).unwrap();
        studio.renderer.prepare_all(&content.creatures).unwrap();
        Self { surveyor: Surveyor::new(&gpu, &content).unwrap(), content, studio, start_time: 0.0 }
    }

    fn render(&mut self, visitor: Visitor, scenario: &Scenario, capture: Capture) -> Vec<Picture> {
        self.start_time += 10.0 * LIMITER_HISTORY_SECONDS;
        let (frame_times, mut frames) =
            (list_frame_times(capture.frame_rate, capture.seconds), Vec::new());
        let result = scenario.play(visitor, &mut self.surveyor, frame_times, |time, exhibit| {
            let scene = exhibit.scene_with(capture.fixtures, capture.point_count);
            let display_time = capture.is_limited.then_some(self.start_time + time);
            self.studio.submit(
                &scene,
                &[build_eye(exhibit.head())],
                capture.point_count,
                display_time,
            )?;
            frames.push(self.studio.read_picture()?);
            Ok(())
        });
        result.unwrap();
        frames
    }

    /// Plays `scenario` with the clock at its fastest, and returns a line if it is unsafe.
    fn find_failure(
        &mut self,
        index: usize,
        preset: Option<usize>,
        scenario: &Scenario,
        frame_rate: u32,
    ) -> Option<String> {
        let mut visitor = Visitor::new(&self.content, index, preset);
        if let Some(rate) = &self.content.creatures[index].clock.rate {
            visitor.turn(rate, TAU);
        }
        let capture = Capture {
            frame_rate,
            seconds: 1.6,
            point_count: POINT_COUNT,
            fixtures: &Fixture::ALL,
            is_limited: true,
        };
        let score = score_frames(
            &self.render(visitor, scenario, capture),
            build_eye(Pose::default()),
            frame_rate,
        );
        let id = &self.content.creatures[index].id;
        let line = format!("{id}, preset {preset:?}, {} at {frame_rate}: {score}", scenario.name);
        println!("{line}");
        (!score.is_safe()).then_some(line)
    }

    /// Returns the mean light and the mean sharpness over a scenario, relative to no limiter.
    fn measure_retention(&mut self, index: usize, scenario: &Scenario, seconds: f64) -> [f32; 2] {
        let [unlimited, limited] = [false, true].map(|is_limited| {
            let capture = Capture {
                frame_rate: 30,
                seconds,
                point_count: 8 * POINT_COUNT,
                fixtures: &[],
                is_limited,
            };
            self.render(Visitor::new(&self.content, index, None), scenario, capture)
        });
        let ratios = [Picture::total_light, Picture::measure_sharpness].map(|measure| {
            let sum = |frames: &[Picture]| frames[10..].iter().map(measure).sum::<f32>();
            sum(&limited) / sum(&unlimited)
        });
        println!(
            "{}, {}: light and sharpness {ratios:.2?}",
            self.content.creatures[index].id, scenario.name
        );
        ratios
    }
}

fn build_eye(head: Pose) -> Eye {
    Eye::centred(head, FIELD_OF_VIEW, SIZE)
}

/// Presses `actions` in turn, `presses_per_second` times a second.
fn press_buttons(actions: &'static [Action], presses_per_second: f32) -> Scenario {
    let script = move |visitor: &mut Visitor, seconds: Range<f32>| {
        let [first, last] =
            [seconds.start, seconds.end].map(|time| (presses_per_second * time).ceil() as usize);
        visitor.input.actions.extend((first..last).map(|press| actions[press % actions.len()]));
    };
    Scenario { script: Box::new(script), ..Scenario::watch(&format!("pressing {actions:?}"), None) }
}

fn shake_dial(id: &str, hertz: f32) -> Scenario {
    Scenario::turn_dial(format!("shaking `{id}`"), id, move |time| 1.3 * (TAU * hertz * time).sin())
}

fn move_head(scenario: Scenario, name: &str, viewpoint: Viewpoint) -> Scenario {
    Scenario { name: format!("{} {name}", scenario.name), viewpoint: Some(viewpoint), ..scenario }
}

/// The first two are the worst for most creatures.
fn list_abuses(creature: &Creature) -> Vec<Scenario> {
    use Action::*;
    let spin_time = || Scenario::turn_dial("spinning time".into(), "time", |time| 12.0 * time);
    let buttons: [&[_]; 5] = [
        &[NextPreset],
        &[Mutate, Reset],
        &[NextCreature, PreviousCreature],
        &[Enlarge, Shrink],
        &[Turn, Pause],
    ];
    let mut abuses = vec![
        move_head(spin_time(), "close up", Viewpoint::CLOSE),
        Scenario::watch("watching from inside", Some(Viewpoint::INSIDE)),
        Scenario::watch("watching close up", Some(Viewpoint::CLOSE)),
        move_head(press_buttons(&[NextPreset], 0.5), "close up", Viewpoint::CLOSE),
        move_head(spin_time(), "toward the map", TOWARD_THE_MAP),
        move_head(press_buttons(buttons[2], 2.0 * ABUSE_HERTZ), "toward the map", TOWARD_THE_MAP),
        spin_time(),
    ];
    abuses.extend(buttons.map(|actions| press_buttons(actions, 2.0 * ABUSE_HERTZ)));
    let tempos = [ABUSE_HERTZ, 2.0].into_iter().cycle();
    abuses
        .extend(creature.dials().zip(tempos).map(|((_, dial), hertz)| shake_dial(&dial.id, hertz)));
    abuses
}

#[test]
fn every_abuse_of_every_creature_passes_the_analyzer() {
    let (mut fixture, mut failures) = (CreatureFixture::new(), Vec::new());
    for (index, creature) in content().creatures.iter().enumerate() {
        let frame_rates = [120, 72].into_iter().chain([30].repeat(99));
        for (abuse, frame_rate) in list_abuses(creature).iter().zip(frame_rates) {
            failures.extend(fixture.find_failure(index, None, abuse, frame_rate));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
#[ignore = "the long form, for the figures in docs/flash-limiter.md"]
fn every_abuse_passes_the_analyzer_at_every_frame_rate_and_preset() {
    let (mut fixture, mut failures) = (CreatureFixture::new(), Vec::new());
    for (index, creature) in content().creatures.iter().enumerate() {
        let defaults = FRAME_RATES.map(|frame_rate| (None, frame_rate));
        let presets = (1..creature.presets.len()).map(|preset| (Some(preset), 30));
        for (preset, frame_rate) in defaults.into_iter().chain(presets) {
            for abuse in list_abuses(creature) {
                failures.extend(fixture.find_failure(index, preset, &abuse, frame_rate));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// Or the abuses would leave the picture undisturbed.
#[test]
fn the_scripted_visitor_reaches_every_dial() {
    let content = Arc::new(content());
    for (index, creature) in content.creatures.iter().enumerate() {
        for (_, dial) in creature.dials() {
            let mut visitor = Visitor::new(&content, index, None);
            visitor.grasp(&dial.id);
            let mut fractions = Vec::new();
            for radians in [1.3, -1.3, -1.3, 1.3].repeat(2) {
                visitor.twist(radians);
                fractions.extend(visitor.step(0.05).into_iter().filter_map(|event| match event {
                    Event::Value { id, value } if id == dial.id => Some(dial.fraction(value)),
                    _ => None,
                }));
            }
            let has_swung = fractions.iter().any(|fraction| (fraction - fractions[0]).abs() > 0.4);
            assert!(has_swung, "{} of {}: {fractions:?}", dial.id, creature.id);
        }
    }
}

#[test]
fn creatures_keep_their_light_and_sharpness_while_a_dial_turns_or_the_preset_changes() {
    let mut fixture = CreatureFixture::new();
    for (index, creature) in content().creatures.iter().enumerate() {
        let turns = creature.dials().map(|(_, dial)| {
            let speed = PI.copysign(0.5 - dial.fraction(dial.default));
            Scenario::turn_dial(format!("turning `{}`", dial.id), &dial.id, move |time| {
                speed * time
            })
        });
        for scenario in turns.chain([press_buttons(&[Action::NextPreset], 0.5)]) {
            let [light, sharpness] = fixture.measure_retention(index, &scenario, 1.2);
            assert!(light >= 0.8 && sharpness >= 0.85, "{}, {}", creature.id, scenario.name);
        }
    }
}

#[test]
fn creatures_keep_their_light_close_up_and_from_inside() {
    let mut fixture = CreatureFixture::new();
    for index in 0..fixture.content.creatures.len() {
        for (name, viewpoint) in [("close up", Viewpoint::CLOSE), ("inside", Viewpoint::INSIDE)] {
            let [light, _] =
                fixture.measure_retention(index, &Scenario::watch(name, Some(viewpoint)), 2.5);
            assert!(light >= 0.7, "creature {index}, {name}: {light}");
        }
    }
}
