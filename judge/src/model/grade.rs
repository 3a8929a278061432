//! From the verdicts of cases to the verdict of a solution and the status of a run.

use super::case_result::CaseResult;
use super::expectation::Rule;
use super::grader::Grader;
use super::results::{RunResult, Runs, SolutionResult};
use super::score::UnmetRule;
use super::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct Grade {
    pub verdict: Verdict,
    /// It ran, and did as expected.
    pub is_ok: bool,
    /// A rule that no case went against, but that none satisfied either.
    pub unmet_rule: Option<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Passed,
    Failed,
    /// The set-up is at fault.
    Error,
    Interrupted,
}

impl Grade {
    /// Whether something is known to be wrong; a solution that never ran is merely not ok.
    pub fn is_unexpected(&self) -> bool {
        !self.is_ok && self.verdict != Verdict::Skip
    }
}

impl SolutionResult {
    /// Each case, and whether it went against the solution's expectation.
    pub fn graded_cases(&self) -> impl Iterator<Item = (&CaseResult, bool)> {
        let mut grader = Grader::new(&self.expectation);
        self.cases()
            .iter()
            .map(move |case| (case, grader.record(case)))
    }

    pub fn unexpected_cases(&self) -> impl Iterator<Item = &CaseResult> {
        self.graded_cases()
            .filter(|(_, is_unexpected)| *is_unexpected)
            .map(|(case, _)| case)
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases().iter().find(|case| case.verdict().is_failure())
    }

    pub fn verdict(&self) -> Verdict {
        if self.compile_errors.is_some() {
            Verdict::Ce
        } else if let Some(found) = self.counterexample() {
            found.judgement.verdict
        } else if let Some(case) = self.first_failure() {
            case.verdict()
        } else if self.run_count() > 0 {
            Verdict::Ac
        } else {
            Verdict::Skip
        }
    }

    pub fn grade(&self) -> Grade {
        let verdict = self.verdict();
        let is_ok = match (&self.runs, verdict) {
            (_, Verdict::Ce) => self.expectation.permits_compile_error(),
            (_, Verdict::Skip) => false,
            (Runs::Search(_), _) => verdict == Verdict::Ac,
            (Runs::Cases(cases), _) => return self.grade_cases(cases, verdict),
        };
        Grade {
            verdict,
            is_ok,
            unmet_rule: None,
        }
    }

    fn grade_cases(&self, cases: &[CaseResult], verdict: Verdict) -> Grade {
        let mut grader = Grader::new(&self.expectation);
        for case in cases {
            grader.record(case);
        }
        if grader.has_unexpected() {
            return Grade {
                verdict,
                is_ok: false,
                unmet_rule: None,
            };
        }
        let unmet_rule = grader.into_unmet_rule();
        let unmet_rule =
            unmet_rule.filter(|_| self.has_every_case && self.first_unjudged_case().is_none());
        Grade {
            verdict,
            is_ok: unmet_rule.is_none()
                && self.unmet_group_rule().is_none()
                && self.gaps().is_empty(),
            unmet_rule,
        }
    }

    /// Those of which it is known that they are not met.
    pub fn unmet_group_rules(&self) -> impl Iterator<Item = UnmetRule<'_>> {
        let rules = self.expectation.group_rules.iter();
        rules.filter_map(|rule| rule.unmet_by(self.score.as_ref()?))
    }

    /// The first that is more than a warning.
    pub fn unmet_group_rule(&self) -> Option<UnmetRule<'_>> {
        self.unmet_group_rules()
            .find(|unmet| !unmet.rule.only_warns)
    }

    fn has_jury_fault(&self) -> bool {
        self.verdict() == Verdict::Je
            || self
                .cases()
                .iter()
                .any(|case| case.verdict() == Verdict::Je)
    }
}

impl RunResult {
    pub fn has_jury_fault(&self) -> bool {
        self.solutions().any(SolutionResult::has_jury_fault)
    }

    pub fn status(&self) -> Status {
        // More shards than cases is no fault of the shard that gets none.
        let has_judged = self.shard.is_some()
            || self
                .solutions()
                .any(|solution| solution.verdict() != Verdict::Skip);
        let has_regressed = self
            .baseline
            .as_ref()
            .is_some_and(|changes| changes.fail_the_run());
        if self.is_interrupted {
            Status::Interrupted
        } else if self.diagnostics.has_errors() || self.has_jury_fault() || !has_judged {
            Status::Error
        } else if has_regressed
            || self
                .solutions()
                .any(|solution| solution.grade().is_unexpected())
        {
            Status::Failed
        } else {
            Status::Passed
        }
    }
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Status::Passed => 0,
            Status::Failed => 1,
            Status::Error => 2,
            Status::Interrupted => 130,
        }
    }
}
