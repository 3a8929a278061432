//! JUnit XML, as GitLab and Jenkins read it.

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};

use super::audit::counts;
use super::failure::Failure;
use super::scores::{group_lines, score_phrase};
use super::{PassDetails, ReportFormat};
use crate::model::{CaseResult, Changes, Points, RunResult, Score, SolutionResult, Verdict};
use crate::text::printable;

pub const FORMAT: ReportFormat = ReportFormat {
    name: "junit",
    help: "Write JUnit XML",
    extension: "xml",
    first_bytes: "<?xml",
    passes: PassDetails::Unused,
    write,
};

#[derive(Clone, Copy, PartialEq)]
enum TestStatus {
    Passed,
    Failure,
    Error,
    Skipped,
}

struct Test {
    name: String,
    time: Duration,
    status: TestStatus,
    message: String,
    text: String,
}

struct Suite {
    name: String,
    class: String,
    properties: Vec<(String, Points)>,
    tests: Vec<Test>,
}

impl Test {
    fn new(name: &str, status: TestStatus, message: &str) -> Test {
        Test {
            name: name.into(),
            time: Duration::ZERO,
            status,
            message: message.into(),
            text: message.into(),
        }
    }

    fn of_failure(name: &str, failure: &Failure<'_>) -> Test {
        let status = if failure.verdict == Verdict::Je {
            TestStatus::Error
        } else {
            TestStatus::Failure
        };
        let first_line = failure.message.lines().next().unwrap_or_default();
        let message = format!("{}: {first_line}", failure.headline());
        Test {
            text: failure.plain_text(),
            ..Test::new(name, status, &message)
        }
    }

    fn of_expected(case: &CaseResult) -> Test {
        match case.verdict() {
            Verdict::Skip => Test::new(&case.name, TestStatus::Skipped, "not run"),
            Verdict::Ac => Test::new(&case.name, TestStatus::Passed, ""),
            verdict => Test::new(
                &case.name,
                TestStatus::Passed,
                &format!("{verdict}, as expected: {}", case.judgement.reason),
            ),
        }
    }
}

fn solution_suite(problem: &str, solution: &SolutionResult) -> Suite {
    let mut tests: Vec<Test> = Vec::new();
    for (case, is_unexpected) in solution.graded_cases() {
        let mut test = if is_unexpected {
            Test::of_failure(&case.name, &Failure::of_case(solution, case))
        } else {
            Test::of_expected(case)
        };
        test.time = case.judgement.usage.unwrap_or_default().wall;
        tests.push(test);
    }
    let name = if solution.audit.is_some() {
        "mutants"
    } else if solution.search().is_some() {
        "generated inputs"
    } else {
        "whole solution"
    };
    match Failure::first_of(solution) {
        Some(failure) if failure.case.is_none() => tests.push(Test::of_failure(name, &failure)),
        None if (tests.is_empty() || solution.audit.is_some()) && solution.grade().is_ok => {
            tests.push(Test::new(name, TestStatus::Passed, ""))
        }
        None if tests.is_empty() => tests.push(Test::new(name, TestStatus::Skipped, "")),
        _ => {}
    }
    if let Some(audit) = solution.audit.as_ref().filter(|audit| audit.untried > 0) {
        tests.push(Test::new(
            "untried mutants",
            TestStatus::Skipped,
            &counts(audit),
        ));
    }
    // GitLab ignores properties, so the score is a test too.
    if let Some(score) = solution.score.as_ref().and_then(score_phrase) {
        let text = format!("{score}\n{}", group_lines(solution));
        tests.push(Test::new("score", TestStatus::Passed, &text));
    }
    // Jenkins takes what precedes the last dot for a package.
    let class = format!(
        "{}.{}",
        problem.replace('.', "_"),
        solution.name.replace('.', "_")
    );
    Suite {
        name: solution.name.clone(),
        class,
        properties: solution.score.iter().flat_map(score_properties).collect(),
        tests,
    }
}

fn score_properties(score: &Score) -> Vec<(String, Points)> {
    let mut all = vec![
        ("score".into(), score.points()),
        ("max_score".into(), score.scoring.top.max_score),
    ];
    for group in score.scoring.shown_groups() {
        let points = score.outcome_of(&group.name).map(|own| own.points);
        all.push((format!("score.{}", group.name), points));
    }
    let known = |(name, points): (String, Option<Points>)| Some((name, points?));
    all.into_iter().filter_map(known).collect()
}

fn set_up_tests(result: &RunResult) -> Vec<Test> {
    let mut tests: Vec<Test> = Vec::new();
    for error in result.diagnostics.errors() {
        let name = if error.path.is_empty() {
            "judge"
        } else {
            &error.path
        };
        tests.push(Test::new(name, TestStatus::Error, &error.message));
    }
    for skipped in result.diagnostics.skipped() {
        tests.push(Test::new(
            &skipped.path,
            TestStatus::Skipped,
            &skipped.message,
        ));
    }
    if result.is_interrupted {
        tests.push(Test::new(
            "judge",
            TestStatus::Error,
            "the run was interrupted",
        ));
    }
    tests
}

