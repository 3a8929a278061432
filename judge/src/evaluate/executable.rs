//! A program with the limits that it runs under.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::testcase::Testcase;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::exec::{Exit, Observed, Profile, Stdin, Worker, free_room, system_cap};
use crate::jury::failure;
use crate::model::{CheckResult, Size};
use crate::text::Data;

/// With less room than this, a program's own files may have failed.
const NEARLY_FULL: Size = Size::from_kib(64);

pub struct Executable {
    pub program: Arc<Program>,
    pub profile: Profile,
}

impl Executable {
    pub fn path(&self) -> &Path {
        &self.program.source.path
    }

    /// Runs it to its end on `input`, while `consume` reads as much of its output as it likes.
    pub(super) fn run<T>(
        &self,
        worker: &mut Worker,
        input: &Data,
        testcase: &Testcase,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<(T, Observed)> {
        self.provide_files(worker, testcase)?;
        let mut running =
            worker
                .solutions()?
                .run(&self.profile, testcase.arguments(), Stdin::Data(input))?;
        let consumed = consume(&mut running)?;
        let observed = running.finish()?;
        drop(running);
        Ok((consumed, self.rule_out_set_up_faults(worker, observed)?))
    }

    pub(super) fn provide_files(&self, worker: &mut Worker, testcase: &Testcase) -> io::Result<()> {
        let launcher = worker.solutions()?;
        launcher.provide(&self.program.companions())?;
        launcher.provide(&testcase.options().files)
    }

    /// Fails if the machine or the judge, and not the program, may be behind what was observed.
    pub fn rule_out_set_up_faults(
        &self,
        worker: &Worker,
        mut observed: Observed,
    ) -> Result<Observed> {
        self.program.check_unedited()?;
        if observed.exit != Exit::Code(0) {
            self.program.check_intact()?;
            if free_room(&worker.temp).is_some_and(|room| room < NEARLY_FULL) {
                return Err(Error::at(
                    &worker.temp,
                    "the disk is full, which may be why a solution failed",
                ));
            }
            if let Some(cause) = system_cap(&observed, &self.profile.limits) {
                return Err(Error::at(self.path(), cause));
            }
        }
        if !observed.stderr.is_empty() {
            observed.stderr = self.program.with_short_paths(&observed.stderr);
        }
        Ok(observed)
    }

    /// `None` if it ended well.
    pub fn failure(&self, observed: &Observed) -> Option<CheckResult> {
        failure(observed, &self.profile.limits, self.path())
    }
}
