//! Judges the cases themselves. It makes small mistakes in a solution that passes, and for each such
//! mutant that passes too, it looks for a valid input that would have caught it.
//!
//! Which inputs a mutant is tried on follows from the seed, and not from the time that is left. So
//! once the gaps are closed, the same audit finds no more.

mod answers;
mod cases;
mod cover;
mod effort;
mod findings;
mod inputs;
mod mutant;
mod shrink;
mod solution;
mod tally;
mod trial;

use std::path::Path;
use std::time::Instant;

use self::answers::AnswerCheck;
use self::cases::prepare_cases;
pub use self::cover::NewCase;
use self::solution::{Audited, SolutionAudit, syntax_of};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{Error, Result};
use crate::evaluate::{BuiltProblem, BuiltSolution, Explain, Needs, Task, Testcase, build_problem};
use crate::model::{Expectation, Gap, RunResult, SolutionResult, UnreachedBound};
use crate::problem::{Problem, Solution, SolutionOrigin};
use crate::run::derive_time_limit;
use crate::session::Session;
use crate::shape::{BoundsReached, Narrowing, Shape};

pub struct AuditOptions<'a> {
    pub seed: u64,
    /// How many inputs each mutant that passes the cases is tried on.
    pub runs: Option<u64>,
    pub deadline: Option<Instant>,
    /// The bounds that the cases keep to, and then those that only the search does.
    pub group_bounds: &'a [Narrowing],
    pub narrowings: &'a [Narrowing],
    /// Whether to choose inputs that close the gaps.
    pub wants_new_cases: bool,
    /// Tells of a gap in a file as soon as it is proved.
    pub announce: &'a (dyn Fn(&str, &Gap) + Sync),
    /// What the paths in the result are relative to.
    pub root: &'a Path,
}

pub struct Audit {
    pub built: BuiltProblem,
    pub result: RunResult,
    pub new_cases: Vec<NewCase>,
}

#[derive(Debug, thiserror::Error)]
enum AuditError {
    #[error(
        "a gap is proved by an input, and nothing here can make one; \
        use --input or --generator, or give the problem an `input` shape or a `generator` in judge.toml"
    )]
    NoInputs,
    #[error("--set and a group's `set` narrow an `input` shape, and this problem has none")]
    NoShape,
    #[error("no mutant was tried in the time; give --for more")]
    NoTime,
    #[error(
        "no mistake could be made in the solutions, so nothing was checked; audit a longer one"
    )]
    NoMutants,
    #[error("`{0}` has no cases to audit")]
    NoCases(String),
    #[error(
        "`{0}` has no solution in C, C++, Rust, Python or Java that is expected to pass; name one"
    )]
    NoSolution(String),
    #[error("mistakes can be made only in C, C++, Rust, Python and Java, so this is left out")]
    OtherLanguage,
}

