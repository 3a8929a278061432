//! From a JSON report, of this release or an earlier one, back to a result.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use super::SCHEMA;
use super::form::*;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::*;

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("this is not a report from --json: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("this report has schema {0}, and this judge reads schema {SCHEMA}")]
    OtherSchema(u32),
}

pub fn read(text: impl Read) -> Result<RunResult, ReportError> {
    let report: JsonReport = serde_json::from_reader(text)?;
    if report.schema != SCHEMA {
        return Err(ReportError::OtherSchema(report.schema));
    }
    let has_every_case = !report.partial && report.shard.is_none();
    let scorings: HashMap<String, Arc<Scoring>> = report
        .problems
        .iter()
        .filter_map(|problem| Some((problem.id.clone(), problem.scoring.clone()?)))
        .collect();
    let mut problems: Vec<ProblemResult> = report.problems.into_iter().map(problem).collect();
    for module in report.modules {
        problem_named(&mut problems, &module.problem)
            .modules
            .push(module.path);
    }
    for mut own in report.solutions {
        let problem = problem_named(&mut problems, &own.problem);
        problem.solutions.push(SolutionResult {
            has_every_case,
            score: own.score.take().zip(scorings.get(&own.problem)).map(score),
            ..solution(own)
        });
    }
    let mut diagnostics = Diagnostics::default();
    for error in report.errors {
        diagnostics.error(diagnostic(error));
    }
    for skipped in report.skipped {
        diagnostics.skip(diagnostic(skipped));
    }
    diagnostics.warn_all(report.warnings.into_iter().map(diagnostic));
    Ok(RunResult {
        problems,
        diagnostics,
        is_interrupted: report.interrupted,
        is_partial: report.partial,
        shard: report.shard.map(shard),
        baseline: report.baseline.map(changes),
        ..RunResult::default()
    })
}

fn problem_named<'a>(problems: &'a mut Vec<ProblemResult>, id: &str) -> &'a mut ProblemResult {
    let index = problems
        .iter()
        .position(|problem| problem.id == id)
        .unwrap_or_else(|| {
            problems.push(ProblemResult {
                id: id.into(),
                ..ProblemResult::default()
            });
            problems.len() - 1
        });
    &mut problems[index]
}

fn duration(milliseconds: f64) -> Duration {
    Duration::from_micros((milliseconds * 1000.0).round() as u64)
}

fn diagnostic(stored: JsonDiagnostic) -> Diagnostic {
    Diagnostic {
        path: stored.path,
        line: stored.line,
        message: stored.message,
    }
}

fn shard(stored: JsonShard) -> ShardInfo {
    ShardInfo {
        shard: Shard {
            part: stored.part,
            of: stored.of,
        },
        identity: stored.inputs,
        first_parts: stored.first_parts,
        scope: stored.scope,
    }
}

fn changes(stored: JsonChanges) -> Changes {
    let list = |texts: Vec<String>| texts.into_iter().map(Change::Stored).collect();
    Changes {
        newly_failing: list(stored.newly_failing),
        fixed: list(stored.fixed),
        added: list(stored.added),
        gone: list(stored.gone),
        slower: list(stored.slower),
        worse: list(stored.worse),
    }
}

fn problem(problem: JsonProblem) -> ProblemResult {
    ProblemResult {
        id: problem.id,
        title: problem.title,
        time_limit: duration(problem.time_limit_ms),
        memory_limit: Size::from_kib(problem.memory_limit_kib),
        time_limit_source: problem.time_limit_source.map(TimeLimitSource::Stored),
        coverage: problem.coverage.map(Coverage::Stored),
        seed: problem.seed,
        unreached: problem
            .unreached
            .map(|all| all.into_iter().map(unreached).collect()),
        ..ProblemResult::default()
    }
}

