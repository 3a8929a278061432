//! Reads a contest package in the ICPC format, in its legacy and current versions and mixtures of
//! the two.
//!
//! Every part that decides verdicts is honoured, or named in a warning or a refusal.

mod constants;
mod data;
mod domjudge;
mod generated;
mod metadata;
mod options;
mod programs;
mod python;
mod restrictions;
mod rules;
mod spelling;
mod submissions;
mod unread;
mod validators;
mod warnings;
mod yaml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use self::constants::Constants;
use self::domjudge::Ini;
use self::yaml::Document;
use super::paths::{entries, file_name};
use super::{Checker, Language, Languages, PackageRules, Problem, Solution, Source, Timing};
use crate::model::{Fault, Report, Result};
use crate::text::read_text;

pub struct Package {
    folder: PathBuf,
    metadata: Document,
    is_legacy: bool,
    languages: Languages,
    /// Python as it runs outside packages; `languages` may have PyPy in its place.
    cpython: Option<Arc<Language>>,
    constants: Constants,
}

fn is_package(folder: &Path) -> bool {
    ["problem.yaml", "domjudge-problem.ini"]
        .iter()
        .any(|name| folder.join(name).is_file())
        || (folder.join("data/secret").is_dir() && folder.join("submissions").is_dir())
}

/// What a folder of a package holds, less the names that the format ignores.
fn members(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| !file_name(path).starts_with('-') && !super::is_ignored(&file_name(path)));
    Ok(paths)
}

/// The text of a file of settings, or `None` if the package has no such file.
fn read_settings(path: &Path) -> Result<Option<String>> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    // Reading a pipe might never end.
    if !path.is_file() {
        return Err(Fault::at(path, "this is neither a file nor a link to one"));
    }
    read_text(path).map(Some)
}

impl Package {
    pub fn all_under(folder: &Path) -> Vec<PathBuf> {
        let mut found: Vec<PathBuf> = Vec::new();
        let mut walk = WalkDir::new(folder)
            .max_depth(3)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = walk.next() {
            let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else {
                continue;
            };
            if entry.depth() > 0 && entry.is_hidden() {
                walk.skip_current_dir();
            } else if is_package(entry.path()) {
                found.push(entry.into_path());
                walk.skip_current_dir();
            }
        }
        found
    }

    /// The package, if `path` is one of its submissions or a folder of them.
    pub fn of_submission(path: &Path) -> Option<PathBuf> {
        let submissions = path
            .ancestors()
            .skip(1)
            .take(2)
            .find(|folder| folder.ends_with("submissions"))?;
        submissions
            .parent()
            .filter(|folder| is_package(folder))
            .map(PathBuf::from)
    }

    pub fn open(folder: &Path, languages: &Languages) -> Result<Package> {
        let metadata = Document::read(&folder.join("problem.yaml"))?;
        Ok(Package {
            folder: folder.into(),
            is_legacy: metadata::is_legacy(&metadata)?,
            languages: programs::contest_languages(languages),
            cpython: languages.named("python").cloned(),
            constants: Constants::read(&metadata.top().get("constants"))?,
            metadata,
        })
    }

    /// The problem, with all its submissions if `whole`, and with the `named` files and folders.
    pub fn problem(&self, whole: bool, named: &[&Path], report: &mut Report) -> Result<Problem> {
        let earlier_warnings = report.warnings.len();
        let problem = self.read_problem(whole, named, report);
        // They are kept after a refusal too, since they may explain it.
        let own_warnings = report.warnings.split_off(earlier_warnings);
        report.warnings.extend(warnings::condensed(own_warnings));
        problem
    }

    fn read_problem(&self, whole: bool, named: &[&Path], report: &mut Report) -> Result<Problem> {
        let kind = self.kind()?;
        let ini = Ini::read(&self.folder)?;
        ini.warn_of_unread_keys(report);
        self.warn_of_unread_keys(report)?;
        self.warn_of_unread_parts(report)?;

        let mut problem = Problem::new(file_name(&self.folder), self.folder.join("data"));
        problem.title = self.title()?;
        problem.raw_input = true;
        self.set_limits(&mut problem, kind)?;

        self.set_output_validators(&mut problem, kind, report)?;
        ini.check_special_programs(&problem, report)?;
        problem.validators = self.input_validators(report)?;

        self.find_cases(&mut problem, report)?;
        self.check_cases_are_complete(&problem, report);

        let mut timed = self.add_solutions(&mut problem, whole, named, report)?;
        self.warn_of_restrictions(&problem.solutions, report)?;
        if let Some(cpython) = &self.cpython {
            python::use_cpython_where_needed(sources(&mut problem, &mut timed), cpython);
        }

        let timing = match self.given_time_limit(&ini, report)? {
            Some((time, place)) => {
                problem.limits.time = time;
                Timing::Given(place.into())
            }
            None => self.derived_timing(timed)?,
        };
        let allows_file_writing = self.metadata.top().get("allow_file_writing").truth()?;
        problem.package = Some(PackageRules {
            folder: self.folder.clone(),
            timing,
            passes: self.passes(kind)?,
            allows_file_writing: allows_file_writing.unwrap_or(false),
            compile_time: self.tool_time_limit("compilation_time")?,
        });
        Ok(problem)
    }

    /// Returns the submissions that a time limit can be derived from, whether wanted or not.
    fn add_solutions(
        &self,
        problem: &mut Problem,
        whole: bool,
        named: &[&Path],
        report: &mut Report,
    ) -> Result<Vec<Solution>> {
        let is_wanted = |path: &Path| whole || named.iter().any(|name| path.starts_with(name));
        let mut submissions = self.submissions(&problem.cases, report)?;
        submissions
            .skipped
            .retain(|skip| is_wanted(skip.path.as_ref()));
        report.skipped.extend(submissions.skipped);

        let mut timed: Vec<Solution> = Vec::new();
        for submission in submissions.runnable {
            timed.extend(submission.bounds_time_limit);
            if is_wanted(&submission.solution.source.path) {
                problem.solutions.push(submission.solution);
                report.warnings.extend(submission.warnings);
            }
        }
        for path in named {
            if Package::of_submission(path).as_ref() != Some(&self.folder) {
                problem.solutions.push(self.outsider(path)?);
            }
        }
        Ok(timed)
    }
}

/// Every program that may be run.
fn sources<'a>(problem: &'a mut Problem, timed: &'a mut [Solution]) -> Vec<&'a mut Source> {
    let checkers = match &mut problem.checker {
        Checker::Programs(checkers) => checkers.as_mut_slice(),
        _ => &mut [],
    };
    let helpers = checkers
        .iter_mut()
        .chain(&mut problem.interactor)
        .chain(&mut problem.validators);
    let solutions = problem.solutions.iter_mut().chain(timed);
    helpers
        .map(|helper| &mut helper.source)
        .chain(solutions.map(|one| &mut one.source))
        .collect()
}
