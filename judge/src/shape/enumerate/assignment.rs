//! Chooses values for the integers that later items depend on, and finds out what each choice
//! leads to at the cost of one walk.

use fastrand::Rng;

use crate::shape::ast::{Item, Shape};
use crate::shape::domain::{Domain, ListDomain};
use crate::shape::input::Input;
use crate::shape::walk::{DeadEnd, IntSlot, Visitor};

/// Keeps the walk of a random assignment short.
const MAX_RANDOM_SIZES: u128 = 1000;

pub trait Assignment {
    /// Called before each walk.
    fn rewind(&mut self) {}

    /// Which of the slot's values to take, counted from the one nearest to zero.
    fn rank(&mut self, slot: &IntSlot<'_>) -> u64;

    fn value(&mut self, slot: &IntSlot<'_>) -> i64 {
        let range = slot.range_within_sums;
        range.by_rank(self.rank(slot)).unwrap_or(range.low)
    }
}

/// Goes through all assignments, depth first. Each walk replays the choices made so far, and takes
/// the first value at any new one.
#[derive(Default)]
pub struct OrderedAssignment {
    choices: Vec<ChoicePoint>,
    /// How many of them this walk has passed.
    replayed: usize,
}

struct ChoicePoint {
    rank: u64,
    alternatives: u128,
}

impl OrderedAssignment {
    /// Moves on from an assignment that has been walked. After the last it returns `false`, and is
    /// back at the first.
    pub fn advance(&mut self) -> bool {
        while let Some(last) = self.choices.last_mut() {
            if u128::from(last.rank) + 1 < last.alternatives {
                last.rank += 1;
                return true;
            }
            self.choices.pop();
        }
        false
    }
}

impl Assignment for OrderedAssignment {
    fn rewind(&mut self) {
        self.replayed = 0;
    }

    fn rank(&mut self, slot: &IntSlot<'_>) -> u64 {
        if self.replayed == self.choices.len() {
            self.choices.push(ChoicePoint {
                rank: 0,
                alternatives: slot.range_within_sums.len(),
            });
        }
        let rank = self.choices[self.replayed].rank;
        self.replayed += 1;
        rank
    }
}

/// A different assignment at each walk.
pub struct RandomAssignment {
    pub random: Rng,
}

impl Assignment for RandomAssignment {
    fn rank(&mut self, slot: &IntSlot<'_>) -> u64 {
        let mut alternatives = slot.range_within_sums.len();
        if slot.variable.is_size {
            alternatives = alternatives.min(MAX_RANDOM_SIZES);
        }
        self.random.u128(..alternatives) as u64
    }
}

/// What one assignment leads to.
pub struct AssignmentStats {
    /// Zero at a dead end.
    pub inputs: u64,
    /// The numbers and letters in each of those inputs.
    pub size: u64,
    /// The work that the walk took.
    pub steps: u64,
}

pub fn measure(shape: &Shape, assignment: &mut impl Assignment) -> AssignmentStats {
    assignment.rewind();
    let stats = AssignmentStats {
        inputs: 1,
        size: 0,
        steps: 0,
    };
    let mut counter = InputCounter { assignment, stats };
    if shape.walk(&mut counter).is_err() {
        counter.stats.inputs = 0;
    }
    counter.stats
}

/// What the inputs of an assignment have in common: an input whose collections are still empty.
pub fn partial_input<'a>(
    shape: &'a Shape,
    assignment: &mut OrderedAssignment,
) -> Option<Input<'a>> {
    assignment.rewind();
    let mut builder = PartialInputBuilder {
        assignment,
        input: Input::default(),
    };
    shape.walk(&mut builder).ok()?;
    Some(builder.input)
}

/// An integer that nothing depends on is as free as a list of one, and is treated as that.
fn as_list_of_one(slot: &IntSlot<'_>) -> Domain<'static> {
    Domain::List(ListDomain {
        length: 1,
        range: slot.range_within_sums,
        sorted: false,
        distinct: false,
    })
}

struct InputCounter<'s, A> {
    assignment: &'s mut A,
    stats: AssignmentStats,
}

impl<'a, A: Assignment> Visitor<'a> for InputCounter<'_, A> {
    type Error = DeadEnd;

    fn int(&mut self, slot: IntSlot<'a>) -> Result<i64, DeadEnd> {
        if !slot.variable.is_used {
            self.collection(slot.item, as_list_of_one(&slot))?;
            return Ok(slot.range.low);
        }
        self.stats.steps += 1;
        if !slot.item.is_string_length() {
            self.stats.size = self.stats.size.saturating_add(1);
        }
        Ok(self.assignment.value(&slot))
    }

    fn collection(&mut self, _item: &'a Item, domain: Domain<'a>) -> Result<(), DeadEnd> {
        self.stats.steps += 1;
        self.stats.size = self.stats.size.saturating_add(domain.length() as u64);
        self.stats.inputs = self.stats.inputs.saturating_mul(domain.count());
        Ok(())
    }
}

struct PartialInputBuilder<'a, 's> {
    assignment: &'s mut OrderedAssignment,
    input: Input<'a>,
}

impl<'a> Visitor<'a> for PartialInputBuilder<'a, '_> {
    type Error = DeadEnd;

    fn int(&mut self, slot: IntSlot<'a>) -> Result<i64, DeadEnd> {
        if !slot.variable.is_used {
            self.collection(slot.item, as_list_of_one(&slot))?;
            return Ok(slot.range.low);
        }
        let value = self.assignment.value(&slot);
        self.input.push_int(&slot, value);
        Ok(value)
    }

    fn collection(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), DeadEnd> {
        self.input.push_collection(item, domain, Vec::new());
        Ok(())
    }
}
