//! `judge prove` and `judge stress`

use std::path::Path;
use std::sync::Arc;

use super::context::{Context, all_narrowings};
use super::counterexamples::{save_as_cases, write_large_inputs};
use super::deliver::{announce, deliver};
use super::flags::{Words, set_commands};
use super::report_files::ReportFiles;
use super::save;
use crate::cli::{BudgetArgs, SearchArgs};
use crate::diagnostics::Diagnostics;
use crate::error::Result;
use crate::evaluate::{Task, find_modules};
use crate::exec::Start;
use crate::model::{FirstFailure, RunResult, Shard, Status};
use crate::problem::Problem;
use crate::readers::{Project, Selection, archive_on};
use crate::search::{self, Budget};
use crate::session::{Session, SessionSettings};

/// Where the inputs come from.
enum Strategy {
    Prove(Option<Shard>),
    Stress(Budget),
}

pub fn prove(context: &Context, arguments: &SearchArgs, shard: Option<Shard>) -> Result<Status> {
    search_and_report(context, arguments, &Strategy::Prove(shard))
}

pub fn stress(context: &Context, arguments: &SearchArgs, budget: &BudgetArgs) -> Result<Status> {
    let seed = budget.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let budget = Budget {
        seed,
        start: budget.start,
        runs: budget.runs,
        time: budget.time,
    };
    search_and_report(context, arguments, &Strategy::Stress(budget))
}

fn search_and_report(
    context: &Context,
    arguments: &SearchArgs,
    strategy: &Strategy,
) -> Result<Status> {
    let mut reports = ReportFiles::new(&arguments.reports)?;
    let mut diagnostics = Diagnostics::default();
    let result = search(context, arguments, strategy, &mut reports, &mut diagnostics);
    Ok(deliver(context, reports, result, diagnostics))
}

fn search(
    context: &Context,
    arguments: &SearchArgs,
    strategy: &Strategy,
    reports: &mut ReportFiles,
    diagnostics: &mut Diagnostics,
) -> Result<RunResult> {
    let selection = arguments.selection()?;
    let (problem, root) = selection.sole_problem(diagnostics)?;
    if arguments.save {
        save::check_writable(&problem)?;
    }
    reports.protect_problem(&problem, diagnostics)?;
    let group = arguments.group.as_deref();
    let narrowings = &all_narrowings(&problem, group, &arguments.narrowings)?;

    let (mut session, task) = arguments.start(context, &selection, problem, diagnostics)?;
    let search = match strategy {
        Strategy::Prove(shard) => {
            search::prove(&mut session, task, narrowings, *shard, diagnostics)
        }
        Strategy::Stress(budget) => {
            let stream = reports.stream_for_people();
            let announce = |failure: &FirstFailure<'_>| {
                announce(context, stream, |printer| printer.first_failure(failure));
            };
            search::stress(
                &mut session,
                task,
                narrowings,
                budget,
                &announce,
                diagnostics,
            )
        }
    };
    reports.protect_builds(&session.builder, diagnostics);
    let search = search?;

    let mut result = search.result(&root);
    if arguments.save {
        save_as_cases(
            &mut session,
            &search.problem,
            group,
            &mut result,
            diagnostics,
        );
    }
    write_large_inputs(&mut result, diagnostics);
    add_commands(context, arguments, strategy, &selection, &mut result);
    Ok(result)
}

impl SearchArgs {
    pub(super) fn selection(&self) -> Result<Selection> {
        let project = Project::open()?;
        let mut selection = Selection {
            overrides: self.judging.overrides(),
            makes_inputs: true,
            ..Selection::default()
        };
        let first = &self.problem;
        let first_text = first.to_string_lossy();
        let is_solution = match archive_on(first) {
            Some(_) => project.languages.of(first).is_some(),
            None => first.is_file(),
        };
        if is_solution && !project.has_problem(&first_text) {
            selection.targets.push(first.clone());
        } else {
            selection.problem = Some(first.clone());
        }
        for name in &self.solutions {
            // A solution may be named from its problem's folder.
            let folders = [
                ".".into(),
                project.solution_folder(&first_text),
                first.clone(),
                first.join("submissions"),
            ];
            let found = folders
                .iter()
                .map(|folder| folder.join(name))
                .find(|path| path.exists());
            selection
                .targets
                .push(found.unwrap_or(Path::new(".").join(name)));
        }
        Ok(selection)
    }

    /// The session, and the solutions to search with: those named, or else those that must pass.
    pub(super) fn start(
        &self,
        context: &Context,
        selection: &Selection,
        problem: Arc<Problem>,
        diagnostics: &mut Diagnostics,
    ) -> Result<(Session, Task)> {
        let settings = SessionSettings {
            start: if self.cold { Start::Cold } else { Start::Warm },
            ..self.judging.session_settings(&context.console)
        };
        let mut session = Session::start(settings, &context.cancel, diagnostics)?;
        let mut task = find_modules(&mut session, &[problem])?.remove(0);
        if selection.targets.is_empty() {
            task.solutions
                .retain(|solution| solution.expectation.must_pass());
        }
        Ok((session, task))
    }

    /// Adds those of these flags that can change the result.
    pub(super) fn repeat(&self, words: &mut Words) {
        words.flag("--group", self.group.as_ref());
        for narrowing in &self.narrowings {
            words.flag("--set", Some(narrowing));
        }
        self.judging.repeat(words);
        if self.cold {
            words.push("--cold");
        }
    }
}

fn add_commands(
    context: &Context,
    arguments: &SearchArgs,
    strategy: &Strategy,
    selection: &Selection,
    result: &mut RunResult,
) {
    let mut before = Words::default();
    before.push(match strategy {
        Strategy::Prove(_) => "prove",
        Strategy::Stress(_) => "stress",
    });
    if let Some(problem) = &selection.problem {
        before.push(problem.display());
    }
    let mut after = Words::default();
    arguments.repeat(&mut after);
    if let Strategy::Stress(budget) = strategy {
        after.flag("--seed", Some(budget.seed));
    }
    set_commands(&context.console, result, &before, &after);

    if let Strategy::Stress(_) = strategy {
        for solution in result.solutions_mut() {
            if let Some(position) = solution.counterexample().map(|found| found.position) {
                solution.command += &format!(" --start {position} --runs 1");
            }
        }
    }
}
