//! Seeded property tests of the records.

use std::{fs, path::Path};

use morphospace::kiosk::{Cause, Fault};
use proptest::{prelude::*, test_runner::RngSeed};

use super::{
    disk::{Disk, run_in_mount_namespace},
    records::{Supervisor, encode_utf16, get_today},
    rows,
};
use crate::support::folder;

#[derive(Clone, Debug)]
enum Step {
    FinishVisit,
    KillExhibit,
    KillSupervisor,
    FillDisk,
    FreeDisk,
    OpenInSpreadsheet,
    /// Saves the file in this dialect, and closes it.
    Save {
        delimiter: u8,
        line_end: &'static str,
        encoding: u8,
        has_final_line_end: bool,
    },
}

fn generate_steps() -> impl Strategy<Value = Vec<Step>> {
    let (delimiters, line_ends) = (b",;\t".to_vec(), vec!["\n", "\r\n", "\r"]);
    let dialect =
        (prop::sample::select(delimiters), prop::sample::select(line_ends), 0..4u8, any::<bool>());
    let step = prop_oneof![
        6 => Just(Step::FinishVisit),
        1 => Just(Step::KillExhibit),
        2 => Just(Step::KillSupervisor),
        2 => Just(Step::FillDisk),
        1 => Just(Step::FreeDisk),
        1 => Just(Step::OpenInSpreadsheet),
        2 => dialect.prop_map(|(delimiter, line_end, encoding, has_final_line_end)| {
            Step::Save { delimiter, line_end, encoding, has_final_line_end }
        }),
    ];
    prop::collection::vec(step, 1..50)
}

/// Reads the file with no help from the kiosk's reader. No cell in it holds a delimiter.
fn read_cells(path: &Path) -> Vec<Vec<String>> {
    let bytes = fs::read(path).unwrap_or_default();
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let lines = text.split(['\r', '\n']).filter(|line| !line.is_empty());
    lines.map(|line| line.split([',', ';', '\t']).map(str::to_owned).collect()).collect()
}

fn run_steps(steps: &[Step]) {
    let disk = Disk::mount(512);
    let data_directory = disk.get_path().join("data");
    let mut supervisor = Supervisor::start(&data_directory);
    let path = supervisor.get_visits_path();
    let lock_path = path.with_file_name(format!(".~lock.{}.csv#", get_today()));
    // Long rows often cross a page boundary, where a full disk cuts a write short.
    let preset = "x".repeat(700);
    let mut visit_count = 0;
    for step in steps {
        match *step {
            Step::FinishVisit => {
                visit_count += 1;
                supervisor.finish_visit(visit_count, &preset);
            }
            Step::KillExhibit => supervisor.desk.lock().part(Cause::Crashed, "signal: 9".into()),
            Step::KillSupervisor => {
                drop(supervisor);
                supervisor = Supervisor::start(&data_directory);
            }
            Step::FillDisk => disk.fill(),
            Step::FreeDisk => disk.free_space(),
            Step::OpenInSpreadsheet => drop(fs::write(&lock_path, "")),
            Step::Save { delimiter, line_end, encoding, has_final_line_end } => {
                let delimiter = char::from(delimiter).to_string();
                let lines = read_cells(&path).into_iter().map(|cells| cells.join(&delimiter));
                let text = Vec::from_iter(lines).join(line_end).replace("false", "FALSE")
                    + if has_final_line_end { line_end } else { "" };
                let bytes = match encoding {
                    0 => encode_utf16(&text),
                    1 => format!("\u{feff}{text}").into(),
                    _ => text.into(),
                };
                // A spreadsheet writes a new file and renames it, which fails on a full disk.
                let draft_path = path.with_extension("tmp");
                drop(fs::write(&draft_path, bytes).and_then(|()| fs::rename(&draft_path, &path)));
                drop((fs::remove_file(draft_path), fs::remove_file(&lock_path)));
            }
        }
        let shown = supervisor.get_visits(get_today());
        assert!(shown.iter().map(|visit| visit.seconds).eq(1..=visit_count), "{shown:?}");
        let written_count = read_cells(&path).len().saturating_sub(1) as u64;
        assert!(
            written_count == visit_count || supervisor.get_fault_kinds().contains(&Fault::Storage)
        );
    }
    disk.free_space();
    drop(fs::remove_file(&lock_path));
    supervisor.synchronize();
    let written = read_cells(&path).into_iter().skip(1).map(|cells| cells[2].parse().unwrap());
    assert_eq!(Vec::<u64>::from_iter(written), Vec::from_iter(1..=visit_count));
    assert!(!supervisor.get_fault_kinds().contains(&Fault::Storage));
}

fn create_config() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(5);
    ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::with_cases(64) }
}

#[test]
fn no_sequence_of_kills_full_disks_and_saves_loses_a_finished_visit() {
    run_in_mount_namespace(|| {
        proptest!(create_config(), |(steps in generate_steps())| run_steps(&steps));
    });
}

#[test]
fn any_name_stays_one_inert_cell() {
    proptest!(create_config(), |(name in "[-=+@ \t\r\n\",;a-cé]{0,12}")| {
        let data = folder(&[]);
        let mut supervisor = Supervisor::start(data.path());
        supervisor.finish_visit(7, &name);
        let written = rows(data.path(), "visits");
        let is_formula = |part: &str| part.trim_start().starts_with(['=', '+', '-', '@']);
        prop_assert!(written.len() == 1 && !written[0]["presets"].split(';').any(is_formula));
        prop_assert_eq!(&supervisor.get_visits(get_today())[0].presets, &written[0]["presets"]);
    });
}
