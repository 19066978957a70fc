//! Preprocessed GLSL as a tree of tokens, nested by brackets. Each token has its source location.

use std::{fmt::Write, rc::Rc};

/// The compiler recurses over brackets and over the terms of an expression. These limits apply
/// after macro expansion, so they are four times those of a source file.
const MAX_DEPTH: usize = 4 * super::authored::MAX_DEPTH;
const MAX_EXPRESSION_TOKENS: usize = 4 * super::authored::MAX_EXPRESSION_TOKENS;

/// The operators of more than one character, longest first.
const OPERATORS: [&str; 21] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    /// The file's path in `Files`.
    pub path: Rc<str>,
    pub line: usize,
}

/// A token. An opening bracket owns the tokens up to its closing bracket.
#[derive(Clone, Debug)]
pub struct Node {
    pub text: String,
    pub location: Location,
    /// For an opening bracket, these end with the closing bracket.
    pub children: Vec<Node>,
}

pub struct Tree {
    /// The `#extension` directives, one a line.
    pub extensions: String,
    pub nodes: Vec<Node>,
}

pub enum SyntaxError {
    UnpairedBracket(Node),
    LimitExceeded(Location, String),
}

impl Node {
    /// `text` is emitted as it is, so a generated node may hold several tokens.
    pub fn new(text: impl Into<String>, location: &Location) -> Self {
        Self { text: text.into(), location: location.clone(), children: Vec::new() }
    }

    pub fn is_identifier(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }
}

impl Tree {
    /// `text` is the preprocessor's output, and `path` applies until its first `#line` directive.
    pub fn parse(text: &str, path: &str) -> Result<Self, SyntaxError> {
        let mut location = Location { path: path.into(), line: 0 };
        let mut tree = Self { extensions: String::new(), nodes: Vec::new() };
        let (mut open_brackets, mut token_count) = (Vec::<Node>::new(), 0);
        for line in text.lines().map(str::trim) {
            location.line += 1;
            if let Some(arguments) = line.strip_prefix("#line ") {
                let (number, path) = arguments.split_once(' ').unwrap_or((arguments, ""));
                location.line = number.parse().unwrap_or(1usize).saturating_sub(1);
                if path.starts_with('"') {
                    location.path = path.trim_matches('"').into();
                }
            } else if line.starts_with("#extension") {
                tree.extensions.extend([line, "\n"]);
            }
            for token in split_tokens(line).take_while(|_| !line.starts_with('#')) {
                token_count = if matches!(token, ";" | ",") { 0 } else { token_count + 1 };
                if let Some(excess) = describe_excess(open_brackets.len(), token_count) {
                    return Err(SyntaxError::LimitExceeded(location, excess));
                }
                let mut node = Node::new(token, &location);
                if matches!(token, "(" | "[" | "{") {
                    open_brackets.push(node);
                    continue;
                }
                if matches!(token, ")" | "]" | "}") {
                    node = close_bracket(open_brackets.pop(), node)?;
                }
                open_brackets
                    .last_mut()
                    .map_or(&mut tree.nodes, |open| &mut open.children)
                    .push(node);
            }
        }
        open_brackets.pop().map_or(Ok(tree), |bracket| Err(SyntaxError::UnpairedBracket(bracket)))
    }

    /// Returns GLSL whose `#line` directives make the compiler report the source locations.
    pub fn to_glsl(&self) -> String {
        let mut glsl = self.extensions.clone();
        write_nodes(&self.nodes, &mut None, &mut glsl);
        glsl + "\n"
    }
}

fn describe_excess(depth: usize, token_count: usize) -> Option<String> {
    if depth > MAX_DEPTH {
        Some(format!("with macros expanded, brackets nest at most {MAX_DEPTH} deep"))
    } else {
        (token_count > MAX_EXPRESSION_TOKENS).then(|| {
            format!(
                "with macros expanded, an expression has at most {MAX_EXPRESSION_TOKENS} tokens"
            )
        })
    }
}

fn close_bracket(opening: Option<Node>, closing: Node) -> Result<Node, SyntaxError> {
    let Some(mut opening) = opening else { return Err(SyntaxError::UnpairedBracket(closing)) };
    match (opening.text.as_str(), closing.text.as_str()) {
        ("(", ")") | ("[", "]") | ("{", "}") => {
            opening.children.push(closing);
            Ok(opening)
        }
        ("{", _) => Err(SyntaxError::UnpairedBracket(closing)),
        _ => Err(SyntaxError::UnpairedBracket(opening)),
    }
}

fn split_tokens(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        line = line.trim_start();
        let token;
        (token, line) = line.split_at(get_token_length(line)?);
        Some(token)
    })
}

fn get_token_length(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let is_number =
        text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit());
    let end = if is_number {
        let is_decimal = !text.starts_with("0x") && !text.starts_with("0X");
        text.char_indices().find(|&(index, character)| {
            let is_exponent_sign =
                is_decimal && "+-".contains(character) && text[..index].ends_with(['e', 'E']);
            !(is_word(character) || character == '.' || is_exponent_sign)
        })
    } else if is_word(first) {
        text.char_indices().find(|&(_, character)| !is_word(character))
    } else {
        let operator = OPERATORS.iter().find(|&operator| text.starts_with(operator));
        return Some(operator.map_or(first.len_utf8(), |operator| operator.len()));
    };
    Some(end.map_or(text.len(), |(index, _)| index))
}

fn write_nodes<'a>(nodes: &'a [Node], current: &mut Option<&'a Location>, glsl: &mut String) {
    for Node { text, location, children } in nodes {
        if current.replace(location) != Some(location) {
            writeln!(glsl, "\n#line {} \"{}\"", location.line, location.path).ok();
        }
        glsl.extend([text, " "]);
        write_nodes(children, current, glsl);
    }
}
