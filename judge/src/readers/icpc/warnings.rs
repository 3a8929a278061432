//! Keeps one mistake that is made in many files from hiding the other warnings.

use std::collections::BTreeMap;

use crate::diagnostics::Diagnostic;
use crate::text::count;

/// Up to this many files are named with the same warning.
const MAX_REPEATS: usize = 5;

/// `warnings` are sorted and distinct, so the one that stands for the others is the first by path.
pub fn condensed(warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut by_message: BTreeMap<String, Vec<Diagnostic>> = BTreeMap::new();
    for warning in warnings {
        by_message
            .entry(warning.message.clone())
            .or_default()
            .push(warning);
    }
    let mut kept: Vec<Diagnostic> = Vec::new();
    for mut alike in by_message.into_values() {
        if alike.len() > MAX_REPEATS {
            let others = count(alike.len() as u64 - 1, "other");
            alike.truncate(1);
            alike[0].message += &format!(" (likewise {others})");
        }
        kept.extend(alike);
    }
    kept
}