pub fn audit(
    session: &mut Session,
    mut task: Task,
    options: &AuditOptions<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Audit> {
    let shape = shape_to_search(&task.problem, options)?;
    task.solutions = auditable_solutions(&task, diagnostics)?;
    let needs = Needs {
        generator: options.group_bounds.is_empty() && options.narrowings.is_empty(),
        ..Needs::GRADING
    };
    let mut built = build_problem(session, task, needs, diagnostics)?;
    built.report_build_errors(diagnostics);
    derive_time_limit(session, &mut built, Explain::Failures, diagnostics)?;
    let cases = prepare_cases(session, &built)?;

    let mut solutions: Vec<(&BuiltSolution, SolutionResult)> = Vec::new();
    let mut new_cases: Vec<NewCase> = Vec::new();
    for (done, solution) in built.solutions.iter().enumerate() {
        let own = SolutionAudit {
            built: &built,
            solution,
            index: solutions.len(),
            cases: &cases,
            shape: shape.as_ref(),
            options,
            deadline: share_of_time(options.deadline, built.solutions.len() - done),
        };
        match own.run(session, &mut new_cases) {
            Ok(Audited { result, warnings }) => {
                solutions.push((solution, result));
                diagnostics.warn_all(warnings);
            }
            Err(_) if session.cancel.is_requested() => break,
            Err(error) => diagnostics.error(error.or_at(solution.path())),
        }
    }
    if session.cancel.is_requested() {
        new_cases.clear();
    }
    let answers = AnswerCheck {
        built: &built,
        solutions: &solutions,
    };
    let new_cases = answers.trusted(session.pool.worker(), new_cases, diagnostics)?;
    let solutions: Vec<SolutionResult> = solutions.into_iter().map(|(_, result)| result).collect();
    if let Some(cause) = why_nothing_was_checked(&solutions)
        && !session.cancel.is_requested()
    {
        diagnostics.error(Error::new(cause));
    }

    let mut problem = built.result(solutions, options.root);
    problem.seed = Some(options.seed);
    problem.unreached = Some(unreached_bounds(&built.problem, &cases, options)?);
    let result = RunResult {
        problems: vec![problem],
        ..RunResult::new(options.root.into())
    };
    Ok(Audit {
        built,
        result,
        new_cases,
    })
}

fn why_nothing_was_checked(solutions: &[SolutionResult]) -> Option<AuditError> {
    let audits = || solutions.iter().filter_map(|own| own.audit.as_deref());
    if audits().next().is_none() || audits().any(|audit| audit.mutants_run() > 0) {
        None
    } else if audits().any(|audit| audit.untried > 0) {
        Some(AuditError::NoTime)
    } else {
        Some(AuditError::NoMutants)
    }
}

/// `None` if there is only a generator.
fn shape_to_search(problem: &Problem, options: &AuditOptions<'_>) -> Result<Option<Shape>> {
    let narrowings = [options.group_bounds, options.narrowings].concat();
    let shape = match &problem.shape {
        Some(shape) => Some(shape.narrowed(&narrowings).map_err(Error::new)?),
        None if problem.generator.is_some() && narrowings.is_empty() => None,
        None if problem.generator.is_some() => return Err(Error::new(AuditError::NoShape)),
        None => return Err(Error::new(AuditError::NoInputs)),
    };
    if problem.cases.is_empty() {
        return Err(Error::new(AuditError::NoCases(problem.id.clone())));
    }
    Ok(shape)
}

/// All of them are held to `AC`. Where there is no other solution, the reference will do.
fn auditable_solutions(task: &Task, diagnostics: &mut Diagnostics) -> Result<Vec<Solution>> {
    let mut solutions: Vec<Solution> = Vec::new();
    for solution in &task.solutions {
        let path = &solution.source.path;
        match (syntax_of(&solution.source), solution.origin) {
            (Some(_), _) => solutions.push(Solution {
                expectation: Expectation::accepted(),
                ..solution.clone()
            }),
            (None, SolutionOrigin::Named) => {
                return Err(Error::at(path, AuditError::OtherLanguage));
            }
            (None, _) => diagnostics.warn(Diagnostic::at(path, AuditError::OtherLanguage)),
        }
    }
    if solutions.is_empty() {
        let reference = task.problem.reference.clone();
        let Some(reference) = reference.filter(|source| syntax_of(source).is_some()) else {
            return Err(Error::new(AuditError::NoSolution(task.problem.id.clone())));
        };
        solutions.push(Solution::named(reference));
    }
    Ok(solutions)
}

/// The deadline of the first of `solutions`.
fn share_of_time(deadline: Option<Instant>, solutions: usize) -> Option<Instant> {
    let now = Instant::now();
    Some(now + deadline?.saturating_duration_since(now) / solutions as u32)
}

fn unreached_bounds(
    problem: &Problem,
    cases: &[Testcase],
    options: &AuditOptions<'_>,
) -> Result<Vec<UnreachedBound>> {
    let Some(shape) = &problem.shape else {
        return Ok(Vec::new());
    };
    let shape = shape.narrowed(options.group_bounds).map_err(Error::new)?;
    let mut reached = BoundsReached::new(&shape);
    for case in cases {
        reached.add(&case.input.head(u64::MAX)?);
    }
    Ok(reached.unreached())
}
