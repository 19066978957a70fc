//! The desk and the recorder on real files, in this process.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use chrono::{Local, NaiveDate};
use glam::Vec2;
use morphospace::{
    content::Content,
    event::Event,
    kiosk::{Cause, Desk, Fault, Recorder, Report, Request, SharedDesk, Store, VisitRow},
    visit::{Phase, Placement, Progress},
};

use super::{copy_fixture, rows};
use crate::support::{content, eventually, folder};

const PLACEMENT: &str = r#"{"centre": [0, 0], "clearance": 1.5, "entrance": [0, 1]}"#;
const HEADER: &str = "format,start,seconds,creatures,presets,dial_turned,language,missed_frames";

/// The supervisor's state. Dropping it is a kill, since nothing is written on the way out.
pub struct Supervisor {
    pub desk: SharedDesk,
    recorder: Recorder,
    data_directory: PathBuf,
}

impl Supervisor {
    pub fn start(data_directory: &Path) -> Self {
        static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| Arc::new(content()));
        let desk = Desk::open(CONTENT.clone()).unwrap();
        // A child that another test is forking shares the previous lock until it calls exec.
        let store = eventually("the lock", || Store::open(data_directory.into()).ok());
        let recorder = Recorder::new(store, desk.clone(), None);
        let mut supervisor = Self { desk, recorder, data_directory: data_directory.into() };
        supervisor.synchronize();
        supervisor
    }

    pub fn synchronize(&mut self) {
        self.recorder.synchronize(get_today());
    }

    fn send_event(&mut self, event: Event) {
        self.desk.lock().hear(Report::Event(event));
        self.synchronize();
    }

    pub fn finish_visit(&mut self, seconds: u64, preset: &str) {
        let progress = Progress { seconds: seconds as f64, ..Progress::default() };
        self.send_event(Event::Visit(Progress { phase: Phase::Welcome, ..Progress::default() }));
        self.send_event(Event::Preset { name: preset.into() });
        self.send_event(Event::Visit(progress));
    }

    pub fn get_visits(&mut self, date: NaiveDate) -> Vec<VisitRow> {
        self.recorder.synchronize(date);
        self.desk.lock().get_visits(date)
    }

    pub fn get_fault_kinds(&self) -> Vec<Fault> {
        self.desk.lock().status().faults.iter().map(|fault| fault.kind).collect()
    }

    pub fn get_visits_path(&self) -> PathBuf {
        self.data_directory.join(format!("visits/{}.csv", get_today()))
    }
}

pub fn get_today() -> NaiveDate {
    Local::now().date_naive()
}

pub fn encode_utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn encode_windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into()
}

/// Starts on a file of `bytes` that holds one visit, at 14:05 for 1,234 s, and appends another.
/// Returns the appended bytes.
#[track_caller]
fn append_to_saved_file(bytes: &[u8]) -> Vec<u8> {
    let data = folder(&[(&format!("visits/{}.csv", get_today()), &bytes)]);
    let mut supervisor = Supervisor::start(data.path());
    supervisor.finish_visit(7, "Méduse");
    let (visits, text) = (supervisor.get_visits(get_today()), String::from_utf8_lossy(bytes));
    let values = Vec::from_iter(visits.iter().map(|visit| (visit.seconds, visit.dial_turned)));
    assert_eq!(values, [(1234, true), (7, false)], "{text}");
    assert_eq!(visits[0].start.format("%H:%M").to_string(), "14:05", "{text}");
    assert!(visits.iter().all(|visit| visit.presets == "Méduse"), "{text}");
    assert_eq!(supervisor.get_fault_kinds(), [], "{text}");
    let new_bytes = fs::read(supervisor.get_visits_path()).unwrap();
    new_bytes.strip_prefix(bytes).expect("the saved bytes are unchanged").to_vec()
}

