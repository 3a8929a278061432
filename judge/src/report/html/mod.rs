//! One self-contained page. The result travels as JSON, and the script puts it on the page as text.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Surprise, figures, limits, remarks, status, summary};
use crate::model::{CaseReport, Detail, Report, SolutionReport, Verdict};
use crate::text::printable;

/// The bytes spent on explanations: first on surprises, then on other failures, last on passes.
const DETAIL_BUDGET: usize = 2_500_000;
const MAX_NOTICES: usize = 200;

/// JSON that cannot end its `<script>` element or open a comment in it.
fn embedded(value: &Value) -> String {
    value
        .to_string()
        .replace('<', "\\u003c")
        .replace('>', "\\u003e")
        .replace('&', "\\u0026")
}

fn explanation(message: &str, detail: Option<&Detail>) -> Value {
    json!({ "message": printable(message), "detail": detail })
}

/// A search has one cell, as if it were a case.
fn cells(solution: &SolutionReport) -> Vec<CaseReport> {
    let Some(search) = &solution.search else {
        return Vec::new();
    };
    let mut cell = CaseReport::new(
        "generated inputs".into(),
        solution.verdict,
        None,
        String::new(),
    );
    (cell.cpu_ms, cell.memory_kib) = (solution.worst_cpu_ms(), solution.worst_memory_kib());
    (cell.message, cell.detail) = match (&search.counterexample, &search.slowest) {
        (Some(found), _) => (
            [std::slice::from_ref(&found.message), &found.notes[..]]
                .concat()
                .join("; "),
            Some(found.detail.clone().into()),
        ),
        (None, Some(slowest)) => (
            "every input passed; this was the slowest".into(),
            Some(
                Detail {
                    input: slowest.input.clone(),
                    ..Detail::default()
                }
                .into(),
            ),
        ),
        (None, None) => Default::default(),
    };
    vec![cell]
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let searched: Vec<Vec<CaseReport>> = report.solutions.iter().map(cells).collect();
    let cases_of = |index: usize| {
        if searched[index].is_empty() {
            report.solutions[index].cases()
        } else {
            &searched[index]
        }
    };

    let mut rows: Vec<Value> = Vec::new();
    let mut wishes: Vec<(u8, usize, usize)> = Vec::new();
    for (row, solution) in report.solutions.iter().enumerate() {
        let cases = cases_of(row);
        let mut surprises = solution.surprises().peekable();
        let mut is_surprise = |case: &CaseReport| {
            surprises
                .next_if(|next| std::ptr::eq(*next, case))
                .is_some()
                || solution.counterexample().is_some()
        };
        let mut codes = String::new();
        for (column, case) in cases.iter().enumerate() {
            // One letter a cell: the start of its verdict, in lower case where that is a surprise.
            let is_surprise = is_surprise(case);
            let letter = &case.verdict.to_string()[..1];
            codes += &if is_surprise {
                letter.to_lowercase()
            } else {
                letter.into()
            };
            let priority = u8::from(!is_surprise) + u8::from(case.verdict == Verdict::Ac);
            wishes.extend(
                (case.detail.is_some() || !case.message.is_empty())
                    .then_some((priority, column, row)),
            );
        }
        rows.push(json!({
            "problem": solution.problem,
            "name": printable(&solution.solution),
            "verdict": solution.verdict,
            "expected": solution.expected,
            "isSurprise": Surprise::first_of(solution).is_some(),
            "message": printable(if solution.counterexample().is_some() { "" } else { &solution.message }),
            "figures": figures(solution),
            "codes": codes,
            "ms": cases.iter().map(|case| case.cpu_ms.map(|ms| (ms * 10.0).round() / 10.0)).collect::<Value>(),
            "kib": cases.iter().map(|case| case.memory_kib).collect::<Value>(),
            "explanations": {},
        }));
    }
    wishes.sort_unstable();
    let mut spent = 0;
    for (_, column, row) in wishes {
        let case = &cases_of(row)[column];
        let explanation = explanation(&case.message, case.detail.as_deref());
        spent += embedded(&explanation).len() + 10;
        if spent > DETAIL_BUDGET {
            break;
        }
        rows[row]["explanations"][column.to_string()] = explanation;
    }

    let problems = report.problems.iter().map(|problem| {
        let rows = (0..rows.len()).filter(|&row| report.solutions[row].problem == problem.id);
        let cases = rows.map(cases_of).max_by_key(|cases| cases.len()).unwrap_or_default();
        let names: Value = cases.iter().map(|case| printable(&case.case)).collect();
        let remarks = [vec![limits(problem)], remarks(report, problem)].concat();
        json!({ "id": problem.id, "title": problem.title, "limitMs": problem.time_limit_ms, "remarks": remarks, "cases": names })
    });
    let faults = [
        ("error", &report.errors),
        ("warning", &report.warnings),
        ("skipped", &report.skipped),
    ];
    let faults = faults
        .into_iter()
        .flat_map(|(kind, faults)| faults.iter().map(move |fault| format!("{kind}: {fault}")));
    let changes = report.baseline.iter().flat_map(|changes| changes.lists());
    let notices =
        faults.chain(changes.flat_map(|(kind, entries)| {
            entries.iter().map(move |entry| format!("{kind}: {entry}"))
        }));
    let data = json!({
        "status": status(report),
        "summary": summary(report),
        "notices": notices.take(MAX_NOTICES).map(|notice| printable(&notice).into_owned()).collect::<Value>(),
        "problems": problems.collect::<Value>(),
        "solutions": rows,
    });
    write!(
        out,
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        data = embedded(&data)
    )
}
