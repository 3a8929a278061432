//! Spreads the runs of solutions on cases over the workers, and gathers their results in order.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::checked::CheckedRun;
use super::detail_budget::DetailBudget;
use super::same_cases::same_cases;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{Error, Result};
use crate::evaluate::{BuiltProblem, BuiltSolution, Executable, Explain, Testcase, TestcaseError};
use crate::exec::{Cancel, Worker};
use crate::model::{CaseResult, CaseWorth, Expectation, Limits, NeededCases, Verdict};
use crate::problem::Case;
use crate::session::Session;

/// A list for each of a problem's timed solutions.
pub type TimedResults = Vec<Vec<CaseResult>>;

/// Some solutions of one problem, and the cases to run them on.
pub struct Batch<'a> {
    pub built: &'a BuiltProblem,
    pub cases: Vec<&'a Case>,
    solutions: Vec<BatchSolution<'a>>,
    /// Both are empty for a pass-fail problem.
    worths: HashMap<&'a str, CaseWorth>,
    same_cases: HashMap<&'a str, usize>,
}

struct BatchSolution<'a> {
    /// `None` if it is not to run.
    executable: Option<Executable>,
    expectation: &'a Expectation,
    needed: Mutex<NeededCases<'a>>,
    /// One for each number in `same_cases`.
    shared_runs: Vec<OnceLock<Result<CheckedRun>>>,
    /// By case. They come from an earlier batch, and take the place of a run.
    known_results: HashMap<Arc<str>, CaseResult>,
}

#[derive(Clone, Copy)]
pub struct BatchOptions {
    pub fail_fast: bool,
    pub runs_all_cases: bool,
    pub explain: Explain,
}

/// One solution on one case.
struct CaseRun<'a, 'b> {
    batch: &'b Batch<'a>,
    case: &'a Case,
    /// A case is prepared by the first worker to need it, and dropped after the last.
    testcase: Arc<OnceLock<Result<Testcase, TestcaseError>>>,
    solution: &'b BatchSolution<'a>,
    executable: &'b Executable,
    batch_index: usize,
    solution_index: usize,
    is_always_needed: bool,
}

enum Outcome {
    Judged {
        result: CaseResult,
        warning: Option<Diagnostic>,
    },
    Skipped,
    /// No solution can be judged on this case.
    BadCase(Error),
    /// This solution could not be judged.
    Failed(Error),
}

/// The results of one solution so far.
#[derive(Default)]
struct Tally {
    results: Vec<CaseResult>,
    /// The numbers of its `shared_runs` that are among them.
    shared_runs: HashSet<usize>,
}

