//! One of the parts into which a run is split.

/// Part `part` of `of`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    pub part: u64,
    pub of: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { part: 1, of: 1 };

    /// The parts take positions in turn, so that each gets its share of the large cases.
    pub fn part_of(self, position: u64) -> u64 {
        position % self.of + 1
    }

    pub fn holds(self, position: u64) -> bool {
        self.part_of(position) == self.part
    }
}

/// What `judge merge` needs to know about a shard.
#[derive(Clone, Debug)]
pub struct ShardInfo {
    pub shard: Shard,
    /// A digest of what was to be judged, the same in all parts of one run.
    pub identity: String,
    /// For each problem, the part that holds its first case.
    pub first_parts: Vec<u64>,
    /// The inputs that all parts of a proof share, in words.
    pub scope: String,
}
