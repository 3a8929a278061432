//! From the verdicts of cases to the verdict of a solution and the exit code of a run.

use super::{CaseReport, Expectation, Report, Rule, SolutionReport, Verdict};

/// A slow solution is dropped after this many time-outs.
const PATIENCE: usize = 5;

/// Follows a solution through its cases, in order, to tell when the rest need not run.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    failed: bool,
    time_outs: usize,
    surprised: bool,
    /// The rules that no case has satisfied yet.
    unmet: Vec<Rule>,
}

impl Standing {
    pub fn new(expectation: &Expectation) -> Standing {
        Standing {
            unmet: expectation.rules.clone(),
            ..Standing::default()
        }
    }

    /// Returns whether this case is a surprise.
    pub fn record(&mut self, expectation: &Expectation, case: &CaseReport) -> bool {
        if case.verdict == Verdict::Skip {
            return false;
        }
        let counts = !(expectation.first_failure_decides && self.failed);
        let surprise = !expectation.permits(&case.case, case.verdict)
            && (counts || case.verdict == Verdict::Je);
        if counts {
            for rule in self.unmet.iter_mut().filter(|rule| rule.covers(&case.case)) {
                if rule.required.contains(&case.verdict) {
                    rule.required.clear();
                }
                rule.message.take_if(|text| case.has_message(text));
            }
            self.unmet
                .retain(|rule| !rule.required.is_empty() || rule.message.is_some());
        }
        self.failed |= case.verdict.is_failure();
        self.time_outs += usize::from(case.verdict == Verdict::Tle);
        self.surprised |= surprise;
        surprise
    }

    pub fn is_surprised(&self) -> bool {
        self.surprised
    }

    pub fn is_settled(&self, expectation: &Expectation) -> bool {
        (expectation.first_failure_decides && self.failed)
            || (self.time_outs >= PATIENCE && (self.surprised || self.unmet.is_empty()))
    }
}

impl CaseReport {
    fn has_message(&self, text: &str) -> bool {
        match &self.messages_found {
            Some(found) => found.iter().any(|message| message == text),
            // A report of release 0.1 has only the message for display.
            None => self.message.contains(text),
        }
    }
}

impl SolutionReport {
    /// The position of the first case that did not run, although its verdict was still needed.
    pub fn first_unjudged_case(&self) -> Option<usize> {
        let mut standing = Standing::new(&self.expectation);
        for (position, case) in self.cases().iter().enumerate() {
            if !self.skips_nothing && standing.is_settled(&self.expectation) {
                break;
            }
            if case.verdict == Verdict::Skip {
                return Some(position);
            }
            standing.record(&self.expectation, case);
        }
        None
    }

    /// The cases that went against the solution's expectation.
    pub fn surprises(&self) -> impl Iterator<Item = &CaseReport> {
        let mut standing = Standing::new(&self.expectation);
        self.cases()
            .iter()
            .filter(move |case| standing.record(&self.expectation, case))
    }

    /// Whether something of the solution is known to be wrong; one that never ran is merely not ok.
    pub fn is_surprise(&self) -> bool {
        !self.ok && self.verdict != Verdict::Skip
    }

    fn grade(&mut self, saw_all_cases: bool) {
        if self.verdict == Verdict::Ce {
            self.ok = self.expectation.permits_compile_error();
        } else if let Some(search) = &self.search {
            let passed = if search.inputs_run > 0 {
                Verdict::Ac
            } else {
                Verdict::Skip
            };
            self.verdict = search
                .counterexample
                .as_ref()
                .map_or(passed, |found| found.verdict);
            self.ok = self.verdict == Verdict::Ac;
        } else {
            self.grade_cases(saw_all_cases);
        }
        self.expected = self.expectation.label(self.verdict, self.ok);
    }

    fn grade_cases(&mut self, mut saw_all_cases: bool) {
        let mut standing = Standing::new(&self.expectation);
        for case in self.cases.iter_mut().flatten() {
            if !self.skips_nothing && standing.is_settled(&self.expectation) {
                // It may have run in parallel or in another shard; the result must not show that.
                *case = CaseReport::skipped(case.case.clone());
            } else {
                saw_all_cases &= case.verdict != Verdict::Skip;
                standing.record(&self.expectation, case);
            }
        }
        let verdicts = || self.cases().iter().map(|case| case.verdict);
        self.verdict = (verdicts().find(|verdict| verdict.is_failure()))
            .or_else(|| verdicts().find(|&verdict| verdict == Verdict::Ac))
            .unwrap_or(Verdict::Skip);
        self.ok = self.verdict != Verdict::Skip && !standing.surprised;
        if let Some(rule) = standing.unmet.first().filter(|_| self.ok && saw_all_cases) {
            self.ok = false;
            self.message = shortfall(
                rule,
                self.cases().iter().find(|case| case.verdict.is_failure()),
            );
        }
    }
}

fn shortfall(rule: &Rule, first_failure: Option<&CaseReport>) -> String {
    let among = rule
        .cases
        .as_ref()
        .map_or(String::new(), |glob| format!(" of `{glob}`"));
    let required: Vec<String> = rule.required.iter().map(Verdict::to_string).collect();
    let required = required.join(" or ");
    match (&rule.message, first_failure) {
        (Some(text), _) if required.is_empty() => {
            format!("the validator never said `{text}` about a case{among}")
        }
        _ if rule.required == [Verdict::Ce] => "it compiles, though it should not".into(),
        (_, None) => {
            format!("it should get {required} but passes every case{among}: the cases are too weak")
        }
        (
            _,
            Some(CaseReport {
                case,
                verdict,
                message,
                ..
            }),
        ) => format!(
            "it should get {required}, but no case{among} does that; it got {verdict} on {case}: {message}"
        ),
    }
}

impl Report {
    /// Fills in every `verdict`, `expected` and `ok` from what was recorded.
    pub fn grade(&mut self) {
        let saw_all_cases = !self.partial && self.shard.is_none();
        for solution in &mut self.solutions {
            solution.grade(saw_all_cases);
        }
        self.ok = self.exit_code() == 0;
    }

    pub fn has_jury_fault(&self) -> bool {
        self.solutions.iter().any(|solution| {
            solution.verdict == Verdict::Je
                || solution
                    .cases()
                    .iter()
                    .any(|case| case.verdict == Verdict::Je)
        })
    }

    pub fn exit_code(&self) -> u8 {
        let regressed = self
            .baseline
            .as_ref()
            .is_some_and(|changes| changes.fail_the_run());
        // More shards than cases is no fault of the shard that gets none.
        let judged = self.shard.is_some()
            || self
                .solutions
                .iter()
                .any(|solution| solution.verdict != Verdict::Skip);
        if self.interrupted {
            130
        } else if !self.errors.is_empty() || self.has_jury_fault() || !judged {
            2
        } else {
            u8::from(regressed || self.solutions.iter().any(SolutionReport::is_surprise))
        }
    }
}
