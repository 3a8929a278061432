//! Tells from a failed command whether the source is at fault, or the machine.

use std::path::{Path, PathBuf};

use super::BuildError;
use super::record::Record;
use super::step::Step;
use crate::error::{Error, Result};
use crate::exec::{Exit, Hidden, MAX_PROCESSES, MAX_THREADS, Observed, Stop, free_room};
use crate::model::{Limits, Size, show_duration};

pub fn classify(step: &Step, observed: &Observed, output: &str) -> BuildError {
    let errors = first_errors(output);
    if let Some(cause) = observed
        .stop
        .and_then(|stop| stop_in_words(stop, step.limits))
    {
        return BuildError::Rejected(format!("the build {cause}\n{errors}"));
    }
    // A shell's codes for a command that cannot be run, and for one that was killed from outside.
    let did_not_run = matches!(
        observed.exit,
        Exit::Code(126 | 127 | 137 | 143) | Exit::Signal(_)
    );
    if observed.stop.is_none() && (did_not_run || was_killed(output)) {
        return BuildError::Unusable {
            tool: step.words[0].display().to_string(),
            cause: errors,
        };
    }
    if errors.is_empty() {
        return BuildError::Rejected("the compiler failed without a word".into());
    }
    BuildError::Rejected(errors)
}

/// Completes "the build …". `None` unless it was stopped at a limit.
fn stop_in_words(stop: Stop, limits: Limits) -> Option<String> {
    Some(match stop {
        Stop::Cpu | Stop::Wall => format!("took more than {}", show_duration(limits.time)),
        Stop::Memory => format!("took more than {}", limits.memory),
        Stop::Output => format!("printed more than {}", limits.output),
        Stop::Files => format!("wrote more than {} of files", limits.file_room()),
        Stop::Processes => {
            format!("started more than {MAX_PROCESSES} processes or {MAX_THREADS} threads")
        }
        Stop::Asked => return None,
    })
}

/// A compiler that runs out of room removes its files, so the disk need not be full afterwards.
pub fn check_disks(output: &str, folders: [&Path; 2]) -> Result<()> {
    let rooms = folders
        .into_iter()
        .filter_map(|folder| Some((free_room(folder)?, folder)));
    let Some((room, folder)) = rooms.min() else {
        return Ok(());
    };
    let enough = if reports(output, "no space left on device") {
        Size::from_mib(4096)
    } else {
        Size::from_mib(4)
    };
    if room < enough {
        let message = format!("the disk is full: {room} is too little for a build");
        return Err(Error::at(folder, message));
    }
    if reports(output, "quota exceeded") {
        return Err(Error::at(folder, "the disk is full: your quota is used up"));
    }
    Ok(())
}

/// Some systems package the sanitizers apart from their compiler.
pub fn check_sanitizers(output: &str) -> Result<()> {
    const MISSING: [&str; 2] = ["ld: cannot find ", "lld: error: cannot open "];
    const LIBRARIES: [&str; 5] = ["libclang_rt.", "libasan", "-lasan", "libubsan", "-lubsan"];
    let misses_library = |line: &str| {
        MISSING.iter().any(|sign| line.contains(sign))
            && LIBRARIES.iter().any(|name| line.contains(name))
    };
    if own_messages(output).any(misses_library) {
        return Err(Error::new(
            "the compiler lacks the sanitizer libraries that --debug needs; install them (for Clang on Debian: libclang-rt-dev)",
        ));
    }
    Ok(())
}

pub fn check_renames(output: &str) -> Result<()> {
    if reports(output, "invalid cross-device link") {
        return Err(Error::new(
            "before Linux 5.19, a confined build cannot move files between folders; use --sandbox off",
        ));
    }
    Ok(())
}

