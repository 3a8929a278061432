//! Where text for people goes. A closed pipe is no fault: the reader has seen enough. Any other
//! failure to write standard output ends the command.

use std::env;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::cli::{Global, When};
use crate::exec::Cancel;
use crate::model::{At, Fault, Report, Result};
use crate::report::terminal::Printer;
use crate::text::printable;

#[derive(Clone)]
pub struct Console {
    pub flags: Global,
    /// Where the user is, which `-C` does not change.
    pub started_in: PathBuf,
    cancel: Cancel,
    output_fault: Arc<OnceLock<Fault>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Output,
    Error,
}

impl Console {
    pub fn new(flags: Global, cancel: Cancel) -> Console {
        let started_in = env::current_dir().unwrap_or_default();
        Console {
            flags,
            started_in,
            cancel,
            output_fault: Arc::default(),
        }
    }

    /// Fails if something could not be written to standard output.
    pub fn check_output(&self) -> Result<()> {
        self.output_fault.get().cloned().map_or(Ok(()), Err)
    }

    pub fn enter_directory(&self) -> Result<()> {
        self.flags
            .directory
            .as_ref()
            .map_or(Ok(()), |folder| env::set_current_dir(folder).at(folder))
    }

    pub fn write(&self, stream: Stream, write: impl FnOnce(&mut Printer<'_>) -> io::Result<()>) {
        let (out, is_terminal): (Box<dyn Write>, bool) = match stream {
            Stream::Output => (Box::new(io::stdout()), io::stdout().is_terminal()),
            Stream::Error => (Box::new(io::stderr()), io::stderr().is_terminal()),
        };
        let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_some_and(|kind| kind == "dumb");
        let has_colour = self.flags.color == When::Always
            || (self.flags.color == When::Auto && is_terminal && !is_refused);
        let mut out = BufWriter::new(out);
        let written = write(&mut Printer {
            out: &mut out,
            has_colour,
            is_verbose: self.flags.verbose,
        })
        .and_then(|()| out.flush());
        if let Err(error) = written
            && stream == Stream::Output
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.output_fault
                .get_or_init(|| Fault::at("standard output", error));
            // `--watch` and `listen` would go on for ever, unheard.
            self.cancel.request();
        }
    }

    pub fn print(&self, text: &str) {
        self.write(Stream::Output, |printer| {
            printer.out.write_all(printable(text).as_bytes())
        });
    }

    /// A line about what the command is doing, which `-q` leaves out.
    pub fn note(&self, line: &str) {
        if !self.flags.quiet {
            self.print(&format!("{line}\n"));
        }
    }

    pub fn faults(&self, report: &mut Report) {
        report.tidy_faults();
        let warnings = if self.flags.quiet {
            &[][..]
        } else {
            &report.warnings
        };
        self.write(Stream::Error, |printer| {
            printer.faults(warnings, &report.errors)
        });
    }
}
