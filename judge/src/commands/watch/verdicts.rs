//! Remembers what each verdict rests on, to tell which solutions need judging again.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::files::{SourceSearch, files_under};
use crate::build::{Builder, Source, Stamp, digest};
use crate::cli::ReportFile;
use crate::paths::{extension, is_same_file};
use crate::problem::Problem;
use crate::readers::Plan;

#[derive(Default)]
pub struct KnownVerdicts(HashMap<SolutionId, Dependencies>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct SolutionId {
    problem: String,
    path: PathBuf,
}

struct Dependencies {
    /// A digest of its problem, the cases' files included.
    settings: String,
    files: Vec<(PathBuf, Option<Stamp>)>,
    /// Each with the sources that it found.
    searches: Vec<(SourceSearch, Vec<PathBuf>)>,
}

/// A solution whose last verdict no longer stands, or that has none.
pub struct StaleSolution {
    id: SolutionId,
    settings: String,
    /// Its own and those of its jury.
    sources: Vec<Source>,
}

impl KnownVerdicts {
    pub fn stale_solutions(&self, plan: &Plan, reports: &[ReportFile]) -> Vec<StaleSolution> {
        let mut stale: Vec<StaleSolution> = Vec::new();
        for problem in &plan.problems {
            let shared = problem_digest(problem);
            let data = data_digest(problem, reports);
            for solution in &problem.solutions {
                let source = &solution.source;
                let id = SolutionId {
                    problem: problem.id.clone(),
                    path: source.path.clone(),
                };
                let own_data = source.is_script().then_some(&data);
                let settings = digest(&(&shared, own_data, source, &solution.expectation));
                if !self.stands(&id, &settings) {
                    let sources = problem.jury_sources().chain([source]).cloned().collect();
                    stale.push(StaleSolution {
                        id,
                        settings,
                        sources,
                    });
                }
            }
        }
        stale
    }

    fn stands(&self, id: &SolutionId, settings: &str) -> bool {
        let Some(known) = self.0.get(id) else {
            return false;
        };
        let is_unchanged = |(path, stamp): &(PathBuf, Option<Stamp>)| Stamp::of(path) == *stamp;
        let finds_same =
            |(search, found): &(SourceSearch, Vec<PathBuf>)| search.sources() == *found;
        known.settings == settings
            && known.files.iter().all(is_unchanged)
            && known.searches.iter().all(finds_same)
    }

    /// For a solution whose judging began at `started`.
    pub fn record(&mut self, solution: &StaleSolution, builder: &Builder, started: SystemTime) {
        let mut paths: Vec<PathBuf> = solution.files().collect();
        let mut searches: Vec<SourceSearch> = Vec::new();
        for build in builder.builds_of(&solution.id.problem) {
            if solution
                .sources
                .iter()
                .any(|source| source.path == build.source.path)
            {
                paths.extend(build.paths_to_watch());
                for folder in build.searched_folders() {
                    let extension = extension(&build.source.path).into();
                    searches.push(SourceSearch { folder, extension });
                }
            }
        }
        // A file that changed during the run is remembered as different from what it is now.
        let stamp = |path: &Path| Stamp::of(path).filter(|stamp| stamp.changed() < started);
        let files = paths
            .into_iter()
            .map(|path| (path.clone(), stamp(&path)))
            .collect();
        let with_sources = |search: SourceSearch| {
            let mut found = search.sources();
            found.retain(|file| stamp(file).is_some());
            (search, found)
        };
        self.0.insert(
            solution.id.clone(),
            Dependencies {
                settings: solution.settings.clone(),
                files,
                searches: searches.into_iter().map(with_sources).collect(),
            },
        );
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.0
            .values()
            .flat_map(|known| &known.files)
            .map(|(path, _)| path.clone())
    }

    pub fn searches(&self) -> impl Iterator<Item = SourceSearch> {
        self.0
            .values()
            .flat_map(|known| &known.searches)
            .map(|(search, _)| search.clone())
    }
}

impl StaleSolution {
    pub fn is(&self, problem: &Problem, source: &Source) -> bool {
        self.id.problem == problem.id && self.id.path == source.path
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.sources.iter().flat_map(Source::files)
    }
}

fn problem_digest(problem: &Problem) -> String {
    let mut cases = Vec::new();
    for case in &problem.cases {
        let stamps: Vec<Option<Stamp>> = problem
            .files_of(case)
            .map(|file| Stamp::of(&file))
            .collect();
        cases.push((
            &case.name,
            stamps,
            case.options.as_ref().map(|options| options.digest()),
        ));
    }
    let jury: Vec<&Source> = problem.jury_sources().collect();
    let self_tests = problem.self_tests.tests.iter();
    let self_tests: Vec<_> = self_tests
        .flat_map(|test| test.files())
        .map(Stamp::of)
        .collect();
    digest(&(
        problem.rules_digest(),
        &problem.libraries,
        jury,
        cases,
        self_tests,
    ))
}

/// A digest of the files among the solutions that a script may read as it runs.
fn data_digest(problem: &Problem, reports: &[ReportFile]) -> String {
    let is_solution = |file: &Path| {
        problem
            .solutions
            .iter()
            .any(|solution| solution.source.path == file)
    };
    // What the judge itself writes there would start one round after another.
    let streams = ["/dev/stdout", "/dev/stderr"].map(Path::new);
    let outputs: Vec<&Path> = reports
        .iter()
        .map(|report| &*report.path)
        .chain(streams)
        .collect();
    let is_output = |file: &Path| {
        extension(file) == "log" || outputs.iter().any(|output| is_same_file(output, file))
    };
    let files = problem
        .solution_folder
        .iter()
        .flat_map(|folder| files_under(folder));
    let data = files.filter(|file| !is_solution(file) && !is_output(file));
    let stamps: Vec<_> = data.map(|file| (Stamp::of(&file), file)).collect();
    digest(&stamps)
}
