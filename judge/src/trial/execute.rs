//! Runs a solution on one input.

use std::ffi::OsString;
use std::io::{self, Read};

use super::Contestant;
use crate::exec::{Exit, Observed, Stdin, Worker, free_room, system_cap};
use crate::model::{Fault, Result, Size};
use crate::project::CaseOptions;
use crate::text::Data;

/// Runs a solution to its end, while `consume` reads as much of its output as it likes.
pub fn execute<T>(
    worker: &mut Worker,
    contestant: &Contestant,
    input: &Data,
    options: &CaseOptions,
    consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
) -> Result<(T, Observed)> {
    let launcher = worker.solutions()?;
    launcher.provide(&contestant.program.companions())?;
    launcher.provide(&options.files)?;
    let mut running = launcher.run(
        &contestant.profile,
        options.arguments.iter().map(OsString::from).collect(),
        Stdin::Data(input),
    )?;
    let consumed = consume(&mut running)?;
    let mut observed = running.finish()?;
    drop(running);
    contestant.check_set_up(worker, &observed)?;
    if !observed.stderr.is_empty() {
        observed.stderr = contestant.program.with_short_paths(&observed.stderr);
    }
    Ok((consumed, observed))
}

impl Contestant {
    /// Fails if the machine or the judge, and not the program, may be behind the result of a run.
    pub fn check_set_up(&self, worker: &Worker, observed: &Observed) -> Result<()> {
        self.program.check_unedited()?;
        if observed.exit == Exit::Code(0) {
            return Ok(());
        }
        self.program.check_intact()?;
        if free_room(&worker.temp).is_some_and(|room| room < Size::from_kib(64)) {
            return Err(Fault::at(
                &worker.temp,
                "the disk is full, which may be why a solution failed",
            ));
        }
        match system_cap(observed, &self.profile.limits) {
            Some(cause) => Err(Fault::at(&self.program.source.path, cause)),
            None => Ok(()),
        }
    }
}
