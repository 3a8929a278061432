//! Builds a problem, and takes one solution on one input to one verdict. Every command judges
//! through here.

mod building;
mod c_hints;
mod debugging;
mod executable;
mod file_hints;
mod generated;
mod hints;
mod interactive;
mod judge;
mod modules;
mod needs;
mod outputs;
mod prepare;
mod scoring;
mod self_test;
mod testcase;
mod warm;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use building::{build_problem, build_problems};
pub use executable::{Executable, Ran};
pub use judge::Explain;
pub use modules::find_modules;
pub use needs::Needs;
pub use self_test::{SelfTestResult, Undecided};
pub use testcase::{Checking, Testcase, TestcaseError};
pub use warm::{Confirm, WarmStarts};

use self::generated::BuiltGeneration;
use crate::build::{BuildError, Program};
use crate::diagnostics::Diagnostics;
use crate::jury::JuryProgram;
use crate::model::{Limits, ProblemResult, Runs, SolutionResult, TimeLimitSource};
use crate::paths::relative;
use crate::problem::{Problem, Solution};

/// A problem, and the solutions to judge on it.
#[derive(Clone)]
pub struct Task {
    pub problem: Arc<Problem>,
    pub solutions: Vec<Solution>,
    /// Files of the solution folder that are not judged, since solutions use them.
    pub modules: Vec<PathBuf>,
    /// Files that solutions use, and that are judged all the same.
    pub imported: Vec<PathBuf>,
}

/// A task with all its programs built.
pub struct BuiltProblem {
    pub problem: Arc<Problem>,
    pub solutions: Vec<BuiltSolution>,
    /// The solutions that the time limit is derived from, if it is.
    pub timed_solutions: Vec<BuiltSolution>,
    /// The problem's own, with a derived time limit once that is known.
    pub limits: Limits,
    pub time_limit_source: Option<TimeLimitSource>,
    pub reference: Option<Executable>,
    pub generator: Option<Executable>,
    pub warm_starts: WarmStarts,
    /// Under `--debug`, the solutions as they are built without it.
    ordinary_builds: Vec<Arc<Program>>,
    checkers: Vec<JuryProgram>,
    interactor: Option<JuryProgram>,
    grader: Option<Executable>,
    /// In step with the problem's; `None` for one that cannot be run here.
    validators: Vec<Option<JuryProgram>>,
    generation: BuiltGeneration,
    modules: Vec<PathBuf>,
    imported: Vec<PathBuf>,
}

pub struct BuiltSolution {
    pub solution: Solution,
    pub program: Result<Arc<Program>, BuildError>,
    /// What the compiler said, though it made a program.
    pub warnings: String,
}

impl Task {
    pub fn without_solutions(problem: Arc<Problem>) -> Task {
        Task {
            problem,
            solutions: Vec::new(),
            modules: Vec::new(),
            imported: Vec::new(),
        }
    }
}

impl BuiltProblem {
    /// Makes a solution ready to run under `limits`.
    pub fn executable(&self, program: &Arc<Program>, limits: Limits) -> Executable {
        let profile = program.untrusted(limits, self.problem.may_write_files);
        Executable {
            files: self.problem.run_files.clone(),
            ..Executable::new(program.clone(), profile)
        }
    }

    /// The same for the reference, which is often written in a hurry and for the standard streams.
    pub fn reference_executable(&self, program: &Arc<Program>, limits: Limits) -> Executable {
        Executable {
            chooses_streams: true,
            ..self.executable(program, limits)
        }
    }

    /// Whether nothing but solutions runs, so that one run may follow another at once.
    pub fn may_queue_runs(&self) -> bool {
        !self.has_jury_programs() && self.validators.is_empty() && self.reference.is_none()
    }

    /// Names the solutions that were not built for another reason than a compile error.
    pub fn report_build_errors(&self, diagnostics: &mut Diagnostics) {
        for built in &self.solutions {
            match &built.program {
                Ok(_) | Err(BuildError::Rejected(_)) => {}
                Err(error) => diagnostics.error(error.clone().at(built.path())),
            }
        }
    }

    /// Paths in the result are relative to `root`.
    pub fn result(&self, solutions: Vec<SolutionResult>, root: &Path) -> ProblemResult {
        ProblemResult {
            id: self.problem.id.clone(),
            title: self.problem.title.clone(),
            time_limit: self.limits.time,
            memory_limit: self.limits.memory,
            time_limit_source: self.time_limit_source.clone(),
            coverage: None,
            seed: None,
            unreached: None,
            solutions,
            modules: self
                .modules
                .iter()
                .map(|path| relative(path, root))
                .collect(),
        }
    }
}

impl BuiltSolution {
    pub fn path(&self) -> &Path {
        &self.solution.source.path
    }

    pub fn compile_errors(&self) -> Option<&str> {
        match &self.program {
            Err(BuildError::Rejected(errors)) => Some(errors),
            _ => None,
        }
    }

    pub fn result(&self, runs: Runs, root: &Path) -> SolutionResult {
        SolutionResult {
            name: relative(self.path(), root),
            expectation: self.solution.expectation.clone(),
            runs_all_cases: false,
            has_every_case: true,
            command: String::new(),
            compile_errors: self.compile_errors().map(String::from),
            compile_warnings: self.warnings.clone(),
            runs,
            score: None,
            audit: None,
        }
    }
}
