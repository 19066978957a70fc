//! Reads RON. What the parser would misread, or explain badly, is caught before it.

use std::collections::HashSet;

use anyhow::{Error, Result};
use ron::{error::SpannedError, extensions::Extensions};
use serde::de::DeserializeOwned;

use super::{
    defaults::{Insertion, find_missing_fields},
    source::{Source, Token},
};

const MAX_STRING_BYTES: usize = 4000;
const MAX_DEPTH: usize = 32;
const CURLY_QUOTES: [char; 8] = ['“', '”', '„', '‘', '’', '‚', '«', '»'];

impl Source {
    pub fn ron<T: DeserializeOwned>(&self) -> Result<T> {
        self.proofread()?;
        self.deserialize(&[])
    }

    /// A field that is missing, at any depth, takes its value in `defaults`.
    pub(super) fn parse_ron_with_defaults<T: DeserializeOwned>(
        &self,
        defaults: &Self,
    ) -> Result<T> {
        self.proofread()?;
        self.deserialize(&find_missing_fields(self, defaults))
    }

    /// Parses the text with `insertions` made. An error has its location in the original text.
    fn deserialize<T: DeserializeOwned>(&self, insertions: &[Insertion]) -> Result<T> {
        let mut completed = self.clone();
        for Insertion { offset, text } in insertions.iter().rev() {
            completed.text.insert_str(*offset, text);
        }
        let explain = |SpannedError { code, span }, field: &str| {
            let (start, line) = completed.line(span.end.line);
            let column = line.char_indices().nth(span.end.col.saturating_sub(1));
            let mut end = start + column.map_or(line.len(), |(column, _)| column);
            for Insertion { offset, text } in insertions {
                end -= text.len().min(end.saturating_sub(*offset));
            }
            self.explain(code, end, field)
        };
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        let mut reader = ron::Deserializer::from_str_with_options(&completed.text, &options)
            .map_err(|error| explain(error, ""))?;
        let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
            let path = error.path().to_string().replace(".?", "");
            let field = if path.len() > 1 { format!("in `{path}`: ") } else { String::new() };
            explain(reader.span_error(error.into_inner()), &field)
        })?;
        reader.end().map_err(|error| explain(reader.span_error(error), ""))?;
        Ok(value)
    }

    /// Gives a line and a column to an error that starts by naming a `path.like.this`, whose steps
    /// are fields and strings in the order that the file has them.
    pub fn locate(&self, error: Error) -> Error {
        let (message, code) = (format!("{error:#}"), self.code());
        let mut place = 0;
        for step in message.split('`').nth(1).unwrap_or_default().split('.') {
            let is_step = |token: &Token| token.text.trim_matches('"') == step;
            place += code[place..].iter().position(is_step).unwrap_or(0);
        }
        self.fault(code.get(place).map_or(0, |token| token.at), message)
    }

    fn proofread(&self) -> Result<()> {
        let code = self.code();
        if code.is_empty() {
            return Err(self.fault(0, "the file is empty; fill it in or delete it"));
        }
        if let Some((offset, cause)) = self.find_typographic_character() {
            return Err(self.fault(offset, cause));
        }
        // For each bracket that is open, the keys met so far.
        let mut keys = Vec::<HashSet<&str>>::new();
        for (index, &token) in code.iter().enumerate() {
            let (Token { text, at }, after) = (token, &code[index + 1..]);
            match text {
                "(" | "[" | "{" if keys.len() == MAX_DEPTH => {
                    return Err(self.fault(at, format!("brackets nest at most {MAX_DEPTH} deep")));
                }
                "(" | "[" | "{" => keys.push(HashSet::new()),
                ")" | "]" | "}" => drop(keys.pop()),
                _ => {}
            }
            let is_key = after.first().is_some_and(|next| next.text == ":");
            if is_key && keys.last_mut().is_some_and(|keys| !keys.insert(text)) {
                return Err(self.fault(at, format!("{text:.60} is given twice; remove one")));
            }
            let is_among_fields = keys.last().is_some_and(|keys| !keys.is_empty());
            if let Some(cause) = slip(token, after, is_among_fields) {
                let field = if is_key { String::new() } else { last_field(&code[..index]) };
                return Err(self.fault(at, field + &cause));
            }
        }
        Ok(())
    }

    /// Returns the offset and the description of the first character that a word processor or a web
    /// page has put in place of RON's syntax. Any other error may only follow from it.
    fn find_typographic_character(&self) -> Option<(usize, String)> {
        let tokens = Vec::from_iter(self.tokens());
        let mut gap_start = 0;
        let ends = Token { text: "", at: self.text.len() };
        let offset = tokens.iter().chain([&ends]).enumerate().find_map(|(index, token)| {
            let gap = &self.text[gap_start..token.at];
            let space = gap.find(|space: char| !space.is_ascii()).map(|index| gap_start + index);
            gap_start = token.end();
            let is_symbol =
                token.text.starts_with(|first: char| !first.is_ascii() && !first.is_alphanumeric());
            let following = tokens.get(index + 1..).unwrap_or_default();
            space
                .or(is_symbol.then_some(token.at))
                .or_else(|| find_curly_closing_quote(*token, following))
        })?;
        let character = self.text[offset..].chars().next()?;
        let code_point = format!("U+{:04X}", u32::from(character));
        let cause = match character {
            '−' | '–' | '—' => {
                format!("{character} is a word processor's dash; write a plain minus, -")
            }
            _ if CURLY_QUOTES.contains(&character) => {
                format!("{character} is a word processor's curly quote; write a straight one, \"")
            }
            '\u{A0}' | '\u{202F}' | '\u{2007}' => {
                format!("this is a no-break space ({code_point}); type a plain space")
            }
            _ => format!("`{character}` ({code_point}) is allowed only in a text or a comment"),
        };
        Some((offset, cause))
    }

    /// `end` is the parser's byte offset.
    fn explain(&self, code: ron::Error, end: usize, field: &str) -> Error {
        // The parser stands within or just after what it last read.
        let tokens = self.code();
        let (read, unread) = tokens.split_at(tokens.partition_point(|token| token.at < end));
        let last = read.last().filter(|it| it.text != ":").or(unread.first()).or(read.last());
        let is_within_number = last.is_some_and(|it| it.is_number() && end < it.end());
        let cause = match code {
            ron::Error::ExpectedComma if is_within_number => {
                last_field(read) + "write a whole number, as in 8"
            }
            ron::Error::ExpectedComma => {
                "a comma or a closing bracket is missing after this".into()
            }
            ron::Error::ExpectedString => "write the text in quotes, as in \"Moon jelly\"".into(),
            ron::Error::SuggestRawIdentifier(_) | ron::Error::ExpectedIdentifier => {
                "expected a field's name, without quotes".into()
            }
            code => code.to_string(),
        };
        self.fault(last.map_or(0, |token| token.at), format!("{field}{cause}"))
    }
}

