//! Runs a solution on a trial and has its output checked.

mod interactive;

use std::fs;
use std::io::{self, Read};

use super::execute::execute;
use super::{Contestant, Judgement, Jury, Trial};
use crate::check::{Files, JUDGE_MESSAGE, Ruling, compare, contains, failure};
use crate::exec::{Observed, Worker};
use crate::model::{At, Detail, Fault, Result, Usage, Verdict};
use crate::project::{Checker, Spacing, source_text};
use crate::text::{Data, Scanner, excerpt, last_lines};

pub const SHOWN_LINES: usize = 12;
const FEEDBACK: &str = "feedback";

/// The start of an output.
struct Sample {
    head: Vec<u8>,
    size: u64,
}

/// Passes a stream on and keeps a sample of it.
struct Sampled<'a>(&'a mut dyn Read, &'a mut Sample);

impl Read for Sampled<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const KEPT: usize = 4096;
        let length = self.0.read(buffer)?;
        self.1
            .head
            .extend_from_slice(&buffer[..length.min(KEPT - self.1.head.len())]);
        self.1.size += length as u64;
        Ok(length)
    }
}

/// One run of a solution, which is all there is unless the problem has several passes.
struct Pass {
    observed: Observed,
    ruling: Ruling,
    output: Sample,
}

impl Jury {
    /// With `explains_all`, a pass comes with its detail too.
    pub fn judge(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        trial: &Trial,
        explains_all: bool,
    ) -> Result<Judgement> {
        let max_passes = self
            .problem
            .package
            .as_ref()
            .map_or(1, |rules| rules.passes);
        let mut usage = Usage::default();
        let mut next_input: Option<Data> = None;
        self.clear_feedback(worker)?;
        let mut number = 0;
        loop {
            number += 1;
            let input = next_input.as_ref().unwrap_or(&trial.input);
            let mut pass = match &self.interactor {
                Some(interactor) => {
                    self.interactive_pass(worker, contestant, interactor, input, trial)?
                }
                None => self.batch_pass(worker, contestant, input, trial)?,
            };
            self.check_own_programs(&pass.ruling)?;
            usage = usage.max(pass.observed.usage);
            if let Some(written) = self
                .problem
                .package
                .as_ref()
                .map(|_| worker.file(FEEDBACK).join("nextpass.in"))
                .filter(|file| file.exists())
            {
                match pass.ruling.verdict {
                    Verdict::Ac if number < max_passes => {
                        fs::rename(written, worker.file("next-input"))?;
                        next_input = Some(Data::File(worker.file("next-input")));
                        continue;
                    }
                    Verdict::Ac => {
                        pass.ruling = Ruling::new(
                            Verdict::Je,
                            format!("the validator asks for more than {max_passes} passes"),
                        )
                    }
                    Verdict::Wa => {
                        pass.ruling = Ruling::new(
                            Verdict::Je,
                            "the validator rejects the output but asks for another pass",
                        )
                    }
                    _ => {}
                }
            }
            if max_passes > 1 && !pass.ruling.is_accepted() {
                pass.ruling
                    .message
                    .insert_str(0, &format!("pass {number}: "));
            }
            let detail = (explains_all || !pass.ruling.is_accepted())
                .then(|| self.detail(input, trial, &pass))
                .transpose()?;
            let message = self
                .objection(trial)
                .filter(|_| pass.ruling.is_accepted())
                .map_or(pass.ruling.message, String::from);
            return Ok(Judgement {
                verdict: pass.ruling.verdict,
                message,
                usage: Some(usage),
                detail: detail.map(Box::new),
            });
        }
    }

    /// A checker that has lost its code may end just as one that rejects.
    fn check_own_programs(&self, ruling: &Ruling) -> Result<()> {
        for official in self.checkers.iter().chain(&self.interactor) {
            official.program.check_unedited()?;
            if !ruling.is_accepted() {
                official.program.check_intact()?;
            }
        }
        Ok(())
    }

    /// Whether the checker or interactor said `text` in `judgement`, which must be the last that
    /// `worker` made. A judgement's own message is shortened, and may hold a solution's words.
    pub fn has_said(&self, worker: &Worker, judgement: &Judgement, text: &str) -> Result<bool> {
        if self.interactor.is_none() && self.checkers.is_empty() {
            return Ok(judgement.verdict == Verdict::Wa && judgement.message.contains(text));
        }
        let file = worker.file(FEEDBACK).join(JUDGE_MESSAGE);
        if !file.is_file() {
            return Ok(false);
        }
        contains(&Data::File(file.clone()), text).at(file)
    }

    /// Judges an output that was made elsewhere.
    pub fn check(&self, worker: &mut Worker, trial: &Trial, output: &Data) -> Result<Ruling> {
        if self.interactor.is_some() {
            return Err(Fault::new(
                "this problem is interactive, so an output cannot be judged on its own",
            ));
        }
        self.clear_feedback(worker)?;
        self.check_stored(worker, &trial.input, trial, output)
    }

