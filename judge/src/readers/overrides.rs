//! The flags that stand for keys of `judge.toml`, and apply to a problem from any reader.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::project::{library, require_checkers_shape};
use crate::build::{Dialect, Languages, Source, StagedFiles};
use crate::checkers::{self, Comparison};
use crate::error::{At, Error, Result};
use crate::model::Size;
use crate::paths::absolute;
use crate::problem::{Checker, JurySource, Problem, Protocol, RunFiles, SelfTest, TimeLimitOrigin};
use crate::shape::Shape;

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Size>,
    /// A name or a file.
    pub checker: Option<String>,
    pub float: Option<f64>,
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub input: Option<String>,
    pub libraries: Vec<PathBuf>,
    pub run_files: RunFiles,
    pub dialect: Option<Dialect>,
}

impl Overrides {
    pub(super) fn apply(&self, problem: &mut Problem, languages: &Languages) -> Result<()> {
        if let Some(time) = self.time_limit {
            set_time_limit(problem, time);
        }
        if let Some(memory) = self.memory_limit {
            problem.limits.memory = memory;
        }
        if let Some(checker) = self.checker(languages)? {
            replace_checker(problem, checker);
        }
        if let Some(path) = &self.reference {
            problem.reference = Some(source_for(problem, path, languages)?);
        }
        if let Some(path) = &self.generator {
            problem.generator = Some(source_for(problem, path, languages)?);
        }
        for (index, folder) in self.libraries.iter().enumerate() {
            problem.libraries.insert(index, library(folder).at(folder)?);
        }
        if let Some(text) = &self.input {
            problem.shape = Some(shape_of_flag(text)?);
        }
        let RunFiles { input, output } = &self.run_files;
        problem.run_files.replace(input, output);
        problem.may_write_files |= problem.run_files.output.is_some();
        if problem.interactor.is_some() && !problem.run_files.is_empty() {
            return Err(Error::new(format!(
                "`{}` is interactive, so it needs the standard streams and cannot have an `input_file` or an `output_file`",
                problem.id
            )));
        }
        problem.dialect = self.dialect.unwrap_or(problem.dialect);
        let solutions = problem
            .solutions
            .iter_mut()
            .map(|solution| &mut solution.source);
        for source in solutions.chain(&mut problem.reference) {
            source.set_dialect(problem.dialect);
        }
        require_checkers_shape(problem)
    }

    fn checker(&self, languages: &Languages) -> Result<Option<Checker>> {
        if let Some(tolerance) = self.float {
            let ignores_case = match self.checker.as_deref() {
                None | Some("float" | "tokens") => false,
                Some("tokens-ignore-case") => true,
                Some(_) => {
                    return Err(Error::new(
                        "give either --float or --checker; only `tokens-ignore-case` goes with --float",
                    ));
                }
            };
            let comparison = Comparison {
                ignores_case,
                ..Comparison::float(tolerance)
            };
            return Ok(Some(Checker::BuiltIn(Arc::new(comparison))));
        }
        let Some(name) = &self.checker else {
            return Ok(None);
        };
        let path = Path::new(name);
        match checkers::named(name) {
            Ok(checker) => Ok(Some(Checker::BuiltIn(checker))),
            Err(_) if path.exists() || name.contains(['/', '.']) => {
                let program = JurySource::new(source(path, languages)?, Protocol::Testlib);
                Ok(Some(Checker::Programs(vec![program])))
            }
            Err(unknown) => Err(Error::new(unknown)),
        }
    }
}

fn source(path: &Path, languages: &Languages) -> Result<Source> {
    languages.source(&absolute(path)?)
}

/// The same for a path that may lead into the problem's archive.
fn source_for(problem: &Problem, path: &Path, languages: &Languages) -> Result<Source> {
    let path = absolute(path)?;
    let copy = problem.archive.as_ref().and_then(|archive| {
        let inside = path.strip_prefix(&archive.file).ok()?;
        Some(archive.folder.join(inside))
    });
    let Some(copy) = copy else {
        return languages.source(&path);
    };
    // No compiler may read the unpacked files where they lie.
    let name = PathBuf::from(copy.file_name().unwrap_or_default());
    let staged = StagedFiles {
        files: [(name.clone(), copy.clone())].into(),
        entry: Some(name),
        constants: Vec::new(),
    };
    Ok(Source {
        staged: Some(staged),
        ..languages.source(&copy)?
    })
}

pub fn shape_of_flag(text: &str) -> Result<Shape> {
    Shape::parse(text).map_err(|error| {
        let placed = Error::pointing_into(text, error.at, error.message);
        Error::new(format!("--input: {placed}"))
    })
}

fn set_time_limit(problem: &mut Problem, time: Duration) {
    problem.limits.time = time;
    if !matches!(problem.time_limit_origin, TimeLimitOrigin::Settings) {
        problem.time_limit_origin = TimeLimitOrigin::Stated("--time-limit".into());
    }
}

/// What the cases say to the old checker means nothing to the new one.
fn replace_checker(problem: &mut Problem, checker: Checker) {
    problem.checker = match checker {
        Checker::BuiltIn(checker) if problem.raw_answers => {
            Checker::BuiltIn(checker.for_raw_answers())
        }
        checker => checker,
    };
    problem.self_tests.tests.retain(SelfTest::is_for_validators);
    let of_cases = problem
        .cases
        .iter_mut()
        .filter_map(|case| case.options.as_mut());
    for options in of_cases.chain(&mut problem.default_options) {
        let options = Arc::make_mut(options);
        options.comparison = None;
        options.checker_arguments.clear();
    }
}
