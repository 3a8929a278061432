//! One solution's run on one case, and the result that it makes there.

use crate::diagnostics::Diagnostic;
use crate::error::Result;
use crate::evaluate::{BuiltProblem, Executable, Explain, Testcase};
use crate::exec::Worker;
use crate::model::{
    Award, AwardError, CaseResult, CaseWorth, Evidence, Expectation, Judgement, Points, Reason,
    Verdict,
};
use crate::problem::Case;

/// All that a run showed. It holds for any case with the same files, whatever that is worth.
#[derive(Clone)]
pub struct CheckedRun {
    judgement: Judgement,
    award: Result<Option<Award>, AwardError>,
    messages_found: Box<[String]>,
    pub warning: Option<Diagnostic>,
}

impl CheckedRun {
    pub fn new(
        worker: &mut Worker,
        built: &BuiltProblem,
        solution: &Executable,
        expectation: &Expectation,
        testcase: &Testcase,
        explain: Explain,
    ) -> Result<CheckedRun> {
        let judgement = built.judge(worker, solution, testcase, explain)?;
        let mut messages_found: Vec<String> = Vec::new();
        for message in expectation.messages() {
            if built.has_said(worker, &judgement, message)? {
                messages_found.push(message.into());
            }
        }
        Ok(CheckedRun {
            award: built.award(worker, &judgement),
            warning: built.pass_warning(worker, testcase, &judgement)?,
            judgement,
            messages_found: messages_found.into(),
        })
    }

    /// `worth` is `None` in a pass-fail problem.
    pub fn into_result(self, case: &Case, worth: Option<CaseWorth>) -> CaseResult {
        let mut result = CaseResult {
            messages_found: self.messages_found,
            ..CaseResult::new(case.name.clone(), self.judgement)
        };
        let Some(worth) = worth else { return result };
        let points = self.award.and_then(|award| {
            if let Some(Award::Testlib(points)) = award {
                let full = worth.full_testlib_points();
                result.is_partial = full.is_some_and(|full| full.is_above(points));
                let is_rejected = points.is_zero() && full != Some(Points::ZERO);
                let verdict = if is_rejected {
                    Verdict::Wa
                } else {
                    Verdict::Ac
                };
                replace_points_by(&mut result.judgement, verdict);
            }
            match result.verdict() {
                Verdict::Ac => worth.points(award),
                _ => Ok(None),
            }
        });
        match points {
            Ok(points) => result.points = points,
            Err(error) => {
                result.judgement.verdict = Verdict::Je;
                result.judgement.reason = Reason::BadAward(error);
            }
        }
        result
    }
}

/// testlib gives points in place of a verdict.
fn replace_points_by(judgement: &mut Judgement, verdict: Verdict) {
    judgement.verdict = verdict;
    if let Reason::GavePoints { said, .. } = std::mem::take(&mut judgement.reason) {
        judgement.reason = Reason::Said(said);
    }
    if let Some(detail) = &mut judgement.detail {
        let repeats_reason = |item: &Evidence| matches!(item, Evidence::Said { .. });
        detail.evidence.retain(|item| !repeats_reason(item));
    }
}
