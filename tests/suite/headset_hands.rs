//! Scripted controllers and tracked hands on Monado, with both validation layers watching.

use std::{
    f32::consts::FRAC_PI_2,
    thread,
    time::{Duration, Instant},
};

use glam::{Quat, Vec2, Vec3};
use morphospace::{
    event::{ControlState, Event, State},
    input::{Pose, Side},
};

use crate::support::{
    eventually,
    picture::Measure,
    program::{Run, Running},
    rig::{Rig, RigHand, with_rig},
};

const GRAB: Event = Event::Grab { hand: Side::Right };
const RELEASE: Event = Event::Release { hand: Side::Right };
const POINT: [f32; 5] = [1.0, 1.0, 1.0, 0.0, 0.5];

/// A visitor's right hand, and the program that sees it.
struct Visit {
    rig: Rig,
    program: Running,
    start: State,
}

impl Visit {
    fn begin(rig: Rig) -> Self {
        let options = "run --headset --events --points 2000 --creature jellyfish";
        let mut program = rig.validated(options).start();
        Self { start: program.until_state(), rig, program }
    }

    fn control(&self, id: &str) -> ControlState {
        self.start.controls.iter().find(|control| control.id == id).unwrap().clone()
    }

    fn set(&mut self, hand: RigHand) {
        self.rig.right = hand;
        self.rig.send();
    }

    /// At a person's pace, from 0 to 1.
    fn act_out(&mut self, milliseconds: u32, hand: impl Fn(f32) -> RigHand) {
        for step in 1..=milliseconds / 10 {
            self.set(hand((10 * step) as f32 / milliseconds as f32));
            thread::sleep(Duration::from_millis(10));
        }
    }

    /// Takes the dial and twists it clockwise until it has risen by a fifth. The hand stays closed.
    fn turn(&mut self, id: &str, hand: fn(Pose, bool) -> RigHand) {
        let ControlState { position, axis, .. } = self.control(id);
        let twisted =
            |part: f32| Pose { position, rotation: Quat::from_axis_angle(axis, -0.7 * part) };
        self.set(hand(twisted(0.0), true));
        self.program.until_event(GRAB);
        self.act_out(600, |part| hand(twisted(part), true));
        let enough = 1.2 * self.start.values[id];
        self.program.until(|event| {
            matches!(event, Event::Value { id: turned, value } if turned == id && *value > enough)
                .then_some(())
        });
    }

    fn until_preset(&mut self, name: &str) {
        self.program.until_event(Event::Preset { name: name.into() });
    }
}

fn controller(pose: Pose, is_closed: bool) -> RigHand {
    RigHand { pose, has_controller: true, trigger: is_closed.into(), ..RigHand::default() }
}

fn pinch(Pose { position, rotation }: Pose, is_closed: bool) -> RigHand {
    let pose = Pose { position: position - rotation * RigHand::PINCH_POINT, rotation };
    let curls = if is_closed { RigHand::PINCH } else { RigHand::OPEN };
    RigHand { pose, has_joints: true, curls, ..RigHand::default() }
}

fn at(position: Vec3) -> Pose {
    Pose { position, rotation: Quat::IDENTITY }
}

#[test]
fn a_controller_takes_over_from_a_hand_in_mid_grab_turns_a_dial_and_changes_the_preset() {
    with_rig(|rig| {
        let mut visit = Visit::begin(rig);
        visit.turn("flexibility", pinch);
        // The runtime goes on reporting the joints, and the trigger is down already.
        let both = RigHand { has_controller: true, trigger: 1.0, ..visit.rig.right };
        visit.set(both);
        visit.program.until_event(RELEASE);
        let swapped = visit.program.seen.len();
        let twisted = |part| Pose { rotation: Quat::from_rotation_z(part), ..both.pose };
        visit.act_out(400, |part| RigHand { pose: twisted(part), ..both });
        // This pause shows that a frame has seen the trigger come up.
        visit.set(RigHand { trigger: 0.0, primary: true, ..both });
        visit.program.until_event(Event::Pause { paused: true });
        assert_eq!(visit.program.seen[swapped..], [Event::Pause { paused: true }]);

        visit.turn("length", controller);
        visit.set(RigHand { trigger: 0.0, stick: Vec2::X, ..visit.rig.right });
        visit.until_preset("Moon jelly");
        visit.set(controller(at(visit.control("previous").position), true));
        visit.until_preset("Sea nettle");
        visit.program.stop_validated();
    });
}

