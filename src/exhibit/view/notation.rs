//! Rewrites GLSL statements as a mathematician would, with the parameters' live values in place.

use glam::Vec4;

use crate::{
    content::{
        Creature, Values,
        formula::{Expression, Statement},
    },
    scene::{Equation, Math},
    widget::Function,
};

const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi \
                     omicron pi rho varsigma sigma tau upsilon phi chi psi omega";
const THIN: Math = Math::Space(0.17);

pub struct Notation<'a> {
    pub creature: &'a Creature,
    pub values: &'a Values,
    /// The terms of these dials light up.
    pub touched: &'a [Function],
    pub value_colour: Vec4,
}

impl Notation<'_> {
    pub fn statement(&self, Statement { name, value }: &Statement) -> Equation {
        let right = spaced(Math::Space(0.0), "=", self.term(&self.unmixed(value)));
        Equation { left: variable(name), right, note: Math::Space(0.0) }
    }

    /// The dials that it depends on directly, in the order in which they appear.
    pub fn dials(&self, statement: &Statement) -> Vec<Function> {
        self.dials_in(&self.unmixed(&statement.value))
    }

    fn dials_in(&self, expression: &Expression) -> Vec<Function> {
        let within = match expression {
            Expression::Number(_) => &[][..],
            Expression::Name(name) => return self.dials_named(name).collect(),
            Expression::Negative(inner) => std::slice::from_ref(&**inner),
            Expression::Binary(_, operands) => &operands[..],
            Expression::Call(_, arguments) => arguments,
        };
        let mut dials = Vec::new();
        for dial in within.iter().flat_map(|it| self.dials_in(it)) {
            dials.extend((!dials.contains(&dial)).then_some(dial));
        }
        dials
    }

    fn dials_named(&self, name: &str) -> impl Iterator<Item = Function> + use<> {
        let parameter = if name == "t" { self.rate() } else { self.parameter(name) };
        let parameter = parameter.filter(|&index| self.creature.parameters[index].dial);
        parameter
            .map(Function::Parameter)
            .into_iter()
            .chain((name == "t").then_some(Function::Time))
    }

    /// A term is whatever stands between two signs of a sum.
    fn term(&self, expression: &Expression) -> Math {
        let math = self.expression(expression);
        if self.is_touched(expression) { Math::Lit(Box::new(math)) } else { math }
    }

    fn is_touched(&self, expression: &Expression) -> bool {
        match expression {
            Expression::Name(name) => self.dials_named(name).any(|it| self.touched.contains(&it)),
            Expression::Number(_) | Expression::Binary('+' | '-', _) => false,
            Expression::Negative(inner) => self.is_touched(inner),
            Expression::Binary(_, operands) => operands.iter().any(|it| self.is_touched(it)),
            Expression::Call(_, arguments) => arguments.iter().any(|it| self.is_touched(it)),
        }
    }

    /// A `mix` by a parameter without a dial is a choice between two forms: only one is shown.
    /// Any other is spelt out as a sum.
    fn unmixed(&self, expression: &Expression) -> Expression {
        use Expression::*;
        let binary = |sign, left, right| Binary(sign, Box::new([left, right]));
        let times =
            |left, right| if right == Number(1.0) { left } else { binary('*', left, right) };
        match expression {
            Number(_) | Name(_) => expression.clone(),
            Negative(inner) => Negative(Box::new(self.unmixed(inner))),
            Binary(sign, both) => binary(*sign, self.unmixed(&both[0]), self.unmixed(&both[1])),
            Call(function, arguments) => {
                let arguments = Vec::from_iter(arguments.iter().map(|it| self.unmixed(it)));
                let ("mix", [first, second, by]) = (function.as_str(), &arguments[..]) else {
                    return Call(function.clone(), arguments);
                };
                if let Name(name) = by
                    && let Some(index) = self.parameter(name)
                    && !self.creature.parameters[index].dial
                {
                    return if self.values[index] < 0.5 { first } else { second }.clone();
                }
                let rest = binary('-', Number(1.0), by.clone());
                binary('+', times(rest, first.clone()), times(by.clone(), second.clone()))
            }
        }
    }

    fn expression(&self, expression: &Expression) -> Math {
        match expression {
            Expression::Number(number) => text(&number.to_string()),
            Expression::Name(name) => self.name(name),
            Expression::Negative(inner) => Math::Row(vec![text("−"), self.factor(inner)]),
            Expression::Binary(operator, operands) => {
                let [left, right] = &**operands;
                match operator {
                    '+' => spaced(self.term(left), "+", self.term(right)),
                    '-' if is_sum(right) => spaced(self.term(left), "−", self.factor(right)),
                    '-' => spaced(self.term(left), "−", self.term(right)),
                    '/' => {
                        Math::Fraction(Box::new([self.expression(left), self.expression(right)]))
                    }
                    _ => product(self.factor(left), self.factor(right)),
                }
            }
            Expression::Call(function, arguments) => self.call(function, arguments),
        }
    }

    fn call(&self, function: &str, arguments: &[Expression]) -> Math {
        let set = |argument| Box::new(self.expression(argument));
        let power = |base, exponent| {
            Math::Row(vec![self.base(base), Math::Superscript(Box::new(exponent))])
        };
        match (function, arguments) {
            ("sqrt", [inner]) => Math::Root(set(inner)),
            ("abs", [inner]) => Math::Fenced('|', set(inner), '|'),
            ("floor", [inner]) => Math::Fenced('⌊', set(inner), '⌋'),
            ("square", [base]) => power(base, text("2")),
            ("pow", [base, exponent]) => power(base, self.inline(exponent)),
            ("exp", [exponent]) => {
                Math::Row(vec![text("e"), Math::Superscript(Box::new(self.inline(exponent)))])
            }
            _ => {
                let separated =
                    arguments.iter().flat_map(|it| [text(","), THIN, self.expression(it)]);
                Math::Row(vec![text(function), brackets(Math::Row(separated.skip(2).collect()))])
            }
        }
    }

    /// A stacked fraction is too small to read in an exponent.
    fn inline(&self, expression: &Expression) -> Math {
        match expression {
            Expression::Binary('/', parts) => {
                Math::Row(vec![self.factor(&parts[0]), text("/"), self.base(&parts[1])])
            }
            other => self.expression(other),
        }
    }

    fn factor(&self, expression: &Expression) -> Math {
        let math = self.expression(expression);
        if is_sum(expression) { brackets(math) } else { math }
    }

    fn base(&self, expression: &Expression) -> Math {
        let math = self.expression(expression);
        let is_compound = matches!(expression, Expression::Binary(..) | Expression::Negative(_));
        if is_compound { brackets(math) } else { math }
    }

    fn name(&self, name: &str) -> Math {
        let live = |index: usize| {
            let number = text(&self.creature.parameters[index].format(self.values[index]));
            let number = if self.values[index] < 0.0 { brackets(number) } else { number };
            Math::Coloured(self.value_colour, Box::new(number))
        };
        match (name, self.parameter(name), self.rate()) {
            (_, Some(index), _) => live(index),
            ("t", _, Some(rate)) => product(live(rate), variable(name)),
            ("PI", ..) => variable("pi"),
            ("TAU", ..) => product(text("2"), variable("pi")),
            _ => variable(name),
        }
    }

    fn parameter(&self, name: &str) -> Option<usize> {
        let is_named =
            |id: &str| id.eq_ignore_ascii_case(name) && !name.contains(char::is_lowercase);
        self.creature.parameters.iter().position(|parameter| is_named(&parameter.id))
    }

    fn rate(&self) -> Option<usize> {
        self.creature.parameter(self.creature.clock.rate.as_ref()?).ok()
    }
}

