//! Goes through a shape in the order of its input, asking a visitor for each value.
//!
//! The walk evaluates every bound and keeps the running sums, so a visitor only has to choose
//! among the values that it is offered. One walk costs a step for each item in each round.

use super::ast::{GraphItem, Item, ItemKind, ListItem, RepeatItem, Shape, SumLimit, TextItem};
use super::domain::{Domain, GraphDomain, ListDomain, TextDomain};
use super::expr::{Expr, RangeExpr, Variable, VariableId};
use super::interval::Interval;

/// The values so far leave no way to go on.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct DeadEnd {
    pub reason: String,
}

impl DeadEnd {
    pub fn new(reason: impl Into<String>) -> DeadEnd {
        DeadEnd {
            reason: reason.into(),
        }
    }
}

/// An `int` that needs a value.
pub struct IntSlot<'a> {
    pub item: &'a Item,
    pub variable: &'a Variable,
    /// What its own bounds allow. Never empty.
    pub range: Interval,
    /// `range` without the values that are sure to break a `sum` limit. Never empty either.
    pub range_within_sums: Interval,
    /// The product of the rounds of the repeats around it.
    pub visits: u64,
}

pub trait Visitor<'a> {
    type Error: From<DeadEnd>;

    /// Returns a value in `slot.range`.
    fn int(&mut self, slot: IntSlot<'a>) -> Result<i64, Self::Error>;

    /// Visits a list, string, grid or graph. `domain` is never empty.
    fn collection(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), Self::Error>;

    fn begin_repeat(&mut self, _item: &'a Item, _rounds: usize) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Called before each round, and once more after the last.
    fn between_rounds(&mut self, _body: &'a [Item], _rounds_done: usize) {}
}

impl Shape {
    pub(super) fn walk<'a, V: Visitor<'a>>(&'a self, visitor: &mut V) -> Result<(), V::Error> {
        let mut walker = Walker {
            shape: self,
            visitor,
            values: vec![0; self.variables.len()],
            running_sums: vec![RunningSum::default(); self.sums.len()],
        };
        walker.items(&self.items, 1)
    }
}

struct Walker<'a, 'v, V> {
    shape: &'a Shape,
    visitor: &'v mut V,
    /// The latest value of each variable.
    values: Vec<i64>,
    /// One for each of the shape's `sums`.
    running_sums: Vec<RunningSum>,
}

impl<'a, V: Visitor<'a>> Walker<'a, '_, V> {
    fn items(&mut self, items: &'a [Item], visits: u64) -> Result<(), V::Error> {
        for item in items {
            match &item.kind {
                ItemKind::Int(id) | ItemKind::StringLength(id) => self.int(item, *id, visits)?,
                ItemKind::List(list) => self.list(item, list)?,
                ItemKind::Text(text) => self.text(item, text)?,
                ItemKind::Graph(graph) => self.graph(item, graph)?,
                ItemKind::Repeat(repeat) => self.repeat(item, repeat, visits)?,
            }
        }
        Ok(())
    }

    fn int(&mut self, item: &'a Item, id: VariableId, visits: u64) -> Result<(), V::Error> {
        let variable = &self.shape.variables[id];
        let range = self.range(item, &variable.range);
        if range.is_empty() {
            let reason = format!("{} has the empty range {range}", item.label());
            return Err(DeadEnd::new(reason).into());
        }
        self.values[id] = self.visitor.int(IntSlot {
            item,
            variable,
            range,
            range_within_sums: self.within_sums(id, range),
            visits,
        })?;
        self.add_to_sums(id)?;
        Ok(())
    }

    fn list(&mut self, item: &'a Item, list: &ListItem) -> Result<(), V::Error> {
        let domain = ListDomain {
            length: self.size(item, &list.length)?,
            range: self.range(item, &list.range),
            sorted: list.sorted,
            distinct: list.distinct,
        };
        self.collection(item, Domain::List(domain))
    }

    fn text(&mut self, item: &'a Item, text: &'a TextItem) -> Result<(), V::Error> {
        let rows = match &text.rows {
            Some(rows) => Some(self.size(item, rows)?),
            None => None,
        };
        let domain = TextDomain {
            rows,
            columns: self.size(item, &text.columns)?,
            alphabet: &text.alphabet,
        };
        self.collection(item, Domain::Text(domain))
    }

    fn graph(&mut self, item: &'a Item, graph: &GraphItem) -> Result<(), V::Error> {
        let domain = GraphDomain {
            nodes: self.size(item, &graph.nodes)?,
            edges: self.size(item, &graph.edges)?,
            connected: graph.connected,
            weight: graph.weight.as_ref().map(|range| self.range(item, range)),
        };
        self.collection(item, Domain::Graph(domain))
    }

    fn collection(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), V::Error> {
        if let Some(reason) = domain.why_empty() {
            return Err(DeadEnd::new(format!("{}: {reason}", item.label())).into());
        }
        self.visitor.collection(item, domain)
    }

    fn repeat(
        &mut self,
        item: &'a Item,
        repeat: &'a RepeatItem,
        visits: u64,
    ) -> Result<(), V::Error> {
        let rounds = self.size(item, &repeat.rounds)?;
        self.visitor.begin_repeat(item, rounds)?;
        for &index in &repeat.sums {
            self.running_sums[index] = RunningSum {
                total: 0,
                limit: self.shape.sums[index].limit.evaluate(&self.values).into(),
                rounds_left: rounds as i128,
            };
        }
        for rounds_done in 0..rounds {
            self.visitor.between_rounds(&repeat.body, rounds_done);
            self.items(&repeat.body, visits.saturating_mul(rounds as u64))?;
        }
        self.visitor.between_rounds(&repeat.body, rounds);
        Ok(())
    }

    fn range(&self, item: &Item, range: &RangeExpr) -> Interval {
        range.evaluate(&self.values).intersection(item.scope)
    }

    fn size(&self, item: &Item, size: &Expr) -> Result<usize, DeadEnd> {
        let size = size.evaluate(&self.values);
        usize::try_from(size)
            .map_err(|_| DeadEnd::new(format!("{} would have {size} items", item.label())))
    }

    /// Lowers the top of `range` to what the sums of this very variable leave. A sum of a longer
    /// term is only checked afterwards.
    fn within_sums(&self, id: VariableId, mut range: Interval) -> Interval {
        for (index, sum) in self.shape.sums.iter().enumerate() {
            if matches!(sum.term, Expr::Variable(term) if term == id) {
                range.high = range.clamp(self.running_sums[index].max_next_term(sum));
            }
        }
        range
    }

    /// Adds the terms that the new value of this variable completes.
    fn add_to_sums(&mut self, id: VariableId) -> Result<(), DeadEnd> {
        for (index, sum) in self.shape.sums.iter().enumerate() {
            if sum.last_variable == id {
                self.running_sums[index].add(sum, sum.term.evaluate(&self.values))?;
            }
        }
        Ok(())
    }
}

/// A `sum` part of the way through its repeat. 128 bits hold any number of rounds of any term.
#[derive(Clone, Copy, Default)]
struct RunningSum {
    total: i128,
    limit: i128,
    /// The rounds whose term has not been added yet.
    rounds_left: i128,
}

impl RunningSum {
    /// The largest term that leaves enough for the rounds after this one.
    fn max_next_term(&self, sum: &SumLimit) -> i128 {
        let reserved = (self.rounds_left - 1) * i128::from(sum.min_term);
        self.limit - self.total - reserved
    }

    /// Fails as soon as the limit cannot be kept, however small the later terms.
    fn add(&mut self, sum: &SumLimit, term: i64) -> Result<(), DeadEnd> {
        self.total += i128::from(term);
        self.rounds_left -= 1;
        let least = self.total + self.rounds_left * i128::from(sum.min_term);
        if least > self.limit {
            return Err(DeadEnd::new(format!(
                "`{}` is at least {least}, above its limit of {}",
                sum.text, self.limit
            )));
        }
        Ok(())
    }
}
