//! Builds everything that some problems need, all in parallel.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Contestant, Jury};
use crate::build::{BuildRequest, Mode, Program, Unbuilt};
use crate::check::Official;
use crate::model::{Fault, Limits, ProblemReport, Report, Result, SolutionReport, Verdict, millis};
use crate::project::{Helper, Problem, Solution, Source, Timing, relative};
use crate::schedule::Crew;

const REFERENCE_TIME_FACTOR: u32 = 10;

pub struct Lineup {
    pub jury: Jury,
    pub entrants: Vec<Entrant>,
    /// The submissions that a package's time limit is derived from.
    pub pacers: Vec<Entrant>,
}

pub struct Entrant {
    /// `None` if it did not build; the report says why.
    pub program: Option<Arc<Program>>,
    pub report: SolutionReport,
}

type Built = HashMap<(PathBuf, Mode), Result<Arc<Program>, Unbuilt>>;

struct Builds<'a> {
    built: Built,
    problem: &'a Problem,
}

fn pacers(problem: &Problem) -> &[Solution] {
    match problem.package.as_ref().map(|rules| &rules.timing) {
        Some(Timing::Derived { solutions, .. }) => solutions,
        _ => &[],
    }
}

/// A problem whose own programs do not build is left out, with an error in `report`.
pub fn assemble(crew: &mut Crew, problems: Vec<Problem>, report: &mut Report) -> Vec<Lineup> {
    let mut wanted: Vec<(usize, &Source, Mode)> = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        let plain = problem
            .jury_sources()
            .chain(pacers(problem).iter().map(|pacer| &pacer.source))
            .map(|source| (source, Mode::Plain));
        let start = wanted.len();
        for (source, mode) in plain.chain(
            problem
                .solutions
                .iter()
                .map(|solution| (&solution.source, crew.mode)),
        ) {
            if !wanted[start..]
                .iter()
                .any(|known| known.1.path == source.path && known.2 == mode)
            {
                wanted.push((index, source, mode));
            }
        }
    }
    let mut builds: Vec<Built> = vec![Built::new(); problems.len()];
    let settings: Vec<_> = problems
        .iter()
        .map(|problem| crew.build_settings(problem))
        .collect();
    if problems.iter().any(|problem| !problem.solutions.is_empty()) {
        // It gets ready while the builds are looked up. If it cannot start, the first run says why.
        let _ = crew.pool.worker().solutions();
    }
    crew.progress.begin("building", Some(wanted.len() as u64));
    crew.pool.run(
        wanted.into_iter(),
        |worker, (index, source, mode)| {
            let request = BuildRequest {
                problem: &problems[index].id,
                source,
                settings: &settings[index],
                mode,
            };
            (
                index,
                (source.path.clone(), mode),
                crew.builder.build(worker, request).program.clone(),
            )
        },
        |(index, key, built)| {
            crew.progress.step();
            builds[index].insert(key, built);
            ControlFlow::Continue(())
        },
    );
    if crew.cancel.is_requested() {
        return Vec::new();
    }
    let mut lineups: Vec<Lineup> = Vec::new();
    for (problem, builds) in problems.into_iter().zip(builds) {
        match line_up(crew, problem, builds, report) {
            Ok(lineup) => lineups.push(lineup),
            Err(fault) => report.errors.push(fault),
        }
    }
    lineups
}

