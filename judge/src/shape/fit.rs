//! Makes an edited input valid again, changing as little as it can. Shrinking can then be careless:
//! it lowers one number, and the lists, indices and trees that depend on it follow.

use std::slice;

use super::domain::Domain;
use super::expr::Span;
use super::graph::{Builder, Components};
use super::input::{Block, Entry, Value};
use super::walk::{Slot, Stuck, Visitor};
use super::{Input, Item, Kind, Shape};

/// How to lose the items for which there is no room any more.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The first of them, counted from 0.
    pub at: usize,
    /// Indices follow the items that they point at, and a lost node hands its edges to a neighbour.
    pub closes_gap: bool,
}

impl Cut {
    pub const TAIL: Cut = Cut {
        at: usize::MAX,
        closes_gap: false,
    };

    fn resize<T: Clone>(self, items: &mut Vec<T>, length: usize, padding: T) {
        let at = self.at.min(length);
        if items.len() > length {
            items.drain(at..at + items.len() - length);
        }
        items.resize(length, padding);
    }

    /// Moves a value from the range `old` to `new`.
    fn carry(self, value: i64, old: Span, new: Span) -> i64 {
        let (value, lost) = (
            i128::from(value),
            i128::from(old.high) - i128::from(new.high),
        );
        let gap = i128::from(old.low) + self.at as i128;
        new.nearest(if self.closes_gap && lost > 0 && value > gap {
            (value - lost).max(gap)
        } else {
            value
        })
    }
}

/// Moves values apart just enough to be distinct within `span`, keeping their order.
pub fn make_distinct(values: &mut [i64], span: Span) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by_key(|&index| values[index]);
    let mut low = span.low;
    for (above, &index) in (0..order.len() as i64).rev().zip(&order) {
        values[index] = values[index].clamp(low, span.high - above);
        low = values[index].saturating_add(1);
    }
}

impl Shape {
    pub(super) fn fit<'a>(&'a self, edited: &Input<'a>, cut: Cut) -> Option<Input<'a>> {
        let mut fitter = Fitter {
            hints: edited.entries.iter(),
            cut,
            repeats: Vec::new(),
            input: Input::default(),
        };
        self.walk(&mut fitter).ok().map(|()| fitter.input)
    }
}

struct Fitter<'a, 'h> {
    hints: slice::Iter<'h, Entry<'a>>,
    cut: Cut,
    /// For each open repeat: its rounds, and how many more the hints have.
    repeats: Vec<(usize, usize)>,
    input: Input<'a>,
}

fn no_hint() -> Stuck {
    Stuck("the input would have to grow".into())
}

impl Fitter<'_, '_> {
    fn skip_rounds(&mut self, body: &[Item], rounds: usize) {
        for item in (0..rounds).flat_map(|_| body) {
            if let (
                Some(Entry {
                    value: Value::Rounds(inner),
                    ..
                }),
                Kind::Repeat { body, .. },
            ) = (self.hints.next(), &item.kind)
            {
                self.skip_rounds(body, *inner);
            }
        }
    }

    fn edges(&self, old: &Block<'_>, domain: Domain<'_>, mut graph: Builder) -> Vec<i64> {
        let (before, after) = (old.domain.span_at(0), domain.span_at(0));
        let start = self.cut.at.min(after.high as usize) as i64;
        let lost = Span {
            low: start + 1,
            high: start + before.high - after.high,
        };
        let mut edges: Vec<&[i64]> = old.values.chunks(domain.stride()).collect();
        let mut heirs = Components::default();
        for edge in edges.iter().filter(|_| self.cut.closes_gap) {
            let (u, v) = (heirs.root(edge[0]), heirs.root(edge[1]));
            if lost.contains(u) {
                heirs.join(u, v);
            } else if lost.contains(v) {
                heirs.join(v, u);
            }
        }
        let mut renumber = |node: i64| match heirs.root(node) {
            node if lost.contains(node) => None,
            node => Some(after.nearest(
                i128::from(node)
                    - if node > lost.high {
                        lost.width() as i128
                    } else {
                        0
                    },
            )),
        };
        if lost.width() == 0 && edges.len() > graph.missing {
            self.cut.resize(&mut edges, graph.missing, &[]);
        }
        let kept = edges.iter().filter_map(|edge| {
            Some((renumber(edge[0])?, renumber(edge[1])?, edge.get(2).copied()))
        });
        let spare = (1..=after.high).flat_map(|u| (u + 1..=after.high).map(move |v| (u, v, None)));
        let mut values: Vec<i64> = Vec::new();
        for (u, v, weight) in kept.chain(spare) {
            if graph.missing == 0 {
                break;
            } else if graph.add(u, v).is_ok() {
                values.extend([u, v]);
                values.extend(
                    (domain.stride() == 3)
                        .then(|| domain.span_at(2).nearest(weight.unwrap_or(0).into())),
                );
            }
        }
        values
    }
}

