//! Holds the verdicts of a solution's cases to its expectation.

use super::case_result::CaseResult;
use super::expectation::{Expectation, Rule};
use super::verdict::Verdict;

/// A slow solution is dropped after this many time-outs.
const MAX_TIME_OUTS: usize = 5;

/// It is given the results in order.
#[derive(Clone, Debug)]
pub struct Grader<'a> {
    expectation: &'a Expectation,
    has_failed: bool,
    time_outs: usize,
    has_unexpected: bool,
    /// What the rules still ask of some case.
    unmet: Vec<Rule>,
}

impl<'a> Grader<'a> {
    pub fn new(expectation: &'a Expectation) -> Grader<'a> {
        Grader {
            expectation,
            has_failed: false,
            time_outs: 0,
            has_unexpected: false,
            unmet: expectation.rules.clone(),
        }
    }

    /// Returns whether this case goes against the expectation.
    pub fn record(&mut self, case: &CaseResult) -> bool {
        let verdict = case.verdict();
        if verdict == Verdict::Skip {
            return false;
        }
        let counts = !self.is_decided_by_failure();
        if counts {
            self.satisfy_rules(case);
        }
        let is_permitted = self.expectation.permits(&case.name, verdict);
        let is_unexpected = !is_permitted && (counts || verdict == Verdict::Je);
        self.has_unexpected |= is_unexpected;
        self.has_failed |= verdict.is_failure();
        if verdict == Verdict::Tle {
            self.time_outs += 1;
        }
        is_unexpected
    }

    fn satisfy_rules(&mut self, case: &CaseResult) {
        for rule in self.unmet.iter_mut().filter(|rule| rule.covers(&case.name)) {
            let is_partly_wrong = case.is_partial && rule.required.contains(&Verdict::Wa);
            if rule.required.contains(&case.verdict()) || is_partly_wrong {
                rule.required.clear();
            }
            rule.message
                .take_if(|message| case.messages_found.contains(message));
        }
        self.unmet
            .retain(|rule| !rule.required.is_empty() || rule.message.is_some());
    }

    pub fn has_unexpected(&self) -> bool {
        self.has_unexpected
    }

    /// A rule that no case has satisfied so far.
    pub fn into_unmet_rule(self) -> Option<Rule> {
        self.unmet.into_iter().next()
    }

    fn is_decided_by_failure(&self) -> bool {
        self.expectation.first_failure_decides && self.has_failed
    }

    /// Whether the case may yet give what a rule requires, to a solution that has not failed already.
    pub fn waits_for(&self, case: &str) -> bool {
        !self.has_unexpected
            && !self.is_decided_by_failure()
            && self.unmet.iter().any(|rule| rule.covers(case))
    }

    /// Whether the remaining cases need not run, unless they are scored.
    pub fn is_decided(&self) -> bool {
        let is_too_slow =
            self.time_outs >= MAX_TIME_OUTS && (self.has_unexpected || self.unmet.is_empty());
        self.is_decided_by_failure() || is_too_slow
    }
}
