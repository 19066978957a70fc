//! The values of CSV cells, as the kiosk writes them and as spreadsheets save them again.

use chrono::{DateTime, FixedOffset, Local, NaiveDate, NaiveTime};

/// A spreadsheet saves Booleans in the language of its interface.
const BOOLEAN_NAMES: [[&str; 2]; 13] = [
    ["false", "true"],
    ["0", "1"],
    ["no", "yes"],
    ["faux", "vrai"],
    ["falsch", "wahr"],
    ["falso", "verdadero"],
    ["falso", "verdadeiro"],
    ["falso", "vero"],
    ["onwaar", "waar"],
    ["falskt", "sant"],
    ["fałsz", "prawda"],
    ["ложь", "истина"],
    ["ψευδες", "αληθες"],
];
const SECONDS_PER_DAY: f64 = 86_400.0;

/// Joins `names` on one line, with nothing that a spreadsheet would evaluate as a formula, even if
/// it splits cells at semicolons.
pub fn format_names(names: &[String]) -> String {
    let escape_formula = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    let text = names.join(" | ").replace(char::is_control, " ");
    Vec::from_iter(text.trim().split(';').map(escape_formula)).join(";")
}

pub fn parse_boolean(text: &str) -> Option<bool> {
    let text = text.to_lowercase();
    BOOLEAN_NAMES.iter().find_map(|names| Some(names.iter().position(|&name| name == text)? == 1))
}

/// Parses a whole number that may have thousands separators and a zero fraction. Returns `None`
/// for `1,000` and `1.000`, which could be either.
pub fn parse_count(text: &str) -> Option<u64> {
    let text = text.replace(|character: char| character.is_whitespace() || character == '\'', "");
    let mut groups = Vec::from_iter(text.split([',', '.']));
    match groups[..] {
        [_, "000"] if groups[0] != "0" => return None,
        [_, .., fraction] if fraction.len() != 3 && fraction.bytes().all(|digit| digit == b'0') => {
            groups.pop();
        }
        _ => {}
    }
    groups[1..].iter().all(|group| group.len() == 3).then(|| groups.concat().parse().ok())?
}

/// Parses RFC 3339, or else takes the local time of day from `text` and the day from `file_date`.
/// The order of day and month in a spreadsheet's date therefore does not matter.
pub fn parse_time(text: &str, file_date: NaiveDate) -> Option<DateTime<FixedOffset>> {
    DateTime::parse_from_rfc3339(text).ok().or_else(|| {
        let time = parse_clock_time(text).or_else(|| parse_serial_time(text))?;
        Some(file_date.and_time(time).and_local_timezone(Local).earliest()?.fixed_offset())
    })
}

/// Finds `H:MM` or `H:MM:SS` in `text`, with an optional AM or PM.
fn parse_clock_time(text: &str) -> Option<NaiveTime> {
    let text = text.to_uppercase();
    let mut words = text.split(|character: char| !character.is_ascii_digit() && character != ':');
    let mut fields = words.find(|word| word.contains(':'))?.split(':').map(str::parse::<u32>);
    let (hour, minute) = (fields.next()?.ok()?, fields.next()?.ok()?);
    let letters = text.replace(|character: char| !character.is_alphabetic(), "");
    let hour = match () {
        () if letters.ends_with("PM") => hour % 12 + 12,
        () if letters.ends_with("AM") => hour % 12,
        () => hour,
    };
    NaiveTime::from_hms_opt(hour, minute, fields.next().unwrap_or(Ok(0)).ok()?)
}

/// Parses a spreadsheet's serial date, whose fraction is the time of day.
fn parse_serial_time(text: &str) -> Option<NaiveTime> {
    let days = text.replace(',', ".").parse::<f64>().ok().filter(|days| days.fract() > 0.0)?;
    let seconds = (days.fract() * SECONDS_PER_DAY).round();
    NaiveTime::from_num_seconds_from_midnight_opt(seconds as u32, 0)
}
