//! Reads a contest package in the ICPC format, in its legacy and current versions and mixtures of
//! the two.
//!
//! Every part that decides verdicts is honoured, or named in a warning or a refusal.

mod checktestdata;
mod constants;
mod data;
mod domjudge;
mod files;
mod generated;
mod languages;
mod metadata;
mod options;
mod programs;
mod python;
mod restrictions;
mod rules;
mod scoring;
mod self_tests;
mod spelling;
mod submissions;
mod unread;
mod validators;
mod warnings;
pub(super) mod yaml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::constants::Constants;
use self::domjudge::Ini;
pub(super) use self::languages::contest_languages;
use self::scoring::ScoringKeys;
use self::yaml::Document;
use super::request::{OwnCases, PackageFormat, Request};
use crate::build::{Language, Languages, Source};
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::paths::file_name;
use crate::problem::{Checker, Problem, Solution, TimeLimitOrigin};

pub struct Icpc;

impl PackageFormat for Icpc {
    fn marker(&self) -> &'static str {
        "problem.yaml"
    }

    fn recognises(&self, folder: &Path) -> bool {
        files::is_package(folder)
    }

    fn folder_of_solution(&self, path: &Path) -> Option<PathBuf> {
        files::package_of_submission(path).map(PathBuf::from)
    }

    fn read(
        &self,
        folder: &Path,
        request: &Request<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Problem> {
        let package = IcpcPackage::open(folder, request.languages)?;
        let mut own_diagnostics = Diagnostics::default();
        let mut case_errors: Vec<Error> = Vec::new();
        let problem = package.read_problem(request, &mut own_diagnostics, &mut case_errors);

        // These are kept even if the package is refused, since they may explain why.
        diagnostics.append(own_diagnostics.map_warnings(warnings::condensed));
        for error in case_errors {
            match request.own_cases {
                OwnCases::Judged => diagnostics.error(error),
                OwnCases::Unused => diagnostics.warn(error),
                OwnCases::Replaced => {}
            }
        }
        problem
    }
}

struct IcpcPackage {
    folder: PathBuf,
    metadata: Document,
    is_legacy: bool,
    languages: Languages,
    /// Python as it runs outside packages; `languages` may have PyPy in its place.
    cpython: Option<Arc<Language>>,
    constants: Constants,
}

impl IcpcPackage {
    fn open(folder: &Path, languages: &Languages) -> Result<IcpcPackage> {
        let metadata = Document::read(&folder.join("problem.yaml"))?;
        Ok(IcpcPackage {
            folder: folder.into(),
            is_legacy: metadata::is_legacy(&metadata)?,
            languages: contest_languages(languages),
            cpython: languages.named("python").cloned(),
            constants: Constants::read(&metadata.top().get("constants"))?,
            metadata,
        })
    }

    /// `case_errors` gets the incomplete and missing cases, which not every command minds.
    fn read_problem(
        &self,
        request: &Request<'_>,
        diagnostics: &mut Diagnostics,
        case_errors: &mut Vec<Error>,
    ) -> Result<Problem> {
        let problem_type = self.problem_type()?;
        let ini = Ini::read(&self.folder)?;
        ini.warn_of_unread_keys(diagnostics);
        self.warn_of_unread_keys(diagnostics)?;
        self.warn_of_unread_parts(diagnostics)?;

        let mut problem = self.empty_problem()?;
        self.set_limits(&mut problem, problem_type)?;

        self.set_output_validators(&mut problem, problem_type, diagnostics)?;
        ini.check_special_programs(&problem, diagnostics)?;
        problem.validators = self.input_validators(diagnostics)?;

        self.find_cases(&mut problem, diagnostics, case_errors)?;
        case_errors.extend(self.missing_cases_error(&problem, diagnostics));
        let keys = self.set_scoring(&mut problem, problem_type, diagnostics)?;

        let timed_submissions = self.add_solutions(&mut problem, keys, request, diagnostics)?;
        self.warn_of_restrictions(&problem.solutions, diagnostics)?;
        self.set_time_limit(&mut problem, &ini, timed_submissions, diagnostics)?;
        self.set_run_rules(&mut problem, problem_type)?;
        if request.wants_self_tests() {
            problem.self_tests = self.self_tests(&problem, diagnostics)?;
        }

        if let Some(cpython) = &self.cpython {
            python::use_cpython_where_needed(all_sources(&mut problem), cpython);
        }
        Ok(problem)
    }

    fn empty_problem(&self) -> Result<Problem> {
        Ok(Problem {
            title: self.title()?,
            raw_input: true,
            raw_answers: true,
            read_only_folder: Some(self.folder.clone()),
            ..Problem::new(file_name(&self.folder), self.folder.join("data"))
        })
    }

    /// Returns the submissions that a time limit can be derived from, whether wanted or not.
    fn add_solutions(
        &self,
        problem: &mut Problem,
        keys: Option<ScoringKeys>,
        request: &Request<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Solution>> {
        let is_wanted = |path: &Path| {
            request.is_whole || request.named.iter().any(|named| path.starts_with(named))
        };
        let submissions = self.submissions(problem, keys, diagnostics)?;
        for skipped in submissions.skipped {
            if is_wanted(Path::new(&skipped.path)) {
                diagnostics.skip(skipped);
            }
        }

        let mut timed_submissions: Vec<Solution> = Vec::new();
        for submission in submissions.runnable {
            timed_submissions.extend(submission.timed);
            if is_wanted(&submission.solution.source.path) {
                problem.solutions.push(submission.solution);
                problem.safety_margins.extend(submission.margins);
                diagnostics.warn_all(submission.warnings);
            }
        }
        for path in request.named {
            if files::package_of_submission(path) != Some(&self.folder) {
                problem.solutions.push(self.outside_solution(path)?);
            }
        }
        Ok(timed_submissions)
    }
}

/// Every program that may be run.
fn all_sources(problem: &mut Problem) -> Vec<&mut Source> {
    let checkers = match &mut problem.checker {
        Checker::Programs(checkers) => checkers.as_mut_slice(),
        Checker::BuiltIn(_) => &mut [],
    };
    let timed_submissions = match &mut problem.time_limit_origin {
        TimeLimitOrigin::Derived(derivation) => derivation.solutions.as_mut_slice(),
        TimeLimitOrigin::Settings | TimeLimitOrigin::Stated(_) => &mut [],
    };
    let jury = checkers
        .iter_mut()
        .chain(&mut problem.interactor)
        .chain(&mut problem.validators);
    let solutions = problem.solutions.iter_mut().chain(timed_submissions);
    let jury_sources = jury.map(|program| &mut program.source);
    jury_sources
        .chain(&mut problem.grader)
        .chain(solutions.map(|solution| &mut solution.source))
        .collect()
}
