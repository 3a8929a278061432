//! Makes a `Testcase` of an input: decodes it, validates it and finds its answer.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::BuiltProblem;
use super::executable::Executable;
use super::interactive::InteractiveRun;
use super::outputs::SHOWN_LINES;
use super::testcase::{Checking, Testcase, TestcaseError};
use crate::error::{At, Error, Result};
use crate::exec::{Observed, Worker};
use crate::model::{CheckResult, Detail, Evidence, Judgement, Reason, Role, Size, Verdict};
use crate::problem::{Case, CaseOptions, ValidatorArguments};
use crate::text::{Data, FinalNewline, last_lines};

/// A larger grid was written by a program, and is only validated.
const MAX_TIDIED: Size = Size::from_mib(1);

impl BuiltProblem {
    pub fn prepare_case(
        &self,
        worker: &mut Worker,
        case: &Case,
    ) -> Result<Testcase, TestcaseError> {
        let path = self.problem.input_of(case);
        let input = self.load_input(worker, case)?;
        let answer = self.problem.answer_of(case);
        let testcase = self
            .prepare(worker, input, answer.as_deref(), case.options.clone())
            .map_err(|error| error.or_at(&path))?;
        self.check_group_bounds(worker, &case.name, &testcase.input)
            .at(&path)?;
        Ok(testcase)
    }

    /// Holds a valid input to the bounds of the group that a case of this name is in.
    pub fn check_group_bounds(&self, worker: &Worker, case: &str, input: &Data) -> Result<()> {
        let mut groups = self.problem.group_bounds.iter();
        let group = groups.find(|group| group.holds(case) && !group.narrowings.is_empty());
        let (Some(group), Some(shape)) = (group, &self.problem.shape) else {
            return Ok(());
        };
        let bounds: Vec<String> = group.narrowings.iter().map(ToString::to_string).collect();
        let reason = format!("\nthe group `{}` sets {}", group.name, bounds.join(", "));
        let shape = shape.narrowed(&group.narrowings).map_err(Error::new);
        shape
            .and_then(|shape| shape.validate(&mut worker.cancel.guard(input.open()?)))
            .map_err(|error| error.followed_by(reason))
    }

    /// For an input as someone wrote it, with the file of its answer if there is one.
    pub fn prepare(
        &self,
        worker: &mut Worker,
        input: Data,
        answer: Option<&Path>,
        options: Option<Arc<CaseOptions>>,
    ) -> Result<Testcase, TestcaseError> {
        let mut testcase = Testcase::unanswered(self.clean(worker, input)?, options);
        self.validate(worker, &testcase)?;
        if let Some(path) = answer {
            testcase.answer = Some(self.read_answer(worker, &testcase, path).at(path)?);
        }
        // Interactive problems often come with empty answer files, which only hold a place.
        if answer.is_none() || (self.takes_notes() && !testcase.has_answer_text()?) {
            self.answer_once(worker, &mut testcase)?;
        }
        Ok(testcase)
    }

    /// For an input that the judge has made itself.
    pub fn generated_testcase(&self, input: &[u8]) -> Testcase {
        Testcase::unanswered(
            Data::Bytes(input.into()),
            self.problem.default_options.clone(),
        )
    }

    /// Decodes an input and checks it against the shape.
    pub fn clean(&self, worker: &Worker, mut input: Data) -> Result<Data, TestcaseError> {
        let is_raw = self.problem.raw_input && !self.problem.knows_answers();
        if !is_raw {
            input = input.decoded(&worker.temp, FinalNewline::Add)?;
        }
        let Some(shape) = &self.problem.shape else {
            return Ok(input);
        };
        if let Some(grid) = shape.single_grid()
            && !is_raw
            && input.size()? <= MAX_TIDIED.0
        {
            let tidy = grid
                .tidy(&input.head(MAX_TIDIED.0)?)
                .map_err(TestcaseError::Invalid)?;
            return Ok(Data::Bytes(tidy.into_bytes()));
        }
        shape
            .validate(&mut worker.cancel.guard(input.open()?))
            .map_err(TestcaseError::Invalid)?;
        Ok(input)
    }

    /// Asks the validator programs.
    pub fn validate(&self, worker: &mut Worker, testcase: &Testcase) -> Result<(), TestcaseError> {
        let options = testcase.options();
        let mut refusals: Vec<Error> = Vec::new();
        let alternatives = match &options.group_validator_arguments[..] {
            [] => std::slice::from_ref(&options.validator_arguments),
            of_groups => of_groups,
        };
        for arguments in alternatives {
            match self.validate_with(worker, testcase, arguments) {
                Err(TestcaseError::Invalid(cause)) => refusals.push(cause),
                decided => return decided,
            }
        }
        Err(TestcaseError::Invalid(refusals.swap_remove(0)))
    }

