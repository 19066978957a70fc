//! Reads the statements of a creature's GLSL that end in `// shown`.
//!
//! The plaque is set from these, so the formula on the wall cannot differ from the one that runs.

use std::{iter::Peekable, slice};

use anyhow::Result;

use super::{Source, Token};

const MARK: &str = "shown";
const MAX_STATEMENTS: usize = 12;
/// This also bounds the depth of the recursion.
const MAX_TOKENS: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub name: String,
    /// `+=` and its kin are spelt out.
    pub value: Expression,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(f64),
    Name(String),
    Negative(Box<Expression>),
    Binary(char, Box<[Expression; 2]>),
    Call(String, Vec<Expression>),
}

pub fn shown(source: &Source) -> Result<Vec<Statement>> {
    let (mut statements, mut line, mut end) = (Vec::new(), Vec::new(), 0);
    for token in source.tokens() {
        if source.text[end..token.at].contains('\n') {
            line.clear();
        }
        end = token.end();
        if !token.is_comment() {
            line.push(token);
        } else if token.text[2..].trim() == MARK && !line.is_empty() {
            let statement = match (statements.len(), line.get(MAX_TOKENS)) {
                (MAX_STATEMENTS, _) => {
                    Err((token.at, format!("at most {MAX_STATEMENTS} such lines")))
                }
                (_, Some(excess)) => Err((excess.at, "a shorter statement".into())),
                _ => Parser { tokens: line.iter().peekable(), end: token.at }.statement(),
            };
            statements.push(statement.map_err(|(at, wanted)| {
                let rule = format!("a line marked `// {MARK}` goes on the plaque");
                source.fault(at, format!("{rule}, which expects {wanted}"))
            })?);
        }
    }
    Ok(statements)
}

/// The place, and what was wanted there.
type Parsed<T> = Result<T, (usize, String)>;

struct Parser<'a> {
    tokens: Peekable<slice::Iter<'a, Token<'a>>>,
    end: usize,
}

impl<'a> Parser<'a> {
    fn statement(mut self) -> Parsed<Statement> {
        self.take(&["const"]);
        self.take(&["float", "int", "vec2", "vec3", "vec4"]);
        let name = self.word("a name")?.to_owned();
        let compound = self.operator(&["+", "-", "*", "/"]);
        self.expect("=")?;
        let mut value = self.sum()?;
        self.expect(";")?;
        if self.tokens.peek().is_some() {
            return self.fail("one statement");
        }
        if let Some(operator) = compound {
            value = Expression::Binary(operator, Box::new([Expression::Name(name.clone()), value]));
        }
        Ok(Statement { name, value })
    }

    fn sum(&mut self) -> Parsed<Expression> {
        self.chain(&["+", "-"], |parser| parser.chain(&["*", "/"], Self::factor))
    }

    fn chain(
        &mut self,
        operators: &[&str],
        operand: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let mut left = operand(self)?;
        while let Some(operator) = self.operator(operators) {
            left = Expression::Binary(operator, Box::new([left, operand(self)?]));
        }
        Ok(left)
    }

    fn factor(&mut self) -> Parsed<Expression> {
        if self.take(&["-"]).is_some() {
            return Ok(Expression::Negative(Box::new(self.factor()?)));
        }
        if self.take(&["("]).is_some() {
            let inner = self.sum()?;
            return self.expect(")").map(|()| inner);
        }
        let word = self.word("a number, a name or a bracket")?;
        if let Some(number) = word
            .trim_end_matches('f')
            .parse()
            .ok()
            .filter(|_| !word.starts_with(char::is_alphabetic))
        {
            return Ok(Expression::Number(number));
        }
        if self.take(&["("]).is_none() {
            return Ok(Expression::Name(word.to_owned()));
        }
        let mut arguments = vec![self.sum()?];
        while self.take(&[","]).is_some() {
            arguments.push(self.sum()?);
        }
        self.expect(")").map(|()| Expression::Call(word.to_owned(), arguments))
    }

    fn take(&mut self, any: &[&str]) -> Option<&'a str> {
        self.tokens.next_if(|token| any.contains(&token.text)).map(|token| token.text)
    }

    fn operator(&mut self, any: &[&str]) -> Option<char> {
        self.take(any)?.chars().next()
    }

    fn word(&mut self, wanted: &str) -> Parsed<&'a str> {
        let word = self.tokens.next_if(|token| token.is_name() || token.is_number());
        word.map_or_else(|| self.fail(wanted), |word| Ok(word.text))
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        self.take(&[token]).map_or_else(|| self.fail(&format!("`{token}`")), |_| Ok(()))
    }

    fn fail<T>(&mut self, wanted: &str) -> Parsed<T> {
        Err((self.tokens.peek().map_or(self.end, |token| token.at), wanted.to_owned()))
    }
}
