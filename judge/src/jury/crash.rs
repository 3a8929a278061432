//! Reads what runtimes print when a program crashes.

use std::path::Path;

use crate::exec::Exit;
use crate::text::lossy;

/// The line in which a runtime reports a panic, an uncaught exception or a failed check.
pub fn crash_line(stderr: &[u8]) -> Option<String> {
    let text = lossy(stderr);
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let line = failed_check(&lines)
        .or_else(|| report_of_two_lines(&lines))
        .or_else(|| csharp_exception(&lines))
        .or_else(|| report_of_one_line(&lines))
        .or_else(|| python_exception(&lines))
        .or_else(|| node_exception(&lines))
        .or_else(|| dotnet_failure(&lines))?;
    Some(without_middle(line))
}

/// Of UndefinedBehaviorSanitizer, or of `assert`.
fn failed_check(lines: &[&str]) -> Option<String> {
    let is_report = |line: &&&str| {
        let is_undefined = line.contains(": runtime error: ") && !line.starts_with("panic");
        is_undefined || (line.contains("Assertion") && line.ends_with("failed."))
    };
    lines.iter().rfind(is_report).map(|line| line.to_string())
}

/// Rust and C++ give the message in the line after the place or the type.
fn report_of_two_lines(lines: &[&str]) -> Option<String> {
    let is_report = |line: &&str| {
        (line.starts_with("thread '") && line.contains("panicked at"))
            || line.starts_with("terminate called")
    };
    let start = lines.iter().rposition(is_report)?;
    Some(lines[start..lines.len().min(start + 2)].join(" "))
}

fn report_of_one_line(lines: &[&str]) -> Option<String> {
    const STARTS: [&str; 6] = [
        "SUMMARY: ",
        "Exception in thread ",
        "panic: ",
        "fatal error: ",
        "FATAL ERROR: ",
        "memory allocation of ",
    ];
    let is_report = |line: &&&str| {
        STARTS.iter().any(|start| line.starts_with(start))
            || line.ends_with("overflowed its stack")
            || is_shell_syntax_error(line)
    };
    Some(
        lines
            .iter()
            .rfind(is_report)?
            .trim_start_matches("SUMMARY: ")
            .into(),
    )
}

/// What Mono and .NET write before an uncaught exception.
const CSHARP_HEADERS: [&str; 2] = [
    "[ERROR] FATAL UNHANDLED EXCEPTION: ",
    "Unhandled exception. ",
];
/// All that .NET says when it has no room left for an exception.
const DOTNET_OUT_OF_MEMORY: &str = "Out of memory.";
const DOTNET_STACK_OVERFLOW: &str = "Stack overflow.";

/// The exception and its message, if this line is Mono's or .NET's report of one.
pub fn after_csharp_header(line: &str) -> Option<&str> {
    CSHARP_HEADERS
        .iter()
        .find_map(|header| line.strip_prefix(header))
}

fn csharp_exception(lines: &[&str]) -> Option<String> {
    let report = lines
        .iter()
        .rev()
        .find_map(|line| after_csharp_header(line))?;
    // What fails in the initialiser of a static field, such as a large array, comes wrapped.
    let is_wrapper = exception_name(report) == "System.TypeInitializationException";
    let inner = lines
        .iter()
        .rev()
        .find_map(|line| line.rsplit_once("---> "));
    let cause = inner
        .filter(|_| is_wrapper)
        .map_or(report, |(_, cause)| cause);
    Some(cause.trim_end_matches('.').into())
}

/// Any program might print these words, so they count only where .NET puts them.
fn dotnet_failure(lines: &[&str]) -> Option<String> {
    if lines.last() == Some(&DOTNET_OUT_OF_MEMORY) {
        return Some(DOTNET_OUT_OF_MEMORY.into());
    }
    let is_overflow = |pair: &[&str]| {
        pair[0] == DOTNET_STACK_OVERFLOW
            && (pair[1].starts_with("Repeat") || pair[1].starts_with("at "))
    };
    lines
        .windows(2)
        .any(is_overflow)
        .then(|| DOTNET_STACK_OVERFLOW.into())
}

fn python_exception(lines: &[&str]) -> Option<String> {
    let is_traceback = |line: &&str| {
        line.starts_with("Traceback (most")
            || (line.starts_with("File \"") && line.contains("\", line "))
    };
    let last = lines.last()?;
    lines.iter().any(is_traceback).then(|| last.to_string())
}

