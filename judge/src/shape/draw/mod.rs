//! Random inputs that favour what breaks programs: bounds, repeats and extreme structures.
//!
//! Lists and graphs are valid by construction. A draw starts again only when its integers lead to
//! a dead end, or it grows too large.
//!
//! The order of the calls to the generator decides which input a seed gives, and users replay
//! seeds, so that order is behaviour.

mod distribution;
mod graph;
mod sequence;

use fastrand::Rng;

use super::ast::{Item, Shape};
use super::domain::Domain;
use super::input::Input;
use super::interval::Interval;
use super::walk::{DeadEnd, IntSlot, Visitor};
use distribution::Distribution;

const MAX_TRIES: u32 = 400;
/// The first tries give up at `MODEST_NUMBERS`; later ones assume that the shape leaves no choice.
const MODEST_TRIES: u32 = 50;
const MODEST_NUMBERS: usize = 2_000_000;
/// No valid input has more, by the parser's limit on bytes.
const MAX_NUMBERS: usize = 2 << 30;
/// A size may grow by this much even when it shares the growth with many rounds.
const MIN_GROWTH: u64 = 3;

/// With the reason why the last try failed.
#[derive(Debug, thiserror::Error)]
#[error("no input of this shape could be found: {0}")]
pub struct NoInputFound(String);

impl Shape {
    /// An input whose sizes lie at most `growth` above their least values.
    pub fn draw(&self, random: &mut Rng, growth: u64) -> Result<Input<'_>, NoInputFound> {
        let mut reason = String::new();
        for failures in 0..MAX_TRIES {
            let mut generator = InputGenerator::new(random, growth, failures);
            match self.walk(&mut generator) {
                Ok(()) => return Ok(generator.input),
                Err(dead_end) => reason = dead_end.reason,
            }
        }
        Err(NoInputFound(reason))
    }
}

/// Some bounds can be met only by smaller sizes and some only by larger ones, so retries go both
/// ways, further the more have failed.
fn growth_after_failures(growth: u64, failures: u32) -> u64 {
    let factor: u64 = 1 << (failures / 16);
    match failures % 4 {
        0 | 1 => growth / factor,
        2 => growth / u64::from(failures),
        _ => growth.max(factor),
    }
}

struct InputGenerator<'a, 'r> {
    random: &'r mut Rng,
    /// Most single integers share it, so that they can be all negative or all equal.
    distribution: Distribution,
    growth: u64,
    numbers_left: usize,
    input: Input<'a>,
}

impl<'a, 'r> InputGenerator<'a, 'r> {
    fn new(random: &'r mut Rng, growth: u64, failures: u32) -> InputGenerator<'a, 'r> {
        let numbers_left = if failures < MODEST_TRIES {
            MODEST_NUMBERS
        } else {
            MAX_NUMBERS
        };
        InputGenerator {
            distribution: Distribution::choose(random),
            random,
            growth: growth_after_failures(growth, failures),
            numbers_left,
            input: Input::default(),
        }
    }

    fn reserve(&mut self, numbers: usize) -> Result<(), DeadEnd> {
        if numbers > self.numbers_left {
            return Err(DeadEnd::new("it grew too large"));
        }
        self.numbers_left -= numbers;
        Ok(())
    }

    fn size(&mut self, slot: &IntSlot<'_>) -> i64 {
        let share = self.growth / slot.visits;
        let growth = share.max(MIN_GROWTH).min(self.growth);
        let allowed = slot.range_within_sums;
        let high = allowed.clamp(i128::from(allowed.low) + i128::from(growth));
        let distribution = Distribution::choose_for_size(self.random);
        distribution.sample(self.random, Interval::new(allowed.low, high))
    }

    fn value(&mut self, slot: &IntSlot<'_>) -> i64 {
        let distribution = if self.random.u8(..4) == 0 {
            Distribution::choose(self.random)
        } else {
            self.distribution
        };
        distribution.sample(self.random, slot.range_within_sums)
    }
}

impl<'a> Visitor<'a> for InputGenerator<'a, '_> {
    type Error = DeadEnd;

    fn int(&mut self, slot: IntSlot<'a>) -> Result<i64, DeadEnd> {
        self.reserve(1)?;
        let value = if slot.variable.is_size {
            self.size(&slot)
        } else {
            self.value(&slot)
        };
        self.input.push_int(&slot, value);
        Ok(value)
    }

    fn collection(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), DeadEnd> {
        self.reserve(domain.length())?;
        let values = match domain {
            Domain::List(list) => sequence::draw_list(self.random, list),
            Domain::Text(text) => sequence::draw(self.random, text.letters(), text.letter_range()),
            Domain::Graph(graph) => graph::draw(self.random, graph),
        };
        self.input.push_collection(item, domain, values);
        Ok(())
    }

    fn begin_repeat(&mut self, item: &'a Item, rounds: usize) -> Result<(), DeadEnd> {
        self.input.push_repeat(item, rounds);
        Ok(())
    }
}
