//! Tries made-up inputs on a problem's solutions, and keeps each one's first failure.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{Error, Result};
use crate::evaluate::{BuiltProblem, Checking, Confirm, Executable, Testcase, TestcaseError};
use crate::exec::Worker;
use crate::model::{
    Counterexample, Judgement, Limits, Reason, SearchResult, SlowestInput, Usage, Verdict,
};
use crate::text::excerpt;

pub struct Tester<'a> {
    pub problem: &'a BuiltProblem,
    /// In step with the problem's.
    solutions: Vec<TestedSolution>,
    /// Why some passes were not fully checked.
    warning: OnceLock<Diagnostic>,
}

struct TestedSolution {
    /// `None` if it did not build.
    executable: Option<Executable>,
    /// It has failed, and gets no more inputs.
    is_done: AtomicBool,
}

/// What became of one input.
pub enum InputOutcome {
    /// A validator or the statement rules it out.
    RuledOut(Error),
    /// The reference failed on it.
    Unanswered(Box<Judgement>),
    /// For each solution, unless it was not run.
    Judged(Vec<Option<Judgement>>),
    /// The same, where nothing could tell a wrong output.
    OnlyRun(Vec<Option<Judgement>>),
}

#[derive(Clone, Copy)]
pub struct TriedInput<'a> {
    /// Its start will do if no solution failed on it.
    pub text: &'a [u8],
    /// Of the whole input.
    pub bytes: u64,
    /// Its place in the search.
    pub position: u64,
}

impl InputOutcome {
    fn judgements(&self) -> impl Iterator<Item = &Judgement> {
        let judgements = match self {
            InputOutcome::Judged(all) | InputOutcome::OnlyRun(all) => &all[..],
            InputOutcome::RuledOut(_) | InputOutcome::Unanswered(_) => &[],
        };
        judgements.iter().flatten()
    }

    pub fn has_failure(&self) -> bool {
        matches!(self, InputOutcome::Unanswered(_))
            || self.judgements().any(|one| one.verdict != Verdict::Ac)
    }

    pub fn has_only_failures(&self) -> bool {
        self.judgements().all(|one| one.verdict != Verdict::Ac)
    }
}

