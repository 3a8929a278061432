//! How near some inputs come to the bounds of a shape.

use super::ast::{Item, ItemKind, Shape};
use super::decimal::Decimal;
use super::domain::Domain;
use super::input::{InputPart, PartValue};
use super::interval::Interval;
use crate::model::{BoundSide, UnreachedBound};

const SIDES: [BoundSide; 2] = [BoundSide::Lower, BoundSide::Upper];

/// A bound that depends on earlier values, as in `k = int(1, n)`, is reached wherever `k` is `n`.
pub struct BoundsReached<'a> {
    shape: &'a Shape,
    values: Vec<NamedValue<'a>>,
}

struct NamedValue<'a> {
    item: &'a Item,
    widest: Interval,
    /// In step with `SIDES`.
    closest: [Option<Approach>; 2],
}

/// A value, and the bound that held where it stood.
#[derive(Clone, Copy)]
struct Approach {
    value: i64,
    bound: i64,
}

impl<'a> BoundsReached<'a> {
    pub fn new(shape: &'a Shape) -> BoundsReached<'a> {
        let is_named = |(item, _): &(&Item, Interval)| {
            item.name.is_some() || matches!(item.kind, ItemKind::RoundCount(_))
        };
        let value = |(item, widest)| NamedValue {
            item,
            widest,
            closest: [None; 2],
        };
        let named = shape.items_with_ranges().into_iter().filter(is_named);
        BoundsReached {
            shape,
            values: named.map(value).collect(),
        }
    }

    /// Counts a valid input.
    pub fn add(&mut self, text: &[u8]) {
        let input = self.shape.read_with_feasible_ranges(text);
        for part in input.iter().flat_map(|input| &input.parts) {
            let mut values = self.values.iter_mut();
            if let Some(value) = values.find(|value| std::ptr::eq(value.item, part.item))
                && let Some((taken, allowed)) = taken_and_allowed(part)
            {
                value.add(taken, allowed.intersection(part.item.scope));
            }
        }
    }

    /// A name that stands in several places reaches a bound if it does so in one of them.
    pub fn unreached(&self) -> Vec<UnreachedBound> {
        let mut all: Vec<UnreachedBound> = Vec::new();
        for value in &self.values {
            let name = value.name();
            for (index, side) in SIDES.into_iter().enumerate() {
                let is_reached = |other: &NamedValue<'_>| {
                    other.name() == name
                        && other.closest[index].is_some_and(|one| one.distance() == 0)
                };
                let is_listed = all.iter().any(|own| own.name == name && own.side == side);
                if !is_listed && !self.values.iter().any(is_reached) {
                    all.push(value.unreached(side, value.closest[index]));
                }
            }
        }
        all
    }
}

impl NamedValue<'_> {
    fn name(&self) -> String {
        match (&self.item.kind, &self.item.name) {
            (ItemKind::StringLength(_), Some(name)) => format!("len({name})"),
            (_, Some(name)) => name.clone(),
            (_, None) => "rounds".into(),
        }
    }

    fn add(&mut self, taken: Interval, allowed: Interval) {
        let ends = [(taken.low, allowed.low), (taken.high, allowed.high)];
        for (closest, (value, bound)) in self.closest.iter_mut().zip(ends) {
            let new = Approach { value, bound };
            if closest.is_none_or(|old| new.distance() < old.distance()) {
                *closest = Some(new);
            }
        }
    }

    fn unreached(&self, side: BoundSide, closest: Option<Approach>) -> UnreachedBound {
        let show = |units: i64| match self.item.decimals {
            0 => units.to_string(),
            decimals => Decimal::new(units, decimals).to_string(),
        };
        let widest = match side {
            BoundSide::Lower => self.widest.low,
            BoundSide::Upper => self.widest.high,
        };
        UnreachedBound {
            name: self.name(),
            side,
            bound: show(closest.map_or(widest, |one| one.bound)),
            nearest: closest.map(|one| show(one.value)),
        }
    }
}

impl Approach {
    fn distance(self) -> u64 {
        self.value.abs_diff(self.bound)
    }
}

/// The least and the greatest of its numbers, and the range that they were allowed.
fn taken_and_allowed(part: &InputPart<'_>) -> Option<(Interval, Interval)> {
    let collection = match &part.value {
        PartValue::Int(int) => return Some((Interval::single(int.value), int.range)),
        PartValue::Collection(collection) => collection,
        _ => return None,
    };
    let (stride, allowed) = match &collection.domain {
        Domain::List(list) => (1, list.range),
        Domain::Graph(graph) => (graph.numbers_per_edge(), graph.weight?),
        _ => return None,
    };
    let mut numbers = collection.values.iter().skip(stride - 1).step_by(stride);
    let first = Interval::single(*numbers.next()?);
    Some((numbers.fold(first, |all, &one| all.including(one)), allowed))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unreached(shape: &str, inputs: &[&str]) -> Vec<String> {
        let shape = Shape::parse(shape).unwrap();
        let mut reached = BoundsReached::new(&shape);
        for input in inputs {
            assert!(shape.read(input.as_bytes()).is_some(), "{input}");
            reached.add(input.as_bytes());
        }
        let show = |one: UnreachedBound| {
            format!(
                "{} {} {}",
                one.name,
                one.bound,
                one.nearest.unwrap_or("-".into())
            )
        };
        reached.unreached().into_iter().map(show).collect()
    }

    #[test]
    fn each_kind_of_named_value_has_its_bounds() {
        let list = "n = int(1, 9); a = ints(n, -5, 5); int(0, 9)";
        assert_eq!(
            unreached(list, &["2 -5 3 1", "3 0 0 4 1"]),
            ["n 1 2", "n 9 3", "a 5 4"]
        );
        let text = "s = string(int(1, 4), \"ab\"); p = real(0, 1, 2)";
        assert_eq!(
            unreached(text, &["ab 1", "abab 0.5"]),
            ["len(s) 1 2", "p 0.00 0.50"]
        );
        let tree = "w = tree(3, weight = int(1, 9))";
        assert_eq!(unreached(tree, &["1 2 9 2 3 4"]), ["w 1 4"]);
        let choice = "choice { \"A\" | \"B\", x = int(1, 2) }";
        assert_eq!(unreached(choice, &["A"]), ["x 1 -", "x 2 -"]);
    }

    #[test]
    fn a_bound_is_what_the_earlier_values_and_the_conditions_leave() {
        let pair = "n = int(2, 2), l = int(1, n), r = int(1, n); require(l < r)";
        assert_eq!(unreached(pair, &["2 1 2"]), [""; 0]);
        let dependent = "n = int(5, 6), k = int(1, n)";
        assert_eq!(unreached(dependent, &["5 5", "6 1"]), [""; 0]);
        assert_eq!(unreached(dependent, &["5 1", "6 4"]), ["k 6 4"]);
    }
}
