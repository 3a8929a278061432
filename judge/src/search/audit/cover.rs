//! Chooses a few inputs that between them close every gap.

use std::cmp::Reverse;
use std::time::Instant;

use super::cases::in_parallel;
use super::mutant::ProvedGap;
use super::trial::{MutantProgram, Original, Trial};
use crate::error::Result;
use crate::evaluate::Testcase;
use crate::exec::Worker;
use crate::session::Session;

pub struct NewCase {
    pub input: Vec<u8>,
    /// With its answer, where the problem needs one.
    pub testcase: Testcase,
    /// The place of the solution whose output the answer is, if nothing else gave one.
    pub answered_by: Option<usize>,
    pub closes: Vec<GapPlace>,
}

/// The places of a solution among the problem's, and of a gap among that solution's.
#[derive(Clone, Copy)]
pub struct GapPlace {
    pub solution: usize,
    pub gap: usize,
}

pub struct GapCover<'a> {
    original: &'a Original<'a>,
    gaps: &'a [ProvedGap],
    /// The gaps that no new case closes yet.
    open: Vec<GapPlace>,
    /// After it no mutant runs, so each gap gets its own input.
    deadline: Option<Instant>,
}

impl<'a> GapCover<'a> {
    pub fn new(
        original: &'a Original<'a>,
        solution: usize,
        gaps: &'a [ProvedGap],
        deadline: Option<Instant>,
    ) -> GapCover<'a> {
        let mut open: Vec<GapPlace> = (0..gaps.len())
            .map(|gap| GapPlace { solution, gap })
            .collect();
        // A long input tends to catch the mutants of shorter ones too.
        open.sort_by_key(|place| Reverse(gaps[place.gap].proof.input.len()));
        GapCover {
            original,
            gaps,
            open,
            deadline,
        }
    }

    /// `new_cases` holds those of the solutions before, which are tried first.
    pub fn close_all(mut self, session: &mut Session, new_cases: &mut Vec<NewCase>) -> Result<()> {
        for case in new_cases.iter_mut() {
            if let Some(trial) = self
                .original
                .try_carefully(session.pool.worker(), &case.input)?
            {
                case.closes
                    .extend(self.close_with(session, &case.input, &trial)?);
            }
        }
        while let Some(&first) = self.open.first() {
            let input = self.gaps[first.gap].proof.input.clone();
            // The original has passed it before, so only chance can make it fail now.
            let Some(trial) = self.original.try_carefully(session.pool.worker(), &input)? else {
                self.open.remove(0);
                continue;
            };
            new_cases.push(NewCase {
                closes: self.close_with(session, &input, &trial)?,
                answered_by: trial.has_own_answer.then_some(first.solution),
                input,
                testcase: trial.testcase,
            });
        }
        Ok(())
    }

    /// Takes the gaps that the trial of `input` closes from the open ones.
    fn close_with(
        &mut self,
        session: &mut Session,
        input: &[u8],
        trial: &Trial,
    ) -> Result<Vec<GapPlace>> {
        let is_closed = |worker: &mut Worker, place: &GapPlace| {
            let gap = &self.gaps[place.gap];
            if gap.proof.input == input {
                return Ok((*place, true));
            }
            if self
                .deadline
                .is_some_and(|deadline| Instant::now() > deadline)
            {
                return Ok((*place, false));
            }
            let mut mutant = MutantProgram::new(gap.program.clone());
            let failure = mutant.sure_failure(worker, self.original.built, trial);
            Ok((*place, failure?.is_some()))
        };
        let results = in_parallel(session, "choosing new cases", &self.open, is_closed)?;
        let with = |wanted: bool| {
            let alike = results.iter().filter(|(_, is_closed)| *is_closed == wanted);
            alike.map(|(place, _)| *place).collect()
        };
        self.open = with(false);
        Ok(with(true))
    }
}
