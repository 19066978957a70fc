//! Visits, through the pure core.

mod handover;
mod origin;

use std::sync::Arc;

use glam::{Quat, UVec2, Vec2, Vec3, Vec3Swizzles};
use morphospace::{
    content::{Action, Content, Files, Settings},
    event::{Event, State},
    exhibit::{Exhibit, Presence, view::Glimpse},
    input::{Controller, HandInput, Input, Pose},
    render::Eye,
    visit::{Order, Phase, Progress, Rules, minutes_and_seconds},
};

use crate::support::folder;

pub const RULES: Rules =
    Rules { turn: Some(240.0), extension: 120.0, is_closed: false, placement: None };
const FRAME: f64 = 0.05;
const ADULT: Vec3 = Vec3::new(0.0, 1.7, 1.8);

#[derive(Clone, Copy)]
enum Headset {
    Worn(Vec3),
    Lying(Vec3),
    /// Its sensor, or the session's state, says that nobody is in it.
    Off,
}
use Headset::*;

struct Hall {
    exhibit: Exhibit,
    presence: Presence,
    no_presence_sensor: bool,
    /// Of the headset, in radians.
    yaw: f32,
    /// Of the next frame. All but the hands happens once.
    input: Input,
    events: Vec<Event>,
}

impl Hall {
    fn new() -> Self {
        let words = folder(&[("config/words/xx.ron", &r#"{"ui.welcome": "Hail"}"#)]);
        let content = Content::load(Files::new(Some(words.path())).unwrap()).unwrap();
        let input = Input { staff: vec![Order::Rules(RULES)], ..Input::default() };
        let exhibit = Exhibit::new(Arc::new(content), 0, None);
        let presence = Presence::default();
        Self { exhibit, presence, no_presence_sensor: true, yaw: 0.0, input, events: Vec::new() }
    }

    fn with_visitor() -> Self {
        let mut hall = Self::new();
        assert_eq!(hall.pass(10.0, Worn(ADULT)), [Phase::Welcome, Phase::Explore]);
        hall
    }

    /// Returns the phases that it enters.
    fn pass(&mut self, seconds: f64, headset: Headset) -> Vec<Phase> {
        let known = self.events.len();
        for _ in 0..(seconds / FRAME).round() as u32 {
            let t = self.input.t + FRAME;
            let position = match headset {
                // Only breathing, and only a tracker's noise.
                Worn(at) => Some(at + Vec3::Z * 0.003 * (1.5 * t).sin() as f32),
                Lying(at) => Some(at + Vec3::ONE * 0.0004 * (997.0 * t).sin() as f32),
                Off => None,
            };
            let rotation = Quat::from_rotation_y(self.yaw);
            let head = position.map(|position| Pose { position, rotation });
            let next = Input { t, right: self.input.right.clone(), ..Input::default() };
            let absent = !self.presence.update(t, head);
            self.input.no_presence_sensor = self.no_presence_sensor;
            let input = Input { t, head, absent, ..std::mem::replace(&mut self.input, next) };
            self.events.extend(self.exhibit.update(input));
        }
        let phase = |it: &Event| if let Event::Visit(it) = it { Some(it.phase) } else { None };
        self.events[known..].iter().filter_map(phase).collect()
    }

    fn order(&mut self, order: Order) -> Vec<Phase> {
        self.input.staff.push(order);
        self.pass(FRAME, Worn(self.exhibit.head().position))
    }

    fn progress(&self) -> Progress {
        self.exhibit.progress().unwrap()
    }

    fn state(&self) -> State {
        let Event::State(state) = self.exhibit.state() else { unreachable!() };
        *state
    }

    fn reads(&self, text: &str) -> bool {
        self.exhibit.scene(1000).room.labels.iter().any(|label| label.text.contains(text))
    }

    fn meddle(&mut self) {
        use Action::*;
        self.input.actions = vec![Mutate, NextCreature, NextPreset, Enlarge, Pause, NextLanguage];
        self.pass(1.0, Worn(ADULT));
    }
}

#[test]
fn a_turn_runs_from_welcome_to_farewell_and_the_next_begins() {
    let mut hall = Hall::new();
    assert_eq!(hall.pass(30.0, Off), []);
    assert_eq!(hall.pass(1.5, Worn(ADULT)), [Phase::Welcome]);
    assert!(hall.reads("Welcome") && !hall.state().controls.is_empty());
    // The visitor only watches.
    assert_eq!(hall.pass(209.0, Worn(ADULT)), [Phase::Explore]);
    assert_eq!(hall.pass(1.0, Worn(ADULT)), [Phase::Warning]);
    assert!(hall.reads("Your turn ends in 0:30"));
    assert_eq!(hall.pass(30.0, Worn(ADULT)), [Phase::Farewell]);
    assert!(hall.reads("take off the headset") && hall.state().controls.is_empty());
    assert_eq!(hall.pass(17.0, Worn(ADULT)), [Phase::Attract, Phase::Welcome]);
    assert!(hall.progress().left > Some(235.0));
}

#[test]
fn staff_extend_pause_and_lift_the_limit() {
    let mut hall = Hall::with_visitor();
    assert_eq!(hall.pass(235.0, Worn(ADULT)), [Phase::Warning, Phase::Farewell]);
    assert_eq!(hall.order(Order::Extend), [Phase::Explore]);
    assert!(hall.progress().left > Some(119.0) && !hall.state().controls.is_empty());

    hall.order(Order::Pause(true));
    let left = hall.progress().left;
    assert_eq!(hall.pass(60.0, Off), []);
    assert!(hall.progress().left == left && hall.state().paused && hall.reads("paused"));
    hall.pass(2.0, Worn(ADULT));
    hall.order(Order::Pause(false));
    assert!(hall.progress().left < left && !hall.state().paused);

    hall.order(Order::Rules(Rules { turn: None, ..RULES }));
    assert_eq!(hall.pass(600.0, Worn(ADULT)), []);
    assert_eq!(hall.order(Order::NextVisitor), [Phase::Attract]);
    assert_eq!(hall.order(Order::Rules(Rules { is_closed: true, ..RULES })), [Phase::Closed]);
    assert_eq!(hall.pass(30.0, Worn(ADULT)), []);
    assert!(hall.reads("Out of service") && hall.state().controls.is_empty());
}

#[test]
fn a_strap_adjustment_resets_nothing() {
    for meanwhile in [Off, Lying(ADULT), Worn(ADULT.with_y(0.5))] {
        let mut hall = Hall::with_visitor();
        hall.meddle();
        hall.pass(5.0, Worn(ADULT));
        let before = hall.state();
        assert_eq!([hall.pass(2.0, meanwhile), hall.pass(2.0, Worn(ADULT))], [[], []]);
        let after = hall.state();
        assert!(after.controls[0].position.distance(before.controls[0].position) < 0.01);
        assert_eq!(State { time: before.time, controls: before.controls.clone(), ..after }, before);
    }
}

#[test]
fn ten_seconds_without_a_wearer_reset_all_but_the_staffs_settings() {
    let child = ADULT.with_y(1.1);
    let (table, hook) = (Vec3::new(1.0, 0.75, 2.0), Vec3::new(1.0, 1.5, 2.0));
    for meanwhile in [Off, Lying(table), Lying(hook)] {
        let [mut hall, mut fresh] = [Hall::with_visitor(), Hall::new()];
        let settings = Settings { language: "xx".into(), seated: true, ..Settings::default() };
        (hall.input.settings, fresh.input.settings) = (Some(settings.clone()), Some(settings));
        hall.meddle();
        assert_eq!(hall.pass(8.0, meanwhile), []);
        assert_eq!(hall.pass(2.2, meanwhile), [Phase::Attract]);
        let ended = hall
            .events
            .iter()
            .rev()
            .find_map(|it| if let Event::Visit(it) = it { Some(it) } else { None });
        assert!((8.0..10.5).contains(&ended.unwrap().seconds), "the wait is no part of the visit");
        assert_eq!(hall.pass(300.0, meanwhile), []);

        fresh.input.t = hall.input.t;
        for hall in [&mut hall, &mut fresh] {
            assert_eq!(hall.pass(3.0, Worn(child)), [Phase::Welcome]);
            assert!(hall.reads("Hail"));
        }
        let (used, fresh) = (hall.state(), fresh.state());
        assert!(used.controls[0].position.distance(fresh.controls[0].position) < 0.01);
        assert!(used.stage.distance(fresh.stage) < 0.01);
        let gist = |it: State| (it.creature, it.preset, it.values, it.paused, it.size);
        assert_eq!(gist(used), gist(fresh));
    }
}

#[test]
fn onlookers_see_the_visitor_the_dial_and_the_time_left_from_a_steady_camera() {
    let mut hall = Hall::with_visitor();
    let camera = hall.exhibit.glimpse().camera;
    let (dial, eyes) = (hall.state().controls.remove(0), ADULT + Vec3::X * 0.2);
    let grip = Pose::looking_at(dial.position, dial.position - dial.axis);
    for trigger in [0.0, 1.0] {
        let controller = Some(Controller { grip, aim: grip, trigger, ..Controller::default() });
        hall.input.right = Some(HandInput { controller, joints: None });
        hall.pass(0.8, Worn(eyes));
    }
    let sent = serde_json::to_string(&hall.exhibit.glimpse()).unwrap();
    let glimpse: Glimpse = serde_json::from_str(&sent).unwrap();
    assert!(glimpse.camera.position.distance(camera.position) < 1e-5);
    let screen = UVec2::new(1920, 1080);
    let eye = Eye::centred(camera, Glimpse::FIELD_OF_VIEW, screen);
    let room = glimpse.scene(screen.as_vec2(), &[], &[]).room;
    for part in [eyes, grip.position] {
        assert!(eye.sees(part.extend(0.0)));
        assert!(room.capsules.iter().any(|it| it.ends[0].distance(part) < 0.1));
    }
    let name = &hall.exhibit.content().creatures[0].parameters[0].name;
    for text in ["Time left", &minutes_and_seconds(hall.progress().left.unwrap()), name] {
        assert!(room.labels.iter().any(|label| label.text == text), "no {text}");
    }
}

#[test]
fn a_headset_on_its_hook_at_power_on_is_no_visitor() {
    assert_eq!(Hall::new().pass(120.0, Lying(ADULT)), []);
}

#[test]
fn the_guided_set_up_places_the_exhibit_for_every_visitor() {
    let mut hall = Hall::with_visitor();
    let pull_trigger_at = |hall: &mut Hall, x, z| {
        let eyes = Vec3::new(x, 1.7, z);
        let grip = Pose { position: eyes - Vec3::Y, rotation: Quat::IDENTITY };
        for trigger in [0.0, 1.0] {
            let controller = Some(Controller { grip, aim: grip, trigger, ..Controller::default() });
            hall.input.right = Some(HandInput { controller, joints: None });
            hall.pass(1.5, Worn(eyes));
        }
    };
    assert_eq!(hall.order(Order::SetUp(true)), [Phase::SetUp]);
    assert!(hall.reads("where the creature should live"));
    pull_trigger_at(&mut hall, 2.0, -1.0);
    pull_trigger_at(&mut hall, 2.2, -1.0);
    assert!(hall.reads("nearest edge"), "so near a mark is refused");
    pull_trigger_at(&mut hall, 2.0, 0.2);
    assert!(hall.reads("where visitors put the headset on"));
    pull_trigger_at(&mut hall, 3.0, -1.0);
    let placed =
        hall.events.iter().find_map(|it| if let Event::Placed(it) = it { Some(*it) } else { None });
    assert!((placed.unwrap().clearance - 1.2).abs() < 0.01);

    let mut tomorrow = Hall::new();
    tomorrow.input.staff = vec![Order::Rules(Rules { placement: placed, ..RULES })];
    for hall in [&mut hall, &mut tomorrow] {
        hall.pass(4.0, Worn(Vec3::new(3.0, 1.7, -1.0)));
        let (State { stage, controls, .. }, centre) = (hall.state(), Vec2::new(2.0, -1.0));
        assert!(stage.xz().distance(centre) < 0.01 && !controls.is_empty());
        assert!(controls.iter().all(|it| (it.position.xz() - centre).abs().max_element() < 1.2));
    }
}
