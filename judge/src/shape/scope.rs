//! Narrows a shape with `--set NAME=LO..HI`. A list of such narrowings is a scope.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::ast::{Item, ItemKind, Shape};
use super::combinatorics::MAX_INPUTS;
use super::enumerate::Count;
use super::interval::Interval;
use super::lexer::parse_number;
use crate::text::suggestion;

/// So many inputs are proved in a short wait.
const FEW_INPUTS: u64 = 200_000;
/// How many values a suggested scope leaves to each name, the most that fit being best.
const SCOPE_WIDTHS: [u64; 11] = [1000, 100, 20, 10, 7, 6, 5, 4, 3, 2, 1];

#[derive(Clone, Debug, Hash)]
pub struct Narrowing {
    name: String,
    range: Interval,
}

/// Why a `--set` cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum NarrowingError {
    #[error("expected NAME=LO..HI, as in n=1..5")]
    Malformed,
    #[error("the range {} is empty", .0.range)]
    Empty(Narrowing),
    #[error("--set {given}: the shape has no numbers named `{}`{hint}", given.name)]
    UnknownName { given: Narrowing, hint: String },
    #[error("--set {given} leaves nothing of {current}")]
    Disjoint {
        given: Narrowing,
        current: Narrowing,
    },
}

impl FromStr for Narrowing {
    type Err = NarrowingError;

    fn from_str(text: &str) -> Result<Narrowing, NarrowingError> {
        let narrowing = parse_narrowing(text).ok_or(NarrowingError::Malformed)?;
        if narrowing.range.is_empty() {
            return Err(NarrowingError::Empty(narrowing));
        }
        Ok(narrowing)
    }
}

impl Display for Narrowing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.name, self.range)
    }
}

/// `NAME=LO..HI` or `NAME=VALUE`.
fn parse_narrowing(text: &str) -> Option<Narrowing> {
    let (name, range) = text.split_once('=')?;
    if name.contains(['<', '>', '!']) {
        return None;
    }
    let (low, high) = range.split_once("..").unwrap_or((range, range));
    Some(Narrowing {
        name: name.trim().into(),
        range: Interval::new(parse_signed(low.trim())?, parse_signed(high.trim())?),
    })
}

fn parse_signed(word: &str) -> Option<i64> {
    let value = match word.strip_prefix('-') {
        Some(magnitude) => parse_number(magnitude)?.checked_neg()?,
        None => parse_number(word)?,
    };
    i64::try_from(value).ok()
}

/// A name that `--set` takes.
struct Narrowable<'a> {
    name: &'a str,
    /// The values that it has left.
    range: Interval,
    is_narrowed: bool,
}

impl Narrowable<'_> {
    fn narrowing_to(&self, range: Interval) -> Narrowing {
        Narrowing {
            name: self.name.into(),
            range,
        }
    }
}

impl Shape {
    pub fn narrowed(&self, narrowings: &[Narrowing]) -> Result<Shape, NarrowingError> {
        let mut shape = self.clone();
        for narrowing in narrowings {
            shape.check_narrowing(narrowing)?;
            narrow_items(&mut shape.items, narrowing);
        }
        shape.conditions = shape.conditions_by_variable();
        Ok(shape)
    }

    /// What `narrowings` really leave of the values that they name.
    pub fn scope_of(&self, narrowings: &[Narrowing]) -> Vec<Narrowing> {
        let mut scope = Vec::new();
        for known in self.narrowables() {
            if narrowings.iter().any(|given| given.name == known.name) {
                scope.push(known.narrowing_to(known.range));
            }
        }
        scope
    }

    /// A scope of the values nearest to zero that can be proved, and how many inputs it has.
    pub fn small_scope(&self) -> Option<(Vec<Narrowing>, u64)> {
        for limit in [FEW_INPUTS, MAX_INPUTS] {
            for width in SCOPE_WIDTHS {
                let scope = self.scope_of_width(width);
                if let Ok(shape) = self.narrowed(&scope)
                    && let Count::Exactly(count @ 1..) = shape.count(limit)
                {
                    return Some((scope, count));
                }
            }
        }
        None
    }

