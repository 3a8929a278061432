//! Derives the time limit of a problem that gives none, from the solutions that must be within it.

use std::time::Duration;

use super::batch::{Batch, BatchOptions, TimedResults, judge_batches};
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::evaluate::{BuiltProblem, Explain};
use crate::model::{Limits, TimeLimitSource, Verdict};
use crate::problem::{Derivation, TimeLimitOrigin};
use crate::session::Session;

/// The limit under which those solutions are timed.
const PROVISIONAL: Duration = Duration::from_secs(30);

/// Does nothing for a problem that has a limit.
pub fn derive_time_limit(
    session: &mut Session,
    built: &mut BuiltProblem,
    explain: Explain,
    diagnostics: &mut Diagnostics,
) -> Result<TimedResults> {
    let TimeLimitOrigin::Derived(Derivation {
        multiplier,
        resolution,
        ..
    }) = built.problem.time_limit_origin
    else {
        return Ok(Vec::new());
    };
    let mut own = Diagnostics::default();
    let results = run_timed_solutions(session, built, explain, &mut own);
    session.check_not_interrupted()?;
    let Some(slowest) = slowest_run(built, &results) else {
        diagnostics.append(own);
        return Err(nothing_ran(built));
    };
    // Whatever is wrong with the cases comes up again when they are judged.
    diagnostics.warn_all(own.warnings().clone());

    let steps = (slowest.as_secs_f64() * multiplier / resolution)
        .ceil()
        .max(1.0);
    built.limits.time = Duration::from_secs_f64(steps * resolution);
    built.time_limit_source = Some(TimeLimitSource::Derived {
        slowest,
        multiplier,
        resolution,
    });
    Ok(results)
}

fn run_timed_solutions(
    session: &mut Session,
    built: &BuiltProblem,
    explain: Explain,
    diagnostics: &mut Diagnostics,
) -> TimedResults {
    let limits = Limits {
        time: PROVISIONAL,
        ..built.limits
    };
    let batch = Batch::new(built, &built.timed_solutions, limits);
    let options = BatchOptions {
        fail_fast: false,
        runs_all_cases: false,
        explain,
    };
    judge_batches(session, &[batch], options, diagnostics).concat()
}

fn slowest_run(built: &BuiltProblem, results: &TimedResults) -> Option<Duration> {
    let mut slowest: Option<Duration> = None;
    for (timed, cases) in built.timed_solutions.iter().zip(results) {
        let rules = &timed.solution.expectation.rules;
        for case in cases {
            if case.verdict() != Verdict::Tle && rules.iter().any(|rule| rule.covers(&case.name)) {
                slowest = slowest.max(case.cpu());
            }
        }
    }
    slowest
}

fn nothing_ran(built: &BuiltProblem) -> Error {
    let cause = "the package gives no time limit, and no accepted submission ran here \
        to derive one from; give --time-limit";
    Error {
        path: built.problem.read_only_folder.clone(),
        ..Error::new(cause)
    }
}
