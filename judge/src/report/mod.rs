//! Turns one result into text for people and for other programs. It knows only the model.
//!
//! Any string in a result may come from a solution, a case or a file name, so each format escapes
//! all of them as it writes.

pub mod github;
pub mod html;
pub mod junit;
pub mod merge;
pub mod terminal;

use std::time::Duration;

use crate::model::{
    CaseReport, Detail, ProblemReport, Report, Size, SolutionReport, Verdict, show_duration,
};
use crate::text::{count, grouped, shell_word};

/// One thing that went against expectation, in the form that every report shows.
struct Surprise<'a> {
    solution: &'a SolutionReport,
    /// The case, unless it is about the whole solution.
    case: Option<&'a str>,
    verdict: Verdict,
    message: &'a str,
    detail: Option<&'a Detail>,
    notes: &'a [String],
}

impl<'a> Surprise<'a> {
    fn of_case(solution: &'a SolutionReport, case: &'a CaseReport) -> Surprise<'a> {
        Surprise {
            solution,
            case: Some(&case.case),
            verdict: case.verdict,
            message: &case.message,
            detail: case.detail.as_deref(),
            notes: &[],
        }
    }

    fn first_of(solution: &'a SolutionReport) -> Option<Surprise<'a>> {
        let whole = Surprise {
            solution,
            case: None,
            verdict: solution.verdict,
            message: &solution.message,
            detail: None,
            notes: &[],
        };
        match (solution.surprises().next(), solution.counterexample()) {
            (Some(case), _) => Some(Surprise::of_case(solution, case)),
            (None, Some(found)) => Some(Surprise {
                message: &found.message,
                detail: Some(&found.detail),
                notes: &found.notes,
                ..whole
            }),
            (None, None) => solution.is_surprise().then_some(whole),
        }
    }

    /// As in `WA on sample`.
    fn headline(&self) -> String {
        let place = self
            .case
            .map_or(String::new(), |case| format!(" on {case}"));
        let expected = &self.solution.expected;
        let is_obvious = expected == "AC"
            || *expected == self.verdict.to_string()
            || self.verdict == Verdict::Je;
        format!(
            "{}{place}{}",
            self.verdict,
            if is_obvious {
                String::new()
            } else {
                format!(", expected {expected}")
            }
        )
    }

    /// Titled blocks of text. Evidence carries its own title, and makes the answer needless.
    fn sections(&self) -> Vec<(&'a str, &'a str)> {
        let Some(detail) = self.detail else {
            return Vec::new();
        };
        let shows_both = self.solution.search.is_some();
        let is_diff = detail.evidence.starts_with("diff");
        let are_whole = !detail.output.contains('…') && !detail.answer.contains('…');
        let (title, evidence) = detail
            .evidence
            .split_once(":\n")
            .unwrap_or(("evidence", &detail.evidence));
        let sections = [
            ("input", &*detail.input, true),
            (
                "output",
                &*detail.output,
                shows_both
                    || !is_diff
                        && detail
                            .replay
                            .as_ref()
                            .is_none_or(|replay| !replay.title.contains("replayed")),
            ),
            ("expected", &*detail.answer, shows_both),
            (title, evidence, !(shows_both && is_diff && are_whole)),
            ("standard error", &*detail.stderr, true),
        ];
        sections
            .into_iter()
            .filter(|&(_, text, is_shown)| is_shown && !text.is_empty())
            .map(|(title, text, _)| (title, text))
            .collect()
    }

    fn command(&self) -> Option<String> {
        // The name must not read as a pattern, nor as a flag.
        let only = |case: &str| {
            let name = shell_word(&glob::Pattern::escape(case));
            format!(
                " --case{}{name}",
                if case.starts_with('-') { "=" } else { " " }
            )
        };
        (!self.solution.command.is_empty())
            .then(|| self.solution.command.clone() + &self.case.map_or(String::new(), only))
    }

    fn plain_text(&self) -> String {
        let sections: String = self
            .sections()
            .iter()
            .map(|(title, text)| format!("\n{title}:\n{text}"))
            .collect();
        let command = self.command().map_or(String::new(), |command| {
            format!("\nrun it again: {command}\n")
        });
        format!("{}\n{sections}{command}", self.message)
    }
}

