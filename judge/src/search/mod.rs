//! Looks for an input that breaks a solution: among all inputs, or among random ones.

mod prove;
mod shrink;
mod stress;

pub use prove::prove;
pub use stress::{Budget, stress};

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::exec::Worker;
use crate::model::{
    Counterexample, Expectation, Fault, ProblemReport, Report, Result, SearchReport, Slowest,
    SolutionReport, Verdict, millis,
};
use crate::project::Problem;
use crate::schedule::Crew;
use crate::shape::{Narrowing, Shape};
use crate::text::{Data, excerpt};
use crate::trial::{Contestant, Judgement, Jury, Lineup, Refusal, Trial, assemble};

/// A search that is over, with the jury that can turn its counterexamples into cases.
pub struct Search {
    pub jury: Jury,
    pub problem: ProblemReport,
    pub solutions: Vec<SolutionReport>,
}

/// The solutions under test.
struct Field<'a> {
    jury: &'a Jury,
    /// For each solution, unless it did not build.
    contestants: Vec<Option<Contestant>>,
    is_broken: Vec<AtomicBool>,
    /// Why some passes were not fully checked.
    warning: OnceLock<Fault>,
}

/// What became of one input.
enum Tried {
    /// A validator or the puzzle rules it out.
    RuledOut(Fault),
    /// The reference failed on it.
    Unanswered {
        judgement: Judgement,
        is_too_slow: bool,
    },
    /// For each solution, unless it was broken already.
    Judged(Vec<Option<Judgement>>),
}

fn narrowed(problem: &Problem, narrowings: &[Narrowing]) -> Result<Shape> {
    let cause =
        "the problem does not describe its input; give it an `input` in judge.toml, or use --input";
    problem
        .shape
        .as_ref()
        .ok_or(Fault::new(cause))?
        .narrowed(narrowings)
        .map_err(Fault::new)
}

/// Builds the problem and its solutions, all of which are held to `AC`.
fn begin(
    crew: &mut Crew,
    mut problem: Problem,
    report: &mut Report,
) -> Result<(Lineup, Vec<SearchReport>)> {
    if problem.solutions.is_empty() {
        return Err(Fault::new(format!(
            "`{}` has no solution that is expected to pass; name one",
            problem.id
        )));
    }
    if problem.needs_answers() && problem.reference.is_none() {
        return Err(Fault::new(
            "nothing can tell a right answer here; give the problem a `reference` or a checker program, or use --reference",
        ));
    }
    excuse_stored_cases(&problem, report);
    problem
        .solutions
        .iter_mut()
        .for_each(|solution| solution.expectation = Expectation::accepted());
    let Some(mut lineup) = assemble(crew, vec![problem], report).pop() else {
        return Err(report.errors.pop().unwrap_or(Fault::new("interrupted")));
    };
    if !crate::run::settle_time_limit(crew, &mut lineup, report) {
        return Err(report.errors.pop().unwrap_or(Fault::new("interrupted")));
    }
    let tallies = vec![SearchReport::default(); lineup.entrants.len()];
    Ok((lineup, tallies))
}

/// A search makes its own inputs, so a package's missing cases only earn a warning.
fn excuse_stored_cases(problem: &Problem, report: &mut Report) {
    let is_about_cases =
        |error: &mut Fault| Path::new(&error.path).starts_with(&problem.case_folder);
    report
        .warnings
        .extend(report.errors.extract_if(.., is_about_cases));
}

fn end(lineup: Lineup, tallies: Vec<SearchReport>, coverage: String, seed: Option<u64>) -> Search {
    let with_tally = |(entrant, tally): (crate::trial::Entrant, SearchReport)| {
        let message = tally
            .counterexample
            .as_ref()
            .map_or(entrant.report.message.clone(), |found| {
                found.message.clone()
            });
        SolutionReport {
            search: Some(tally),
            message,
            ..entrant.report
        }
    };
    let problem = ProblemReport {
        coverage: Some(coverage),
        seed,
        ..lineup.jury.report()
    };
    Search {
        problem,
        solutions: lineup
            .entrants
            .into_iter()
            .zip(tallies)
            .map(with_tally)
            .collect(),
        jury: lineup.jury,
    }
}

fn counterexample(input: &[u8], judgement: Judgement, position: u64) -> Counterexample {
    Counterexample {
        input: String::from_utf8_lossy(input).into(),
        bytes: input.into(),
        verdict: judgement.verdict,
        message: judgement.message,
        position,
        detail: judgement.detail.map(|detail| *detail).unwrap_or_default(),
        notes: Vec::new(),
    }
}

