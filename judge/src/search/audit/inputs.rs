//! The inputs that a mutant is tried on once it has passed the cases. All mutants share them, so each
//! is made, validated and answered once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use fastrand::Rng;

use super::effort::{Effort, least_time};
use super::trial::{Original, Trial, Tried};
use super::{AuditError, AuditOptions};
use crate::error::{Error, Result};
use crate::exec::Worker;
use crate::model::{InputSummary, Judgement, Verdict};
use crate::mutate::Syntax;
use crate::search::inputs::{InputSource, RandomInputs};
use crate::search::schedule::Tier;
use crate::shape::{Count, DrawOptions, NumberItem, Scale, Shape};

/// Draws repeat themselves, so there are this many for each input that is wanted.
const DRAWS_PER_INPUT: u64 = 3;
/// Random inputs before those that are aimed at one value.
const FIRST_SMALL: usize = 60;
/// Of a shape's items, only the first so many are held to chosen values.
const MAX_AIMED_ITEMS: usize = 12;
/// Every draw is full of the numbers below this.
const LEAST_AIMED_NUMBER: u64 = 3;
/// What it costs to read a megabyte, roughly.
const TIME_PER_MB: Duration = Duration::from_millis(30);
/// A time this near the original's least is noise.
const TIME_NOISE: Duration = Duration::from_millis(20);

/// Where an input comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum InputId {
    /// By its place among all inputs.
    Listed(usize),
    /// By its position in `stress`.
    Random(u64),
    /// With one item held to a value: in a small input, or in one of the largest.
    Aimed {
        item: NumberItem,
        value: i64,
        growth: Option<u64>,
    },
}

/// Each kind has a budget of its own, so that costly inputs cannot crowd out the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum InputKind {
    Listed,
    Small,
    Aimed,
    Middling,
    Full,
    AimedFull,
}

/// What one mutant has had of a kind of input.
#[derive(Clone, Copy, Default)]
pub struct Spent {
    /// Different ones.
    pub inputs: u64,
    pub cost: Duration,
}

pub struct SharedInput {
    pub text: Vec<u8>,
    pub tried: Tried,
}

type InputPlan = Vec<(InputKind, InputId)>;
type LazyInput = Arc<OnceLock<Result<Option<Arc<SharedInput>>>>>;

pub struct AuditInputs<'a> {
    original: &'a Original<'a>,
    pub shape: Option<&'a Shape>,
    random: RandomInputs<'a>,
    /// All inputs of the shape, if they are few.
    listed: Option<Vec<String>>,
    /// `listed` leaves out no input of the problem, or of the group that is audited.
    is_whole_shape: bool,
    effort: Effort,
    /// The original's, on a small input.
    least_time: Duration,
    made: Mutex<HashMap<InputId, LazyInput>>,
}