/// For each batch and each of its solutions, a result for every case; none for one that does not run.
pub fn judge_batches(
    session: &mut Session,
    batches: &[Batch<'_>],
    options: BatchOptions,
    diagnostics: &mut Diagnostics,
) -> Vec<Vec<Vec<CaseResult>>> {
    // Which failure is first depends on the order, so that must not depend on the number of workers.
    let cases_at_once = if options.fail_fast {
        1
    } else {
        session.pool.jobs()
    };
    let total: usize = batches.iter().map(Batch::run_count).sum();
    let runs = batches
        .iter()
        .enumerate()
        .flat_map(|(index, batch)| batch.runs(index, cases_at_once, options));
    let budget = DetailBudget::new(options.explain);
    let mut tallies: Vec<Vec<Tally>> = batches.iter().map(Batch::new_tallies).collect();

    session.progress.begin("judging", Some(total as u64));
    session.pool.run_queueing(
        // With a known length, no more workers start than there are runs.
        runs.take(total),
        |worker, run| !options.fail_fast && run.queue(worker),
        |worker, mut run| {
            let outcome = run.judge(worker, budget.explain());
            // The result may wait for its turn, and must not keep a large input alive.
            drop(std::mem::take(&mut run.testcase));
            (run, outcome)
        },
        |(run, outcome)| {
            session.progress.step();
            let result = run.result_of(outcome, &session.cancel, diagnostics);
            let tally = &mut tallies[run.batch_index][run.solution_index];
            let is_unexpected = tally.add(&run, result, &budget);
            if is_unexpected && options.fail_fast {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        },
    );
    batches
        .iter()
        .zip(tallies)
        .map(|(batch, tallies)| batch.complete(tallies))
        .collect()
}

impl<'a> Batch<'a> {
    pub fn new(
        built: &'a BuiltProblem,
        solutions: &'a [BuiltSolution],
        limits: Limits,
    ) -> Batch<'a> {
        let cases: Vec<&Case> = built.problem.cases.iter().collect();
        let scoring = built.problem.scoring.as_deref();
        let (worths, same_cases) = match scoring {
            Some(scoring) => (scoring.worth_of_cases(), same_cases(&built.problem, &cases)),
            None => Default::default(),
        };
        let shared_count = same_cases.values().max().map_or(0, |last| last + 1);
        let entry = |own: &'a BuiltSolution| BatchSolution {
            executable: own
                .program
                .as_ref()
                .ok()
                .map(|program| built.executable(program, limits)),
            expectation: &own.solution.expectation,
            needed: NeededCases::new(&own.solution.expectation, scoring).into(),
            shared_runs: vec![OnceLock::new(); shared_count],
            known_results: HashMap::new(),
        };
        Batch {
            built,
            cases,
            solutions: solutions.iter().map(entry).collect(),
            worths,
            same_cases,
        }
    }

    /// Takes over the results of the runs that derived the time limit, where they are within it.
    pub fn reuse(&mut self, timed_results: TimedResults) {
        for (timed, results) in self.built.timed_solutions.iter().zip(timed_results) {
            let mut solutions = self.solutions.iter_mut();
            if let Some(solution) = solutions.find(|own| own.runs_just_as(timed)) {
                solution.keep_those_in_time(results);
            }
        }
    }

    pub fn run_nothing(&mut self) {
        for solution in &mut self.solutions {
            solution.executable = None;
        }
    }

    fn run_count(&self) -> usize {
        self.cases.len()
            * self
                .solutions
                .iter()
                .filter(|solution| solution.executable.is_some())
                .count()
    }

    /// Goes through a few cases at a time, so that the workers prepare different ones and few are held.
    fn runs(
        &self,
        batch_index: usize,
        cases_at_once: usize,
        options: BatchOptions,
    ) -> impl Iterator<Item = CaseRun<'a, '_>> {
        self.cases.chunks(cases_at_once).flat_map(move |cases| {
            let testcases: Vec<Arc<OnceLock<_>>> = cases.iter().map(|_| Arc::default()).collect();
            let mut runs: Vec<CaseRun<'a, '_>> = Vec::new();
            for (solution_index, solution) in self.solutions.iter().enumerate() {
                let Some(executable) = &solution.executable else {
                    continue;
                };
                for (case, testcase) in cases.iter().zip(&testcases) {
                    runs.push(CaseRun {
                        batch: self,
                        case,
                        testcase: testcase.clone(),
                        solution,
                        executable,
                        batch_index,
                        solution_index,
                        is_always_needed: options.runs_all_cases,
                    });
                }
            }
            runs
        })
    }

    fn new_tallies(&self) -> Vec<Tally> {
        let tally = |_| Tally {
            results: Vec::with_capacity(self.cases.len()),
            ..Tally::default()
        };
        self.solutions.iter().map(tally).collect()
    }

    /// Marks the cases that were never reached as skipped.
    fn complete(&self, tallies: Vec<Tally>) -> Vec<Vec<CaseResult>> {
        let mut all: Vec<Vec<CaseResult>> = Vec::new();
        for (solution, Tally { mut results, .. }) in self.solutions.iter().zip(tallies) {
            if solution.executable.is_some() {
                let unreached = &self.cases[results.len()..];
                results.extend(
                    unreached
                        .iter()
                        .map(|case| CaseResult::skipped(case.name.clone())),
                );
            }
            all.push(results);
        }
        all
    }
}

impl<'a> BatchSolution<'a> {
    fn needed(&self) -> MutexGuard<'_, NeededCases<'a>> {
        self.needed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn runs_just_as(&self, other: &BuiltSolution) -> bool {
        let (Some(own), Ok(program)) = (&self.executable, &other.program) else {
            return false;
        };
        let other_messages = other.solution.expectation.messages();
        Arc::ptr_eq(&own.program, program) && self.expectation.messages().eq(other_messages)
    }

    fn keep_those_in_time(&mut self, results: Vec<CaseResult>) {
        let Some(limits) = self.executable.as_ref().map(|own| own.profile.limits) else {
            return;
        };
        for result in results {
            let usage = result.judgement.usage;
            if usage.is_some_and(|usage| usage.cpu <= limits.time && usage.wall <= limits.wall())
                && result.verdict() != Verdict::Tle
            {
                self.known_results.insert(result.name.clone(), result);
            }
        }
    }
}

impl CaseRun<'_, '_> {
    fn is_needed(&self) -> bool {
        self.is_always_needed || self.solution.needed().include(&self.case.name)
    }