/// Returns the offset of a curly quote that was meant to close the string `token`, which then runs
/// on to the end of the file or to the opening quote of the next string.
fn find_curly_closing_quote(token: Token, following: &[Token]) -> Option<usize> {
    let body = token.text.strip_prefix('"')?;
    let next = following.iter().find(|next| !next.is_comment());
    let is_closed = body.ends_with('"') && next.is_none_or(|next| ",:)]}".contains(next.text));
    if is_closed {
        return None;
    }
    let mut quotes = body.match_indices(CURLY_QUOTES);
    let (index, _) = quotes.find(|(index, quote)| {
        body[index + quote.len()..].trim_start().starts_with([',', ':', ')', ']', '}'])
    })?;
    Some(token.at + 1 + index)
}

fn last_field(tokens: &[Token]) -> String {
    let field = tokens.windows(2).rfind(|pair| pair[1].text == ":");
    field.map(|it| format!("in `{:.60}`: ", it[0].text.trim_matches('"'))).unwrap_or_default()
}

/// What is wrong with one token, given those that follow.
fn slip(token: Token, after: &[Token], is_among_fields: bool) -> Option<String> {
    let text = token.text;
    let has_decimal_comma =
        matches!(after, [comma, next, ..] if comma.text == "," && next.is_number());
    let escapes = text.replace("\\\\", "").replace("\\\"", "").replace("\\u{", "");
    Some(if token.is_number() && has_decimal_comma && is_among_fields {
        "a number is written with a point and no comma, as in 1.5 or 1500".into()
    } else if text.parse::<f32>().is_ok_and(|number| !number.is_finite()) {
        format!("{text:.20} is not a finite number that fits; write one such as 1.5")
    } else if text.len() > MAX_STRING_BYTES {
        format!("a text is at most {MAX_STRING_BYTES} bytes; is a closing quote missing?")
    } else if text.starts_with('"') && escapes.contains('\\') {
        "a backslash would turn \\n into a new line and \\t into a tab; write \\\\ or /".into()
    } else {
        return None;
    })
}
