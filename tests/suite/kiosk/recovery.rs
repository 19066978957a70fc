//! The kiosk comes back by itself, and does not grow. The long forms print the figures.

use std::{
    fs,
    time::{Duration, Instant},
};

use glam::{UVec2, Vec3};
use morphospace::{event::Event, visit::Phase};

use super::{
    CONFIG, Kiosk, WORDS, content, is_alive, rows,
    wall::{find_wall_process, keeps_moving, wait_for_fault},
};
use crate::support::{
    eventually, folder,
    picture::Measure,
    program::{Run, morphospace, signal},
    rig::{Rig, with_rig},
    screen::Screen,
    sound_server::SoundServer,
};

#[derive(Clone, Copy, Debug)]
struct Usage {
    megabytes: f64,
    handles: usize,
    threads: usize,
}

impl Usage {
    /// The least of a few looks, which leaves out what a frame or a request holds for a moment.
    fn of(kiosk: &Kiosk, process: u32) -> Self {
        let count = |what| fs::read_dir(format!("/proc/{process}/{what}")).unwrap().count();
        let looks = [(); 4].map(|()| {
            kiosk.draws(1);
            // Not the pages of its libraries, which the kernel takes back when it likes.
            let own =
                ["RssAnon:", "RssShmem:", "VmSwap:"].map(|key| number(process, "status", key));
            (own.iter().sum::<f64>() / 1024.0, count("fd"), count("task"))
        });
        let (megabytes, handles, threads) =
            looks.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.min(b.2))).unwrap();
        Self { megabytes, handles, threads }
    }

    /// Returns the supervisor's, the exhibit's, and the wall screen's if there is one.
    fn measure_all(kiosk: &Kiosk) -> Vec<Self> {
        let processes = [kiosk.program.id(), kiosk.exhibit()].into_iter();
        processes.chain(find_wall_process(kiosk)).map(|process| Self::of(kiosk, process)).collect()
    }
}

#[track_caller]
fn assert_flat(before: &[Usage], after: &[Usage], growth: f64) {
    let names = ["supervisor", "exhibit", "wall screen"];
    for (name, (before, after)) in names.iter().zip(before.iter().zip(after)) {
        let change = format!("{name}: from {before:.1?} to {after:.1?}");
        println!("{change}");
        assert!(after.handles <= before.handles && after.threads <= before.threads, "{change}");
        assert!(after.megabytes < before.megabytes * (1.0 + growth), "{change}");
    }
}

fn number(process: u32, file: &str, key: &str) -> f64 {
    let text = fs::read_to_string(format!("/proc/{process}/{file}")).unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix(key)).unwrap();
    line.split_whitespace().next().unwrap().parse().unwrap()
}

/// How long it is from `since` until there are frames again.
fn comes_back(kiosk: &mut Kiosk, since: Instant) -> Duration {
    kiosk.program.until_xr("focused");
    kiosk.draws(1);
    since.elapsed()
}

fn runtime() -> u32 {
    let file = format!("{}/service.pid", std::env::var("XDG_RUNTIME_DIR").unwrap());
    fs::read_to_string(file).unwrap().trim().parse().unwrap()
}

/// The next one refuses to start until every thread of this one is gone.
fn kill_runtime(rig: &Rig) {
    rig.kill_runtime();
    eventually("Monado to go", || fs::metadata(format!("/proc/{}", runtime())).err());
}

fn loses_the_runtime(kiosk: &mut Kiosk, rig: &mut Rig, meanwhile: impl FnOnce()) -> Duration {
    kill_runtime(rig);
    kiosk.program.until_xr("lost");
    meanwhile();
    rig.start_runtime();
    comes_back(kiosk, Instant::now())
}

