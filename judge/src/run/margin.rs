//! Warns of a solution that is meant to be too slow, and only just is.

use std::ops::ControlFlow;
use std::time::Duration;

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::evaluate::{BuiltProblem, BuiltSolution, Explain};
use crate::exec::Worker;
use crate::model::{CaseResult, Limits, SolutionResult, Verdict, show_duration};
use crate::problem::SafetyMargin;
use crate::session::Session;

struct MarginCheck<'a> {
    built: &'a BuiltProblem,
    solution: &'a BuiltSolution,
    result: &'a SolutionResult,
    margin: &'a SafetyMargin,
}

/// `results` are in step with the problem's solutions.
pub fn check_margins(
    session: &mut Session,
    built: &BuiltProblem,
    results: &[SolutionResult],
    diagnostics: &mut Diagnostics,
) {
    let mut checks: Vec<MarginCheck<'_>> = Vec::new();
    for (solution, result) in built.solutions.iter().zip(results) {
        for margin in &built.problem.safety_margins {
            let is_too_slow = result.has_every_case && result.grade().is_ok;
            if margin.solution == solution.path() && margin.factor > 1.0 && is_too_slow {
                checks.push(MarginCheck {
                    built,
                    solution,
                    result,
                    margin,
                });
            }
        }
    }
    session.pool.run(
        checks.iter(),
        |worker, check| check.warning(worker),
        |warning| {
            diagnostics.warn_all(warning);
            ControlFlow::Continue(())
        },
    );
}

impl MarginCheck<'_> {
    fn warning(&self, worker: &mut Worker) -> Option<Diagnostic> {
        let slowest = self.slowest_time(worker)?;
        let among = match &self.margin.rule.cases {
            Some(glob) => format!(" of `{glob}`"),
            None => String::new(),
        };
        let message = format!(
            "its slowest case{among} takes {}, within the safety margin of {} × the limit of {}; \
            a faster machine may pass it",
            show_duration(slowest),
            self.margin.factor,
            show_duration(self.built.limits.time)
        );
        Some(Diagnostic::at(self.solution.path(), message))
    }

    /// A run that was stopped at the limit does not show how long it would have taken, so it is
    /// made again. `None` as soon as one uses up the margin.
    fn slowest_time(&self, worker: &mut Worker) -> Option<Duration> {
        let built = self.built;
        let limits = Limits {
            time: built.limits.time.mul_f64(self.margin.factor),
            ..built.limits
        };
        let solution = built.executable(self.solution.program.as_ref().ok()?, limits);
        let mut slowest: Option<Duration> = None;
        self.cases_with(Verdict::Tle).next()?;
        for result in self
            .cases_with(Verdict::Tle)
            .chain(self.cases_with(Verdict::Skip))
        {
            let case = built.problem.case_named(&result.name)?;
            let testcase = built.prepare_case(worker, case).ok()?;
            let judgement = built.judge(worker, &solution, &testcase, Explain::Failures);
            let judgement = judgement.ok().filter(|own| own.verdict != Verdict::Tle)?;
            slowest = slowest.max(judgement.usage.map(|usage| usage.cpu));
        }
        slowest
    }

    fn cases_with(&self, verdict: Verdict) -> impl Iterator<Item = &CaseResult> {
        let cases = self.result.cases().iter();
        cases.filter(move |case| case.verdict() == verdict && self.margin.rule.covers(&case.name))
    }
}
