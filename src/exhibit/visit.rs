//! A kiosk's round: attract, welcome, explore, a warning, farewell, and attract again.

use glam::{Quat, Vec2, Vec3Swizzles};

use super::{follower::approach, wearer::Wearer};
use crate::{
    event::Event,
    input::{Input, Pose},
    visit::{Order, Phase, Placement, Progress, Rules},
};

/// In seconds.
const WELCOME: f64 = 7.0;
const WARNING: f64 = 30.0;
/// A headset may go from head to head with no gap, so the farewell also ends by itself.
const FAREWELL: f64 = 15.0;
/// How long it waits for a wearer: as a rule, and while staff are busy with one.
const PATIENCE: (f64, f64) = (10.0, 120.0);
/// The least metres from the creature to a mark of the set-up.
const CLEARANCE: f32 = 0.9;
/// Notices hang still until the head has turned this many radians, or moved this many metres.
const SLACK: f32 = 0.3;

const CHIME: Event = Event::Tick { hand: None, strength: 1.0 };

#[derive(Clone, Debug, Default)]
pub struct Visit {
    pub rules: Rules,
    pub progress: Progress,
    /// Seconds in this phase.
    pub age: f64,
    /// The steps of the set-up that have been taken.
    pub marks: Vec<Vec2>,
    /// The head, without its roll, that notices hang before.
    pub reader: Pose,
    /// From 0, when a notice has the visitor's attention, to 1.
    pub light: f32,
    pub has_turned_a_dial: bool,
    pub events: Vec<Event>,
    /// Whether the exhibit must be reset for somebody new.
    pub is_spent: bool,
    wearer: Wearer,
    head: Pose,
    is_following: bool,
    is_stage_lost: bool,
    /// Seconds since the last sign of life.
    away: f64,
}

impl Visit {
    pub fn obey(&mut self, order: Order) {
        let Progress { phase, left, .. } = self.progress;
        match order {
            Order::Rules(rules) => {
                if rules.turn != self.rules.turn && phase.is_visit() {
                    self.progress.left = rules.turn;
                }
                self.rules = rules;
            }
            Order::NextVisitor if phase.is_visit() => self.enter(Phase::Attract),
            Order::Extend => self.progress.left = left.map(|left| left + self.rules.extension),
            Order::Pause(paused) if phase.is_turn() => {
                (self.progress.paused, self.away) = (paused, 0.0)
            }
            Order::SetUp(true) => self.enter(Phase::SetUp),
            Order::SetUp(false) if phase == Phase::SetUp => self.enter(Phase::Attract),
            Order::Mark if phase == Phase::SetUp && !self.is_stage_lost => self.mark(),
            Order::NextVisitor | Order::Pause(_) | Order::SetUp(_) | Order::Mark => {}
        }
    }

    /// `elapsed` is by the clock, however slow the frames.
    pub fn update(&mut self, input: &Input, elapsed: f64) {
        input.origin_changes.iter().for_each(|&origin| self.move_origin(origin));
        (self.head, self.is_stage_lost) = (input.head.unwrap_or(self.head), input.stage_lost);
        let is_alive = self.wearer.is_alive(input);
        (self.age, self.away) = (self.age + elapsed, self.away + elapsed);
        if is_alive {
            self.progress.seconds += if self.progress.phase.is_visit() { self.away } else { 0.0 };
            self.away = 0.0;
        }
        if !self.progress.paused {
            self.progress.left = self.progress.left.map(|left| (left - elapsed).max(0.0));
        }
        let next = self.next_phase(is_alive, input.absent);
        if next != self.progress.phase {
            self.enter(next);
        }

        self.follow_head(elapsed as f32);
        self.light += (f32::from(self.is_open()) - self.light) * approach(elapsed as f32, 0.5);
    }

    /// Whether the visitor may work the exhibit.
    pub fn is_open(&self) -> bool {
        self.progress.phase.is_turn() && !self.progress.paused
    }

    /// The room set-up, if it is valid in the space of the last input.
    pub fn get_placement(&self) -> Option<Placement> {
        self.rules.placement.filter(|placement| !placement.stale && !self.is_stage_lost)
    }

