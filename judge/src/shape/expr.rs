//! Integer expressions and ranges.

use std::fmt::{self, Display};

use super::Variable;

/// The integers from `low` to `high`, ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: i64,
    pub high: i64,
}

impl Span {
    pub const ALL: Span = Span {
        low: i64::MIN,
        high: i64::MAX,
    };

    pub fn width(self) -> u128 {
        (i128::from(self.high) - i128::from(self.low) + 1).max(0) as u128
    }

    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn within(self, other: Span) -> Span {
        Span {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    pub fn nearest(self, value: i128) -> i64 {
        value.min(self.high.into()).max(self.low.into()) as i64
    }

    /// The value at `rank` when they are ordered by distance from zero: 0, 1, -1, 2, -2.
    pub fn by_rank(self, rank: u64) -> Option<i64> {
        if u128::from(rank) >= self.width() {
            return None;
        }
        let (rank, start) = (i128::from(rank), i128::from(self.nearest(0)));
        let (above, below) = (i128::from(self.high) - start, start - i128::from(self.low));
        let paired = above.min(below);
        let offset = match rank {
            _ if rank > 2 * paired && above > below => rank - paired,
            _ if rank > 2 * paired => paired - rank,
            _ if rank % 2 == 1 => (rank + 1) / 2,
            _ => -rank / 2,
        };
        Some((start + offset) as i64)
    }
}

impl Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}..{}", self.low, self.high)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

impl Operator {
    fn apply(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide => left.checked_div(right),
            Operator::Min => Some(left.min(right)),
            Operator::Max => Some(left.max(right)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i64),
    Variable(usize),
    Binary(Operator, Box<(Expr, Expr)>),
}

impl Expr {
    pub fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
        Expr::Binary(operator, Box::new((left, right)))
    }

    /// The parser has shown through `bounds` that no step can fail.
    pub fn value(&self, values: &[i64]) -> i64 {
        match self {
            Expr::Number(number) => *number,
            Expr::Variable(variable) => values[*variable],
            Expr::Binary(operator, sides) => operator
                .apply(sides.0.value(values), sides.1.value(values))
                .unwrap_or_default(),
        }
    }

    /// A span that holds every value of the expression.
    pub fn bounds(&self, variables: &[Variable]) -> Result<Span, &'static str> {
        match self {
            Expr::Number(number) => Ok(Span {
                low: *number,
                high: *number,
            }),
            Expr::Variable(variable) => Ok(variables[*variable].bounds),
            Expr::Binary(operator, sides) => {
                let (left, right) = (sides.0.bounds(variables)?, sides.1.bounds(variables)?);
                if *operator == Operator::Divide && right.contains(0) {
                    return Err("this could divide by zero");
                }
                let mut bounds = Span {
                    low: i64::MAX,
                    high: i64::MIN,
                };
                for a in [left.low, left.high] {
                    for b in [right.low, right.high] {
                        let corner = operator.apply(a, b).ok_or("this could overflow 64 bits")?;
                        bounds = Span {
                            low: bounds.low.min(corner),
                            high: bounds.high.max(corner),
                        };
                    }
                }
                Ok(bounds)
            }
        }
    }

    pub fn variables(&self) -> Vec<usize> {
        match self {
            Expr::Number(_) => Vec::new(),
            Expr::Variable(variable) => vec![*variable],
            Expr::Binary(_, sides) => [sides.0.variables(), sides.1.variables()].concat(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Range {
    pub low: Expr,
    pub high: Expr,
}

impl Range {
    pub fn span(&self, values: &[i64]) -> Span {
        Span {
            low: self.low.value(values),
            high: self.high.value(values),
        }
    }

    pub fn bounds(&self, variables: &[Variable]) -> Span {
        let bounds = |end: &Expr| end.bounds(variables).unwrap_or(Span::ALL);
        Span {
            low: bounds(&self.low).low,
            high: bounds(&self.high).high,
        }
    }
}
