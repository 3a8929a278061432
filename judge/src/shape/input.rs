//! One input of a shape, with its structure kept so that it can be edited as well as printed.

use std::slice;

use super::ast::{Item, ItemKind};
use super::decimal::Decimal;
use super::domain::{Domain, print_numbers};
use super::interval::Interval;
use super::walk::IntSlot;

#[derive(Clone, Debug, Default)]
pub struct Input<'a> {
    /// In the order of the walk, so an item inside a repeat has a part for each round.
    pub(super) parts: Vec<InputPart<'a>>,
    /// The ranges of its integers leave out what sums and conditions forbid, which takes longer.
    pub(super) has_feasible_ranges: bool,
}

/// The value of one item at one visit.
#[derive(Clone, Debug)]
pub(super) struct InputPart<'a> {
    pub item: &'a Item,
    pub value: PartValue<'a>,
}

#[derive(Clone, Debug)]
pub(super) enum PartValue<'a> {
    Int(IntValue),
    /// Boxed, to keep small the parts of an input that has a million integers.
    Collection(Box<Collection<'a>>),
    /// The parts of its rounds follow.
    Repeat {
        rounds: usize,
    },
    /// The parts of that alternative follow.
    Choice {
        alternative: usize,
    },
    Literal,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct IntValue {
    pub value: i64,
    /// What its bounds allowed at this visit.
    pub range: Interval,
    pub is_size: bool,
}

/// A list, string, grid or graph.
#[derive(Clone, Debug)]
pub(super) struct Collection<'a> {
    pub domain: Domain<'a>,
    pub values: Vec<i64>,
}

impl InputPart<'_> {
    /// The numbers and letters that it prints.
    fn printed(&self) -> &[i64] {
        match &self.value {
            PartValue::Int(_) if self.item.is_hidden() => &[],
            PartValue::Int(int) => slice::from_ref(&int.value),
            PartValue::Collection(collection) => &collection.values,
            PartValue::Literal => &[0],
            PartValue::Repeat { .. } | PartValue::Choice { .. } => &[],
        }
    }

    /// The integers that can change without changing the size of the input.
    pub fn contents(&self) -> &[i64] {
        match &self.value {
            PartValue::Int(int) if !int.is_size => slice::from_ref(&int.value),
            PartValue::Collection(collection) => &collection.values,
            _ => &[],
        }
    }

    pub fn contents_mut(&mut self) -> &mut [i64] {
        match &mut self.value {
            PartValue::Int(int) => {
                if int.is_size {
                    &mut []
                } else {
                    slice::from_mut(&mut int.value)
                }
            }
            PartValue::Collection(collection) => &mut collection.values,
            _ => &mut [],
        }
    }

    fn print(&self, out: &mut String) {
        match &self.value {
            PartValue::Int(int) if self.item.decimals > 0 => {
                *out += &Decimal::new(int.value, self.item.decimals).to_string();
            }
            PartValue::Literal => {
                if let ItemKind::Literal(word) = &self.item.kind {
                    *out += word;
                }
            }
            PartValue::Int(_) => print_numbers(self.printed(), out),
            PartValue::Collection(collection) => collection.domain.print(&collection.values, out),
            PartValue::Repeat { .. } | PartValue::Choice { .. } => {}
        }
    }
}

impl<'a> Input<'a> {
    pub(super) fn push_int(&mut self, slot: &IntSlot<'a, '_>, value: i64) {
        let int = IntValue {
            value,
            range: if self.has_feasible_ranges {
                slot.feasible()
            } else {
                slot.range
            },
            is_size: slot.variable.is_size,
        };
        self.push(slot.item, PartValue::Int(int));
    }

    pub(super) fn push_collection(&mut self, item: &'a Item, domain: Domain<'a>, values: Vec<i64>) {
        let collection = Box::new(Collection { domain, values });
        self.push(item, PartValue::Collection(collection));
    }

    pub(super) fn push_repeat(&mut self, item: &'a Item, rounds: usize) {
        self.push(item, PartValue::Repeat { rounds });
    }

    pub(super) fn push_choice(&mut self, item: &'a Item, alternative: usize) {
        self.push(item, PartValue::Choice { alternative });
    }

    pub(super) fn push_literal(&mut self, item: &'a Item) {
        self.push(item, PartValue::Literal);
    }

    fn push(&mut self, item: &'a Item, value: PartValue<'a>) {
        self.parts.push(InputPart { item, value });
    }

    /// How many numbers and letters it has.
    pub fn size(&self) -> u64 {
        let sizes = self.parts.iter().map(|part| part.printed().len() as u64);
        sizes.sum()
    }

    /// By size first, then by earlier alternatives, values nearer zero and letters earlier in the alphabet.
    pub(super) fn is_smaller_than(&self, other: &Input<'_>) -> bool {
        let by_size = self.size().cmp(&other.size());
        by_size
            .then_with(|| self.alternatives().cmp(other.alternatives()))
            .then_with(|| self.ranks().cmp(other.ranks()))
            .is_lt()
    }

    /// For each printed value, a key that sorts as 0, 1, -1, 2, -2.
    fn ranks(&self) -> impl Iterator<Item = impl Ord + use<>> {
        let values = self.parts.iter().flat_map(InputPart::printed);
        values.map(|value| (value.unsigned_abs(), value.is_negative()))
    }

    /// The alternative that each choice took.
    fn alternatives(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().filter_map(|part| match part.value {
            PartValue::Choice { alternative } => Some(alternative),
            _ => None,
        })
    }

    /// Whether the two divide their words among the same items.
    pub(super) fn has_structure_of(&self, other: &Input<'_>) -> bool {
        let place = |part: &InputPart<'_>| {
            (!part.printed().is_empty()).then_some((part.item.at, part.printed().len()))
        };
        self.parts
            .iter()
            .filter_map(place)
            .eq(other.parts.iter().filter_map(place))
            && self.alternatives().eq(other.alternatives())
    }

    pub fn text(&self) -> String {
        self.text_from(0)
    }

    pub(super) fn text_from(&self, first_part: usize) -> String {
        let mut text = String::new();
        let mut line_has_started = false;
        for part in &self.parts[first_part..] {
            if !part.printed().is_empty() {
                if line_has_started {
                    text.push(' ');
                }
                line_has_started = true;
            }
            part.print(&mut text);
            if part.item.ends_line {
                line_has_started = false;
                if !part.item.prints_lines() {
                    text.push('\n');
                }
            }
        }
        text
    }
}