#[test]
fn a_file_saved_in_another_dialect_is_read_kept_and_appended_to_in_that_dialect() {
    let row = format!("1,{}T14:05:00+01:00,1234,eel,Méduse,true,en,0", get_today());
    let text = format!("{HEADER}\n{row}\n");
    let french = text.replace(',', ";").replace('\n', "\r\n").replace("true", "VRAI");
    let reordered = "Notes,Seconds,Start,Presets,Dial turned\n\"a,\nb\",1234,14:05,Méduse,1\n";
    let usual_end = ",7,fireeel,Méduse,false,en,0\n";
    let french_end = ";7;fireeel;Méduse;false;en;0\r\n";
    let cases: [(Vec<u8>, Vec<u8>); 12] = [
        (text.replace('\n', "\r").into(), usual_end.replace('\n', "\r").into()),
        (text.trim_end().into(), usual_end.into()),
        (text.replace("true", "TRUE").into(), usual_end.into()),
        (format!("\u{feff}{french}").into(), french_end.into()),
        (format!("sep=;\r\n{french};;;\r\n").into(), french_end.into()),
        (encode_windows_1252(&french), encode_windows_1252(french_end)),
        (
            encode_utf16(&text.replace(',', "\t")),
            encode_utf16("\tMéduse\tfalse\ten\t0\n")[2..].into(),
        ),
        (format!("Visits, January\n\n{text}").into(), usual_end.into()),
        (format!("{row}\n").into(), usual_end.into()),
        (format!("\"{HEADER}\"\n\"{row}\"\n").into(), usual_end.into()),
        (format!("{}\r\n{row}\n", HEADER.replace(',', ";")).into(), french_end.into()),
        (reordered.into(), ",Méduse,false,1,fireeel,en,0\n".into()),
    ];
    for (saved_bytes, expected_end) in cases {
        let appended = append_to_saved_file(&saved_bytes);
        assert!(appended.ends_with(&expected_end), "{:?}", String::from_utf8_lossy(&appended));
    }
}

#[test]
fn dates_and_numbers_are_read_as_spreadsheets_save_them() {
    for (start, seconds) in [
        ("07/01/2027 14:05", "1234,00"),
        ("1/7/27 2:05:00 PM", "1,234"),
        ("07.01.2027 14:05:00", "1.234,0"),
        ("2027-01-07 2:05 p.m.", "1\u{202f}234"),
        ("2027-01-07T14:05:00.000", "1234.0"),
        ("46394,5868055556", "1'234"),
    ] {
        let header = HEADER.replace(',', ";");
        let text = format!("{header}\n1,0;{start};{seconds};eel;Méduse;WAHR;en;0,00\n");
        append_to_saved_file(text.as_bytes());
    }
}

#[test]
fn a_new_file_starts_with_a_byte_order_mark() {
    let data = folder(&[]);
    let mut supervisor = Supervisor::start(data.path());
    supervisor.finish_visit(7, "Méduse");
    let text = fs::read_to_string(supervisor.get_visits_path()).unwrap();
    assert!(
        text.starts_with(&format!("\u{feff}{HEADER}\n1,")) && text.contains("Méduse"),
        "{text}"
    );
}

#[test]
fn an_invalid_row_is_kept_and_named_and_hides_no_other() {
    for invalid_row in ["1,\"20", "1,14:05,\"1,000\",eel,,true,en,0", "1,14:05,5,eel,,maybe,en,0"] {
        let data = folder(&[]);
        let mut supervisor = Supervisor::start(data.path());
        supervisor.finish_visit(1, "one");
        let path = supervisor.get_visits_path();
        let text = fs::read_to_string(&path).unwrap() + invalid_row;
        fs::write(&path, &text).unwrap();
        supervisor.finish_visit(2, "two");
        let visits = supervisor.get_visits(get_today());
        assert_eq!(Vec::from_iter(visits.iter().map(|visit| visit.seconds)), [1, 2]);
        assert!(fs::read_to_string(&path).unwrap().starts_with(&text));
        assert_eq!(supervisor.get_fault_kinds(), [Fault::UnreadableRows]);
    }
}

#[test]
fn todays_visits_return_after_the_clock_steps_to_another_day_and_back() {
    let data = folder(&[]);
    let mut supervisor = Supervisor::start(data.path());
    supervisor.finish_visit(7, "one");
    assert_eq!(supervisor.get_visits(get_today().succ_opt().unwrap()), []);
    assert_eq!(supervisor.get_visits(get_today()).len(), 1);
}

