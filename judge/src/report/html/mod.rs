//! One self-contained page. The result travels as JSON, and the script puts it on the page as text.

use std::borrow::Cow;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::audit::gap_text;
use super::failure::{expected, solution_message};
use super::json::detail_json;
use super::scores::ScoreTable;
use super::summary::{figures, limits, remarks, status_word, summary};
use super::{PassDetails, ReportFormat};
use crate::model::{
    CaseResult, Detail, Judgement, ProblemResult, Reason, RunResult, SearchResult, SolutionResult,
    Usage, Verdict,
};
use crate::text::printable;

pub const FORMAT: ReportFormat = ReportFormat {
    name: "html",
    help: "Write a self-contained web page",
    extension: "html",
    first_bytes: "<!doctype html",
    passes: PassDetails::Shown,
    write,
};

/// The bytes spent on explanations.
const DETAIL_BUDGET: usize = 2_500_000;
const MAX_NOTICES: usize = 200;

/// A solution's line of the grid.
struct GridRow<'a> {
    problem: &'a str,
    solution: &'a SolutionResult,
    cells: Vec<GridCell<'a>>,
}

struct GridCell<'a> {
    case: Cow<'a, CaseResult>,
    priority: Priority,
}

/// The order in which cells get their explanations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Unexpected,
    ExpectedFailure,
    Pass,
}

fn write(result: &RunResult, out: &mut dyn Write) -> io::Result<()> {
    let mut rows: Vec<GridRow<'_>> = Vec::new();
    for problem in &result.problems {
        rows.extend(
            problem
                .solutions
                .iter()
                .map(|solution| GridRow::new(&problem.id, solution)),
        );
    }
    let mut solutions: Vec<Value> = rows.iter().map(GridRow::json).collect();
    add_explanations(&rows, &mut solutions);
    let data = json!({
        "status": status_word(result.status()),
        "summary": summary(result),
        "notices": notices(result),
        "problems": Value::from_iter(result.problems.iter().map(|problem| problem_json(problem, &rows))),
        "solutions": solutions,
    });
    write!(
        out,
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        data = embedded(&data)
    )
}

/// JSON that cannot end its `<script>` element or open a comment in it.
fn embedded(value: &Value) -> String {
    value
        .to_string()
        .replace('<', "\\u003c")
        .replace('>', "\\u003e")
        .replace('&', "\\u0026")
}

impl<'a> GridRow<'a> {
    fn new(problem: &'a str, solution: &'a SolutionResult) -> GridRow<'a> {
        let mut cells: Vec<GridCell<'a>> = Vec::new();
        for (case, is_unexpected) in solution.graded_cases() {
            cells.push(GridCell::new(Cow::Borrowed(case), is_unexpected));
        }
        if let Some(search) = solution.search() {
            cells.push(GridCell::new(
                Cow::Owned(search_as_case(solution, search)),
                search.counterexample.is_some(),
            ));
        }
        GridRow {
            problem,
            solution,
            cells,
        }
    }

    fn json(&self) -> Value {
        let solution = self.solution;
        let grade = solution.grade();
        // The message of a counterexample is in its cell.
        let mut message = if solution.counterexample().is_some() {
            String::new()
        } else {
            solution_message(solution)
        };
        for gap in solution.audit.iter().flat_map(|own| own.gaps_by_line()) {
            message += &format!("\n\n{}", gap_text(gap).trim_end());
        }
        let tenths_of_ms =
            |cell: &GridCell<'_>| Some((cell.case.cpu()?.as_secs_f64() * 1e4).round() / 10.0);
        json!({
            "problem": self.problem,
            "name": printable(&solution.name),
            "verdict": grade.verdict,
            "expected": expected(solution),
            "isUnexpected": grade.is_unexpected(),
            "message": printable(&message),
            "warnings": printable(&solution.compile_warnings),
            "figures": figures(solution),
            "codes": String::from_iter(self.cells.iter().map(GridCell::code)),
            "ms": Value::from_iter(self.cells.iter().map(tenths_of_ms)),
            "kib": Value::from_iter(self.cells.iter().map(|cell| cell.case.memory().map(|memory| memory.kib()))),
            "explanations": {},
        })
    }
}