fn unreached(stored: JsonUnreached) -> UnreachedBound {
    UnreachedBound {
        name: stored.name,
        side: stored.side,
        bound: stored.bound.map(|own| own.to_string()).unwrap_or_default(),
        nearest: stored.nearest.map(|own| own.to_string()),
    }
}

fn solution(solution: JsonSolution) -> SolutionResult {
    let runs = match solution.search {
        Some(own) => Runs::Search(search(own).into()),
        None => Runs::Cases(
            solution
                .cases
                .into_iter()
                .flatten()
                .map(|own| case(own, &solution.expectation))
                .collect(),
        ),
    };
    SolutionResult {
        name: solution.solution,
        expectation: solution.expectation,
        runs_all_cases: solution.skips_nothing,
        has_every_case: true,
        command: solution.command,
        compile_errors: (solution.verdict == Verdict::Ce).then_some(solution.message),
        compile_warnings: solution.compile_warnings,
        runs,
        score: None,
        audit: None,
    }
}

fn score((stored, scoring): (JsonScore, &Arc<Scoring>)) -> Score {
    let top = JsonGroup {
        group: String::new(),
        verdict: stored.groups_verdict.unwrap_or(Verdict::Skip),
        score: stored.score,
        max_score: stored.max_score,
        unmet_requirement: None,
    };
    let group = |own: JsonGroup| {
        let verdict = own.verdict;
        let score = GroupScore {
            outcome: own.score.map(|points| GroupOutcome { verdict, points }),
            unmet_requirement: own.unmet_requirement,
        };
        (own.group, score)
    };
    Score {
        scoring: scoring.clone(),
        groups: stored.groups.into_iter().chain([top]).map(group).collect(),
        in_baseline: stored.baseline_score,
    }
}

fn case(case: JsonCase, expectation: &Expectation) -> CaseResult {
    // Release 0.1 kept only the message that it showed.
    let in_shown_message = || {
        expectation
            .messages()
            .filter(|text| case.message.contains(text))
            .map(String::from)
            .collect()
    };
    let messages_found = case.messages_found.unwrap_or_else(in_shown_message).into();
    let usage = case.cpu_ms.map(|cpu_ms| Usage {
        cpu: duration(cpu_ms),
        wall: duration(case.wall_ms.unwrap_or_default()),
        memory: Size::from_kib(case.memory_kib.unwrap_or_default()),
    });
    let detail = case.detail.map(|own| detail(*own).into());
    let judgement = Judgement {
        verdict: case.verdict,
        reason: Reason::Said(case.message),
        usage,
        detail,
    };
    CaseResult {
        name: case.case,
        judgement,
        messages_found,
        points: case.points,
        is_reused: case.reused,
        is_partial: case.partial,
    }
}

fn detail(detail: JsonDetail) -> Detail {
    let mut evidence = detail.evidence_items;
    if evidence.is_empty() && !detail.evidence.is_empty() {
        evidence.push(Evidence::Stored(detail.evidence));
    }
    Detail {
        input: detail.input,
        output: detail.output,
        answer: detail.answer,
        is_whole: detail.is_whole,
        evidence,
        stderr: detail.stderr,
        replay: detail.replay,
    }
}

fn search(search: JsonSearch) -> SearchResult {
    SearchResult {
        inputs_run: search.inputs_run,
        counterexample: search.counterexample.map(counterexample),
        slowest: search.slowest.map(|slowest| SlowestInput {
            excerpt: slowest.input,
            cpu: duration(slowest.cpu_ms),
        }),
        peak_memory: Size::from_kib(search.memory_kib),
    }
}

fn counterexample(found: JsonCounterexample) -> Counterexample {
    let detail = Some(detail(found.detail).into());
    Counterexample {
        input: found.input.into_bytes(),
        judgement: Judgement {
            verdict: found.verdict,
            reason: Reason::Said(found.message),
            usage: None,
            detail,
        },
        position: found.position,
        notes: found
            .notes
            .into_iter()
            .map(CounterexampleNote::Stored)
            .collect(),
    }
}