fn show_ms(ms: f64) -> String {
    Duration::try_from_secs_f64(ms / 1000.0).map_or("?".into(), show_duration)
}

/// A solution's cases passed, worst time and worst memory.
fn figures(solution: &SolutionReport) -> [String; 3] {
    let passed = solution
        .cases()
        .iter()
        .filter(|case| case.verdict == Verdict::Ac)
        .count();
    let passed = match &solution.search {
        _ if solution.verdict == Verdict::Ce => "-".into(),
        Some(search) => count(search.inputs_run, "input"),
        None => format!("{passed}/{}", solution.cases().len()),
    };
    let memory = solution
        .worst_memory_kib()
        .map(|kib| Size::from_kib(kib).to_string());
    [
        passed,
        solution.worst_cpu_ms().map_or("-".into(), show_ms),
        memory.unwrap_or("-".into()),
    ]
}

fn limits(problem: &ProblemReport) -> String {
    format!(
        "{}, {}",
        show_ms(problem.time_limit_ms),
        Size::from_kib(problem.memory_limit_kib)
    )
}

/// What else a reader should know about a problem, a sentence at a time.
fn remarks(report: &Report, problem: &ProblemReport) -> Vec<String> {
    let timing = problem.time_limit_source.as_ref().map(|source| {
        let accepted = report
            .solutions_of(&problem.id)
            .filter(|solution| solution.expectation.must_pass());
        let closest = accepted
            .filter_map(SolutionReport::worst_cpu_ms)
            .reduce(f64::max)
            .map_or(String::new(), |ms| {
                format!(
                    "; the slowest accepted solution took {}, {:.0}% of it",
                    show_ms(ms),
                    100.0 * ms / problem.time_limit_ms
                )
            });
        format!("time limit from {source}{closest}")
    });
    timing
        .into_iter()
        .chain(
            problem
                .coverage
                .as_ref()
                .map(|coverage| format!("ran {coverage}")),
        )
        .collect()
}

/// The last line of a run.
fn summary(report: &Report) -> String {
    let solutions = report.solutions.len() as u64;
    let surprises = report
        .solutions
        .iter()
        .filter(|solution| Surprise::first_of(solution).is_some())
        .count() as u64;
    let runs = |solution: &SolutionReport| {
        solution
            .search
            .as_ref()
            .map_or(0, |search| search.inputs_run)
            + solution
                .cases()
                .iter()
                .filter(|case| case.cpu_ms.is_some())
                .count() as u64
    };
    let runs = count(report.solutions.iter().map(runs).sum(), "run");
    let mut parts: Vec<String> = match surprises {
        _ if solutions == 0 => vec!["nothing was judged".into()],
        0 if report.ok => {
            vec![format!(
                "{} did as expected in {runs}",
                count(solutions, "solution")
            )]
        }
        0 => vec![format!(
            "no surprise from {} in {runs}",
            count(solutions, "solution")
        )],
        _ if solutions == 1 => vec![format!("1 solution did not do as expected in {runs}")],
        _ => vec![format!(
            "{} of {} did not do as expected in {runs}",
            grouped(surprises),
            count(solutions, "solution")
        )],
    };
    let changes = report
        .baseline
        .as_ref()
        .map_or([0, 0], |changes| [changes.gone.len(), changes.slower.len()]);
    let counts = [
        (
            report.errors.len(),
            if report.errors.len() == 1 {
                "error in the set-up"
            } else {
                "errors in the set-up"
            },
        ),
        (report.skipped.len(), "skipped"),
        (changes[0], "gone since the baseline"),
        (changes[1], "slower than the baseline"),
    ];
    parts.extend(
        counts
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, what)| format!("{number} {what}")),
    );
    parts.extend(
        report
            .shard
            .as_ref()
            .map(|own| format!("shard {} of {}", own.shard.part, own.shard.of)),
    );
    parts.join("; ")
}

fn status(report: &Report) -> &'static str {
    match report.exit_code() {
        0 => "PASSED",
        1 => "FAILED",
        2 => "ERROR",
        _ => "INTERRUPTED",
    }
}
