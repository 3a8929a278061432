//! What the scores of a whole run have to tell, once they are known.

use std::collections::HashMap;
use std::sync::Arc;

use super::case_result::CaseResult;
use super::changes::Change;
use super::expectation::Rule;
use super::results::{ProblemResult, RunResult, SolutionResult};
use super::score::Scoring;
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
    /// By the name of each group, the first of its own cases that failed, or else that got less than
    /// it is worth.
    pub fn first_losses(&self) -> HashMap<&str, &CaseResult> {
        let results: HashMap<&str, &CaseResult> = self
            .cases()
            .iter()
            .map(|case| (&*case.name, case))
            .collect();
        let mut losses: HashMap<&str, &CaseResult> = HashMap::new();
        for group in self
            .score
            .iter()
            .flat_map(|own| own.scoring.top.all_groups())
        {
            let own = || {
                group
                    .own_cases()
                    .filter_map(|case| Some((case, *results.get(&*case.name)?)))
            };
            let failed = own().find(|(_, result)| result.verdict().is_failure());
            let short = own().find(|(case, result)| {
                case.points
                    .zip(result.points)
                    .is_some_and(|(most, given)| most.is_above(given))
            });
            losses.extend(failed.or(short).map(|(_, result)| (&*group.name, result)));
        }
        losses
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
