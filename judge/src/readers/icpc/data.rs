//! A package's cases, with the options that their groups give them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::IcpcPackage;
use super::files::{GROUP_FILES, files_of, visible_entries};
use super::options::{KEYS, OptionReader};
use super::spelling::is_listed;
use super::unread::stray_data_warning;
use super::yaml::Document;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{At, Error, Result};
use crate::paths::{extension, relative};
use crate::problem::{Case, CaseOptions, Checker, Problem};

/// Links can lead to one folder in exponentially many ways without making a loop.
const MAX_WAYS_TO_A_FOLDER: usize = 256;

struct CaseFinder<'a> {
    package: &'a IcpcPackage,
    problem: &'a Problem,
    diagnostics: &'a mut Diagnostics,
    case_errors: &'a mut Vec<Error>,
    options: OptionReader<'a>,
    cases: Vec<Case>,
    real_package: PathBuf,
    /// The real paths of the groups that are being read, outermost first.
    open_groups: Vec<PathBuf>,
    /// How often each real folder has been read.
    visits: HashMap<PathBuf, usize>,
}

impl IcpcPackage {
    pub(super) fn find_cases(
        &self,
        problem: &mut Problem,
        diagnostics: &mut Diagnostics,
        case_errors: &mut Vec<Error>,
    ) -> Result<()> {
        let mut finder = CaseFinder {
            package: self,
            problem,
            diagnostics,
            case_errors,
            options: OptionReader::new(self, problem)?,
            cases: Vec::new(),
            real_package: self.folder.canonicalize().at(&self.folder)?,
            open_groups: Vec::new(),
            visits: HashMap::new(),
        };
        let data = &problem.case_folder;
        let package_options = finder.options.for_package(&self.metadata)?;
        let data_options = finder.group_options(data, &package_options)?;
        finder.read_top_group(&data.join("sample"), &data_options)?;
        let secret_options = finder.read_top_group(&data.join("secret"), &data_options)?;

        let (cases, warnings) = (finder.cases, finder.options.warnings);
        diagnostics.warn_all(warnings);
        problem.cases = cases;
        set_default_options(problem, secret_options);
        Ok(())
    }
}

/// An input that is not among the cases is judged as a secret one would be.
fn set_default_options(problem: &mut Problem, mut options: CaseOptions) {
    // The comparison becomes the problem's own, so that `--checker` and `--float` replace it.
    if let Some(comparison) = options.comparison.take() {
        problem.checker = Checker::BuiltIn(Arc::new(comparison));
        options.checker_arguments.clear();
    }
    // The last group tends to have the widest bounds, so it is asked first.
    let of_cases = problem
        .cases
        .iter()
        .rev()
        .filter_map(|case| case.options.as_ref());
    for arguments in of_cases.map(|own| &own.validator_arguments) {
        if !options.group_validator_arguments.contains(arguments) {
            options.group_validator_arguments.push(arguments.clone());
        }
    }
    problem.default_options = Some(Arc::new(options));
}

