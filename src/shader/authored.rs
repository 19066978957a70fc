//! Checks one GLSL file as its author saved it, where an error can still have an exact column.

use anyhow::Result;

use crate::content::{Source, Token};

/// The compiler recurses over brackets and over the terms of an expression.
pub const MAX_DEPTH: usize = 64;
pub const MAX_EXPRESSION_TOKENS: usize = 1000;

/// Returns the same code on the same lines, with comments and all white space as plain spaces.
pub fn normalize_source(source: &Source) -> Result<String> {
    let (mut output, mut end) = (String::new(), 0);
    let (mut depth, mut token_count, mut is_in_directive) = (0usize, 0, false);
    for token in source.tokens() {
        let (Token { text, at }, gap) = (token, &source.text[end..token.at]);
        let is_continued = source.text[..end].ends_with('\\') && gap.matches('\n').count() == 1;
        if is_in_directive && gap.contains('\n') && !is_continued {
            (is_in_directive, token_count) = (false, 0);
        }
        is_in_directive |= text == "#";
        // A no-break space comes with text that is pasted from a page.
        output.extend(gap.chars().map(|space| if space == '\n' { space } else { ' ' }));
        end = token.end();
        if token.is_comment() {
            if text.starts_with("/*") && !text[2..].ends_with("*/") {
                return Err(source.fault(at, "this comment is never closed with */"));
            }
            // A line break in a comment does not end a directive.
            let line_break = if is_in_directive { " \\\n" } else { "\n" };
            output += &(line_break.repeat(text.matches('\n').count()) + " ");
            continue;
        }
        token_count = if [";", ",", "#"].contains(&text) { 0 } else { token_count + 1 };
        if let Some(cause) = excess(text, depth, token_count) {
            return Err(source.fault(at, cause));
        }
        depth = depth.saturating_add_signed(nesting(text));
        output += text;
    }
    Ok(output + "\n")
}

fn excess(text: &str, depth: usize, length: usize) -> Option<String> {
    if let Some(foreign) = text.chars().find(|it| !it.is_ascii() && !text.starts_with('"')) {
        Some(format!(
            "GLSL has no `{foreign}`; outside comments write plain ASCII, such as - and PI"
        ))
    } else if depth > MAX_DEPTH {
        Some(format!("brackets nest at most {MAX_DEPTH} deep"))
    } else {
        (length > MAX_EXPRESSION_TOKENS)
            .then(|| format!("an expression has at most {MAX_EXPRESSION_TOKENS} tokens; split it"))
    }
}

/// The first bracket that lacks its partner.
pub fn unpaired(source: &Source) -> Option<Token<'_>> {
    let mut open = Vec::<Token>::new();
    for token in source.code() {
        match (nesting(token.text), open.last()) {
            (1, _) => open.push(token),
            (-1, Some(last))
                if ["()", "[]", "{}"].contains(&&*[last.text, token.text].concat()) =>
            {
                open.pop();
            }
            (-1, Some(&last)) if last.text != "{" => return Some(last),
            (-1, _) => return Some(token),
            _ => {}
        }
    }
    open.pop()
}

fn nesting(text: &str) -> isize {
    isize::from(["(", "[", "{"].contains(&text)) - isize::from([")", "]", "}"].contains(&text))
}
