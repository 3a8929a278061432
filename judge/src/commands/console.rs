//! Where text for people goes. A closed pipe is no fault: the reader has seen enough. Any other
//! failure to write standard output ends the command.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anstream::adapter::strip_bytes;
use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use rustix::stdio::{dup2_stderr, dup2_stdout};

use crate::cli::{ColorWhen, GlobalArgs};
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::exec::Cancel;
use crate::readers::Project;
use crate::report::terminal::Printer;
use crate::text::printable;

#[derive(Clone)]
pub struct Console {
    pub flags: GlobalArgs,
    /// Where the user is, which `-C` does not change.
    pub started_in: PathBuf,
    cancel: Cancel,
    output_error: Arc<OnceLock<Error>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Console {
    pub fn new(flags: GlobalArgs, cancel: Cancel) -> Console {
        let started_in = env::current_dir().unwrap_or_default();
        Console {
            flags,
            started_in,
            cancel,
            output_error: Arc::default(),
        }
    }

    /// Fails if something could not be written to standard output.
    pub fn check_output(&self) -> Result<()> {
        match self.output_error.get() {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// Ends both streams for their readers. Whatever is printed later is dropped.
    pub fn close(&self) -> io::Result<()> {
        io::stdout().flush()?;
        let null = File::options().write(true).open("/dev/null")?;
        dup2_stdout(&null)?;
        Ok(dup2_stderr(&null)?)
    }

    pub fn write(&self, stream: Stream, write: impl FnOnce(&mut Printer<'_>) -> io::Result<()>) {
        let mut styled: Vec<u8> = Vec::new();
        let mut printer = Printer {
            out: &mut styled,
            is_verbose: self.flags.verbose,
        };
        let written = write(&mut printer).and_then(|()| match stream {
            Stream::Stdout => self.send(styled, io::stdout()),
            Stream::Stderr => self.send(styled, io::stderr()),
        });
        if let Err(error) = written
            && stream == Stream::Stdout
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.output_error
                .get_or_init(|| Error::from(error).or_at("standard output"));
            // `--watch` and `listen` would go on for ever, with nobody to read them.
            self.cancel.request();
        }
    }

    fn send(&self, styled: Vec<u8>, mut out: impl RawStream) -> io::Result<()> {
        let has_colour = match self.flags.color {
            ColorWhen::Always => true,
            ColorWhen::Never => false,
            ColorWhen::Auto => AutoStream::choice(&out) != ColorChoice::Never,
        };
        let text = if has_colour {
            styled
        } else {
            strip_bytes(&styled).into_vec()
        };
        out.write_all(&text)?;
        out.flush()
    }

    pub fn print(&self, text: &str) {
        self.write(Stream::Stdout, |printer| {
            printer.out.write_all(printable(text).as_bytes())
        });
    }

    /// A line about what the command is doing, which `-q` leaves out.
    pub fn note(&self, line: &str) {
        if !self.flags.quiet {
            self.print(&format!("{line}\n"));
        }
    }

    pub fn diagnostics(&self, diagnostics: &Diagnostics) {
        self.write(Stream::Stderr, |printer| {
            if !self.flags.quiet {
                printer.warnings(diagnostics.warnings())?;
            }
            printer.errors(diagnostics.errors())
        });
    }

    pub fn error(&self, error: Error) {
        let mut diagnostics = Diagnostics::default();
        diagnostics.error(error);
        self.diagnostics(&diagnostics.relative_to(&Project::current_root()));
    }
}
