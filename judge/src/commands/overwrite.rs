//! Keeps a report from replacing the user's work. `--json` is easily taken for a switch, and the
//! file after it for a target.

use std::path::Path;

use crate::build::Builder;
use crate::cli::ReportArgs;
use crate::model::{Fault, Report, Result};
use crate::project::{CONFIG_FILE, Problem, Project};
use crate::text::Data;

impl ReportArgs {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.html, &self.junit, &self.json]
            .into_iter()
            .filter_map(Option::as_deref)
    }

    /// What can be told from the names alone, before anything is read.
    pub fn check(&self) -> Result<()> {
        let paths: Vec<&Path> = self.paths().collect();
        if let Some(path) = paths.iter().find(|path| is_named_like_work(path)) {
            return Err(refusal(path));
        }
        match (1..paths.len()).find(|&index| paths[..index].contains(&paths[index])) {
            Some(index) => Err(Fault::at(
                paths[index],
                "two reports cannot go to the same place",
            )),
            None => Ok(()),
        }
    }

    /// For files that the command reads, even if they are reports.
    pub fn check_apart_from(&self, inputs: &[impl AsRef<Path>]) -> Result<()> {
        let is_input = |path: &Path| {
            inputs
                .iter()
                .any(|input| is_same_file(input.as_ref(), path))
        };
        self.paths()
            .find(|path| is_input(path))
            .map_or(Ok(()), |path| Err(refusal(path)))
    }

    /// Refuses the reports that would replace a file of these problems. Says whether there were any.
    pub fn refuse_problem_files(&self, problems: &[Problem], report: &mut Report) -> bool {
        self.refuse(report, |real| {
            problems.iter().any(|problem| belongs_to(problem, real))
        })
    }

    /// The same for the files that the builds have used.
    pub fn refuse_built_files(&self, builder: &Builder, report: &mut Report) {
        self.refuse(report, |real| {
            let mut files = builder.builds().into_iter().flat_map(|build| build.files());
            files.any(|file| is_same_file(&file, real))
        });
    }

    fn refuse(&self, report: &mut Report, is_used: impl Fn(&Path) -> bool) -> bool {
        for path in self
            .paths()
            .filter(|path| is_replaced(path) && !is_report(path))
        {
            if path.canonicalize().is_ok_and(|real| is_used(&real)) {
                report.errors.push(refusal(path));
                report.refused_reports.push(path.into());
            }
        }
        !report.refused_reports.is_empty()
    }
}

/// After an error, the files that the run would have used are not all known, so any may be one.
pub fn may_be_work(path: &Path) -> bool {
    let has_text = path.metadata().is_ok_and(|file| file.len() > 0);
    let is_named_like_report = ["json", "xml", "html"]
        .iter()
        .any(|ending| has_ending(path, ending));
    is_replaced(path) && has_text && !is_report(path) && !is_named_like_report
}

pub fn refusal(path: &Path) -> Fault {
    Fault::at(
        path,
        "a report would replace this file; --json, --junit and --html each take a file of their own",
    )
}

fn belongs_to(problem: &Problem, real: &Path) -> bool {
    let package = problem.package.as_ref().map(|rules| &rules.folder);
    let mut folders = problem.solution_folder.iter().chain(package);
    problem.hidden.covers(real)
        || folders.any(|folder| folder.canonicalize().is_ok_and(|top| real.starts_with(top)))
}

/// Standard output and devices are written to, and stay.
fn is_replaced(path: &Path) -> bool {
    path != Path::new("-")
        && path.is_file()
        && !path.starts_with("/dev/stdout")
        && !path.starts_with("/dev/fd")
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize()
        .is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own == ending)
}

fn is_report(path: &Path) -> bool {
    let head = Data::File(path.into()).head(16).unwrap_or_default();
    ["{\"schema\"", "<?xml", "<!doctype html"]
        .iter()
        .any(|start| head.starts_with(start.as_bytes()))
}

fn is_named_like_work(path: &Path) -> bool {
    let is_case = ["in", "out", "ans"]
        .iter()
        .any(|ending| has_ending(path, ending))
        && path.with_extension("in").exists();
    let is_header = ["h", "hh", "hpp", "hxx"]
        .iter()
        .any(|ending| has_ending(path, ending));
    let is_source = || {
        let languages = Project::open()
            .map(|project| project.languages)
            .unwrap_or_default();
        languages.source(path).is_ok()
    };
    // On some file systems every file is executable, an earlier report too.
    is_replaced(path)
        && (is_case
            || is_header
            || path.ends_with(CONFIG_FILE)
            || (is_source() && !is_report(path)))
}
