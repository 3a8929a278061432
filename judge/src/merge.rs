//! Joins the results of shards into that of one whole run.

use std::path::PathBuf;

use crate::diagnostics::Diagnostic;
use crate::error::{Error, Result};
use crate::model::{
    CaseResult, Changes, Coverage, RunResult, Runs, Score, SearchResult, Shard, ShardInfo,
    SolutionResult, Status, show_duration,
};

/// The result of a shard, and the file that it was read from.
pub struct Part {
    path: PathBuf,
    info: ShardInfo,
    result: RunResult,
}

/// What is wrong with a part. `other` names the file that it is held against.
#[derive(Debug, thiserror::Error)]
enum MergeError {
    #[error("this is not a shard: it was not made with --shard")]
    NotShard,
    #[error("this is not a shard: its run failed: {0}")]
    FailedRun(Diagnostic),
    #[error("this is one of {own} shards, but {other} is one of {others}")]
    OtherCount {
        own: u64,
        other: PathBuf,
        others: u64,
    },
    #[error(
        "this shard comes from different cases, solutions or settings than {0}; the files in the folder of a script count too"
    )]
    OtherIdentity(PathBuf),
    #[error("shard {} of {} is repeated: {other} has it too", shard.part, shard.of)]
    Repeated { shard: Shard, other: PathBuf },
    #[error(
        "this shard judged other solutions than the first; was it interrupted, or is a compiler missing there?"
    )]
    OtherSolutions,
    #[error(
        "this shard judged `{problem}` with a time limit of {own}, but {other} with {others}; give every shard the same --time-limit"
    )]
    OtherTimeLimit {
        problem: String,
        own: String,
        other: PathBuf,
        others: String,
    },
    #[error(
        "this shard stopped before it judged {solution} on {case}; run it again without --fail-fast"
    )]
    Unfinished { solution: String, case: String },
}

impl Part {
    pub fn new(path: PathBuf, mut result: RunResult) -> Result<Part> {
        match (result.shard.take(), result.diagnostics.errors().first()) {
            (Some(info), _) => Ok(Part { path, info, result }),
            (None, Some(error)) => Err(Error::at(path, MergeError::FailedRun(error.clone()))),
            (None, None) => Err(Error::at(path, MergeError::NotShard)),
        }
    }

    /// Checks that the two are different parts of one run.
    fn check_against(&self, earlier: &Part) -> Result<(), MergeError> {
        let (shard, other) = (self.info.shard, earlier.path.clone());
        if shard.of != earlier.info.shard.of {
            Err(MergeError::OtherCount {
                own: shard.of,
                other,
                others: earlier.info.shard.of,
            })
        } else if self.info.identity != earlier.info.identity {
            Err(MergeError::OtherIdentity(other))
        } else if shard == earlier.info.shard {
            Err(MergeError::Repeated { shard, other })
        } else {
            Ok(())
        }
    }

    /// Shards of the same files can still differ in what each found out on its own machine.
    fn check_agreement(&self, first: &Part) -> Result<(), MergeError> {
        if self.solution_names() != first.solution_names() {
            return Err(MergeError::OtherSolutions);
        }
        for (own, other) in self.result.problems.iter().zip(&first.result.problems) {
            if own.time_limit != other.time_limit {
                return Err(MergeError::OtherTimeLimit {
                    problem: own.id.clone(),
                    own: show_duration(own.time_limit),
                    other: first.path.clone(),
                    others: show_duration(other.time_limit),
                });
            }
        }
        Ok(())
    }

    fn solution_names(&self) -> Vec<(&str, Vec<&str>)> {
        let mut names = Vec::new();
        for problem in &self.result.problems {
            names.push((
                &*problem.id,
                problem
                    .solutions
                    .iter()
                    .map(|solution| &*solution.name)
                    .collect(),
            ));
        }
        names
    }
}

pub fn merge(mut parts: Vec<Part>) -> Result<RunResult> {
    check_complete(&parts)?;
    parts.sort_by_key(|part| part.info.shard.part);
    let Some((first, others)) = parts.split_first() else {
        return Err(Error::new("there is no report to merge"));
    };
    for part in others {
        part.check_agreement(first)
            .map_err(|error| Error::at(&part.path, error))?;
    }
    let whole = join(&parts);
    if whole.status() == Status::Passed {
        check_all_judged(&whole, &parts)?;
    }
    Ok(whole)
}

/// Checks that these are exactly the parts of one run.
fn check_complete(parts: &[Part]) -> Result<()> {
    for (index, part) in parts.iter().enumerate() {
        for earlier in &parts[..index] {
            part.check_against(earlier)
                .map_err(|error| Error::at(&part.path, error))?;
        }
    }
    let of = parts.first().map_or(0, |part| part.info.shard.of);
    let missing =
        (1..=of).filter(|&wanted| parts.iter().all(|part| part.info.shard.part != wanted));
    let missing: Vec<String> = missing
        .take(20)
        .map(|part| format!("{part}/{of}"))
        .collect();
    if missing.is_empty() {
        Ok(())
    } else {
        Err(Error::new(format!(
            "shards are missing: {}",
            missing.join(", ")
        )))
    }
}

