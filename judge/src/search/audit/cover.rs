//! Chooses a few inputs that between them close every gap.

use std::cmp::Reverse;

use super::cases::in_parallel;
use super::mutant::ProvedGap;
use super::trial::{MutantProgram, Original, Trial, Tried};
use crate::error::Result;
use crate::evaluate::Testcase;
use crate::exec::Worker;
use crate::session::Session;

pub struct NewCase {
    pub input: Vec<u8>,
    /// With its answer, where the problem needs one.
    pub testcase: Testcase,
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
}

impl<'a> GapCover<'a> {
    pub fn new(original: &'a Original<'a>, solution: usize, gaps: &'a [ProvedGap]) -> GapCover<'a> {
        let mut open: Vec<GapPlace> = (0..gaps.len())
            .map(|gap| GapPlace { solution, gap })
            .collect();
        // A long input tends to catch the mutants of shorter ones too.
        open.sort_by_key(|place| Reverse(gaps[place.gap].proof.input.len()));
        GapCover {
            original,
            gaps,
            open,
        }
    }

    /// `new_cases` holds those of the solutions before, which are tried first.
    pub fn close_all(mut self, session: &mut Session, new_cases: &mut Vec<NewCase>) -> Result<()> {
        for case in new_cases.iter_mut() {
            if let Some(trial) = self.trial(session, &case.input)? {
                case.closes.extend(self.close_with(session, &trial)?);
            }
        }
        while !self.open.is_empty() {
            let own = self.open.remove(0);
            let input = self.gaps[own.gap].proof.input.clone();
            // The original has passed it before, so only chance can make it fail now.
            let Some(trial) = self.trial(session, &input)? else {
                continue;
            };
            let closes = [vec![own], self.close_with(session, &trial)?].concat();
            new_cases.push(NewCase {
                input,
                testcase: trial.testcase,
                closes,
            });
        }
        Ok(())
    }

    fn trial(&self, session: &mut Session, input: &[u8]) -> Result<Option<Trial>> {
        Ok(
            match self.original.try_carefully(session.pool.worker(), input)? {
                Tried::Passed(trial) => Some(trial),
                Tried::Failed(_) | Tried::RuledOut => None,
            },
        )
    }

    /// Takes the gaps that the trial closes from the open ones.
    fn close_with(&mut self, session: &mut Session, trial: &Trial) -> Result<Vec<GapPlace>> {
        let is_closed = |worker: &mut Worker, place: &GapPlace| {
            let mut mutant = MutantProgram::new(self.gaps[place.gap].program.clone());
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