    fn batch_pass(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        input: &Data,
        trial: &Trial,
    ) -> Result<Pass> {
        let mut sample = Sample {
            head: Vec::new(),
            size: 0,
        };
        let temp = (!self.checkers.is_empty()).then(|| worker.temp.clone());
        let (checked, observed) = execute(worker, contestant, input, trial.options(), |output| {
            let mut output = Sampled(output, &mut sample);
            let checked = match &temp {
                Some(temp) => Err(Data::copy_of(&mut output, temp)?),
                None => Ok(self.check_stream(trial, &mut output)?),
            };
            // A limit or a crash outranks a wrong answer, so the run goes on to its end.
            io::copy(&mut output, &mut io::sink()).map(|_| checked)
        })?;
        let source = &contestant.program.source.path;
        let mut ruling = match (
            failure(&observed, &contestant.profile.limits, source),
            checked,
        ) {
            (Some(ruling), _) | (None, Ok(ruling)) => ruling,
            (None, Err(stored)) => self.check_stored(worker, input, trial, &stored)?,
        };
        if sample.size == 0 && !ruling.is_accepted() && source_text(source).contains("freopen") {
            ruling.message += "; if `freopen` is in effect, put it under `#ifndef ONLINE_JUDGE`";
        }
        Ok(Pass {
            observed,
            ruling,
            output: sample,
        })
    }

    fn check_stored(
        &self,
        worker: &mut Worker,
        input: &Data,
        trial: &Trial,
        output: &Data,
    ) -> Result<Ruling> {
        if self.checkers.is_empty() {
            return Ok(self.check_stream(trial, &mut worker.cancel.guard(output.open()?))?);
        }
        let files = self.files(worker, input, trial)?;
        let mut ruling = Ruling::accepted();
        for checker in &self.checkers {
            if ruling.is_accepted() {
                let spare = worker.file("output");
                ruling = checker.check(worker.jury()?, &files, output, spare)?;
            }
        }
        Ok(ruling)
    }

    /// For the built-in checkers.
    fn check_stream(&self, trial: &Trial, output: &mut dyn Read) -> io::Result<Ruling> {
        match (&self.problem.checker, &trial.answer) {
            (Checker::Puzzle(puzzle), _) => Ok(
                match puzzle.check(puzzle.board(&trial.input.head(64)?), output)? {
                    None => Ruling::accepted(),
                    Some(mistake) => {
                        let evidence = mistake
                            .replay
                            .as_ref()
                            .map(|replay| replay.drawn())
                            .unwrap_or_default();
                        Ruling {
                            evidence,
                            replay: mistake.replay,
                            ..Ruling::new(Verdict::Wa, mistake.message)
                        }
                    }
                },
            ),
            (Checker::Compare(comparison), Some(answer)) => {
                let comparison = trial.options().comparison.unwrap_or(*comparison);
                let mut output = Scanner::new(output);
                if comparison.spacing != Spacing::Exact && self.problem.package.is_none() {
                    output.skip_byte_order_mark()?;
                }
                compare(
                    comparison,
                    &mut output,
                    &mut Scanner::new(&mut answer.open()?),
                )
            }
            _ => Err(io::Error::other("there is no answer to compare with")),
        }
    }

    fn clear_feedback(&self, worker: &Worker) -> io::Result<()> {
        if self.interactor.is_some() || !self.checkers.is_empty() {
            worker.empty_folder(FEEDBACK)?;
        }
        Ok(())
    }

    fn files<'t>(&self, worker: &Worker, input: &Data, trial: &'t Trial) -> io::Result<Files<'t>> {
        Ok(Files {
            input: input.as_file(worker.file("input"))?,
            answer: trial
                .answer
                .as_ref()
                .unwrap_or(&Data::Bytes(Vec::new()))
                .as_file(worker.file("answer"))?,
            feedback: worker.file(FEEDBACK),
            arguments: &trial.options().checker_arguments,
        })
    }

    fn detail(&self, input: &Data, trial: &Trial, pass: &Pass) -> io::Result<Detail> {
        let board = self
            .problem
            .puzzle()
            .map(|puzzle| Ok::<_, io::Error>((puzzle, puzzle.board(&input.head(64)?))))
            .transpose()?;
        let replay = || {
            board.and_then(|(puzzle, board)| {
                puzzle
                    .accepted_replay(board, &pass.output.head)
                    .or(puzzle.shortest_replay(board))
            })
        };
        Ok(Detail {
            input: input.excerpt(SHOWN_LINES)?,
            output: excerpt(
                &pass.output.head,
                pass.output.size,
                if board.is_some() { 17 } else { SHOWN_LINES },
            ),
            answer: match (board, &trial.answer) {
                (Some((puzzle, board)), _) => puzzle.answer(board),
                (None, Some(answer)) => answer.excerpt(SHOWN_LINES)?,
                (None, None) => String::new(),
            },
            evidence: pass.ruling.evidence.clone(),
            stderr: stderr_excerpt(&pass.observed.stderr),
            replay: pass.ruling.replay.clone().or_else(replay).or_else(|| {
                board.map(|(puzzle, board)| puzzle.replay("the board", board, Vec::new()))
            }),
        })
    }
}

/// The end of standard error. A sanitizer says what matters at the start of its long report.
fn stderr_excerpt(stderr: &[u8]) -> String {
    match memchr::memmem::find(stderr, b"ERROR: AddressSanitizer") {
        Some(start) => excerpt(&stderr[start..], (stderr.len() - start) as u64, SHOWN_LINES),
        None => last_lines(stderr, SHOWN_LINES),
    }
}
