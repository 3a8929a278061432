//! From a result to the JSON report.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};

use super::SCHEMA;
use super::form::*;
use crate::diagnostics::Diagnostic;
use crate::model::*;
use crate::report::evidence::Section;
use crate::report::failure::{expected, solution_message};

pub fn write(result: &RunResult, out: &mut dyn Write) -> io::Result<()> {
    let mut report = JsonReport {
        schema: SCHEMA,
        ok: result.status() == Status::Passed,
        interrupted: result.is_interrupted,
        partial: result.is_partial,
        errors: diagnostics(result.diagnostics.errors()),
        warnings: diagnostics(result.diagnostics.warnings()),
        skipped: diagnostics(result.diagnostics.skipped()),
        modules: Vec::new(),
        problems: result.problems.iter().map(problem).collect(),
        solutions: Vec::new(),
        shard: result.shard.as_ref().map(shard),
        baseline: result.baseline.as_ref().map(changes),
    };
    for ProblemResult {
        id,
        modules,
        solutions,
        ..
    } in &result.problems
    {
        report.modules.extend(modules.iter().map(|path| JsonModule {
            problem: id.clone(),
            path: path.clone(),
        }));
        report
            .solutions
            .extend(solutions.iter().map(|own| solution(id, own)));
    }
    serde_json::to_writer(&mut *out, &report)?;
    writeln!(out)
}

