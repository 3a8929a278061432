//! Tries programs on an input, against what the unchanged solution does there.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::findings::SideFindings;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::evaluate::{BuiltProblem, Executable, Explain, Testcase, TestcaseError};
use crate::exec::{Start, Worker};
use crate::model::{Evidence, Judgement, Limits, Points, Reason, Role, Verdict};
use crate::search::tester::admit;

/// A mutant gets this many times the original's time, or the next limit above that.
const TIME_FACTOR: u32 = 3;
const LEAST_LIMIT: Duration = Duration::from_millis(100);
const LEAST_REFERENCE_LIMIT: Duration = Duration::from_secs(2);

/// How the original passed an input.
#[derive(Clone, Copy)]
pub struct OriginalPass {
    pub cpu: Duration,
    /// From a testlib checker.
    points: Option<Points>,
}

/// An input that the original passes, with its answer.
pub struct Trial {
    pub testcase: Testcase,
    pub original: OriginalPass,
    /// The answer is the original's output, which nothing has checked.
    pub has_own_answer: bool,
}

/// What the original made of an input.
pub enum Tried {
    Passed(Trial),
    Failed(Box<Judgement>),
    RuledOut(Error),
}

/// The unchanged solution.
pub struct Original<'a> {
    pub built: &'a BuiltProblem,
    executable: Executable,
    /// With a limit near the solution's own; `None` if it is the solution, or of no use.
    reference: Option<Executable>,
    /// The bytes of the shortest input that the reference did not manage.
    too_long_for_reference: AtomicU64,
    /// How runs start whose failures are not shown.
    pub quick_start: Start,
    pub findings: SideFindings,
}

/// A mutant, under each of the time limits that it has had.
pub struct MutantProgram {
    pub program: Arc<Program>,
    by_limit: HashMap<Duration, Executable>,
}

impl OriginalPass {
    /// `None` unless the judgement is a pass. Points count as one, unless they are 0.
    pub fn of(judgement: &Judgement) -> Option<OriginalPass> {
        let points = match judgement.reason {
            Reason::GavePoints { points, .. } if !points.is_zero() => Some(points),
            _ if judgement.verdict == Verdict::Ac => None,
            _ => return None,
        };
        let cpu = judgement.usage?.cpu;
        Some(OriginalPass { cpu, points })
    }

    /// Near the original's time. There are few such limits, since each needs its own warm start.
    pub fn short_limit(self) -> Duration {
        let mut limit = LEAST_LIMIT;
        while limit < self.cpu * TIME_FACTOR {
            limit *= 2;
        }
        limit
    }

    /// `None` if the mutant did as well. To get fewer points is `WA`.
    fn failure_in(self, mut judgement: Judgement) -> Option<Judgement> {
        if let Reason::GavePoints { points, said, .. } = judgement.reason {
            let has_fewer = self
                .points
                .map_or(points.is_zero(), |own| own.is_above(points));
            judgement.verdict = Verdict::Wa;
            judgement.reason = Reason::Said(said);
            return has_fewer.then_some(judgement);
        }
        judgement.verdict.is_failure().then_some(judgement)
    }
}

