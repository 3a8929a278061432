//! Random inputs that favour what breaks programs: bounds, repeats and extreme structures.

use fastrand::Rng;

use super::domain::Domain;
use super::expr::Span;
use super::fit::make_distinct;
use super::graph::{Builder, most_edges};
use super::input::Value;
use super::walk::{Slot, Stuck, Visitor};
use super::{Input, Item, Shape};

const TRIES: u32 = 400;
/// A draw with more numbers than this starts again smaller, unless the shape leaves no choice.
const ROOMY: usize = 2_000_000;

impl Shape {
    /// An input whose sizes lie at most `reach` above their least values.
    pub fn draw(&self, random: &mut Rng, reach: u64) -> Result<Input<'_>, String> {
        let mut cause = String::new();
        for failures in 0..TRIES {
            // Some bounds can be met only by smaller sizes, and some only by larger ones.
            let reach = match failures % 4 {
                0 | 1 => reach >> (failures / 16).min(63),
                2 => reach / u64::from(failures),
                _ => reach.max(1 << (failures / 16)),
            };
            let room = if failures < TRIES / 8 {
                ROOMY
            } else {
                usize::MAX
            };
            let mut drawer = Drawer {
                mood: Mood::random(random),
                random,
                reach,
                room,
                input: Input::default(),
            };
            match self.walk(&mut drawer) {
                Ok(()) => return Ok(drawer.input),
                Err(stuck) => cause = stuck.0,
            }
        }
        Err(format!("no input of this shape could be found: {cause}"))
    }
}

/// A taste in values, held for a whole list so that it can be all negative or all equal.
#[derive(Clone, Copy)]
enum Mood {
    Uniform,
    /// Within this distance of the value nearest to zero.
    Small(i64),
    /// Spread evenly over the numbers of digits.
    AnyMagnitude,
    Ends,
    NearLow(i64),
    NearHigh(i64),
    Negative,
    /// One of a few values, which this seed decides.
    Few(u64, u64),
}

impl Mood {
    fn random(random: &mut Rng) -> Mood {
        match random.u8(..12) {
            0 | 1 => Mood::Uniform,
            2 => Mood::Small(2),
            3 => Mood::Small(10),
            4 | 5 => Mood::AnyMagnitude,
            6 => Mood::Ends,
            7 => Mood::NearLow(random.i64(0..3)),
            8 => Mood::NearHigh(random.i64(0..3)),
            9 => Mood::Negative,
            _ => Mood::Few(random.u64(..), random.u64(1..4)),
        }
    }

    fn pick(self, random: &mut Rng, span: Span) -> i64 {
        let (low, high, zero) = (
            i128::from(span.low),
            i128::from(span.high),
            i128::from(span.nearest(0)),
        );
        let mut between =
            |low: i128, high: i128| random.i64(span.nearest(low)..=span.nearest(high));
        match self {
            Mood::Uniform => between(low, high),
            Mood::Small(radius) => between(zero - i128::from(radius), zero + i128::from(radius)),
            Mood::NearLow(slack) => between(low, low + i128::from(slack)),
            Mood::NearHigh(slack) => between(high - i128::from(slack), high),
            Mood::Negative if low < 0 => between(low, -1),
            Mood::Negative | Mood::AnyMagnitude => {
                let radius = 1_i128 << random.u32(0..=span.width().ilog2());
                random.i64(span.nearest(zero - radius)..=span.nearest(zero + radius))
            }
            Mood::Ends => {
                span.nearest([low, high, low, high, zero, low + 1, high - 1][random.usize(..7)])
            }
            Mood::Few(seed, kinds) => {
                Rng::with_seed(seed ^ random.u64(..kinds)).i64(span.low..=span.high)
            }
        }
    }
}

struct Drawer<'a, 'r> {
    random: &'r mut Rng,
    /// For single integers.
    mood: Mood,
    reach: u64,
    room: usize,
    input: Input<'a>,
}

impl Drawer<'_, '_> {
    fn use_room(&mut self, numbers: usize) -> Result<(), Stuck> {
        self.room = self
            .room
            .checked_sub(numbers)
            .ok_or_else(|| Stuck("it grew too large".into()))?;
        Ok(())
    }

    fn size(&mut self, slot: &Slot<'_>) -> i64 {
        let reach = (self.reach / slot.visits).max(self.reach.min(3));
        let low = slot.affordable.low;
        let high = slot.affordable.nearest(i128::from(low) + i128::from(reach));
        let mood = [
            Mood::NearHigh(0),
            Mood::NearHigh(0),
            Mood::Uniform,
            Mood::AnyMagnitude,
        ][self.random.usize(..4)];
        mood.pick(self.random, Span { low, high })
    }

