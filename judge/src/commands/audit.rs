//! `judge audit`

use std::time::Instant;

use super::context::{Context, all_narrowings};
use super::counterexamples::{save_as_cases, write_large_inputs};
use super::deliver::{announce, deliver};
use super::flags::{Words, command_line, set_commands};
use super::report_files::ReportFiles;
use super::save;
use crate::cli::AuditArgs;
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::model::{CounterexampleNote, RunResult, Status};
use crate::paths::relative;
use crate::problem::{CaseOrigin, Problem};
use crate::readers::Selection;
use crate::search::{self, Audit, AuditOptions, NewCase};

/// One audit of a problem gives the same result as the next, unless it is told otherwise.
const DEFAULT_SEED: u64 = 1;

pub fn audit(context: &Context, arguments: &AuditArgs) -> Result<Status> {
    let mut reports = ReportFiles::new(&arguments.search.reports)?;
    let mut diagnostics = Diagnostics::default();
    let result = run(context, arguments, &mut reports, &mut diagnostics);
    Ok(deliver(context, reports, result, diagnostics))
}

fn run(
    context: &Context,
    arguments: &AuditArgs,
    reports: &mut ReportFiles,
    diagnostics: &mut Diagnostics,
) -> Result<RunResult> {
    let deadline = arguments
        .time
        .and_then(|time| Instant::now().checked_add(time));
    let shared = &arguments.search;
    if shared.judging.running.debug {
        return Err(Error::new(
            "an audit builds mutants as they would be judged, and so does not take --debug",
        ));
    }
    let group = shared.group.as_deref();
    let selection = Selection {
        cases: arguments.cases.clone(),
        case_globs: group.map(glob::Pattern::escape).into_iter().collect(),
        group: shared.group.clone(),
        makes_inputs: false,
        ..shared.selection()?
    };
    let (problem, root) = selection.sole_problem(diagnostics)?;
    if shared.save {
        save::check_writable(&problem)?;
    }
    reports.protect_problem(&problem, diagnostics)?;
    let group_bounds = all_narrowings(&problem, group, &[])?;

    let (mut session, task) = shared.start(context, &selection, problem, diagnostics)?;
    let stream = reports.stream_for_people();
    let options = AuditOptions {
        seed: arguments.seed.unwrap_or(DEFAULT_SEED),
        runs: arguments.runs,
        deadline,
        group_bounds: &group_bounds,
        narrowings: &shared.narrowings,
        wants_new_cases: shared.save,
        announce: &|file, gap| announce(context, stream, |printer| printer.found_gap(file, gap)),
        root: &root,
    };
    let audit = search::audit(&mut session, task, &options, diagnostics);
    reports.protect_builds(&session.builder, diagnostics);

    let Audit {
        built,
        mut result,
        new_cases,
    } = audit?;
    if shared.save {
        save_new_cases(&built.problem, new_cases, group, &mut result, diagnostics);
        save_as_cases(&mut session, &built, group, &mut result, diagnostics);
    }
    write_large_inputs(&mut result, diagnostics);
    add_commands(context, arguments, &selection, &mut result);
    Ok(result)
}

fn save_new_cases(
    problem: &Problem,
    new_cases: Vec<NewCase>,
    group: Option<&str>,
    result: &mut RunResult,
    diagnostics: &mut Diagnostics,
) {
    let stem = save::in_group(group, stem_of_new_cases(problem));
    for case in new_cases {
        let name = save::free_name(problem, &stem);
        let path = match save::create_case(problem, &name, case.testcase) {
            Ok(path) => relative(&path, &result.root),
            Err(error) => {
                diagnostics.error(error);
                break;
            }
        };
        for place in case.closes {
            if let Some(gap) = result.gap_mut(place.solution, place.gap) {
                gap.proof.notes.push(if gap.proof.input == case.input {
                    CounterexampleNote::Saved(path.clone())
                } else {
                    CounterexampleNote::CaughtBy(path.clone())
                });
            }
        }
    }
}

/// Beside a lone source, only a case that is named after it is found.
fn stem_of_new_cases(problem: &Problem) -> &str {
    match problem.case_origin {
        CaseOrigin::BesideSource => &problem.id,
        CaseOrigin::Given | CaseOrigin::Near(_) => "gap",
    }
}

fn add_commands(
    context: &Context,
    arguments: &AuditArgs,
    selection: &Selection,
    result: &mut RunResult,
) {
    let mut before = Words::default();
    before.push("audit");
    if let Some(problem) = &selection.problem {
        before.push(problem.display());
    }
    let mut after = Words::default();
    after.path_flag("--cases", arguments.cases.as_deref());
    arguments.search.repeat(&mut after);
    after.flag("--seed", arguments.seed);
    after.flag("--runs", arguments.runs);
    set_commands(&context.console, result, &before, &after);

    // A solution that fails a case was not audited, and `run` shows that failure.
    let (mut before, mut after) = (Words::default(), Words::default());
    before.push("run");
    after.path_flag("--problem", selection.problem.as_deref());
    after.path_flag("--cases", arguments.cases.as_deref());
    arguments.search.judging.repeat(&mut after);
    let root = result.root.clone();
    for solution in result.solutions_mut().filter(|own| own.audit.is_none()) {
        let path = root.join(&solution.name);
        solution.command = command_line(&context.console, &before, &path, &after);
    }
}
