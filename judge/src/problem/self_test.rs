//! The tests that a package has for its own validators and checker.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::CaseOptions;
use crate::model::Verdict;

#[derive(Debug, Default)]
pub struct SelfTests {
    pub tests: Vec<SelfTest>,
    /// The package has an input validator that is not among the problem's, since nothing runs it.
    pub lacks_validator: bool,
}

#[derive(Clone, Debug)]
pub struct SelfTest {
    pub input: PathBuf,
    pub options: Arc<CaseOptions>,
    pub claim: Claim,
}

/// What the package says of a self-test.
#[derive(Clone, Debug)]
pub enum Claim {
    ValidInput,
    /// At least one validator refuses it.
    InvalidInput,
    /// The checker rejects this answer as an output, or else an answer validator refuses it.
    InvalidAnswer(PathBuf),
    Output {
        answer: PathBuf,
        output: PathBuf,
        verdict: Verdict,
    },
}

impl SelfTest {
    /// The file that the claim is about.
    pub fn subject(&self) -> &Path {
        match &self.claim {
            Claim::ValidInput | Claim::InvalidInput => &self.input,
            Claim::InvalidAnswer(file) | Claim::Output { output: file, .. } => file,
        }
    }

    pub fn files(&self) -> Vec<&Path> {
        match &self.claim {
            Claim::ValidInput | Claim::InvalidInput => vec![&self.input],
            Claim::InvalidAnswer(answer) => vec![&self.input, answer],
            Claim::Output { answer, output, .. } => vec![&self.input, answer, output],
        }
    }

    pub fn is_for_validators(&self) -> bool {
        matches!(self.claim, Claim::ValidInput | Claim::InvalidInput)
    }
}
