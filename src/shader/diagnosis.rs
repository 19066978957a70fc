//! Turns the compiler's log into one message about the author's own file. The log has no columns,
//! and blames the engine's files for what the author left open or left out.

use anyhow::Error;

use super::{
    GENERATED, authored,
    names::restore_names,
    tree::{Location, SyntaxError},
};
use crate::content::{Creature, Files, Source};

/// The log's first error. The rest mostly follow from it.
struct Complaint<'a> {
    path: &'a str,
    line: usize,
    word: &'a str,
    cause: &'a str,
}

pub fn explain(log: &str, files: &Files, creature: &Creature) -> Error {
    let (log, own) = match files.source(&creature.glsl_path()) {
        Ok(own) => (restore_names(log), own),
        Err(error) => return error,
    };
    let Some(complaint) = log.lines().find_map(Complaint::parse) else {
        return explain_link_error(&log, &own);
    };
    let Complaint { path, word, cause, .. } = complaint;
    if let Ok(source) = files.source(path) {
        return complaint.placed_in(&source, creature);
    }
    let end = own.text.trim_end().len();
    let part = (creature.parts.iter())
        .find(|part| word.strip_prefix(&part.id).is_some_and(|rest| matches!(rest, "" | "_point")));
    match part.map(|part| &part.id) {
        Some(id) if path == GENERATED => {
            let expected =
                format!("`vec3 {id}(float a, float b)` and `Point {id}_point(float a, float b)`");
            let at = find_word(&own.text, word).unwrap_or(0);
            own.fault(at, format!("the manifest's part `{id}` needs {expected}"))
        }
        _ if word.is_empty() => own.fault(end, format!("this is left unfinished: {cause}")),
        _ => own.fault(find_word(&own.text, word).unwrap_or(0), format!("`{word}`: {cause}")),
    }
}

/// A link error, such as recursion, has no line number. Its second line names a function.
fn explain_link_error(log: &str, own: &Source) -> Error {
    let mut lines = log.lines();
    let summary = lines.next().unwrap_or("the compiler gave up");
    let cause = summary.rsplit_once(" stage: ").map_or(summary, |(_, cause)| cause);
    let function = lines.next().and_then(|line| line.split_once('(')?.0.rsplit(' ').next());
    let function = function.unwrap_or_default();
    own.fault(find_word(&own.text, function).unwrap_or(0), format!("{cause} {function}").trim_end())
}

pub fn explain_syntax_error(error: SyntaxError, files: &Files) -> Error {
    match error {
        SyntaxError::LimitExceeded(location, message) => locate(files, &location, "", &message),
        SyntaxError::UnpairedBracket(bracket) => {
            let describe = |text: &str| format!("this `{text}` has no partner");
            // The source has the exact column, unless a macro produced the bracket.
            if let Ok(source) = files.source(&bracket.location.path)
                && let Some(token) = authored::unpaired(&source)
            {
                return source.fault(token.at, describe(token.text));
            }
            locate(files, &bracket.location, &bracket.text, &describe(&bracket.text))
        }
    }
}

/// Returns an error at `word` in the line at `location`, or else at the start of that line's code.
pub fn locate(files: &Files, location: &Location, word: &str, message: &str) -> Error {
    match files.source(&location.path) {
        Ok(source) => source.fault(find_offset(&source, location.line, word), message),
        // The author's own `#line` directive may name any file.
        Err(_) => anyhow::anyhow!("{}:{}:1: {message}", location.path, location.line),
    }
}

fn find_offset(source: &Source, line_number: usize, word: &str) -> usize {
    let (start, line) = source.line(line_number);
    start + find_word(line, word).unwrap_or(line.len() - line.trim_start().len())
}

impl<'a> Complaint<'a> {
    /// From `PATH:LINE: error: 'WORD' : CAUSE`.
    fn parse(text: &'a str) -> Option<Self> {
        let (place, message) = text.split_once(": error: ")?;
        let (path, line) = place.rsplit_once(':')?;
        let quoted = message.strip_prefix('\'').and_then(|it| it.split_once("' :"));
        let (word, cause) = quoted.unwrap_or(("", message));
        Some(Self { path, line: line.parse().ok()?, word, cause: cause.trim() })
    }

    fn placed_in(&self, source: &Source, creature: &Creature) -> Error {
        let Self { word, cause, .. } = *self;
        let first = find_offset(source, self.line, "");
        let before = source.code().into_iter().rfind(|token| token.at < first);
        let is_unended = |text: &str| ![";", "{", "}", ","].contains(&text);
        if let Some(before) = before.filter(|it| cause.contains("SEMICOLON") && is_unended(it.text))
        {
            return source
                .fault(before.end(), "a `;` is missing here, or the next line has a slip");
        }
        let advice = match creature.parameter(word) {
            Ok(_) if cause.contains("undeclared") => {
                format!("; a parameter is written in capitals, as `{}`", word.to_uppercase())
            }
            _ if cause.contains("undeclared") => {
                let names = creature.parameters.iter().map(|it| it.id.to_uppercase());
                format!("; the parameters are {}", Vec::from_iter(names).join(", "))
            }
            _ if cause.contains("redefinition") || cause.contains("already has a body") => {
                "; this file, its manifest or the exhibit has defined it already".into()
            }
            _ if cause.contains("overloaded functions must") => {
                "; if GLSL has this function built in, remove or rename this one".into()
            }
            _ if cause.contains("global const initializers") => {
                "; remove `const` if it uses the clock, a parameter or a function".into()
            }
            _ => String::new(),
        };
        let at = find_offset(source, self.line, word);
        let subject = if word.is_empty() { String::new() } else { format!("`{word}`: ") };
        source.fault(at, format!("{subject}{cause}{advice}"))
    }
}

fn find_word(text: &str, word: &str) -> Option<usize> {
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    let is_whole = |&at: &usize| {
        !word.starts_with(is_letter)
            || !(text[..at].ends_with(is_letter) || text[at + word.len()..].starts_with(is_letter))
    };
    text.match_indices(word).map(|(at, _)| at).find(is_whole).filter(|_| !word.is_empty())
}
