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
                make_verdict_of_points(&mut result.judgement, points);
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

/// testlib gives points in place of a verdict. None at all are its way to reject.
fn make_verdict_of_points(judgement: &mut Judgement, points: Points) {
    judgement.verdict = if points.is_zero() {
        Verdict::Wa
    } else {
        Verdict::Ac
    };
    if let Reason::GavePoints { said, .. } = std::mem::take(&mut judgement.reason) {
        judgement.reason = Reason::Said(said);
    }
    if let Some(detail) = &mut judgement.detail {
        let repeats_reason = |item: &Evidence| matches!(item, Evidence::Said { .. });
        detail.evidence.retain(|item| !repeats_reason(item));
    }
}
