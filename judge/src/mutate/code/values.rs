//! The values of numbers, named constants and simple expressions of them.

use std::ops::Range;

use super::{ASSIGNMENTS, Code, LexemeKind, Precedence};
use crate::mutate::syntax::Syntax;

/// Longer expressions are not worked out, which also bounds the recursion.
const LONGEST_EXPRESSION: usize = 20;

/// A number as it is written.
pub struct Numeral<'a> {
    /// `None` for a fraction.
    pub integer: Option<i128>,
    pub real: f64,
    /// Such as `LL` or `_u64`.
    pub suffix: &'a str,
    radix: u32,
    is_float: bool,
}

impl<'a> Numeral<'a> {
    fn parse(text: &'a str) -> Option<Numeral<'a>> {
        let (radix, rest) = match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &text[2..]),
            [b'0', b'b' | b'B', ..] => (2, &text[2..]),
            [b'0', b'0'..=b'9', ..] => return None,
            _ => (10, text),
        };
        let is_digit = |letter: char| letter.is_digit(radix) || "_'.eE+-".contains(letter);
        let written = rest[..rest.find(|letter| !is_digit(letter)).unwrap_or(rest.len())]
            .trim_end_matches('_');
        let digits = written.replace(['_', '\''], "");
        let exact = i128::from_str_radix(&digits, radix).ok();
        let real = exact.map(|value| value as f64).or(digits.parse().ok())?;
        let rounded = (real.fract() == 0.0 && real < 1e30).then_some(real as i128);
        let suffix = &rest[written.len()..];
        let numeral = Numeral {
            integer: exact.or(rounded),
            real,
            suffix,
            radix,
            is_float: exact.is_none(),
        };
        (!suffix.starts_with('o')).then_some(numeral)
    }

    /// Another value, written so that it has the same type.
    pub fn with_value(&self, value: i128) -> String {
        let suffix = self.suffix;
        match self.radix {
            16 => format!("{value:#x}{suffix}"),
            2 => format!("{value:#b}{suffix}"),
            _ if self.is_float && value >= 1000 && value == 10_i128.pow(value.ilog10()) => {
                format!("1e{}{suffix}", value.ilog10())
            }
            _ if self.is_float => format!("{value}.0{suffix}"),
            _ => format!("{value}{suffix}"),
        }
    }
}

impl<'a> Code<'a> {
    pub fn numeral(&self, at: usize) -> Option<Numeral<'a>> {
        // After a dot, it names a field of a tuple.
        if !self.has_kind(at, LexemeKind::Number) || self.follows(at, ".") {
            return None;
        }
        Numeral::parse(self.text(at))
    }

    pub fn value(&self, part: Range<usize>) -> Option<i128> {
        if part.is_empty() || part.len() > LONGEST_EXPRESSION {
            return None;
        }
        if let Some((_, at)) = self.loosest(part.clone()) {
            let (left, right) = (self.value(part.start..at)?, self.value(at + 1..part.end)?);
            return calculate(left, self.text(at), right);
        }
        let first = part.start;
        match self.text(first) {
            "-" => self.value(first + 1..part.end)?.checked_neg(),
            "(" if self.opens_cast(first) => self.value(self.after(first)..part.end),
            "(" if self.after(first) == part.end => self.value(self.inside(first)),
            "int" if self.after(first + 1) == part.end => self.value(first + 1..part.end),
            _ if part.len() > 1 => None,
            name if self.is_word(first) => self.constants.get(name).copied(),
            _ => self.numeral(first)?.integer,
        }
    }

    pub(super) fn find_constants(&mut self) {
        for name in self.places() {
            if let Some(value) = self.definition(name).and_then(|part| self.value(part)) {
                self.constants.insert(self.text(name), value);
            }
        }
    }

    /// The expression that defines the constant whose name is at this place.
    pub fn definition(&self, name: usize) -> Option<Range<usize>> {
        if !self.is_name(name) {
            return None;
        }
        if self.follows(name, "define") {
            return Some(self.statement(name + 1));
        }
        let equals = match self.syntax {
            Syntax::Rust if self.follows(name, "const static") => self.next_of(name, "= ;"),
            _ => name + 1,
        };
        let is_constant = self.is(equals, "=") && self.is_constant(name);
        is_constant.then(|| self.operand_from(equals + 1, Precedence::Separator))
    }

    fn is_constant(&self, name: usize) -> bool {
        let keywords = "const constexpr final";
        if self.follows(name, "const static") || self.is(self.statement_start(name), keywords) {
            return true;
        }
        let is_changed = |&at: &usize| {
            self.is(at + 1, ASSIGNMENTS)
                || self.is(at + 1, "++ --")
                || self.follows(at, "++ -- >> & mut for")
        };
        self.uses(self.text(name))
            .filter(is_changed)
            .take(2)
            .count()
            == 1
    }
}

fn calculate(left: i128, operator: &str, right: i128) -> Option<i128> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" | "//" => left.checked_div(right),
        "<<" => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
        "**" => left.checked_pow(right.try_into().ok()?),
        _ => None,
    }
}
