//! Operators and the extent of their operands.

use std::ops::Range;

use super::{Code, LexemeKind};
use crate::mutate::syntax::Syntax;

pub const ASSIGNMENTS: &str = "= += -= *= /= //= %= &= |= ^= <<= >>= >>>= **= :=";
const SEPARATORS: &str = "; , : => .. ..= # \n";

/// From the loosest to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// No expression reaches across it.
    Separator,
    Or,
    And,
    /// `&`, `|` and `^` in C and Java.
    LooseBits,
    Comparison,
    Bits,
    Shift,
    Sum,
    Product,
    Power,
}

impl Code<'_> {
    /// Only those that no expression holds.
    fn is_keyword(&self, at: usize) -> bool {
        let own = match self.syntax {
            Syntax::C => "do case switch goto operator define throw typedef using",
            Syntax::Java => "do case switch throw assert",
            Syntax::Rust => "let in match loop move fn impl where const static",
            Syntax::Python => {
                "elif in lambda yield def del raise assert with as except import global nonlocal pass"
            }
        };
        self.is(at, "if else for while return break continue") || self.is(at, own)
    }

    fn is_operator_word(&self, at: usize) -> bool {
        match self.syntax {
            Syntax::C => self.is(at, "and or not xor"),
            Syntax::Python => self.is(at, "and or not is"),
            Syntax::Rust => self.is(at, "as mut"),
            Syntax::Java => false,
        }
    }

    /// Of a variable or a function.
    pub fn is_name(&self, at: usize) -> bool {
        self.is_word(at)
            && !self.is_keyword(at)
            && !self.is_operator_word(at)
            && !self.ends_type(at)
    }

    pub fn ends_operand(&self, at: usize) -> bool {
        match self.text(at) {
            ")" => !self.closes_header(at) && !self.opens_cast(self.partner(at)),
            "]" | "++" | "--" => true,
            "}" => self.syntax == Syntax::Python,
            "?" => self.syntax == Syntax::Rust,
            _ if self.follows(at, "define") => false,
            _ => {
                self.is_name(at)
                    || self.has_kind(at, LexemeKind::Number)
                    || self.has_kind(at, LexemeKind::Quoted)
            }
        }
    }

    /// Whether it closes the brackets of `if (...)` or the like, a macro for a loop included.
    pub fn closes_header(&self, at: usize) -> bool {
        let open = self.partner(at);
        matches!(self.syntax, Syntax::C | Syntax::Java)
            && self.is(at, ")")
            && (self.follows(open, "if for while")
                || (self.is_name(at + 1) && !self.opens_cast(open)))
    }

    pub fn is_negated(&self, at: usize) -> bool {
        self.follows(at, "-") && self.operator(at - 1).is_none()
    }

    /// The precedence of the binary operator at this place, if there is one.
    pub fn operator(&self, at: usize) -> Option<Precedence> {
        let precedence = match self.text(at) {
            "||" | "or" => Precedence::Or,
            "&&" | "and" => Precedence::And,
            "&" | "|" | "^" if matches!(self.syntax, Syntax::C | Syntax::Java) => {
                Precedence::LooseBits
            }
            "&" | "|" | "^" => Precedence::Bits,
            "<" | "<=" | ">" | ">=" | "==" | "!=" => Precedence::Comparison,
            "is" | "not" if self.syntax == Syntax::Python => Precedence::Comparison,
            "in" if self.syntax == Syntax::Python && !self.is_in_of_loop(at) => {
                return Some(Precedence::Comparison);
            }
            "<<" | ">>" | ">>>" => Precedence::Shift,
            "+" | "-" => Precedence::Sum,
            "*" | "/" | "//" | "%" => Precedence::Product,
            "**" => Precedence::Power,
            _ => return None,
        };
        let is_binary = !self.is_in_type(at)
            && self.ends_operand(at.wrapping_sub(1))
            && !self.is(at + 1, ") ] , ;");
        is_binary.then_some(precedence)
    }

    fn is_in_of_loop(&self, at: usize) -> bool {
        let is_in_pattern = |place: usize| self.is_name(place) || self.is(place, ", ( ) [ ] *");
        let before = (0..at).rfind(|&place| !is_in_pattern(place));
        before.is_some_and(|place| self.is(place, "for"))
    }

    /// How tightly what is at this place binds the operands beside it.
    fn binding(&self, at: usize) -> Option<Precedence> {
        if self.is_in_type(at) {
            return self.is(at, "|").then_some(Precedence::Separator);
        }
        let by_syntax = match self.syntax {
            Syntax::C => "{ } ?",
            Syntax::Java => "{ } ? ->",
            Syntax::Rust => "{ } ||",
            Syntax::Python => "",
        };
        self.operator(at).or_else(|| {
            let is_separator = [SEPARATORS, ASSIGNMENTS, by_syntax]
                .iter()
                .any(|choices| self.is(at, choices));
            let ends_header = self.closes_header(at) || self.follows(at, "define");
            (is_separator || ends_header || self.is_keyword(at)).then_some(Precedence::Separator)
        })
    }

    /// What ends before `end` and holds no operator as loose as `limit`.
    pub fn operand_before(&self, end: usize, limit: Precedence) -> Range<usize> {
        let mut start = end;
        while start > 0
            && !self.follows(start, "( [ {")
            && self.binding(start - 1).is_none_or(|found| found > limit)
        {
            start = self.partner(start - 1).min(start - 1);
        }
        start..end
    }

    /// What begins at `start` and holds no operator as loose as `limit`.
    pub fn operand_from(&self, start: usize, limit: Precedence) -> Range<usize> {
        let mut places = self.outermost(start..self.lexemes.len());
        let end = places.find(|&at| {
            self.is(at, ") ] }") || self.binding(at).is_some_and(|found| found <= limit)
        });
        start..end.unwrap_or(self.lexemes.len().max(start))
    }

    /// The operator that is applied last.
    pub fn loosest(&self, part: Range<usize>) -> Option<(Precedence, usize)> {
        let operators = self
            .outermost(part)
            .filter_map(|at| Some((self.binding(at)?, at)));
        operators.min_by_key(|&(precedence, at)| (precedence, std::cmp::Reverse(at)))
    }
}
