//! Builds everything that some tasks need, all in parallel.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::executable::Executable;
use super::generated::{BuiltGeneration, BuiltGenerator};
use super::needs::Needs;
use super::{BuiltProblem, BuiltSolution, Task, WarmStarts};
use crate::build::{Build, BuildError, BuildRequest, BuildSettings, Mode, Program, Source, Store};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::Result;
use crate::jury::JuryProgram;
use crate::model::{Limits, TimeLimitSource};
use crate::problem::{Generation, JurySource, Problem, Solution, SolutionOrigin, TimeLimitOrigin};
use crate::session::Session;

const REFERENCE_TIME_FACTOR: u32 = 10;

/// A problem whose own programs do not build is left out, with an error in `diagnostics`.
pub fn build_problems(
    session: &mut Session,
    tasks: Vec<Task>,
    needs: Needs,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<BuiltProblem>> {
    build_in_parallel(session, &tasks, needs)?;
    let mut built: Vec<BuiltProblem> = Vec::new();
    for task in tasks {
        match collect(session, task, needs, diagnostics) {
            Ok(problem) => built.push(problem),
            Err(error) => diagnostics.error(error),
        }
    }
    Ok(built)
}

pub fn build_problem(
    session: &mut Session,
    task: Task,
    needs: Needs,
    diagnostics: &mut Diagnostics,
) -> Result<BuiltProblem> {
    build_in_parallel(session, std::slice::from_ref(&task), needs)?;
    collect(session, task, needs, diagnostics)
}

/// The builder remembers each result, for `collect`.
fn build_in_parallel(session: &mut Session, tasks: &[Task], needs: Needs) -> Result<()> {
    if tasks.iter().any(|task| !task.solutions.is_empty()) {
        // It gets ready while the builds are looked up. If it cannot start, the first run says why.
        let _ = session.pool.worker().solutions();
    }
    let settings: Vec<BuildSettings> = tasks
        .iter()
        .map(|task| session.build_settings(&task.problem))
        .collect();
    let mut requests: Vec<BuildRequest<'_>> = Vec::new();
    for (task, settings) in tasks.iter().zip(&settings) {
        let own = needs
            .sources(&task.problem)
            .into_iter()
            .map(|source| (source, Mode::Plain));
        let solutions = task
            .solutions
            .iter()
            .map(|solution| (&solution.source, session.mode));
        let mut seen = HashSet::new();
        let ordinary = needs
            .ordinary_builds(task, session.mode)
            .map(|source| (source, Mode::Plain));
        for (source, mode) in own.chain(solutions).chain(ordinary) {
            if seen.insert((&source.path, mode)) {
                requests.push(BuildRequest {
                    problem: &task.problem.id,
                    source,
                    settings,
                    mode,
                });
            }
        }
    }
    session
        .progress
        .begin("building", Some(requests.len() as u64));
    session.pool.run(
        requests.into_iter(),
        |worker, request| session.builder.build(worker, request),
        |_| {
            session.progress.step();
            ControlFlow::Continue(())
        },
    );
    session.check_not_interrupted()
}

fn collect(
    session: &mut Session,
    task: Task,
    needs: Needs,
    diagnostics: &mut Diagnostics,
) -> Result<BuiltProblem> {
    let problem = &task.problem;
    let (mode, start) = (session.mode, session.start);
    let mut programs = Programs {
        settings: session.build_settings(problem),
        session,
        problem,
        diagnostics,
    };
    let mut built = BuiltProblem {
        problem: problem.clone(),
        solutions: programs.solutions(&task.solutions, mode),
        timed_solutions: programs.timed_solutions(needs.timed_solutions(problem)),
        limits: problem.limits,
        time_limit_source: match &problem.time_limit_origin {
            TimeLimitOrigin::Stated(place) => Some(TimeLimitSource::Stated(place.clone())),
            _ => None,
        },
        reference: None,
        generator: None,
        warm_starts: WarmStarts::new(start),
        ordinary_builds: needs
            .ordinary_builds(&task, mode)
            .filter_map(|source| programs.get(source, Mode::Plain).ok())
            .collect(),
        checkers: Vec::new(),
        interactor: None,
        grader: None,
        validators: Vec::new(),
        generation: BuiltGeneration::default(),
        modules: task.modules,
        imported: task.imported,
    };
    if needs.judging {
        programs.add_judging_programs(&mut built)?;
    }
    if let Some(source) = needs.reference(problem) {
        built.reference = Some(
            built.reference_executable(&programs.required(source)?, reference_limits(problem)),
        );
    }
    if let Some(source) = problem.generator.as_ref().filter(|_| needs.generator) {
        built.generator = Some(programs.generator(source)?);
    }
    if let Some(generation) = problem.generation.as_ref().filter(|_| needs.cases) {
        built.generation = programs.generation(generation, &built, needs)?;
    }
    Ok(built)
}

fn reference_limits(problem: &Problem) -> Limits {
    Limits {
        time: problem.limits.time * REFERENCE_TIME_FACTOR,
        memory: problem.limits.memory.max(problem.jury_limits.memory),
        ..problem.limits
    }
}

/// Hands out the built programs of one problem.
struct Programs<'a> {
    session: &'a mut Session,
    problem: &'a Problem,
    settings: BuildSettings,
    diagnostics: &'a mut Diagnostics,
}

