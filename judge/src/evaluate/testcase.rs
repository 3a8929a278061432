//! A valid input with its answer, ready for any number of solutions.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use crate::error::Error;
use crate::exec::Start;
use crate::model::Judgement;
use crate::problem::CaseOptions;
use crate::text::Data;

pub struct Testcase {
    pub input: Data,
    pub answer: Option<Data>,
    /// How the reference was started, if the answer is its own.
    pub answer_start: Start,
    pub options: Option<Arc<CaseOptions>>,
    pub checking: Checking,
}

/// How much of a run can be judged.
#[derive(Clone, Copy, PartialEq)]
pub enum Checking {
    Full,
    /// There is no answer, and the checker program may or may not need one.
    WithoutAnswer,
    /// Any output will do; only a crash or an exceeded limit fails.
    OnlyRun,
}

/// Why an input did not become a `Testcase`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum TestcaseError {
    /// It is not an input of this problem.
    #[error(transparent)]
    Invalid(Error),
    /// The reference failed on it; the judgement is every solution's `JE`.
    #[error("{}", judgement.reason)]
    Unanswered {
        judgement: Box<Judgement>,
        is_too_slow: bool,
    },
    #[error(transparent)]
    Other(#[from] Error),
}

impl Testcase {
    pub fn unanswered(input: Data, options: Option<Arc<CaseOptions>>) -> Testcase {
        Testcase {
            input,
            answer: None,
            answer_start: Start::Cold,
            options,
            checking: Checking::Full,
        }
    }

    pub(super) fn options(&self) -> &CaseOptions {
        static NONE: CaseOptions = CaseOptions {
            arguments: Vec::new(),
            checker_arguments: Vec::new(),
            validator_arguments: Vec::new(),
            group_validator_arguments: Vec::new(),
            comparison: None,
            files: Vec::new(),
        };
        self.options.as_deref().unwrap_or(&NONE)
    }

    /// The solution's.
    pub(super) fn arguments(&self) -> Vec<OsString> {
        self.options()
            .arguments
            .iter()
            .map(OsString::from)
            .collect()
    }

    pub(super) fn has_answer_text(&self) -> io::Result<bool> {
        self.answer.as_ref().map_or(Ok(false), has_text)
    }
}

/// Whether it holds more than white space.
pub fn has_text(data: &Data) -> io::Result<bool> {
    let mut reader = BufReader::new(data.open()?);
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() || !chunk.trim_ascii().is_empty() {
            return Ok(!chunk.is_empty());
        }
        let length = chunk.len();
        reader.consume(length);
    }
}

impl TestcaseError {
    pub(super) fn or_at(self, path: &Path) -> TestcaseError {
        match self {
            TestcaseError::Invalid(error) => TestcaseError::Invalid(error.or_at(path)),
            TestcaseError::Other(error) => TestcaseError::Other(error.or_at(path)),
            TestcaseError::Unanswered { .. } => self,
        }
    }
}

impl From<io::Error> for TestcaseError {
    fn from(error: io::Error) -> TestcaseError {
        TestcaseError::Other(error.into())
    }
}

impl From<TestcaseError> for Error {
    fn from(error: TestcaseError) -> Error {
        match error {
            TestcaseError::Invalid(error) | TestcaseError::Other(error) => error,
            TestcaseError::Unanswered { .. } => Error::new(error),
        }
    }
}
