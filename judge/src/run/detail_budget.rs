//! Bounds the memory that the excerpts of a run take.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::evaluate::Explain;
use crate::model::{CaseResult, Verdict};

/// The bytes of excerpts kept for failures, and again for passes.
const DETAIL_BUDGET: usize = 4 << 20;

/// What is left of `DETAIL_BUDGET`.
pub struct DetailBudget {
    explain: Explain,
    for_passes: AtomicUsize,
    for_failures: AtomicUsize,
}

impl DetailBudget {
    pub fn new(explain: Explain) -> DetailBudget {
        DetailBudget {
            explain,
            for_passes: DETAIL_BUDGET.into(),
            for_failures: DETAIL_BUDGET.into(),
        }
    }

    pub fn explain(&self) -> Explain {
        if self.for_passes.load(Relaxed) > 0 {
            self.explain
        } else {
            Explain::Failures
        }
    }

    /// Counts the result's detail against its budget, or drops it if that is used up.
    pub fn charge(&self, result: &mut CaseResult) {
        let budget = if result.verdict() == Verdict::Ac {
            &self.for_passes
        } else {
            &self.for_failures
        };
        let left = budget.load(Relaxed);
        if left == 0 {
            result.judgement.detail = None;
        } else if let Some(detail) = &result.judgement.detail {
            budget.store(left.saturating_sub(detail.size()), Relaxed);
        }
    }
}
