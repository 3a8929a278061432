//! Tells types from values, so that `vector<int>` is no comparison and `Node *next` no product.

use super::{Code, LexemeKind};
use crate::mutate::syntax::Syntax;

const BUILT_IN: &str = "void bool boolean byte char short int long float double signed unsigned auto const \
    size_t int32_t uint32_t int64_t uint64_t __int64 __int128 string FILE istream ostream";

impl Code<'_> {
    pub(super) fn find_types(&mut self) {
        if self.syntax == Syntax::Python {
            return;
        }
        if self.syntax != Syntax::Rust {
            self.type_names.extend(BUILT_IN.split(' '));
        }
        for at in self.places() {
            if self.is_in_type(at) {
                continue;
            }
            if let Some(close) = self.closing_angle(at).or_else(|| self.closing_bar(at)) {
                self.in_type[at..=close].fill(true);
            }
        }
        for at in self.places() {
            if let Some(name) = self.declared_type(at).filter(|&name| self.is_word(name)) {
                self.type_names.insert(self.text(name));
            }
        }
    }

    fn declared_type(&self, at: usize) -> Option<usize> {
        match self.text(at) {
            "struct" | "class" | "union" | "enum" | "typename" => Some(at + 1),
            "using" if self.is(at + 2, "=") => Some(at + 1),
            "typedef" => Some(self.next_of(at, ";") - 1),
            "define" if self.follows(at, "#") && self.ends_type(self.next_of(at, "\n") - 1) => {
                Some(at + 1)
            }
            _ => None,
        }
    }

    fn closing_angle(&self, open: usize) -> Option<usize> {
        let name = open.checked_sub(1)?;
        let may_be_generic = self.is_word(name) || self.is(name, ":: .");
        if !self.is(open, "<") || !may_be_generic {
            return None;
        }
        let symbols = match self.syntax {
            _ if self.is(name, "array bitset template") => ":: , * + - / << = ( ...",
            Syntax::Rust => ":: , & ( [ = + : ->",
            Syntax::Java => ". , ? & [",
            _ => ":: , * & ( ...",
        };
        let mut depth = 0;
        for at in self.outermost(open..self.lexemes.len()) {
            match self.text(at) {
                "<" => depth += 1,
                ">" | ">>" | ">>>" => depth = usize::checked_sub(depth, self.text(at).len())?,
                "and" | "or" => return None,
                lifetime if lifetime.starts_with('\'') => {}
                _ if self.has_kind(at, LexemeKind::Symbol) && !self.is(at, symbols) => return None,
                _ => {}
            }
            if depth == 0 {
                return Some(at);
            }
        }
        None
    }

    fn closing_bar(&self, open: usize) -> Option<usize> {
        let is_bar = self.syntax == Syntax::Rust && self.is(open, "|");
        if !is_bar || self.ends_operand(open.wrapping_sub(1)) {
            return None;
        }
        Some(self.next_of(open + 1, "| ;")).filter(|&close| self.is(close, "|"))
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.has_kind(at, LexemeKind::Word)
    }

    /// Whether it may be the last lexeme of a type.
    pub fn ends_type(&self, at: usize) -> bool {
        self.type_names.contains(self.text(at)) || (self.is_in_type(at) && self.is(at, "> >> >>>"))
    }

    pub fn opens_cast(&self, open: usize) -> bool {
        let has_casts = matches!(self.syntax, Syntax::C | Syntax::Java);
        let is_call = self.is_name(open.wrapping_sub(1)) || self.follows(open, "sizeof");
        let mut inside = self.inside(open);
        has_casts
            && self.is(open, "(")
            && !is_call
            && !inside.is_empty()
            && inside.all(|at| self.ends_type(at) || self.is(at, "* struct"))
    }
}
