//! Makes a trial of an input: decodes it, validates it and finds its answer.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::execute::execute;
use super::{Contestant, Judgement, Jury, Trial};
use crate::check::{Ruling, failure};
use crate::exec::{Observed, Worker};
use crate::model::{At, Detail, Fault, Result, Size, Verdict};
use crate::project::{Case, CaseOptions, Checker, Spacing};
use crate::text::{Data, FinalNewline, last_lines};

/// A larger grid was written by a program, and is only validated.
const MAX_TIDIED: Size = Size::from_mib(1);

/// Why an input did not become a trial.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// It is not an input of this problem.
    Invalid(Fault),
    /// The reference failed on it; this is every solution's `JE`.
    Unanswered {
        judgement: Judgement,
        is_too_slow: bool,
    },
    Fault(Fault),
}

impl<E: Into<Fault>> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        Refusal::Fault(error.into())
    }
}

impl Refusal {
    pub fn into_fault(self) -> Fault {
        match self {
            Refusal::Invalid(fault) | Refusal::Fault(fault) => fault,
            Refusal::Unanswered { judgement, .. } => Fault::new(judgement.message),
        }
    }

    fn at(self, path: &Path) -> Refusal {
        match self {
            Refusal::Invalid(fault) => Refusal::Invalid(fault.or_at(path)),
            Refusal::Fault(fault) => Refusal::Fault(fault.or_at(path)),
            unanswered => unanswered,
        }
    }
}

impl Jury {
    pub fn prepare_case(&self, worker: &mut Worker, case: &Case) -> Result<Trial, Refusal> {
        let folder = &self.problem.case_folder;
        let (input, answer) = (
            folder.join(&case.input),
            case.answer.as_ref().map(|answer| folder.join(answer)),
        );
        let data = Data::load(&input, &worker.temp).at(&input)?;
        self.prepare(worker, data, answer.as_deref(), case.options.clone())
            .map_err(|refusal| refusal.at(&input))
    }

    /// For an input as someone wrote it, with the file of its answer if there is one.
    pub fn prepare(
        &self,
        worker: &mut Worker,
        input: Data,
        answer: Option<&Path>,
        options: Option<Arc<CaseOptions>>,
    ) -> Result<Trial, Refusal> {
        let mut trial = Trial {
            input: self.clean(worker, input)?,
            answer: None,
            options,
        };
        self.validate(worker, &trial)?;
        if let Some(path) = answer {
            trial.answer = Some(self.read_answer(worker, &trial, path).at(path)?);
        }
        // Interactive problems often come with empty answer files, which only hold a place.
        if answer.is_none() || (self.takes_notes() && !trial.has_answer_text()?) {
            self.answer(worker, &mut trial, self.reference.as_ref())?;
        }
        Ok(trial)
    }

    /// Decodes an input and checks it against the shape.
    pub fn clean(&self, worker: &Worker, input: Data) -> Result<Data, Refusal> {
        let is_raw = self.problem.raw_input;
        let input = if is_raw && self.problem.puzzle().is_none() {
            input
        } else {
            input.decoded(&worker.temp, FinalNewline::Add)?
        };
        let Some(shape) = &self.problem.shape else {
            return Ok(input);
        };
        match shape.single_grid() {
            Some(grid)
                if self.problem.puzzle().is_some()
                    || (!is_raw && input.size()? <= MAX_TIDIED.0) =>
            {
                Ok(Data::Bytes(
                    grid.tidy(&input.head(MAX_TIDIED.0)?)
                        .map_err(Refusal::Invalid)?
                        .into_bytes(),
                ))
            }
            _ => {
                shape
                    .validate(&mut worker.cancel.clone().guard(input.open()?))
                    .map_err(Refusal::Invalid)?;
                Ok(input)
            }
        }
    }