/// With `--fail-fast`, a shard may stop at a failure that the whole run expects.
fn check_all_judged(whole: &RunResult, parts: &[Part]) -> Result<()> {
    for (index, problem) in whole.problems.iter().enumerate() {
        for solution in &problem.solutions {
            let Some(position) = solution.first_unjudged_case() else {
                continue;
            };
            let part = &parts[(first_part(parts, index) + position) % parts.len()];
            let case = solution.cases()[position].name.to_string();
            return Err(Error::at(
                &part.path,
                MergeError::Unfinished {
                    solution: solution.name.clone(),
                    case,
                },
            ));
        }
    }
    Ok(())
}

/// The index of the part that holds the first case of a problem.
fn first_part(parts: &[Part], problem: usize) -> usize {
    let part = parts[0].info.first_parts.get(problem).copied().unwrap_or(1);
    (part.saturating_sub(1) % parts.len() as u64) as usize
}

/// The parts are in order, and have the same problems and solutions.
fn join(parts: &[Part]) -> RunResult {
    let mut whole = parts[0].result.clone();
    for part in &parts[1..] {
        whole.is_interrupted |= part.result.is_interrupted;
        whole.diagnostics.append(part.result.diagnostics.clone());
        if let Some(changes) = &part.result.baseline {
            join_changes(whole.baseline.get_or_insert_default(), changes);
        }
    }
    for (problem_index, problem) in whole.problems.iter_mut().enumerate() {
        if problem.coverage.is_some() {
            problem.coverage = Some(Coverage::Merged {
                shards: parts.len(),
                scope: parts[0].info.scope.clone(),
            });
        }
        for (index, solution) in problem.solutions.iter_mut().enumerate() {
            let mut own: Vec<&SolutionResult> = parts
                .iter()
                .map(|part| &part.result.problems[problem_index].solutions[index])
                .collect();
            own.rotate_left(first_part(parts, problem_index));
            join_solution(solution, &own);
            solution.has_every_case = !whole.is_partial;
        }
    }
    whole.review_scores();
    if let Some(changes) = &mut whole.baseline {
        // A shard that knew a score has named its change already.
        join_changes(changes, &Changes::default());
    }
    whole
}

/// `parts` start with the one that holds the first case.
fn join_solution(whole: &mut SolutionResult, parts: &[&SolutionResult]) {
    whole.compile_errors = parts.iter().find_map(|part| part.compile_errors.clone());
    whole.runs = match whole.runs {
        Runs::Cases(_) => Runs::Cases(interleave(parts)),
        Runs::Search(_) => Runs::Search(join_searches(parts).into()),
    };
    whole.skip_needless_cases();
    whole.score = join_scores(whole, parts);
}

fn join_scores(whole: &SolutionResult, parts: &[&SolutionResult]) -> Option<Score> {
    let first = parts.first()?.score.as_ref()?;
    let scoring = &first.scoring;
    let score = if whole.compile_errors.is_some() {
        Score::of_compile_error(scoring)
    } else if scoring.needs_grader() {
        // That part ran all the cases, and the grader.
        first.clone()
    } else {
        Score::of_cases(scoring, whole.cases(), &mut |_, _| None)
    };
    Some(Score {
        in_baseline: first.in_baseline,
        ..score
    })
}

/// The parts took the cases in turn, and so they give them back.
fn interleave(parts: &[&SolutionResult]) -> Vec<CaseResult> {
    let rounds = parts
        .iter()
        .map(|part| part.cases().len())
        .max()
        .unwrap_or(0);
    let mut cases: Vec<CaseResult> = Vec::new();
    for round in 0..rounds {
        cases.extend(
            parts
                .iter()
                .filter_map(|part| part.cases().get(round).cloned()),
        );
    }
    cases
}

fn join_searches(parts: &[&SolutionResult]) -> SearchResult {
    let searches = || parts.iter().filter_map(|part| part.search());
    SearchResult {
        inputs_run: searches().fold(0, |sum, search| search.inputs_run.saturating_add(sum)),
        counterexample: searches()
            .filter_map(|search| search.counterexample.clone())
            .min_by_key(|found| found.position),
        slowest: searches()
            .filter_map(|search| search.slowest.clone())
            .max_by_key(|slowest| slowest.cpu),
        peak_memory: searches()
            .map(|search| search.peak_memory)
            .max()
            .unwrap_or_default(),
    }
}

fn join_changes(whole: &mut Changes, part: &Changes) {
    for (list, more) in [
        (&mut whole.newly_failing, &part.newly_failing),
        (&mut whole.fixed, &part.fixed),
        (&mut whole.added, &part.added),
        (&mut whole.gone, &part.gone),
        (&mut whole.slower, &part.slower),
        (&mut whole.worse, &part.worse),
    ] {
        list.extend_from_slice(more);
        list.sort_by_cached_key(ToString::to_string);
        list.dedup_by_key(|change| change.to_string());
    }
}
