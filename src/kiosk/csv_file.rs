//! An append-only CSV file that a person or a spreadsheet may have saved again in another dialect.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The cells of one row, by column name.
pub type Cells = BTreeMap<String, String>;

/// In increasing order of preference.
const DELIMITERS: [u8; 3] = [b'\t', b';', b','];

pub struct CsvFile {
    path: PathBuf,
    encoding: &'static Encoding,
    has_bom: bool,
    text: String,
    delimiter: u8,
    /// The columns of the file's header, followed by the expected columns that it lacks.
    columns: Vec<String>,
    header_index: Option<usize>,
    records: Vec<Vec<String>>,
}

impl CsvFile {
    /// Reads `path` and detects its dialect. A missing file is read as an empty one.
    pub fn read(path: &Path, expected_columns: &[&str]) -> io::Result<Self> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            result => result?,
        };
        // Excel's plain "CSV" format has no byte-order mark and uses the system code page.
        let fallback = if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let (text, encoding, _) = fallback.decode(&bytes);

        let count_known_columns = |record: &[String]| {
            record.iter().filter(|cell| expected_columns.contains(&&*normalize_name(cell))).count()
        };
        let dialects = DELIMITERS.map(|delimiter| {
            let records = parse_records(&text, delimiter);
            let header_index = records.iter().position(|record| count_known_columns(record) > 1);
            (delimiter, records, header_index)
        });
        let best_dialect = dialects.into_iter().max_by_key(|(_, records, header_index)| {
            let record = records.get(header_index.unwrap_or(0));
            record.map(|record| (count_known_columns(record), record.len()))
        });
        let (delimiter, records, header_index) = best_dialect.expect("DELIMITERS is not empty");

        let header = header_index.into_iter().flat_map(|index| &records[index]);
        let mut columns = Vec::from_iter(header.map(|name| normalize_name(name)));
        for &name in expected_columns {
            if !columns.iter().any(|column| column == name) {
                columns.push(name.into());
            }
        }
        let (path, text) = (path.to_owned(), text.into_owned());
        let has_bom = Encoding::for_bom(&bytes).is_some();
        Ok(Self { path, encoding, has_bom, text, delimiter, columns, header_index, records })
    }

    /// Returns the rows that `parse_row` accepts, and the text of those that it rejects. Headers,
    /// and rejected rows above the first header, are not data and are in neither list.
    pub fn parse_rows<T>(&self, parse_row: impl Fn(&Cells) -> Option<T>) -> (Vec<T>, Vec<String>) {
        let (mut rows, mut rejected_rows) = (Vec::new(), Vec::new());
        let header = self.header_index.map(|index| &self.records[index]);
        for (index, record) in self.records.iter().enumerate() {
            let cells = self.columns.iter().cloned().zip(record.iter().cloned()).collect();
            match parse_row(&cells) {
                Some(row) => rows.push(row),
                None if Some(index) < self.header_index || Some(record) == header => {}
                None => rejected_rows.push(record.join(",")),
            }
        }
        (rows, rejected_rows)
    }

    /// Appends `rows` in the file's dialect with one write, and syncs the file.
    pub fn append_rows(self, rows: &[Cells]) -> Result<()> {
        // LibreOffice takes no system lock, and its next save would overwrite the appended rows.
        let name = self.path.file_name().unwrap_or_default().display();
        let lock_path = self.path.with_file_name(format!(".~lock.{name}#"));
        if lock_path.exists() {
            bail!("it is open in LibreOffice; close it, or delete {}", lock_path.display());
        }
        let bytes = self.encode_text(&self.format_rows(rows)?);
        fs::create_dir_all(self.path.parent().unwrap_or(Path::new(".")))?;
        let mut file = File::options().append(true).create(true).open(&self.path)?;
        let original_length = file.metadata()?.len();
        if let Err(error) = file.write_all(&bytes) {
            // A full disk may accept part of the write. Only that part is removed.
            let writable_file = File::options().write(true).open(&self.path);
            drop(writable_file.and_then(|file| file.set_len(original_length)));
            return Err(error.into());
        }
        Ok(file.sync_data()?)
    }

    /// Returns the text that ends an unterminated last line and then adds `rows`.
    fn format_rows(&self, rows: &[Cells]) -> Result<String> {
        let (line_end, terminator) = match (self.text.contains("\r\n"), self.text.contains('\r')) {
            (true, _) => ("\r\n", csv::Terminator::CRLF),
            (_, true) => ("\r", csv::Terminator::Any(b'\r')),
            _ => ("\n", csv::Terminator::Any(b'\n')),
        };
        let mut prefix = String::new();
        if self.text.is_empty() && !self.has_bom {
            // Excel reads UTF-8 only after a byte-order mark.
            prefix.push('\u{feff}');
        } else if ends_inside_quotes(&self.text, self.delimiter) {
            prefix = format!("\"{line_end}");
        } else if !self.text.is_empty() && !self.text.ends_with(['\r', '\n']) {
            prefix = line_end.into();
        }
        let mut writer = (csv::WriterBuilder::new().delimiter(self.delimiter))
            .terminator(terminator)
            .from_writer(prefix.into_bytes());
        if self.records.is_empty() {
            writer.write_record(&self.columns)?;
        }
        for row in rows {
            let get_cell = |column| row.get(column).map_or("", String::as_str);
            writer.write_record(self.columns.iter().map(get_cell))?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }

    fn encode_text(&self, text: &str) -> Vec<u8> {
        // `encoding_rs` has no UTF-16 encoders.
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(text).0.into_owned()
        }
    }
}

/// Maps a header cell such as `Dial turned` to its column name.
fn normalize_name(cell: &str) -> String {
    cell.to_lowercase().replace([' ', '-'], "_")
}

/// Returns the records that have a non-empty cell.
fn parse_records(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let records = split_records(text, delimiter).into_iter().filter_map(|record| {
        match Vec::from_iter(record.iter().filter(|cell| !cell.is_empty()))[..] {
            [] => None,
            // A spreadsheet that expects semicolons loads a comma-separated line into one cell.
            [line] => split_records(line, b',').into_iter().next(),
            _ => Some(record),
        }
    });
    records.collect()
}

fn split_records(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let reader = (csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false))
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    // A flexible reader of valid UTF-8 in memory has no errors.
    reader.into_deserialize().flatten().collect()
}

/// Whether a new line would continue a quoted cell, as after a power cut during a write.
fn ends_inside_quotes(text: &str, delimiter: u8) -> bool {
    let count_records = |text: &str| split_records(text, delimiter).len();
    count_records(&format!("{text}\nx")) == count_records(text)
}
