//! What became of one run.

use std::sync::Arc;
use std::time::Duration;

use super::evidence::Detail;
use super::reason::Reason;
use super::score::Points;
use super::units::{Size, Usage};
use super::verdict::Verdict;

/// The result of one solution on one input.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    pub reason: Reason,
    /// `None` if the solution was not run.
    pub usage: Option<Usage>,
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Debug)]
pub struct CaseResult {
    pub name: Arc<str>,
    pub judgement: Judgement,
    /// Those of the messages that the solution's expectation names which the checker said.
    pub messages_found: Box<[String]>,
    /// What the checker gave it, in place of the case's own points.
    pub points: Option<Points>,
    /// A testlib checker gave it less than all, so it is no full pass even if it is `AC`.
    pub is_partial: bool,
    /// It was taken from an earlier case with the same files, and not run again.
    pub is_reused: bool,
}

impl CaseResult {
    pub fn new(name: Arc<str>, judgement: Judgement) -> CaseResult {
        CaseResult {
            name,
            judgement,
            messages_found: Box::default(),
            points: None,
            is_partial: false,
            is_reused: false,
        }
    }

    pub fn skipped(name: Arc<str>) -> CaseResult {
        CaseResult::new(
            name,
            Judgement {
                verdict: Verdict::Skip,
                reason: Reason::None,
                usage: None,
                detail: None,
            },
        )
    }

    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    pub fn cpu(&self) -> Option<Duration> {
        Some(self.judgement.usage?.cpu)
    }

    pub fn memory(&self) -> Option<Size> {
        Some(self.judgement.usage?.memory)
    }
}