fn baseline_tests(changes: &Changes) -> Vec<Test> {
    let gone = changes.gone.iter().map(|entry| {
        Test::new(
            &entry.to_string(),
            TestStatus::Failure,
            "gone since the baseline",
        )
    });
    let slower = changes
        .slower
        .iter()
        .map(|entry| Test::new("slower", TestStatus::Failure, &entry.to_string()));
    let worse = changes
        .worse
        .iter()
        .map(|entry| Test::new("worse score", TestStatus::Failure, &entry.to_string()));
    gone.chain(slower).chain(worse).collect()
}

fn suites(result: &RunResult) -> Vec<Suite> {
    let mut suites: Vec<Suite> = Vec::new();
    for problem in &result.problems {
        suites.extend(
            problem
                .solutions
                .iter()
                .map(|solution| solution_suite(&problem.id, solution)),
        );
    }
    let baseline = result
        .baseline
        .as_ref()
        .map(baseline_tests)
        .unwrap_or_default();
    for (name, tests) in [("set-up", set_up_tests(result)), ("baseline", baseline)] {
        if !tests.is_empty() {
            suites.push(Suite {
                name: name.into(),
                class: format!("judge.{name}"),
                properties: Vec::new(),
                tests,
            });
        }
    }
    suites
}

/// Readers drop or merge tests that share a name.
#[derive(Default)]
struct UsedNames(HashSet<String>);

impl UsedNames {
    fn unique(&mut self, name: &str) -> String {
        let name = printable(name).replace('\n', "\\n").replace('\t', "\\t");
        let mut candidate = name.clone();
        let mut number = 1;
        while !self.0.insert(candidate.clone()) {
            number += 1;
            candidate = format!("{name} ({number})");
        }
        candidate
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

/// The start of an element that sums up `tests`.
fn group<'a>(tag: &'a str, name: &str, tests: &[&Test]) -> BytesStart<'a> {
    let count = |status: TestStatus| {
        tests
            .iter()
            .filter(|test| test.status == status)
            .count()
            .to_string()
    };
    let time = tests
        .iter()
        .fold(Duration::ZERO, |sum, test| sum.saturating_add(test.time));
    BytesStart::new(tag).with_attributes([
        ("name", name),
        ("tests", &tests.len().to_string()),
        ("failures", &count(TestStatus::Failure)),
        ("errors", &count(TestStatus::Error)),
        ("skipped", &count(TestStatus::Skipped)),
        ("time", &seconds(time)),
    ])
}

fn write(result: &RunResult, out: &mut dyn Write) -> io::Result<()> {
    let suites = suites(result);
    let mut xml = Writer::new_with_indent(out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all_tests: Vec<&Test> = suites.iter().flat_map(|suite| &suite.tests).collect();
    let top = group("testsuites", "judge", &all_tests);
    xml.write_event(Event::Start(top.borrow()))?;
    let (mut suite_names, mut classes) = (UsedNames::default(), UsedNames::default());
    for suite in &suites {
        let start = group(
            "testsuite",
            &suite_names.unique(&suite.name),
            &Vec::from_iter(&suite.tests),
        );
        xml.write_event(Event::Start(start.borrow()))?;
        write_properties(&mut xml, &suite.properties)?;
        let (class, mut names) = (classes.unique(&suite.class), UsedNames::default());
        for test in &suite.tests {
            write_test(&mut xml, test, &class, &names.unique(&test.name))?;
        }
        xml.write_event(Event::End(start.to_end()))?;
    }
    xml.write_event(Event::End(top.to_end()))?;
    writeln!(xml.get_mut())
}

fn write_properties(
    xml: &mut Writer<&mut dyn Write>,
    properties: &[(String, Points)],
) -> io::Result<()> {
    if properties.is_empty() {
        return Ok(());
    }
    xml.create_element("properties")
        .write_inner_content(|xml| {
            for (name, points) in properties {
                let attributes = [("name", &*printable(name)), ("value", &points.to_string())];
                xml.create_element("property")
                    .with_attributes(attributes)
                    .write_empty()?;
            }
            Ok(())
        })?;
    Ok(())
}

fn write_test(
    xml: &mut Writer<&mut dyn Write>,
    test: &Test,
    class: &str,
    name: &str,
) -> io::Result<()> {
    let time = seconds(test.time);
    let element = xml.create_element("testcase").with_attributes([
        ("classname", class),
        ("name", name),
        ("time", &time),
    ]);
    let tag = match test.status {
        TestStatus::Passed if test.text.is_empty() => return element.write_empty().map(drop),
        TestStatus::Passed => "system-out",
        TestStatus::Failure => "failure",
        TestStatus::Error => "error",
        TestStatus::Skipped => "skipped",
    };
    element.write_inner_content(|xml| {
        let mut inner = xml.create_element(tag);
        if test.status != TestStatus::Passed {
            inner = inner.with_attribute(("message", &*printable(&test.message)));
        }
        inner
            .write_text_content(BytesText::new(&printable(&test.text)))
            .map(drop)
    })?;
    Ok(())
}
