//! Closed intervals of 64-bit integers. Distances are taken in 128 bits, so they never overflow.

use std::fmt::{self, Display};

/// The integers from `low` to `high`, ends included. Empty when `low` is above `high`.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ALL: Interval = Interval::new(i64::MIN, i64::MAX);

    pub const fn new(low: i64, high: i64) -> Interval {
        Interval { low, high }
    }

    pub fn single(value: i64) -> Interval {
        Interval::new(value, value)
    }

    /// How many integers it holds.
    pub fn len(self) -> u128 {
        (i128::from(self.high) - i128::from(self.low) + 1).max(0) as u128
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn intersection(self, other: Interval) -> Interval {
        Interval::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// The smallest interval that holds this one and `value`.
    pub fn including(self, value: i64) -> Interval {
        Interval::new(self.low.min(value), self.high.max(value))
    }

    /// The member nearest to `value`.
    pub fn clamp(self, value: i128) -> i64 {
        value.min(self.high.into()).max(self.low.into()) as i64
    }

    /// The member at `rank` when they are ordered by distance from zero: 0, 1, -1, 2, -2.
    pub fn by_rank(self, rank: u64) -> Option<i64> {
        if u128::from(rank) >= self.len() {
            return None;
        }
        let rank = i128::from(rank);
        let start = i128::from(self.clamp(0));
        let above = i128::from(self.high) - start;
        let below = start - i128::from(self.low);

        // The two sides take turns until the shorter one runs out.
        let pairs = above.min(below);
        let offset = if rank <= 2 * pairs {
            let distance = (rank + 1) / 2;
            if rank % 2 == 1 { distance } else { -distance }
        } else {
            let distance = rank - pairs;
            if above > below { distance } else { -distance }
        };
        Some((start + offset) as i64)
    }
}

impl Display for Interval {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}..{}", self.low, self.high)
    }
}
