//! Says where an output first went wrong, with a short diff around that place.

use std::io;
use std::time::{Duration, Instant};

use similar::ChangeTag;
use similar::algorithms::{Capture, Replace, lcs};

use super::{Comparison, Difference, Spacing, number};
use crate::model::{CheckResult, Diff, DiffLine, Evidence};
use crate::text::{Scanner, is_space, lossy, quoted};

const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 3;
/// The bytes shown on each side of the difference, and twice this of any other line.
const REACH: usize = 40;

/// Both scanners stand at the first difference that was not forgiven.
pub fn explain(
    comparison: Comparison,
    output: &mut Scanner<'_>,
    answer: &mut Scanner<'_>,
    difference: Difference,
) -> io::Result<CheckResult> {
    let message = describe(comparison, output, answer, difference)?;
    let expected = Window::around(answer, comparison.spacing)?;
    let got = Window::around(output, comparison.spacing)?;
    Ok(CheckResult::wrong(
        message,
        Some(Evidence::Diff(diff(&expected, &got))),
    ))
}

fn describe(
    comparison: Comparison,
    output: &mut Scanner<'_>,
    answer: &mut Scanner<'_>,
    difference: Difference,
) -> io::Result<String> {
    let (got_byte, expected_byte) = (output.peek()?, answer.peek()?);
    let (got, expected) = (token(output)?, token(answer)?);
    let (got_shown, expected_shown) = (got.shown(), expected.shown());
    let is_between_tokens = difference == Difference::BetweenTokens;
    let position = output.position();
    let place = format!(
        "line {}, token {}",
        position.line + 1,
        position.tokens + u64::from(is_between_tokens)
    );

    let is_at_space = got_byte.is_some_and(is_space) || expected_byte.is_some_and(is_space);
    Ok(if is_between_tokens && is_at_space {
        let (expected, got) = (
            name_of(expected_byte, &expected_shown),
            name_of(got_byte, &got_shown),
        );
        format!("{place}: expected {expected}, got {got}")
    } else if got_byte.is_none() && position.line + position.column == 0 {
        format!("no output; expected {expected_shown}")
    } else if is_between_tokens && got_byte.is_none() {
        let missing = answer.position();
        let (line, token) = (missing.line + 1, missing.tokens + 1);
        format!("the output ends early: expected {expected_shown} at line {line}, token {token}")
    } else if is_between_tokens && expected_byte.is_none() {
        format!("{place}: extra output {got_shown} after the end of the answer")
    } else if is_between_tokens && got.text == expected.text {
        format!("{place}: the white space before {got_shown} differs")
    } else if let (Some(_), Some(got), Some(expected)) = (
        comparison.tolerance,
        number(&got.text),
        number(&expected.text),
    ) {
        let error = (got - expected).abs();
        format!("{place}: expected {expected_shown}, got {got_shown}, which is off by {error:.1e}")
    } else {
        format!("{place}: expected {expected_shown}, got {got_shown}")
    })
}

struct Token {
    text: Vec<u8>,
    /// How much of it lies before the difference.
    equal: usize,
}

fn token(scanner: &mut Scanner<'_>) -> io::Result<Token> {
    scanner.token().map(|(text, unread)| Token {
        text: text.into(),
        equal: text.len() - unread,
    })
}

impl Token {
    /// A long token is shown from just before where it differs.
    fn shown(&self) -> String {
        match self.equal.checked_sub(REACH) {
            Some(hidden) => quoted(&["…".as_bytes(), &self.text[hidden + REACH / 2..]].concat()),
            None => quoted(&self.text),
        }
    }
}

fn name_of(byte: Option<u8>, token: &str) -> &str {
    match byte {
        None => "the end of the output",
        Some(b'\n') => "the end of the line",
        Some(b'\r') => "a carriage return",
        Some(b'\t') => "a tab",
        Some(byte) if is_space(byte) => "a space",
        Some(_) => token,
    }
}

/// The lines around a scanner's cursor.
struct Window {
    first_line: u64,
    lines: Vec<String>,
    has_more: bool,
}

impl Window {
    fn around(scanner: &mut Scanner<'_>, spacing: Spacing) -> io::Result<Window> {
        const AHEAD: usize = 4096;
        let ahead = scanner.ahead(AHEAD + 1)?;
        let mut has_more = ahead.len() > AHEAD;
        let ahead = ahead[..ahead.len().min(AHEAD)].to_vec();
        let mut before = scanner.behind().rsplit(|&byte| byte == b'\n');
        let mut after = ahead
            .strip_suffix(b"\n")
            .unwrap_or(&ahead)
            .split(|&byte| byte == b'\n');
        let clipped = |line: &[u8], width: usize| {
            let line = if spacing == Spacing::Exact {
                line
            } else {
                line.trim_ascii_end()
            };
            lossy(&line[..line.len().min(width)]) + if line.len() > width { "…" } else { "" }
        };
        let (head, tail) = (
            before.next().unwrap_or_default(),
            after.next().unwrap_or_default(),
        );
        let hidden = head.len().saturating_sub(REACH);
        let current = clipped(&[&head[hidden..], tail].concat(), 2 * REACH);

        let mut lines: Vec<String> = before
            .take(LINES_BEFORE)
            .map(|line| clipped(line, 2 * REACH))
            .collect();
        lines.reverse();
        let first_line = scanner.position().line + 1 - lines.len() as u64;
        if !(head.is_empty() && ahead.is_empty()) {
            lines.push(if hidden > 0 {
                format!("…{current}")
            } else {
                current
            });
        }
        lines.extend(
            after
                .by_ref()
                .take(LINES_AFTER)
                .map(|line| clipped(line, 2 * REACH)),
        );
        has_more |= after.next().is_some();
        Ok(Window {
            first_line,
            lines,
            has_more,
        })
    }
}

fn diff(answer: &Window, output: &Window) -> Diff {
    let expected: Vec<&str> = answer.lines.iter().map(String::as_str).collect();
    let got: Vec<&str> = output.lines.iter().map(String::as_str).collect();
    // The plainest algorithm suits a few lines, and the others would add much to the build.
    let mut steps = Replace::new(Capture::new());
    let deadline = Some(Instant::now() + Duration::from_millis(100));
    let Ok(()) = lcs::diff_deadline_raw(
        &mut steps,
        &expected,
        0..expected.len(),
        &got,
        0..got.len(),
        deadline,
    );

    let mut lines: Vec<DiffLine> = Vec::new();
    for step in steps.into_inner().ops() {
        for change in step.iter_changes(&expected, &got) {
            let text = change.value().to_string();
            lines.push(match change.tag() {
                ChangeTag::Equal => DiffLine::Same(text),
                ChangeTag::Delete => DiffLine::Expected(text),
                ChangeTag::Insert => DiffLine::Got(text),
            });
        }
    }
    Diff {
        first_answer_line: answer.first_line,
        first_output_line: output.first_line,
        lines,
        has_more: answer.has_more || output.has_more,
    }
}