#[test]
fn holding_an_index_controller_is_no_grab_and_its_trigger_and_a_squeeze_are() {
    with_rig(|rig| {
        let mut visit = Visit::begin(rig);
        let pose = at(visit.control("length").position);
        let held = RigHand { squeeze: 1.0, squeeze_force: 0.15, ..controller(pose, false) };
        // The pause shows that a frame has seen the controller.
        visit.set(RigHand { primary: true, ..held });
        visit.program.until_event(Event::Pause { paused: true });
        assert!(!visit.program.seen.contains(&GRAB));
        for closed in [RigHand { trigger: 1.0, ..held }, RigHand { squeeze_force: 0.45, ..held }] {
            visit.set(closed);
            visit.program.until_event(GRAB);
            visit.set(held);
            visit.program.until_event(RELEASE);
        }
        visit.program.stop_validated();
    });
}

#[test]
fn the_compositor_shows_a_sharp_creature_while_a_hand_turns_a_dial() {
    with_rig(|rig| {
        let options = "run --headset --events --points 300000 --path compute --creature shell";
        let mut program = rig.validated(options).start();
        let mut visit = Visit { start: program.until_state(), rig, program };
        let capture_stage = |rig: &Rig| {
            let [eye, _] = rig.eyes();
            eye.crop(eye.size * 3 / 10, eye.size * 4 / 10)
        };
        let ControlState { position, axis, .. } = visit.control("whorls");
        let twist = |radians: f32| {
            pinch(Pose { position, rotation: Quat::from_axis_angle(axis, -radians) }, true)
        };
        visit.set(twist(0.0));
        visit.program.until_event(GRAB);
        let before = capture_stage(&visit.rig);

        // The hand turns at 90° a second, and stops when the compositor has shown a changed body.
        let (start, mut radians) = (Instant::now(), 0.0);
        let during = eventually("a frame from the turn", || {
            radians = (FRAC_PI_2 * start.elapsed().as_secs_f32()).min(2.5);
            visit.set(twist(radians));
            Some(capture_stage(&visit.rig)).filter(|frame| frame.difference(&before) > 0.2)
        });
        visit.set(RigHand { curls: RigHand::OPEN, ..twist(radians) });
        visit.program.until_event(RELEASE);
        let state = visit.program.stop_validated();
        assert!(state.values["whorls"] > visit.start.values["whorls"] + 0.5);
        let sharpness = during.measure_sharpness() / before.measure_sharpness();
        let light = during.total_light() / before.total_light();
        println!("sharpness {sharpness}, light {light}");
        assert!(sharpness > 0.85 && light > 0.8, "sharpness {sharpness}, light {light}");
    });
}

#[test]
fn a_tracked_hand_turns_a_dial_swipes_and_sculpts() {
    with_rig(|rig| {
        let mut visit = Visit::begin(rig);
        visit.turn("length", pinch);
        visit.set(RigHand { curls: RigHand::OPEN, ..visit.rig.right });
        visit.program.until_event(RELEASE);

        // The creature moves and may slip the fingers, as it may a visitor's, who tries again.
        let arms = visit.start.stage + Vec3::Y * 0.15;
        eventually("a sculpt", || {
            visit.set(pinch(at(arms), true));
            visit.program.until_event(GRAB);
            visit.act_out(800, |part| pinch(at(arms - Vec3::Y * 0.15 * part), true));
            visit.set(RigHand { curls: RigHand::OPEN, ..visit.rig.right });
            visit.program.until_event(RELEASE);
            let grab = visit.program.seen.rsplit(|event| *event == GRAB).next()?;
            let is_sculpt = grab.iter().any(|event| matches!(event, Event::Sculpt { .. }));
            (is_sculpt && grab.iter().any(|it| matches!(it, Event::Value { .. }))).then_some(())
        });

        // A stroke that falls between two slow frames is made again.
        let finger = |part: f32| RigHand {
            pose: at(Vec3::new(0.15 - 0.3 * part, 1.5, 1.5)),
            has_joints: true,
            curls: POINT,
            ..RigHand::default()
        };
        eventually("a swipe", || {
            visit.act_out(400, |_| finger(0.0));
            visit.act_out(500, finger);
            visit.act_out(900, |_| finger(1.0));
            let swipe = Event::Swipe { hand: Side::Right, direction: Side::Left };
            visit.program.news().contains(&swipe).then_some(())
        });
        assert_eq!(visit.program.stop_validated().preset.as_deref(), Some("Moon jelly"));
    });
}
