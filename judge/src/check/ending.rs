//! From how a run ended to a verdict. A limit outranks a crash, which it may well have caused.

use std::path::Path;

use super::Ruling;
use crate::exec::{Exit, MAX_PROCESSES, MAX_THREADS, Observed, Stop, signal_in_words};
use crate::model::{Limits, Verdict, show_duration};
use crate::text::{excerpt, lossy};

const STACK_OVERFLOW: [&str; 6] = [
    "overflowed its stack",
    "StackOverflowError",
    "RecursionError",
    "Maximum call stack",
    "stack-overflow",
    "stack overflow",
];

/// `None` if the program ended well. `source` helps to find the line that crashed.
pub fn failure(observed: &Observed, limits: &Limits, source: &Path) -> Option<Ruling> {
    let Observed { exit, usage, .. } = *observed;
    let (cpu, limit) = (|| show_duration(usage.cpu), || show_duration(limits.time));
    let (verdict, message) = match observed.stop {
        None if exit == Exit::Code(0) => return None,
        Some(Stop::Cpu) => (
            Verdict::Tle,
            format!(
                "it used {} of CPU time, over the limit of {}",
                cpu(),
                limit()
            ),
        ),
        Some(Stop::Wall) => {
            let wall = show_duration(limits.wall());
            (
                Verdict::Tle,
                format!(
                    "the wall-clock limit of {wall} ended it; it used only {} of CPU time, so it was waiting",
                    cpu()
                ),
            )
        }
        Some(Stop::Memory) => {
            let is_stack = observed.deep_stack || exit == Exit::Signal(libc::SIGSEGV);
            let hint = if is_stack {
                "; the stack took it, so this is a stack overflow"
            } else {
                ""
            };
            (
                Verdict::Mle,
                format!(
                    "it used {} of memory, over the limit of {}{hint}",
                    usage.memory, limits.memory
                ),
            )
        }
        Some(Stop::Output) => (
            Verdict::Ole,
            format!("it printed more than the output limit of {}", limits.output),
        ),
        Some(Stop::Files) => (
            Verdict::Ole,
            format!("it wrote more than {} to files", limits.file_room()),
        ),
        Some(Stop::Processes) => (
            Verdict::Re,
            format!("it started more than {MAX_PROCESSES} processes or {MAX_THREADS} threads"),
        ),
        Some(Stop::Asked) | None => crash(observed, source),
    };
    Some(Ruling::new(verdict, message))
}

fn crash(observed: &Observed, source: &Path) -> (Verdict, String) {
    let how = match observed.exit {
        Exit::Code(code) => format!("exit status {code}"),
        Exit::Signal(libc::SIGSEGV) if observed.deep_stack => {
            "segmentation fault (SIGSEGV), probably a stack overflow".into()
        }
        Exit::Signal(signal) => signal_in_words(signal),
    };
    let Some(mut line) = crash_line(&observed.stderr) else {
        return (Verdict::Re, how);
    };
    if is_out_of_memory(&line, observed.exit) {
        return (Verdict::Mle, format!("it ran out of memory: {line}"));
    }
    if let Some(place) = place_in(&observed.stderr, source).filter(|place| !line.contains(place)) {
        line += &format!(", at {place}");
    }
    let kind = if STACK_OVERFLOW.iter().any(|sign| line.contains(sign)) {
        "stack overflow, "
    } else {
        ""
    };
    (Verdict::Re, format!("{kind}{how}: {line}"))
}

/// Whether a crash line is a runtime's word that it was refused memory. The same words in a
/// program's own message do not count.
fn is_out_of_memory(line: &str, exit: Exit) -> bool {
    if let Exit::Signal(_) = exit {
        let is_cpp = line.starts_with("terminate called") && line.contains("of 'std::bad_alloc'");
        let is_rust = line.starts_with("memory allocation of ");
        let is_node = line.starts_with("FATAL ERROR: ") && line.contains("out of memory");
        return is_cpp || is_rust || is_node;
    }
    let is_go = line.starts_with("fatal error: ") && line.contains("out of memory");
    (is_go && exit == Exit::Code(2))
        || exception_name(line).ends_with("MemoryError")
        || line.starts_with("RangeError: Array buffer allocation failed")
}

