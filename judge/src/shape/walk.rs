//! Goes through a shape in the order of its input, asking a visitor for each value.

use super::domain::Domain;
use super::expr::{Expr, Span};
use super::{Item, Kind, Shape, Variable};

/// The values so far leave no way to go on.
pub struct Stuck(pub String);

/// An `int` that needs a value.
pub struct Slot<'a> {
    pub item: &'a Item,
    pub variable: &'a Variable,
    /// What its own bounds allow. Never empty.
    pub span: Span,
    /// Less what would be sure to break a sum.
    pub affordable: Span,
    /// How often this place is visited, going by the repeats around it.
    pub visits: u64,
}

pub trait Visitor<'a> {
    type Error: From<Stuck>;

    fn int(&mut self, slot: Slot<'a>) -> Result<i64, Self::Error>;

    /// `domain` is never empty.
    fn block(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), Self::Error>;

    fn begin_repeat(&mut self, _item: &'a Item, _rounds: usize) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Called before each round, and once more after the last.
    fn between_rounds(&mut self, _body: &'a [Item], _done: usize) {}
}

#[derive(Clone, Copy, Default)]
struct Tally {
    total: i128,
    limit: i128,
    rounds_left: i128,
}

struct Walk<'a> {
    shape: &'a Shape,
    values: Vec<i64>,
    tallies: Vec<Tally>,
}

impl Shape {
    pub(super) fn walk<'a, V: Visitor<'a>>(&'a self, visitor: &mut V) -> Result<(), V::Error> {
        let values = vec![0; self.variables.len()];
        let tallies = vec![Tally::default(); self.sums.len()];
        Walk {
            shape: self,
            values,
            tallies,
        }
        .items(&self.items, 1, visitor)
    }
}

impl<'a> Walk<'a> {
    fn items<V: Visitor<'a>>(
        &mut self,
        items: &'a [Item],
        visits: u64,
        visitor: &mut V,
    ) -> Result<(), V::Error> {
        for item in items {
            let domain = match &item.kind {
                Kind::Int { variable, .. } => {
                    self.int(item, *variable, visits, visitor)?;
                    continue;
                }
                Kind::Repeat { count, sums, body } => {
                    let rounds = self.amount(item, count)?;
                    visitor.begin_repeat(item, rounds)?;
                    for &sum in sums {
                        let limit = self.shape.sums[sum].limit.value(&self.values).into();
                        self.tallies[sum] = Tally {
                            total: 0,
                            limit,
                            rounds_left: rounds as i128,
                        };
                    }
                    for done in 0..rounds {
                        visitor.between_rounds(body, done);
                        self.items(body, visits.saturating_mul(rounds as u64), visitor)?;
                    }
                    visitor.between_rounds(body, rounds);
                    continue;
                }
                Kind::List {
                    length,
                    range,
                    sorted,
                    distinct,
                } => Domain::List {
                    length: self.amount(item, length)?,
                    span: range.span(&self.values).within(item.scope),
                    sorted: *sorted,
                    distinct: *distinct,
                },
                Kind::Text {
                    rows,
                    columns,
                    alphabet,
                } => Domain::Text {
                    rows: rows
                        .as_ref()
                        .map(|rows| self.amount(item, rows))
                        .transpose()?,
                    columns: self.amount(item, columns)?,
                    alphabet,
                },
                Kind::Edges {
                    nodes,
                    edges,
                    connected,
                    weight,
                } => Domain::Edges {
                    nodes: self.amount(item, nodes)?,
                    edges: self.amount(item, edges)?,
                    connected: *connected,
                    weight: weight
                        .as_ref()
                        .map(|weight| weight.span(&self.values).within(item.scope)),
                },
            };
            if let Some(cause) = domain.why_empty() {
                return Err(Stuck(format!("{}: {cause}", item.label())).into());
            }
            visitor.block(item, domain)?;
        }
        Ok(())
    }

    fn int<V: Visitor<'a>>(
        &mut self,
        item: &'a Item,
        index: usize,
        visits: u64,
        visitor: &mut V,
    ) -> Result<(), V::Error> {
        let variable = &self.shape.variables[index];
        let span = variable.range.span(&self.values).within(item.scope);
        if span.width() == 0 {
            return Err(Stuck(format!("{} has the empty range {span}", item.label())).into());
        }
        let sums = || {
            self.shape
                .sums
                .iter()
                .enumerate()
                .filter(|(_, sum)| sum.after == index)
        };
        let mut affordable = span;
        for (sum_index, sum) in sums().filter(|(_, sum)| sum.term == Expr::Variable(index)) {
            let tally = self.tallies[sum_index];
            let reserved = (tally.rounds_left - 1) * i128::from(sum.floor);
            affordable.high = affordable.nearest(tally.limit - tally.total - reserved);
        }
        self.values[index] = visitor.int(Slot {
            item,
            variable,
            span,
            affordable,
            visits,
        })?;
        for (sum_index, sum) in sums() {
            let tally = &mut self.tallies[sum_index];
            tally.total += i128::from(sum.term.value(&self.values));
            tally.rounds_left -= 1;
            let least = tally.total + tally.rounds_left * i128::from(sum.floor);
            if least > tally.limit {
                let cause = format!(
                    "`{}` is at least {least}, above its limit of {}",
                    sum.text, tally.limit
                );
                return Err(Stuck(cause).into());
            }
        }
        Ok(())
    }

    fn amount(&self, item: &Item, amount: &Expr) -> Result<usize, Stuck> {
        let amount = amount.value(&self.values);
        usize::try_from(amount)
            .map_err(|_| Stuck(format!("{} would have {amount} items", item.label())))
    }
}
