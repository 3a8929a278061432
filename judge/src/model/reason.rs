//! Why a run got its verdict. It becomes a sentence only when a report shows it.

use std::fmt::{self, Display};
use std::time::Duration;

use super::hint::Hint;
use super::mismatch::Mismatch;
use super::play::PlayError;
use super::role::Role;
use super::score::{AwardError, Points};
use super::units::{Size, show_duration};
use super::verdict::Verdict;

#[derive(Clone, Debug, Default, thiserror::Error)]
pub enum Reason {
    #[default]
    #[error("")]
    None,
    #[error("it used {} of CPU time, over the limit of {}", show_duration(*.used), show_duration(*.limit))]
    CpuTime { used: Duration, limit: Duration },
    #[error(
        "the wall-clock limit of {} ended it; it used only {} of CPU time, so it was waiting",
        show_duration(*.limit),
        show_duration(*.cpu)
    )]
    WallTime { cpu: Duration, limit: Duration },
    #[error("it used {used} of memory, over the limit of {limit}")]
    Memory { used: Size, limit: Size },
    #[error(
        "it used {used} of memory, over the limit of {limit}; \
        the stack took it, so this is a stack overflow"
    )]
    Stack { used: Size, limit: Size },
    #[error("it printed more than the output limit of {limit}")]
    Output { limit: Size },
    #[error("it wrote no output file {name}{}", if *.has_printed { ", and printed to standard output instead" } else { "" })]
    NoOutputFile { name: String, has_printed: bool },
    #[error("it wrote more than {limit} to files")]
    Files { limit: Size },
    #[error("it started more than {processes} processes or {threads} threads")]
    Processes { processes: usize, threads: usize },
    /// The runtime said so, in this line.
    #[error("it ran out of memory: {0}")]
    OutOfMemory(String),
    #[error("{0}")]
    Crash(Box<Crash>),
    /// One of those that `--debug` adds. `place` is the user's file and line.
    #[error("{}{cause}", .place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default())]
    FailedCheck {
        place: Option<String>,
        cause: String,
    },
    /// It passed as it is ordinarily built, after this verdict as `--debug` builds it.
    #[error("it was judged without --debug, which gave it {0}")]
    PassedWithoutDebug(Verdict),
    /// A pass that was not checked.
    #[error("the checker needs an answer, and there is none")]
    CheckerNeedsAnswer,

    #[error("{0}")]
    Mismatch(Box<Mismatch>),
    #[error("{0}")]
    Play(Box<PlayError>),
    /// It passed, on an input that the statement rules out for this reason.
    #[error("{0}")]
    OutsideStatement(&'static str),
    /// In the words of another checker, or of a stored report.
    #[error("{0}")]
    Said(String),
    #[error("the {0} rejected it without saying why")]
    Unexplained(Role),
    #[error("it ended before the interaction was over")]
    LeftInteractionEarly,
    #[error("the interactor's notes are empty, but the answer is not")]
    EmptyNotes,

    #[error("the {role} reports a fault of the jury: {said}")]
    JuryFault { role: Role, said: String },
    /// A scored case makes a verdict of it. Anywhere else it is a fault of the set-up.
    #[error(
        "the {role} gave points, which count only in `judge run`, on a case that is worth some: {said}"
    )]
    GavePoints {
        role: Role,
        points: Points,
        said: String,
    },
    #[error("the {role} gave partial credit, but only testlib's `points X` can be scored: {said}")]
    PartialCredit { role: Role, said: String },
    #[error("{0}")]
    BadAward(AwardError),
    #[error("the {role} failed: {reason}")]
    JuryFailed { role: Role, reason: Box<Reason> },
    #[error("the {0} ended with exit status 0, but in the ICPC protocol it must give 42 or 43")]
    WrongExitCode(Role),
    #[error("the reference solution failed with {verdict}: {reason}")]
    ReferenceFailed {
        verdict: Verdict,
        reason: Box<Reason>,
    },
    #[error("the validator asks for more than {0} passes")]
    TooManyPasses(u64),
    #[error("the validator rejects the output but asks for another pass")]
    PassAfterRejection,

    #[error("pass {pass}: {reason}")]
    InPass { pass: u64, reason: Box<Reason> },
    #[error("{reason}; {hint}")]
    Hinted { reason: Box<Reason>, hint: Hint },
}

#[derive(Clone, Debug)]
pub struct Crash {
    /// The exit status or the signal.
    pub ending: String,
    pub is_by_signal: bool,
    /// The runtime's line about it.
    pub report: Option<String>,
    pub is_stack_overflow: bool,
}

impl Reason {
    /// What a built-in checker says, without the judge's additions.
    pub fn checker_message(&self) -> Option<String> {
        match self {
            Reason::Mismatch(_) | Reason::Play(_) | Reason::Said(_) => Some(self.to_string()),
            Reason::InPass { reason, .. } | Reason::Hinted { reason, .. } => {
                reason.checker_message()
            }
            _ => None,
        }
    }

    pub fn add_hint(&mut self, hint: Hint) {
        let reason = Box::new(std::mem::take(self));
        *self = Reason::Hinted { reason, hint };
    }
}

impl Display for Crash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_stack_overflow {
            write!(out, "stack overflow, ")?;
        }
        match &self.report {
            Some(report) => write!(out, "{}: {report}", self.ending),
            None => write!(out, "{}", self.ending),
        }
    }
}