impl<'a> GridCell<'a> {
    fn new(case: Cow<'a, CaseResult>, is_unexpected: bool) -> GridCell<'a> {
        let priority = match case.verdict() {
            _ if is_unexpected => Priority::Unexpected,
            Verdict::Ac => Priority::Pass,
            _ => Priority::ExpectedFailure,
        };
        GridCell { case, priority }
    }

    /// The first letter of its verdict, in lower case where that is unexpected.
    fn code(&self) -> String {
        let letter = &self.case.verdict().to_string()[..1];
        if self.priority == Priority::Unexpected {
            letter.to_lowercase()
        } else {
            letter.into()
        }
    }

    fn explanation(&self) -> Option<Value> {
        let message = self.case.judgement.reason.to_string();
        let detail = self.case.judgement.detail.as_deref().map(detail_json);
        (detail.is_some() || !message.is_empty())
            .then(|| json!({ "message": printable(&message), "detail": detail }))
    }
}

/// A search has one cell, as if it were a case.
fn search_as_case(solution: &SolutionResult, search: &SearchResult) -> CaseResult {
    let usage = solution.worst_cpu().map(|cpu| Usage {
        cpu,
        memory: search.peak_memory,
        ..Usage::default()
    });
    let mut judgement = Judgement {
        verdict: solution.verdict(),
        reason: Reason::None,
        usage,
        detail: None,
    };
    if let Some(found) = &search.counterexample {
        let mut sentences = vec![found.judgement.reason.to_string()];
        sentences.extend(found.notes.iter().map(ToString::to_string));
        judgement.reason = Reason::Said(sentences.join("; "));
        judgement.detail = found.judgement.detail.clone();
    } else if let Some(slowest) = &search.slowest {
        judgement.reason = Reason::Said("every input passed; this was the slowest".into());
        judgement.detail = Some(
            Detail {
                input: slowest.excerpt.clone(),
                ..Detail::default()
            }
            .into(),
        );
    }
    CaseResult::new("generated inputs".into(), judgement)
}

/// As many as the budget allows: by priority, and then from the first case on.
fn add_explanations(rows: &[GridRow<'_>], solutions: &mut [Value]) {
    let mut places: Vec<(Priority, usize, usize)> = Vec::new();
    for (row, GridRow { cells, .. }) in rows.iter().enumerate() {
        places.extend(
            cells
                .iter()
                .enumerate()
                .map(|(column, cell)| (cell.priority, column, row)),
        );
    }
    places.sort_unstable();
    let mut spent = 0;
    for (_, column, row) in places {
        let Some(explanation) = rows[row].cells[column].explanation() else {
            continue;
        };
        spent += embedded(&explanation).len() + 10;
        if spent > DETAIL_BUDGET {
            break;
        }
        solutions[row]["explanations"][column.to_string()] = explanation;
    }
}

fn problem_json(problem: &ProblemResult, rows: &[GridRow<'_>]) -> Value {
    let own_rows = rows.iter().filter(|row| row.problem == problem.id);
    let longest = own_rows
        .map(|row| &row.cells[..])
        .max_by_key(|cells| cells.len())
        .unwrap_or_default();
    json!({
        "id": problem.id,
        "title": problem.title,
        "limitMs": problem.time_limit.as_secs_f64() * 1000.0,
        "remarks": ([vec![limits(problem)], remarks(problem)].concat()),
        "scores": ScoreTable::of(problem),
        "cases": Value::from_iter(longest.iter().map(|cell| printable(&cell.case.name))),
    })
}

fn notices(result: &RunResult) -> Value {
    let diagnostics = &result.diagnostics;
    let mut notices: Vec<String> = Vec::new();
    for (kind, all) in [
        ("error", diagnostics.errors()),
        ("warning", diagnostics.warnings()),
        ("skipped", diagnostics.skipped()),
    ] {
        notices.extend(all.iter().map(|diagnostic| format!("{kind}: {diagnostic}")));
    }
    for (kind, entries) in result.baseline.iter().flat_map(|changes| changes.lists()) {
        notices.extend(entries.iter().map(|entry| format!("{kind}: {entry}")));
    }
    notices
        .iter()
        .take(MAX_NOTICES)
        .map(|notice| printable(notice))
        .collect()
}
