//! Tells which of a solution's cases still have to run.

use super::case_result::CaseResult;
use super::expectation::Expectation;
use super::grader::Grader;
use super::results::{Runs, SolutionResult};
use super::score::{LostGroups, Scoring};
use super::verdict::Verdict;

/// It is given the results in order. A case that it has once let go is never needed again.
pub struct NeededCases<'a> {
    grader: Grader<'a>,
    lost: Option<LostGroups<'a>>,
}

impl<'a> NeededCases<'a> {
    pub fn new(expectation: &'a Expectation, scoring: Option<&'a Scoring>) -> NeededCases<'a> {
        NeededCases {
            grader: Grader::new(expectation),
            lost: scoring.map(LostGroups::new),
        }
    }

    pub fn include(&self, case: &str) -> bool {
        match &self.lost {
            Some(lost) => lost.counts(case) || self.grader.waits_for(case),
            None => !self.grader.is_decided(),
        }
    }

    /// Returns whether this case goes against the expectation.
    pub fn record(&mut self, case: &CaseResult) -> bool {
        if let Some(lost) = &mut self.lost {
            lost.record(case);
        }
        self.grader.record(case)
    }

    pub fn has_unexpected(&self) -> bool {
        self.grader.has_unexpected()
    }
}

impl SolutionResult {
    /// For each case, whether one whole run would have run it.
    fn needs_of_cases(&self) -> Vec<bool> {
        let scoring = self.score.as_ref().map(|score| &*score.scoring);
        let mut needed = NeededCases::new(&self.expectation, scoring);
        let is_needed = |case: &CaseResult| {
            let is_needed = self.runs_all_cases || needed.include(&case.name);
            if is_needed {
                needed.record(case);
            }
            is_needed
        };
        self.cases().iter().map(is_needed).collect()
    }

    /// Another shard may have run cases that one whole run would have skipped.
    pub fn skip_needless_cases(&mut self) {
        let needs = self.needs_of_cases();
        if let Runs::Cases(cases) = &mut self.runs {
            for (case, _) in cases.iter_mut().zip(needs).filter(|(_, needs)| !needs) {
                *case = CaseResult::skipped(case.name.clone());
            }
        }
    }

    /// The position of the first case that did not run, although its verdict was still needed.
    pub fn first_unjudged_case(&self) -> Option<usize> {
        let mut cases = self.cases().iter().zip(self.needs_of_cases());
        cases.position(|(case, is_needed)| is_needed && case.verdict() == Verdict::Skip)
    }
}
