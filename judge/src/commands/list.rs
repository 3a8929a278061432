//! `judge list`

use std::path::{Path, PathBuf};

use super::context::Context;
use crate::diagnostics::Diagnostics;
use crate::error::Result;
use crate::evaluate::{Task, find_modules};
use crate::model::{Group, Status, show_duration};
use crate::paths::{file_name, relative};
use crate::problem::{CaseOrigin, Checker, Problem, Solution, TimeLimitOrigin};
use crate::readers::Selection;
use crate::report::terminal::one_line;
use crate::session::{Session, SessionSettings};
use crate::text::count;

/// Without `-v`, no more names of cases than this are shown.
const MAX_NAMES: usize = 60;
const NAMES_WIDTH: usize = 80;

pub fn list(context: &Context, targets: Vec<PathBuf>) -> Result<Status> {
    let console = &context.console;
    let mut diagnostics = Diagnostics::default();
    let plan = Selection {
        targets,
        ..Selection::default()
    }
    .plan(&mut diagnostics)?;
    for error in plan.unreadable {
        diagnostics.error(error);
    }
    let settings = SessionSettings {
        shows_progress: !console.flags.quiet,
        ..SessionSettings::default()
    };
    let tasks = find_modules(
        &mut Session::new(settings, &context.cancel)?,
        &plan.problems,
    )?;

    for task in &tasks {
        console.note(&describe(task, &plan.root, console.flags.verbose));
    }
    let diagnostics = diagnostics.relative_to(&plan.root);
    for skipped in diagnostics.skipped() {
        console.note(&format!("skipped: {}", one_line(&skipped.to_string())));
    }
    console.diagnostics(&diagnostics);
    console.print(&totals(&tasks));
    Ok(if diagnostics.has_errors() {
        Status::Error
    } else {
        Status::Passed
    })
}

fn totals(tasks: &[Task]) -> String {
    let solutions: usize = tasks.iter().map(|task| task.solutions.len()).sum();
    let cases: usize = tasks.iter().map(|task| task.problem.cases.len()).sum();
    format!(
        "{}, {}, {}\n",
        count(tasks.len() as u64, "problem"),
        count(solutions as u64, "solution"),
        count(cases as u64, "case")
    )
}

fn describe(task: &Task, root: &Path, shows_all: bool) -> String {
    let problem = &task.problem;
    let mut text = one_line(format!("{}  {}", problem.id, problem.title).trim_end()) + "\n";
    let mut row = |label: &str, value: String| {
        text += format!("  {label:11} {}", one_line(&value)).trim_end();
        text.push('\n');
    };
    row("limits", limits(problem));
    match &problem.interactor {
        Some(interactor) => row("interactor", relative(&interactor.source.path, root)),
        None => row("checker", checker(&problem.checker)),
    }
    for validator in &problem.validators {
        row("validator", relative(&validator.source.path, root));
    }
    if let Some(reference) = &problem.reference {
        row("reference", relative(&reference.path, root));
    }
    if let Some(generator) = &problem.generator {
        row("generator", relative(&generator.path, root));
    }
    for folder in &problem.libraries {
        row("library", relative(folder, root));
    }
    if let Some(grader) = &problem.grader {
        row("grader", relative(&grader.path, root));
    }
    for own in problem.scoring.iter().flat_map(|own| own.shown_groups()) {
        row("group", group(own));
    }
    for own in &task.solutions {
        row("solution", solution(own, root));
    }
    for module in &task.modules {
        row("module", relative(module, root));
    }
    if let Some(found) = found_cases(problem, root) {
        row("found", found);
    }
    let mut label = count(problem.cases.len() as u64, "case");
    for line in case_names(problem, shows_all) {
        row(&std::mem::take(&mut label), line);
    }
    text
}

/// Which cases the judge took, if it had to look for them.
pub fn found_cases(problem: &Problem, root: &Path) -> Option<String> {
    const SHOWN: usize = 8;
    match &problem.case_origin {
        CaseOrigin::Given => None,
        CaseOrigin::Near(place) => {
            let slash = if place.is_dir() { "/" } else { "" };
            Some(format!("the cases in {}{slash}", relative(place, root)))
        }
        CaseOrigin::BesideSource => {
            let shown = problem.cases.iter().take(SHOWN);
            let mut inputs: Vec<String> = shown.map(|case| file_name(&case.input)).collect();
            if problem.cases.len() > SHOWN {
                inputs.push(format!("and {} more", problem.cases.len() - SHOWN));
            }
            Some(format!(
                "the cases beside the source ({})",
                inputs.join(", ")
            ))
        }
    }
}

fn limits(problem: &Problem) -> String {
    let limits = problem.limits;
    let time = match &problem.time_limit_origin {
        TimeLimitOrigin::Settings => show_duration(limits.time),
        TimeLimitOrigin::Stated(place) => format!("{} (from {place})", show_duration(limits.time)),
        TimeLimitOrigin::Derived(_) => "time derived from the accepted submissions".into(),
    };
    format!(
        "{time}, {} of memory, {} of output",
        limits.memory, limits.output
    )
}

fn checker(checker: &Checker) -> String {
    match checker {
        Checker::BuiltIn(checker) => checker.describe(),
        Checker::Programs(programs) => {
            let names: Vec<String> = programs
                .iter()
                .map(|program| file_name(&program.source.path))
                .collect();
            names.join(", ")
        }
    }
}

fn group(group: &Group) -> String {
    let cases = count(group.own_cases().count() as u64, "case");
    let mut text = match group.max_score {
        Some(points) => format!("{} ({cases}, worth {points}", group.name),
        None => format!("{} ({cases}, with no bound on its score", group.name),
    };
    if !group.requires.is_empty() {
        text += &format!("; requires {}", group.requires.join(", "));
    }
    text + ")"
}

fn solution(solution: &Solution, root: &Path) -> String {
    let source = &solution.source;
    let language = source
        .language
        .as_ref()
        .map_or("executable", |language| &language.name);
    format!(
        "{} ({language}, expected {})",
        relative(&source.path, root),
        if solution.expectation.can_fail() {
            solution.expectation.label()
        } else {
            "anything".into()
        }
    )
}

/// The names, wrapped into at least one line.
fn case_names(problem: &Problem, shows_all: bool) -> Vec<String> {
    let mut names: Vec<&str> = problem.cases.iter().map(|case| &*case.name).collect();
    if !shows_all && names.len() > MAX_NAMES {
        names.truncate(MAX_NAMES);
        names.push("… (-v lists all)");
    }
    let mut lines: Vec<String> = Vec::new();
    let mut line = String::new();
    for name in names {
        if !line.is_empty() && line.len() + name.len() >= NAMES_WIDTH {
            lines.push(std::mem::take(&mut line));
        }
        line += name;
        line += "  ";
    }
    lines.push(line);
    lines
}
