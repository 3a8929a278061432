//! Applies the keys of `judge.toml`, and then the flags that stand for them, to a problem.

use std::path::{Path, PathBuf};
use std::time::Duration;

use toml::Spanned;

use super::config::{CheckerSetting, CheckerTable, Config, HelperSetting, Settings};
use super::paths::absolute;
use super::{
    Checker, Comparison, Helper, Languages, Problem, Protocol, Source, Spacing, Timing, Tolerance,
};
use crate::model::{At, Fault, Result, Size};
use crate::puzzles::Puzzle;
use crate::shape::Shape;
use crate::text::suggestion;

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
}

impl Checker {
    fn built_in() -> impl Iterator<Item = (&'static str, Checker)> {
        let compare = |spacing: Spacing, ignores_case: bool| {
            Checker::Compare(Comparison {
                spacing,
                ignores_case,
                tolerance: None,
            })
        };
        let comparisons = [
            ("tokens", compare(Spacing::Free, false)),
            ("tokens-ignore-case", compare(Spacing::Free, true)),
            ("lines", compare(Spacing::FreeAtEnds, false)),
            ("exact", compare(Spacing::Exact, false)),
            ("float", Checker::float(1e-6)),
        ];
        comparisons
            .into_iter()
            .chain(Puzzle::ALL.map(|puzzle| (puzzle.name(), Checker::Puzzle(puzzle))))
    }

    fn named(name: &str) -> Result<Checker, String> {
        let found = Checker::built_in()
            .find(|(known, _)| *known == name)
            .map(|(_, checker)| checker);
        found.ok_or_else(|| {
            format!(
                "unknown checker `{name}`{}",
                suggestion(name, Checker::built_in().map(|(name, _)| name))
            )
        })
    }

    fn float(tolerance: f64) -> Checker {
        let tolerance = Some(Tolerance {
            absolute: tolerance,
            relative: tolerance,
        });
        Checker::Compare(Comparison {
            tolerance,
            ..Comparison::default()
        })
    }

    pub fn describe(&self) -> String {
        match self {
            Checker::Compare(Comparison {
                tolerance: Some(tolerance),
                ..
            }) => {
                format!("float {:e}", tolerance.absolute.max(tolerance.relative))
            }
            Checker::Compare(comparison) => Checker::built_in()
                .find(|(_, known)| matches!(known, Checker::Compare(known) if known == comparison))
                .map_or("exact but for case", |(name, _)| name)
                .into(),
            Checker::Puzzle(puzzle) => puzzle.name().into(),
            Checker::Programs(programs) => programs
                .iter()
                .map(|program| super::paths::file_name(&program.source.path))
                .collect::<Vec<String>>()
                .join(", "),
        }
    }
}

impl Config {
    /// Applies `[defaults]`, and then the problem's own entry if `has_entry`.
    pub(super) fn configure(
        &self,
        problem: &mut Problem,
        has_entry: bool,
        languages: &Languages,
    ) -> Result<()> {
        let entry = self.problems.get(problem.id.as_str()).filter(|_| has_entry);
        for settings in [&self.defaults].into_iter().chain(entry) {
            self.apply(settings, problem, languages)?;
        }
        let checker = entry
            .and_then(|entry| entry.checker.as_ref())
            .or(self.defaults.checker.as_ref());
        checker.map_or(Ok(()), |place| {
            give_puzzle_its_shape(problem).map_err(|cause| self.fault(place, cause))
        })
    }

    fn apply(
        &self,
        settings: &Settings,
        problem: &mut Problem,
        languages: &Languages,
    ) -> Result<()> {
        let source = |file: &Spanned<String>| -> Result<Source> {
            let path = self.path.with_file_name(file.get_ref());
            let source = absolute(&path)
                .map_err(Fault::from)
                .and_then(|path| languages.source(&path));
            source
                .map_err(|fault| self.fault(file, format!("{}: {}", file.get_ref(), fault.message)))
        };
        let helper = |setting: &HelperSetting| {
            source(&setting.program).map(|source| Helper {
                source,
                protocol: setting.protocol,
            })
        };

        problem.title = settings
            .title
            .clone()
            .unwrap_or(std::mem::take(&mut problem.title));
        problem.url = settings
            .url
            .clone()
            .unwrap_or(std::mem::take(&mut problem.url));
        problem.limits.time = settings.time_limit.unwrap_or(problem.limits.time);
        problem.limits.memory = settings.memory_limit.unwrap_or(problem.limits.memory);
        problem.limits.output = settings.output_limit.unwrap_or(problem.limits.output);
        problem.raw_input = settings.raw_input.unwrap_or(problem.raw_input);
        if let Some(checker) = &settings.checker {
            problem.checker = match checker.get_ref() {
                CheckerSetting::Named(name) => {
                    Checker::named(name).map_err(|cause| self.fault(checker, cause))?
                }
                CheckerSetting::Table(CheckerTable {
                    float: Some(tolerance),
                    program: None,
                    protocol: None,
                }) => Checker::float(*tolerance),
                CheckerSetting::Table(CheckerTable {
                    float: None,
                    program: Some(file),
                    protocol,
                }) => Checker::Programs(vec![Helper {
                    source: source(file)?,
                    protocol: protocol.unwrap_or_default(),
                }]),
                CheckerSetting::Table(_) => {
                    return Err(self.fault(
                        checker,
                        "give either `float`, or `program` with its `protocol`",
                    ));
                }
            };
        }
        if let Some(validator) = &settings.validator {
            problem.validators = vec![helper(validator)?];
        }
        problem.interactor = settings
            .interactor
            .as_ref()
            .map(helper)
            .transpose()?
            .or(problem.interactor.take());
        problem.reference = settings
            .reference
            .as_ref()
            .map(source)
            .transpose()?
            .or(problem.reference.take());
        problem.generator = settings
            .generator
            .as_ref()
            .map(source)
            .transpose()?
            .or(problem.generator.take());
        for folder in settings.library.iter().flatten() {
            let path = library(&self.path.with_file_name("").join(folder.get_ref()))
                .map_err(|cause| self.fault(folder, format!("{}: {cause}", folder.get_ref())))?;
            problem.libraries.push(path);
        }
        if let Some(input) = &settings.input {
            problem.shape = Some(Shape::parse(input.get_ref()).map_err(|error| {
                let at = input.span().start + offset_as_written(&self.text[input.span()], error.at);
                Fault::pointing_into(&self.text, at, error.message).or_at(&self.path)
            })?);
        }
        Ok(())
    }
}

