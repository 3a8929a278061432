//! Checker, interactor and validator programs, in the testlib and ICPC protocols.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Ruling;
use super::ending::{crash_line, failure, remark};
use crate::build::Program;
use crate::exec::{Exit, Launcher, Observed, Profile, Stdin};
use crate::model::{Fault, Limits, Result, Verdict};
use crate::project::Protocol;
use crate::text::{Data, last_lines};

pub struct Official {
    program: Arc<Program>,
    pub profile: Profile,
    pub protocol: Protocol,
}

/// What a checker or an interactor is told about a case.
pub struct Files<'a> {
    pub input: PathBuf,
    pub answer: PathBuf,
    /// A folder for it to write in.
    pub feedback: PathBuf,
    pub arguments: &'a [String],
}

impl Official {
    pub fn new(program: Arc<Program>, protocol: Protocol, limits: Limits) -> Official {
        Official { profile: program.trusted(limits), program, protocol }
    }

    pub fn path(&self) -> &Path {
        &self.program.source.path
    }

    pub fn companions(&self) -> Vec<PathBuf> {
        self.program.companions()
    }

    /// `output` is the file that testlib checks, or that a testlib interactor writes.
    pub fn arguments(&self, files: &Files<'_>, output: &Path) -> Vec<OsString> {
        let paths = match self.protocol {
            Protocol::Testlib => [&files.input, output, &files.answer],
            Protocol::Icpc => [&files.input, &files.answer, &*files.feedback.join("")],
        };
        paths
            .map(OsString::from)
            .into_iter()
            .chain(files.arguments.iter().map(OsString::from))
            .collect()
    }

    /// Runs it to its end. What it prints counts as said if its standard error is empty.
    fn run(
        &self,
        launcher: &mut Launcher,
        arguments: Vec<OsString>,
        stdin: &Data,
    ) -> io::Result<Observed> {
        let mut running = launcher.run(&self.profile, arguments, Stdin::Data(stdin))?;
        let mut printed: Vec<u8> = Vec::new();
        running.by_ref().take(4096).read_to_end(&mut printed)?;
        let mut observed = running.finish()?;
        observed.stderr = if observed.stderr.is_empty() {
            printed
        } else {
            self.program.without_cache_paths(&observed.stderr)
        };
        Ok(observed)
    }

    pub fn check(
        &self,
        launcher: &mut Launcher,
        files: &Files<'_>,
        output: &Data,
        spare: PathBuf,
    ) -> io::Result<Ruling> {
        let observed = match self.protocol {
            Protocol::Testlib => self.run(
                launcher,
                self.arguments(files, &output.as_file(spare)?),
                &Data::Bytes(Vec::new()),
            )?,
            Protocol::Icpc => self.run(launcher, self.arguments(files, Path::new("")), output)?,
        };
        Ok(self.ruling("checker", &observed, &files.feedback))
    }

    /// What the end of a checker or an interactor means.
    pub fn ruling(&self, role: &str, observed: &Observed, feedback: &Path) -> Ruling {
        let from_file = |name: &str| {
            Data::File(feedback.join(name))
                .head(1 << 16)
                .ok()
                .filter(|text| !text.trim_ascii().is_empty())
        };
        let written = (self.protocol == Protocol::Icpc)
            .then(|| from_file("judgemessage.txt").or_else(|| from_file("teammessage.txt")));
        let said = written.flatten().unwrap_or_else(|| observed.stderr.clone());
        let code = if let (Exit::Code(code), None) = (observed.exit, observed.stop) {
            Some(code)
        } else {
            None
        };
        let verdict = match (self.protocol, code) {
            (Protocol::Testlib, Some(0)) | (Protocol::Icpc, Some(42)) => Verdict::Ac,
            // A crash ends Python, Java, Node, Go and the shell with these codes too.
            (Protocol::Testlib, Some(1 | 2))
                if crash_line(&observed.stderr).is_some() && !said.starts_with(b"wrong ") =>
            {
                Verdict::Je
            }
            (Protocol::Testlib, Some(1 | 2 | 4 | 8)) | (Protocol::Icpc, Some(43)) => Verdict::Wa,
            _ => Verdict::Je,
        };
        let remark = remark(&said);
        let message = match (verdict, self.protocol, code) {
            (Verdict::Wa, ..) if remark.is_empty() => {
                format!("the {role} rejected it without saying why")
            }
            (Verdict::Ac | Verdict::Wa, ..) => remark,
            (_, Protocol::Testlib, Some(3)) => {
                format!("the {role} reports a fault of the jury: {remark}")
            }
            (_, Protocol::Testlib, Some(7)) => {
                format!("the {role} gave points, but only pass-fail problems are judged: {remark}")
            }
            _ => match failure(observed, &self.profile.limits, self.path()) {
                Some(failure) => format!("the {role} failed: {}", failure.message),
                None => format!(
                    "the {role} ended with exit status 0, but in the ICPC protocol it must give 42 or 43"
                ),
            },
        };
        let evidence = if verdict == Verdict::Je && !said.is_empty() {
            format!("the {role} said:\n{}", last_lines(&said, 10))
        } else {
            String::new()
        };
        Ruling { evidence, ..Ruling::new(verdict, message) }
    }

    /// Why a validator refuses `input`, if it does.
    pub fn objection(
        &self,
        launcher: &mut Launcher,
        input: &Data,
        arguments: Vec<OsString>,
    ) -> Result<Option<String>> {
        let observed = self.run(launcher, arguments, input)?;
        let valid = if self.protocol == Protocol::Icpc { 42 } else { 0 };
        let crash = crash_line(&observed.stderr);
        // A failed assertion is a usual way to refuse. Any other crash proves nothing about the input.
        let is_assertion =
            crash.as_ref().is_some_and(|line| line.to_lowercase().contains("assert"));
        let refuses = is_assertion || (crash.is_none() && matches!(observed.exit, Exit::Code(_)));
        let cause = failure(&observed, &self.profile.limits, self.path())
            .map_or("exit status 0".into(), |failure| failure.message);
        let name = self.path().file_name().unwrap_or_default().display();
        match observed.stop {
            None if observed.exit == Exit::Code(valid) => Ok(None),
            None if refuses => {
                let said =
                    Some(remark(&observed.stderr)).filter(|said| !said.is_empty() && !is_assertion);
                Ok(Some(format!("the validator {name} refuses it: {}", said.unwrap_or(cause))))
            }
            _ => Err(Fault::new(format!("the validator {name} failed: {cause}"))),
        }
    }
}
