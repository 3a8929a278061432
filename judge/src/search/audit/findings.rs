//! What an audit learns on the way about the solution itself and the problem's own programs.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::model::{Counterexample, Judgement, Verdict};
use crate::text::excerpt;

#[derive(Default)]
pub struct SideFindings {
    /// The shortest input for each verdict with which the solution has failed.
    own_failures: Mutex<HashMap<Verdict, Counterexample>>,
    /// The first input that could prove nothing, since the reference or the checker failed on it.
    jury_fault: OnceLock<Counterexample>,
}

impl SideFindings {
    pub fn note_own_failure(&self, input: &[u8], judgement: &Judgement) {
        let mut all = self.locked();
        let known = all.get(&judgement.verdict);
        if known.is_none_or(|known| (input.len(), input) < (known.input.len(), &known.input)) {
            let failure = Counterexample::new(input.into(), judgement.clone());
            all.insert(judgement.verdict, failure);
        }
    }

    pub fn has_own_failure(&self, verdict: Verdict) -> bool {
        self.locked().contains_key(&verdict)
    }

    pub fn own_failures(&self) -> Vec<Counterexample> {
        let mut all: Vec<Counterexample> = self.locked().values().cloned().collect();
        all.sort_by_key(|failure| failure.judgement.verdict);
        all
    }

    pub fn note_jury_fault(&self, input: &[u8], judgement: &Judgement) {
        self.jury_fault
            .get_or_init(|| Counterexample::new(input.into(), judgement.clone()));
    }

    pub fn jury_fault(&self) -> Option<&Counterexample> {
        self.jury_fault.get()
    }

    fn locked(&self) -> MutexGuard<'_, HashMap<Verdict, Counterexample>> {
        self.own_failures
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// For the end of a warning.
pub fn on_input(input: &[u8]) -> String {
    const SHOWN_LINES: usize = 8;
    format!(
        "\non the input:\n{}",
        excerpt(input, input.len() as u64, SHOWN_LINES)
    )
}