impl<'a> Tester<'a> {
    pub fn new(problem: &'a BuiltProblem) -> Tester<'a> {
        let mut solutions: Vec<TestedSolution> = Vec::new();
        for built in &problem.solutions {
            let executable = built
                .program
                .as_ref()
                .ok()
                .map(|program| problem.executable(program, problem.limits));
            solutions.push(TestedSolution {
                is_done: AtomicBool::new(executable.is_none()),
                executable,
            });
        }
        Tester {
            problem,
            solutions,
            warning: OnceLock::new(),
        }
    }

    pub fn new_results(&self) -> Vec<SearchResult> {
        vec![SearchResult::default(); self.solutions.len()]
    }

    pub fn is_done(&self) -> bool {
        self.solutions
            .iter()
            .all(|solution| solution.is_done.load(Relaxed))
    }

    /// `None` if it did not build.
    pub fn executable(&self, solution: usize) -> Option<&Executable> {
        self.solutions[solution].executable.as_ref()
    }

    /// A solution under other limits, and without the checks of `--debug`.
    pub fn ordinary_build(&self, solution: usize, limits: Limits) -> Option<Executable> {
        let own = self.executable(solution)?;
        let ordinary = self.problem.ordinary_build_of(own);
        let program = &ordinary.as_ref().unwrap_or(own).program;
        Some(self.problem.executable(program, limits))
    }

    /// Tries `input`, which the reference must answer, on the solutions that have not failed yet.
    pub fn test_remaining(&self, worker: &mut Worker, input: &[u8]) -> Result<InputOutcome> {
        let mut testcase = match admit(self.problem, worker, input)? {
            Ok(testcase) => testcase,
            Err(cause) => return Ok(InputOutcome::RuledOut(cause)),
        };
        let reference = self.problem.reference.as_ref();
        match self
            .problem
            .answer_warm(worker, &mut testcase, reference, Confirm::All)
        {
            Ok(()) => self.judge_remaining(worker, &testcase),
            Err(TestcaseError::Unanswered { judgement, .. }) => {
                Ok(InputOutcome::Unanswered(judgement))
            }
            Err(other) => Err(with_input(other, &testcase)?),
        }
    }

    /// Runs the solutions that have not failed yet.
    pub fn judge_remaining(
        &self,
        worker: &mut Worker,
        testcase: &Testcase,
    ) -> Result<InputOutcome> {
        let mut judgements: Vec<Option<Judgement>> = Vec::new();
        for solution in &self.solutions {
            judgements.push(match &solution.executable {
                Some(executable) if !solution.is_done.load(Relaxed) => {
                    Some(self.judge(worker, executable, testcase)?)
                }
                _ => None,
            });
        }
        let is_checked = |one: &Judgement| is_checked(testcase, one);
        Ok(if judgements.iter().flatten().all(is_checked) {
            InputOutcome::Judged(judgements)
        } else {
            InputOutcome::OnlyRun(judgements)
        })
    }

    pub fn judge(
        &self,
        worker: &mut Worker,
        solution: &Executable,
        testcase: &Testcase,
    ) -> Result<Judgement> {
        let judgement = self.problem.judge_warm(worker, solution, testcase)?;
        if let Some(warning) = self.problem.pass_warning(worker, testcase, &judgement)? {
            self.warning.get_or_init(|| warning);
        }
        Ok(judgement)
    }

    /// Counts an input. A solution's first failure is its last input.
    pub fn record(
        &self,
        results: &mut [SearchResult],
        input: TriedInput<'_>,
        outcome: InputOutcome,
    ) {
        let judgements = match outcome {
            InputOutcome::RuledOut(_) => return,
            InputOutcome::Unanswered(judgement) => vec![Some(*judgement); results.len()],
            InputOutcome::Judged(judgements) | InputOutcome::OnlyRun(judgements) => judgements,
        };
        for ((solution, result), judgement) in self.solutions.iter().zip(results).zip(judgements) {
            let Some(judgement) = judgement.filter(|_| !solution.is_done.load(Relaxed)) else {
                continue;
            };
            if let Some(usage) = judgement.usage {
                count_run(result, input, usage);
            }
            if judgement.verdict != Verdict::Ac {
                result.counterexample = Some(Counterexample {
                    input: input.text.into(),
                    judgement,
                    position: input.position,
                    notes: Vec::new(),
                });
                solution.is_done.store(true, Relaxed);
            }
        }
    }

    /// Adds what can be said once the search is over.
    pub fn add_hints_and_warning(
        &self,
        worker: &Worker,
        results: &mut [SearchResult],
        diagnostics: &mut Diagnostics,
    ) {
        diagnostics.warn_all(self.warning.get().cloned());
        diagnostics.warn_all(self.problem.warm_starts.warning());
        for (solution, result) in self.solutions.iter().zip(results) {
            if let (Some(executable), Some(found)) =
                (&solution.executable, &mut result.counterexample)
            {
                let testcase = self.problem.generated_testcase(&found.input);
                self.problem
                    .add_hints(worker, executable, &testcase, &mut found.judgement);
            }
        }
    }
}

/// A testcase with no answer yet. The inner error says why the input is ruled out.
pub fn admit(
    problem: &BuiltProblem,
    worker: &mut Worker,
    input: &[u8],
) -> Result<Result<Testcase>> {
    let testcase = problem.generated_testcase(input);
    if let Some(cause) = problem.why_ruled_out(&testcase) {
        return Ok(Err(Error::new(cause)));
    }
    match problem.validate(worker, &testcase) {
        Ok(()) => Ok(Ok(testcase)),
        Err(TestcaseError::Invalid(cause)) => Ok(Err(cause)),
        Err(other) => Err(with_input(other, &testcase)?),
    }
}

fn with_input(error: TestcaseError, testcase: &Testcase) -> Result<Error> {
    let input = testcase.input.excerpt(8)?;
    Ok(Error::from(error).followed_by(format!("\non the input:\n{input}")))
}

/// Whether a wrong output would have been noticed.
fn is_checked(testcase: &Testcase, judgement: &Judgement) -> bool {
    match testcase.checking {
        Checking::Full => true,
        // The second reason takes the place of any other.
        Checking::WithoutAnswer => !matches!(
            judgement.reason,
            Reason::CheckerNeedsAnswer | Reason::PassedWithoutDebug(_)
        ),
        Checking::OnlyRun => false,
    }
}

fn count_run(result: &mut SearchResult, input: TriedInput<'_>, usage: Usage) {
    result.inputs_run += 1;
    result.peak_memory = result.peak_memory.max(usage.memory);
    if result
        .slowest
        .as_ref()
        .is_none_or(|slowest| slowest.cpu < usage.cpu)
    {
        result.slowest = Some(SlowestInput {
            excerpt: excerpt(input.text, input.bytes, 6),
            cpu: usage.cpu,
        });
    }
}