    /// Starts the turn again from its welcome, without ending the visit.
    pub fn restart_turn(&mut self) {
        self.progress = Progress::default();
        self.enter(Phase::Welcome);
    }

    /// Keeps the marks where they are in the room. `origin` is the new one, in the previous space.
    fn move_origin(&mut self, origin: Option<Pose>) {
        let previous = self.rules.placement;
        if let Some(origin) = origin {
            let current_from_previous = origin.world_from_local().inverse();
            let marks = self.rules.placement.iter_mut();
            let marks = marks.flat_map(|Placement { centre, entrance, .. }| [centre, entrance]);
            for mark in marks.chain(&mut self.marks) {
                *mark = current_from_previous.transform_point3(mark.extend(0.0).xzy()).xz();
            }
        } else {
            self.marks.clear();
            self.rules.placement = previous.map(|placement| Placement { stale: true, ..placement });
        }
        let changed = self.rules.placement.filter(|&placement| Some(placement) != previous);
        self.events.extend(changed.map(Event::Placed));
    }

    fn next_phase(&self, is_alive: bool, is_absent: bool) -> Phase {
        let Progress { phase, left, paused, .. } = self.progress;
        let left = left.unwrap_or(f64::INFINITY);
        let patience = if paused || phase == Phase::SetUp { PATIENCE.1 } else { PATIENCE.0 };
        match phase {
            Phase::SetUp if self.away < patience => phase,
            _ if self.rules.is_closed => Phase::Closed,
            Phase::Attract if self.wearer.has_arrived && is_alive => Phase::Welcome,
            Phase::Attract | Phase::SetUp | Phase::Closed => Phase::Attract,
            _ if self.away >= patience => Phase::Attract,
            Phase::Farewell if left == 0.0 && (is_absent || self.age >= FAREWELL) => Phase::Attract,
            _ if left == 0.0 => Phase::Farewell,
            Phase::Welcome if self.age < WELCOME => phase,
            _ if left <= WARNING => Phase::Warning,
            _ => Phase::Explore,
        }
    }

    /// The event that ends a visit tells its length.
    fn enter(&mut self, phase: Phase) {
        (self.progress.phase, self.age) = (phase, 0.0);
        if phase == Phase::Welcome {
            (self.progress.left, self.reader) = (self.rules.turn, level(self.head));
        }
        self.events.push(Event::Visit(self.progress));
        if matches!(phase, Phase::Warning | Phase::Farewell) {
            self.events.push(CHIME);
        }
        if !phase.is_visit() {
            self.progress = Progress { phase, ..Progress::default() };
            (self.is_spent, self.has_turned_a_dial, self.away) = (true, false, 0.0);
            self.marks.clear();
            self.wearer.forget();
        }
    }

    /// The centre, the nearest edge, then the entrance.
    fn mark(&mut self) {
        let here = self.head.position.xz();
        if self.marks.first().is_some_and(|centre| centre.distance(here) < CLEARANCE) {
            return;
        }
        self.marks.push(here);
        self.events.push(CHIME);
        if let [centre, edge, entrance] = self.marks[..] {
            let placement =
                Placement { centre, clearance: centre.distance(edge), entrance, stale: false };
            self.rules.placement = Some(placement);
            self.events.push(Event::Placed(placement));
            self.enter(Phase::Attract);
        }
    }

    fn follow_head(&mut self, dt: f32) {
        let (from, to) = (self.reader, level(self.head));
        let gap = from.rotation.angle_between(to.rotation).max(from.position.distance(to.position));
        self.is_following = gap > if self.is_following { 0.1 * SLACK } else { SLACK };
        let amount = if self.is_following { approach(dt, 0.35) } else { 0.0 };
        self.reader = Pose {
            position: from.position.lerp(to.position, amount),
            rotation: from.rotation.slerp(to.rotation, amount).normalize(),
        };
    }
}

fn level(head: Pose) -> Pose {
    let pitch = Quat::from_rotation_x(head.forward().y.clamp(-1.0, 1.0).asin());
    Pose { rotation: Quat::from_rotation_y(head.yaw()) * pitch, ..head }
}
