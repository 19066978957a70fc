//! A headset with no presence sensor, which staff hold and then hand over.

use std::f32::consts::PI;

use super::*;

/// Staff stand with their backs to the origin, facing the visitor.
const CHEST: Vec3 = Vec3::new(0.0, 1.3, 6.0);
const OPPOSITE: Vec3 = Vec3::new(0.0, 0.0, 6.6);

impl Hall {
    fn with_headset_at(position: Vec3, is_kiosk: bool) -> Self {
        let mut hall = Self { yaw: PI, ..Self::new() };
        hall.input.staff.retain(|_| is_kiosk);
        hall.pass(4.0, Worn(position));
        hall
    }

    /// Moves the headset in `seconds`, and then rests for 2 s. Returns the phases that it enters.
    fn move_headset(&mut self, position: Vec3, yaw: f32, seconds: f64) -> Vec<Phase> {
        let (start, start_yaw) = (self.exhibit.head().position, self.yaw);
        let (frame_count, mut phases) = ((seconds / FRAME) as u32, Vec::new());
        for frame in 1..=frame_count {
            let part = frame as f32 / frame_count as f32;
            self.yaw = start_yaw + part * (yaw - start_yaw);
            phases.extend(self.pass(FRAME, Worn(start.lerp(position, part))));
        }
        [phases, self.pass(2.0, Worn(position))].concat()
    }

    /// Degrees from the head's forward direction to the creature.
    fn measure_bearing(&self) -> f32 {
        let head = self.exhibit.head();
        (self.state().stage - head.position).xz().angle_to(head.forward().xz()).abs().to_degrees()
    }
}

#[test]
fn after_a_handover_the_creature_is_ahead_and_the_turn_starts() {
    // An adult, a seated visitor and a child; from opposite, from the side and from behind.
    let wearers = [(1.7, 0.0), (1.3, 0.0), (1.05, 0.0), (1.7, PI / 2.0), (1.7, PI)];
    for (height, yaw) in wearers {
        for (is_kiosk, wait, seconds) in [(true, 0.0, 1.0), (true, 60.0, 3.0), (false, 0.0, 2.0)] {
            // A late rise with no turn is a seated visitor who stands up.
            let wait = if yaw == PI { 0.0 } else { wait };
            let mut hall = Hall::with_headset_at(CHEST, is_kiosk);
            hall.pass(wait, Worn(CHEST));
            let phases = hall.move_headset(OPPOSITE.with_y(height), yaw, seconds);
            let case = format!("{height} m, yaw {yaw}, after {wait} s, in {seconds} s");
            assert!(hall.measure_bearing() < 5.0, "{case}: {}°", hall.measure_bearing());
            assert!(!hall.state().controls.is_empty(), "{case}");
            if is_kiosk {
                assert_eq!(phases, [Phase::Welcome], "{case}");
                assert!(hall.progress().left > Some(238.0) && hall.progress().seconds < 2.0);
            }
        }
    }
}

#[test]
fn a_child_who_turns_round_crouches_or_walks_round_the_creature_keeps_the_turn() {
    let eyes = CHEST.with_y(1.1);
    let mut hall = Hall::with_headset_at(eyes, true);
    let stage = hall.state().stage;
    let path = [
        (eyes - Vec3::Z * 0.2, 0.0),
        (eyes, PI),
        (eyes.with_y(0.6), PI),
        (eyes + Vec3::Y * 0.08, PI),
        (eyes + Vec3::Z * 0.6, PI),
        (eyes + Vec3::Z * 0.4, 0.0),
        (eyes + Vec3::Z * 0.6, PI),
        (eyes + Vec3::Z * 3.0, 0.0),
    ];
    let phases = path.map(|(position, yaw)| hall.move_headset(position, yaw, 1.0));
    assert_eq!(phases.concat(), [Phase::Explore]);
    assert_eq!(hall.state().stage, stage);
}

#[test]
fn a_seated_visitor_who_stands_up_keeps_the_turn() {
    let [mut watching, mut operating] = [(); 2].map(|()| Hall::with_headset_at(CHEST, true));
    watching.pass(30.0, Worn(CHEST));
    operating.input.actions = vec![Action::NextPreset];
    operating.pass(8.0, Worn(CHEST));
    for mut hall in [watching, operating] {
        let stage = hall.state().stage;
        assert_eq!(hall.move_headset(CHEST.with_y(1.7), PI, 1.0), []);
        assert_eq!(hall.move_headset(CHEST.with_y(1.7), 0.0, 1.0), []);
        assert_eq!(hall.state().stage, stage);
    }
}

#[test]
fn with_a_presence_sensor_and_in_older_traces_no_handover_is_inferred() {
    let mut hall = Hall::with_headset_at(CHEST, true);
    let stage = hall.state().stage;
    hall.no_presence_sensor = false;
    assert_eq!(hall.move_headset(OPPOSITE.with_y(1.7), 0.0, 1.0), []);
    assert_eq!(hall.state().stage, stage);
}
