//! Reads JSON reports, and joins shards into the report of one whole run.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::show_ms;
use crate::model::{
    At, CaseReport, Changes, Fault, ProblemReport, Report, Result, SCHEMA, SearchReport,
    ShardReport, SolutionReport, Verdict,
};

pub fn read(path: &Path) -> Result<Report> {
    let text = BufReader::new(File::open(path).at(path)?);
    let report: Report = serde_json::from_reader(text)
        .map_err(|error| Fault::at(path, format!("this is not a report from --json: {error}")))?;
    if report.schema != SCHEMA {
        return Err(Fault::at(
            path,
            format!(
                "this report has schema {}, and this judge reads schema {SCHEMA}",
                report.schema
            ),
        ));
    }
    Ok(report)
}

struct Part<'a> {
    path: &'a Path,
    own: ShardReport,
    report: Report,
}

pub fn merge(paths: &[PathBuf]) -> Result<Report> {
    let parts = complete_set(paths)?;
    for part in parts.iter().skip(1) {
        check_agreement(part, &parts[0])?;
    }
    let paths: Vec<&Path> = parts.iter().map(|part| part.path).collect();
    let mut parts = parts.into_iter();
    let Some(Part {
        own,
        report: mut whole,
        ..
    }) = parts.next()
    else {
        return Err(Fault::new("there is no report to merge"));
    };
    join_reports(&mut whole, &own, parts.map(|part| part.report));
    whole.grade();
    if whole.ok {
        check_all_judged(&whole, &own, &paths)?;
    }
    Ok(whole)
}

/// Shards of the same files can still differ in what each found out on its own machine.
fn check_agreement(part: &Part<'_>, first: &Part<'_>) -> Result<()> {
    fn names(report: &Report) -> impl Iterator<Item = (&str, &str)> {
        report
            .solutions
            .iter()
            .map(|own| (&*own.problem, &*own.solution))
    }
    if !names(&part.report).eq(names(&first.report)) {
        return Err(Fault::at(
            part.path,
            "this shard judged other solutions than the first; was it interrupted, or is a compiler missing there?",
        ));
    }
    for (own, other) in part.report.problems.iter().zip(&first.report.problems) {
        if own.time_limit_ms != other.time_limit_ms {
            let cause = format!(
                "this shard judged `{}` with a time limit of {}, but {} with {}; give every shard the same --time-limit",
                own.id,
                show_ms(own.time_limit_ms),
                first.path.display(),
                show_ms(other.time_limit_ms),
            );
            return Err(Fault::at(part.path, cause));
        }
    }
    Ok(())
}

/// With `--fail-fast`, a shard may stop at a failure that is no surprise in the whole run.
fn check_all_judged(whole: &Report, shard: &ShardReport, paths: &[&Path]) -> Result<()> {
    for solution in &whole.solutions {
        let Some(position) = solution.first_unjudged_case() else {
            continue;
        };
        let part = (first_part(&whole.problems, shard, &solution.problem) + position) % paths.len();
        let cause = format!(
            "this shard stopped before it judged {} on {}; run it again without --fail-fast",
            solution.solution,
            solution.cases()[position].case
        );
        return Err(Fault::at(paths[part], cause));
    }
    Ok(())
}

/// Makes the first part's report, whose shard is `shard`, into that of the whole run.
fn join_reports(whole: &mut Report, shard: &ShardReport, others: impl Iterator<Item = Report>) {
    let mut cases: Vec<Vec<Vec<CaseReport>>> = whole
        .solutions
        .iter_mut()
        .map(|solution| Vec::from_iter(solution.cases.take()))
        .collect();
    for report in others {
        whole.interrupted |= report.interrupted;
        whole.errors.extend(report.errors);
        whole.warnings.extend(report.warnings);
        whole.skipped.extend(report.skipped);
        if let Some(changes) = report.baseline {
            join_changes(whole.baseline.get_or_insert_default(), changes);
        }
        for ((solution, cases), mut part) in whole
            .solutions
            .iter_mut()
            .zip(&mut cases)
            .zip(report.solutions)
        {
            cases.extend(part.cases.take());
            join_solution(solution, part);
        }
    }
    for (solution, cases) in whole.solutions.iter_mut().zip(cases) {
        if !cases.is_empty() {
            let first = first_part(&whole.problems, shard, &solution.problem);
            solution.cases = Some(interleave(cases, first));
        }
    }
    for problem in &mut whole.problems {
        if problem.coverage.is_some() {
            problem.coverage = Some(format!("{} shards of the {}", shard.shard.of, shard.scope));
        }
    }
    whole.shard = None;
}

