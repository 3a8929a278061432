//! Checker, interactor and validator programs, in the testlib and ICPC protocols.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::crash::crash_line;
use super::ending::failure;
use super::quotes::{own_crash, says_partially_correct, says_wrong};
use crate::build::Program;
use crate::error::{Error, Result};
use crate::exec::{Exit, Launcher, Observed, Profile, Stdin, Worker};
use crate::model::{CheckResult, Evidence, Limits, Points, Reason, Role, Verdict};
use crate::problem::Protocol;
use crate::text::{Data, excerpt, last_lines, lossy};

/// Where, in its feedback folder, an ICPC checker or interactor gives its reasons.
pub const JUDGE_MESSAGE: &str = "judgemessage.txt";
/// testlib's exit code for a fault of the jury.
pub const TESTLIB_FAIL: i32 = 3;
const TESTLIB_POINTS: i32 = 7;
const ICPC_ACCEPT: i32 = 42;
const ICPC_REJECT: i32 = 43;
const ZERO_IS_NOT_VALID: &str = "exit status 0, where the ICPC protocol has 42 for a valid input";

/// What the end of a checker or an interactor means.
#[derive(Clone, Copy, PartialEq)]
pub enum Decision {
    Accepted,
    Rejected,
    /// It gave points or partial credit.
    Scored,
    JuryFault,
    /// It chose an exit code that its protocol does not have.
    UnknownCode,
    /// It crashed, or was stopped.
    Crashed,
}

impl Decision {
    pub fn is_objection(self) -> bool {
        !matches!(self, Decision::Accepted | Decision::Scored)
    }
}

pub struct JuryProgram {
    pub program: Arc<Program>,
    pub profile: Profile,
    pub protocol: Protocol,
}

/// What a checker or an interactor is told about a case.
pub struct CheckerFiles<'a> {
    pub input: PathBuf,
    pub answer: PathBuf,
    /// A folder for it to write in.
    pub feedback: PathBuf,
    pub arguments: &'a [String],
}

impl JuryProgram {
    pub fn new(program: Arc<Program>, protocol: Protocol, limits: Limits) -> JuryProgram {
        JuryProgram {
            profile: program.trusted(limits),
            program,
            protocol,
        }
    }

    pub fn path(&self) -> &Path {
        &self.program.source.path
    }

