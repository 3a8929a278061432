//! Parses `repeat(COUNT, sum(TERM) <= LIMIT) { BODY }`.
//!
//! The sums use names that the body declares, so the parser skips them, reads the body and goes
//! back for them.

use super::{MAX_NESTING, ParseResult, ShapeParser};
use crate::shape::ast::{RepeatItem, SumLimit};
use crate::shape::error::ShapeError;
use crate::shape::expr::VariableId;
use crate::shape::lexer::TokenKind;

impl ShapeParser<'_> {
    /// What follows `repeat(`.
    pub(super) fn repeat(&mut self, at: usize) -> ParseResult<RepeatItem> {
        if self.depth == MAX_NESTING {
            let message = format!("repeats are nested more than {MAX_NESTING} deep");
            return Err(ShapeError::new(at, message));
        }
        let rounds = self.size()?;
        let start_of_sums = self.tokens.index();
        let outer_bindings = self.bindings.len();
        let first_inner = self.variables.len();

        self.skip_to_body()?;
        self.depth += 1;
        let body = self.lines(TokenKind::Symbol("}"))?;
        self.depth -= 1;
        let end_of_body = self.tokens.index();

        self.tokens.jump_to(start_of_sums);
        let sums = self.sum_limits(first_inner)?;
        self.tokens.jump_to(end_of_body);
        self.bindings.truncate(outer_bindings);
        Ok(RepeatItem { rounds, sums, body })
    }

    fn skip_to_body(&mut self) -> ParseResult<()> {
        loop {
            match self.tokens.peek() {
                TokenKind::Symbol("{") | TokenKind::Newline | TokenKind::End => break,
                _ => self.tokens.advance(),
            }
        }
        self.tokens.expect("{")
    }

    /// Reads all that lies between the count and the body, and returns the indices of the sums.
    fn sum_limits(&mut self, first_inner: VariableId) -> ParseResult<Vec<usize>> {
        let mut indices = Vec::new();
        while self.tokens.accept(",") {
            let sum = self.sum_limit(first_inner)?;
            indices.push(self.sums.len());
            self.sums.push(sum);
        }
        self.tokens.expect(")")?;
        self.tokens.expect("{")?;
        Ok(indices)
    }

    /// The variables from `first_inner` on are those of the body.
    fn sum_limit(&mut self, first_inner: VariableId) -> ParseResult<SumLimit> {
        let at = self.tokens.at();
        self.tokens.expect_call("sum", "`sum(NAME) <= LIMIT`")?;
        let term = self.expression()?;
        let text = format!("{})", &self.text[at..self.tokens.at()]);
        self.tokens.expect(")")?;
        self.tokens.expect("<=")?;
        let limit = self.expression()?;

        let limit_is_outer = limit.variables().iter().all(|&id| id < first_inner);
        match term.variables().into_iter().max() {
            Some(last_variable) if last_variable >= first_inner && limit_is_outer => Ok(SumLimit {
                text,
                min_term: self.bounds(&term).low,
                term,
                limit,
                last_variable,
                depth: self.depth,
            }),
            _ => {
                let message =
                    "a sum adds up a name from inside its repeat, to a limit from outside";
                Err(ShapeError::new(at, message))
            }
        }
    }
}