impl CaseFinder<'_> {
    /// Reads `sample` or `secret`, which may be missing, and returns its options.
    fn read_top_group(&mut self, folder: &Path, inherited: &CaseOptions) -> Result<CaseOptions> {
        let options = self.group_options(folder, inherited)?;
        if folder.is_dir() {
            self.read_group(folder, Arc::new(options.clone()))?;
        }
        Ok(options)
    }

    fn read_inner_group(&mut self, folder: &Path, inherited: &CaseOptions) -> Result<()> {
        let options = self.group_options(folder, inherited)?;
        let cases_before = self.cases.len();
        self.read_group(folder, Arc::new(options))?;
        if self.cases.len() == cases_before {
            self.diagnostics
                .warn(Diagnostic::at(folder, "this group has no cases"));
        }
        Ok(())
    }

    fn read_group(&mut self, folder: &Path, options: Arc<CaseOptions>) -> Result<()> {
        self.enter(folder)?;
        let mut paths = visible_entries(folder)?;
        // The order can decide a score, and problemtools goes by the names of the answers.
        let ending = if self.package.problem_type()?.is_scoring {
            "ans"
        } else {
            ""
        };
        paths.sort_by_cached_key(|path| {
            if path.is_dir() {
                path.clone()
            } else {
                path.with_extension(ending)
            }
        });
        for path in paths {
            self.check_link(&path)?;
            if path.is_dir() && extension(&path) != "files" {
                self.read_inner_group(&path, &options)?;
            } else if extension(&path) == "in" {
                self.read_case(&path, options.clone())?;
            } else {
                self.diagnostics.warn_all(stray_data_warning(&path));
            }
        }
        self.open_groups.pop();
        Ok(())
    }

    fn enter(&mut self, folder: &Path) -> Result<()> {
        let real = folder.canonicalize().at(folder)?;
        if self.open_groups.contains(&real) {
            return Err(Error::at(folder, "these links make a loop"));
        }
        let visits = self.visits.entry(real.clone()).or_default();
        *visits += 1;
        if *visits > MAX_WAYS_TO_A_FOLDER {
            let cause =
                format!("links lead here in more ways than the limit of {MAX_WAYS_TO_A_FOLDER}");
            return Err(Error::at(real, cause));
        }
        self.open_groups.push(real);
        Ok(())
    }

    fn check_link(&self, path: &Path) -> Result<()> {
        let is_used = matches!(extension(path), "in" | "ans") || path.is_dir();
        if is_used && !path.exists() {
            return Err(Error::at(path, "this link leads nowhere"));
        }
        if is_used
            && path.is_symlink()
            && !path
                .canonicalize()
                .at(path)?
                .starts_with(&self.real_package)
        {
            return Err(Error::at(path, "this link leads out of the package"));
        }
        Ok(())
    }

    fn read_case(&mut self, input: &Path, mut options: Arc<CaseOptions>) -> Result<()> {
        let [answer, own_options, files] =
            ["ans", "yaml", "files"].map(|ending| input.with_extension(ending));
        if own_options.symlink_metadata().is_ok() {
            self.read_case_options(&own_options, Arc::make_mut(&mut options))?;
        }
        if files.is_dir() {
            // Refuses loops of links before anything is copied.
            files_of(&files)?;
            Arc::make_mut(&mut options).files = visible_entries(&files)?;
        }
        let inside = |path: &Path| {
            path.strip_prefix(&self.problem.case_folder)
                .unwrap_or(path)
                .into()
        };
        let case = Case {
            name: relative(&input.with_extension(""), &self.problem.case_folder).into(),
            input: inside(input),
            answer: answer.exists().then(|| inside(&answer)),
            options: Some(options),
        };
        if case.answer.is_none() && self.problem.interactor.is_none() {
            self.case_errors
                .push(Error::at(input, "this input has no .ans file"));
        } else {
            self.cases.push(case);
        }
        Ok(())
    }

    fn read_case_options(&mut self, file: &Path, options: &mut CaseOptions) -> Result<()> {
        let document = Document::read(file)?;
        if !self.package.is_legacy {
            return self.options.read(&document, options);
        }
        if document
            .top()
            .pairs()?
            .iter()
            .any(|(key, _)| !is_listed(key, KEYS.harmless))
        {
            let cause = "this is ignored, because the legacy format has no settings for one case";
            self.diagnostics.warn(document.warning(cause));
        }
        Ok(())
    }

    fn group_options(&mut self, folder: &Path, inherited: &CaseOptions) -> Result<CaseOptions> {
        let mut options = inherited.clone();
        for name in GROUP_FILES {
            let document = self.package.constants.read_document(&folder.join(name))?;
            self.options.read(&document, &mut options)?;
        }
        Ok(options)
    }
}
