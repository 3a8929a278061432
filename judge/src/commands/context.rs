//! What every command is given.

use std::env;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::console::Console;
use crate::diagnostics::Diagnostics;
use crate::error::{At, Result};
use crate::evaluate::{BuiltProblem, Needs, Task, build_problem};
use crate::exec::Cancel;
use crate::problem::Problem;
use crate::readers::Selection;
use crate::session::{Session, SessionSettings};
use crate::shape::Narrowing;
use crate::text::Data;

pub struct Context {
    pub console: Console,
    pub cancel: Cancel,
}

impl Context {
    /// Changes to the folder of `-C`.
    pub fn enter(console: Console, cancel: io::Result<Cancel>) -> Result<Context> {
        if let Some(folder) = &console.flags.directory {
            env::set_current_dir(folder).at(folder)?;
        }
        Ok(Context {
            console,
            cancel: cancel?,
        })
    }

    /// Builds a problem's own programs, for a command that runs no solution.
    pub fn build_jury(
        &self,
        problem: Arc<Problem>,
        given_answer: Option<&Path>,
    ) -> Result<(Session, BuiltProblem)> {
        let mut session = Session::new(SessionSettings::default(), &self.cancel)?;
        let needs = Needs {
            judging: true,
            reference: given_answer.is_none(),
            ..Needs::NOTHING
        };
        let task = Task::without_solutions(problem);
        let built = build_problem(&mut session, task, needs, &mut Diagnostics::default())?;
        Ok((session, built))
    }

    /// The file at `path`, or standard input for `-`.
    pub fn read(&self, path: &Path, temp: &Path) -> Result<Data> {
        if path == Path::new("-") {
            self.read_stdin(temp)
        } else {
            Data::load(path, temp).at(path)
        }
    }

    pub fn read_stdin(&self, temp: &Path) -> Result<Data> {
        Data::copy_of(InterruptibleStdin(&self.cancel), temp).at("standard input")
    }
}

/// The problem that a command's PROBLEM argument names. Faults in its other files do not matter.
pub fn named_problem(name: &Path) -> Result<Arc<Problem>> {
    let selection = Selection {
        problem: Some(name.into()),
        ..Selection::default()
    };
    let (problem, _) = selection.sole_problem(&mut Diagnostics::default())?;
    Ok(problem)
}

/// Those of `--group`, and then those of `--set`.
pub fn all_narrowings(
    problem: &Problem,
    group: Option<&str>,
    given: &[Narrowing],
) -> Result<Vec<Narrowing>> {
    let Some(name) = group else {
        return Ok(given.to_vec());
    };
    Ok([problem.bounds_of_group(name)?, given].concat())
}

/// Standard input, such that Ctrl-C ends the wait for it.
struct InterruptibleStdin<'a>(&'a Cancel);

impl Read for InterruptibleStdin<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const BETWEEN_CHECKS: Duration = Duration::from_millis(100);
        // To poll first would not do: Ctrl-C takes back what a terminal had ready, and the read then waits.
        let (sender, receiver) = mpsc::channel();
        let mut bytes = vec![0; buffer.len()];
        thread::spawn(move || {
            let length = rustix::io::read(io::stdin(), &mut bytes);
            sender.send((length, bytes))
        });
        loop {
            self.0.check()?;
            if let Ok((length, bytes)) = receiver.recv_timeout(BETWEEN_CHECKS) {
                buffer.copy_from_slice(&bytes);
                return Ok(length?);
            }
        }
    }
}
