//! What `judge audit` found out about a problem's cases.

use serde::{Deserialize, Serialize};

use super::results::Counterexample;

/// A mutant is a copy of a solution with one small mistake.
#[derive(Clone, Debug, Default)]
pub struct AuditResult {
    /// The file that was changed, by its path from the root.
    pub file: String,
    /// Mutants that some case fails.
    pub caught: u64,
    /// They were stopped on a case, at a few times the solution's time but within the problem's limit.
    pub slow: u64,
    pub gaps: Vec<Gap>,
    /// They pass every case, and no input was found that they fail.
    pub survivors: Vec<ChangedLine>,
    /// Mutants that do not build, or that build to the solution's own code.
    pub dropped: u64,
    /// For want of time.
    pub untried: u64,
    /// The fewest that any survivor was tried on.
    pub inputs_tried: u64,
    /// The survivors were tried on every input of the shape.
    pub is_exhaustive: bool,
}

#[derive(Clone, Debug)]
pub struct ChangedLine {
    pub line: u64,
    /// The mistake, in words.
    pub what: String,
    pub original: String,
    pub mutated: String,
}

/// A mutant that passes every case, with a valid input that it fails and the solution passes.
#[derive(Clone, Debug)]
pub struct Gap {
    pub change: ChangedLine,
    pub proof: Counterexample,
}

/// An end of a named value's range that no case has.
#[derive(Clone, Debug, PartialEq)]
pub struct UnreachedBound {
    pub name: String,
    pub side: BoundSide,
    /// Both are numbers, as an input has them.
    pub bound: String,
    /// `None` if the value occurs in no case.
    pub nearest: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BoundSide {
    Lower,
    Upper,
}

impl AuditResult {
    pub fn mutants_run(&self) -> u64 {
        self.caught + self.slow + self.gaps.len() as u64 + self.survivors.len() as u64
    }
}

impl BoundSide {
    pub fn name(self) -> &'static str {
        match self {
            BoundSide::Lower => "lower",
            BoundSide::Upper => "upper",
        }
    }
}
