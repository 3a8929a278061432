//! Cuts a failing input down: first its sizes, then its values, until nothing helps.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64;

use super::fit::Cut;
use super::input::Value;
use super::{Input, Shape};

/// An input of this many items costs as much again as an attempt on a tiny one.
const ITEMS_PER_ATTEMPT: u64 = 20_000;
/// How many places a stretch of items is cut out at, spread over a long list.
const MAX_CUTS: u64 = 48;
const FRESH_DRAWS: u64 = 200;

pub enum Attempt {
    StillFails,
    /// It passes, fails in another way, or is ruled out.
    Differs,
    Abandon,
}

pub struct Shrunk {
    pub size: u64,
    pub attempts: u64,
    /// Nothing more would have helped, however large the budget.
    pub is_finished: bool,
}

/// The budget is spent or the caller gave up.
struct Halt;

/// A number in an input: its entry, and its place among that entry's contents.
type Cell = (usize, usize);

struct Shrinker<'a, 'f> {
    shape: &'a Shape,
    best: Input<'a>,
    attempt: &'f mut dyn FnMut(String) -> Attempt,
    tried: HashSet<u64>,
    budget: u64,
    successes: u64,
}

impl Shape {
    /// Offers ever smaller inputs to `attempt`; the last that still failed is the result.
    pub fn shrink<'a>(
        &'a self,
        failing: Input<'a>,
        max_attempts: u64,
        attempt: &mut dyn FnMut(String) -> Attempt,
    ) -> Shrunk {
        let budget = max_attempts * ITEMS_PER_ATTEMPT;
        let mut shrinker = Shrinker {
            shape: self,
            best: failing,
            attempt,
            tried: HashSet::new(),
            budget,
            successes: 0,
        };
        let is_finished = shrinker.run().is_ok();
        Shrunk {
            size: shrinker.best.size(),
            attempts: shrinker.tried.len() as u64,
            is_finished,
        }
    }
}