impl<'a> Visitor<'a> for Fitter<'a, '_> {
    type Error = Stuck;

    fn int(&mut self, slot: Slot<'a>) -> Result<i64, Stuck> {
        let Some(&Entry {
            value:
                Value::Int {
                    value,
                    span,
                    is_size,
                },
            ..
        }) = self.hints.next()
        else {
            return Err(no_hint());
        };
        let cut = if is_size { Cut::TAIL } else { self.cut };
        let value = slot
            .affordable
            .nearest(cut.carry(value, span, slot.span).into());
        Ok(self.input.push_int(&slot, value))
    }

    fn block(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), Stuck> {
        let Some(Entry {
            value: Value::Block(old),
            ..
        }) = self.hints.next()
        else {
            return Err(no_hint());
        };
        if domain.length() > old.values.len() {
            return Err(no_hint());
        }
        let values = match (domain, old.domain) {
            (
                Domain::List {
                    length,
                    span,
                    sorted,
                    distinct,
                },
                _,
            ) => {
                let mut values = old.values.clone();
                self.cut.resize(&mut values, length, 0);
                if distinct {
                    make_distinct(&mut values, span);
                } else {
                    values.iter_mut().for_each(|value| {
                        *value = self.cut.carry(*value, old.domain.span_at(0), span)
                    });
                }
                if sorted {
                    values.sort_unstable();
                }
                values
            }
            (
                Domain::Text { rows, columns, .. },
                Domain::Text {
                    columns: old_columns,
                    ..
                },
            ) => {
                let mut grid: Vec<Vec<i64>> = old
                    .values
                    .chunks(old_columns.max(1))
                    .map(Vec::from)
                    .collect();
                self.cut.resize(&mut grid, rows.unwrap_or(1), Vec::new());
                grid.iter_mut()
                    .for_each(|row| self.cut.resize(row, columns, 0));
                grid.into_iter()
                    .flatten()
                    .map(|letter| domain.span_at(0).nearest(letter.into()))
                    .collect()
            }
            (
                Domain::Edges {
                    nodes,
                    edges,
                    connected,
                    ..
                },
                _,
            ) => self.edges(old, domain, Builder::new(nodes, edges, connected)),
            (Domain::Text { .. }, _) => return Err(no_hint()),
        };
        self.input.push_block(item, domain, values);
        Ok(())
    }

    fn begin_repeat(&mut self, item: &'a Item, rounds: usize) -> Result<(), Stuck> {
        let Some(Entry {
            value: Value::Rounds(old),
            ..
        }) = self.hints.next()
        else {
            return Err(no_hint());
        };
        self.repeats
            .push((rounds, old.checked_sub(rounds).ok_or_else(no_hint)?));
        self.input.push(item, Value::Rounds(rounds));
        Ok(())
    }

    fn between_rounds(&mut self, body: &'a [Item], done: usize) {
        let Some(&(rounds, surplus)) = self.repeats.last() else {
            return;
        };
        if done == self.cut.at.min(rounds) {
            self.skip_rounds(body, surplus);
        }
        if done == rounds {
            self.repeats.pop();
        }
    }
}