fn is_sum(expression: &Expression) -> bool {
    matches!(expression, Expression::Binary('+' | '-', _))
}

fn text(text: &str) -> Math {
    Math::Text(text.to_owned())
}

fn brackets(inner: Math) -> Math {
    Math::Fenced('(', Box::new(inner), ')')
}

fn spaced(left: Math, sign: &str, right: Math) -> Math {
    Math::Row(vec![left, Math::Space(0.27), text(sign), Math::Space(0.27), right])
}

/// Factors stand side by side, with a dot only where two numbers would run together.
fn product(left: Math, right: Math) -> Math {
    fn starts_with_number(math: &Math) -> bool {
        match math {
            Math::Text(text) => text.starts_with(|it: char| it.is_ascii_digit() || it == '−'),
            Math::Row(items) => items.first().is_some_and(starts_with_number),
            Math::Coloured(_, inner) => starts_with_number(inner),
            Math::Fraction(_) => true,
            _ => false,
        }
    }
    let between =
        if starts_with_number(&right) { vec![THIN, text("·"), THIN] } else { vec![THIN] };
    Math::Row([vec![left], between, vec![right]].concat())
}

/// `theta_0` is θ₀. A longer word stays upright.
fn variable(name: &str) -> Math {
    let letter = |word: &str| {
        let greek = GREEK.split_whitespace().position(|it| it == word);
        let greek = greek.and_then(|index| char::from_u32('α' as u32 + index as u32));
        text(&italic(&greek.map_or(word.to_owned(), String::from)))
    };
    match name.split_once('_') {
        Some((main, below)) => {
            Math::Row(vec![letter(main), Math::Subscript(Box::new(letter(below)))])
        }
        None => letter(name),
    }
}

/// A single letter as its mathematical italic.
pub fn italic(symbol: &str) -> String {
    let shifted = |letter: char, from: char, to: char| {
        char::from_u32(letter as u32 - from as u32 + to as u32)
    };
    let italic = symbol.parse().ok().and_then(|letter| match letter {
        // Unicode had this one before the others.
        'h' => Some('ℎ'),
        'a'..='z' => shifted(letter, 'a', '𝑎'),
        'A'..='Z' => shifted(letter, 'A', '𝐴'),
        'α'..='ω' => shifted(letter, 'α', '𝛼'),
        _ => None,
    });
    italic.map_or(symbol.to_owned(), String::from)
}