impl<'a> Shrinker<'a, '_> {
    fn run(&mut self) -> Result<(), Halt> {
        loop {
            let before = self.successes;
            self.cut_sizes()?;
            if self.successes == before {
                self.cut_sizes_together()?;
                self.draw_smaller()?;
            }
            if self.successes == before {
                self.simplify_values()?;
            }
            if self.successes == before {
                return Ok(());
            }
        }
    }

    fn spend(&mut self, cost: u64) -> Result<(), Halt> {
        self.budget = self.budget.checked_sub(cost).ok_or(Halt)?;
        Ok(())
    }

    /// Says whether `candidate` became the best.
    fn offer(&mut self, candidate: Option<Input<'a>>) -> Result<bool, Halt> {
        let Some(candidate) = candidate.filter(|input| input.compare(&self.best).is_lt()) else {
            return Ok(false);
        };
        let text = candidate.text();
        let hash = xxh3_64(text.as_bytes());
        if self.tried.contains(&hash) {
            return Ok(false);
        }
        self.spend(ITEMS_PER_ATTEMPT)?;
        self.tried.insert(hash);
        match (self.attempt)(text) {
            Attempt::StillFails => {
                self.best = candidate;
                self.successes += 1;
                Ok(true)
            }
            Attempt::Differs => Ok(false),
            Attempt::Abandon => Err(Halt),
        }
    }

    fn try_edit(&mut self, cut: Cut, edit: impl FnOnce(&mut Input<'a>)) -> Result<bool, Halt> {
        self.spend(self.best.size())?;
        let mut edited = self.best.clone();
        edit(&mut edited);
        self.offer(self.shape.fit(&edited, cut))
    }

    /// The value of the size at `entry`, and how far it can be lowered.
    fn size_at(&self, entry: usize) -> Option<(u64, u64)> {
        match self.best.entries.get(entry)?.value {
            Value::Int {
                value,
                span,
                is_size: true,
            } => Some((value.max(0) as u64, value.abs_diff(span.low))),
            _ => None,
        }
    }

    fn cut_sizes(&mut self) -> Result<(), Halt> {
        let mut entry = 0;
        while entry < self.best.entries.len() {
            let mut step = self.size_at(entry).map_or(0, |(_, slack)| slack);
            while let Some((size, slack)) = self.size_at(entry).filter(|_| step > 0) {
                step = step.min(slack);
                if step == 0 || !self.try_cuts(&[entry], size, step, 4)? {
                    step /= 2;
                }
            }
            entry += 1;
        }
        Ok(())
    }

    /// The slower ways to lose items: at many more places, and from two sizes that hold each other
    /// up, such as the nodes and edges of a connected graph.
    fn cut_sizes_together(&mut self) -> Result<(), Halt> {
        let slack =
            |entry: usize| Some((entry, self.size_at(entry).filter(|&(_, slack)| slack > 0)?));
        let sizes: Vec<(usize, (u64, u64))> =
            (0..self.best.entries.len()).filter_map(slack).collect();
        for (index, &(entry, (size, slack))) in sizes.iter().enumerate() {
            let eighths = std::iter::successors(Some(slack / 8), |step| Some(step / 2)).take(3);
            for step in eighths.filter(|&step| step > 2).chain([2, 1]) {
                if self.try_cuts(&[entry], size, step.min(slack), MAX_CUTS)? {
                    return Ok(());
                }
            }
            for &(other, _) in sizes[index + 1..].iter().take(2) {
                if self.try_cuts(&[entry, other], size, 1, MAX_CUTS)? {
                    return Ok(());
                }
            }
            // Fewer items may need more extreme values, as for an overflow.
            for extreme in [i64::MAX, i64::MIN] {
                let edit = |input: &mut Input<'a>| {
                    lower_sizes(input, &[entry], 1);
                    input
                        .entries
                        .iter_mut()
                        .for_each(|entry| entry.contents().fill(extreme));
                };
                if self.try_edit(Cut::TAIL, edit)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Lowers sizes by `step`, losing the items at up to `places` places from the end to the start.
    fn try_cuts(
        &mut self,
        entries: &[usize],
        size: u64,
        step: u64,
        places: u64,
    ) -> Result<bool, Halt> {
        let last = size.saturating_sub(step);
        let gaps = last.div_ceil(step).clamp(1, places - 1);
        for place in (0..=gaps).rev() {
            for closes_gap in [true, false] {
                let at = if place == gaps {
                    usize::MAX
                } else {
                    (last / gaps * place) as usize
                };
                if self.try_edit(Cut { at, closes_gap }, |input| {
                    lower_sizes(input, entries, step)
                })? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Cutting can get stuck above the smallest size; fresh inputs start from elsewhere.
    fn draw_smaller(&mut self) -> Result<(), Halt> {
        let mut random = Rng::with_seed(0);
        for round in 0..FRESH_DRAWS {
            let size = self.best.size();
            let drawn = self.shape.draw(&mut random, round % size.clamp(1, 8)).ok();
            self.spend(drawn.as_ref().map_or(0, Input::size))?;
            if self.offer(drawn.filter(|input| input.size() < size))? {
                break;
            }
        }
        Ok(())
    }

    fn value(&mut self, (entry, index): Cell) -> i64 {
        let entry = self.best.entries.get_mut(entry);
        entry
            .and_then(|entry| entry.contents().get(index).copied())
            .unwrap_or(0)
    }

    fn try_values(&mut self, cells: &[Cell], change: impl Fn(i64) -> i64) -> Result<bool, Halt> {
        self.try_edit(Cut::TAIL, |input| {
            for &(entry, index) in cells {
                if let Some(value) = input
                    .entries
                    .get_mut(entry)
                    .and_then(|entry| entry.contents().get_mut(index))
                {
                    *value = change(*value);
                }
            }
        })
    }

    fn simplify_values(&mut self) -> Result<(), Halt> {
        let entries = self.best.entries.iter_mut().enumerate();
        let cells: Vec<Cell> = entries
            .flat_map(|(at, entry)| (0..entry.contents().len()).map(move |index| (at, index)))
            .collect();

        // Often only the order of the values matters.
        let mut magnitudes: Vec<u64> = cells
            .iter()
            .map(|&cell| self.value(cell).unsigned_abs())
            .chain([0])
            .collect();
        magnitudes.sort_unstable();
        magnitudes.dedup();
        self.try_values(&cells, |value| {
            value.signum() * magnitudes.partition_point(|&m| m < value.unsigned_abs()) as i64
        })?;

        let mut stretch = cells.len();
        while stretch > 1 {
            for group in cells.chunks(stretch) {
                self.try_values(group, |_| 0)?;
            }
            stretch /= 2;
        }

        // Values that must stay equal, or a fixed distance apart, can only move together.
        let mut equal: BTreeMap<i64, Vec<Cell>> = BTreeMap::new();
        for &cell in &cells {
            equal.entry(self.value(cell)).or_default().push(cell);
        }
        let groups = equal
            .values()
            .map(Vec::as_slice)
            .filter(|group| group.len() > 1);
        for group in groups
            .chain(cells.chunk_by(|a, b| a.0 == b.0))
            .chain(cells.chunks(1))
            .chain(cells.windows(2))
        {
            self.move_towards_zero(group)?;
        }
        for pair in cells.windows(2) {
            let (first, second) = (self.value(pair[0]), self.value(pair[1]));
            self.try_values(pair, |value| if value == first { second } else { first })?;
        }
        Ok(())
    }

    /// Bisects for how far all of `cells` can move.
    fn move_towards_zero(&mut self, cells: &[Cell]) -> Result<(), Halt> {
        let mut room = cells
            .iter()
            .map(|&cell| self.value(cell).unsigned_abs())
            .min()
            .unwrap_or(0);
        let by = |step: u64| {
            move |value: i64| {
                (i128::from(value) - i128::from(value.signum()) * i128::from(step)) as i64
            }
        };
        if room == 0 || self.try_values(cells, by(room))? {
            return Ok(());
        }
        self.try_values(cells, i64::saturating_abs)?;
        // If a step of one or two fails, the value is probably at a threshold already.
        if self.try_values(cells, by(room - 1))?
            || !(self.try_values(cells, by(1))? || self.try_values(cells, by(2))?)
        {
            return Ok(());
        }
        while room > 1 {
            let step = room / 2;
            room = if self.try_values(cells, by(step))? {
                room - step
            } else {
                step
            };
        }
        Ok(())
    }
}

fn lower_sizes(input: &mut Input<'_>, entries: &[usize], step: u64) {
    for &entry in entries {
        if let Value::Int { value, .. } = &mut input.entries[entry].value {
            *value = value.saturating_sub_unsigned(step);
        }
    }
}
