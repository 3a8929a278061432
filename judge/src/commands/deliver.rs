//! Hands one result to every report that was asked for.

use std::env;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::console::{Console, Stream};
use super::context::Context;
use super::report_files::ReportFiles;
use super::save;
use crate::cli::ReportFile;
use crate::diagnostics::Diagnostics;
use crate::error::{At, Result};
use crate::model::{RunResult, Status};
use crate::readers::Project;
use crate::report::github;
use crate::report::terminal::Printer;

/// Reports are written for a run that could not start, too.
pub fn deliver(
    context: &Context,
    mut reports: ReportFiles,
    result: Result<RunResult>,
    mut diagnostics: Diagnostics,
) -> Status {
    let is_interrupted = context.cancel.is_requested();
    let mut result = result.unwrap_or_else(|error| {
        if !is_interrupted {
            diagnostics.error(error);
        }
        RunResult::new(Project::current_root())
    });
    result.is_interrupted |= is_interrupted;
    diagnostics.append(result.diagnostics);
    if diagnostics.has_errors() || result.is_interrupted {
        reports.protect_unknown_files(&mut diagnostics);
    }
    result.diagnostics = diagnostics.relative_to(&result.root);

    for file in reports.files().iter().rev() {
        if let Err(error) = write_report(file, &result).at(&file.path) {
            result.diagnostics.error(error);
        }
    }
    let stream = reports.stream_for_people();
    if is_on_github() {
        print_for_github(&context.console, stream, &result);
    } else {
        print_results(&context.console, stream, &result);
    }
    context
        .console
        .write(stream, |printer| printer.last_line(&result));
    result.status()
}

pub fn is_on_github() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

fn write_report(file: &ReportFile, result: &RunResult) -> io::Result<()> {
    let write = |out: &mut dyn Write| (file.format.write)(result, out);
    if file.path != Path::new("-") {
        return save::replace(&file.path, write);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

fn print_results(console: &Console, stream: Stream, result: &RunResult) {
    if !console.flags.quiet {
        console.write(stream, |printer| printer.results(result));
    }
    console.diagnostics(&result.diagnostics);
}

fn print_for_github(console: &Console, stream: Stream, result: &RunResult) {
    let print = |text: String| console.write(stream, |printer| write!(printer.out, "{text}"));
    if !console.flags.quiet || result.diagnostics.has_errors() {
        // The runner would obey commands in what a solution printed, unless it is told to pause.
        let token = format!("judge-{:032x}", fastrand::u128(..));
        print(format!("::stop-commands::{token}\n"));
        print_results(console, stream, result);
        print(format!("::{token}::\n"));
    }
    let workspace = env::var_os("GITHUB_WORKSPACE").map_or(result.root.clone(), PathBuf::from);
    print(github::annotations(result, &workspace));
    if let Err(error) = append_step_summary(result) {
        let mut diagnostics = Diagnostics::default();
        diagnostics.warn(error);
        console.diagnostics(&diagnostics);
    }
}

fn append_step_summary(result: &RunResult) -> Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let mut file = File::options()
        .append(true)
        .create(true)
        .open(&path)
        .at(&path)?;
    file.write_all(github::step_summary(result).as_bytes())
        .at(&path)
}

/// Tells of a finding while the search goes on.
pub fn announce(
    context: &Context,
    stream: Stream,
    print: impl FnOnce(&mut Printer<'_>) -> io::Result<()>,
) {
    // GitHub's runner would obey commands in the quoted text.
    if !context.console.flags.quiet && !is_on_github() {
        context.console.write(stream, print);
    }
}
