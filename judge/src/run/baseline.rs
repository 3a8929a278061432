//! Compares a run with an earlier report.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use crate::diagnostics::Diagnostic;
use crate::evaluate::{BuiltProblem, BuiltSolution, Explain, Task};
use crate::exec::Worker;
use crate::model::{CaseResult, Change, Changes, RunResult, SolutionResult, Verdict};
use crate::paths::relative;
use crate::readers::{Plan, Selection};

/// Slower means both of these, since either alone is mostly noise.
const SLOWER_FACTOR: u32 = 2;
const SLOWER_BY: Duration = Duration::from_millis(100);

pub struct Baseline {
    earlier: RunResult,
    /// What is outside it has not vanished; it was not asked for.
    selection: Selection,
}

/// Why a change could go unnoticed against a report.
#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("a baseline is the report of a whole `judge run`, or of merged shards")]
    NotWholeRun,
    #[error("its run was interrupted")]
    Interrupted,
    #[error("its run failed: {0}")]
    Failed(Diagnostic),
    #[error("its run judged nothing")]
    Empty,
    #[error("a checker, interactor or reference failed in its run (JE)")]
    JuryFault,
    #[error("its run was limited by --case, and this one is not")]
    Partial,
    #[error("its run stopped before {0} was fully judged; leave out --fail-fast")]
    Unfinished(String),
}

impl Baseline {
    pub fn new(earlier: RunResult, selection: Selection) -> Result<Baseline, BaselineError> {
        let is_unfinished = |solution: &&SolutionResult| {
            solution.verdict() == Verdict::Skip || solution.first_unjudged_case().is_some()
        };
        let is_audit = earlier.problems.iter().any(|own| own.unreached.is_some());
        if earlier.shard.is_some()
            || is_audit
            || earlier
                .solutions()
                .any(|solution| solution.search().is_some())
        {
            return Err(BaselineError::NotWholeRun);
        } else if earlier.is_interrupted {
            return Err(BaselineError::Interrupted);
        } else if let Some(error) = earlier.diagnostics.errors().first() {
            return Err(BaselineError::Failed(error.clone()));
        } else if earlier.solutions().next().is_none() {
            return Err(BaselineError::Empty);
        } else if earlier.has_jury_fault() {
            return Err(BaselineError::JuryFault);
        } else if earlier.is_partial && selection.case_globs.is_empty() {
            return Err(BaselineError::Partial);
        } else if let Some(solution) = earlier.solutions().find(is_unfinished) {
            return Err(BaselineError::Unfinished(solution.name.clone()));
        }
        Ok(Baseline { earlier, selection })
    }

    fn solutions_of(&self, id: &str) -> &[SolutionResult] {
        self.earlier
            .problem(id)
            .map_or(&[], |problem| &problem.solutions)
    }

    /// Which cases and solutions are new, and which are gone.
    pub fn compare_plan(&self, plan: &Plan, tasks: &[Task]) -> Changes {
        let mut changes = Changes::default();
        for task in tasks {
            self.compare_solution_names(plan, task, &mut changes);
            self.compare_case_names(task, &mut changes);
        }
        if plan.is_whole_project && !plan.is_partial {
            for problem in &self.earlier.problems {
                if tasks.iter().all(|task| task.problem.id != problem.id) {
                    let names = problem
                        .solutions
                        .iter()
                        .map(|solution| solution.name.clone());
                    changes.gone.extend(names.map(Change::Solution));
                }
            }
        }
        changes
    }

    fn compare_solution_names(&self, plan: &Plan, task: &Task, changes: &mut Changes) {
        let earlier = self.solutions_of(&task.problem.id);
        let skipped = self.earlier.diagnostics.skipped();
        let names: Vec<String> = task
            .solutions
            .iter()
            .map(|solution| relative(&solution.source.path, &plan.root))
            .collect();
        for name in &names {
            let was_there = earlier.iter().any(|old| old.name == *name)
                || skipped.iter().any(|skip| skip.path == *name);
            if !was_there {
                changes.added.push(Change::Solution(name.clone()));
            }
        }
        if plan.whole_problems.contains(&task.problem.id) {
            for old in earlier.iter().filter(|old| !names.contains(&old.name)) {
                changes.gone.push(Change::Solution(old.name.clone()));
            }
        }
    }

    fn compare_case_names(&self, task: &Task, changes: &mut Changes) {
        let problem = &task.problem;
        let earlier = self
            .solutions_of(&problem.id)
            .iter()
            .map(SolutionResult::cases);
        let earlier = earlier.max_by_key(|cases| cases.len()).unwrap_or_default();
        let old_names: HashSet<&str> = earlier.iter().map(|case| &*case.name).collect();
        let new_names: HashSet<&str> = problem.cases.iter().map(|case| &*case.name).collect();
        let change = |case: &str| Change::Case {
            problem: problem.id.clone(),
            case: case.into(),
        };
        for case in earlier {
            if !new_names.contains(&*case.name) && self.selection.wants_case(&case.name) {
                changes.gone.push(change(&case.name));
            }
        }
        for case in &problem.cases {
            if !old_names.contains(&*case.name) {
                changes.added.push(change(&case.name));
            }
        }
    }

