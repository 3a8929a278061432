//! Looks for an input that breaks a solution: among all inputs, or among random ones. An audit does
//! so for the mutants of a solution.

mod audit;
mod background;
mod inputs;
mod prove;
mod reach;
mod reference;
mod schedule;
mod shrink;
mod stress;
mod tally;
mod tester;

use std::path::Path;

pub use audit::{Audit, AuditOptions, NewCase, audit};
pub use prove::prove;
pub use stress::{Budget, stress};

use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::evaluate::{BuiltProblem, Explain, Needs, Task, build_problem};
use crate::model::{
    Coverage, Expectation, RunResult, Runs, SearchResult, ShardInfo, SolutionResult,
};
use crate::problem::Problem;
use crate::run::derive_time_limit;
use crate::session::Session;
use crate::shape::{Narrowing, Shape};

/// A search that is over, with the problem that can turn its counterexamples into cases.
pub struct Search {
    pub problem: BuiltProblem,
    /// One for each of the problem's solutions.
    results: Vec<SearchResult>,
    coverage: Coverage,
    seed: Option<u64>,
    shard: Option<ShardInfo>,
}

/// Why a search cannot start, or has tested nothing.
#[derive(Debug, thiserror::Error)]
enum SearchError {
    #[error("`{0}` has no solution that is expected to pass; name one")]
    NoSolution(String),
    #[error(
        "nothing can tell a right answer here; give the problem a `reference` or a checker program, or use --reference"
    )]
    NoReference,
    #[error(
        "the problem does not describe its input; give it an `input` in judge.toml, or use --input"
    )]
    NoShape,
    #[error("the shape allows no input at all within these bounds")]
    EmptyShape,
    #[error("the validator rules out every input, so nothing is proved")]
    NothingProved,
    #[error("every input was ruled out, so nothing was tested")]
    NothingTested,
    #[error("the generator printed nothing; it must print the input on standard output")]
    SilentGenerator,
    #[error("no input was answered, not even a short one: {0}")]
    BrokenReference(String),
}

impl From<SearchError> for Error {
    fn from(error: SearchError) -> Error {
        Error::new(error)
    }
}

impl Search {
    /// Paths in the result are relative to `root`.
    pub fn result(&self, root: &Path) -> RunResult {
        let mut solutions: Vec<SolutionResult> = Vec::new();
        for (solution, search) in self.problem.solutions.iter().zip(&self.results) {
            solutions.push(solution.result(Runs::Search(search.clone().into()), root));
        }
        let mut problem = self.problem.result(solutions, root);
        problem.coverage = Some(self.coverage.clone());
        problem.seed = self.seed;
        RunResult {
            problems: vec![problem],
            shard: self.shard.clone(),
            ..RunResult::new(root.into())
        }
    }
}

fn narrowed_shape(problem: &Problem, narrowings: &[Narrowing]) -> Result<Shape> {
    let shape = problem.shape.as_ref().ok_or(SearchError::NoShape)?;
    shape.narrowed(narrowings).map_err(Error::new)
}

/// Builds the problem and its solutions, all of which are held to `AC`.
fn build_for_search(
    session: &mut Session,
    mut task: Task,
    needs: Needs,
    diagnostics: &mut Diagnostics,
) -> Result<BuiltProblem> {
    if task.solutions.is_empty() {
        return Err(SearchError::NoSolution(task.problem.id.clone()).into());
    }
    for solution in &mut task.solutions {
        solution.expectation = Expectation::accepted();
    }
    let needs = Needs {
        cases: false,
        ..needs
    };
    let mut built = build_problem(session, task, needs, diagnostics)?;
    built.report_build_errors(diagnostics);
    derive_time_limit(session, &mut built, Explain::Failures, diagnostics)?;
    Ok(built)
}
