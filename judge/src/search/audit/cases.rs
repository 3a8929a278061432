//! The problem's cases, ready for any number of mutants, with the deadliest first.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use super::trial::{MutantProgram, Original, OriginalPass};
use crate::error::{Error, Result};
use crate::evaluate::{BuiltProblem, Testcase};
use crate::exec::{Start, Worker};
use crate::model::{CaseResult, Judgement, Verdict};
use crate::problem::Case;
use crate::session::Session;

/// What a run costs beside the program's own time.
const COST_OF_STARTING: Duration = Duration::from_millis(2);

/// In step with the problem's cases. One that cannot be judged is an error.
pub fn prepare_cases(session: &mut Session, built: &BuiltProblem) -> Result<Vec<Testcase>> {
    let cases = &built.problem.cases;
    in_parallel(session, "reading the cases", cases, |worker, case| {
        let prepared = built.prepare_case(worker, case).map_err(Error::from);
        prepared.map_err(|error| error.or_at(built.problem.input_of(case)))
    })
}

/// The original's result on each case.
pub fn judge_original(
    session: &mut Session,
    original: &Original<'_>,
    testcases: &[Testcase],
) -> Result<Vec<CaseResult>> {
    let judgements: Vec<Judgement> = in_parallel(session, "judging", testcases, |worker, case| {
        original.judge(worker, case)
    })?;
    let cases = original.built.problem.cases.iter().zip(judgements);
    let result = |(case, judgement): (&Case, _)| CaseResult::new(case.name.clone(), judgement);
    Ok(cases.map(result).collect())
}

/// The results in the order of the items, or the first error.
pub fn in_parallel<T: Sync, R: Send>(
    session: &mut Session,
    stage: &str,
    items: &[T],
    work: impl Fn(&mut Worker, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut results: Vec<Result<R>> = Vec::new();
    session.progress.begin(stage, Some(items.len() as u64));
    session.pool.run(items.iter(), work, |result| {
        session.progress.step();
        let has_failed = result.is_err();
        results.push(result);
        if has_failed {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    session.check_not_interrupted()?;
    results.into_iter().collect()
}

/// The cases, all of which the original passes.
pub struct PassedCases<'a> {
    built: &'a BuiltProblem,
    cases: Vec<PassedCase<'a>>,
}

pub enum Catch {
    Failed,
    /// Before the problem's own time limit, so it might have passed.
    Stopped,
}

struct PassedCase<'a> {
    testcase: &'a Testcase,
    original: OriginalPass,
    mutants_caught: AtomicU32,
}

impl<'a> PassedCases<'a> {
    /// `None` if the original fails one.
    pub fn new(
        built: &'a BuiltProblem,
        testcases: &'a [Testcase],
        results: &[CaseResult],
    ) -> Option<PassedCases<'a>> {
        let passed = |(testcase, result): (&'a Testcase, &CaseResult)| {
            Some(PassedCase {
                testcase,
                original: OriginalPass::of(&result.judgement)?,
                mutants_caught: AtomicU32::new(0),
            })
        };
        let cases = testcases.iter().zip(results).map(passed);
        Some(PassedCases {
            built,
            cases: cases.collect::<Option<_>>()?,
        })
    }

    /// How some case catches the mutant, under a limit near the original's time.
    pub fn catch_quickly(
        &self,
        worker: &mut Worker,
        mutant: &mut MutantProgram,
        start: Start,
    ) -> Result<Option<Catch>> {
        let real_limit = self.built.limits.time;
        for (position, case) in self.deadliest_first().into_iter().enumerate() {
            // Most mutants fail at once, and loading one costs as much as an ordinary start.
            let start = if position == 0 { Start::Cold } else { start };
            let limit = case.original.short_limit().min(real_limit);
            if let Some(failure) =
                mutant.failure(worker, self.built, case.parts(), (start, limit))?
            {
                case.mutants_caught.fetch_add(1, Relaxed);
                let is_stopped = failure.verdict == Verdict::Tle && limit < real_limit;
                return Ok(Some(if is_stopped {
                    Catch::Stopped
                } else {
                    Catch::Failed
                }));
            }
        }
        Ok(None)
    }

    /// Its first failure, with ordinary starts and the real limit.
    pub fn first_failure(
        &self,
        worker: &mut Worker,
        mutant: &mut MutantProgram,
    ) -> Result<Option<Judgement>> {
        let as_judged = (Start::Cold, self.built.limits.time);
        for case in self.deadliest_first() {
            if let Some(failure) = mutant.failure(worker, self.built, case.parts(), as_judged)? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    /// By the time that each has taken for a mutant that it caught.
    fn deadliest_first(&self) -> Vec<&PassedCase<'a>> {
        let mut cases: Vec<&PassedCase<'a>> = self.cases.iter().collect();
        cases.sort_by_cached_key(|case| {
            (case.original.cpu + COST_OF_STARTING) / (case.mutants_caught.load(Relaxed) + 1)
        });
        cases
    }
}

impl PassedCase<'_> {
    fn parts(&self) -> (&Testcase, OriginalPass) {
        (self.testcase, self.original)
    }
}