impl<'a> Field<'a> {
    fn new(lineup: &'a Lineup) -> Field<'a> {
        let jury = &lineup.jury;
        let contestants: Vec<Option<Contestant>> = lineup
            .entrants
            .iter()
            .map(|entrant| Some(jury.contestant(entrant.program.as_ref()?, jury.problem.limits)))
            .collect();
        Field {
            jury,
            is_broken: contestants
                .iter()
                .map(|contestant| AtomicBool::new(contestant.is_none()))
                .collect(),
            contestants,
            warning: OnceLock::new(),
        }
    }

    fn is_over(&self) -> bool {
        self.is_broken
            .iter()
            .all(|is_broken| is_broken.load(Relaxed))
    }

    /// Tries `input` on the solutions that `is_chosen` picks by index.
    fn try_input(
        &self,
        worker: &mut Worker,
        input: &[u8],
        reference: Option<&Contestant>,
        is_chosen: impl Fn(usize) -> bool,
    ) -> Result<Tried> {
        let mut trial = Trial {
            input: Data::Bytes(input.into()),
            answer: None,
            options: self.jury.problem.default_options.clone(),
        };
        if let Some(cause) = self.jury.objection(&trial) {
            return Ok(Tried::RuledOut(Fault::new(cause)));
        }
        match self
            .jury
            .validate(worker, &trial)
            .and_then(|()| self.jury.answer(worker, &mut trial, reference))
        {
            Ok(()) => {}
            Err(Refusal::Invalid(fault)) => return Ok(Tried::RuledOut(fault)),
            Err(Refusal::Unanswered {
                judgement,
                is_too_slow,
            }) => {
                return Ok(Tried::Unanswered {
                    judgement,
                    is_too_slow,
                });
            }
            Err(Refusal::Fault(fault)) => {
                return Err(Fault {
                    message: format!(
                        "{}\non the input:\n{}",
                        fault.message,
                        trial.input.excerpt(8)?
                    ),
                    ..fault
                });
            }
        }
        let judge = |(index, contestant): (usize, &Option<Contestant>)| {
            contestant
                .as_ref()
                .filter(|_| is_chosen(index))
                .map(|contestant| self.judge(worker, contestant, &trial))
                .transpose()
        };
        self.contestants
            .iter()
            .enumerate()
            .map(judge)
            .collect::<Result<_>>()
            .map(Tried::Judged)
    }

    fn judge(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        trial: &Trial,
    ) -> Result<Judgement> {
        let judgement = self.jury.judge(worker, contestant, trial, false)?;
        if let Some(warning) = self.jury.notes_warning(worker, trial, &judgement)? {
            self.warning.get_or_init(|| warning);
        }
        Ok(judgement)
    }

    /// Adds what can be said once the search is over.
    fn add_remarks(&self, worker: &Worker, tallies: &mut [SearchReport], report: &mut Report) {
        report.warnings.extend(self.warning.get().cloned());
        for (tally, contestant) in tallies.iter_mut().zip(&self.contestants) {
            let (Some(found), Some(contestant)) = (&mut tally.counterexample, contestant) else {
                continue;
            };
            let options = self.jury.problem.default_options.clone();
            let trial = Trial {
                input: Data::Bytes(found.bytes.clone()),
                answer: None,
                options,
            };
            if let Some(hint) = self.jury.sandbox_hint(
                worker,
                contestant,
                &trial,
                found.verdict,
                &found.detail.stderr,
            ) {
                found.message += &format!("; {hint}");
            }
        }
    }

    fn try_on_unbroken(
        &self,
        worker: &mut Worker,
        input: &[u8],
        reference: Option<&Contestant>,
    ) -> Result<Tried> {
        self.try_input(worker, input, reference, |index| {
            !self.is_broken[index].load(Relaxed)
        })
    }

    /// Counts the input at `position` of the search. A solution's first failure is its last input.
    fn record(&self, tallies: &mut [SearchReport], input: &[u8], position: u64, tried: Tried) {
        let judgements = match tried {
            Tried::RuledOut(_) => return,
            Tried::Unanswered { judgement, .. } => vec![Some(judgement); tallies.len()],
            Tried::Judged(judgements) => judgements,
        };
        for ((tally, is_broken), judgement) in
            tallies.iter_mut().zip(&self.is_broken).zip(judgements)
        {
            let Some(judgement) = judgement.filter(|_| !is_broken.load(Relaxed)) else {
                continue;
            };
            if let Some(usage) = judgement.usage {
                tally.inputs_run += 1;
                tally.memory_kib = tally.memory_kib.max(usage.memory.kib());
                if tally
                    .slowest
                    .as_ref()
                    .is_none_or(|slowest| slowest.cpu_ms < millis(usage.cpu))
                {
                    tally.slowest = Some(Slowest {
                        input: excerpt(input, input.len() as u64, 6),
                        cpu_ms: millis(usage.cpu),
                    });
                }
            }
            if judgement.verdict != Verdict::Ac {
                tally.counterexample = Some(counterexample(input, judgement, position));
                is_broken.store(true, Relaxed);
            }
        }
    }
}