    /// Leaves each name at most `width` values. A name that is narrowed already is always listed,
    /// since this scope is offered in place of the user's own.
    fn scope_of_width(&self, width: u64) -> Vec<Narrowing> {
        let mut scope = Vec::new();
        for known in self.narrowables() {
            if known.is_narrowed || known.range.len() > width.into() {
                scope.push(known.narrowing_to(nearest_to_zero(known.range, width)));
            }
        }
        scope
    }

    fn check_narrowing(&self, narrowing: &Narrowing) -> Result<(), NarrowingError> {
        let name = narrowing.name.as_str();
        let narrowables = self.narrowables();
        let Some(known) = narrowables.iter().find(|known| known.name == name) else {
            let hint = suggestion(name, narrowables.iter().map(|known| known.name));
            return Err(NarrowingError::UnknownName {
                given: narrowing.clone(),
                hint,
            });
        };
        if known.range.intersection(narrowing.range).is_empty() {
            let current = known.narrowing_to(known.range);
            return Err(NarrowingError::Disjoint {
                given: narrowing.clone(),
                current,
            });
        }
        Ok(())
    }

    /// Where two repeats use the same name, the first stands for both.
    fn narrowables(&self) -> Vec<Narrowable<'_>> {
        let mut found = Vec::new();
        self.collect_narrowables(&self.items, &mut found);
        found
    }

    fn collect_narrowables<'a>(&self, items: &'a [Item], found: &mut Vec<Narrowable<'a>>) {
        for item in items {
            for block in item.blocks() {
                self.collect_narrowables(block, found);
            }
            if let Some(name) = &item.name
                && let Some(bounds) = self.narrowable_bounds(item)
                && found.iter().all(|known| known.name != name)
            {
                found.push(Narrowable {
                    name,
                    range: whole_numbers(bounds.intersection(item.scope), item.decimals),
                    is_narrowed: item.scope != Interval::ALL,
                });
            }
        }
    }

    /// The bounds of the numbers that `--set` narrows in this item, if it has any.
    pub(super) fn narrowable_bounds(&self, item: &Item) -> Option<Interval> {
        match &item.kind {
            ItemKind::Int(id) | ItemKind::StringLength(id) | ItemKind::RoundCount(id) => {
                Some(self.variables[*id].bounds)
            }
            ItemKind::List(list) => Some(list.range.bounds(&self.variables)),
            ItemKind::Graph(graph) => Some(graph.weight.as_ref()?.bounds(&self.variables)),
            _ => None,
        }
    }
}

fn narrow_items(items: &mut [Item], narrowing: &Narrowing) {
    for item in items {
        for block in item.blocks_mut() {
            narrow_items(block, narrowing);
        }
        if item.name.as_ref() == Some(&narrowing.name) {
            let in_units = |end: i64| end.saturating_mul(10_i64.pow(item.decimals));
            let range = Interval::new(
                in_units(narrowing.range.low),
                in_units(narrowing.range.high),
            );
            item.scope = item.scope.intersection(range);
        }
    }
}

/// The whole numbers around the range of a `real`, since `--set` takes no others.
fn whole_numbers(range: Interval, decimals: u32) -> Interval {
    let unit = 10_i64.pow(decimals);
    let has_fraction = range.high.rem_euclid(unit) > 0;
    Interval::new(
        range.low.div_euclid(unit),
        range.high.div_euclid(unit) + i64::from(has_fraction),
    )
}

/// The `count` values of `range` that are nearest to zero, or all if it has fewer.
fn nearest_to_zero(range: Interval, count: u64) -> Interval {
    let mut nearest = Interval::single(range.clamp(0));
    for value in (0..count).map_while(|rank| range.by_rank(rank)) {
        nearest = nearest.including(value);
    }
    nearest
}
