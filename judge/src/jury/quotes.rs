//! Tells what a checker, interactor or validator says of itself from what it only quotes.
//!
//! A crash ends Python, the JVM, Mono, Node, Go and the shell with the codes that mean `WA` in testlib,
//! so only standard error tells the two apart. But that may repeat anything a solution printed. So
//! a sign counts only if it is not in `given`, the text that the program was given to judge.

use super::crash::{after_csharp_header, crash_line, exception_name, is_shell_syntax_error};
use super::find::contains;
use crate::text::Data;

/// A crash is reported last, and each sign costs one pass over the given text.
const MAX_SIGNS: usize = 20;

/// The line that reports the program's own crash.
pub fn own_crash(stderr: &[u8], given: &Data) -> Option<String> {
    let report = crash_line(stderr)?;
    let text = String::from_utf8_lossy(stderr);
    let mut signs = text.lines().rev().filter_map(sign_of_crash).take(MAX_SIGNS);
    signs.any(|sign| !is_quoted(sign, given)).then_some(report)
}

/// Whether it began with testlib's "wrong answer" or "wrong output format".
pub fn says_wrong(stderr: &[u8], given: &Data) -> bool {
    let text = String::from_utf8_lossy(stderr);
    text.starts_with("wrong ") && !is_quoted(first_words(&text, 2), given)
}

/// Whether it ended by testlib's `_pc(n)`, whose exit code is `n` and may be that of any verdict.
pub fn says_partially_correct(code: i32, stderr: &[u8], given: &Data) -> bool {
    let text = String::from_utf8_lossy(stderr);
    let sign = if code == 0 {
        "partially correct"
    } else {
        "partially correct ("
    };
    let Some(line) = text.lines().find(|line| line.starts_with(sign)) else {
        return false;
    };
    // A solution must not be able to earn `AC` by printing these words itself.
    if code == 0 && !text.starts_with("ok ") {
        return true;
    }
    !is_quoted(first_words(line, 3), given)
}

fn is_quoted(sign: &str, given: &Data) -> bool {
    // A closing quotation mark or an ellipsis is the program's own.
    let sign = sign.trim_end_matches(|last: char| !last.is_alphanumeric());
    contains(given, sign).unwrap_or(false)
}

/// The part of `line` that a runtime writes when a program crashes, mostly a place in its code.
/// What follows that part is left out, since a program may go on after a quote.
fn sign_of_crash(line: &str) -> Option<&str> {
    let bare = line.trim();
    let is_java_header =
        bare.starts_with("Exception in thread \"") && exception_name(bare).contains('.');
    let is_java_frame = line.starts_with("\tat ");
    let is_csharp_header = after_csharp_header(bare).is_some();
    let is_node_frame = line.starts_with("    at ") && line.contains(':');
    let is_go_frame = line.starts_with('\t') && line.contains(".go:");
    let is_rust_panic = bare.starts_with("thread '") && bare.contains("panicked at");
    let is_sanitizer_summary = bare.starts_with("SUMMARY: ") && bare.contains("Sanitizer: ");

    if bare.starts_with("File \"") {
        let (file, _) = bare.split_once("\", line ")?;
        Some(first_words(bare, file.split_whitespace().count() + 2))
    } else if is_java_frame || is_node_frame {
        Some(first_words(bare, 2))
    } else if is_go_frame {
        Some(first_words(bare, 1))
    } else if bare.starts_with("Node.js v") {
        Some(first_words(bare, 2))
    } else if is_java_header || is_csharp_header || is_rust_panic || is_sanitizer_summary {
        Some(first_words(bare, 5))
    } else if is_shell_syntax_error(bare) || is_undefined_behaviour(bare) {
        Some(first_words(bare, 3))
    } else {
        None
    }
}

/// As in `check.c:3:9: runtime error: division by zero`.
fn is_undefined_behaviour(line: &str) -> bool {
    line.split_once(": runtime error: ")
        .is_some_and(|(place, _)| {
            place.contains(':') && place.ends_with(|last: char| last.is_ascii_digit())
        })
}

fn first_words(text: &str, count: usize) -> &str {
    let end = text.match_indices(char::is_whitespace).nth(count - 1);
    end.map_or(text, |(end, _)| &text[..end])
}
