//! Runs random inputs: small ones, middling ones, and ones at the bounds.
//!
//! Results are taken in the order of the inputs, so for a count of runs the first failure is the
//! same for any number of workers. How far a search gets in a time, and which inputs a slow
//! reference manages, are not.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::inputs::{InputSource, RandomInput, RandomInputs};
use super::reach::Approach;
use super::reference::{Asked, Reference};
use super::schedule::{Order, Schedule};
use super::shrink::Shrinking;
use super::tally::Tally;
use super::tester::{InputOutcome, Tester, admit};
use super::{Search, SearchError, build_for_search, narrowed_shape};
use crate::build::Mode;
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::evaluate::{Checking, Needs, Task, Testcase};
use crate::exec::Worker;
use crate::model::{
    CounterexampleNote, Coverage, FirstFailure, Judgement, RandomCoverage, SearchResult,
};
use crate::paths::relative;
use crate::problem::Problem;
use crate::session::Session;
use crate::shape::{Narrowing, Shape};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Shrinking gets this much even if the search has used up the time.
const MIN_SHRINKING_TIME: Duration = Duration::from_secs(2);
/// How long an input may go on being drawn once the time is up.
const DRAWING_GRACE: Duration = Duration::from_secs(3);

pub struct Budget {
    pub seed: u64,
    /// The position of the first input, for showing a failure again.
    pub start: Option<u64>,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
}