impl<'a> Original<'a> {
    pub fn new(built: &'a BuiltProblem, program: &Arc<Program>, start: Start) -> Original<'a> {
        let problem = &built.problem;
        let is_other =
            |own: &&Executable| own.path() != program.source.path && built.uses_reference();
        let with_limit = |own: &Executable| {
            let limits = Limits {
                time: built.limits.time.max(LEAST_REFERENCE_LIMIT),
                ..own.profile.limits
            };
            built.reference_executable(&own.program, limits)
        };
        // A program that is already loaded cannot be given other arguments.
        let of_cases = problem
            .cases
            .iter()
            .filter_map(|case| case.options.as_ref());
        let mut options = of_cases.chain(&problem.default_options);
        let has_arguments = options.any(|own| !own.arguments.is_empty());
        Original {
            built,
            executable: built.executable(program, built.limits),
            reference: built.reference.as_ref().filter(is_other).map(with_limit),
            too_long_for_reference: u64::MAX.into(),
            quick_start: if has_arguments { Start::Cold } else { start },
            findings: SideFindings::default(),
        }
    }

    pub fn judge(&self, worker: &mut Worker, testcase: &Testcase) -> Result<Judgement> {
        self.built
            .judge(worker, &self.executable, testcase, Explain::Failures)
    }

    /// Its own output is the answer, which is enough to tell a mutant from it.
    pub fn try_quickly(&self, worker: &mut Worker, input: &[u8]) -> Result<Tried> {
        match admit(self.built, worker, input)? {
            Ok(testcase) => worker.starting(self.quick_start, |worker| {
                self.try_with_answer(worker, testcase)
            }),
            Err(cause) => Ok(Tried::RuledOut(cause)),
        }
    }

    /// With ordinary starts, and the reference's answer if that can be had. A failure is kept for the report.
    pub fn try_carefully(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Trial>> {
        let Ok(mut testcase) = admit(self.built, worker, input)? else {
            return Ok(None);
        };
        if let Some(crash) = self.ask_reference(worker, &mut testcase, input.len() as u64)? {
            // The input may well be invalid in a way that the shape does not tell.
            self.findings.note_jury_fault(input, &crash);
            return Ok(None);
        }
        match self.try_with_answer(worker, testcase)? {
            Tried::Passed(trial) => return Ok(Some(trial)),
            Tried::Failed(failure) => self.findings.note_own_failure(input, &failure),
            Tried::RuledOut(_) => {}
        }
        Ok(None)
    }

    /// Gives the testcase the reference's answer, unless that takes too long. Returns how it crashed.
    fn ask_reference(
        &self,
        worker: &mut Worker,
        testcase: &mut Testcase,
        bytes: u64,
    ) -> Result<Option<Box<Judgement>>> {
        /// An input this short is slow for its values, which says nothing of others.
        const SHORT: u64 = 100;
        if self.reference.is_none() || bytes >= self.too_long_for_reference.load(Relaxed) {
            return Ok(None);
        }
        match self.built.answer(worker, testcase, self.reference.as_ref()) {
            Ok(()) => Ok(None),
            Err(TestcaseError::Unanswered {
                is_too_slow: true, ..
            }) => {
                if bytes > SHORT {
                    self.too_long_for_reference.fetch_min(bytes, Relaxed);
                }
                Ok(None)
            }
            Err(TestcaseError::Unanswered { judgement, .. }) => Ok(Some(judgement)),
            Err(other) => Err(other.into()),
        }
    }

    /// A testcase that needs an answer and has none gets the original's.
    fn try_with_answer(&self, worker: &mut Worker, mut testcase: Testcase) -> Result<Tried> {
        let lacked_answer = testcase.answer.is_none();
        if lacked_answer {
            match self
                .built
                .answer(worker, &mut testcase, Some(&self.executable))
            {
                Ok(()) => {}
                Err(TestcaseError::Unanswered { judgement, .. }) => {
                    return Ok(Tried::Failed(as_own_failure(judgement)));
                }
                Err(other) => return Err(other.into()),
            }
        }
        let judgement = self.judge(worker, &testcase)?;
        Ok(match OriginalPass::of(&judgement) {
            Some(original) => Tried::Passed(Trial {
                has_own_answer: lacked_answer && testcase.answer.is_some(),
                testcase,
                original,
            }),
            None => Tried::Failed(judgement.into()),
        })
    }
}

/// The original failed while it stood in for the reference.
fn as_own_failure(mut judgement: Box<Judgement>) -> Box<Judgement> {
    if let Reason::ReferenceFailed { verdict, reason } = judgement.reason {
        judgement.verdict = verdict;
        judgement.reason = *reason;
    }
    if let Some(detail) = &mut judgement.detail
        && let Some(Evidence::Said {
            role: Role::Reference,
            text,
        }) = detail.evidence.last()
    {
        detail.stderr = text.clone();
        detail.evidence.pop();
    }
    judgement
}

impl MutantProgram {
    pub fn new(program: Arc<Program>) -> MutantProgram {
        MutantProgram {
            program,
            by_limit: HashMap::new(),
        }
    }

    /// Its failure under `time_limit`, unless it does as well as `original`.
    pub fn failure(
        &mut self,
        worker: &mut Worker,
        built: &BuiltProblem,
        (testcase, original): (&Testcase, OriginalPass),
        (start, time_limit): (Start, Duration),
    ) -> Result<Option<Judgement>> {
        let limits = Limits {
            time: time_limit,
            ..built.limits
        };
        let new = || built.executable(&self.program, limits);
        let executable = self.by_limit.entry(time_limit).or_insert_with(new);
        let judgement = worker.starting(start, |worker| {
            built.judge(worker, executable, testcase, Explain::Failures)
        })?;
        Ok(original.failure_in(judgement))
    }

    /// Its failure as `judge` would find it, if that is sure to come again: twice the same verdict,
    /// or a time far beyond the original's. `JE` is not the mutant's failure.
    pub fn sure_failure(
        &mut self,
        worker: &mut Worker,
        built: &BuiltProblem,
        trial: &Trial,
    ) -> Result<Option<Judgement>> {
        let limit = built.limits.time.max(trial.original.cpu * TIME_FACTOR);
        let mut run = || self.failure(worker, built, trial.parts(), (Start::Cold, limit));
        let Some(first) = run()?.filter(|failure| failure.verdict != Verdict::Je) else {
            return Ok(None);
        };
        let is_sure = first.verdict == Verdict::Tle
            || run()?.is_some_and(|second| second.verdict == first.verdict);
        Ok(is_sure.then_some(first))
    }
}

impl Trial {
    pub fn parts(&self) -> (&Testcase, OriginalPass) {
        (&self.testcase, self.original)
    }
}