    fn validate_with(
        &self,
        worker: &mut Worker,
        testcase: &Testcase,
        arguments: &ValidatorArguments,
    ) -> Result<(), TestcaseError> {
        let options = testcase.options();
        for (index, validator) in self.validators.iter().enumerate() {
            let Some(validator) = validator else { continue };
            let own = arguments.get(index).into_iter().flatten();
            let arguments = own.chain(&options.arguments).map(OsString::from).collect();
            let launcher = worker.jury()?;
            launcher.provide(&validator.program.companions())?;
            launcher.provide(&options.files)?;
            if let Some(cause) = validator.validate(launcher, &testcase.input, arguments)? {
                return Err(TestcaseError::Invalid(cause));
            }
        }
        Ok(())
    }

    /// Why the statement rules this input out, though it can be judged.
    pub fn why_ruled_out(&self, testcase: &Testcase) -> Option<&'static str> {
        self.problem
            .built_in_checker()?
            .why_ruled_out(&testcase.input)
    }

    fn read_answer(&self, worker: &Worker, testcase: &Testcase, path: &Path) -> Result<Data> {
        let mut answer = Data::load(path, &worker.temp)?;
        if self.problem.decodes_answers() {
            answer = answer.decoded(&worker.temp, FinalNewline::Leave)?;
        }
        if let Some(checker) = self.problem.built_in_checker()
            && !checker.needs_answer()
        {
            let result = checker.check(&testcase.input, None, &mut answer.open()?)?;
            if !result.is_accepted() {
                return Err(Error::new(format!(
                    "this answer disagrees with the optimum: {}",
                    result.reason
                )));
            }
        }
        Ok(answer)
    }

    /// Whether a reference's answers would be of use.
    pub fn uses_reference(&self) -> bool {
        !self.problem.knows_answers() && (self.interactor.is_none() || self.takes_notes())
    }

    /// How an input that the judge has made can be judged if no reference answers it.
    pub fn checking_without_reference(&self) -> Checking {
        if self.problem.needs_answers() {
            Checking::OnlyRun
        } else if self.interactor.is_none() && !self.checkers.is_empty() {
            Checking::WithoutAnswer
        } else {
            Checking::Full
        }
    }

    /// Gives the testcase the answer of `reference`, where an answer is of use.
    pub fn answer(
        &self,
        worker: &mut Worker,
        testcase: &mut Testcase,
        reference: Option<&Executable>,
    ) -> Result<(), TestcaseError> {
        match reference {
            Some(reference) if self.uses_reference() => {
                testcase.answer = Some(self.run_reference(worker, reference, testcase)?);
                Ok(())
            }
            _ if self.problem.needs_answers() => {
                let cause = "this input has no answer; add a .out file beside it, or give the problem a `reference`";
                Err(Error::new(cause).into())
            }
            _ => Ok(()),
        }
    }

    fn run_reference(
        &self,
        worker: &mut Worker,
        reference: &Executable,
        testcase: &Testcase,
    ) -> Result<Data, TestcaseError> {
        if let Some(interactor) = &self.interactor {
            self.clear_feedback(worker)?;
            let run = InteractiveRun {
                solution: reference,
                interactor,
                input: &testcase.input,
                testcase,
            };
            let (observed, result) = self.interact(worker, run)?;
            if !result.is_accepted() {
                return Err(unanswered(testcase, &observed, result)?);
            }
            return Ok(self.read_notes(worker)?);
        }
        let temp = worker.temp.clone();
        let ran = reference.run(worker, &testcase.input, testcase, |output| {
            Data::copy_of(output, &temp)
        })?;
        match ran.failure(reference) {
            Some(failure) => Err(unanswered(testcase, &ran.observed, failure)?),
            None => Ok(ran.output),
        }
    }
}

/// Explains how the reference failed.
fn unanswered(
    testcase: &Testcase,
    observed: &Observed,
    failure: CheckResult,
) -> Result<TestcaseError> {
    let CheckResult {
        verdict,
        reason,
        mut evidence,
    } = failure;
    if !observed.stderr.is_empty() {
        evidence.push(Evidence::Said {
            role: Role::Reference,
            text: last_lines(&observed.stderr, 10),
        });
    }
    let detail = Detail {
        input: testcase.input.excerpt(SHOWN_LINES)?,
        evidence,
        ..Detail::default()
    };
    let judgement = Judgement {
        verdict: Verdict::Je,
        reason: Reason::ReferenceFailed {
            verdict,
            reason: reason.into(),
        },
        usage: None,
        detail: Some(detail.into()),
    };
    let is_too_slow = matches!(verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole);
    Ok(TestcaseError::Unanswered {
        judgement: judgement.into(),
        is_too_slow,
    })
}
