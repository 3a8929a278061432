//! `judge run --watch`

mod files;
mod verdicts;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::SystemTime;

use self::files::{POLL_INTERVAL, Snapshot, WatchedPaths};
use self::verdicts::{KnownVerdicts, StaleSolution};
use super::context::Context;
use super::precompile::precompile;
use super::report_files::ReportFiles;
use super::run::RunCommand;
use crate::cli::RunArgs;
use crate::diagnostics::Diagnostic;
use crate::error::Result;
use crate::evaluate::{Task, find_modules};
use crate::exec::Cancel;
use crate::model::{RunResult, Status};
use crate::paths::{absolute, relative};
use crate::problem::{CaseOrigin, Problem};
use crate::readers::{CONFIG_FILE, Plan, Project, Unpacker, archive_on};
use crate::report::terminal::one_line;
use crate::session::Session;

struct Watcher<'a> {
    context: &'a Context,
    arguments: &'a RunArgs,
    reports: ReportFiles,
    unpacker: Unpacker,
    paths: WatchedPaths,
    verdicts: KnownVerdicts,
    /// The names of the solutions whose last verdict was unexpected.
    failing: BTreeSet<String>,
    /// Those of the last plan that could be made.
    last_errors: Option<BTreeSet<Diagnostic>>,
}

pub fn watch(context: &Context, arguments: &RunArgs) -> Result<Status> {
    let mut watcher = Watcher {
        context,
        arguments,
        reports: ReportFiles::new(&arguments.reports)?,
        unpacker: Unpacker::new(&context.cancel),
        paths: first_paths(arguments),
        verdicts: KnownVerdicts::default(),
        failing: BTreeSet::new(),
        last_errors: None,
    };
    while !context.cancel.is_requested() {
        let Some(snapshot) = watcher.catch_up() else {
            continue;
        };
        // If the builds read more files than could be foreseen, those are compared first.
        let has_new_paths = watcher.paths.add(watcher.verdicts.files());
        let has_new_searches = watcher.paths.add_searches(watcher.verdicts.searches());
        if !has_new_paths && !has_new_searches {
            watcher
                .paths
                .wait_for_change(&snapshot, || context.cancel.is_requested());
        }
        // An editor may save in several steps.
        thread::sleep(POLL_INTERVAL / 2);
    }
    Ok(Status::Interrupted)
}

fn first_paths(arguments: &RunArgs) -> WatchedPaths {
    let mut paths = WatchedPaths::default();
    let root = Project::current_root();
    paths.add([CONFIG_FILE, "cases", "solutions"].map(|name| root.join(name)));
    let named = arguments
        .targets
        .iter()
        .chain(&arguments.problem)
        .chain(&arguments.cases);
    paths.add(
        named
            .filter(|path| !path.join(CONFIG_FILE).exists())
            .map(|path| archive_on(path).unwrap_or(path).into()),
    );
    if arguments.cases.is_none() && arguments.problem.is_none() {
        let sources = arguments
            .targets
            .iter()
            .filter(|path| path.is_file() && archive_on(path).is_none());
        paths.add_cases_near(sources.filter_map(|path| absolute(path).ok()));
    }
    paths
}

/// The cases that no watched folder need hold: those beside a source, or beside a list.
fn outside_files(problem: &Problem) -> impl Iterator<Item = PathBuf> {
    let is_beside = matches!(problem.case_origin, CaseOrigin::BesideSource);
    let cases = problem.cases.iter();
    let outside = cases.filter(move |case| is_beside || case.input.is_absolute());
    outside.flat_map(|case| problem.files_of(case))
}

