//! Annotations and the step summary of GitHub Actions.

use std::path::Path;

use super::{Surprise, figures, status, summary};
use crate::model::{Fault, Report};
use crate::text::printable;

/// GitHub shows no more of one level for a step.
const MAX_ANNOTATIONS: usize = 10;
/// Keeps the summary well below GitHub's 1 MiB.
const MAX_ROWS: usize = 200;
const MAX_CELL: usize = 160;

fn data(text: &str) -> String {
    printable(text.trim_end())
        .replace('%', "%25")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// GitHub wants paths from `workspace`, the top of the repository.
pub fn annotations(report: &Report, workspace: &Path) -> String {
    let annotate = |level: &str, fault: &Fault, title: &str| {
        let path = report.root.join(&fault.path);
        let file = path
            .strip_prefix(workspace)
            .map_or(fault.path.clone(), |inside| inside.display().to_string());
        let place = if fault.path.is_empty() {
            String::new()
        } else {
            format!("file={},line={},", property(&file), fault.line.unwrap_or(1))
        };
        format!(
            "::{level} {place}title={}::{}\n",
            property(title),
            data(&fault.message)
        )
    };
    let surprises = report.solutions.iter().filter_map(Surprise::first_of);
    let surprises = surprises.map(|surprise| {
        annotate(
            "error",
            &Fault::at(&surprise.solution.solution, surprise.plain_text()),
            &surprise.headline(),
        )
    });
    let regressions = report.baseline.iter().flat_map(|changes| {
        [
            ("Gone since the baseline", &changes.gone),
            ("Slower than the baseline", &changes.slower),
        ]
    });
    let regressions = regressions.flat_map(|(title, entries)| {
        entries
            .iter()
            .map(move |entry| annotate("error", &Fault::new(entry), title))
    });
    let errors = report
        .errors
        .iter()
        .map(|fault| annotate("error", fault, "Set-up fault"));
    let warnings = report
        .warnings
        .iter()
        .map(|fault| annotate("warning", fault, "judge"));
    // Many bad cases must not crowd out a failing solution.
    let (first_errors, later_errors) = (
        errors.clone().take(MAX_ANNOTATIONS / 2),
        errors.skip(MAX_ANNOTATIONS / 2),
    );
    first_errors
        .chain(surprises)
        .chain(regressions)
        .chain(later_errors)
        .take(MAX_ANNOTATIONS)
        .chain(warnings.take(MAX_ANNOTATIONS))
        .collect()
}

/// Text that Markdown takes literally, inside a table too.
fn cell(text: &str) -> String {
    let text = printable(text);
    let letters: Vec<char> = text.chars().take(MAX_CELL).collect();
    let is_within_word = |at: usize| {
        at > 0
            && letters[at - 1].is_alphanumeric()
            && letters
                .get(at + 1)
                .is_some_and(|next| next.is_alphanumeric())
    };
    let escape = |(at, &letter): (usize, &char)| match letter {
        '\n' | '\t' => " ".into(),
        '_' if is_within_word(at) => letter.to_string(),
        '<' | '>' | '&' | '|' | '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' | '#' | '@'
        | '!' | ':' => format!("&#{};", letter as u32),
        _ => letter.to_string(),
    };
    letters.iter().enumerate().map(escape).collect()
}

pub fn step_summary(report: &Report) -> String {
    let mut text = format!("### judge {}: {}\n\n", status(report), summary(report));
    if !report.solutions.is_empty() {
        text += "| Result | Solution | Verdict | Expected | Passed | Time | Memory | Why |\n|---|---|---|---|--:|--:|--:|---|\n";
    }
    let mut solutions: Vec<_> = report
        .solutions
        .iter()
        .map(|solution| (solution, Surprise::first_of(solution)))
        .collect();
    solutions.sort_by_key(|(_, surprise)| surprise.is_none());
    for (solution, surprise) in solutions.iter().take(MAX_ROWS) {
        let mark = if surprise.is_some() {
            "**FAIL**"
        } else if solution.ok {
            "ok"
        } else {
            "not run"
        };
        let why = surprise.as_ref().map_or(String::new(), |surprise| {
            cell(&format!("{}, {}", surprise.headline(), surprise.message))
        });
        let (name, expected) = (cell(&solution.solution), cell(&solution.expected));
        text += &format!(
            "| {mark} | {name} | {} | {expected} | {} | {why} |\n",
            solution.verdict,
            figures(solution).join(" | ")
        );
    }
    let errors = report
        .errors
        .iter()
        .map(|fault| ("error", fault.to_string()));
    let changes = report.baseline.iter().flat_map(|changes| changes.lists());
    let changes =
        changes.flat_map(|(kind, entries)| entries.iter().map(move |entry| (kind, entry.clone())));
    text += "\n";
    for (kind, entry) in errors.chain(changes).take(MAX_ROWS) {
        text += &format!("- **{kind}** {}\n", cell(&entry));
    }
    text + "\n"
}
