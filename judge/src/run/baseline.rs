//! Compares a run with an earlier report.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use crate::model::{
    CaseReport, Changes, Fault, Report, Result, SolutionReport, Verdict, millis, show_duration,
};
use crate::project::{Plan, Selection, relative};
use crate::schedule::Crew;
use crate::trial::{Entrant, Jury, Lineup};

/// Slower means both of these, since either alone is mostly noise.
const SLOWER_FACTOR: f64 = 2.0;
const SLOWER_MS: f64 = 100.0;

pub struct Baseline {
    report: Report,
    /// What is outside it has not vanished; it was not asked for.
    selection: Selection,
}

impl Baseline {
    /// Refuses a report, read from `path`, in which a change could go unnoticed.
    pub fn new(path: &Path, report: Report, selection: Selection) -> Result<Baseline> {
        match why_unfit(&report, &selection) {
            Some(cause) => Err(Fault::at(
                path,
                format!("this cannot be a baseline: {cause}"),
            )),
            None => Ok(Baseline { report, selection }),
        }
    }

    /// Which cases and solutions are new, and which are gone.
    pub fn compare_plan(&self, plan: &Plan) -> Changes {
        let mut changes = Changes::default();
        let path_of = |path| relative(path, &plan.report.root);
        for problem in &plan.problems {
            let earlier: Vec<&SolutionReport> = self.report.solutions_of(&problem.id).collect();
            let now: Vec<String> = problem
                .solutions
                .iter()
                .map(|solution| path_of(&solution.source.path))
                .collect();
            let was_skipped =
                |name: &String| self.report.skipped.iter().any(|skip| skip.path == *name);
            changes.added.extend(
                now.iter()
                    .filter(|name| {
                        earlier.iter().all(|old| old.solution != **name) && !was_skipped(name)
                    })
                    .cloned(),
            );
            if plan.whole.contains(&problem.id) {
                changes.gone.extend(
                    earlier
                        .iter()
                        .map(|old| old.solution.clone())
                        .filter(|name| !now.contains(name)),
                );
            }

            let old_cases = earlier
                .iter()
                .map(|old| old.cases())
                .max_by_key(|cases| cases.len())
                .unwrap_or_default();
            let old_names: HashSet<&str> = old_cases.iter().map(|case| &*case.case).collect();
            let new_names: HashSet<&str> = problem.cases.iter().map(|case| &*case.name).collect();
            let named = |name: &str| format!("case {name} of {}", problem.id);
            let gone = old_cases
                .iter()
                .map(|case| &*case.case)
                .filter(|name| !new_names.contains(name) && self.selection.wants_case(name));
            changes.gone.extend(gone.map(named));
            changes.added.extend(
                problem
                    .cases
                    .iter()
                    .map(|case| &*case.name)
                    .filter(|name| !old_names.contains(name))
                    .map(named),
            );
        }
        if plan.is_whole_project && !plan.report.partial {
            let is_lost = |old: &&SolutionReport| {
                plan.problems
                    .iter()
                    .all(|problem| problem.id != old.problem)
            };
            changes.gone.extend(
                self.report
                    .solutions
                    .iter()
                    .filter(is_lost)
                    .map(|old| old.solution.clone()),
            );
        }
        changes
    }