impl Watcher<'_> {
    /// Judges what has changed. Returns the files as they were judged, or `None` if they have changed
    /// again meanwhile.
    fn catch_up(&mut self) -> Option<Snapshot> {
        let before = self.paths.snapshot();
        let mut command = RunCommand::new(
            self.context,
            self.arguments,
            self.reports.clone(),
            self.unpacker.clone(),
        );
        let plan = command.plan();
        self.unpacker = command.unpacker();
        let stale = match &plan {
            Ok(plan) => self.verdicts.stale_solutions(plan, self.reports.files()),
            Err(_) => Vec::new(),
        };
        if before != self.paths.snapshot() {
            return None;
        }
        let plan = match plan {
            Ok(plan) => plan,
            Err(error) => {
                self.verdicts = KnownVerdicts::default();
                self.last_errors = None;
                command.deliver(Err(error));
                return Some(before);
            }
        };
        self.add_paths(&plan, &stale);
        let snapshot = self.paths.snapshot();
        let errors = Some(command.diagnostics.errors().clone());
        if stale.is_empty() && errors == self.last_errors {
            return Some(snapshot);
        }
        self.last_errors = errors;
        self.judge_and_report(command, &plan, &stale, &snapshot)
            .then_some(snapshot)
    }

    fn add_paths(&mut self, plan: &Plan, stale: &[StaleSolution]) {
        self.paths.add(stale.iter().flat_map(StaleSolution::files));
        for problem in &plan.problems {
            // A library that holds the whole project would hold the reports too; builds tell its files.
            let libraries = problem
                .libraries
                .iter()
                .filter(|folder| !problem.root.starts_with(folder));
            self.paths.add(libraries.cloned());
            self.paths.add(outside_files(problem));
        }
    }

    /// Says whether it got to the end before the files changed.
    fn judge_and_report(
        &mut self,
        mut command: RunCommand<'_>,
        plan: &Plan,
        stale: &[StaleSolution],
        snapshot: &Snapshot,
    ) -> bool {
        let Context { console, cancel } = self.context;
        let started = SystemTime::now();
        let round = Cancel::default();
        let settings = self.arguments.judging.session_settings(console);
        let mut session = match Session::start(settings, &round, &mut command.diagnostics) {
            Ok(session) => session,
            Err(error) => {
                command.deliver(Err(error));
                return true;
            }
        };
        let result = self.until_files_change(snapshot, &round, || {
            judge(&mut command, &mut session, plan, stale)
        });
        if round.is_requested() && !cancel.is_requested() {
            console.note("a file changed; starting again");
            return false;
        }
        for solution in stale {
            self.verdicts.record(solution, &session.builder, started);
        }
        drop(session);
        if let Some(result) = result.transpose() {
            let still_failing = self.update_failing(plan, &result);
            command.deliver(result);
            for name in still_failing {
                console.print(&format!(
                    "still failing, and not judged again: {}\n",
                    one_line(&name)
                ));
            }
        }
        console.note("watching for changes; Ctrl-C ends it\n");
        let idle = Cancel::default();
        self.until_files_change(snapshot, &idle, || precompile(console, &idle));
        true
    }

    /// Returns the solutions that failed in an earlier round, and that `result` says nothing of.
    fn update_failing(&mut self, plan: &Plan, result: &Result<RunResult>) -> Vec<String> {
        let judged = || result.iter().flat_map(RunResult::solutions);
        let planned = plan.problems.iter().flat_map(|problem| &problem.solutions);
        let mut unjudged: BTreeSet<String> = planned
            .map(|solution| relative(&solution.source.path, &plan.root))
            .collect();
        for solution in judged() {
            unjudged.remove(&solution.name);
        }
        self.failing.retain(|name| unjudged.contains(name));
        let still_failing = self.failing.iter().cloned().collect();
        let unexpected = judged().filter(|solution| solution.grade().is_unexpected());
        self.failing
            .extend(unexpected.map(|solution| solution.name.clone()));
        still_failing
    }

    /// Does `work`, and cancels `round` if the files change or the user interrupts before it ends.
    fn until_files_change<T>(
        &self,
        snapshot: &Snapshot,
        round: &Cancel,
        work: impl FnOnce() -> T,
    ) -> T {
        let (paths, cancel) = (&self.paths, &self.context.cancel);
        let is_done = AtomicBool::new(false);
        thread::scope(|scope| {
            scope.spawn(|| {
                paths.wait_for_change(snapshot, || is_done.load(SeqCst) || cancel.is_requested());
                if !is_done.load(SeqCst) {
                    round.request();
                }
            });
            let outcome = work();
            is_done.store(true, SeqCst);
            outcome
        })
    }
}

/// `None` if all that changed is a module that no solution uses at the moment.
fn judge(
    command: &mut RunCommand<'_>,
    session: &mut Session,
    plan: &Plan,
    stale: &[StaleSolution],
) -> Result<Option<RunResult>> {
    let mut tasks = find_modules(session, &plan.problems)?;
    tasks.retain_mut(|task| keep_stale(task, stale));
    if !stale.is_empty() && tasks.iter().all(|task| task.solutions.is_empty()) {
        return Ok(None);
    }
    command.grade(session, plan, tasks).map(Some)
}

/// Says whether the task is still needed. One that never had a solution is, for its warning.
fn keep_stale(task: &mut Task, stale: &[StaleSolution]) -> bool {
    let had_none = task.solutions.is_empty();
    task.solutions.retain(|solution| {
        stale
            .iter()
            .any(|one| one.is(&task.problem, &solution.source))
    });
    had_none || !task.solutions.is_empty()
}