    /// `output` is the file that testlib checks, or that a testlib interactor writes.
    pub fn arguments(&self, files: &CheckerFiles<'_>, output: &Path) -> Vec<OsString> {
        let feedback_with_slash = files.feedback.join("");
        let paths: [&Path; 3] = match self.protocol {
            Protocol::Testlib => [&files.input, output, &files.answer],
            Protocol::Icpc => [&files.input, &files.answer, &feedback_with_slash],
        };
        let mut arguments: Vec<OsString> = paths.map(OsString::from).into();
        arguments.extend(files.arguments.iter().map(OsString::from));
        arguments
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

    /// Runs it as a checker.
    pub fn check(
        &self,
        worker: &mut Worker,
        files: &CheckerFiles<'_>,
        output: &Data,
    ) -> io::Result<CheckResult> {
        let observed = match self.protocol {
            Protocol::Testlib => {
                let output_file = output.as_file(worker.file("output"))?;
                self.run(
                    worker.jury()?,
                    self.arguments(files, &output_file),
                    &Data::empty(),
                )?
            }
            Protocol::Icpc => {
                self.run(worker.jury()?, self.arguments(files, Path::new("")), output)?
            }
        };
        let decision = self.decision(&observed, output);
        Ok(self.result(Role::Checker, decision, &observed, &files.feedback))
    }

    /// `given` is the solution's text, which the program may have quoted.
    pub fn decision(&self, observed: &Observed, given: &Data) -> Decision {
        let (Exit::Code(code), None) = (observed.exit, observed.stop) else {
            return Decision::Crashed;
        };
        let said = &observed.stderr;
        let has_crashed = || own_crash(said, given).is_some();
        match (self.protocol, code) {
            (Protocol::Icpc, ICPC_ACCEPT) => Decision::Accepted,
            (Protocol::Icpc, ICPC_REJECT) => Decision::Rejected,
            (Protocol::Testlib, _) if says_partially_correct(code, said, given) => Decision::Scored,
            (Protocol::Testlib, 0) => Decision::Accepted,
            // A crash ends Python, Java, Node, Go and the shell with these codes too.
            (Protocol::Testlib, 1 | 2) if has_crashed() && !says_wrong(said, given) => {
                Decision::Crashed
            }
            (Protocol::Testlib, 1 | 2 | 4 | 8) => Decision::Rejected,
            (Protocol::Testlib, TESTLIB_FAIL) => Decision::JuryFault,
            (Protocol::Testlib, TESTLIB_POINTS) => Decision::Scored,
            _ if has_crashed() => Decision::Crashed,
            _ => Decision::UnknownCode,
        }
    }

    /// The verdict that a decision means for the solution.
    pub fn result(
        &self,
        role: Role,
        decision: Decision,
        observed: &Observed,
        feedback: &Path,
    ) -> CheckResult {
        let message = self
            .written_message(feedback)
            .unwrap_or_else(|| observed.stderr.clone());
        let said = shortened(&message);
        let reason = match decision {
            Decision::Accepted => return CheckResult::new(Verdict::Ac, Reason::Said(said)),
            Decision::Rejected if said.is_empty() => {
                return CheckResult::new(Verdict::Wa, Reason::Unexplained(role));
            }
            Decision::Rejected => return CheckResult::new(Verdict::Wa, Reason::Said(said)),
            Decision::JuryFault => Reason::JuryFault { role, said },
            Decision::Scored => match testlib_points(observed) {
                Some(points) => Reason::GavePoints { role, points, said },
                None => Reason::PartialCredit { role, said },
            },
            Decision::UnknownCode | Decision::Crashed => match self.failure(observed) {
                Some(reason) => Reason::JuryFailed {
                    role,
                    reason: reason.into(),
                },
                None => Reason::WrongExitCode(role),
            },
        };
        let mut result = CheckResult::new(Verdict::Je, reason);
        if !message.is_empty() {
            result.evidence.push(Evidence::Said {
                role,
                text: last_lines(&message, 10),
            });
        }
        result
    }

    fn failure(&self, observed: &Observed) -> Option<Reason> {
        Some(failure(observed, &self.profile.limits, self.path())?.reason)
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

    /// Runs it as a validator, and returns why it refuses `input`, if it does.
    pub fn validate(
        &self,
        launcher: &mut Launcher,
        input: &Data,
        arguments: Vec<OsString>,
    ) -> Result<Option<Error>> {
        let observed = self.run(launcher, arguments, input)?;
        let valid = if self.protocol == Protocol::Icpc {
            ICPC_ACCEPT
        } else {
            0
        };
        if observed.exit == Exit::Code(valid) && observed.stop.is_none() {
            return Ok(None);
        }
        let crash = match observed.exit {
            Exit::Code(_) => own_crash(&observed.stderr, input),
            Exit::Signal(_) => crash_line(&observed.stderr),
        };
        // A failed assertion is a usual way to refuse. Any other crash proves nothing about the input.
        let is_assertion = crash
            .as_ref()
            .is_some_and(|line| line.to_lowercase().contains("assert"));
        let has_exited = crash.is_none() && matches!(observed.exit, Exit::Code(_));
        let name = self.path().file_name().unwrap_or_default().display();
        let ending = self
            .failure(&observed)
            .map_or(ZERO_IS_NOT_VALID.into(), |reason| reason.to_string());
        if observed.stop.is_some() || !(is_assertion || has_exited) {
            return Err(Error::new(format!("the validator {name} failed: {ending}")));
        }
        let said = shortened(&observed.stderr);
        let cause = if said.is_empty() || is_assertion {
            ending
        } else {
            said
        };
        Ok(Some(Error::new(format!(
            "the validator {name} refuses it: {cause}"
        ))))
    }
}

/// testlib starts its message with `points X`.
fn testlib_points(observed: &Observed) -> Option<Points> {
    let said = String::from_utf8_lossy(&observed.stderr);
    let number = said.strip_prefix("points ")?.split_whitespace().next()?;
    let has_code = observed.exit == Exit::Code(TESTLIB_POINTS);
    number.parse().ok().filter(|_| has_code)
}

/// What a program said, as one short line.
fn shortened(said: &[u8]) -> String {
    const MAX_BYTES: usize = 400;
    let said = said.trim_ascii();
    let text = if said.len() > MAX_BYTES {
        excerpt(said, said.len() as u64, 3)
    } else {
        lossy(said)
    };
    text.trim_end().replace('\n', " ")
}
