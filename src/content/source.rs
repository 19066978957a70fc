//! A text that a person wrote, in tokens that know their place. RON and GLSL both come from C, so
//! one reader serves both.

use std::{fmt::Display, iter};

use anyhow::{Error, anyhow};

#[derive(Clone, Debug)]
pub struct Source {
    /// The path as the file's author knows it.
    pub name: String,
    /// Every line ends in a plain newline.
    pub text: String,
}

/// A word, a number, a string, a comment or one other character.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// In bytes.
    pub at: usize,
}

impl Source {
    pub fn tokens(&self) -> impl Iterator<Item = Token<'_>> {
        let mut rest = self.text.as_str();
        iter::from_fn(move || {
            rest = rest.trim_start();
            let (at, text) = (self.text.len() - rest.len(), &rest[..token_length(rest)?]);
            rest = &rest[text.len()..];
            Some(Token { text, at })
        })
    }

    /// The tokens that are not comments.
    pub fn code(&self) -> Vec<Token<'_>> {
        self.tokens().filter(|token| !token.is_comment()).collect()
    }

    /// Where a line starts, counting from 1, and its text.
    pub fn line(&self, number: usize) -> (usize, &str) {
        let before = self.text.split_inclusive('\n').take(number.saturating_sub(1));
        let start = before.map(str::len).sum();
        (start, self.text[start..].lines().next().unwrap_or_default())
    }

    /// In the form that editors jump to.
    pub fn fault(&self, at: usize, message: impl Display) -> Error {
        let before = &self.text[..at];
        let (line, start) = (before.split('\n').count(), before.rsplit('\n').next());
        let column = start.unwrap_or_default().chars().count() + 1;
        anyhow!("{}:{line}:{column}: {message}", self.name)
    }
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.at + self.text.len()
    }

    pub fn is_comment(self) -> bool {
        self.text.starts_with("//") || self.text.starts_with("/*")
    }

    pub fn is_name(self) -> bool {
        self.text.starts_with(|it: char| it.is_alphabetic() || it == '_')
    }

    pub fn is_number(self) -> bool {
        self.text.trim_start_matches('.').starts_with(|it: char| it.is_ascii_digit())
    }
}

/// What is never closed runs to the end.
fn token_length(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let through = |from: usize, end: &str| {
        text[from..].find(end).map_or(text.len(), |length| from + length + end.len())
    };
    let word_end = |from: usize| {
        let is_end = |it: char| !(it.is_alphanumeric() || it == '_' || it == '.');
        text[from..].find(is_end).map_or(text.len(), |length| from + length)
    };
    let hashes = text.strip_prefix('r').map(|it| it.len() - it.trim_start_matches('#').len());
    Some(if text.starts_with("//") {
        text.find('\n').unwrap_or(text.len())
    } else if text.starts_with("/*") {
        through(2, "*/")
    } else if let Some(hashes) = hashes.filter(|hashes| text[1 + hashes..].starts_with('"')) {
        through(hashes + 2, &format!("\"{}", &text[1..=hashes]))
    } else if first == '"' {
        let mut is_escaped = false;
        let closes = |it: char| {
            let closes = it == '"' && !is_escaped;
            is_escaped = it == '\\' && !is_escaped;
            closes
        };
        text[1..].find(closes).map_or(text.len(), |length| length + 2)
    } else {
        let length = word_end(0).max(first.len_utf8());
        let has_exponent = first.is_ascii_digit() && text[..length].ends_with(['e', 'E']);
        let has_sign = has_exponent && text[length..].starts_with(['-', '+']);
        if has_sign { word_end(length + 1) } else { length }
    })
}
