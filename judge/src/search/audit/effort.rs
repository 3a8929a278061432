//! How many inputs a mutant gets, by what one run of the solution costs.

use std::time::Duration;

use super::trial::{Original, Tried};
use crate::error::{Error, Result};
use crate::evaluate::BuiltProblem;
use crate::exec::Worker;
use crate::mutate::Syntax;
use crate::search::inputs::RandomInputs;

/// A shape with this many times the usual number of inputs is still tried in full.
const EXHAUSTIVE_FACTOR: u64 = 10;
const FEWEST_RUNS: u64 = 20;
const MOST_RUNS_WITH_JURY: u64 = 200;
/// The solution is timed on the first inputs that are valid, among so many draws.
const TIMED_INPUTS: usize = 3;
const MOST_DRAWS: u64 = 1000;

pub struct Effort {
    pub runs: u64,
    /// All inputs of a shape are tried if there are no more than these.
    pub most_listed: u64,
    /// How much more time than usual the user has asked for.
    pub time_factor: f64,
}

impl Effort {
    /// `wanted` is the user's number of runs.
    pub fn new(
        built: &BuiltProblem,
        syntax: Syntax,
        least_time: Duration,
        wanted: Option<u64>,
    ) -> Effort {
        let usual = usual_runs(built, syntax, least_time);
        let runs = wanted.unwrap_or(usual);
        Effort {
            runs,
            most_listed: wanted.unwrap_or(usual * EXHAUSTIVE_FACTOR),
            time_factor: (runs as f64 / usual as f64).max(1.0),
        }
    }
}

/// About as many as take a second. The steps are coarse, so that noise seldom changes the number.
fn usual_runs(built: &BuiltProblem, syntax: Syntax, least_time: Duration) -> u64 {
    let (mut runs, mut milliseconds) = match syntax {
        Syntax::C | Syntax::Rust => (1000, 8),
        Syntax::Python => (400, 50),
        Syntax::Java => (60, 300),
    };
    if built.has_jury_programs() {
        runs = runs.min(MOST_RUNS_WITH_JURY);
    }
    while least_time.as_millis() > milliseconds {
        runs /= 4;
        milliseconds *= 4;
    }
    runs.max(FEWEST_RUNS)
}

/// The original's time on a small input. The cases would not do, since `--save` changes them.
/// It is an error if no input is valid, because no gap could then be proved.
pub fn least_time(
    worker: &mut Worker,
    original: &Original<'_>,
    random: &RandomInputs<'_>,
) -> Result<Duration> {
    let mut times: Vec<Option<Duration>> = Vec::new();
    let mut refusal: Option<Error> = None;
    for position in 0..MOST_DRAWS {
        let Some(input) = random.at(worker, position)? else {
            continue;
        };
        match original.try_quickly(worker, &input.text)? {
            Tried::Passed(trial) => times.push(Some(trial.original.cpu)),
            Tried::Failed(_) => times.push(None),
            Tried::RuledOut(cause) => refusal = refusal.or(Some(cause)),
        }
        if times.len() == TIMED_INPUTS {
            break;
        }
    }
    match refusal {
        Some(cause) if times.is_empty() => Err(Error::new(format!(
            "no gap can be proved, because each of the first {MOST_DRAWS} inputs was ruled out: {cause}"
        ))),
        _ => Ok(times.into_iter().flatten().min().unwrap_or_default()),
    }
}
