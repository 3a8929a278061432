//! Finds simple statements and `if`s.

use std::ops::Range;

use super::{Code, LINE_END};
use crate::mutate::syntax::Syntax;

const PYTHON_HEADERS: &str = "if elif else for while def class try except finally with";

pub struct IfStatement {
    pub condition: Range<usize>,
    /// Without its braces, and without what ends its last statement.
    pub body: Range<usize>,
    pub has_else: bool,
}

impl Code<'_> {
    pub fn starts_statement(&self, at: usize) -> bool {
        let Some(before) = at.checked_sub(1) else {
            return true;
        };
        if self.syntax == Syntax::Python {
            let after_header =
                || self.is(before, ":") && self.is(self.statement_start(before), PYTHON_HEADERS);
            return self.parent(at).is_none() && (self.is(before, "; \n") || after_header());
        }
        let after_label =
            || self.is(before, ":") && self.is(self.statement_start(before), "case default");
        self.parent(at).is_none_or(|open| self.is(open, "{"))
            && (self.is(before, "; { } else do \n") || self.closes_header(before) || after_label())
    }

    /// The start of the statement around it, with the headers that are before that without braces.
    pub fn statement_start(&self, at: usize) -> usize {
        let ends = if self.syntax == Syntax::Python {
            "; \n"
        } else {
            "; { } \n"
        };
        (0..=at)
            .rfind(|&start| self.follows(start, ends))
            .unwrap_or(0)
    }

    /// From `start` up to what ends a statement.
    pub fn statement(&self, start: usize) -> Range<usize> {
        start..self.next_of(start, "; \n")
    }

    pub fn if_statement(&self, at: usize) -> Option<IfStatement> {
        match (self.syntax, self.text(at)) {
            (Syntax::Python, "if" | "elif") if self.starts_statement(at) => self.python_if(at),
            (Syntax::Rust, "if") => {
                let open = self.next_of(at, "{ => ;");
                self.is(open, "{")
                    .then(|| self.if_with_body(at + 1..open, open))
            }
            (Syntax::C | Syntax::Java, "if") if self.is(at + 1, "(") => {
                Some(self.if_with_body(self.inside(at + 1), self.after(at + 1)))
            }
            _ => None,
        }
    }

    fn if_with_body(&self, condition: Range<usize>, start: usize) -> IfStatement {
        let mut body = if self.is(start, "{") {
            self.inside(start)
        } else {
            start..self.next_of(start, "; { \n")
        };
        let has_else = self.is(body.end + 1, "else");
        if self.follows(body.end, ";") {
            body.end -= 1;
        }
        IfStatement {
            condition,
            body,
            has_else,
        }
    }

    fn python_if(&self, at: usize) -> Option<IfStatement> {
        let colon = Some(self.next_of(at, ": \n")).filter(|&colon| self.is(colon, ":"))?;
        let start = if self.is(colon + 1, LINE_END) {
            colon + 2
        } else {
            colon + 1
        };
        let end = self.python_block_end(at);
        Some(IfStatement {
            condition: at + 1..colon,
            body: start..end,
            has_else: self.is(end + 1, "else elif") && self.indent(end + 1) == self.indent(at),
        })
    }

    /// The last line end of the block whose header starts at `header`.
    pub(super) fn python_block_end(&self, header: usize) -> usize {
        let mut ends = (header..self.lexemes.len()).filter(|&at| self.is(at, LINE_END));
        let last = ends.find(|&end| self.indent(end + 1) <= self.indent(header));
        last.unwrap_or(self.lexemes.len())
    }

    fn indent(&self, at: usize) -> usize {
        let before = self.source[..self.span(at).start].iter().rev();
        before.take_while(|byte| b" \t".contains(byte)).count()
    }
}
