//! A package's cases, with the arguments that their groups give them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::yaml::{Document, Node};
use super::{Package, members};
use crate::model::{At, Fault, Report, Result};
use crate::project::paths::{extension, file_name, relative};
use crate::project::{Case, CaseOptions, Checker, Comparison, Helper, Problem, Spacing, Tolerance};

/// Deeper than this, the folders must be a loop of links.
const MAX_DEPTH: usize = 32;

struct Finder<'a> {
    package: &'a Package,
    problem: &'a mut Problem,
    report: &'a mut Report,
    resolved_folder: PathBuf,
    /// The legacy `validator_flags`, which come before a group's own.
    first_flags: Vec<String>,
}

impl Package {
    pub(super) fn find_cases(&self, problem: &mut Problem, report: &mut Report) -> Result<()> {
        let data = problem.case_folder.clone();
        let first_flags = self.metadata.top().get("validator_flags").words()?;
        let resolved_folder = self.folder.canonicalize().at(&self.folder)?;
        let mut finder = Finder { package: self, problem, report, resolved_folder, first_flags };
        let mut options =
            CaseOptions { checker_arguments: finder.first_flags.clone(), ..CaseOptions::default() };
        finder.read_options(&self.metadata, &mut options)?;
        if let (Checker::Compare(own), Some(comparison)) =
            (&mut finder.problem.checker, options.comparison)
        {
            *own = comparison;
        }
        let options = finder.group_options(&data, options)?;
        ["sample", "secret"]
            .iter()
            .try_for_each(|name| finder.group(&data.join(name), options.clone(), 0))
    }
}

impl Finder<'_> {
    fn group(&mut self, folder: &Path, inherited: CaseOptions, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(Fault::at(folder, "these links make a loop"));
        }
        let options = Arc::new(self.group_options(folder, inherited)?);
        let mut paths = members(folder)?;
        paths
            .sort_by_key(|path| if path.is_dir() { path.clone() } else { path.with_extension("") });
        for path in paths {
            let is_used = path.is_dir() || matches!(extension(&path), "in" | "ans");
            if is_used
                && path.is_symlink()
                && !path.canonicalize().at(&path)?.starts_with(&self.resolved_folder)
            {
                return Err(Fault::at(path, "this link leads out of the package"));
            }
            match extension(&path) {
                "files" => {}
                _ if path.is_dir() => self.group(&path, CaseOptions::clone(&options), depth + 1)?,
                "in" => self.case(&path, options.clone())?,
                "ans" if !path.with_extension("in").exists() => {
                    self.report.warnings.push(Fault::at(path, "this answer has no input"))
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn case(&mut self, input: &Path, mut options: Arc<CaseOptions>) -> Result<()> {
        let [answer, own_options, files] =
            ["ans", "yaml", "files"].map(|ending| input.with_extension(ending));
        if own_options.exists() && !self.package.is_legacy {
            self.read_options(&Document::read(&own_options, &[])?, Arc::make_mut(&mut options))?;
        }
        if files.is_dir() {
            Arc::make_mut(&mut options).files = members(&files)?;
        }
        let inside =
            |path: &Path| path.strip_prefix(&self.problem.case_folder).unwrap_or(path).into();
        let case = Case {
            name: relative(&input.with_extension(""), &self.problem.case_folder).into(),
            input: inside(input),
            answer: answer.exists().then(|| inside(&answer)),
            options: Some(options),
        };
        if case.answer.is_none() && self.problem.interactor.is_none() {
            self.report.errors.push(Fault::at(input, "this input has no .ans file"));
        } else {
            self.problem.cases.push(case);
        }
        Ok(())
    }

    fn group_options(&self, folder: &Path, mut options: CaseOptions) -> Result<CaseOptions> {
        for name in ["testdata.yaml", "test_group.yaml"] {
            self.read_options(
                &Document::read(&folder.join(name), &self.package.constants)?,
                &mut options,
            )?;
        }
        Ok(options)
    }

    fn read_options(&self, document: &Document, options: &mut CaseOptions) -> Result<()> {
        for (key, value) in document.top().pairs()? {
            match key.as_str() {
                "args" => options.arguments = value.words()?,
                "output_validator_flags" | "output_validator_args" => {
                    options.checker_arguments = [self.first_flags.clone(), value.words()?].concat();
                }
                "input_validator_flags" | "input_validator_args" => {
                    let each = self
                        .problem
                        .validators
                        .iter()
                        .map(|validator| arguments_for(validator, &value));
                    options.validator_arguments = each.collect::<Result<_>>()?;
                }
                "grading" | "grader_flags" if !value.is_map() => {
                    let changes_verdicts =
                        ["custom", "always_accept", "accept_if_any_accepted", "ignore_sample"];
                    if let Some(word) =
                        value.words()?.iter().find(|word| changes_verdicts.contains(&word.as_str()))
                    {
                        return Err(document.fault(format!("`{key}: {word}` is a way of scoring; only pass-fail problems are judged")));
                    }
                }
                _ => {}
            }
        }
        if self.problem.needs_answers() {
            options.comparison = Some(
                default_validator(&options.checker_arguments)
                    .map_err(|cause| document.fault(cause))?,
            );
        }
        Ok(())
    }
}

/// The arguments are one list for all validators, or a map from names to lists.
fn arguments_for(validator: &Helper, value: &Node<'_>) -> Result<Vec<String>> {
    if !value.is_map() {
        return value.words();
    }
    let path = &validator.source.path;
    let names = [file_name(path), file_name(&path.with_extension(""))];
    if !value.get("flags").is_absent() {
        let is_meant = value.get("name").text()?.is_none_or(|name| names.contains(&name));
        return if is_meant { value.get("flags").words() } else { Ok(Vec::new()) };
    }
    names
        .iter()
        .map(|name| value.get(name))
        .find(|own| !own.is_absent())
        .map_or(Ok(Vec::new()), |own| own.words())
}

fn default_validator(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison { ignores_case: true, ..Comparison::default() };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => comparison.ignores_case = false,
            "space_change_sensitive" => comparison.spacing = Spacing::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let value = flags
                    .next()
                    .and_then(|value| value.parse::<f64>().ok())
                    .filter(|value| *value >= 0.0);
                let value = value.ok_or(format!("`{flag}` needs a number that is not negative"))?;
                let Tolerance { absolute, relative } = comparison.tolerance.get_or_insert_default();
                *absolute = if flag.contains("relative") { *absolute } else { value };
                *relative = if flag.contains("absolute") { *relative } else { value };
            }
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        }
    }
    Ok(comparison)
}
