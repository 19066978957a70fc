//! Completes a RON struct with the fields that it lacks, at any depth.
//!
//! It works on the text, because RON's dynamic values drop the names of enum variants.

use super::{Source, Token};

/// Text to insert at a byte offset.
pub struct Insertion {
    pub offset: usize,
    pub text: String,
}

/// Returns the fields of `defaults` that `source` lacks, in ascending order of offset.
pub fn find_missing_fields(source: &Source, defaults: &Source) -> Vec<Insertion> {
    let mut insertions = Vec::new();
    complete_struct(skip_attributes(&source.code()), &defaults.code(), defaults, &mut insertions);
    insertions
}

fn complete_struct(
    value: &[Token],
    default: &[Token],
    defaults: &Source,
    insertions: &mut Vec<Insertion>,
) {
    let (Some((offset, fields)), Some((_, default_fields))) =
        (parse_struct(value), parse_struct(default))
    else {
        return;
    };
    for default_field in &default_fields {
        if fields.iter().all(|field| field[0].text != default_field[0].text) {
            let end = default_field[default_field.len() - 1].end();
            let text = format!("{},", &defaults.text[default_field[0].at..end]);
            insertions.push(Insertion { offset, text });
        }
    }
    for field in fields {
        if let Some(default) =
            default_fields.iter().find(|default| default[0].text == field[0].text)
        {
            complete_struct(&field[2..], &default[2..], defaults, insertions);
        }
    }
}

/// Returns the offset after the opening bracket, and the tokens of each `name: value`.
fn parse_struct<'a>(value: &'a [Token<'a>]) -> Option<(usize, Vec<&'a [Token<'a>]>)> {
    // The struct's name is optional.
    let (opening, rest) = value[usize::from(value.first()?.is_name())..].split_first()?;
    let (mut fields, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, token) in rest.iter().enumerate() {
        if depth == 0 && matches!(token.text, "," | ")") {
            fields.extend((start < index).then_some(&rest[start..index]));
            start = index + 1;
        }
        depth += i32::from(matches!(token.text, "(" | "[" | "{"));
        depth -= i32::from(matches!(token.text, ")" | "]" | "}"));
        if depth < 0 {
            break;
        }
    }
    let is_named = |field: &&[Token]| field.get(1).is_some_and(|token| token.text == ":");
    (opening.text == "(" && fields.iter().all(is_named)).then_some((opening.end(), fields))
}

/// Skips each `#![enable(...)]` at the start of a file.
fn skip_attributes<'a>(mut tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    while tokens.first().is_some_and(|token| token.text == "#")
        && let Some(end) = tokens.iter().position(|token| token.text == "]")
    {
        tokens = &tokens[end + 1..];
    }
    tokens
}
