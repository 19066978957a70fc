//! A year of visitors doing anything at all, through the pure core.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Quat, Vec3};
use morphospace::{
    content::{Action, Content},
    event::{ControlState, Event},
    exhibit::Exhibit,
    input::{Controller, HandInput, Input, Pose},
    survey::Sample,
    visit::{Order, Phase},
};

use super::visits::RULES;
use crate::support::content;

const YEAR: f64 = 365.0 * 86_400.0;
/// The longest that the exhibit takes whole.
const FRAME: f64 = 0.25;
const ACTIONS: [Action; 10] = {
    use Action::*;
    [
        NextPreset,
        PreviousAnimal,
        NextCreature,
        Pause,
        Mutate,
        Reset,
        Undo,
        Turn,
        Enlarge,
        NextLanguage,
    ]
};

struct Museum {
    exhibit: Exhibit,
    rng: Rng,
    t: f64,
    controls: Vec<ControlState>,
    visits: u32,
    dial_visits: u32,
    farewells: u32,
    frames: u64,
}

impl Museum {
    fn new(content: Content) -> Self {
        let mut exhibit = Exhibit::new(Arc::new(content), 0, None);
        exhibit.update(Input { staff: vec![Order::Rules(RULES)], ..Input::default() });
        let (rng, controls) = (Rng::with_seed(5), Vec::new());
        Self { exhibit, rng, t: 0.0, controls, visits: 0, dial_visits: 0, farewells: 0, frames: 0 }
    }

    fn step(&mut self, seconds: f64, input: Input) {
        (self.t, self.frames) = (self.t + seconds, self.frames + 1);
        for event in self.exhibit.update(Input { t: self.t, ..input }) {
            match event {
                Event::State(state) => self.controls = state.controls,
                Event::FirstDial => self.dial_visits += 1,
                Event::Visit(it) if it.phase == Phase::Welcome => self.visits += 1,
                Event::Visit(it) if it.phase == Phase::Farewell => self.farewells += 1,
                Event::Value { value, .. } => assert!(value.is_finite()),
                _ => {}
            }
        }
    }

    /// Most are short, and some stay until they are told to go.
    fn visit(&mut self, gap: f64) {
        let mut rng = self.rng.fork();
        let eyes = Vec3::new(0.0, 1.0 + 0.9 * rng.f32(), 1.8);
        let mut hands = [Controller::default(); 2];
        for _ in 0..((3.0 + 250.0 * rng.f64().powi(6)) / FRAME) as u32 {
            let mut near = |at: Vec3, reach: f32| {
                at + reach * (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5)
            };
            let head = Pose::looking_at(near(eyes, 0.05), near(Vec3::Y, 3.0));
            let anywhere = near(eyes, 3.0);
            for hand in &mut hands {
                if rng.u8(..8) == 0 {
                    let control = rng.choice(&self.controls).filter(|_| rng.u8(..4) > 0);
                    let position = control.map_or(anywhere, |it| it.position);
                    let facing = control
                        .map_or(Quat::IDENTITY, |it| Quat::from_rotation_arc(Vec3::Z, it.axis));
                    *hand = Controller {
                        aim: Pose { position, rotation: facing },
                        ..Controller::default()
                    };
                } else {
                    hand.aim.rotation *= Quat::from_rotation_z(rng.f32() - 0.5);
                    (hand.trigger, hand.primary) = (rng.f32().powf(0.2), rng.u8(..40) == 0);
                }
                hand.grip = hand.aim;
            }
            let [left, right] = hands.map(|it| {
                (rng.u8(..30) > 0).then_some(HandInput { controller: Some(it), joints: None })
            });
            let actions = Vec::from_iter(rng.choice(ACTIONS).filter(|_| rng.u8(..20) == 0));
            let orders = [Order::Extend, Order::Pause(true), Order::Pause(false), Order::Mark];
            let staff = Vec::from_iter(rng.choice(orders).filter(|_| rng.u16(..2000) == 0));
            self.step(
                FRAME,
                Input { head: Some(head), left, right, actions, staff, ..Input::default() },
            );
        }
        self.step(gap, Input { absent: true, ..Input::default() });
    }

    /// The least and the greatest step of the clock that the GPU is given, as parts of the true step.
    fn steadiness(&mut self) -> [f32; 2] {
        let creature = &self.exhibit.content().creatures[0];
        let period = creature.clock.period as f32;
        let step = (creature.clock.speed * creature.rate(&creature.defaults()) / 90.0) as f32;
        let ball = [Vec3::ONE, Vec3::NEG_ONE].map(|position| Sample { position, light: Vec3::ONE });
        let clocks = Vec::from_iter((0..60 * 90).map(|frame| {
            let head = Pose::looking_at(Vec3::new(0.01 * (frame % 2) as f32, 1.6, 1.8), Vec3::Y);
            self.step(1.0 / 90.0, Input { head: Some(head), ..Input::default() });
            for question in self.exhibit.questions().iter().filter(|it| it.affects_events) {
                self.exhibit.answer(question, &ball);
            }
            self.exhibit.scene(1000).clouds.iter().find(|cloud| cloud.creature == 0).unwrap().clock
        }));
        self.step(20.0, Input { absent: true, ..Input::default() });
        let steps = clocks[1..].windows(2).map(|it| (it[1] - it[0]).rem_euclid(period) / step);
        steps.fold([f32::MAX, 0.0], |[least, most], it| [least.min(it), most.max(it)])
    }
}

fn a_year_of(visits: u32) {
    let (mut museum, gap) = (Museum::new(content()), YEAR / f64::from(visits));
    let first = museum.steadiness();
    (0..20).for_each(|_| museum.visit(gap));
    let heap = allocation_counter::measure(|| (0..visits).for_each(|_| museum.visit(gap)));
    let last = museum.steadiness();
    let Museum { t, frames, dial_visits, farewells, .. } = museum;
    println!(
        "{} visits ({dial_visits} with a dial, {farewells} farewells), {frames} frames, {:.0} days\n\
        the heap grew by {} bytes, and by {} at its peak\nsteps: {first:?} at first, {last:?} at last",
        museum.visits,
        t / 86_400.0,
        heap.bytes_current,
        heap.bytes_max,
    );
    assert!(t > YEAR && museum.visits >= visits && dial_visits > visits / 10 && farewells > 0);
    assert!(heap.bytes_current < 2_000 && heap.bytes_max < 200_000);
    assert!(first.into_iter().chain(last).all(|step| (step - 1.0).abs() < 0.002));
}

#[test]
fn a_year_of_a_few_visits_ends_as_it_began() {
    a_year_of(400);
}

#[test]
#[ignore = "takes minutes"]
fn a_year_of_44000_visits_ends_as_it_began() {
    a_year_of(44_000);
}
