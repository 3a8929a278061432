//! Checker, interactor and validator programs, in the testlib and ICPC protocols.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Ruling;
use super::ending::{crash_line, failure, remark};
use super::quotes::{own_crash, says_partially_correct, says_wrong};
use crate::build::Program;
use crate::exec::{Exit, Launcher, Observed, Profile, Stdin};
use crate::model::{Fault, Limits, Result, Verdict};
use crate::project::Protocol;
use crate::text::{Data, last_lines};

/// Where, in its feedback folder, an ICPC checker or interactor gives its reasons.
pub const JUDGE_MESSAGE: &str = "judgemessage.txt";
/// testlib's exit code for a fault of the jury.
pub const FAIL: i32 = 3;

/// What the end of a checker or an interactor means.
#[derive(Clone, Copy, PartialEq)]
pub enum Decision {
    Accepted,
    Rejected,
    /// It gave points or partial credit.
    Scored,
    /// It reported a fault of the jury.
    JuryFault,
    /// It chose an exit code that its protocol does not have.
    UnknownCode,
    /// It crashed, or was stopped.
    Crashed,
}

pub struct Official {
    pub program: Arc<Program>,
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
        Official {
            profile: program.trusted(limits),
            program,
            protocol,
        }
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
            self.program.with_short_paths(&observed.stderr)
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
        let decision = self.decision(&observed, output);
        Ok(self.ruling("checker", decision, &observed, &files.feedback))
    }

    /// `given` is the solution's text, which the program may have quoted.
    pub fn decision(&self, observed: &Observed, given: &Data) -> Decision {
        let (Exit::Code(code), None) = (observed.exit, observed.stop) else {
            return Decision::Crashed;
        };
        let said = &observed.stderr;
        let has_crashed = || own_crash(said, given).is_some();
        match (self.protocol, code) {
            (Protocol::Icpc, 42) => Decision::Accepted,
            (Protocol::Icpc, 43) => Decision::Rejected,
            (Protocol::Testlib, _) if says_partially_correct(code, said, given) => Decision::Scored,
            (Protocol::Testlib, 0) => Decision::Accepted,
            // A crash ends Python, Java, Node, Go and the shell with these codes too.
            (Protocol::Testlib, 1 | 2) if has_crashed() && !says_wrong(said, given) => {
                Decision::Crashed
            }
            (Protocol::Testlib, 1 | 2 | 4 | 8) => Decision::Rejected,
            (Protocol::Testlib, FAIL) => Decision::JuryFault,
            (Protocol::Testlib, 7) => Decision::Scored,
            _ if has_crashed() => Decision::Crashed,
            _ => Decision::UnknownCode,
        }
    }

    /// Puts a decision into words.
    pub fn ruling(
        &self,
        role: &str,
        decision: Decision,
        observed: &Observed,
        feedback: &Path,
    ) -> Ruling {
        let said = self
            .written_message(feedback)
            .unwrap_or_else(|| observed.stderr.clone());
        let remark = remark(&said);
        let fault = match decision {
            Decision::Accepted => return Ruling::new(Verdict::Ac, remark),
            Decision::Rejected if remark.is_empty() => {
                let message = format!("the {role} rejected it without saying why");
                return Ruling::new(Verdict::Wa, message);
            }
            Decision::Rejected => return Ruling::new(Verdict::Wa, remark),
            Decision::JuryFault => format!("reports a fault of the jury: {remark}"),
            Decision::Scored => {
                format!("gave points, but only pass-fail problems are judged: {remark}")
            }
            Decision::UnknownCode | Decision::Crashed => {
                match failure(observed, &self.profile.limits, self.path()) {
                    Some(failure) => format!("failed: {}", failure.message),
                    None => {
                        "ended with exit status 0, but in the ICPC protocol it must give 42 or 43"
                            .into()
                    }
                }
            }
        };
        let mut ruling = Ruling::new(Verdict::Je, format!("the {role} {fault}"));
        if !said.is_empty() {
            ruling.evidence = format!("the {role} said:\n{}", last_lines(&said, 10));
        }
        ruling
    }

    /// The start of what an ICPC program wrote in its feedback folder.
    fn written_message(&self, feedback: &Path) -> Option<Vec<u8>> {
        if self.protocol != Protocol::Icpc {
            return None;
        }
        [JUDGE_MESSAGE, "teammessage.txt"]
            .iter()
            .filter_map(|name| Data::File(feedback.join(name)).head(1 << 16).ok())
            .find(|text| !text.trim_ascii().is_empty())
    }

    /// Why a validator refuses `input`, if it does.
    pub fn objection(
        &self,
        launcher: &mut Launcher,
        input: &Data,
        arguments: Vec<OsString>,
    ) -> Result<Option<String>> {
        let observed = self.run(launcher, arguments, input)?;
        let valid = if self.protocol == Protocol::Icpc {
            42
        } else {
            0
        };
        let crash = match observed.exit {
            Exit::Code(_) => own_crash(&observed.stderr, input),
            Exit::Signal(_) => crash_line(&observed.stderr),
        };
        // A failed assertion is a usual way to refuse. Any other crash proves nothing about the input.
        let is_assertion = crash
            .as_ref()
            .is_some_and(|line| line.to_lowercase().contains("assert"));
        let refuses = is_assertion || (crash.is_none() && matches!(observed.exit, Exit::Code(_)));
        let cause = failure(&observed, &self.profile.limits, self.path())
            .map_or("exit status 0".into(), |failure| failure.message);
        let name = self.path().file_name().unwrap_or_default().display();
        match observed.stop {
            None if observed.exit == Exit::Code(valid) => Ok(None),
            None if refuses => {
                let said =
                    Some(remark(&observed.stderr)).filter(|said| !said.is_empty() && !is_assertion);
                Ok(Some(format!(
                    "the validator {name} refuses it: {}",
                    said.unwrap_or(cause)
                )))
            }
            _ => Err(Fault::new(format!("the validator {name} failed: {cause}"))),
        }
    }
}
