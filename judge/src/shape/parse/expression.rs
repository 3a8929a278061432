//! Parsing expressions, each of which is shown to be free of overflow and division by zero.

use super::{MAX_NESTING, Parsed, Parser};
use crate::shape::error;
use crate::shape::expr::{Expr, Operator, Range, Span};
use crate::shape::lexer::{self, Token};
use crate::text::suggestion;

/// Bounds the depth of an expression, over which every later step recurses.
const MAX_TOKENS: usize = 256;

const PRECEDENCE: [[(&str, Operator); 2]; 2] = [
    [("+", Operator::Add), ("-", Operator::Subtract)],
    [("*", Operator::Multiply), ("/", Operator::Divide)],
];

#[derive(Clone, Copy)]
struct Nesting {
    first_token: usize,
    depth: usize,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<(Expr, Span)> {
        let at = self.at();
        let expression = self.operations(
            0,
            Nesting {
                first_token: self.next,
                depth: 0,
            },
        )?;
        let bounds = expression
            .bounds(&self.shape.variables)
            .or_else(|cause| error(at, cause))?;
        Ok((expression, bounds))
    }

    /// An expression that says how many of something there are.
    pub(super) fn amount(&mut self) -> Parsed<(Expr, Span)> {
        let at = self.at();
        let (amount, bounds) = self.expression()?;
        if bounds.high < 0 {
            return error(at, "this count is always negative");
        }
        let mut sizes = amount.variables();
        while let Some(index) = sizes.pop() {
            let variable = &mut self.shape.variables[index];
            if !std::mem::replace(&mut variable.is_size, true) {
                sizes.extend(variable.range.low.variables());
            }
        }
        Ok((amount, bounds))
    }

    pub(super) fn range(&mut self) -> Parsed<(Range, Span)> {
        let at = self.at();
        let (low, _) = self.expression()?;
        self.expect(",")?;
        let range = Range {
            low,
            high: self.expression()?.0,
        };
        let bounds = range.bounds(&self.shape.variables);
        if bounds.width() == 0 {
            return error(at, format!("the range {bounds} is empty"));
        }
        Ok((range, bounds))
    }

    fn operations(&mut self, level: usize, nesting: Nesting) -> Parsed<Expr> {
        let Some(operators) = PRECEDENCE.get(level) else {
            return self.operand(nesting);
        };
        let mut left = self.operations(level + 1, nesting)?;
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.accept(symbol)) {
            left = Expr::binary(operator, left, self.operations(level + 1, nesting)?);
        }
        Ok(left)
    }

    fn operand(&mut self, nesting: Nesting) -> Parsed<Expr> {
        let at = self.at();
        if nesting.depth > MAX_NESTING {
            return error(at, format!("this is nested more than {MAX_NESTING} deep"));
        }
        if self.next - nesting.first_token > MAX_TOKENS {
            return error(at, "this expression is too long");
        }
        let inner = Nesting {
            depth: nesting.depth + 1,
            ..nesting
        };
        let negative = self.accept("-");
        if let Token::Number(word) = self.peek() {
            self.next += 1;
            let value = lexer::number(word).map(|value| if negative { -value } else { value });
            return match value.map(i64::try_from) {
                Some(Ok(value)) => Ok(Expr::Number(value)),
                Some(Err(_)) => error(at, format!("`{word}` overflows 64 bits")),
                None => error(at, format!("`{word}` is not a 64-bit integer")),
            };
        }
        if negative {
            return Ok(Expr::binary(
                Operator::Subtract,
                Expr::Number(0),
                self.operand(inner)?,
            ));
        }
        if self.accept("(") {
            let enclosed = self.operations(0, inner)?;
            return self.expect(")").map(|()| enclosed);
        }
        let name = self.name("a number or a name")?;
        if !self.accept("(") {
            return self.variable(name, at);
        }
        let operator = match name {
            "min" => Operator::Min,
            "max" => Operator::Max,
            _ => {
                return error(
                    at,
                    format!("`{name}` cannot be used in an expression; only min and max can"),
                );
            }
        };
        let mut result = self.operations(0, inner)?;
        while self.accept(",") {
            result = Expr::binary(operator, result, self.operations(0, inner)?);
        }
        self.expect(")").map(|()| result)
    }

    fn variable(&mut self, name: &str, at: usize) -> Parsed<Expr> {
        match self.names.iter().rfind(|(known, _)| *known == name) {
            Some(&(_, Some(variable))) => {
                self.shape.variables[variable].is_used = true;
                Ok(Expr::Variable(variable))
            }
            Some(_) => error(at, format!("`{name}` is not an integer")),
            None => {
                let known = self.names.iter().filter(|(_, variable)| variable.is_some());
                error(
                    at,
                    format!(
                        "unknown name `{name}`{}",
                        suggestion(name, known.map(|(name, _)| *name))
                    ),
                )
            }
        }
    }
}
