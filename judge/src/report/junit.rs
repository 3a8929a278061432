//! JUnit XML, as GitLab and Jenkins read it.

use std::collections::HashSet;
use std::io::{self, Write};

use super::Surprise;
use crate::model::{Report, SolutionReport, Verdict};
use crate::text::printable;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Passed,
    Failure,
    Error,
    Skipped,
}

struct Test {
    name: String,
    seconds: f64,
    status: Status,
    message: String,
    text: String,
}

struct Suite<'a> {
    name: &'a str,
    class: String,
    tests: Vec<Test>,
}

impl Test {
    fn new(name: &str, status: Status, message: &str) -> Test {
        Test {
            name: name.into(),
            seconds: 0.0,
            status,
            message: message.into(),
            text: message.into(),
        }
    }

    fn of_surprise(name: &str, surprise: &Surprise<'_>) -> Test {
        let status = if surprise.verdict == Verdict::Je {
            Status::Error
        } else {
            Status::Failure
        };
        let message = format!(
            "{}: {}",
            surprise.headline(),
            surprise.message.lines().next().unwrap_or_default()
        );
        Test {
            text: surprise.plain_text(),
            ..Test::new(name, status, &message)
        }
    }
}

fn suite_of(solution: &SolutionReport) -> Suite<'_> {
    let mut surprises = solution.surprises().peekable();
    let mut tests: Vec<Test> = Vec::new();
    for case in solution.cases() {
        let test = match (
            surprises.next_if(|next| std::ptr::eq(*next, case)),
            case.verdict,
        ) {
            (Some(_), _) => Test::of_surprise(&case.case, &Surprise::of_case(solution, case)),
            (None, Verdict::Skip) => Test::new(&case.case, Status::Skipped, "not run"),
            (None, Verdict::Ac) => Test::new(&case.case, Status::Passed, ""),
            (None, verdict) => Test::new(
                &case.case,
                Status::Passed,
                &format!("{verdict}, as expected: {}", case.message),
            ),
        };
        tests.push(Test {
            seconds: case.wall_ms.unwrap_or(0.0) / 1000.0,
            ..test
        });
    }
    let name = if solution.search.is_some() {
        "generated inputs"
    } else {
        "whole solution"
    };
    match Surprise::first_of(solution) {
        Some(surprise) if surprise.case.is_none() => tests.push(Test::of_surprise(name, &surprise)),
        None if tests.is_empty() => tests.push(Test::new(
            name,
            if solution.ok {
                Status::Passed
            } else {
                Status::Skipped
            },
            "",
        )),
        _ => {}
    }
    // Jenkins takes what precedes the last dot for a package.
    let class = format!(
        "{}.{}",
        solution.problem.replace('.', "_"),
        solution.solution.replace('.', "_")
    );
    Suite {
        name: &solution.solution,
        class,
        tests,
    }
}

fn suites(report: &Report) -> Vec<Suite<'_>> {
    let name = |path: &str| {
        if path.is_empty() {
            "judge".to_string()
        } else {
            path.into()
        }
    };
    let errors = report
        .errors
        .iter()
        .map(|fault| Test::new(&name(&fault.path), Status::Error, &fault.message));
    let skipped = report
        .skipped
        .iter()
        .map(|fault| Test::new(&fault.path, Status::Skipped, &fault.message));
    let interrupted = report
        .interrupted
        .then(|| Test::new("judge", Status::Error, "the run was interrupted"));
    let regressions = report.baseline.iter().flat_map(|changes| {
        let gone = changes
            .gone
            .iter()
            .map(|entry| Test::new(entry, Status::Failure, "gone since the baseline"));
        gone.chain(
            changes
                .slower
                .iter()
                .map(|entry| Test::new("slower", Status::Failure, entry)),
        )
    });
    let others: [(&str, Vec<Test>); 2] = [
        ("set-up", errors.chain(skipped).chain(interrupted).collect()),
        ("baseline", regressions.collect()),
    ];
    let others = others
        .into_iter()
        .filter(|(_, tests)| !tests.is_empty())
        .map(|(name, tests)| Suite {
            name,
            class: format!("judge.{name}"),
            tests,
        });
    report
        .solutions
        .iter()
        .map(suite_of)
        .chain(others)
        .collect()
}

/// Readers drop or merge tests that share a name.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    fn unique(&mut self, name: &str) -> String {
        let name = escape(name).replace('\n', "\\n").replace('\t', "\\t");
        let mut candidates = (1..).map(|number| {
            if number == 1 {
                name.clone()
            } else {
                format!("{name} ({number})")
            }
        });
        candidates
            .find(|candidate| self.0.insert(candidate.clone()))
            .unwrap_or_default()
    }
}

fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

fn counts<'a>(tests: impl Iterator<Item = &'a Test> + Clone) -> String {
    let [failures, errors, skipped] = [Status::Failure, Status::Error, Status::Skipped]
        .map(|status| tests.clone().filter(|test| test.status == status).count());
    let seconds = tests.clone().fold(0.0, |sum, test| sum + test.seconds);
    format!(
        r#"tests="{}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.3}""#,
        tests.count()
    )
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let suites = suites(report);
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuites name="judge" {}>"#,
        counts(suites.iter().flat_map(|suite| &suite.tests))
    )?;
    let (mut suite_names, mut classes) = (Names::default(), Names::default());
    for suite in &suites {
        writeln!(
            out,
            r#"  <testsuite name="{}" {}>"#,
            suite_names.unique(suite.name),
            counts(suite.tests.iter())
        )?;
        let (class, mut names) = (classes.unique(&suite.class), Names::default());
        for test in &suite.tests {
            write!(
                out,
                r#"    <testcase classname="{class}" name="{}" time="{:.3}""#,
                names.unique(&test.name),
                test.seconds
            )?;
            let (message, text) = (escape(&test.message), escape(&test.text));
            let element = match test.status {
                Status::Passed if text.is_empty() => {
                    writeln!(out, "/>")?;
                    continue;
                }
                Status::Passed => format!("<system-out>{text}</system-out>"),
                Status::Failure => format!(r#"<failure message="{message}">{text}</failure>"#),
                Status::Error => format!(r#"<error message="{message}">{text}</error>"#),
                Status::Skipped => format!(r#"<skipped message="{message}">{text}</skipped>"#),
            };
            writeln!(out, ">{element}</testcase>")?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}
