//! `judge run`

use std::path::Path;

use clap::CommandFactory;

use super::console::Stream;
use super::context::Context;
use super::deliver::deliver;
use super::flags::{Words, set_commands};
use super::list::found_cases;
use super::report_files::{ReportFiles, read_report};
use crate::cli::{Cli, RunArgs};
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::evaluate::{Explain, Task, find_modules};
use crate::model::{RunResult, Status};
use crate::readers::{Plan, Project, Selection, Unpacker};
use crate::report::terminal::one_line;
use crate::run::{Baseline, RunOptions, grade};
use crate::session::Session;

/// One run of `judge run`, from its plan to its reports.
pub struct RunCommand<'a> {
    context: &'a Context,
    arguments: &'a RunArgs,
    reports: ReportFiles,
    unpacker: Unpacker,
    /// Which cases the judge has found by itself, a line for each problem.
    notes: Vec<String>,
    pub diagnostics: Diagnostics,
}

pub fn run(context: &Context, arguments: &RunArgs) -> Result<Status> {
    let reports = ReportFiles::new(&arguments.reports)?;
    let mut command = RunCommand::new(context, arguments, reports, Unpacker::new(&context.cancel));
    let result = command.grade_all();
    Ok(command.deliver(result))
}

impl<'a> RunCommand<'a> {
    pub fn new(
        context: &'a Context,
        arguments: &'a RunArgs,
        reports: ReportFiles,
        unpacker: Unpacker,
    ) -> RunCommand<'a> {
        RunCommand {
            context,
            arguments,
            reports,
            unpacker,
            notes: Vec::new(),
            diagnostics: Diagnostics::default(),
        }
    }

    fn grade_all(&mut self) -> Result<RunResult> {
        let plan = self.plan()?;
        let settings = self
            .arguments
            .judging
            .session_settings(&self.context.console);
        let mut session = Session::start(settings, &self.context.cancel, &mut self.diagnostics)?;
        let tasks = find_modules(&mut session, &plan.problems)?;
        self.grade(&mut session, &plan, tasks)
    }

    pub fn plan(&mut self) -> Result<Plan> {
        let plan = selection(self.arguments).plan_with(&mut self.unpacker, &mut self.diagnostics);
        let plan = plan.map_err(|error| misspelt_command(self.arguments).unwrap_or(error))?;
        for error in &plan.unreadable {
            self.diagnostics.error(error.clone());
        }
        let mut is_safe = Ok(());
        for problem in &plan.problems {
            if let Some(found) = found_cases(problem, &plan.root) {
                self.notes
                    .push(one_line(&format!("{}: took {found}", problem.id)));
            }
            is_safe = is_safe.and(self.reports.protect_problem(problem, &mut self.diagnostics));
        }
        is_safe.map(|()| plan)
    }

    pub fn grade(
        &mut self,
        session: &mut Session,
        plan: &Plan,
        tasks: Vec<Task>,
    ) -> Result<RunResult> {
        let arguments = self.arguments;
        let baseline = read_baseline(arguments)?;
        let explain = match self.reports.explain(arguments.shard.is_some()) {
            Explain::Failures if self.context.console.flags.verbose => Explain::Stderr,
            for_reports => for_reports,
        };
        let options = RunOptions {
            fail_fast: arguments.fail_fast,
            runs_all_cases: arguments.all,
            explain,
            shard: arguments.shard,
            baseline: baseline.as_ref(),
        };
        let result = grade(session, plan, tasks, options, &mut self.diagnostics);
        self.reports
            .protect_builds(&session.builder, &mut self.diagnostics);
        let mut result = result?;

        let mut before = Words::default();
        before.push("run");
        let mut after = Words::default();
        after.path_flag("--problem", arguments.problem.as_deref());
        after.path_flag("--cases", arguments.cases.as_deref());
        arguments.judging.repeat(&mut after);
        set_commands(&self.context.console, &mut result, &before, &after);
        Ok(result)
    }

    /// What it has unpacked so far, for the next run.
    pub fn unpacker(&self) -> Unpacker {
        self.unpacker.clone()
    }

    pub fn deliver(self, result: Result<RunResult>) -> Status {
        self.print_notes();
        deliver(self.context, self.reports, result, self.diagnostics)
    }

    fn print_notes(&self) {
        let console = &self.context.console;
        let is_stdout_taken = self
            .reports
            .files()
            .iter()
            .any(|file| file.path == Path::new("-"));
        let stream = if is_stdout_taken {
            Stream::Stderr
        } else {
            Stream::Stdout
        };
        for note in self.notes.iter().filter(|_| !console.flags.quiet) {
            console.write(stream, |printer| writeln!(printer.out, "{note}"));
        }
    }
}

fn selection(arguments: &RunArgs) -> Selection {
    Selection {
        targets: arguments.targets.clone(),
        problem: arguments.problem.clone(),
        cases: arguments.cases.clone(),
        case_globs: arguments.case_globs.clone(),
        overrides: arguments.judging.overrides(),
        group: None,
        makes_inputs: false,
    }
}

fn read_baseline(arguments: &RunArgs) -> Result<Option<Baseline>> {
    let Some(path) = &arguments.baseline else {
        return Ok(None);
    };
    match Baseline::new(read_report(path)?, selection(arguments)) {
        Ok(baseline) => Ok(Some(baseline)),
        Err(error) => Err(Error::at(
            path,
            format!("this cannot be a baseline: {error}"),
        )),
    }
}

/// A word that names no command is taken for a target.
fn misspelt_command(arguments: &RunArgs) -> Option<Error> {
    let target = arguments.targets.first()?;
    let word = target.to_str()?;
    let project = Project::open().ok()?;
    if target.exists()
        || project
            .ids
            .iter()
            .any(|id| strsim::levenshtein(id, word) <= 1)
    {
        return None;
    }
    let definition = Cli::command();
    let mut names = definition.get_subcommands().map(clap::Command::get_name);
    let meant = names.find(|name| strsim::damerau_levenshtein(name, word) == 1)?;
    Some(Error::new(format!(
        "`{word}` is no command, problem or file; did you mean `{meant}`?"
    )))
}