/// The part of a detail that the HTML page shows.
pub fn detail_json(own: &Detail) -> Value {
    json!(JsonDetail {
        evidence_items: Vec::new(),
        ..detail(own)
    })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn texts(all: &[impl ToString]) -> Vec<String> {
    all.iter().map(ToString::to_string).collect()
}

fn diagnostics(all: &BTreeSet<Diagnostic>) -> Vec<JsonDiagnostic> {
    let diagnostic = |own: &Diagnostic| JsonDiagnostic {
        path: own.path.clone(),
        line: own.line,
        message: own.message.clone(),
    };
    all.iter().map(diagnostic).collect()
}

fn shard(info: &ShardInfo) -> JsonShard {
    JsonShard {
        part: info.shard.part,
        of: info.shard.of,
        inputs: info.identity.clone(),
        first_parts: info.first_parts.clone(),
        scope: info.scope.clone(),
    }
}

fn changes(changes: &Changes) -> JsonChanges {
    JsonChanges {
        newly_failing: texts(&changes.newly_failing),
        fixed: texts(&changes.fixed),
        added: texts(&changes.added),
        gone: texts(&changes.gone),
        slower: texts(&changes.slower),
        worse: texts(&changes.worse),
    }
}

fn problem(problem: &ProblemResult) -> JsonProblem {
    JsonProblem {
        id: problem.id.clone(),
        title: problem.title.clone(),
        time_limit_ms: milliseconds(problem.time_limit),
        memory_limit_kib: problem.memory_limit.kib(),
        time_limit_source: problem.time_limit_source.as_ref().map(ToString::to_string),
        coverage: problem.coverage.as_ref().map(ToString::to_string),
        seed: problem.seed,
        inputs: match &problem.coverage {
            Some(Coverage::Random(coverage)) => Some(inputs(coverage)),
            _ => None,
        },
        scoring: problem.scoring().cloned(),
        unreached: problem
            .unreached
            .as_ref()
            .map(|all| all.iter().map(unreached).collect()),
    }
}

fn unreached(own: &UnreachedBound) -> JsonUnreached {
    JsonUnreached {
        name: own.name.clone(),
        side: own.side,
        bound: own.bound.parse().ok(),
        nearest: own.nearest.as_ref().and_then(|text| text.parse().ok()),
    }
}

fn inputs(coverage: &RandomCoverage) -> JsonInputs {
    JsonInputs {
        run: coverage.runs,
        different: coverage.different,
        ruled_out: coverage.ruled_out,
        checked: coverage.checked.as_ref().map(input_group),
        only_run: coverage.only_run.as_ref().map(input_group),
        full_size: coverage.fullness.map(|most| most == Fullness::AtBounds),
    }
}

fn input_group(group: &InputGroup) -> JsonInputGroup {
    JsonInputGroup {
        inputs: group.inputs,
        largest: match &group.largest {
            InputSize::Named(values) => values.iter().cloned().collect(),
            InputSize::Bytes(bytes) => [("bytes".into(), *bytes as i64)].into(),
            InputSize::Generated(size) => [("SIZE".into(), *size as i64)].into(),
        },
    }
}

fn solution(problem: &str, solution: &SolutionResult) -> JsonSolution {
    let grade = solution.grade();
    let cases = match &solution.runs {
        Runs::Cases(cases) => Some(
            cases
                .iter()
                .map(|own| case(own, &solution.expectation))
                .collect(),
        ),
        Runs::Search(_) => None,
    };
    JsonSolution {
        problem: problem.into(),
        solution: solution.name.clone(),
        verdict: grade.verdict,
        expected: expected(solution),
        ok: grade.is_ok,
        message: solution_message(solution),
        compile_warnings: solution.compile_warnings.clone(),
        expectation: solution.expectation.clone(),
        skips_nothing: solution.runs_all_cases,
        command: solution.command.clone(),
        cases,
        search: solution.search().map(search),
        score: solution.score.as_ref().map(|own| score(solution, own)),
        audit: solution.audit.as_deref().map(audit),
    }
}

fn audit(audit: &AuditResult) -> JsonAudit {
    let changed_line = |own: &ChangedLine| JsonChangedLine {
        line: own.line,
        change: own.what.clone(),
        original: own.original.clone(),
        mutated: own.mutated.clone(),
    };
    let gap = |gap: &Gap| JsonGap {
        change: changed_line(&gap.change),
        input: String::from_utf8_lossy(&gap.proof.input).into(),
        verdict: gap.proof.judgement.verdict,
        message: gap.proof.judgement.reason.to_string(),
        notes: texts(&gap.proof.notes),
    };
    JsonAudit {
        mutated_file: audit.file.clone(),
        mutants_run: audit.mutants_run(),
        mutants_caught: audit.caught,
        mutants_slow: audit.slow,
        mutants_dropped: audit.dropped,
        mutants_untried: audit.untried,
        gaps: audit.gaps_by_line().into_iter().map(gap).collect(),
        survivors: audit.survivors.iter().map(changed_line).collect(),
        survivors_inputs: audit.inputs_tried,
        survivors_harmless: audit.is_exhaustive,
    }
}

fn score(solution: &SolutionResult, score: &Score) -> JsonScore {
    let losses = solution.first_losses();
    let group = |group: &Group| {
        let outcome = score.outcome_of(&group.name);
        let own = score.groups.get(&group.name);
        let lost_at = losses.get(&*group.name).map(|case| case.verdict());
        JsonGroup {
            group: group.name.clone(),
            verdict: outcome
                .map(|outcome| outcome.verdict)
                .or(lost_at.filter(|verdict| verdict.is_failure()))
                .unwrap_or(Verdict::Skip),
            score: outcome.map(|outcome| outcome.points.rounded()),
            max_score: group.max_score.map(Points::rounded),
            unmet_requirement: own.and_then(|own| own.unmet_requirement.clone()),
        }
    };
    JsonScore {
        score: score.points().map(Points::rounded),
        max_score: score.scoring.top.max_score.map(Points::rounded),
        groups_verdict: score.outcome_of("").map(|outcome| outcome.verdict),
        groups: score
            .scoring
            .shown_groups()
            .into_iter()
            .map(group)
            .collect(),
        baseline_score: score.in_baseline,
    }
}

fn case(case: &CaseResult, expectation: &Expectation) -> JsonCase {
    let Judgement {
        verdict,
        reason,
        usage,
        ..
    } = &case.judgement;
    let expects_messages = expectation.messages().next().is_some();
    JsonCase {
        case: case.name.clone(),
        verdict: *verdict,
        cpu_ms: usage.map(|usage| milliseconds(usage.cpu)),
        wall_ms: usage.map(|usage| milliseconds(usage.wall)),
        memory_kib: usage.map(|usage| usage.memory.kib()),
        message: reason.to_string(),
        messages_found: expects_messages.then(|| case.messages_found.to_vec()),
        points: case.points,
        reused: case.is_reused,
        partial: case.is_partial,
        detail: case
            .judgement
            .detail
            .as_deref()
            .map(|own| detail(own).into()),
    }
}

fn detail(detail: &Detail) -> JsonDetail {
    let text = |evidence: &Evidence| match evidence {
        Evidence::Stored(text) => text.clone(),
        _ => Section::of(evidence).text(),
    };
    JsonDetail {
        input: detail.input.clone(),
        output: detail.output.clone(),
        answer: detail.answer.clone(),
        evidence: detail.evidence.iter().map(text).collect(),
        stderr: detail.stderr.clone(),
        replay: detail.replay.clone(),
        evidence_items: detail.evidence.clone(),
        is_whole: detail.is_whole,
    }
}

fn search(search: &SearchResult) -> JsonSearch {
    let slowest = |slowest: &SlowestInput| JsonSlowest {
        input: slowest.excerpt.clone(),
        cpu_ms: milliseconds(slowest.cpu),
    };
    JsonSearch {
        inputs_run: search.inputs_run,
        counterexample: search.counterexample.as_ref().map(counterexample),
        slowest: search.slowest.as_ref().map(slowest),
        memory_kib: search.peak_memory.kib(),
    }
}

fn counterexample(found: &Counterexample) -> JsonCounterexample {
    JsonCounterexample {
        input: String::from_utf8_lossy(&found.input).into(),
        verdict: found.judgement.verdict,
        message: found.judgement.reason.to_string(),
        position: found.position,
        detail: found
            .judgement
            .detail
            .as_deref()
            .map(detail)
            .unwrap_or_default(),
        notes: texts(&found.notes),
        summary: found.summary().map(ToString::to_string),
        file: found.file().map(String::from),
    }
}
