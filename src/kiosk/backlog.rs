//! Rows that are not yet in their CSV files.
//!
//! They are also saved in a spool file, so that they survive the end of the supervisor. That file
//! is padded in advance and overwritten in place, which needs no free space.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{ErrorKind, Write},
    mem,
    path::Path,
};

use anyhow::{Context, Error, Result};

use super::{csv_file::CsvFile, records::Row};

const SPOOL_FILE: &str = "pending.jsonl";
/// About 350 visits.
const RESERVED_BYTES: u64 = 64 << 10;

#[derive(Default)]
pub struct Backlog {
    entries: Vec<Entry>,
    /// What the spool file holds without its padding, or `None` until it has been read.
    spooled_bytes: Option<Vec<u8>>,
}

struct Entry {
    row: Row,
    /// An earlier append may have succeeded without being confirmed.
    is_retry: bool,
}

impl Backlog {
    pub fn add_rows(&mut self, rows: Vec<Row>) {
        self.entries.extend(rows.into_iter().map(|row| Entry { row, is_retry: false }));
    }

    pub fn get_rows(&self) -> impl Iterator<Item = &Row> {
        self.entries.iter().map(|entry| &entry.row)
    }

    /// Makes the next [`Self::write_rows`] read the spool file, as for a new data directory.
    pub fn invalidate_spool(&mut self) {
        self.spooled_bytes = None;
    }

    /// Appends each row to its file and spools those that fail. Returns the errors.
    pub fn write_rows(&mut self, data_directory: &Path) -> Vec<Error> {
        let spool_path = data_directory.join(SPOOL_FILE);
        let mut errors = Vec::from_iter(self.load_spool(&spool_path).err());
        let mut entries_by_path = BTreeMap::<_, Vec<Entry>>::new();
        for entry in mem::take(&mut self.entries) {
            let path = entry.row.get_table().get_path(data_directory, entry.row.get_date());
            entries_by_path.entry(path).or_default().push(entry);
        }
        for (path, entries) in entries_by_path {
            if let Err(error) = append_entries(&path, &entries) {
                errors.push(error.context(format!("cannot write {}", path.display())));
                let retries = entries.into_iter().map(|entry| Entry { is_retry: true, ..entry });
                self.entries.extend(retries);
            }
        }
        let spool_result = self.save_spool(&spool_path);
        errors.extend(spool_result.context(format!("cannot write {}", spool_path.display())).err());
        errors
    }

    fn load_spool(&mut self, path: &Path) -> Result<()> {
        if self.spooled_bytes.is_some() {
            return Ok(());
        }
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            result => result.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let mut restored = Vec::new();
        for line in String::from_utf8_lossy(&bytes).lines().filter(|line| !line.trim().is_empty()) {
            match serde_json::from_str(line) {
                Ok(row) if self.get_rows().any(|known_row| *known_row == row) => {}
                Ok(row) => restored.push(Entry { row, is_retry: true }),
                Err(_) => log::warn!("{} has an incomplete row: {}", path.display(), line.trim()),
            }
        }
        self.entries.splice(..0, restored);
        self.spooled_bytes = Some(bytes.trim_ascii_end().to_vec());
        Ok(())
    }

    fn save_spool(&mut self, path: &Path) -> Result<()> {
        let Some(spooled_bytes) = &self.spooled_bytes else { return Ok(()) };
        // Visits come first, in case only the reserved bytes can be written.
        let mut rows = Vec::from_iter(self.get_rows());
        rows.sort_by_key(|row| row.as_visit().is_none());
        let lines = Vec::from_iter(rows.iter().map(|row| serde_json::json!(row).to_string()));
        let bytes = lines.join("\n").into_bytes();

        let file_length = fs::metadata(path).map_or(0, |metadata| metadata.len());
        // The reservation must not take the last free space from the rows themselves.
        let has_room = |directory| {
            fs4::available_space(directory).is_ok_and(|space| space > 2 * RESERVED_BYTES)
        };
        let should_reserve = file_length < RESERVED_BYTES && path.parent().is_some_and(has_room);
        if bytes == *spooled_bytes && !should_reserve {
            return Ok(());
        }
        let padded_length = if should_reserve { RESERVED_BYTES } else { file_length };
        let mut padded_bytes = bytes.clone();
        padded_bytes.resize(bytes.len().max(padded_length as usize), b' ');
        let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
        file.write_all(&padded_bytes).and_then(|()| file.sync_data())?;
        self.spooled_bytes = Some(bytes);
        Ok(())
    }
}

/// Appends the `entries`, which all belong in `path`, except retries that it already holds.
fn append_entries(path: &Path, entries: &[Entry]) -> Result<()> {
    let file = CsvFile::read(path, entries[0].row.get_table().columns)?;
    let (stored_rows, _) = file.parse_rows(|cells| Some(cells.clone()));
    let is_stored = |entry: &Entry| {
        entry.is_retry && stored_rows.iter().any(|cells| entry.row.matches_cells(cells))
    };
    let new_entries = entries.iter().filter(|entry| !is_stored(entry));
    file.append_rows(&Vec::from_iter(new_entries.map(|entry| entry.row.to_cells())))
}
