//! Hands one result to every report that was asked for.

use std::env;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::console::Stream;
use super::{Context, failed, overwrite, save};
use crate::cli::ReportArgs;
use crate::model::{At, Report, Result};
use crate::report::{github, html, junit};

type Format = fn(&Report, &mut dyn Write) -> io::Result<()>;

fn json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, report)?;
    writeln!(out)
}

impl ReportArgs {
    fn requested(&self) -> impl Iterator<Item = (&Path, Format)> {
        let all: [(&Option<PathBuf>, Format); 3] = [
            (&self.html, html::write),
            (&self.junit, junit::write),
            (&self.json, json),
        ];
        all.into_iter()
            .filter_map(|(path, format)| Some((path.as_deref()?, format)))
    }
}

/// Returns the exit code. Reports are written for a run that could not start, too.
pub fn deliver(context: &Context, reports: &ReportArgs, result: Result<Report>) -> u8 {
    let interrupted = context.cancel.is_requested();
    let mut report = result.unwrap_or_else(|fault| {
        if interrupted {
            Report::new(super::root())
        } else {
            failed(fault)
        }
    });
    report.interrupted |= interrupted;
    if !report.errors.is_empty() || report.interrupted {
        for path in reports.paths().filter(|path| overwrite::may_be_work(path)) {
            report.errors.push(overwrite::refusal(path));
            report.refused_reports.push(path.into());
        }
    }
    report.tidy_faults();
    report.grade();
    for (path, format) in reports.requested() {
        if report.refused_reports.iter().any(|refused| refused == path) {
            continue;
        }
        let written = match path == Path::new("-") {
            true => to_standard_output(|out| format(&report, out)),
            false => save::replace(path, |out| format(&report, out)),
        };
        if let Err(fault) = written.at(path) {
            report.errors.push(fault);
            report.ok = false;
        }
    }

    let console = &context.console;
    let stream = if reports.requested().any(|(path, _)| path == Path::new("-")) {
        Stream::Error
    } else {
        Stream::Output
    };
    let on_github = env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
    let shows_foreign_text = !console.flags.quiet || !report.errors.is_empty();
    // The runner would obey commands in what a solution printed, unless it is told to pause.
    let pause =
        (on_github && shows_foreign_text).then(|| format!("judge-{:032x}", fastrand::u128(..)));
    console.write(stream, |printer| {
        pause
            .iter()
            .try_for_each(|token| writeln!(printer.out, "::stop-commands::{token}"))?;
        if console.flags.quiet {
            Ok(())
        } else {
            printer.results(&report)
        }
    });
    console.faults(&mut report);
    console.write(stream, |printer| {
        pause
            .iter()
            .try_for_each(|token| writeln!(printer.out, "::{token}::"))?;
        if on_github {
            let workspace =
                env::var_os("GITHUB_WORKSPACE").map_or(report.root.clone(), PathBuf::from);
            printer
                .out
                .write_all(github::annotations(&report, &workspace).as_bytes())?;
        }
        printer.last_line(&report)
    });
    if let Some(path) =
        env::var_os("GITHUB_STEP_SUMMARY").filter(|path| on_github && !path.is_empty())
    {
        let file = File::options().append(true).create(true).open(&path);
        if let Err(fault) = file
            .and_then(|mut file| file.write_all(github::step_summary(&report).as_bytes()))
            .at(path)
        {
            console.faults(&mut Report {
                warnings: vec![fault],
                ..Report::default()
            });
        }
    }
    report.exit_code()
}

fn to_standard_output(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
