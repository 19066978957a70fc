//! What the kiosk keeps, and what it does when its disk or its console fails.

use std::{
    fs::{self, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
    thread,
};

use glam::{Quat, Vec3};
use morphospace::{event::Event, visit::Phase};

use super::{
    Kiosk, SECRET, WORDS, content, copy_fixture,
    disk::{Disk, run_in_mount_namespace},
    http,
    records::get_today,
    rows,
};
use crate::support::{
    eventually, folder,
    program::{PROGRAM, Run, morphospace, signal},
    rig::with_rig,
};

#[test]
fn switches_outlive_a_kill_and_a_file_from_the_future_is_set_aside() {
    let (content, data) = (content(), folder(&[]));
    let start = || Kiosk::start(&mut morphospace(WORDS), content.path(), data.path());
    start().act("gaze", true);
    assert_eq!(start().status()["settings"]["gaze"], true);

    let future = r#"{"format": 2, "gaze": true}"#;
    fs::write(data.path().join("switches.json"), future).unwrap();
    assert_eq!(start().status()["settings"]["gaze"], false);
    assert_eq!(fs::read_to_string(data.path().join("switches.unreadable")).unwrap(), future);
    let file = data.path().join("kiosk.lock");
    morphospace("kiosk --data").arg(file).fails_saying(&["cannot keep records", "--data"]);
}

#[test]
fn the_log_rotates() {
    let full = ("logs/morphospace_rCURRENT.log", &"old\n".repeat(300_000) as &dyn AsRef<[u8]>);
    let (content, data) = (content(), folder(&[full]));
    let mut kiosk = Kiosk::start(&mut morphospace(WORDS), content.path(), data.path());
    kiosk.program.until_xr("waiting");
    kiosk.program.stop();
    let current = fs::read_to_string(data.path().join(full.0)).unwrap();
    assert!(current.contains("exhibit is process") && !current.contains("old\n"));
    assert_eq!(fs::read_dir(data.path().join("logs")).unwrap().count(), 2);
}

#[test]
fn a_deleted_data_directory_is_reported_and_made_again() {
    let (content, data) = (content(), folder(&[]));
    let data = data.path().join("data");
    let mut kiosk = Kiosk::start(&mut morphospace(WORDS), content.path(), &data);
    kiosk.program.until_xr("waiting");
    kiosk.act("calm", true);
    // The supervisor is frozen so that it does not race with the deletion.
    signal(kiosk.program.id(), "STOP");
    fs::remove_dir_all(&data).unwrap();
    signal(kiosk.program.id(), "CONT");
    kiosk.restart_exhibit();
    kiosk.wait_for_fault("storage", true);
    assert!(kiosk.fault("storage").unwrap()["text"].as_str().unwrap().contains("vanished"));
    morphospace("kiosk --data").arg(&data).fails_saying(&["already running"]);
    kiosk.program.stop();

    assert_eq!(rows(&data, "restarts")[0]["cause"], "crashed");
    let log = fs::read_to_string(data.join("logs/morphospace_rCURRENT.log")).unwrap();
    assert!(log.contains("vanished") && data.join("last-good-v1/config/kiosk.ron").exists());
    let kiosk = Kiosk::start(&mut morphospace(WORDS), content.path(), &data);
    assert_eq!(kiosk.status()["settings"]["calm"], true);
}

#[test]
fn a_data_directory_without_permission_is_a_fault_until_access_is_granted() {
    run_in_mount_namespace(|| {
        let (content, data) = (content(), copy_fixture("data"));
        fs::set_permissions(data.path(), Permissions::from_mode(0o000)).unwrap();
        // Without its capabilities root is refused as any other user is.
        let mut command = Command::new("setpriv");
        command.args(["--bounding-set=-all", "--inh-caps=-all", PROGRAM]).args(WORDS.split(' '));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("XR_RUNTIME_JSON", "none");
        let mut kiosk = Kiosk::start(&mut command, content.path(), data.path());
        kiosk.program.until_xr("waiting");
        assert!(kiosk.fault("storage").is_some());
        assert_eq!(kiosk.act("seated", true)["has_room"], false);

        fs::set_permissions(data.path(), Permissions::from_mode(0o700)).unwrap();
        kiosk.wait_for_fault("storage", false);
        let status = kiosk.status();
        assert!(status["has_room"] == true && status["settings"]["seated"] == true, "{status}");
        assert_eq!(rows(data.path(), "restarts").len(), 3);
    });
}

#[test]
fn a_blocked_console_and_a_blocked_disk_stop_neither_the_page_nor_restarts() {
    let (content, data) = (content(), folder(&[]));
    let (_reader, writer) = io::pipe().unwrap();
    let mut filler = writer.try_clone().unwrap();
    thread::spawn(move || filler.write_all(&vec![b'x'; 4 << 20]));
    let mut command = morphospace(WORDS);
    command.arg("--content").arg(content.path()).arg("--data").arg(data.path());
    let mut child = command.stdout(Stdio::null()).stderr(writer).spawn().unwrap();
    let checks = || {
        let find_logged = |phrase: &str, index: usize| {
            eventually(phrase, || {
                let log =
                    fs::read_to_string(data.path().join("logs/morphospace_rCURRENT.log")).ok()?;
                Some(log.split(phrase).nth(index + 1)?.lines().next()?.to_owned())
            })
        };
        let address = find_logged("page is at http://", 0);
        // Opening a FIFO that has no writer blocks, as a dead network share does.
        let path = data.path().join(format!("restarts/{}.csv", get_today()));
        fs::remove_file(&path).unwrap();
        Command::new("mkfifo").arg(path).succeeds();
        signal(find_logged("exhibit is process ", 0).parse().unwrap(), "KILL");
        find_logged("exhibit is process ", 1);
        let secret = format!("Authorization: Bearer {SECRET}");
        eventually("the fault", || {
            let (_, status) = http::request(&address, "GET /status", &[&secret], "");
            status.contains("does not respond").then_some(())
        });
    };
    let outcome = thread::scope(|scope| scope.spawn(checks).join());
    signal(child.id(), if outcome.is_ok() { "TERM" } else { "KILL" });
    let exit_status = eventually("it to stop", || child.try_wait().unwrap());
    assert!(outcome.is_ok() && exit_status.success());
    child.wait().unwrap();
}

#[test]
fn on_a_full_disk_a_visit_waits_through_the_death_of_the_exhibit() {
    with_rig(|mut rig| {
        let (content, disk) = (content(), Disk::mount(64));
        let data = disk.get_path();
        disk.fill();
        let mut command = rig.morphospace(WORDS);
        let mut kiosk = Kiosk::start(command.env_remove("DISPLAY"), content.path(), data);
        kiosk.until_phase(Phase::Welcome);
        kiosk.act("next_visitor", ());
        kiosk.until_phase(Phase::Attract);
        signal(kiosk.exhibit(), "KILL");
        kiosk.program.until_xr("lost");
        let waiting_count = kiosk.status()["visits"].as_array().unwrap().len();
        kiosk.until_phase(Phase::Welcome);
        assert!(waiting_count > 0 && kiosk.fault("storage").is_some());
        assert!(rows(data, "visits").is_empty());

        disk.free_space();
        kiosk.wait_for_fault("storage", false);
        assert_eq!(rows(data, "visits").len(), waiting_count);
        let dial = kiosk.program.until_state().controls.remove(0);
        let facing = Quat::from_rotation_arc(Vec3::Z, dial.axis);
        (rig.right.has_controller, rig.right.pose.position) = (true, dial.position);
        for (trigger, twist) in [(0.0, 0.0), (1.0, 0.0), (1.0, 0.3), (1.0, 0.6), (0.0, 0.6)] {
            (rig.right.trigger, rig.right.pose.rotation) =
                (trigger, facing * Quat::from_rotation_z(twist));
            rig.send();
            kiosk.draws(20);
        }
        kiosk.program.until_event(Event::FirstDial);
        // The runtime stays focused: only the stillness tells that the headset is on a table.
        rig.head.position.y = 0.7;
        rig.send();
        kiosk.until_phase(Phase::Attract);
        kiosk.program.stop();

        let visits = rows(data, "visits");
        let columns = "creatures dial_turned format language missed_frames presets seconds start";
        assert!(
            visits.len() == waiting_count + 1 && visits[0].keys().eq(columns.split(' ')),
            "{visits:?}"
        );
        let cells = ["format", "creatures", "dial_turned", "language"]
            .map(|column| &visits[waiting_count][column]);
        assert_eq!(cells, ["1", "fireeel", "true", "en"]);
    });
}