fn node_exception(lines: &[&str]) -> Option<String> {
    if !lines.iter().any(|line| line.starts_with("Node.js v")) {
        return None;
    }
    let names_error = |line: &&&str| exception_name(line).ends_with("Error");
    Some(
        lines
            .iter()
            .rfind(names_error)
            .unwrap_or(&"an uncaught exception")
            .to_string(),
    )
}

/// As in `check.sh: 2: Syntax error` and `check.sh: line 2: syntax error`.
pub fn is_shell_syntax_error(line: &str) -> bool {
    let parts: Vec<&str> = line.splitn(3, ": ").collect();
    let [script, place, cause] = parts[..] else {
        return false;
    };
    let is_line_number = place.trim_start_matches("line ").parse::<u32>().is_ok();
    !script.contains(' ') && is_line_number && cause.to_lowercase().starts_with("syntax error")
}

/// C++ puts a long signature between the place of a failed assertion and its text.
fn without_middle(line: String) -> String {
    const KEPT: usize = 120;
    let letters: Vec<char> = line.chars().collect();
    if letters.len() <= 2 * KEPT {
        return line;
    }
    let (head, tail) = (&letters[..KEPT], &letters[letters.len() - KEPT..]);
    head.iter().chain(&['…']).chain(tail).collect()
}

/// The exception that a crash line of Python, the JVM, C# or Node names, without its message.
pub fn exception_name(line: &str) -> &str {
    let in_java = line
        .strip_prefix("Exception in thread \"")
        .and_then(|rest| rest.split_once("\" "));
    let exception = in_java.map_or(line, |(_thread, exception)| exception);
    exception.split([':', ' ']).next().unwrap_or_default()
}

/// Whether a crash line is a runtime's word that it was refused memory. The same words in a
/// program's own message do not count.
pub fn is_out_of_memory(line: &str, exit: Exit) -> bool {
    if exception_name(line) == "System.OutOfMemoryException" {
        return true;
    }
    if let Exit::Signal(_) = exit {
        let is_cpp = line.starts_with("terminate called") && line.contains("of 'std::bad_alloc'");
        let is_rust = line.starts_with("memory allocation of ");
        let is_node = line.starts_with("FATAL ERROR: ") && line.contains("out of memory");
        return is_cpp || is_rust || is_node || line == DOTNET_OUT_OF_MEMORY;
    }
    let is_go = line.starts_with("fatal error: ") && line.contains("out of memory");
    (is_go && exit == Exit::Code(2))
        || exception_name(line).ends_with("MemoryError")
        || line.starts_with("RangeError: Array buffer allocation failed")
}

pub fn is_stack_overflow(line: &str) -> bool {
    const SIGNS: [&str; 7] = [
        DOTNET_STACK_OVERFLOW,
        "overflowed its stack",
        "StackOverflowError",
        "RecursionError",
        "Maximum call stack",
        "stack-overflow",
        "stack overflow",
    ];
    SIGNS.iter().any(|sign| line.contains(sign))
}

/// The innermost `file:line` of `source` in a stack trace.
pub fn place_in(stderr: &[u8], source: &Path) -> Option<String> {
    let text = String::from_utf8_lossy(stderr);
    let name = source.file_name()?.to_str()?;
    let rest = after_python_frame(&text, name).or_else(|| after_first_frame(&text, name))?;
    // .NET writes `a.cs:line 7`.
    let rest = rest.strip_prefix("line ").unwrap_or(rest);
    let digits = &rest[..rest.find(|letter: char| !letter.is_ascii_digit())?];
    (!digits.is_empty()).then(|| format!("{name}:{digits}"))
}

/// Python alone prints the innermost call last. The outermost one tells the source from a module of
/// the library that has the same name.
fn after_python_frame<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let frames = text.split("File \"").skip(1);
    let mut frames = frames.filter_map(|frame| frame.split_once("\", line "));
    let (source, outermost) = frames.find(|(file, _)| Path::new(file).ends_with(name))?;
    let innermost = frames.filter(|(file, _)| *file == source).last();
    Some(innermost.map_or(outermost, |(_, rest)| rest))
}

/// The end of a longer name does not count.
fn after_first_frame<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mention = format!("{name}:");
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (start, _) = text
        .match_indices(&mention)
        .find(|&(start, _)| !text[..start].ends_with(is_in_name))?;
    Some(&text[start + mention.len()..])
}
