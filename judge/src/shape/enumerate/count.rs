//! Counts the inputs of a shape without making them, in one walk for each assignment.

use fastrand::Rng;

use super::assignment::{OrderedAssignment, RandomAssignment, measure};
use crate::shape::ast::Shape;

/// Bounds the work where most assignments are dead ends.
const MAX_STEPS: u64 = 100_000_000;
const MAX_PROBES: u32 = 32;
const MAX_PROBE_STEPS: u64 = MAX_STEPS / 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Exactly(u64),
    AtLeast(u64),
}

impl Shape {
    /// Stops counting once there are more than `limit`.
    pub fn count(&self, limit: u64) -> Count {
        let mut assignment = OrderedAssignment::default();
        let mut prober = Prober::new();
        let mut total: u64 = 0;
        let mut steps: u64 = 0;
        loop {
            let stats = measure(self, &mut assignment);
            total = total.saturating_add(stats.inputs);
            steps += stats.steps;
            let has_more = assignment.advance();
            if !has_more && total <= limit {
                return Count::Exactly(total);
            }
            if let Some(inputs) = prober.probe(self)
                && inputs > limit
            {
                total = total.max(inputs);
            }
            if total > limit || steps > MAX_STEPS {
                return Count::AtLeast(total);
            }
        }
    }
}

/// Tries a few random assignments. One large one is often enough to pass the limit, long before
/// its turn would come.
struct Prober {
    assignment: RandomAssignment,
    probes: u32,
    steps: u64,
}

impl Prober {
    fn new() -> Prober {
        let random = Rng::with_seed(0);
        Prober {
            assignment: RandomAssignment { random },
            probes: 0,
            steps: 0,
        }
    }

    /// How many inputs one more random assignment has, until enough have been tried.
    fn probe(&mut self, shape: &Shape) -> Option<u64> {
        if self.probes == MAX_PROBES || self.steps >= MAX_PROBE_STEPS {
            return None;
        }
        let stats = measure(shape, &mut self.assignment);
        self.probes += 1;
        self.steps += stats.steps;
        Some(stats.inputs)
    }
}
