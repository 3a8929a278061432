//! What the scores of a whole run have to tell, once they are known.

use std::collections::HashSet;
use std::sync::Arc;

use super::case_result::CaseResult;
use super::changes::Change;
use super::expectation::Rule;
use super::results::{ProblemResult, RunResult, SolutionResult};
use super::score::{Group, Scoring};
use crate::diagnostics::{Diagnostic, Diagnostics};

impl RunResult {
    /// Adds the warnings, errors and changes that follow from its scores.
    pub fn review_scores(&mut self) {
        for solution in self.problems.iter().flat_map(|problem| &problem.solutions) {
            solution.review_score(&mut self.diagnostics);
            if let Some(changes) = &mut self.baseline {
                match solution.change_of_score() {
                    Some((change, true)) => changes.fixed.push(change),
                    Some((change, false)) => changes.worse.push(change),
                    None => {}
                }
            }
        }
    }
}

impl ProblemResult {
    pub fn scoring(&self) -> Option<&Arc<Scoring>> {
        Some(&self.solutions.first()?.score.as_ref()?.scoring)
    }
}

impl SolutionResult {
    /// Among the group's own cases.
    pub fn first_failure_in(&self, group: &Group) -> Option<&CaseResult> {
        let names: HashSet<&str> = group.own_cases().map(|case| &*case.name).collect();
        let mut cases = self.cases().iter();
        cases.find(|case| case.verdict().is_failure() && names.contains(&*case.name))
    }

    fn review_score(&self, diagnostics: &mut Diagnostics) {
        let about = |message: String| Diagnostic::at(&self.name, message);
        let Some(score) = &self.score else {
            if self.expectation.can_fail() && !self.expectation.rules.iter().any(Rule::can_fail) {
                let cause = "these cases have no points, so its score is not checked";
                diagnostics.warn(about(cause.into()));
            }
            return;
        };
        if let Some((group, points)) = score.out_of_range() {
            let place = match group.name.as_str() {
                "" => "the whole problem".into(),
                name => format!("`{name}`"),
            };
            diagnostics.error(about(format!(
                "it scores {points} on {place}, where the package allows {}",
                group.range
            )));
        }
        if self.grade().is_ok {
            let unmet = self.unmet_group_rules();
            diagnostics.warn_all(unmet.map(|unmet| about(unmet.to_string())));
        }
    }

    /// Since the baseline, and whether it is for the better.
    fn change_of_score(&self) -> Option<(Change, bool)> {
        let score = self.score.as_ref()?;
        let (now, before) = (score.points()?.rounded(), score.in_baseline?.rounded());
        let change = Change::Score {
            solution: self.name.clone(),
            now,
            before,
        };
        (now != before).then(|| (change, score.scoring.is_better(now, before)))
    }
}
