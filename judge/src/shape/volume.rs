//! An upper bound on the bytes of an input, to refuse a shape whose inputs could fill the memory.

use super::expr::{Expr, Operator, Range, Span};
use super::{Item, Kind, Shape, ShapeError, error};

const MAX_BYTES: f64 = (2_u64 << 30) as f64;

/// Where an expression is evaluated: inside these repeats, outermost first.
#[derive(Clone, Copy)]
struct Place<'a> {
    shape: &'a Shape,
    repeats: &'a [Rounds],
}

#[derive(Clone, Copy)]
struct Rounds {
    /// The most rounds of one pass through the repeat.
    each: f64,
    /// The most rounds in a whole input.
    in_all: f64,
}

impl Shape {
    pub(super) fn check_volume(&self) -> Result<(), ShapeError> {
        Place {
            shape: self,
            repeats: &[],
        }
        .add_bytes(&self.items, &mut 0.0)
    }
}

impl Place<'_> {
    fn add_bytes(self, items: &[Item], bytes: &mut f64) -> Result<(), ShapeError> {
        let width =
            |span: Span| (span.low.to_string().len().max(span.high.to_string().len()) + 1) as f64;
        let range_width = |range: &Range| width(range.bounds(&self.shape.variables));
        for item in items {
            *bytes += match &item.kind {
                Kind::Int { variable, .. } => {
                    self.visits() * width(self.shape.variables[*variable].bounds)
                }
                Kind::List { length, range, .. } => {
                    self.visits() + self.total(length) * range_width(range)
                }
                Kind::Text {
                    rows,
                    columns,
                    alphabet,
                } => {
                    let letter = alphabet
                        .iter()
                        .map(|letter| letter.len_utf8())
                        .max()
                        .unwrap_or(1) as f64;
                    let area = |rows: &Expr| {
                        Expr::binary(Operator::Multiply, rows.clone(), columns.clone())
                    };
                    let cells = self.total(&rows.as_ref().map_or(columns.clone(), area));
                    cells * letter + rows.as_ref().map_or(self.visits(), |rows| self.total(rows))
                }
                Kind::Edges {
                    nodes,
                    edges,
                    weight,
                    ..
                } => {
                    self.total(edges)
                        * (2.0 * width(self.bounds(nodes))
                            + weight.as_ref().map_or(0.0, range_width))
                }
                Kind::Repeat { count, body, .. } => {
                    let rounds = Rounds {
                        each: self.most(count),
                        in_all: self.total(count),
                    };
                    Place {
                        repeats: &[self.repeats, &[rounds]].concat(),
                        ..self
                    }
                    .add_bytes(body, bytes)?;
                    // Even a round that prints nothing has to be walked.
                    rounds.in_all / 8.0
                }
            };
            if *bytes > MAX_BYTES {
                let cause = "an input could pass 2 GiB here; lower a bound, or give a repeat a `sum(n) <= LIMIT`";
                return error(item.at, cause);
            }
        }
        Ok(())
    }

    fn visits(self) -> f64 {
        self.repeats.last().map_or(1.0, |rounds| rounds.in_all)
    }

    fn bounds(self, expression: &Expr) -> Span {
        expression
            .bounds(&self.shape.variables)
            .unwrap_or(Span::ALL)
    }

    fn most(self, expression: &Expr) -> f64 {
        self.bounds(expression).high.max(0) as f64
    }

    /// The most that `expression` can add up to over all visits to this place.
    fn total(self, expression: &Expr) -> f64 {
        self.total_within(expression, &mut 10_000)
    }

    /// `effort` bounds the search for a tighter figure; every figure on the way is a true bound.
    fn total_within(self, expression: &Expr, effort: &mut u32) -> f64 {
        let mut total = self.visits() * self.most(expression);
        let Some((innermost, outer)) = self.repeats.split_last().filter(|_| *effort > 0) else {
            return total;
        };
        *effort -= 1;
        let outside = Place {
            repeats: outer,
            ..self
        };
        let is_outer =
            |variable: &usize| self.shape.variables[*variable].depth < self.repeats.len();
        if expression.variables().iter().all(is_outer) {
            total = total.min(outside.total_within(expression, effort) * innermost.each);
        }
        for sum in self
            .shape
            .sums
            .iter()
            .filter(|sum| sum.depth == outer.len() && sum.floor >= 0)
        {
            if self.is_at_most(expression, &sum.term) {
                total = total.min(outside.total_within(&sum.limit, effort));
            }
        }
        let mut of = |part: &Expr| self.total_within(part, effort);
        total.min(match expression {
            Expr::Number(_) => total,
            Expr::Variable(variable) => of(&self.shape.variables[*variable].range.high),
            Expr::Binary(operator, sides) => {
                let (left, right) = &**sides;
                let is_signed = self.bounds(left).low < 0 || self.bounds(right).low < 0;
                match operator {
                    _ if is_signed => total,
                    Operator::Add | Operator::Max => of(left) + of(right),
                    Operator::Subtract | Operator::Divide => of(left),
                    Operator::Multiply => {
                        (of(left) * self.most(right)).min(of(right) * self.most(left))
                    }
                    Operator::Min => of(left).min(of(right)),
                }
            }
        })
    }

    /// Whether it is plain from their form that `small` never exceeds `large`.
    fn is_at_most(self, small: &Expr, large: &Expr) -> bool {
        let Expr::Binary(operator, sides) = large else {
            return small == large;
        };
        let (left, right) = &**sides;
        let keeps = |part: &Expr, other: &Expr| {
            let neutral = match operator {
                Operator::Add | Operator::Max => 0,
                Operator::Multiply => 1,
                _ => return false,
            };
            self.bounds(other).low >= neutral
                && self.bounds(part).low >= 0
                && self.is_at_most(small, part)
        };
        let swapped = Expr::binary(*operator, right.clone(), left.clone());
        small == large
            || (*operator == Operator::Multiply && *small == swapped)
            || keeps(left, right)
            || keeps(right, left)
    }
}
