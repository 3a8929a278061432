//! Grades solutions on their cases.

mod baseline;
mod batch;
mod checked;
mod detail_budget;
mod identity;
mod margin;
mod same_cases;
mod self_tests;
mod time_limit;

pub use baseline::Baseline;
pub use identity::identity;
pub use time_limit::derive_time_limit;

use self::batch::{Batch, BatchOptions, TimedResults, judge_batches};
use self::margin::check_margins;
use self::self_tests::run_self_tests;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{Error, Result};
use crate::evaluate::{BuiltProblem, BuiltSolution, Explain, Needs, Task, build_problems};
use crate::exec::Worker;
use crate::model::{CaseResult, RunResult, Runs, Score, Shard, ShardInfo, SolutionResult};
use crate::paths::entries;
use crate::readers::{Plan, expected_names};
use crate::session::Session;

#[derive(Clone, Copy)]
pub struct RunOptions<'a> {
    pub fail_fast: bool,
    pub runs_all_cases: bool,
    pub explain: Explain,
    pub shard: Option<Shard>,
    pub baseline: Option<&'a Baseline>,
}

/// `tasks` are those of the plan's problems that are to be judged now.
pub fn grade(
    session: &mut Session,
    plan: &Plan,
    mut tasks: Vec<Task>,
    options: RunOptions<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<RunResult> {
    let mut result = RunResult {
        is_partial: plan.is_partial,
        ..RunResult::new(plan.root.clone())
    };
    result.baseline = options
        .baseline
        .map(|baseline| baseline.compare_plan(plan, &tasks));
    tasks.retain(|task| has_work(task, plan, diagnostics));
    let (problems, timed_results) = get_ready(session, tasks, options.explain, diagnostics)?;
    if !plan.is_partial {
        for built in &problems {
            run_self_tests(session, built, diagnostics)?;
        }
    }

    let mut batches: Vec<Batch<'_>> = Vec::new();
    for (built, timed_results) in problems.iter().zip(timed_results) {
        let mut batch = Batch::new(built, &built.solutions, built.limits);
        batch.reuse(timed_results);
        batches.push(batch);
    }
    if let Some(shard) = options.shard {
        result.shard = Some(keep_shard(session, shard, &mut batches, options));
    }
    if options.fail_fast && problems.iter().any(has_unexpected_compile_error) {
        batches.iter_mut().for_each(Batch::run_nothing);
    }
    let batch_options = BatchOptions {
        fail_fast: options.fail_fast,
        runs_all_cases: options.runs_all_cases,
        explain: options.explain,
    };
    let outcomes = judge_batches(session, &batches, batch_options, diagnostics);

    for (built, cases) in problems.iter().zip(outcomes) {
        let mut solutions = solution_results(session.pool.worker(), built, cases, plan, options);
        add_scores(session, built, &mut solutions, diagnostics);
        check_margins(session, built, &solutions, diagnostics);
        if let (Some(baseline), Some(changes)) = (options.baseline, &mut result.baseline) {
            baseline.compare_results(session.pool.worker(), built, &solutions, changes);
            baseline.note_scores(&built.problem.id, &mut solutions);
        }
        result.problems.push(built.result(solutions, &plan.root));
    }
    result.review_scores();
    if result.solutions().next().is_none() && !diagnostics.has_errors() {
        diagnostics.error(Error::new(
            "nothing to judge: no problem has both a case and a solution that can be run",
        ));
    }
    Ok(result)
}

/// In a whole project, a problem that is not ready yet only earns a warning.
fn has_work(task: &Task, plan: &Plan, diagnostics: &mut Diagnostics) -> bool {
    let problem = &task.problem;
    let (folder, lacking) = if problem.cases.is_empty() {
        (Some(&problem.case_folder), "cases")
    } else if task.solutions.is_empty() {
        (
            problem
                .solution_folder
                .as_ref()
                .or(problem.read_only_folder.as_ref()),
            "solutions",
        )
    } else {
        return true;
    };
    let mut message = format!("`{}` has no {lacking}, so it is not judged", problem.id);
    let has_files = || entries(&problem.case_folder).is_ok_and(|files| !files.is_empty());
    if problem.cases.is_empty() && (!plan.is_whole_project || has_files()) {
        message += &format!("\n{}", expected_names(problem));
    }
    let diagnostic = Diagnostic::at(folder.unwrap_or(&plan.root), message);
    if plan.is_whole_project {
        diagnostics.warn(diagnostic);
    } else {
        diagnostics.error(diagnostic);
    }
    false
}

/// Builds the problems and settles their time limits. One that fails at either is left out. In step
/// with them come the results that their limits were derived from.
fn get_ready(
    session: &mut Session,
    tasks: Vec<Task>,
    explain: Explain,
    diagnostics: &mut Diagnostics,
) -> Result<(Vec<BuiltProblem>, Vec<TimedResults>)> {
    let mut ready: Vec<(BuiltProblem, TimedResults)> = Vec::new();
    for mut built in build_problems(session, tasks, Needs::GRADING, diagnostics)? {
        built.report_build_errors(diagnostics);
        let derived = derive_time_limit(session, &mut built, explain, diagnostics);
        session.check_not_interrupted()?;
        match derived {
            Ok(timed_results) => ready.push((built, timed_results)),
            Err(error) => diagnostics.error(error),
        }
    }
    Ok(ready.into_iter().unzip())
}

fn has_unexpected_compile_error(problem: &BuiltProblem) -> bool {
    let is_unexpected = |built: &BuiltSolution| {
        built.compile_errors().is_some() && !built.solution.expectation.permits_compile_error()
    };
    problem.solutions.iter().any(is_unexpected)
}

/// Leaves each batch with this shard's cases. The cases of all problems are counted as one list.
fn keep_shard(
    session: &Session,
    shard: Shard,
    batches: &mut [Batch<'_>],
    options: RunOptions<'_>,
) -> ShardInfo {
    let identity = identity(
        session,
        batches.iter().map(|batch| batch.built),
        &options.runs_all_cases,
    );
    let mut first_parts: Vec<u64> = Vec::new();
    let mut position: u64 = 0;
    for batch in batches {
        first_parts.push(shard.part_of(position));
        let (first, scoring) = (position, &batch.built.problem.scoring);
        // `judge merge` runs no grader, so such a problem is not split.
        let stays_whole = scoring.as_ref().is_some_and(|own| own.needs_grader());
        batch.cases.retain(|_| {
            position += 1;
            shard.holds(if stays_whole { first } else { position - 1 })
        });
    }
    ShardInfo {
        shard,
        identity,
        first_parts,
        scope: String::new(),
    }
}

/// `cases` has a list for each of the problem's solutions.
fn solution_results(
    worker: &mut Worker,
    built: &BuiltProblem,
    cases: Vec<Vec<CaseResult>>,
    plan: &Plan,
    options: RunOptions<'_>,
) -> Vec<SolutionResult> {
    let mut results: Vec<SolutionResult> = Vec::new();
    for (solution, cases) in built.solutions.iter().zip(cases) {
        let mut result = solution.result(Runs::Cases(cases), &plan.root);
        result.runs_all_cases = options.runs_all_cases;
        result.has_every_case = !plan.is_partial && options.shard.is_none();
        add_hints(worker, built, solution, &mut result);
        results.push(result);
    }
    results
}

fn add_scores(
    session: &mut Session,
    built: &BuiltProblem,
    solutions: &mut [SolutionResult],
    diagnostics: &mut Diagnostics,
) {
    let Some(scoring) = &built.problem.scoring else {
        return;
    };
    let mut grader = |arguments: &[String], members: &[_]| {
        match built.ask_grader(session.pool.worker(), arguments, members) {
            Ok(outcome) => return Some(outcome),
            Err(_) if session.cancel.is_requested() => {}
            Err(error) => diagnostics.error(error),
        }
        None
    };
    for solution in solutions {
        solution.score = Some(match solution.compile_errors {
            Some(_) => Score::of_compile_error(scoring),
            None => Score::of_cases(scoring, solution.cases(), &mut grader),
        });
    }
}

/// For the first unexpected failure, which is the one that reports show.
fn add_hints(
    worker: &mut Worker,
    built: &BuiltProblem,
    solution: &BuiltSolution,
    result: &mut SolutionResult,
) {
    let Some(position) = result
        .graded_cases()
        .position(|(_, is_unexpected)| is_unexpected)
    else {
        return;
    };
    let (Ok(program), Runs::Cases(cases)) = (&solution.program, &mut result.runs) else {
        return;
    };
    let failure = &mut cases[position];
    if let Some(case) = built.problem.case_named(&failure.name)
        && let Ok(testcase) = built.input_again(worker, case)
    {
        built.add_hints(
            worker,
            &built.executable(program, built.limits),
            &testcase,
            &mut failure.judgement,
        );
    }
}