#[test]
fn a_row_waits_while_its_file_is_open_and_is_written_once() {
    let lock_file = format!("visits/.~lock.{}.csv#", get_today());
    let data = folder(&[(&lock_file, &"")]);
    let mut supervisor = Supervisor::start(data.path());
    supervisor.finish_visit(7, "one");
    // The restart is recorded in another file, which does not clear the fault.
    supervisor.desk.lock().part(Cause::Stopped, String::new());
    assert_eq!(supervisor.get_visits(get_today()).len(), 1);
    assert_eq!(supervisor.get_fault_kinds(), [Fault::Storage]);
    assert!(!supervisor.get_visits_path().exists());

    let spool_path = data.path().join("pending.jsonl");
    let spool = fs::read(&spool_path).unwrap();
    fs::remove_file(data.path().join(lock_file)).unwrap();
    supervisor.synchronize();
    assert_eq!(supervisor.get_fault_kinds(), []);
    // This is the state after a kill between the append and the update of the spool.
    drop(supervisor);
    fs::write(spool_path, spool).unwrap();
    Supervisor::start(data.path());
    assert_eq!(rows(data.path(), "visits").len(), 1);
}

#[test]
fn a_room_fault_lasts_until_a_new_set_up_or_until_the_room_is_forgotten() {
    let data = folder(&[("switches.json", &r#"{"format": 1, "calm": tr"#)]);
    let placement: Placement = serde_json::from_str(PLACEMENT).unwrap();
    drop(Supervisor::start(data.path()));
    let mut supervisor = Supervisor::start(data.path());
    assert_eq!(supervisor.get_fault_kinds(), [Fault::RoomSetUp]);
    supervisor.send_event(Event::Placed(placement));
    assert_eq!(supervisor.get_fault_kinds(), []);

    // A recentre moves the placement, but does not make it valid.
    supervisor.desk.lock().hear(Report::Fault(Fault::RoomSetUp, Some("it moved".into())));
    supervisor.send_event(Event::Placed(Placement { centre: Vec2::splat(0.75), ..placement }));
    assert!(fs::read_to_string(data.path().join("switches.json")).unwrap().contains("0.75"));
    assert_eq!(supervisor.get_fault_kinds(), [Fault::RoomSetUp]);
    supervisor.desk.lock().act(Request::ForgetRoom).unwrap();
    assert_eq!(supervisor.get_fault_kinds(), []);
    drop(supervisor);
    assert_eq!(Supervisor::start(data.path()).get_fault_kinds(), []);
}

#[test]
fn switches_are_read_with_a_byte_order_mark_and_each_invalid_file_is_kept() {
    let fixture = copy_fixture("data");
    let path = fixture.path().join("switches.json");
    let text = fs::read_to_string(&path).unwrap();
    for bytes in [format!("\u{feff}{text}").into(), encode_utf16(&text)] {
        fs::write(&path, bytes).unwrap();
        let status = Supervisor::start(fixture.path()).desk.lock().status();
        assert!(status.has_room && status.closed && status.settings.calm);
        assert!(status.faults.is_empty());
    }
    for (length, backup) in [(40, "switches.unreadable"), (0, "switches.unreadable-2")] {
        fs::write(&path, &text[..length]).unwrap();
        assert_eq!(Supervisor::start(fixture.path()).get_fault_kinds(), [Fault::RoomSetUp]);
        assert_eq!(fs::read_to_string(fixture.path().join(backup)).unwrap(), text[..length]);
    }
}

#[test]
fn the_visits_in_a_format_1_data_directory_are_read() {
    let fixture = copy_fixture("data");
    let visits = Supervisor::start(fixture.path()).get_visits("2027-01-07".parse().unwrap());
    let values = visits.iter().map(|visit| (visit.seconds, &*visit.presets, &*visit.language));
    assert_eq!(Vec::from_iter(values), [(5, "Bristle worm", "en"), (4, "", "fr"), (1, "", "fr")]);
}
