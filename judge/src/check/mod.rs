//! Decides whether what a program did was right.

mod compare;
mod ending;
mod find;
mod interact;
mod mismatch;
mod official;
mod quotes;
#[cfg(test)]
mod tests;

pub use compare::compare;
pub use ending::failure;
pub use find::contains;
pub use interact::interact;
pub use official::{Files, JUDGE_MESSAGE, Official};

use crate::model::{Replay, Verdict};

/// A verdict and the reasons for it.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    /// A diff, a transcript or what a helper program printed.
    pub evidence: String,
    pub replay: Option<Replay>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Ruling {
        Ruling {
            verdict,
            message: message.into(),
            evidence: String::new(),
            replay: None,
        }
    }

    pub fn accepted() -> Ruling {
        Ruling::new(Verdict::Ac, "")
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Ac
    }
}
