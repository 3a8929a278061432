//! Runs a solution against the interactor, and checks the notes that a testlib interactor leaves.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;

use super::{FEEDBACK, Pass, Sample};
use crate::check::{Official, Ruling, interact};
use crate::exec::{Observed, Worker};
use crate::model::{Fault, Result, Verdict};
use crate::project::{Checker, Protocol};
use crate::text::Data;
use crate::trial::{Contestant, Judgement, Jury, Trial};

/// Why a built-in comparison may be unable to judge the notes.
enum Missing {
    /// There are notes, but no answer.
    Answer,
    /// There is an answer, but not a byte of notes.
    Notes,
}

impl Jury {
    pub(in crate::trial) fn takes_notes(&self) -> bool {
        self.interactor
            .as_ref()
            .is_some_and(|interactor| interactor.protocol == Protocol::Testlib)
    }

    /// The notes on `reference`, how it ended, and whether that was well.
    pub(in crate::trial) fn notes_of(
        &self,
        worker: &mut Worker,
        reference: &Contestant,
        interactor: &Official,
        trial: &Trial,
    ) -> Result<(Data, Observed, Ruling)> {
        self.clear_feedback(worker)?;
        let (observed, ruling) =
            self.interact(worker, reference, interactor, &trial.input, trial)?;
        Ok((read_notes(worker)?, observed, ruling))
    }

    /// A warning if `judgement`, the last that `worker` made, is an `AC` that no comparison backs.
    pub fn notes_warning(
        &self,
        worker: &Worker,
        trial: &Trial,
        judgement: &Judgement,
    ) -> Result<Option<Fault>> {
        let Some(interactor) = &self.interactor else {
            return Ok(None);
        };
        if judgement.verdict != Verdict::Ac || !self.takes_notes() {
            return Ok(None);
        }
        let warning = match self.missing(&read_notes(worker)?, trial)? {
            Some(Missing::Answer) => {
                "nothing checks this interactor's notes on cases without an answer; add answers, a `reference` or a checker program"
            }
            Some(Missing::Notes) => {
                "this interactor wrote no notes to compare with the answers, so it alone decided"
            }
            None => return Ok(None),
        };
        Ok(Some(Fault::at(interactor.path(), warning)))
    }

    pub(super) fn interactive_pass(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        interactor: &Official,
        input: &Data,
        trial: &Trial,
    ) -> Result<Pass> {
        let (observed, mut ruling) = self.interact(worker, contestant, interactor, input, trial)?;
        if ruling.is_accepted()
            && self.takes_notes()
            && let Some(checked) = self.check_notes(worker, contestant, interactor, input, trial)?
        {
            ruling = Ruling {
                evidence: ruling.evidence + &checked.evidence,
                ..checked
            };
        }
        Ok(Pass {
            observed,
            ruling,
            output: Sample {
                head: Vec::new(),
                size: 0,
            },
        })
    }

    fn interact(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        interactor: &Official,
        input: &Data,
        trial: &Trial,
    ) -> Result<(Observed, Ruling)> {
        let options = trial.options();
        let files = self.files(worker, input, trial)?;
        let notes = notes_file(worker);
        worker
            .solutions()?
            .provide(&[contestant.program.companions(), options.files.clone()].concat())?;
        let solution = (
            &contestant.profile,
            options.arguments.iter().map(OsString::from).collect(),
            &*contestant.program.source.path,
        );
        let (mut observed, ruling) = interact(worker, solution, interactor, &files, &notes)?;
        observed.stderr = contestant.program.with_short_paths(&observed.stderr);
        contestant.check_set_up(worker, &observed)?;
        Ok((observed, ruling))
    }

    /// `None` where the interactor's acceptance is the whole verdict.
    fn check_notes(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        interactor: &Official,
        input: &Data,
        trial: &Trial,
    ) -> Result<Option<Ruling>> {
        let notes = read_notes(worker)?;
        let is_comparison = matches!(self.problem.checker, Checker::Compare(_));
        match self.missing(&notes, trial)? {
            Some(Missing::Answer) => Ok(None),
            Some(Missing::Notes) => {
                let expects_notes = notes_file(worker).exists() || self.reference.is_some();
                if !expects_notes
                    || self.needs_answer(worker, contestant, interactor, input, trial)?
                {
                    return Ok(None);
                }
                let message = "the interactor's notes are empty, but the answer is not";
                Ok(Some(Ruling::new(Verdict::Wa, message)))
            }
            None if is_comparison && !has_text(&notes)? && !trial.has_answer_text()? => Ok(None),
            None => self.check_stored(worker, input, trial, &notes).map(Some),
        }
    }

    fn missing(&self, notes: &Data, trial: &Trial) -> io::Result<Option<Missing>> {
        if !matches!(self.problem.checker, Checker::Compare(_)) {
            return Ok(None);
        }
        // With a reference there is always an answer, even if that is empty.
        Ok(match trial.has_answer_text()? {
            true if notes.size()? == 0 => Some(Missing::Notes),
            false if self.reference.is_none() && has_text(notes)? => Some(Missing::Answer),
            _ => None,
        })
    }

    /// Whether the interactor judges by the answer itself, and so has no need to write notes.
    /// testlib makes an empty file of notes either way, so the only test is to withhold the answer.
    fn needs_answer(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        interactor: &Official,
        input: &Data,
        trial: &Trial,
    ) -> Result<bool> {
        let unanswered = Trial {
            input: Data::Bytes(Vec::new()),
            answer: None,
            options: trial.options.clone(),
        };
        let (_, ruling) = self.interact(worker, contestant, interactor, input, &unanswered)?;
        // What this run left is not about the case.
        self.clear_feedback(worker)?;
        Ok(matches!(ruling.verdict, Verdict::Wa | Verdict::Je))
    }
}

impl Trial {
    pub(in crate::trial) fn has_answer_text(&self) -> io::Result<bool> {
        self.answer.as_ref().map_or(Ok(false), has_text)
    }
}

fn notes_file(worker: &Worker) -> PathBuf {
    worker.file(FEEDBACK).join("interactor-output")
}

/// A copy, which outlasts the next run.
fn read_notes(worker: &Worker) -> io::Result<Data> {
    match File::open(notes_file(worker)) {
        Ok(file) => Data::copy_of(file, &worker.temp),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Data::Bytes(Vec::new())),
        Err(error) => Err(error),
    }
}

/// Whether it holds more than white space.
fn has_text(data: &Data) -> io::Result<bool> {
    let mut reader = BufReader::new(data.open()?);
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() || !chunk.trim_ascii().is_empty() {
            return Ok(!chunk.is_empty());
        }
        let length = chunk.len();
        reader.consume(length);
    }
}
