//! `judge audit`

use std::time::Instant;

use super::console::Stream;
use super::context::{Context, all_narrowings};
use super::counterexamples::write_large_inputs;
use super::deliver::{deliver, is_on_github};
use super::flags::{Words, set_commands};
use super::report_files::ReportFiles;
use super::save;
use crate::cli::AuditArgs;
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::evaluate::find_modules;
use crate::model::{CounterexampleNote, Gap, RunResult, Status};
use crate::paths::relative;
use crate::problem::{CaseOrigin, Problem};
use crate::readers::Selection;
use crate::search::{self, Audit, AuditOptions};
use crate::session::Session;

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
        makes_inputs: false,
        ..shared.selection()?
    };
    let (problem, root) = selection.sole_problem(diagnostics)?;
    if shared.save {
        save::check_writable(&problem)?;
    }
    reports.protect_problem(&problem, diagnostics)?;
    let group_bounds = all_narrowings(&problem, group, &[])?;

    let settings = shared.session_settings(&context.console);
    let mut session = Session::start(settings, &context.cancel, diagnostics)?;
    let mut task = find_modules(&mut session, &[problem])?.remove(0);
    if selection.targets.is_empty() {
        task.solutions
            .retain(|solution| solution.expectation.must_pass());
    }
    let stream = reports.stream_for_people();
    let options = AuditOptions {
        seed: arguments.seed.unwrap_or(DEFAULT_SEED),
        runs: arguments.runs,
        deadline,
        group_bounds: &group_bounds,
        narrowings: &shared.narrowings,
        wants_new_cases: shared.save,
        announce: &|file, gap| announce(context, stream, file, gap),
        root: &root,
    };
    let audit = search::audit(&mut session, task, &options, diagnostics);
    reports.protect_builds(&session.builder, diagnostics);

    let mut result = save_new_cases(audit?, group, diagnostics);
    write_large_inputs(&mut result, diagnostics);
    add_commands(context, arguments, &selection, &mut result);
    Ok(result)
}

fn announce(context: &Context, stream: Stream, file: &str, gap: &Gap) {
    // GitHub's runner would obey commands in the quoted source.
    if !context.console.flags.quiet && !is_on_github() {
        context
            .console
            .write(stream, |printer| printer.found_gap(file, gap));
    }
}

fn save_new_cases(audit: Audit, group: Option<&str>, diagnostics: &mut Diagnostics) -> RunResult {
    let Audit {
        built,
        mut result,
        new_cases,
    } = audit;
    let stem = save::in_group(group, stem_of_new_cases(&built.problem));
    for case in new_cases {
        let name = save::free_name(&built.problem, &stem);
        let path = match save::create_case(&built.problem, &name, case.testcase) {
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
    result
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
}