impl<'a> AuditInputs<'a> {
    pub fn new(
        worker: &mut Worker,
        original: &'a Original<'a>,
        syntax: Syntax,
        shape: Option<&'a Shape>,
        options: &AuditOptions<'_>,
    ) -> Result<AuditInputs<'a>> {
        let built = original.built;
        let generator = built.generator.as_ref().map(InputSource::Generator);
        let source = generator.or(shape.map(InputSource::Shape));
        let random = RandomInputs {
            built,
            source: source.ok_or_else(|| Error::new(AuditError::NoInputs))?,
            seed: options.seed,
            deadline: None,
        };
        let least_time = least_time(worker, original, &random)?;
        let effort = Effort::new(built, syntax, least_time, options.runs);
        let most = effort.most_listed;
        let is_few =
            |shape: &&Shape| matches!(shape.count(most), Count::Exactly(total) if total <= most);
        let list = |shape: &Shape| shape.all_inputs().map(|input| input.text()).collect();
        Ok(AuditInputs {
            original,
            shape,
            random,
            listed: shape.filter(is_few).map(list),
            is_whole_shape: options.narrowings.is_empty(),
            effort,
            least_time,
            made: Mutex::default(),
        })
    }

    pub fn summary(&self, text: &[u8]) -> InputSummary {
        self.random.summary(text)
    }

    pub fn is_exhaustive(&self) -> bool {
        self.listed.is_some() && self.is_whole_shape
    }

    /// The inputs for a mutant whose change lies near these numbers, the likeliest first.
    pub fn plan(&self, numbers: &[i64]) -> InputPlan {
        if let Some(listed) = &self.listed {
            let id = |index| (InputKind::Listed, InputId::Listed(index));
            return (0..listed.len()).map(id).collect();
        }
        let random = |position: u64| (self.kind_at(position), InputId::Random(position));
        let (mut small, large): (Vec<_>, Vec<_>) = (0..self.effort.runs * DRAWS_PER_INPUT)
            .map(random)
            .partition(|(kind, _)| *kind == InputKind::Small);
        let later = small.split_off(small.len().min(FIRST_SMALL));
        let (aimed, aimed_full) = self.aimed(numbers);
        [small, aimed, later, large, aimed_full].concat()
    }

    fn kind_at(&self, position: u64) -> InputKind {
        match (self.random.source, Tier::at(position)) {
            (InputSource::Generator(_), _) | (_, Tier::Small) => InputKind::Small,
            (_, Tier::Middling) => InputKind::Middling,
            (_, Tier::Full) => InputKind::Full,
        }
    }

    /// A mistake often shows only at a bound, or at a number that the code compares with. Chance
    /// would hardly draw the second. Returns the small inputs, and then the large ones.
    fn aimed(&self, numbers: &[i64]) -> (InputPlan, InputPlan) {
        let mut items = self.shape.map(Shape::integer_items).unwrap_or_default();
        items.truncate(MAX_AIMED_ITEMS);
        let near: Vec<i64> = numbers
            .iter()
            .filter(|number| number.unsigned_abs() >= LEAST_AIMED_NUMBER)
            .flat_map(|&number| [number, number.saturating_sub(1), number.saturating_add(1)])
            .collect();
        let (mut small, mut full) = (Vec::new(), Vec::new());
        for item in items {
            let at = |value: i64, growth: Option<u64>| InputId::Aimed {
                item,
                value,
                growth,
            };
            let inside = near
                .iter()
                .filter(|value| (item.low..=item.high).contains(value));
            for &value in inside.chain(&[item.low, item.high]) {
                small.extend([1, 4].map(|growth| (InputKind::Aimed, at(value, Some(growth)))));
            }
            full.extend([item.high, item.low].map(|value| (InputKind::AimedFull, at(value, None))));
        }
        (small, full)
    }

    /// Whether a mutant has had its share of a kind.
    pub fn is_used_up(&self, kind: InputKind, spent: Spent) -> bool {
        let (seconds, share_of_runs) = match kind {
            InputKind::Listed => return false,
            InputKind::Small => (1.0, 0.8),
            InputKind::Aimed => (0.4, f64::INFINITY),
            InputKind::Middling => (0.05, 0.1),
            InputKind::Full => (0.3, 0.1),
            InputKind::AimedFull => (0.1, f64::INFINITY),
        };
        spent.cost.as_secs_f64() > seconds * self.effort.time_factor
            || spent.inputs as f64 >= share_of_runs * self.effort.runs as f64
    }

    /// It goes by the size wherever it can, since that is the same in every audit.
    pub fn cost(&self, input: &SharedInput) -> Duration {
        let by_size = TIME_PER_MB.mul_f64(input.text.len() as f64 / 1e6);
        let cpu = match &input.tried {
            Tried::Passed(Trial { original, .. }) => original.cpu,
            Tried::Failed(failure) if is_over_a_limit(failure) => self.original.built.limits.time,
            Tried::Failed(_) | Tried::RuledOut(_) => Duration::ZERO,
        };
        let is_slow = cpu > 2 * (self.least_time + TIME_NOISE + 2 * by_size);
        if is_slow { cpu } else { by_size }
    }

    /// `None` if the shape has no such input.
    pub fn get(&self, worker: &mut Worker, id: InputId) -> Result<Option<Arc<SharedInput>>> {
        let lazy = {
            let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
            made.entry(id).or_default().clone()
        };
        let make = || {
            let Some(text) = self.text(worker, id)? else {
                return Ok(None);
            };
            let tried = self.original.try_quickly(worker, &text)?;
            Ok(Some(Arc::new(SharedInput { text, tried })))
        };
        lazy.get_or_init(make).clone()
    }

    fn text(&self, worker: &mut Worker, id: InputId) -> Result<Option<Vec<u8>>> {
        Ok(match id {
            InputId::Listed(index) => self.listed.as_ref().map(|all| all[index].clone().into()),
            InputId::Random(position) => self.random.at(worker, position)?.map(|input| input.text),
            InputId::Aimed {
                item,
                value,
                growth,
            } => self.shape.and_then(|shape| {
                let options = DrawOptions {
                    is_cancelled: &|| worker.cancel.is_requested(),
                    ..DrawOptions::default()
                };
                let mut random =
                    Rng::with_seed(self.random.seed ^ value as u64 ^ growth.unwrap_or(0) << 32);
                let scale = growth.map_or(Scale::Max, Scale::Growth);
                let drawn = shape
                    .with_value(item, value)
                    .draw_with(&mut random, scale, options);
                Some(drawn.ok()?.text)
            }),
        })
    }
}

/// Whether it may be the machine's doing.
pub fn is_over_a_limit(failure: &Judgement) -> bool {
    matches!(failure.verdict, Verdict::Tle | Verdict::Mle)
}
