//! Reads line-based input as people save it.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

const MAX_LINE_BYTES: u64 = 1 << 16;

/// The lines that are not blank, each with its number.
pub fn numbered_lines(bytes: impl Read) -> impl Iterator<Item = io::Result<(usize, String)>> {
    let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
    let mut text = BufReader::with_capacity(1 << 16, decoded);
    let lines = (1..).map_while(move |number| {
        let mut line = String::new();
        let problem = |cause: &str| Some(Err(io::Error::other(format!("line {number} {cause}"))));
        match text.by_ref().take(MAX_LINE_BYTES).read_line(&mut line) {
            Ok(0) => None,
            Ok(length) if length as u64 == MAX_LINE_BYTES => problem("is over the limit of 64 KB"),
            Ok(_) if line.trim().contains('\r') => {
                problem("ends in a carriage return alone; save the file with LF or CRLF")
            }
            Ok(_) if !line.contains('\0') => Some(Ok((number, line))),
            Err(error) if error.kind() != io::ErrorKind::InvalidData => Some(Err(error)),
            _ => problem("is not Unicode text; save the file as UTF-8"),
        }
    });
    lines.filter(|line| !line.as_ref().is_ok_and(|(_, line)| line.trim().is_empty()))
}
