//! One input of a shape, with its structure kept.

use std::cmp::Ordering;
use std::fmt::Write;

use super::domain::Domain;
use super::expr::Span;
use super::{Item, Kind};

/// The values of the items, in the order of the walk.
#[derive(Clone, Debug, Default)]
pub struct Input<'a> {
    pub(super) entries: Vec<Entry<'a>>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry<'a> {
    pub item: &'a Item,
    pub value: Value<'a>,
}

#[derive(Clone, Debug)]
pub(super) enum Value<'a> {
    Int {
        value: i64,
        span: Span,
        is_size: bool,
    },
    Block(Box<Block<'a>>),
    /// A repeat, whose rounds follow.
    Rounds(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Block<'a> {
    pub domain: Domain<'a>,
    pub values: Vec<i64>,
}

impl Entry<'_> {
    /// The integers that it prints.
    pub fn printed(&self) -> &[i64] {
        match (&self.value, &self.item.kind) {
            (Value::Int { value, .. }, Kind::Int { printed: true, .. }) => {
                std::slice::from_ref(value)
            }
            (Value::Block(block), _) => &block.values,
            _ => &[],
        }
    }

    /// The integers that can change without changing the size of the input.
    pub fn contents(&mut self) -> &mut [i64] {
        match &mut self.value {
            Value::Int {
                value,
                is_size: false,
                ..
            } => std::slice::from_mut(value),
            Value::Block(block) => &mut block.values,
            _ => &mut [],
        }
    }
}

impl<'a> Input<'a> {
    pub(super) fn push(&mut self, item: &'a Item, value: Value<'a>) {
        self.entries.push(Entry { item, value });
    }

    pub(super) fn push_int(&mut self, slot: &super::walk::Slot<'a>, value: i64) -> i64 {
        self.push(
            slot.item,
            Value::Int {
                value,
                span: slot.span,
                is_size: slot.variable.is_size,
            },
        );
        value
    }

    pub(super) fn push_block(&mut self, item: &'a Item, domain: Domain<'a>, values: Vec<i64>) {
        self.push(item, Value::Block(Box::new(Block { domain, values })));
    }

    /// How many numbers and letters it has.
    pub fn size(&self) -> u64 {
        self.entries
            .iter()
            .map(|entry| entry.printed().len() as u64)
            .sum()
    }

    /// Fewer items first, then values nearer zero and letters earlier in the alphabet.
    pub(super) fn compare(&self, other: &Input<'_>) -> Ordering {
        fn ranks(input: &Input<'_>) -> impl Iterator<Item = (u64, bool)> {
            input
                .entries
                .iter()
                .flat_map(Entry::printed)
                .map(|&value| (value.unsigned_abs(), value < 0))
        }
        self.size()
            .cmp(&other.size())
            .then_with(|| ranks(self).cmp(ranks(other)))
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        let mut in_line = false;
        for entry in &self.entries {
            if !entry.printed().is_empty() && std::mem::replace(&mut in_line, true) {
                text.push(' ');
            }
            let mut has_own_lines = false;
            match &entry.value {
                Value::Int { .. } => {
                    for value in entry.printed() {
                        let _ = write!(text, "{value}");
                    }
                }
                Value::Block(block) => {
                    block.domain.print(&block.values, &mut text);
                    has_own_lines = block.domain.prints_lines();
                }
                Value::Rounds(_) => has_own_lines = true,
            }
            if entry.item.ends_line {
                in_line = false;
                text.extend((!has_own_lines).then_some('\n'));
            }
        }
        text
    }
}