    fn shared_number(&self) -> Option<usize> {
        self.batch.same_cases.get(&*self.case.name).copied()
    }

    fn known_result(&self) -> Option<&CaseResult> {
        self.solution.known_results.get(&self.case.name)
    }

    /// Says whether it has started the run ahead of `judge`.
    fn queue(&self, worker: &mut Worker) -> bool {
        let may_not_run = self.shared_number().is_some() || self.known_result().is_some();
        if !self.batch.built.may_queue_runs() || may_not_run || !self.is_needed() {
            return false;
        }
        match self.testcase(worker) {
            Ok(testcase) => self.executable.queue(worker, testcase).unwrap_or(false),
            Err(_) => false,
        }
    }

    fn testcase(&self, worker: &mut Worker) -> &Result<Testcase, TestcaseError> {
        self.testcase
            .get_or_init(|| self.batch.built.prepare_case(worker, self.case))
    }

    fn judge(&self, worker: &mut Worker, explain: Explain) -> Outcome {
        if let Some(result) = self.known_result() {
            return Outcome::Judged {
                result: result.clone(),
                warning: None,
            };
        }
        // Even a case that nobody will run is checked, so that bad cases are found whatever the order.
        match self.testcase(worker) {
            Err(TestcaseError::Invalid(error) | TestcaseError::Other(error)) => {
                Outcome::BadCase(error.clone())
            }
            _ if !self.is_needed() => Outcome::Skipped,
            Err(TestcaseError::Unanswered { judgement, .. }) => Outcome::Judged {
                result: CaseResult::new(self.case.name.clone(), (**judgement).clone()),
                warning: None,
            },
            Ok(testcase) => match self.run(worker, testcase, explain) {
                Ok(outcome) => outcome,
                Err(error) => Outcome::Failed(error.or_at(self.executable.path())),
            },
        }
    }

    /// Called in the order of the cases. What is not a result goes to `diagnostics`.
    fn result_of(
        &self,
        outcome: Outcome,
        cancel: &Cancel,
        diagnostics: &mut Diagnostics,
    ) -> CaseResult {
        // One worker alone would not have started such a run.
        let was_needless = !self.is_needed();
        match outcome {
            Outcome::Judged { result, warning } if !was_needless => {
                diagnostics.warn_all(warning);
                return result;
            }
            _ if cancel.is_requested() => {}
            Outcome::Failed(error) if !was_needless => diagnostics.error(error),
            Outcome::BadCase(error) => diagnostics.error(error),
            _ => {}
        }
        CaseResult::skipped(self.case.name.clone())
    }

    fn run(&self, worker: &mut Worker, testcase: &Testcase, explain: Explain) -> Result<Outcome> {
        let (built, solution, expectation) =
            (self.batch.built, self.executable, self.solution.expectation);
        let mut run = || CheckedRun::new(worker, built, solution, expectation, testcase, explain);
        let mut checked = match self.shared_number() {
            Some(number) => self.solution.shared_runs[number].get_or_init(run).clone()?,
            None => run()?,
        };
        let warning = match built.why_ruled_out(testcase) {
            Some(note) => Some(Diagnostic::at(built.problem.input_of(self.case), note)),
            None => checked.warning.take(),
        };
        let worth = self.batch.worths.get(&*self.case.name).copied();
        let result = checked.into_result(self.case, worth);
        Ok(Outcome::Judged { result, warning })
    }
}

impl Tally {
    /// Returns whether the result is unexpected. The first that is keeps its detail at any cost.
    fn add(
        &mut self,
        run: &CaseRun<'_, '_>,
        mut result: CaseResult,
        budget: &DetailBudget,
    ) -> bool {
        let mut needed = run.solution.needed();
        let had_unexpected = needed.has_unexpected();
        let is_unexpected = needed.record(&result);
        if had_unexpected || !is_unexpected {
            budget.charge(&mut result);
        }
        if let Some(number) = run.shared_number().filter(|_| result.cpu().is_some()) {
            result.is_reused = !self.shared_runs.insert(number);
        }
        self.results.push(result);
        is_unexpected
    }
}