    /// Gives each solution its earlier score. A shard cannot compare them; the merge will.
    pub fn note_scores(&self, problem: &str, results: &mut [SolutionResult]) {
        let earlier = self.solutions_of(problem);
        for now in results {
            let old = earlier.iter().find(|old| old.name == now.name);
            if let Some(score) = &mut now.score {
                score.in_baseline = old.and_then(|old| old.score.as_ref()?.points());
            }
        }
    }

    /// `results` are in step with the problem's solutions.
    pub fn compare_results(
        &self,
        worker: &mut Worker,
        built: &BuiltProblem,
        results: &[SolutionResult],
        changes: &mut Changes,
    ) {
        for (solution, now) in built.solutions.iter().zip(results) {
            let Some(old) = self
                .solutions_of(&built.problem.id)
                .iter()
                .find(|old| old.name == now.name)
            else {
                continue;
            };
            if old.score.is_some() && now.score.is_none() {
                changes.gone.push(Change::ScoreOf(now.name.clone()));
            }
            compare_compiling(old, now, changes);
            compare_cases(old, now, changes);
            compare_required_failure(old, now, changes);
            changes
                .slower
                .extend(slowdown(worker, built, solution, old, now));
        }
    }
}

fn compare_compiling(old: &SolutionResult, now: &SolutionResult, changes: &mut Changes) {
    match (&old.compile_errors, &now.compile_errors) {
        (None, Some(_)) => changes
            .newly_failing
            .push(Change::StoppedCompiling(now.name.clone())),
        (Some(_), None) => changes.fixed.push(Change::CompilesAgain(now.name.clone())),
        _ => {}
    }
}

fn compare_cases(old: &SolutionResult, now: &SolutionResult, changes: &mut Changes) {
    let failed_before: HashSet<&str> = old.unexpected_cases().map(|case| &*case.name).collect();
    for (case, fails_now) in now.graded_cases() {
        let did_fail = failed_before.contains(&*case.name);
        if fails_now && !did_fail {
            changes.newly_failing.push(Change::Fails {
                solution: now.name.clone(),
                case: case.name.to_string(),
                verdict: case.verdict(),
            });
        } else if did_fail && !fails_now && case.verdict() != Verdict::Skip {
            changes.fixed.push(Change::Passes {
                solution: now.name.clone(),
                case: case.name.to_string(),
            });
        }
    }
}

/// For a solution that some case must catch.
fn compare_required_failure(old: &SolutionResult, now: &SolutionResult, changes: &mut Changes) {
    if now
        .expectation
        .rules
        .iter()
        .all(|rule| rule.required.is_empty())
    {
        return;
    }
    let passes_all = |solution: &SolutionResult| {
        !solution.cases().is_empty()
            && solution
                .cases()
                .iter()
                .all(|case| case.verdict() == Verdict::Ac)
    };
    let was_ok = old.grade().is_ok;
    let fails_as_expected =
        now.first_failure().is_some() && now.unexpected_cases().next().is_none();
    if was_ok && passes_all(now) && now.cases().len() >= old.cases().len() {
        changes
            .newly_failing
            .push(Change::NoLongerCaught(now.name.clone()));
    } else if !was_ok && passes_all(old) && fails_as_expected {
        changes.fixed.push(Change::CaughtAgain(now.name.clone()));
    }
}

/// A slow run counts only if a second one is slow too.
fn slowdown(
    worker: &mut Worker,
    built: &BuiltProblem,
    solution: &BuiltSolution,
    old: &SolutionResult,
    now: &SolutionResult,
) -> Option<Change> {
    let before = old.worst_cpu()?;
    let is_slow = |time: Duration| {
        time >= before.saturating_mul(SLOWER_FACTOR) && time >= before.saturating_add(SLOWER_BY)
    };
    let earlier: HashMap<&str, &CaseResult> =
        old.cases().iter().map(|case| (&*case.name, case)).collect();
    // A new case may be harder, and an expected time-out only measures the limit.
    let is_comparable = |case: &&CaseResult| {
        case.verdict() != Verdict::Tle
            && earlier
                .get(&*case.name)
                .is_some_and(|old| old.cpu().is_some())
    };
    let slowest = now
        .cases()
        .iter()
        .filter(is_comparable)
        .max_by_key(|case| case.cpu())?;
    let first = slowest.cpu().filter(|&time| is_slow(time))?;
    let time = first.min(time_again(worker, built, solution, &slowest.name)?);
    is_slow(time).then(|| Change::Slower {
        solution: now.name.clone(),
        case: slowest.name.to_string(),
        time,
        before,
    })
}

fn time_again(
    worker: &mut Worker,
    built: &BuiltProblem,
    solution: &BuiltSolution,
    case: &str,
) -> Option<Duration> {
    let testcase = built
        .prepare_case(worker, built.problem.case_named(case)?)
        .ok()?;
    let executable = built.executable(solution.program.as_ref().ok()?, built.limits);
    Some(
        built
            .judge(worker, &executable, &testcase, Explain::Failures)
            .ok()?
            .usage?
            .cpu,
    )
}