    pub fn compare_results(&self, crew: &mut Crew, lineup: &Lineup, changes: &mut Changes) {
        for entrant in &lineup.entrants {
            let now = &entrant.report;
            let Some(old) = self
                .report
                .solutions_of(&now.problem)
                .find(|old| old.solution == now.solution)
            else {
                continue;
            };
            let earlier: HashMap<&str, &CaseReport> =
                old.cases().iter().map(|case| (&*case.case, case)).collect();
            let [was_wrong, is_wrong] = [old, now].map(|own| {
                own.surprises()
                    .map(|case| &*case.case)
                    .collect::<HashSet<&str>>()
            });
            match (old.verdict == Verdict::Ce, now.verdict == Verdict::Ce) {
                (false, true) => changes.newly_failing.push(format!("{}: CE", now.solution)),
                (true, false) => changes
                    .fixed
                    .push(format!("{} compiles again", now.solution)),
                _ => {}
            }
            for case in now
                .cases()
                .iter()
                .filter(|case| case.verdict != Verdict::Skip)
            {
                match (
                    was_wrong.contains(&*case.case),
                    is_wrong.contains(&*case.case),
                ) {
                    (false, true) => changes.newly_failing.push(format!(
                        "{} on {}: {}",
                        now.solution, case.case, case.verdict
                    )),
                    (true, false) => changes
                        .fixed
                        .push(format!("{} on {}", now.solution, case.case)),
                    _ => {}
                }
            }
            let passes_all = |own: &SolutionReport| {
                !own.cases().is_empty()
                    && own.cases().iter().all(|case| case.verdict == Verdict::Ac)
            };
            let must_fail = now
                .expectation
                .rules
                .iter()
                .any(|rule| !rule.required.is_empty());
            let saw_all = earlier.len() <= now.cases().len();
            if must_fail && saw_all && passes_all(now) && old.ok {
                changes
                    .newly_failing
                    .push(format!("{} no longer fails as it should", now.solution));
            } else if must_fail
                && passes_all(old)
                && !old.ok
                && is_wrong.is_empty()
                && now.cases().iter().any(|case| case.verdict.is_failure())
            {
                changes
                    .fixed
                    .push(format!("{} fails as it should again", now.solution));
            }
            changes
                .slower
                .extend(slowdown(crew, &lineup.jury, entrant, &earlier));
        }
    }
}

fn why_unfit(report: &Report, selection: &Selection) -> Option<String> {
    let solutions = &report.solutions;
    if report.shard.is_some() || solutions.iter().any(|own| own.search.is_some()) {
        return Some("a baseline is the report of a whole `judge run`, or of merged shards".into());
    }
    if report.interrupted {
        return Some("its run was interrupted".into());
    }
    if let Some(fault) = report.errors.first() {
        return Some(format!("its run failed: {fault}"));
    }
    if solutions.is_empty() {
        return Some("its run judged nothing".into());
    }
    if report.has_jury_fault() {
        return Some("a checker, interactor or reference failed in its run (JE)".into());
    }
    if report.partial && selection.case_globs.is_empty() {
        return Some("its run was limited by --case, and this one is not".into());
    }
    let is_unfinished =
        |own: &&SolutionReport| own.verdict == Verdict::Skip || own.first_unjudged_case().is_some();
    let unfinished = &solutions.iter().find(is_unfinished)?.solution;
    Some(format!(
        "its run stopped before {unfinished} was fully judged; leave out --fail-fast"
    ))
}

/// A slow run counts only if a second one is slow too.
fn slowdown(
    crew: &mut Crew,
    jury: &Jury,
    entrant: &Entrant,
    earlier: &HashMap<&str, &CaseReport>,
) -> Option<String> {
    let before = earlier
        .values()
        .filter_map(|case| case.cpu_ms)
        .reduce(f64::max)?;
    let is_slow = |ms: f64| ms >= before * SLOWER_FACTOR && ms >= before + SLOWER_MS;
    // A new case may be harder, and an expected time-out only measures the limit.
    let is_comparable = |case: &&CaseReport| {
        case.verdict != Verdict::Tle
            && earlier
                .get(&*case.case)
                .is_some_and(|old| old.cpu_ms.is_some())
    };
    let timed = entrant
        .report
        .cases()
        .iter()
        .filter(is_comparable)
        .filter_map(|case| Some((case.cpu_ms?, &case.case)));
    let (first, name) = timed
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|&(ms, _)| is_slow(ms))?;

    let worker = crew.pool.worker();
    let trial = jury
        .prepare_case(
            worker,
            jury.problem.cases.iter().find(|case| case.name == *name)?,
        )
        .ok()?;
    let again = jury
        .judge(
            worker,
            &jury.contestant(entrant.program.as_ref()?, jury.problem.limits),
            &trial,
            false,
        )
        .ok()?;
    let now = first.min(millis(again.usage?.cpu));
    let [now_shown, before] =
        [now, before].map(|ms| show_duration(Duration::from_secs_f64(ms.max(0.0) / 1000.0)));
    is_slow(now).then(|| {
        format!(
            "{} takes {now_shown} on {name}; its slowest case took {before}",
            entrant.report.solution
        )
    })
}
