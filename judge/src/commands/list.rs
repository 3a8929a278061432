//! `judge list`

use std::path::{Path, PathBuf};

use super::{Context, SET_UP_FAULT};
use crate::model::{Report, Result, Verdict, show_duration};
use crate::project::{Problem, Selection, Timing, relative};
use crate::report::terminal::one_line;
use crate::schedule::{Crew, Setup};
use crate::text::count;
use crate::trial::set_modules_apart;

/// Without `-v`, no more names of cases than this are shown.
const MAX_NAMES: usize = 60;
const WIDTH: usize = 96;

pub fn list(context: &Context, targets: Vec<PathBuf>) -> Result<u8> {
    let mut plan = Selection {
        targets,
        ..Selection::default()
    }
    .plan()?;
    let setup = Setup {
        shows_progress: !context.console.flags.quiet,
        ..Setup::default()
    };
    // Nothing is run, so whether solutions could be confined is of no interest.
    set_modules_apart(
        &mut Crew::new(setup, &context.cancel, &mut Report::default())?,
        &mut plan,
    );
    context.cancel.check()?;
    plan.report.tidy_faults();
    let console = &context.console;
    for problem in &plan.problems {
        console.note(&describe(problem, &plan.report.root, console.flags.verbose));
    }
    plan.report
        .skipped
        .iter()
        .for_each(|skip| console.note(&format!("skipped: {}", one_line(&skip.to_string()))));
    console.faults(&mut plan.report);
    let total = |size: fn(&Problem) -> usize| plan.problems.iter().map(size).sum::<usize>() as u64;
    let (solutions, cases) = (
        total(|problem| problem.solutions.len()),
        total(|problem| problem.cases.len()),
    );
    console.print(&format!(
        "{}, {}, {}\n",
        count(total(|_| 1), "problem"),
        count(solutions, "solution"),
        count(cases, "case")
    ));
    Ok(if plan.report.errors.is_empty() {
        0
    } else {
        SET_UP_FAULT
    })
}

fn describe(problem: &Problem, root: &Path, shows_all: bool) -> String {
    let time = match problem.package.as_ref().map(|rules| &rules.timing) {
        Some(Timing::Derived { .. }) => "time derived from the accepted submissions".into(),
        Some(Timing::Given(place)) => {
            format!("{} (from {place})", show_duration(problem.limits.time))
        }
        None => show_duration(problem.limits.time),
    };
    let mut rows: Vec<(&str, String)> = vec![(
        "limits",
        format!(
            "{time}, {} of memory, {} of output",
            problem.limits.memory, problem.limits.output
        ),
    )];
    let path = |path: &Path| relative(path, root);
    rows.extend(
        problem
            .interactor
            .is_none()
            .then(|| ("checker", problem.checker.describe())),
    );
    rows.extend(
        problem
            .interactor
            .iter()
            .map(|helper| ("interactor", path(&helper.source.path))),
    );
    rows.extend(
        problem
            .validators
            .iter()
            .map(|helper| ("validator", path(&helper.source.path))),
    );
    rows.extend(
        problem
            .reference
            .iter()
            .map(|source| ("reference", path(&source.path))),
    );
    rows.extend(
        problem
            .generator
            .iter()
            .map(|source| ("generator", path(&source.path))),
    );
    rows.extend(
        problem
            .libraries
            .iter()
            .map(|folder| ("library", path(folder))),
    );
    for solution in &problem.solutions {
        let language = solution
            .source
            .language
            .as_ref()
            .map_or("executable", |language| &language.name);
        let expected = solution.expectation.label(Verdict::Ac, true);
        rows.push((
            "solution",
            format!(
                "{} ({language}, expected {expected})",
                path(&solution.source.path)
            ),
        ));
    }
    rows.extend(problem.modules.iter().map(|file| ("module", path(file))));

    let cases = count(problem.cases.len() as u64, "case");
    let shown = if shows_all { usize::MAX } else { MAX_NAMES };
    rows.push((&cases, String::new()));
    for name in problem
        .cases
        .iter()
        .take(shown)
        .map(|case| &*case.name)
        .chain((problem.cases.len() > shown).then_some("… (-v lists all)"))
    {
        match rows.last_mut() {
            Some((_, line)) if line.is_empty() || line.len() + name.len() < WIDTH - 16 => {
                *line += &format!("{name}  ")
            }
            _ => rows.push(("", format!("{name}  "))),
        }
    }
    let rows: String = rows
        .iter()
        .map(|(label, text)| {
            format!("  {label:11} {}", one_line(text))
                .trim_end()
                .to_string()
                + "\n"
        })
        .collect();
    format!(
        "{}\n{rows}",
        one_line(format!("{}  {}", problem.id, problem.title).trim_end())
    )
}