fn library(folder: &Path) -> std::io::Result<PathBuf> {
    folder.read_dir()?;
    let path = absolute(folder)?;
    if path.as_os_str().as_encoded_bytes().contains(&b':') {
        return Err(std::io::Error::other(
            "a library's path cannot hold `:`, which separates the folders of a search path",
        ));
    }
    Ok(path)
}

/// Where byte `offset` of a TOML string's value lies in `written`, with its quotes and escapes.
fn offset_as_written(written: &str, offset: usize) -> usize {
    let is_multiline = written.starts_with("'''") || written.starts_with("\"\"\"");
    let mut at = if is_multiline {
        3 + usize::from(written[3..].starts_with('\n'))
    } else {
        1
    };
    let mut decoded = 0;
    while decoded < offset && at < written.len() {
        let escape = written.as_bytes()[at..]
            .strip_prefix(b"\\")
            .filter(|_| written.starts_with('"'));
        let (length, bytes) = match escape {
            Some(rest @ [b' ' | b'\t' | b'\n', ..]) => {
                (1 + rest.len() - rest.trim_ascii_start().len(), 0)
            }
            Some([b'u', ..]) => (6, 1),
            Some(_) => (2, 1),
            None => (1, 1),
        };
        (at, decoded) = (at + length, decoded + bytes);
    }
    at.min(written.len())
}

fn give_puzzle_its_shape(problem: &mut Problem) -> Result<(), String> {
    let Some(puzzle) = problem.puzzle() else {
        return Ok(());
    };
    let own = Shape::parse(&puzzle.shape()).map_err(|error| error.message)?;
    let grid = problem.shape.get_or_insert(own).single_grid();
    let fits = grid.is_some_and(|grid| {
        (grid.rows, grid.columns) == (4, 4)
            && grid
                .alphabet
                .iter()
                .all(|cell| puzzle.alphabet().contains(cell))
    });
    if fits {
        Ok(())
    } else {
        Err(format!(
            "the checker `{}` needs the input {}",
            puzzle.name(),
            puzzle.shape()
        ))
    }
}

impl Overrides {
    pub(super) fn apply(&self, problem: &mut Problem, languages: &Languages) -> Result<()> {
        let source = |path: &Path| languages.source(&absolute(path)?);
        if let Some(time) = self.time_limit {
            problem.limits.time = time;
            problem
                .package
                .iter_mut()
                .for_each(|rules| rules.timing = Timing::Given("--time-limit".into()));
        }
        problem.limits.memory = self.memory_limit.unwrap_or(problem.limits.memory);
        let checker = match (
            self.float,
            self.checker
                .as_deref()
                .map(|name| (name, Checker::named(name))),
        ) {
            (Some(_), Some((name, _))) if name != "float" => {
                return Err(Fault::new("give either --float or --checker"));
            }
            (Some(tolerance), _) => Some(Checker::float(tolerance)),
            (None, Some((name, Err(_))))
                if Path::new(name).exists() || name.contains(['/', '.']) =>
            {
                Some(Checker::Programs(vec![Helper {
                    source: source(name.as_ref())?,
                    protocol: Protocol::Testlib,
                }]))
            }
            (None, named) => named
                .map(|(_, checker)| checker.map_err(Fault::new))
                .transpose()?,
        };
        if let Some(checker) = checker {
            problem.checker = checker;
            let of_cases = problem
                .cases
                .iter_mut()
                .filter_map(|case| case.options.as_mut());
            for options in of_cases.chain(&mut problem.default_options) {
                let options = std::sync::Arc::make_mut(options);
                (options.comparison, options.checker_arguments) = (None, Vec::new());
            }
        }
        problem.reference = self
            .reference
            .as_deref()
            .map(source)
            .transpose()?
            .or(problem.reference.take());
        problem.generator = self
            .generator
            .as_deref()
            .map(source)
            .transpose()?
            .or(problem.generator.take());
        for (index, folder) in self.libraries.iter().enumerate() {
            problem.libraries.insert(index, library(folder).at(folder)?);
        }
        if let Some(text) = &self.input {
            let shape = Shape::parse(text)
                .map_err(|error| Fault::pointing_into(text, error.at, error.message));
            problem.shape = Some(shape.map_err(|fault| Fault::new(format!("--input: {fault}")))?);
        }
        give_puzzle_its_shape(problem).map_err(Fault::new)
    }
}
