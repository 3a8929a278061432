//! Tells the solutions in a problem's folder from the modules that they use.
//!
//! A file is a module only if the language says both that a solution uses it and that it is no
//! program itself. Whatever is in doubt is judged.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::{Build, BuildRequest, Mode};
use crate::model::ModuleReport;
use crate::project::{Plan, Problem, relative};
use crate::schedule::Crew;

/// Moves the modules out of each problem's solutions, and names them in the report.
pub fn set_modules_apart(crew: &mut Crew, plan: &mut Plan) {
    let builds = survey(crew, &plan.problems);
    for (problem, builds) in plan.problems.iter_mut().zip(builds) {
        let modules = modules_among(&builds);
        for solution in std::mem::take(&mut problem.solutions) {
            let is_module = modules.contains(&solution.source.path)
                || is_in_own_library(problem, &solution.source.path);
            if is_module && !problem.named.contains(&solution.source.path) {
                problem.modules.push(solution.source.path);
            } else {
                problem.solutions.push(solution);
            }
        }
        plan.report
            .modules
            .extend(problem.modules.iter().map(|path| ModuleReport {
                problem: problem.id.clone(),
                path: relative(path, &plan.report.root),
            }));
    }
}

/// A library within the solution folder holds no solutions.
fn is_in_own_library(problem: &Problem, file: &Path) -> bool {
    let is_inner = |library: &&PathBuf| {
        problem.is_in_solution_folder(library) && problem.solution_folder.as_ref() != Some(library)
    };
    problem
        .libraries
        .iter()
        .filter(is_inner)
        .any(|library| file.starts_with(library))
}

/// For each problem that may have modules, the builds of all its files.
fn survey(crew: &mut Crew, problems: &[Problem]) -> Vec<Vec<Arc<Build>>> {
    let settings: Vec<_> = problems
        .iter()
        .map(|problem| crew.build_settings(problem))
        .collect();
    let mut requests: Vec<(usize, BuildRequest<'_>)> = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        let has_found_files = problem
            .solutions
            .iter()
            .any(|solution| !problem.named.contains(&solution.source.path));
        let programs = problem
            .solutions
            .iter()
            .map(|solution| (&solution.source, crew.mode));
        let jury = problem.jury_sources().map(|source| (source, Mode::Plain));
        let programs: Vec<_> = programs
            .chain(jury.filter(|(source, _)| problem.is_in_solution_folder(&source.path)))
            .collect();
        if !has_found_files || problem.solution_folder.is_none() || programs.len() < 2 {
            continue;
        }
        for (source, mode) in programs {
            requests.push((
                index,
                BuildRequest {
                    problem: &problem.id,
                    source,
                    settings: &settings[index],
                    mode,
                },
            ));
        }
    }
    let mut builds = vec![Vec::new(); problems.len()];
    crew.progress.begin("building", Some(requests.len() as u64));
    crew.pool.run(
        requests.into_iter(),
        |worker, (index, request)| (index, crew.builder.survey(worker, request)),
        |(index, build)| {
            crew.progress.step();
            builds[index].push(build);
            ControlFlow::Continue(())
        },
    );
    builds
}

fn modules_among(builds: &[Arc<Build>]) -> HashSet<PathBuf> {
    let doubtful: Vec<usize> = (0..builds.len())
        .filter(|&index| builds[index].is_no_program())
        .collect();
    if doubtful.is_empty() {
        return HashSet::new();
    }
    let real: Vec<PathBuf> = builds
        .iter()
        .map(|build| build.source.path.canonicalize().unwrap_or_default())
        .collect();
    // For each file, those of the doubtful ones that it uses.
    let mut used: Vec<Vec<usize>> = Vec::new();
    for (index, build) in builds.iter().enumerate() {
        let modules = build.modules();
        let is_used =
            |&other: &usize| real[other] != real[index] && uses(build, &modules, &real[other]);
        used.push(doubtful.iter().copied().filter(is_used).collect());
    }
    // Files that only use each other are reached from none of these, and so are judged.
    let used_by_any: HashSet<usize> = used.iter().flatten().copied().collect();
    let mut pending: Vec<usize> = (0..builds.len())
        .filter(|index| !used_by_any.contains(index))
        .collect();
    let mut modules = HashSet::new();
    while let Some(index) = pending.pop() {
        for &module in &used[index] {
            if modules.insert(builds[module].source.path.clone()) {
                pending.push(module);
            }
        }
    }
    modules
}

fn uses(build: &Build, modules: &[PathBuf], file: &Path) -> bool {
    // All files of a Python package belong to it, also those that this solution does without.
    let is_in_package = |module: &PathBuf| {
        module.ends_with("__init__.py")
            && module
                .parent()
                .is_some_and(|package| file.starts_with(package))
    };
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    modules
        .iter()
        .any(|module| module == file || is_in_package(module))
        || (build.misses_module(&name) && file.extension() == build.source.path.extension())
}
