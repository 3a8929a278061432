//! A proposed mistake, in terms of lexemes.

use std::ops::Range;

use super::code::Code;

/// The most telling first: weak cases let those through, and an input exists that shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MistakeKind {
    NarrowerType,
    DroppedModulus,
    Extreme,
    Comparison,
    DroppedCondition,
    Bound,
    ShorterArray,
    DroppedStatement,
    Operator,
    Constant,
    /// Changes what nearly every run does, so nearly every case catches it.
    Blatant,
}

pub enum LexemeChange {
    Replace(Range<usize>, String),
    Prefix(usize, String),
    Suffix(usize, String),
}

pub struct Edit {
    pub kind: MistakeKind,
    /// The lexeme at which it is reported.
    pub at: usize,
    pub what: String,
    pub changes: Vec<LexemeChange>,
    /// The values that it takes away or brings in.
    pub numbers: Vec<i128>,
}

impl Edit {
    pub fn new(kind: MistakeKind, at: usize, what: String, changes: Vec<LexemeChange>) -> Edit {
        let numbers = Vec::new();
        Edit {
            kind,
            at,
            what,
            changes,
            numbers,
        }
    }

    pub fn replace(code: &Code, kind: MistakeKind, old: Range<usize>, new: &str) -> Edit {
        let what = format!("`{}` became `{new}`", code.quote(old.clone()));
        Edit::new(
            kind,
            old.start,
            what,
            vec![LexemeChange::Replace(old, new.into())],
        )
    }

    pub fn remove(code: &Code, kind: MistakeKind, old: Range<usize>) -> Edit {
        let what = format!("`{}` was dropped", code.quote(old.clone()));
        Edit::replace(code, kind, old, "").described(&what)
    }

    /// Applies `operation`, such as ` - 1`, to the whole of an expression.
    pub fn append(
        code: &Code,
        kind: MistakeKind,
        old: Range<usize>,
        operation: &str,
        brackets: Wrapping,
    ) -> Edit {
        let (open, close) = match brackets {
            Wrapping::Bare => ("", ""),
            Wrapping::Bracketed => ("(", ")"),
        };
        let quoted = code.quote(old.clone());
        let what = format!("`{quoted}` became `{open}{quoted}{close}{operation}`");
        let changes = vec![
            LexemeChange::Prefix(old.start, open.into()),
            LexemeChange::Suffix(old.end - 1, format!("{close}{operation}")),
        ];
        Edit::new(kind, old.start, what, changes)
    }

    pub fn described(mut self, what: &str) -> Edit {
        self.what = what.into();
        self
    }

    pub fn with_numbers(mut self, old: i128, new: i128) -> Edit {
        self.numbers = vec![old, new];
        self
    }
}

#[derive(Clone, Copy)]
pub enum Wrapping {
    Bare,
    Bracketed,
}