/// The index of the part that holds the first case of the problem `id`.
fn first_part(problems: &[ProblemReport], shard: &ShardReport, id: &str) -> usize {
    let problem = problems.iter().position(|problem| problem.id == id);
    let part = problem.and_then(|index| shard.first_parts.get(index));
    part.map_or(0, |part| part.saturating_sub(1) % shard.shard.of.max(1)) as usize
}

/// The reports in the order of their parts, if they are exactly the parts of one run.
fn complete_set(paths: &[PathBuf]) -> Result<Vec<Part<'_>>> {
    let mut parts: Vec<Part<'_>> = Vec::new();
    for path in paths {
        let report = read(path)?;
        let Some(own) = report.shard.clone() else {
            let cause = report
                .errors
                .first()
                .map_or("it was not made with --shard".into(), |fault| {
                    format!("its run failed: {fault}")
                });
            return Err(Fault::at(path, format!("this is not a shard: {cause}")));
        };
        for Part {
            path: other_path,
            own: other,
            ..
        } in &parts
        {
            let cause = if other.shard.of != own.shard.of {
                format!(
                    "this is one of {} shards, but {} is one of {}",
                    own.shard.of,
                    other_path.display(),
                    other.shard.of
                )
            } else if other.inputs != own.inputs {
                format!(
                    "this shard comes from different cases, solutions or settings than {}",
                    other_path.display()
                )
            } else if other.shard == own.shard {
                format!(
                    "shard {} of {} is repeated: {} has it too",
                    own.shard.part,
                    own.shard.of,
                    other_path.display()
                )
            } else {
                continue;
            };
            return Err(Fault::at(path, cause));
        }
        parts.push(Part { path, own, report });
    }
    parts.sort_by_key(|part| part.own.shard.part);
    let of = parts.first().map_or(0, |part| part.own.shard.of);
    let missing = (1..=of).filter(|&wanted| parts.iter().all(|part| part.own.shard.part != wanted));
    let missing: Vec<String> = missing
        .take(20)
        .map(|part| format!("{part}/{of}"))
        .collect();
    if !missing.is_empty() {
        return Err(Fault::new(format!(
            "shards are missing: {}",
            missing.join(", ")
        )));
    }
    Ok(parts)
}

/// Undoes the dealing of cases, which began at the part with index `first`.
fn interleave(parts: Vec<Vec<CaseReport>>, first: usize) -> Vec<CaseReport> {
    let mut parts: Vec<_> = parts.into_iter().map(Vec::into_iter).collect();
    let mut cases: Vec<CaseReport> = Vec::new();
    let first = first % parts.len();
    parts.rotate_left(first);
    while parts.iter().any(|part| part.len() > 0) {
        cases.extend(parts.iter_mut().filter_map(Iterator::next));
    }
    cases
}

fn join_solution(whole: &mut SolutionReport, part: SolutionReport) {
    if part.verdict == Verdict::Ce {
        (whole.verdict, whole.message) = (part.verdict, part.message);
    }
    let (
        Some(search),
        Some(SearchReport {
            inputs_run,
            counterexample,
            slowest,
            memory_kib,
        }),
    ) = (&mut whole.search, part.search)
    else {
        return;
    };
    search.inputs_run = search.inputs_run.saturating_add(inputs_run);
    search.memory_kib = search.memory_kib.max(memory_kib);
    search.slowest = search
        .slowest
        .take()
        .into_iter()
        .chain(slowest)
        .max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms));
    search.counterexample = search
        .counterexample
        .take()
        .into_iter()
        .chain(counterexample)
        .min_by_key(|found| found.position);
    if let Some(found) = &search.counterexample {
        whole.message = found.message.clone();
    }
}

fn join_changes(whole: &mut Changes, part: Changes) {
    for (list, more) in [
        (&mut whole.newly_failing, part.newly_failing),
        (&mut whole.fixed, part.fixed),
        (&mut whole.added, part.added),
        (&mut whole.gone, part.gone),
        (&mut whole.slower, part.slower),
    ] {
        list.extend(more);
        list.sort();
        list.dedup();
    }
}