fn survives(mut rig: Rig, runtime_kills: usize, exhibit_kills: usize) {
    // At a volume of 0 the rig's lack of a sound device is no fault.
    let content = folder(&[("config/kiosk.ron", &CONFIG), ("config/settings.ron", &"(volume: 0)")]);
    let (data, screen) = (folder(&[]), Screen::new(UVec2::new(320, 180)));
    kill_runtime(&rig);
    let mut command = rig.morphospace(WORDS);
    let mut kiosk = Kiosk::start(command.env("DISPLAY", &screen.name), content.path(), data.path());
    kiosk.program.until_xr("waiting");
    keeps_moving(&screen);
    assert!(kiosk.fault("runtime").is_some());
    rig.start_runtime();
    println!("after a late runtime: {:.1?}", comes_back(&mut kiosk, Instant::now()));
    kiosk.until_phase(Phase::Welcome);
    assert_eq!(kiosk.program.until_state().creature, "fireeel");

    let clock = || screen.picture().crop(UVec2::new(270, 0), UVec2::splat(45));
    eventually("the visitor's clock on the wall", || clock().centroid(|light| light.x > 0.2));
    // A screen that never refreshes is the slowest vsync of all.
    signal(screen.id(), "STOP");
    kiosk.draws(10);
    signal(screen.id(), "CONT");

    let (exhibit, mut before) = (kiosk.exhibit(), None);
    let losses = Vec::from_iter((0..runtime_kills).map(|_| {
        let time = loses_the_runtime(&mut kiosk, &mut rig, || keeps_moving(&screen));
        before.get_or_insert_with(|| Usage::measure_all(&kiosk));
        time
    }));
    println!("after the runtime's return: {losses:.1?}");
    assert_eq!(kiosk.exhibit(), exhibit, "a lost runtime needs no new process");
    // A few rounds are too few to tell a leak from the allocator's ups and downs.
    let growth = if runtime_kills < 10 { 0.5 } else { 0.15 };
    assert_flat(before.as_ref().unwrap(), &Usage::measure_all(&kiosk), growth);

    for name in ["KILL", "STOP"] {
        let times = Vec::from_iter((0..exhibit_kills).map(|_| {
            let (victim, since) = (kiosk.exhibit(), Instant::now());
            signal(victim, name);
            keeps_moving(&screen);
            kiosk.program.until_xr("lost");
            let time = comes_back(&mut kiosk, since);
            assert!(!is_alive(victim));
            time
        }));
        println!("after SIG{name}: {times:.1?}");
    }
    assert_flat(before.as_ref().unwrap(), &Usage::measure_all(&kiosk), growth);
    assert_eq!(kiosk.status()["faults"], serde_json::json!([]));

    kiosk.program.stop();
    let restarts = rows(data.path(), "restarts");
    let causes = ["started", "runtime_lost", "crashed", "hung", "stopped"];
    let counts = causes.map(|cause| restarts.iter().filter(|row| row["cause"] == cause).count());
    assert_eq!(counts, [1, runtime_kills, exhibit_kills, exhibit_kills, 1], "{restarts:#?}");
    assert!(!rows(data.path(), "visits").is_empty(), "the interrupted visit is recorded");
}

#[test]
fn it_survives_a_late_runtime_kills_and_a_freeze() {
    with_rig(|rig| survives(rig, 2, 1));
}

#[test]
#[ignore = "takes minutes"]
fn it_survives_twenty_runtime_kills_and_five_kills_and_freezes() {
    with_rig(|rig| survives(rig, 20, 5));
}

#[test]
#[ignore = "takes minutes"]
fn a_hundred_rebuilds_leak_nothing() {
    with_rig(|mut rig| {
        let (content, data, mut command) = (content(), folder(&[]), rig.morphospace(WORDS));
        let mut kiosk = Kiosk::start(command.env_remove("DISPLAY"), content.path(), data.path());
        comes_back(&mut kiosk, Instant::now());
        let exhibit = kiosk.exhibit();
        let [warm, last] = [10, 100].map(|rounds| {
            (0..rounds).for_each(|_| _ = loses_the_runtime(&mut kiosk, &mut rig, || ()));
            Usage::measure_all(&kiosk)
        });
        assert_eq!(kiosk.exhibit(), exhibit);
        assert_flat(&warm, &last, 0.15);
    });
}

#[test]
#[ignore = "takes 30 minutes"]
fn a_soak_of_half_an_hour_grows_by_under_five_percent() {
    with_rig(|mut rig| {
        let (content, data, screen) = (content(), folder(&[]), Screen::new(UVec2::new(320, 180)));
        let mut command = rig.morphospace(WORDS);
        let mut kiosk =
            Kiosk::start(command.env("DISPLAY", &screen.name), content.path(), data.path());
        comes_back(&mut kiosk, Instant::now());
        let (exhibit, mut rng) = (kiosk.exhibit(), fastrand::Rng::with_seed(5));
        let [warm, last] = [3, 27].map(|minutes| {
            let began = Instant::now();
            while began.elapsed().as_secs() < 60 * minutes {
                fidget(
                    &mut rig,
                    &mut rng,
                    &kiosk.program.seen,
                    began.elapsed().as_secs() % 60 < 45,
                );
                kiosk.draws(2);
                kiosk.program.news();
            }
            Usage::measure_all(&kiosk)
        });
        let visits = rows(data.path(), "visits").len();
        println!("{visits} visits, {} frames", kiosk.metric("frames_total"));
        assert!(visits >= 25 && kiosk.exhibit() == exhibit);
        assert_flat(&warm, &last, 0.05);
    });
}

