//! The figures and sentences that sum up a solution, a problem and a run.

use super::audit::{audit_summary, counts, unreached_bound};
use super::coverage::{gaps, remarks_on_passes};
use super::failure::Failure;
use super::scores::{remarks_on_scores, score_phrase};
use crate::model::{
    Coverage, ProblemResult, RunResult, SolutionResult, Status, Verdict, show_duration,
};
use crate::text::{count, grouped};

/// A solution's cases passed, worst time and worst memory.
pub fn figures(solution: &SolutionResult) -> [String; 3] {
    let passed = if solution.compile_errors.is_some() {
        "-".into()
    } else if let Some(search) = solution.search() {
        count(search.inputs_run, "input")
    } else {
        let passed = solution
            .cases()
            .iter()
            .filter(|case| case.verdict() == Verdict::Ac)
            .count();
        format!("{passed}/{}", solution.cases().len())
    };
    let time = solution.worst_cpu().map_or("-".into(), show_duration);
    let memory = solution
        .worst_memory()
        .map_or("-".into(), |memory| memory.to_string());
    [passed, time, memory]
}

pub fn limits(problem: &ProblemResult) -> String {
    format!(
        "{}, {}",
        show_duration(problem.time_limit),
        problem.memory_limit
    )
}

/// What else a reader should know about a problem, a sentence at a time.
pub fn remarks(problem: &ProblemResult) -> Vec<String> {
    let mut remarks: Vec<String> = Vec::new();
    if let Some(source) = &problem.time_limit_source {
        let mut remark = format!("time limit from {source}");
        let accepted = problem
            .solutions
            .iter()
            .filter(|solution| solution.expectation.must_pass());
        if let Some(slowest) = accepted.filter_map(SolutionResult::worst_cpu).max() {
            let percent = 100.0 * slowest.as_secs_f64() / problem.time_limit.as_secs_f64();
            remark += &format!(
                "; the slowest accepted solution in this run took {}, {percent:.0}% of it",
                show_duration(slowest)
            );
        }
        remarks.push(remark);
    }
    remarks.extend(
        problem
            .scoring()
            .into_iter()
            .flat_map(|own| remarks_on_scores(own)),
    );
    match &problem.coverage {
        Some(Coverage::Random(coverage)) => {
            let mut sentences = coverage.sentences();
            sentences[0].insert_str(0, "ran ");
            remarks.extend(sentences);
        }
        Some(coverage) => remarks.push(format!("ran {coverage}")),
        None => {}
    }
    remarks.extend(remarks_on_passes(problem));
    let audits = problem
        .solutions
        .iter()
        .filter_map(|own| own.audit.as_deref());
    remarks.extend(audits.map(counts));
    remarks.extend(problem.unreached.iter().flatten().map(unreached_bound));
    remarks
}

pub fn status_word(status: Status) -> &'static str {
    match status {
        Status::Passed => "PASSED",
        Status::Failed => "FAILED",
        Status::Error => "ERROR",
        Status::Interrupted => "INTERRUPTED",
    }
}

/// The last line of a run, after its status.
pub fn summary(result: &RunResult) -> String {
    let mut parts = vec![audit_summary(result).unwrap_or_else(|| solutions_and_gaps(result))];
    parts.extend(scores_summary(result));
    let mut add = |number: usize, what: &str| {
        if number > 0 {
            parts.push(format!("{number} {what}"));
        }
    };
    let errors = result.diagnostics.errors().len();
    add(
        errors,
        if errors == 1 {
            "error in the set-up"
        } else {
            "errors in the set-up"
        },
    );
    add(result.diagnostics.skipped().len(), "skipped");
    if let Some(changes) = &result.baseline {
        add(changes.gone.len(), "gone since the baseline");
        add(changes.slower.len(), "slower than the baseline");
        add(changes.worse.len(), "scoring worse than in the baseline");
    }
    if let Some(info) = &result.shard {
        parts.push(format!("shard {} of {}", info.shard.part, info.shard.of));
    }
    if result.status() == Status::Passed {
        parts.extend(result.problems.iter().flat_map(gaps));
    }
    parts.join("; ")
}

/// A lone solution's score, or that some scores could not be checked.
fn scores_summary(result: &RunResult) -> Option<String> {
    let scores = || result.solutions().filter_map(|own| own.score.as_ref());
    if scores().any(|score| score.points().is_none()) {
        let is_passed = result.status() == Status::Passed;
        return is_passed.then(|| "scores were not checked, since not all cases ran".into());
    }
    score_phrase(scores().next()?).filter(|_| result.solutions().count() == 1)
}

fn solutions_and_gaps(result: &RunResult) -> String {
    let solutions = solutions_summary(result);
    match result.solutions().map(|own| own.gaps().len() as u64).sum() {
        0 => solutions,
        gaps => format!("{solutions}; {} in the cases", count(gaps, "gap")),
    }
}

fn solutions_summary(result: &RunResult) -> String {
    let total = result.solutions().count() as u64;
    let failed = result.solutions().filter_map(Failure::first_of).count() as u64;
    let solutions = count(total, "solution");
    let runs = count(
        result
            .solutions()
            .fold(0, |sum, solution| solution.run_count().saturating_add(sum)),
        "run",
    );
    if total == 0 {
        "nothing was judged".into()
    } else if failed == 0 && result.status() == Status::Passed {
        format!("{solutions} did as expected in {runs}")
    } else if failed == 0 {
        format!("{solutions} judged in {runs}")
    } else if total == 1 {
        format!("1 solution did not do as expected in {runs}")
    } else {
        format!(
            "{} of {solutions} did not do as expected in {runs}",
            grouped(failed)
        )
    }
}
