//! Puts one of a package's self-tests to its validators or its checker.

use std::path::Path;

use super::BuiltProblem;
use super::testcase::{Testcase, TestcaseError};
use crate::error::{At, Cause, Error, Result};
use crate::exec::Worker;
use crate::model::{CheckResult, Reason, Verdict};
use crate::problem::{Claim, SelfTest};
use crate::text::{Data, FinalNewline};

pub enum SelfTestResult {
    Passed,
    /// With what happened in place of the claim.
    Failed(String),
    Undecided(Undecided),
}

/// Why a self-test neither passed nor failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Undecided {
    SkippedValidator,
    /// The checker accepts an invalid answer, which leaves it to the answer validators.
    AnswerValidators,
}

impl BuiltProblem {
    pub fn self_test(&self, worker: &mut Worker, test: &SelfTest) -> Result<SelfTestResult> {
        let input = self.load_as_written(worker, &test.input)?;
        let testcase = Testcase::unanswered(input, Some(test.options.clone()));
        Ok(match &test.claim {
            Claim::ValidInput => match self.objection(worker, &testcase)? {
                Some(cause) => {
                    SelfTestResult::Failed(format!("this input should be valid, but {cause}"))
                }
                None => self.if_all_validators_ran(SelfTestResult::Passed),
            },
            Claim::InvalidInput => match self.objection(worker, &testcase)? {
                Some(_) => SelfTestResult::Passed,
                None => self.if_all_validators_ran(SelfTestResult::Failed(
                    "this input should be invalid, but no validator refuses it".into(),
                )),
            },
            Claim::InvalidAnswer(answer) => {
                match self.check_files(worker, testcase, answer, answer)?.verdict {
                    Verdict::Ac => SelfTestResult::Undecided(Undecided::AnswerValidators),
                    // A checker may just as well blame the jury for its answer.
                    _ => SelfTestResult::Passed,
                }
            }
            Claim::Output {
                answer,
                output,
                verdict,
            } => compare(
                &self.check_files(worker, testcase, answer, output)?,
                *verdict,
            ),
        })
    }

    /// A missing final newline may be just what is tested, so none is added.
    fn load_as_written(&self, worker: &Worker, path: &Path) -> Result<Data> {
        let data = Data::load(path, &worker.temp).at(path)?;
        if self.problem.raw_input {
            return Ok(data);
        }
        data.decoded(&worker.temp, FinalNewline::Leave).at(path)
    }

    /// Why the input does not get past the validators. One that crashes on it has stopped it too.
    fn objection(&self, worker: &mut Worker, testcase: &Testcase) -> Result<Option<Error>> {
        match self.validate(worker, testcase) {
            Ok(()) => Ok(None),
            Err(TestcaseError::Invalid(refusal)) => Ok(Some(refusal)),
            Err(TestcaseError::Other(crash)) if matches!(crash.cause, Cause::Invalid(_)) => {
                Ok(Some(crash))
            }
            Err(error) => Err(error.into()),
        }
    }

    fn if_all_validators_ran(&self, result: SelfTestResult) -> SelfTestResult {
        if self.problem.self_tests.lacks_validator || self.validators.iter().any(Option::is_none) {
            SelfTestResult::Undecided(Undecided::SkippedValidator)
        } else {
            result
        }
    }

    fn check_files(
        &self,
        worker: &mut Worker,
        mut testcase: Testcase,
        answer: &Path,
        output: &Path,
    ) -> Result<CheckResult> {
        testcase.answer = Some(self.load_as_written(worker, answer)?);
        let output = self.load_as_written(worker, output)?;
        self.clear_feedback(worker)?;
        let result = self.check_stored(worker, &testcase.input, &testcase, &output)?;
        self.rule_out_lost_jury(&result)?;
        Ok(result)
    }
}

fn compare(result: &CheckResult, expected: Verdict) -> SelfTestResult {
    let is_as_expected = match result.reason {
        // Points are an acceptance, and none at all are also a rejection.
        Reason::GavePoints { points, .. } => {
            expected == Verdict::Ac || (expected == Verdict::Wa && points.is_zero())
        }
        _ => result.verdict == expected,
    };
    if is_as_expected {
        return SelfTestResult::Passed;
    }
    let mut cause = format!(
        "this output should get {expected}, but the checker gives it {}",
        result.verdict
    );
    let reason = result.reason.to_string();
    if !reason.is_empty() {
        cause += &format!(": {reason}");
    }
    SelfTestResult::Failed(cause)
}