/// Tells the user of a failure before it is shrunk.
pub type Announce<'a> = &'a (dyn Fn(&FirstFailure<'_>) + Sync);

struct Stress<'a> {
    tester: Tester<'a>,
    inputs: RandomInputs<'a>,
    reference: Reference<'a>,
    budget: &'a Budget,
    started: Instant,
}

/// One input and what became of it.
struct Tested {
    input: RandomInput,
    outcome: InputOutcome,
    /// On an input so large that the reference is not to blame.
    reference_crash: Option<Box<Judgement>>,
}

pub fn stress(
    session: &mut Session,
    task: Task,
    narrowings: &[Narrowing],
    budget: &Budget,
    announce: Announce<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Search> {
    let shape = shape_to_draw_from(&task.problem, narrowings)?;
    let needs = Needs {
        generator: shape.is_none(),
        ..Needs::GRADING
    };
    let problem = build_for_search(session, task, needs, diagnostics)?;
    let source = match (&shape, &problem.generator) {
        (Some(shape), _) => InputSource::Shape(shape),
        (None, Some(generator)) => InputSource::Generator(generator),
        (None, None) => return Err(SearchError::NoShape.into()),
    };
    let started = Instant::now();
    let time = budget.total_time();
    let stress = Stress {
        tester: Tester::new(&problem),
        inputs: RandomInputs {
            built: &problem,
            source,
            seed: budget.seed,
            deadline: time.and_then(|time| started.checked_add(time.saturating_add(DRAWING_GRACE))),
        },
        reference: Reference::new(&problem, budget.approach(), time),
        budget,
        started,
    };

    let mut results = stress.tester.new_results();
    let mut tally = Tally::new(RandomCoverage {
        seed: budget.seed,
        has_reference: problem.reference.is_some(),
        is_debug: session.mode == Mode::Debug,
        ..RandomCoverage::default()
    });
    if let Err(error) = stress.search(session, &mut results, &mut tally, announce)
        && !session.cancel.is_requested()
    {
        diagnostics.error(error);
    }
    stress.shrink(session, &mut results);
    stress.sum_up_large_inputs(&mut results);
    stress
        .tester
        .add_hints_and_warning(session.pool.worker(), &mut results, diagnostics);
    diagnostics.warn_all(tally.warnings(&problem));
    Ok(Search {
        problem,
        results,
        coverage: Coverage::Random(tally.coverage.into()),
        seed: Some(budget.seed),
        shard: None,
    })
}

/// `None` if the generator is to be used, which knows nothing of `--set`.
fn shape_to_draw_from(problem: &Problem, narrowings: &[Narrowing]) -> Result<Option<Shape>> {
    if problem.generator.is_some() && narrowings.is_empty() {
        return Ok(None);
    }
    if problem.shape.is_none() {
        return Err(Error::from(SearchError::NoShape).followed_by("; a `generator` would do too"));
    }
    narrowed_shape(problem, narrowings).map(Some)
}

impl Budget {
    /// For the search and the shrinking together; `None` if only the runs are counted.
    fn total_time(&self) -> Option<Duration> {
        self.time.or(self.runs.is_none().then_some(DEFAULT_TIME))
    }

    fn approach(&self) -> Approach {
        match self.runs {
            Some(_) => Approach::AtOnce,
            None => Approach::InSteps,
        }
    }
}

impl Stress<'_> {
    fn search(
        &self,
        session: &mut Session,
        results: &mut [SearchResult],
        tally: &mut Tally,
        announce: Announce<'_>,
    ) -> Result<()> {
        let schedule = Mutex::new(self.schedule());
        let schedule = || schedule.lock().unwrap_or_else(PoisonError::into_inner);
        let positions = (0u64..).map_while(|taken| {
            if self.tester.is_done() {
                None
            } else if taken == 0 || self.has_time() {
                Some(schedule().begin_next())
            } else {
                schedule().begin_overdue()
            }
        });
        let progress = &session.progress;
        let announce = |failure: &FirstFailure<'_>| progress.suspend(|| announce(failure));
        let mut error: Option<Error> = None;
        progress.begin(
            &format!("stressing with seed {}", self.budget.seed),
            self.budget.runs,
        );
        session.pool.run(
            positions,
            |worker, position| {
                let tested = self.test(worker, position);
                schedule().finish(position);
                tested
            },
            |tested| {
                let runs_before = tally.coverage.runs;
                error = match tested {
                    Ok(Some(tested)) => self.record(tested, results, tally, &announce).err(),
                    other => other.err(),
                };
                if tally.coverage.runs > runs_before {
                    progress.step();
                }
                let has_all_runs = Some(tally.coverage.runs) == self.budget.runs;
                if error.is_some() || self.tester.is_done() || has_all_runs {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        match error {
            Some(error) => Err(error),
            None if self.tester.is_done() && tally.coverage.runs == 0 => Ok(()),
            None => tally.check_something_was_tested(self.inputs.source),
        }
    }

    fn schedule(&self) -> Schedule {
        // A generator has no known bounds, and so no tiers.
        let order = match (self.inputs.source, self.budget.runs) {
            (InputSource::Shape(_), None) => Order::SharingTime,
            _ => Order::Fixed,
        };
        Schedule::new(order, self.budget.start.unwrap_or(0))
    }

    fn has_time(&self) -> bool {
        let time = self.budget.total_time();
        time.is_none_or(|time| self.started.elapsed() < time)
    }

    /// `None` if the time ran out before the input was drawn.
    fn test(&self, worker: &mut Worker, position: u64) -> Result<Option<Tested>> {
        let Some(mut input) = self.inputs.at(worker, position)? else {
            return Ok(None);
        };
        let mut reference_crash = None;
        let outcome = match admit(self.tester.problem, worker, &input.text)? {
            Err(cause) => InputOutcome::RuledOut(cause),
            Ok(mut testcase) => match self.ask_reference(worker, &mut testcase, &input)? {
                Asked::Crashed(crash) if input.is_tiny() => InputOutcome::Unanswered(crash),
                asked => {
                    if let Asked::Crashed(crash) = asked {
                        reference_crash = Some(crash);
                    }
                    self.tester.judge_remaining(worker, &testcase)?
                }
            },
        };
        if !outcome.has_failure() {
            input.keep_only_start();
        }
        Ok(Some(Tested {
            input,
            outcome,
            reference_crash,
        }))
    }

    fn ask_reference(
        &self,
        worker: &mut Worker,
        testcase: &mut Testcase,
        input: &RandomInput,
    ) -> Result<Asked> {
        if self.budget.start != Some(input.position) {
            return self.reference.ask_if_able(worker, testcase, input);
        }
        // A failure is to be shown again. One that needs no answer need not wait for it.
        testcase.checking = Checking::OnlyRun;
        if !input.is_tiny()
            && self
                .tester
                .judge_remaining(worker, testcase)?
                .has_only_failures()
        {
            return Ok(Asked::TooSlow);
        }
        testcase.checking = Checking::Full;
        self.reference.ask_patiently(worker, testcase)
    }

    fn record(
        &self,
        tested: Tested,
        results: &mut [SearchResult],
        tally: &mut Tally,
        announce: Announce<'_>,
    ) -> Result<()> {
        let Tested {
            ref input,
            outcome,
            reference_crash,
        } = tested;
        match &outcome {
            InputOutcome::RuledOut(cause) => return tally.add_ruled_out(input, cause),
            InputOutcome::Unanswered(_) => {}
            InputOutcome::Judged(_) => tally.add_checked(input),
            InputOutcome::OnlyRun(_) => tally.add_only_run(input),
        }
        self.tester.record(results, input.tried(), outcome);
        self.announce_failures(input, results, announce);
        match reference_crash {
            Some(crash) => tally.add_reference_crash(input, *crash),
            None => Ok(()),
        }
    }

    fn announce_failures(
        &self,
        input: &RandomInput,
        results: &[SearchResult],
        announce: Announce<'_>,
    ) {
        let built = self.tester.problem;
        for (solution, result) in built.solutions.iter().zip(results) {
            if let Some(found) = &result.counterexample
                && found.position == input.position
            {
                announce(&FirstFailure {
                    solution: relative(solution.path(), &built.problem.root),
                    size: &input.size,
                    judgement: &found.judgement,
                });
            }
        }
    }

    /// The failures share the time that is left.
    fn shrink(&self, session: &mut Session, results: &mut [SearchResult]) {
        let time = match self.budget.total_time() {
            Some(time) => time.saturating_sub(self.started.elapsed()),
            None => DEFAULT_TIME,
        };
        let time = time.max(MIN_SHRINKING_TIME);
        let started = Instant::now();
        let failures = results.iter_mut().enumerate();
        let mut failures: Vec<_> = failures
            .filter_map(|(solution, result)| Some((solution, result.counterexample.as_mut()?)))
            .collect();
        while let Some((solution, found)) = failures.pop() {
            let share = time.saturating_sub(started.elapsed()) / (failures.len() as u32 + 1);
            Shrinking::new(
                session,
                &self.tester,
                &self.reference,
                solution,
                found,
                share,
            )
            .shrink(self.inputs);
        }
    }

    fn sum_up_large_inputs(&self, results: &mut [SearchResult]) {
        for found in results
            .iter_mut()
            .flat_map(|result| &mut result.counterexample)
        {
            if found.is_large() {
                let summary = self.inputs.summary(&found.input);
                found.notes.insert(0, CounterexampleNote::Summary(summary));
            }
        }
    }
}
