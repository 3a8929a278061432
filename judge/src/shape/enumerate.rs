//! Counts and lists every input, smallest first, in constant memory.
//!
//! An outline fixes the integers that later items depend on. Within one outline the remaining
//! items are independent, so their counts multiply and their values turn like an odometer.

use fastrand::Rng;

use super::domain::Domain;
use super::input::{Block, Value};
use super::walk::{Slot, Stuck, Visitor};
use super::{Input, Item, Kind, Shape};

/// The most inputs that a proof takes on.
pub const MAX_INPUTS: u64 = 10_000_000;
/// Bounds the counting where most outlines lead nowhere.
const MAX_STEPS: u64 = 100_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Exactly(u64),
    AtLeast(u64),
}

/// Walks through all outlines in turn, or through random ones.
#[derive(Default)]
struct Outlines<'a> {
    /// For each integer that is depended on: the rank chosen, and how many there are.
    choices: Vec<(u64, u128)>,
    used: usize,
    random: Option<Rng>,
    /// Present when the outline is wanted as an input whose blocks are still empty.
    input: Option<Input<'a>>,
    size: u64,
    inputs: u64,
    steps: u64,
}

impl<'a> Outlines<'a> {
    /// Walks the current outline, and says whether it has any inputs.
    fn visit(&mut self, shape: &'a Shape) -> bool {
        (self.used, self.size, self.inputs) = (0, 0, 1);
        shape.walk(self).is_ok()
    }

    /// Says whether there is another outline.
    fn advance(&mut self) -> bool {
        while let Some((rank, count)) = self.choices.pop() {
            if u128::from(rank) + 1 < count {
                self.choices.push((rank + 1, count));
                return true;
            }
        }
        false
    }
}

impl<'a> Visitor<'a> for Outlines<'a> {
    type Error = Stuck;

    fn int(&mut self, slot: Slot<'a>) -> Result<i64, Stuck> {
        let span = slot.affordable;
        if !slot.variable.is_used {
            self.block(
                slot.item,
                Domain::List {
                    length: 1,
                    span,
                    sorted: false,
                    distinct: false,
                },
            )?;
            return Ok(0);
        }
        self.steps += 1;
        self.size += u64::from(matches!(slot.item.kind, Kind::Int { printed: true, .. }));
        let rank = match &mut self.random {
            Some(random) => random.u128(
                ..span.width().min(if slot.variable.is_size {
                    1000
                } else {
                    u128::MAX
                }),
            ) as u64,
            None => {
                if self.used == self.choices.len() {
                    self.choices.push((0, span.width()));
                }
                self.used += 1;
                self.choices[self.used - 1].0
            }
        };
        let value = span.by_rank(rank).unwrap_or(span.low);
        Ok(self
            .input
            .as_mut()
            .map_or(value, |input| input.push_int(&slot, value)))
    }

    fn block(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), Stuck> {
        self.steps += 1;
        self.size += domain.length() as u64;
        self.inputs = self.inputs.saturating_mul(domain.count());
        if let Some(input) = &mut self.input {
            input.push_block(item, domain, Vec::new());
        }
        Ok(())
    }
}

impl Shape {
    /// Stops counting once there are more than `limit`.
    pub fn count(&self, limit: u64) -> Count {
        let mut outlines = Outlines::default();
        let mut total: u64 = 0;
        let mut probes = Outlines {
            random: Some(Rng::with_seed(0)),
            ..Outlines::default()
        };
        for visited in 0_u64.. {
            if outlines.visit(self) {
                total = total.saturating_add(outlines.inputs);
            }
            if !outlines.advance() && total <= limit {
                return Count::Exactly(total);
            }
            // One large outline is often enough to pass the limit, long before its turn would come.
            if visited < 32
                && probes.steps < MAX_STEPS / 100
                && probes.visit(self)
                && probes.inputs > limit
            {
                total = total.max(probes.inputs);
            }
            if total > limit || outlines.steps > MAX_STEPS {
                break;
            }
        }
        Count::AtLeast(total)
    }

    /// Only for a shape that `count` has counted exactly.
    pub fn all_inputs(&self) -> impl Iterator<Item = Input<'_>> + Send {
        AllInputs {
            shape: self,
            outlines: Some(Outlines::default()),
            size: 0,
            next_size: None,
            odometer: None,
        }
    }
}

struct AllInputs<'a> {
    shape: &'a Shape,
    /// There is a pass over the outlines for each size.
    outlines: Option<Outlines<'a>>,
    size: u64,
    next_size: Option<u64>,
    odometer: Option<Odometer<'a>>,
}

impl<'a> Iterator for AllInputs<'a> {
    type Item = Input<'a>;

    fn next(&mut self) -> Option<Input<'a>> {
        self.odometer.take_if(|odometer| !odometer.advance());
        while self.odometer.is_none() {
            let Some(outlines) = &mut self.outlines else {
                self.size = self.next_size.take()?;
                self.outlines = Some(Outlines::default());
                continue;
            };
            if outlines.visit(self.shape) {
                if outlines.size == self.size {
                    outlines.input = Some(Input::default());
                    outlines.visit(self.shape);
                    self.odometer = outlines.input.take().map(Odometer::new);
                } else if outlines.size > self.size {
                    self.next_size = Some(
                        self.next_size
                            .map_or(outlines.size, |next| next.min(outlines.size)),
                    );
                }
            }
            self.outlines.take_if(|outlines| !outlines.advance());
        }
        self.odometer
            .as_ref()
            .map(|odometer| odometer.input.clone())
    }
}

struct Odometer<'a> {
    input: Input<'a>,
    /// For each entry, the ranks of its values.
    ranks: Vec<Vec<u64>>,
}

impl<'a> Odometer<'a> {
    fn new(mut input: Input<'a>) -> Odometer<'a> {
        let mut ranks: Vec<Vec<u64>> = vec![Vec::new(); input.entries.len()];
        for (entry, ranks) in input.entries.iter_mut().zip(&mut ranks) {
            if let Value::Block(block) = &mut entry.value {
                turn(block, ranks);
            }
        }
        Odometer { input, ranks }
    }

    fn advance(&mut self) -> bool {
        for (entry, ranks) in self.input.entries.iter_mut().zip(&mut self.ranks).rev() {
            if let Value::Block(block) = &mut entry.value {
                if turn(block, ranks) {
                    return true;
                }
                turn(block, ranks);
            }
        }
        false
    }
}

/// Moves a block to its next value by backtracking. After the last it is left empty, and an empty
/// block moves to its first.
fn turn(block: &mut Block<'_>, ranks: &mut Vec<u64>) -> bool {
    let Block { domain, values } = block;
    let step_back = |values: &mut Vec<i64>, ranks: &mut Vec<u64>| {
        values.pop().and(ranks.pop()).map(|rank| rank + 1)
    };
    let mut rank = step_back(values, ranks).unwrap_or(0);
    while values.len() < domain.length() {
        match domain.span_after(values).by_rank(rank) {
            Some(value) if domain.admits(values, value) => {
                values.push(value);
                ranks.push(std::mem::take(&mut rank));
            }
            Some(_) => rank += 1,
            None => match step_back(values, ranks) {
                Some(next) => rank = next,
                None => return false,
            },
        }
    }
    !values.is_empty()
}