/// The exception that a crash line of Python, Java or Node names, without its message.
pub fn exception_name(line: &str) -> &str {
    let in_java = line
        .strip_prefix("Exception in thread \"")
        .and_then(|rest| rest.split_once("\" "));
    let exception = in_java.map_or(line, |(_thread, exception)| exception);
    exception.split([':', ' ']).next().unwrap_or_default()
}

/// The line in which a runtime reports a panic, an uncaught exception or a failed check.
pub fn crash_line(stderr: &[u8]) -> Option<String> {
    let text = lossy(stderr);
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let last = |is_sign: &dyn Fn(&str) -> bool| lines.iter().rposition(|line| is_sign(line));
    let with_next = |at: usize| lines[at..lines.len().min(at + 2)].join(" ");
    let starts = [
        "SUMMARY: ",
        "Exception in thread ",
        "panic: ",
        "fatal error: ",
        "FATAL ERROR: ",
        "memory allocation of ",
    ];
    let line = if let Some(at) = last(&|line| {
        line.contains(": runtime error: ") && !line.starts_with("panic")
            || line.contains("Assertion") && line.ends_with("failed.")
    }) {
        lines[at].into()
    } else if let Some(at) = last(&|line| {
        line.starts_with("thread '") && line.contains("panicked at")
            || line.starts_with("terminate called")
    }) {
        with_next(at)
    } else if let Some(at) = last(&|line| {
        starts.iter().any(|start| line.starts_with(start))
            || line.ends_with("overflowed its stack")
            || is_shell_syntax_error(line)
    }) {
        lines[at].trim_start_matches("SUMMARY: ").into()
    } else if last(&|line| {
        line.starts_with("Traceback (most")
            || line.starts_with("File \"") && line.contains("\", line ")
    })
    .is_some()
    {
        lines[lines.len() - 1].into()
    } else {
        last(&|line| line.starts_with("Node.js v"))?;
        let at = last(&|line| {
            line.split([':', ' '])
                .next()
                .is_some_and(|word| word.ends_with("Error"))
        });
        at.map_or("an uncaught exception", |at| lines[at])
            .to_string()
    };
    Some(without_middle(line))
}

/// As in `check.sh: 2: Syntax error` and `check.sh: line 2: syntax error`.
pub fn is_shell_syntax_error(line: &str) -> bool {
    let parts: Vec<&str> = line.splitn(3, ": ").collect();
    matches!(parts[..], [script, place, cause]
        if !script.contains(' ')
            && place.trim_start_matches("line ").parse::<u32>().is_ok()
            && cause.to_lowercase().starts_with("syntax error"))
}

/// C++ puts a long signature between the place of a failed assertion and its text.
fn without_middle(line: String) -> String {
    const KEPT: usize = 120;
    let letters: Vec<char> = line.chars().collect();
    match letters.len().checked_sub(KEPT).filter(|&tail| tail > KEPT) {
        Some(tail) => letters[..KEPT]
            .iter()
            .chain(&['…'])
            .chain(&letters[tail..])
            .collect(),
        None => line,
    }
}

/// The innermost `file:line` of `source` in a stack trace.
fn place_in(stderr: &[u8], source: &Path) -> Option<String> {
    let (text, name) = (
        String::from_utf8_lossy(stderr),
        source.file_name()?.to_str()?,
    );
    let in_python = text.rsplit_once(&format!("{name}\", line "));
    let (_, rest) = in_python.or_else(|| text.split_once(&format!("{name}:")))?;
    let digits = &rest[..rest.find(|c: char| !c.is_ascii_digit())?];
    (!digits.is_empty()).then(|| format!("{name}:{digits}"))
}

/// What a helper program said, as one short message.
pub fn remark(said: &[u8]) -> String {
    let said = said.trim_ascii();
    if said.len() > 400 {
        return excerpt(said, said.len() as u64, 3)
            .trim_end()
            .replace('\n', " ");
    }
    lossy(said).replace('\n', " ")
}
