//! Annotations and the step summary of GitHub Actions.

use std::path::Path;

use super::audit::gap_text;
use super::failure::{Failure, expected};
use super::scores::score_phrase;
use super::summary::{figures, status_word, summary};
use crate::diagnostics::Diagnostic;
use crate::model::{RunResult, SolutionResult};
use crate::text::printable;

/// GitHub shows no more of one level for a step.
const MAX_ANNOTATIONS: usize = 10;
/// Keeps the summary well below GitHub's 1 MiB.
const MAX_ROWS: usize = 200;
const MAX_CELL: usize = 160;

struct Annotation {
    title: String,
    about: Diagnostic,
}

/// GitHub wants paths from `workspace`, the top of the repository.
pub fn annotations(result: &RunResult, workspace: &Path) -> String {
    let warnings = result
        .diagnostics
        .warnings()
        .iter()
        .map(|warning| Annotation::new("judge", warning.clone()));
    let mut text = String::new();
    for error in errors(result).iter().take(MAX_ANNOTATIONS) {
        text += &error.line("error", &result.root, workspace);
    }
    for warning in warnings.take(MAX_ANNOTATIONS) {
        text += &warning.line("warning", &result.root, workspace);
    }
    text
}

/// The most important first.
fn errors(result: &RunResult) -> Vec<Annotation> {
    let mut of_set_up = result
        .diagnostics
        .errors()
        .iter()
        .map(|error| Annotation::new("Set-up fault", error.clone()));
    // Many bad cases must not crowd out a failing solution.
    let mut errors: Vec<Annotation> = of_set_up.by_ref().take(MAX_ANNOTATIONS / 2).collect();
    for failure in result.solutions().filter_map(Failure::first_of) {
        errors.push(Annotation::new(
            failure.headline(),
            Diagnostic::at(&failure.solution.name, failure.plain_text()),
        ));
    }
    for audit in result.solutions().filter_map(|own| own.audit.as_deref()) {
        for gap in &audit.gaps {
            let about = Diagnostic {
                line: Some(gap.change.line),
                ..Diagnostic::at(&audit.file, gap_text(gap))
            };
            errors.push(Annotation::new(
                "A mistake that the cases let through",
                about,
            ));
        }
    }
    if let Some(changes) = &result.baseline {
        for (title, entries) in [
            ("Gone since the baseline", &changes.gone),
            ("Slower than the baseline", &changes.slower),
            ("Scores worse than in the baseline", &changes.worse),
        ] {
            errors.extend(
                entries
                    .iter()
                    .map(|entry| Annotation::new(title, Diagnostic::new(entry))),
            );
        }
    }
    errors.extend(of_set_up.take(MAX_ANNOTATIONS));
    errors
}

impl Annotation {
    fn new(title: impl Into<String>, about: Diagnostic) -> Annotation {
        Annotation {
            title: title.into(),
            about,
        }
    }

    fn line(&self, level: &str, root: &Path, workspace: &Path) -> String {
        let Diagnostic {
            path,
            line,
            message,
        } = &self.about;
        let mut place = String::new();
        if !path.is_empty() {
            let absolute = root.join(path);
            let file = absolute.strip_prefix(workspace).unwrap_or(Path::new(path));
            place = format!(
                "file={},line={},",
                escape_property(&file.to_string_lossy()),
                line.unwrap_or(1)
            );
        }
        format!(
            "::{level} {place}title={}::{}\n",
            escape_property(&self.title),
            escape_data(message)
        )
    }
}

fn escape_data(text: &str) -> String {
    printable(text.trim_end())
        .replace('%', "%25")
        .replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn step_summary(result: &RunResult) -> String {
    let mut text = format!(
        "### judge {}: {}\n\n",
        status_word(result.status()),
        summary(result)
    );
    let mut solutions: Vec<&SolutionResult> = result.solutions().collect();
    solutions.sort_by_cached_key(|solution| !solution.grade().is_unexpected());
    if !solutions.is_empty() {
        text += "| Result | Solution | Verdict | Expected | Passed | Time | Memory | Why |\n";
        text += "|---|---|---|---|--:|--:|--:|---|\n";
    }
    text.extend(solutions.into_iter().take(MAX_ROWS).map(table_row));
    text += "\n";

    let mut notices: Vec<(&str, String)> = result
        .diagnostics
        .errors()
        .iter()
        .map(|error| ("error", error.to_string()))
        .collect();
    for (kind, entries) in result.baseline.iter().flat_map(|changes| changes.lists()) {
        notices.extend(entries.iter().map(|entry| (kind, entry.to_string())));
    }
    for (kind, notice) in notices.iter().take(MAX_ROWS) {
        text += &format!("- **{kind}** {}\n", literal(notice));
    }
    text + "\n"
}

fn table_row(solution: &SolutionResult) -> String {
    let grade = solution.grade();
    let (mark, why) = match Failure::first_of(solution) {
        Some(failure) => (
            "**FAIL**",
            literal(&format!("{}, {}", failure.headline(), failure.message)),
        ),
        None if grade.is_ok => ("ok", String::new()),
        None => ("not run", String::new()),
    };
    let mut verdict = grade.verdict.to_string();
    if let Some(score) = solution.score.as_ref().and_then(score_phrase) {
        verdict += &format!(", {score}");
    }
    let (name, expected, figures) = (
        literal(&solution.name),
        expected(solution),
        figures(solution).join(" | "),
    );
    format!("| {mark} | {name} | {verdict} | {expected} | {figures} | {why} |\n")
}

/// Text that Markdown takes literally, inside a table too.
fn literal(text: &str) -> String {
    const SPECIAL: &str = "<>&|\\`*_[]~$#@!:";
    let letters: Vec<char> = printable(text).chars().take(MAX_CELL).collect();
    let is_within_word = |at: usize| {
        at > 0
            && letters[at - 1].is_alphanumeric()
            && letters
                .get(at + 1)
                .is_some_and(|next| next.is_alphanumeric())
    };
    let mut escaped = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        match letter {
            '\n' | '\t' => escaped.push(' '),
            '_' if is_within_word(at) => escaped.push(letter),
            _ if SPECIAL.contains(letter) => escaped += &format!("&#{};", letter as u32),
            _ => escaped.push(letter),
        }
    }
    escaped
}
