//! The items of a shape that hold numbers, and shapes that hold one of them to one value.

use super::ast::{Item, Shape};
use super::interval::Interval;

/// An integer of the shape, or the elements of a list, or the weights of a graph.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NumberItem {
    /// Its place among the shape's `items_with_ranges`.
    index: usize,
    pub low: i64,
    pub high: i64,
}

impl Shape {
    /// Each item that holds numbers, with the widest range that they have.
    pub(super) fn items_with_ranges(&self) -> Vec<(&Item, Interval)> {
        let with_range =
            |item| Some((item, self.narrowable_bounds(item)?.intersection(item.scope)));
        all_items(&self.items)
            .into_iter()
            .filter_map(with_range)
            .collect()
    }

    /// Those that hold integers.
    pub fn integer_items(&self) -> Vec<NumberItem> {
        let items = self.items_with_ranges().into_iter().enumerate();
        items
            .filter(|(_, (item, _))| item.decimals == 0)
            .map(|(index, (_, Interval { low, high }))| NumberItem { index, low, high })
            .collect()
    }

    /// The same shape, in which all numbers of that item are `value`.
    pub fn with_value(&self, number: NumberItem, value: i64) -> Shape {
        let (item, _) = self.items_with_ranges()[number.index];
        let mut shape = self.clone();
        set_scope(&mut shape.items, item, Interval::single(value));
        shape.conditions = shape.conditions_by_variable();
        shape
    }
}

fn all_items(items: &[Item]) -> Vec<&Item> {
    let mut all: Vec<&Item> = Vec::new();
    for item in items {
        all.push(item);
        all.extend(item.blocks().iter().flat_map(|block| all_items(block)));
    }
    all
}

/// `like` is the item in the shape that `items` are a copy of.
fn set_scope(items: &mut [Item], like: &Item, scope: Interval) {
    for item in items {
        if item.at == like.at && item.variable() == like.variable() {
            item.scope = scope;
        }
        for block in item.blocks_mut() {
            set_scope(block, like, scope);
        }
    }
}
