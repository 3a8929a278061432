//! Runs a solution on one input.

use std::ffi::OsString;
use std::io::{self, Read};

use super::Contestant;
use crate::exec::{Exit, Observed, Stdin, Worker, is_disk_full};
use crate::model::{Fault, Result};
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
    if observed.exit != Exit::Code(0) && is_disk_full(&worker.temp) {
        return Err(Fault::at(
            &worker.temp,
            "the disk is full, which may be why a solution failed",
        ));
    }
    if !observed.stderr.is_empty() {
        observed.stderr = contestant.program.without_cache_paths(&observed.stderr);
    }
    Ok((consumed, observed))
}