impl Programs<'_> {
    fn build(&mut self, source: &Source, mode: Mode) -> Arc<Build> {
        let request = BuildRequest {
            problem: &self.problem.id,
            source,
            settings: &self.settings,
            mode,
        };
        self.session
            .builder
            .build(self.session.pool.worker(), request)
    }

    fn get(&mut self, source: &Source, mode: Mode) -> Result<Arc<Program>, BuildError> {
        self.build(source, mode).program.clone()
    }

    fn solution(&mut self, solution: &Solution, mode: Mode) -> BuiltSolution {
        let build = self.build(&solution.source, mode);
        BuiltSolution {
            solution: solution.clone(),
            program: build.program.clone(),
            warnings: build.warnings(),
        }
    }

    fn required(&mut self, source: &Source) -> Result<Arc<Program>> {
        self.get(source, Mode::Plain)
            .map_err(|error| error.at(&source.path))
    }

    /// Names the program as skipped if its language is not installed, and says whether it did.
    fn skip_if_unavailable(&mut self, source: &Source, mode: Mode) -> bool {
        let is_script = source
            .language
            .as_ref()
            .is_some_and(|language| language.is_interpreted());
        let cause = match self.get(source, mode) {
            Err(BuildError::Missing(tool)) => format!("`{tool}` is not installed"),
            // Such as a version manager's script for a version that is not there.
            Err(BuildError::Unusable { tool, .. }) if is_script => {
                format!("`{tool}` does not work here")
            }
            _ => return false,
        };
        self.diagnostics.skip(Diagnostic::at(&source.path, cause));
        true
    }

    fn solutions(&mut self, solutions: &[Solution], mode: Mode) -> Vec<BuiltSolution> {
        let mut built: Vec<BuiltSolution> = Vec::new();
        for solution in solutions {
            if solution.origin == SolutionOrigin::Jury
                && self.skip_if_unavailable(&solution.source, mode)
            {
                continue;
            }
            built.push(self.solution(solution, mode));
        }
        built
    }

    /// Nobody asked for these, so those that do not build are not named.
    fn timed_solutions(&mut self, solutions: &[Solution]) -> Vec<BuiltSolution> {
        let build = |solution: &Solution| self.solution(solution, Mode::Plain);
        solutions.iter().map(build).collect()
    }

    fn add_judging_programs(&mut self, built: &mut BuiltProblem) -> Result<()> {
        let problem = self.problem;
        let limits = problem.jury_limits;
        for validator in &problem.validators {
            if validator.is_optional && self.skip_if_unavailable(&validator.source, Mode::Plain) {
                built.validators.push(None);
            } else {
                built
                    .validators
                    .push(Some(self.jury_program(validator, limits)?));
            }
        }
        for checker in problem.checker_programs() {
            built.checkers.push(self.jury_program(checker, limits)?);
        }
        if let Some(interactor) = &problem.interactor {
            // It has to outlast the solution that it waits for.
            let time = limits.time.max(problem.limits.wall() * 2);
            built.interactor = Some(self.jury_program(interactor, Limits { time, ..limits })?);
        }
        if let Some(source) = &problem.grader {
            let program = self.required(source)?;
            built.grader = Some(Executable::new(program.clone(), program.trusted(limits)));
        }
        Ok(())
    }

    fn generator(&mut self, source: &Source) -> Result<Executable> {
        let program = self.required(source)?;
        let profile = program.trusted(self.problem.jury_limits);
        Ok(Executable::new(program, profile))
    }

    fn generation(
        &mut self,
        generation: &Generation,
        built: &BuiltProblem,
        needs: Needs,
    ) -> Result<BuiltGeneration> {
        let mut generators: Vec<Option<BuiltGenerator>> = Vec::new();
        for source in needs.case_generators(self.problem) {
            generators.push(
                source
                    .map(|source| self.case_generator(source))
                    .transpose()?,
            );
        }
        Ok(BuiltGeneration {
            generators,
            inputs: vec![OnceLock::new(); generation.commands.len()],
            answers: self.answer_store(built)?,
        })
    }

    fn case_generator(&mut self, source: &Source) -> Result<BuiltGenerator> {
        let executable = self.generator(source)?;
        let store = self.session.builder.store(&[&executable.program])?;
        Ok(BuiltGenerator { executable, store })
    }

    /// None for a reference that runs where it lies, since it may read any file beside it.
    fn answer_store(&self, built: &BuiltProblem) -> Result<Option<Store>> {
        let reference = built.reference.as_ref().map(|own| &*own.program);
        let Some(reference) = reference.filter(|own| own.source.staged.is_some()) else {
            return Ok(None);
        };
        let mut makers = vec![reference];
        makers.extend(built.interactor.as_ref().map(|own| &*own.program));
        self.session.builder.store(&makers).map(Some)
    }

    fn jury_program(&mut self, jury: &JurySource, limits: Limits) -> Result<JuryProgram> {
        Ok(JuryProgram::new(
            self.required(&jury.source)?,
            jury.protocol,
            limits,
        ))
    }
}
