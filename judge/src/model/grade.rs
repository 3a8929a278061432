//! From the verdicts of cases to the verdict of a solution and the status of a run.

use super::expectation::{Expectation, Rule};
use super::results::{CaseResult, RunResult, Runs, SolutionResult};
use super::verdict::Verdict;

/// A slow solution is dropped after this many time-outs.
const MAX_TIME_OUTS: usize = 5;

/// Follows a solution through its cases, in order, to tell when the rest need not run.
#[derive(Clone, Debug)]
pub struct Grader<'a> {
    expectation: &'a Expectation,
    has_failed: bool,
    time_outs: usize,
    has_unexpected: bool,
    /// What the rules still ask of some case.
    unmet: Vec<Rule>,
}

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
            if rule.required.contains(&case.verdict()) {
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

    fn is_decided_by_failure(&self) -> bool {
        self.expectation.first_failure_decides && self.has_failed
    }

    /// Whether the remaining cases need not run.
    pub fn is_decided(&self) -> bool {
        let is_too_slow =
            self.time_outs >= MAX_TIME_OUTS && (self.has_unexpected || self.unmet.is_empty());
        self.is_decided_by_failure() || is_too_slow
    }
}

impl Grade {
    /// Whether something is known to be wrong; a solution that never ran is merely not ok.
    pub fn is_unexpected(&self) -> bool {
        !self.is_ok && self.verdict != Verdict::Skip
    }
}

impl SolutionResult {
    /// The cases up to the one after which the rest need not run.
    fn needed_cases(&self) -> &[CaseResult] {
        let mut grader = Grader::new(&self.expectation);
        for (position, case) in self.cases().iter().enumerate() {
            if !self.runs_all_cases && grader.is_decided() {
                return &self.cases()[..position];
            }
            grader.record(case);
        }
        self.cases()
    }

    /// Another shard may have run cases that one whole run would have skipped.
    pub fn skip_needless_cases(&mut self) {
        let needed = self.needed_cases().len();
        if let Runs::Cases(cases) = &mut self.runs {
            for case in &mut cases[needed..] {
                *case = CaseResult::skipped(case.name.clone());
            }
        }
    }

    /// The position of the first case that did not run, although its verdict was still needed.
    pub fn first_unjudged_case(&self) -> Option<usize> {
        self.needed_cases()
            .iter()
            .position(|case| case.verdict() == Verdict::Skip)
    }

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
        if grader.has_unexpected {
            return Grade {
                verdict,
                is_ok: false,
                unmet_rule: None,
            };
        }
        let unmet_rule = grader.unmet.into_iter().next();
        let unmet_rule =
            unmet_rule.filter(|_| self.has_every_case && self.first_unjudged_case().is_none());
        Grade {
            verdict,
            is_ok: unmet_rule.is_none(),
            unmet_rule,
        }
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
