//! Says where an output first went wrong, with a short diff around that place.

use std::io;
use std::time::{Duration, Instant};

use similar::ChangeTag;
use similar::algorithms::{Capture, Replace, lcs};

use super::Ruling;
use super::compare::number;
use crate::model::Verdict;
use crate::project::{Comparison, Spacing};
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
    in_token: bool,
) -> io::Result<Ruling> {
    let (got_byte, expected_byte) = (output.peek()?, answer.peek()?);
    let ended = (got_byte.is_none(), expected_byte.is_none());
    let position = output.position();
    let place = format!(
        "line {}, token {}",
        position.line + 1,
        position.tokens + u64::from(!in_token)
    );
    let (got, expected) = (token(output)?, token(answer)?);
    let (shown_got, shown_expected) = (got.shown(), expected.shown());
    let is_about_spacing = !in_token
        && [got_byte, expected_byte]
            .iter()
            .any(|byte| byte.is_some_and(is_space));
    let message = match ended {
        _ if is_about_spacing => {
            let (expected, got) = (
                name_of(expected_byte, &shown_expected),
                name_of(got_byte, &shown_got),
            );
            format!("{place}: expected {expected}, got {got}")
        }
        (true, _) if position.line + position.column == 0 => {
            format!("no output; expected {shown_expected}")
        }
        (true, _) if !in_token => {
            let missing = answer.position();
            format!(
                "the output ends early: expected {shown_expected} at line {}, token {}",
                missing.line + 1,
                missing.tokens + 1
            )
        }
        (_, true) if !in_token => {
            format!("{place}: extra output {shown_got} after the end of the answer")
        }
        _ if !in_token && got.text == expected.text => {
            format!("{place}: the white space before {shown_got} differs")
        }
        _ => {
            let error = number(&got.text)
                .zip(number(&expected.text))
                .filter(|_| comparison.tolerance.is_some());
            let error = error.map_or(String::new(), |(got, expected)| {
                format!(", which is off by {:.1e}", (got - expected).abs())
            });
            format!("{place}: expected {shown_expected}, got {shown_got}{error}")
        }
    };
    let keeps_blanks = comparison.spacing == Spacing::Exact;
    let evidence = diff(
        &Window::around(answer, keeps_blanks)?,
        &Window::around(output, keeps_blanks)?,
    );
    Ok(Ruling {
        evidence,
        ..Ruling::new(Verdict::Wa, message)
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
    fn around(scanner: &mut Scanner<'_>, keeps_blanks: bool) -> io::Result<Window> {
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
            let line = if keeps_blanks {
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

fn diff(answer: &Window, output: &Window) -> String {
    let [expected, got] = [answer, output].map(|window| {
        window
            .lines
            .iter()
            .map(String::as_str)
            .collect::<Vec<&str>>()
    });
    let mut text = format!(
        "diff (- expected from line {}, + got from line {}):\n",
        answer.first_line, output.first_line
    );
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
    for change in steps
        .into_inner()
        .ops()
        .iter()
        .flat_map(|step| step.iter_changes(&expected, &got))
    {
        let sign = match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        text += &format!("{sign} {}\n", change.value());
    }
    if answer.has_more || output.has_more {
        text += "… the rest is left out\n";
    }
    text
}