    fn sequence(&mut self, length: usize, span: Span) -> Vec<i64> {
        let mood = Mood::random(self.random);
        let mut values: Vec<i64> = (0..length).map(|_| mood.pick(self.random, span)).collect();
        match self.random.u8(..12) {
            0 => values.sort_unstable(),
            1 => values.sort_unstable_by(|a, b| b.cmp(a)),
            2 => (0..length / 2).for_each(|index| values[length - 1 - index] = values[index]),
            3 => {
                let period = self.random.usize(1..=3);
                (period..length).for_each(|index| values[index] = values[index - period]);
            }
            4 if length > 0 => {
                values[self.random.usize(..length)] = Mood::Ends.pick(self.random, span)
            }
            _ => {}
        }
        values
    }

    /// The edges of a path, a star, a caterpillar, a binary tree or a random tree.
    fn tree(&mut self, nodes: i64) -> Vec<(i64, i64)> {
        let style = self.random.u8(..7);
        let parent = |node: i64| match style {
            0 => node - 1,
            1 => 1,
            2 => node / 2,
            3 => node - 1 - node % 2,
            4 => self.random.i64((node - 3).max(1)..node),
            _ => self.random.i64(1..node),
        };
        (2..=nodes).map(parent).zip(2..=nodes).collect()
    }

    fn graph(&mut self, nodes: usize, edges: usize, connected: bool) -> Vec<(i64, i64)> {
        let last = nodes as i64;
        let spans_all = connected || (edges + 1 >= nodes && self.random.bool());
        let mut chosen = if spans_all {
            self.tree(last)
        } else {
            Vec::new()
        };
        let mut graph = Builder::new(nodes, edges, false);
        chosen.retain(|&(u, v)| graph.add(u, v).is_ok());
        if most_edges(nodes) <= 2 * edges as u128 {
            // Drawing pairs until enough are new would be slow in a dense graph.
            let mut pairs: Vec<(i64, i64)> = (1..=last)
                .flat_map(|v| (1..v).map(move |u| (u, v)))
                .collect();
            self.random.shuffle(&mut pairs);
            chosen.extend(pairs.into_iter().filter(|&(u, v)| graph.add(u, v).is_ok()));
        }
        while graph.missing > 0 {
            let (u, v) = (self.random.i64(1..=last), self.random.i64(1..=last));
            chosen.extend(graph.add(u, v).ok().map(|()| (u, v)));
        }
        if spans_all && self.random.u8(..3) > 0 {
            let mut labels: Vec<i64> = (1..=last).collect();
            self.random.shuffle(&mut labels);
            self.random.shuffle(&mut chosen);
            for edge in &mut chosen {
                let (u, v) = (labels[edge.0 as usize - 1], labels[edge.1 as usize - 1]);
                *edge = if self.random.bool() { (u, v) } else { (v, u) };
            }
        }
        chosen
    }
}

impl<'a> Visitor<'a> for Drawer<'a, '_> {
    type Error = Stuck;

    fn int(&mut self, slot: Slot<'a>) -> Result<i64, Stuck> {
        self.use_room(1)?;
        let value = match slot.variable.is_size {
            true => self.size(&slot),
            false if self.random.u8(..4) == 0 => {
                Mood::random(self.random).pick(self.random, slot.affordable)
            }
            false => self.mood.pick(self.random, slot.affordable),
        };
        Ok(self.input.push_int(&slot, value))
    }

    fn block(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), Stuck> {
        self.use_room(domain.length())?;
        let values = match domain {
            Domain::List {
                length,
                span,
                sorted,
                distinct,
            } => {
                let mut values = self.sequence(length, span);
                if distinct {
                    make_distinct(&mut values, span);
                    if self.random.bool() {
                        self.random.shuffle(&mut values);
                    }
                }
                if sorted {
                    values.sort_unstable();
                }
                values
            }
            Domain::Text { .. } => self.sequence(domain.length(), domain.span_at(0)),
            Domain::Edges {
                nodes,
                edges,
                connected,
                weight,
            } => {
                let mut weights = weight
                    .map_or(Vec::new(), |span| self.sequence(edges, span))
                    .into_iter();
                let graph = self.graph(nodes, edges, connected).into_iter();
                graph
                    .flat_map(|(u, v)| [Some(u), Some(v), weights.next()])
                    .flatten()
                    .collect()
            }
        };
        self.input.push_block(item, domain, values);
        Ok(())
    }

    fn begin_repeat(&mut self, item: &'a Item, rounds: usize) -> Result<(), Stuck> {
        self.input.push(item, Value::Rounds(rounds));
        Ok(())
    }
}
