//! From a runtime that does not answer to a headset on a head, on Monado.

use std::{f32::consts::PI, fs};

use glam::{Quat, Vec3, Vec3Swizzles};
use morphospace::{event::Event, input::Pose, visit::Phase};

use crate::support::{
    eventually, folder,
    program::{Run, Running},
    rig::{Rig, with_rig},
};

const CHEST: Vec3 = Vec3::new(0.0, 1.25, 6.0);

fn hold_at_chest(rig: &mut Rig) {
    rig.head = Pose { position: CHEST, rotation: Quat::from_rotation_y(PI) };
    rig.send();
}

fn hand_over(rig: &mut Rig) {
    rig.head = Pose { position: CHEST + Vec3::new(0.0, 0.4, 0.6), rotation: Quat::IDENTITY };
    rig.send();
}

/// Waits for the room to be laid out with the creature ahead of the head.
fn wait_for_creature_ahead(rig: &Rig, program: &mut Running) {
    let (position, forward) = (rig.head.position, rig.head.forward().xz());
    program.until(|event| {
        let Event::State(state) = event else { return None };
        ((state.stage - position).xz().angle_to(forward).abs() < 0.1).then_some(())
    });
}

#[test]
fn the_show_steps_while_connecting_and_building_block_and_then_follows_a_handover() {
    with_rig(|mut rig| {
        let directory = folder(&[]);
        let trace = directory.path().join("trace.jsonl");
        let count_steps = || fs::read_to_string(&trace).unwrap().lines().count();
        let wait_for_steps = || {
            let expected = count_steps() + 10;
            eventually("more steps", || (count_steps() >= expected).then_some(()));
        };
        hold_at_chest(&mut rig);
        // Like WiVRn with no headset, a stopped Monado accepts a connection and does not answer.
        rig.signal_runtime("STOP");
        let mut command = rig.validated("run --headset --events --points 2000 --record");
        let mut program = command.arg(&trace).start();
        program.until_xr("no_headset");
        wait_for_steps();
        rig.signal_runtime("CONT");

        // This is announced when the headset is found, before the session is built.
        program.until_xr("waiting");
        rig.signal_runtime("STOP");
        wait_for_steps();
        rig.signal_runtime("CONT");

        wait_for_creature_ahead(&rig, &mut program);
        hand_over(&mut rig);
        wait_for_creature_ahead(&rig, &mut program);
        program.stop_validated();
    });
}

#[test]
fn a_kiosk_restarts_the_turn_at_a_handover_and_records_one_visit() {
    with_rig(|mut rig| {
        let data = folder(&[]);
        let is_welcome = |event: &Event| {
            matches!(event, Event::Visit(progress) if progress.phase == Phase::Welcome)
                .then_some(())
        };
        hold_at_chest(&mut rig);
        let mut command = rig.morphospace("kiosk --events --points 2000 --data");
        let mut program = command.arg(data.path()).env_remove("DISPLAY").start();
        program.until(is_welcome);
        wait_for_creature_ahead(&rig, &mut program);
        hand_over(&mut rig);
        program.until(is_welcome);
        wait_for_creature_ahead(&rig, &mut program);
        program.stop();
        let days = fs::read_dir(data.path().join("visits")).unwrap();
        let readers = days.map(|day| csv::Reader::from_path(day.unwrap().path()).unwrap());
        assert_eq!(readers.flat_map(csv::Reader::into_records).count(), 1);
    });
}