/// The sandbox opens a folder above the cases entry by entry, so a new file there cannot be read.
pub fn check_intermediates(output: &str, record: &Record, hidden: &Hidden) -> Result<()> {
    if !output.to_lowercase().contains("permission denied") {
        return Ok(());
    }
    let is_unreadable = |path: &&PathBuf| {
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        folder.is_some_and(|folder| hidden.lies_under(&folder))
    };
    match record.intermediates.iter().filter(is_unreadable).min() {
        Some(path) => Err(Error::at(
            path,
            "a confined build cannot read what it writes here; make `compile` write it under {folder}, or use --sandbox off",
        )),
        None => Ok(()),
    }
}

pub fn check_cases_left_alone(record: &Record) -> Result<()> {
    match &record.refused_change {
        Some(path) => Err(Error::at(
            path,
            "a build was stopped from changing this, since the cases lie there; check the `compile` command or the build script",
        )),
        None => Ok(()),
    }
}

/// Whether a tool ends a message with this error of the system's.
fn reports(output: &str, system_error: &str) -> bool {
    own_messages(&output.to_lowercase()).any(|line| {
        let message = line.split(" (os error ").next().unwrap_or(line);
        message
            .trim_end_matches(['\'', ')', '.'])
            .ends_with(system_error)
    })
}

/// The lines of a tool's output that quote no source.
fn own_messages(output: &str) -> impl Iterator<Item = &str> {
    let next_lines = output.lines().skip(1).chain([""]);
    let lines = output.lines().zip(next_lines);
    lines.filter_map(|(line, next)| (!quotes_source(line, next)).then_some(line))
}

/// Compilers number the lines that they quote or underline them, and repeat an `#error`.
fn quotes_source(line: &str, next: &str) -> bool {
    let is_numbered = line
        .split_once(" |")
        .is_some_and(|(margin, _)| margin.trim().parse::<u32>().is_ok());
    let is_underlined = next.contains('^') && next.chars().all(|mark| " \t^~".contains(mark));
    is_numbered || is_underlined || line.contains("#error") || line.contains("#warning")
}

pub fn is_from_linker(errors: &str) -> bool {
    ["ld:", "linking with", "linker", "-static"]
        .iter()
        .any(|sign| errors.contains(sign))
}

/// How GCC and Clang say that one of their own processes was killed, as when memory runs short.
fn was_killed(output: &str) -> bool {
    let signs = [
        "fatal error: Killed signal terminated program",
        "error: unable to execute command: Killed",
    ];
    output.lines().any(|line| {
        line.split_once(": ")
            .is_some_and(|(_, rest)| signs.iter().any(|sign| rest.starts_with(sign)))
    })
}

/// Warnings may come first and crowd the errors out.
fn first_errors(output: &str) -> String {
    const CONTEXT: usize = 3;
    let lines: Vec<&str> = output.lines().collect();
    let first = lines
        .iter()
        .position(|line| line.contains("error"))
        .unwrap_or(0);
    let start = if first > 2 * CONTEXT {
        first - CONTEXT
    } else {
        0
    };
    lines[start..]
        .iter()
        .map(|line| format!("{line}\n"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::{check_sanitizers, reports};

    #[test]
    fn a_source_that_quotes_the_linker_is_no_missing_sanitizer() {
        assert!(check_sanitizers("/usr/bin/ld: cannot find -lasan").is_err());
        assert!(check_sanitizers("    2 | oops // ld: cannot find -lasan").is_ok());
    }

    #[test]
    fn a_tools_own_message_is_told_from_a_quoted_source() {
        for own in [
            "a.c:5:1: fatal error: error writing to a.s: Disk quota exceeded\n    5 | }\n      | ^",
            "a.s: Fatal error: can't write 4 bytes to section .text: 'Disk quota exceeded'",
            "error: failed to write a.o: Disk quota exceeded (os error 122)",
            "write a.out: disk quota exceeded",
        ] {
            assert!(reports(own, "quota exceeded"), "{own}");
        }
        for quoted in [
            "    2 | int main() { oops // Quota exceeded",
            "print('Quota exceeded'\n     ^",
            "a.c:1:2: error: #error Quota exceeded",
            "a.go:3:5: cannot use \"quota exceeded\" as int value",
        ] {
            assert!(!reports(quoted, "quota exceeded"), "{quoted}");
        }
    }
}
