//! The wall screen and its keys, on Xvfb.

use std::{thread, time::Duration};

use glam::UVec2;
use morphospace::visit::Phase;

use super::{Kiosk, WORDS, content, is_alive, logged, rows};
use crate::support::{
    eventually, folder,
    picture::Measure,
    program::{morphospace, signal},
    rig::with_rig,
    screen::Screen,
};

/// Three lit pictures, each unlike the one before.
pub fn keeps_moving(screen: &Screen) {
    let mut last = screen.picture();
    for _ in 0..3 {
        let is_new = |it: &morphospace::picture::Picture| {
            it.total_light() > 10.0 && it.difference(&last) > 0.002
        };
        last = eventually("the wall screen to move", || Some(screen.picture()).filter(is_new));
    }
}

/// Returns the id of the last wall screen's process that sent a heartbeat.
pub fn find_wall_process(kiosk: &Kiosk) -> Option<u32> {
    logged(&kiosk.program, "wall screen is process ")?.parse().ok()
}

#[track_caller]
pub fn wait_for_fault(kiosk: &Kiosk, kind: &str, is_raised: bool) {
    eventually(&format!("the {kind} fault to be {is_raised}"), || {
        (kiosk.fault(kind).is_some() == is_raised).then_some(())
    });
}

#[test]
fn a_visit_outlives_a_late_killed_or_frozen_display_and_a_frozen_supervisor() {
    with_rig(|mut rig| {
        let (content, data, mut command) = (content(), folder(&[]), rig.morphospace(WORDS));
        let start_screen = || Screen::start(UVec2::new(320, 180), Some(":77"));
        let mut kiosk = Kiosk::start(command.env("DISPLAY", ":77"), content.path(), data.path());
        // A head that stays still would end the visit.
        thread::spawn(move || {
            loop {
                rig.head.position.x = 0.02 * fastrand::f32();
                rig.send();
                thread::sleep(Duration::from_millis(200));
            }
        });
        kiosk.act("unlimited", true);
        wait_for_fault(&kiosk, "display", true);
        let screen = start_screen();
        wait_for_fault(&kiosk, "display", false);
        keeps_moving(&screen);
        kiosk.until_phase(Phase::Welcome);

        signal(screen.id(), "KILL");
        drop(screen);
        wait_for_fault(&kiosk, "display", true);
        kiosk.draws(3);
        let screen = start_screen();
        wait_for_fault(&kiosk, "display", false);
        keeps_moving(&screen);

        let processes = [kiosk.exhibit(), find_wall_process(&kiosk).unwrap()];
        signal(kiosk.program.id(), "STOP");
        thread::sleep(Duration::from_secs(17));
        keeps_moving(&screen);
        signal(kiosk.program.id(), "CONT");
        kiosk.draws(3);
        keeps_moving(&screen);
        assert!(processes.into_iter().all(is_alive), "{}", kiosk.program.log());
        assert_eq!(kiosk.status()["progress"]["phase"], "explore");

        signal(screen.id(), "STOP");
        kiosk.draws(3);
        signal(kiosk.program.id(), "TERM");
        kiosk.program.wait_for_success();
        eventually("its children to end", || (!processes.into_iter().any(is_alive)).then_some(()));
        let (visits, restarts) = (rows(data.path(), "visits"), rows(data.path(), "restarts"));
        assert_eq!(visits.len(), 1, "{visits:?}");
        let causes = Vec::from_iter(restarts.iter().map(|row| row["cause"].as_str()));
        assert_eq!(causes, ["started", "stopped"], "{}", kiosk.program.log());
    });
}

#[test]
fn with_no_headset_it_tours_shows_the_fault_and_obeys_its_keys() {
    let size = UVec2::new(640, 360);
    let (content, data, screen) = (content(), folder(&[]), Screen::new(size));
    let mut command = morphospace(WORDS);
    let mut kiosk = Kiosk::start(command.env("DISPLAY", &screen.name), content.path(), data.path());
    kiosk.program.until_xr("waiting");
    keeps_moving(&screen);
    let window = screen.xdotool("search --name Morphospace");
    assert!(screen.xdotool(&format!("getwindowgeometry {window}")).contains("640x360"));
    let bottom = || screen.picture().crop(UVec2::new(0, size.y - 20), size.with_y(20));
    eventually("amber words", || bottom().centroid(|light| light.x > 0.1 + 3.0 * light.z));

    screen.xdotool(&format!("windowfocus --sync {window}"));
    screen.xdotool("key Escape c s g u o");
    let status = eventually("the keys", || Some(kiosk.status()).filter(|it| it["closed"] == true));
    assert!(["calm", "seated", "gaze"].iter().all(|it| status["settings"][it] == true));
    assert_eq!(status["unlimited"], true);

    // X's key codes for the positions of C, Control and Q.
    for (layout, expected_calm) in [("ru", false), ("gr", true)] {
        screen.set_keyboard_layout(layout);
        screen.xdotool("key 54");
        eventually(layout, || (kiosk.status()["settings"]["calm"] == expected_calm).then_some(()));
    }
    screen.xdotool("key 37+24");
    kiosk.program.wait_for_success();
}