fn line_up(crew: &Crew, problem: Problem, built: Built, report: &mut Report) -> Result<Lineup> {
    let builds = Builds {
        built,
        problem: &problem,
    };
    let official = |helper: &Helper, limits: Limits| {
        Ok::<Official, Fault>(Official::new(
            builds.needed(&helper.source)?,
            helper.protocol,
            limits,
        ))
    };
    let limits = problem.jury_limits;
    // An interactor has to outlast the solution that it waits for.
    let patient = Limits {
        time: limits.time.max(problem.limits.wall() * 2),
        ..limits
    };
    let validator = |helper: &Helper| {
        builds
            .is_runnable(&helper.source, Mode::Plain, report)
            .then(|| official(helper, limits))
            .transpose()
    };
    let validators = problem
        .validators
        .iter()
        .map(validator)
        .collect::<Result<_>>()?;
    let checkers = problem
        .checker_programs()
        .iter()
        .map(|helper| official(helper, limits))
        .collect::<Result<_>>()?;
    let interactor = problem
        .interactor
        .as_ref()
        .map(|helper| official(helper, patient))
        .transpose()?;
    let reference = problem
        .reference
        .as_ref()
        .map(|source| builds.needed(source))
        .transpose()?;
    let generator = problem
        .generator
        .as_ref()
        .map(|source| builds.needed(source))
        .transpose()?;
    let entrants = builds.entrants(&problem.solutions, crew.mode, report);
    let pacers = builds.entrants(pacers(&problem), Mode::Plain, &mut Report::default());

    let generator = generator.map(|program| Contestant {
        profile: program.trusted(limits),
        program,
    });
    let limits = Limits {
        time: problem.limits.time * REFERENCE_TIME_FACTOR,
        memory: problem.limits.memory.max(limits.memory),
        ..problem.limits
    };
    let mut jury = Jury {
        problem,
        checkers,
        interactor,
        validators,
        reference: None,
        generator,
    };
    jury.reference = reference.map(|program| jury.contestant(&program, limits));
    Ok(Lineup {
        jury,
        entrants,
        pacers,
    })
}

impl Builds<'_> {
    fn get(&self, source: &Source, mode: Mode) -> Result<Arc<Program>, Unbuilt> {
        let built = self.built.get(&(source.path.clone(), mode)).cloned();
        built.unwrap_or_else(|| Err(Fault::new("this was not built").into()))
    }

    fn needed(&self, source: &Source) -> Result<Arc<Program>> {
        self.get(source, Mode::Plain)
            .map_err(|unbuilt| unbuilt.into_fault(&source.path))
    }

    /// A package's own programs are skipped where their language is not installed.
    fn is_runnable(&self, source: &Source, mode: Mode, report: &mut Report) -> bool {
        let is_in_package =
            self.problem.package.as_ref().is_some_and(|rules| {
                source.bundle.is_some() && source.path.starts_with(&rules.folder)
            });
        let cause = match self.get(source, mode) {
            Err(Unbuilt::Missing(tool)) => format!("`{tool}` is not installed"),
            // Such as a version manager's script for a version that is not there.
            Err(Unbuilt::Unusable { tool, .. })
                if source
                    .language
                    .as_ref()
                    .is_some_and(|language| language.is_interpreted()) =>
            {
                format!("`{tool}` does not work here")
            }
            _ => return true,
        };
        if is_in_package {
            report.skipped.push(Fault::at(&source.path, cause));
        }
        !is_in_package
    }

    fn entrants(&self, solutions: &[Solution], mode: Mode, report: &mut Report) -> Vec<Entrant> {
        let mut entrants: Vec<Entrant> = Vec::new();
        for Solution {
            source,
            expectation,
        } in solutions
        {
            if !self.is_runnable(source, mode, report) {
                continue;
            }
            let mut own = SolutionReport::new(
                &self.problem.id,
                &relative(&source.path, &report.root),
                expectation.clone(),
            );
            let program = self.get(source, mode).map_err(|unbuilt| match unbuilt {
                Unbuilt::Rejected(errors) => (own.verdict, own.message) = (Verdict::Ce, errors),
                other => report.errors.push(other.into_fault(&source.path)),
            });
            entrants.push(Entrant {
                program: program.ok(),
                report: own,
            });
        }
        entrants
    }
}

impl Jury {
    pub fn report(&self) -> ProblemReport {
        let Problem {
            id,
            title,
            limits,
            package,
            ..
        } = &self.problem;
        let source = |timing: &Timing| {
            if let Timing::Given(place) = timing {
                Some(place.clone())
            } else {
                None
            }
        };
        ProblemReport {
            id: id.clone(),
            title: title.clone(),
            time_limit_ms: millis(limits.time),
            memory_limit_kib: limits.memory.kib(),
            time_limit_source: package.as_ref().and_then(|rules| source(&rules.timing)),
            ..ProblemReport::default()
        }
    }
}