/// A visitor who tries every control, or a headset on a table.
fn fidget(rig: &mut Rig, rng: &mut fastrand::Rng, seen: &[Event], is_worn: bool) {
    rig.head.position = match is_worn {
        true => Vec3::new(0.02 * rng.f32(), 1.6, 1.8),
        false => Vec3::new(0.0, 0.7, 1.8),
    };
    let state =
        seen.iter().rev().find_map(|it| if let Event::State(it) = it { Some(it) } else { None });
    let (hand, control) = (&mut rig.right, state.and_then(|state| rng.choice(&state.controls)));
    hand.has_controller = is_worn;
    hand.pose.rotation = glam::Quat::from_rotation_z(rng.f32());
    if rng.u8(..4) == 0 {
        hand.trigger = 1.0 - hand.trigger;
        hand.pose.position =
            control.filter(|_| hand.trigger == 0.0).map_or(hand.pose.position, |it| it.position);
    }
    rig.send();
}

#[test]
fn focus_goes_to_another_program_and_comes_back_in_the_same_session() {
    with_rig(|rig| {
        let (content, data, mut command) = (content(), folder(&[]), rig.validated(WORDS));
        let mut kiosk = Kiosk::start(command.env_remove("DISPLAY"), content.path(), data.path());
        kiosk.program.until_xr("focused");
        let mut other = rig.morphospace("run --headset --events --points 20000").start();
        kiosk.program.until_xr("synchronized");
        other.stop();
        comes_back(&mut kiosk, Instant::now());
        assert!(!kiosk.program.seen.contains(&Event::Xr { state: "lost".into() }));
        kiosk.program.stop_validated();
    });
}

#[test]
fn a_hung_runtime_does_not_keep_it_from_stopping_or_lose_the_visit() {
    with_rig(|rig| {
        let (content, data, mut command) = (content(), folder(&[]), rig.morphospace(WORDS));
        let mut kiosk = Kiosk::start(command.env_remove("DISPLAY"), content.path(), data.path());
        kiosk.until_phase(Phase::Welcome);
        let mut plain = rig.morphospace("run --headset --events --points 20000").start();
        plain.until_xr("focused");
        signal(runtime(), "STOP");
        let processes = [kiosk.program.id(), plain.id(), kiosk.exhibit()];
        processes[..2].iter().for_each(|&process| signal(process, "TERM"));
        eventually("them to end", || (!processes.into_iter().any(is_alive)).then_some(()));
        assert_eq!(rows(data.path(), "visits").len(), 1);
        assert!(plain.log().contains("runtime has hung"), "{}", plain.log());
    });
}

#[test]
fn a_lost_sound_server_is_a_fault_until_it_returns() {
    let (content, data, mut server) = (content(), folder(&[]), SoundServer::new());
    let mut command = morphospace(WORDS);
    let kiosk = Kiosk::start(server.route_output(&mut command), content.path(), data.path());
    wait_for_fault(&kiosk, "sound", true);
    let exhibit = kiosk.exhibit();
    server.start();
    wait_for_fault(&kiosk, "sound", false);
    server.kill();
    wait_for_fault(&kiosk, "sound", true);
    server.start();
    wait_for_fault(&kiosk, "sound", false);
    assert_eq!(kiosk.exhibit(), exhibit);
}

#[test]
fn with_no_runtime_it_waits_without_spinning_alone_and_leaves_no_orphan() {
    let (content, data) = (content(), folder(&[]));
    let mut kiosk = Kiosk::start(&mut morphospace(WORDS), content.path(), data.path());
    kiosk.program.until_xr("waiting");
    morphospace("kiosk --data").arg(data.path()).fails_saying(&["already running"]);

    // A loop that spins would use all the time that passes.
    let exhibit = kiosk.exhibit();
    let run_time = || number(exhibit, "schedstat", "") * 1e-9;
    let (before, began) = (run_time(), Instant::now());
    let naps = number(exhibit, "status", "voluntary_ctxt_switches:") + 20.0;
    eventually("naps", || {
        (number(exhibit, "status", "voluntary_ctxt_switches:") > naps).then_some(())
    });
    assert!(run_time() - before < 0.25 * began.elapsed().as_secs_f64());

    // This ends it as a runtime's EXITING does.
    signal(exhibit, "TERM");
    kiosk.program.until_xr("waiting");
    assert_eq!(rows(data.path(), "restarts")[1]["cause"], "exited");

    let exhibit = kiosk.exhibit();
    signal(exhibit, "STOP");
    drop(kiosk);
    eventually("the orphan to go", || (!is_alive(exhibit)).then_some(()));
    Kiosk::start(&mut morphospace(WORDS), content.path(), data.path()).program.until_xr("waiting");
}