    /// Asks the validator programs.
    pub fn validate(&self, worker: &mut Worker, trial: &Trial) -> Result<(), Refusal> {
        let options = trial.options();
        for (index, validator) in self.validators.iter().enumerate() {
            let Some(validator) = validator else { continue };
            let own = options.validator_arguments.get(index).into_iter().flatten();
            let launcher = worker.jury()?;
            launcher.provide(&validator.companions())?;
            launcher.provide(&options.files)?;
            if let Some(cause) = validator.objection(
                launcher,
                &trial.input,
                own.chain(&options.arguments).map(OsString::from).collect(),
            )? {
                return Err(Refusal::Invalid(Fault::new(cause)));
            }
        }
        Ok(())
    }

    /// Why a puzzle's statement rules this input out, though it can be judged.
    pub fn objection(&self, trial: &Trial) -> Option<&'static str> {
        let puzzle = self.problem.puzzle()?;
        puzzle.objection(puzzle.board(&trial.input.head(64).ok()?))
    }

    fn read_answer(&self, worker: &Worker, trial: &Trial, path: &Path) -> Result<Data> {
        let answer = Data::load(path, &worker.temp)?;
        let is_tokenwise = matches!(self.problem.checker, Checker::Compare(comparison) if comparison.spacing != Spacing::Exact);
        if self.problem.package.is_some() || (self.problem.raw_input && !is_tokenwise) {
            return Ok(answer);
        }
        let answer = answer.decoded(&worker.temp, FinalNewline::Leave)?;
        if let Some(puzzle) = self.problem.puzzle()
            && let Some(mistake) =
                puzzle.check(puzzle.board(&trial.input.head(64)?), &mut answer.open()?)?
        {
            return Err(Fault::new(format!(
                "this answer disagrees with the optimum: {}",
                mistake.message
            )));
        }
        Ok(answer)
    }

    /// Gives the trial the answer of `reference`, where an answer is of use.
    pub fn answer(
        &self,
        worker: &mut Worker,
        trial: &mut Trial,
        reference: Option<&Contestant>,
    ) -> Result<(), Refusal> {
        let is_of_use =
            self.problem.puzzle().is_none() && (self.interactor.is_none() || self.takes_notes());
        let Some(reference) = reference.filter(|_| is_of_use) else {
            let cause = "this input has no answer; add a .out file beside it, or give the problem a `reference`";
            return if self.problem.needs_answers() {
                Err(Fault::new(cause).into())
            } else {
                Ok(())
            };
        };
        let (answer, observed, ruling) = match &self.interactor {
            Some(interactor) => self.notes_of(worker, reference, interactor, trial)?,
            None => output_of(worker, reference, trial)?,
        };
        if !ruling.is_accepted() {
            return Err(unanswered(trial, &observed, ruling)?);
        }
        trial.answer = Some(answer);
        Ok(())
    }
}

/// What `reference` prints, how it ended, and whether that was well.
fn output_of(
    worker: &mut Worker,
    reference: &Contestant,
    trial: &Trial,
) -> Result<(Data, Observed, Ruling)> {
    let temp = worker.temp.clone();
    let (output, observed) = execute(worker, reference, &trial.input, trial.options(), |output| {
        Data::copy_of(output, &temp)
    })?;
    let failure = failure(
        &observed,
        &reference.profile.limits,
        &reference.program.source.path,
    );
    Ok((output, observed, failure.unwrap_or_else(Ruling::accepted)))
}

/// Explains how the reference failed.
fn unanswered(trial: &Trial, observed: &Observed, failure: Ruling) -> Result<Refusal> {
    let mut evidence = failure.evidence;
    if !observed.stderr.is_empty() {
        evidence += &format!("the reference said:\n{}", last_lines(&observed.stderr, 10));
    }
    let input = trial.input.excerpt(super::judge::SHOWN_LINES)?;
    let judgement = Judgement {
        verdict: Verdict::Je,
        message: format!(
            "the reference solution failed with {}: {}",
            failure.verdict, failure.message
        ),
        usage: None,
        detail: Some(
            Detail {
                input,
                evidence,
                ..Detail::default()
            }
            .into(),
        ),
    };
    let is_too_slow = matches!(failure.verdict, Verdict::Tle | Verdict::Mle);
    Ok(Refusal::Unanswered {
        judgement,
        is_too_slow,
    })
}
