//! Makes an edited input valid again in one walk, changing as little as it can. An edit can then
//! lower a single number, and the lists, indices and trees that depend on it follow.

use std::slice;

use super::removal::Removal;
use super::repair_graph::repair_graph;
use crate::shape::ast::{Item, ItemKind, Shape};
use crate::shape::distinct::make_distinct;
use crate::shape::domain::{Domain, ListDomain, TextDomain};
use crate::shape::input::{Input, InputPart, PartValue};
use crate::shape::interval::Interval;
use crate::shape::walk::{DeadEnd, IntSlot, Visitor};

/// `None` if the input would have to grow, or no valid one is near.
pub fn repair<'a>(shape: &'a Shape, edited: &Input<'a>, removal: Removal) -> Option<Input<'a>> {
    let mut repairer = Repairer {
        old_parts: edited.parts.iter(),
        removal,
        open_repeats: Vec::new(),
        input: Input::default(),
    };
    shape.walk(&mut repairer).ok()?;
    Some(repairer.input)
}

struct Repairer<'a, 'e> {
    /// What is left of the edited input, which is read in step with the walk.
    old_parts: slice::Iter<'e, InputPart<'a>>,
    removal: Removal,
    /// Innermost last.
    open_repeats: Vec<OpenRepeat>,
    input: Input<'a>,
}

#[derive(Clone, Copy)]
struct OpenRepeat {
    rounds: usize,
    /// How many more the edited input has.
    surplus_rounds: usize,
}

fn would_grow() -> DeadEnd {
    DeadEnd::new("the input would have to grow")
}

impl<'a, 'e> Repairer<'a, 'e> {
    fn next_old_value(&mut self) -> Option<&'e PartValue<'a>> {
        self.old_parts.next().map(|part| &part.value)
    }

    fn skip_old_rounds(&mut self, body: &[Item], rounds: usize) {
        for _ in 0..rounds {
            for item in body {
                let skipped = self.next_old_value();
                if let ItemKind::Repeat(inner) = &item.kind
                    && let Some(PartValue::Repeat { rounds }) = skipped
                {
                    self.skip_old_rounds(&inner.body, *rounds);
                }
            }
        }
    }
}

impl<'a> Visitor<'a> for Repairer<'a, '_> {
    type Error = DeadEnd;

    fn int(&mut self, slot: IntSlot<'a>) -> Result<i64, DeadEnd> {
        let Some(PartValue::Int(old)) = self.next_old_value() else {
            return Err(would_grow());
        };
        // A size is no index, so it is never renumbered.
        let wanted = if old.is_size {
            old.value
        } else {
            self.removal.move_value(old.value, old.range, slot.range)
        };
        let value = slot.range_within_sums.clamp(wanted.into());
        self.input.push_int(&slot, value);
        Ok(value)
    }

    fn collection(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), DeadEnd> {
        let Some(PartValue::Collection(old)) = self.next_old_value() else {
            return Err(would_grow());
        };
        if domain.length() > old.values.len() {
            return Err(would_grow());
        }
        let values = match (old.domain, domain) {
            (Domain::List(before), Domain::List(after)) => {
                repair_list(&old.values, before.range, after, self.removal)
            }
            (Domain::Text(before), Domain::Text(after)) => {
                repair_text(&old.values, before.columns, after, self.removal)
            }
            (Domain::Graph(before), Domain::Graph(after)) => {
                repair_graph(&old.values, before.nodes, after, self.removal)
            }
            _ => return Err(DeadEnd::new("the input is not one of this shape")),
        };
        self.input.push_collection(item, domain, values);
        Ok(())
    }

    fn begin_repeat(&mut self, item: &'a Item, rounds: usize) -> Result<(), DeadEnd> {
        let Some(PartValue::Repeat { rounds: old_rounds }) = self.next_old_value() else {
            return Err(would_grow());
        };
        self.open_repeats.push(OpenRepeat {
            rounds,
            surplus_rounds: old_rounds.checked_sub(rounds).ok_or_else(would_grow)?,
        });
        self.input.push_repeat(item, rounds);
        Ok(())
    }

    fn between_rounds(&mut self, body: &'a [Item], rounds_done: usize) {
        let Some(&repeat) = self.open_repeats.last() else {
            return;
        };
        if rounds_done == self.removal.start.min(repeat.rounds) {
            self.skip_old_rounds(body, repeat.surplus_rounds);
        }
        if rounds_done == repeat.rounds {
            self.open_repeats.pop();
        }
    }
}

fn repair_list(old: &[i64], old_range: Interval, list: ListDomain, removal: Removal) -> Vec<i64> {
    let mut values = old.to_vec();
    removal.shorten(&mut values, list.length);
    if list.distinct {
        make_distinct(&mut values, list.range);
    } else {
        for value in &mut values {
            *value = removal.move_value(*value, old_range, list.range);
        }
    }
    if list.sorted {
        values.sort_unstable();
    }
    values
}

/// A grid that loses rows may gain columns, or the reverse. New cells get the first letter.
fn repair_text(old: &[i64], old_columns: usize, text: TextDomain, removal: Removal) -> Vec<i64> {
    let mut rows: Vec<Vec<i64>> = old.chunks(old_columns.max(1)).map(Vec::from).collect();
    removal.shorten(&mut rows, text.row_count());
    rows.resize(text.row_count(), Vec::new());

    let letters = text.letter_range();
    let mut values = Vec::with_capacity(text.letters());
    for mut row in rows {
        removal.shorten(&mut row, text.columns);
        row.resize(text.columns, 0);
        values.extend(row.iter().map(|&letter| letters.clamp(letter.into())));
    }
    values
}
