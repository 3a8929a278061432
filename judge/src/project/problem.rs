//! A problem, wherever it was read from.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use crate::build::{Source, digest, hash_file};
use crate::exec::Hidden;
use crate::model::{Expectation, Limits, Size};
use crate::puzzles::Puzzle;
use crate::shape::Shape;

#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub url: String,
    pub limits: Limits,
    pub checker: Checker,
    pub interactor: Option<Helper>,
    pub validators: Vec<Helper>,
    pub reference: Option<Source>,
    pub generator: Option<Source>,
    pub shape: Option<Shape>,
    pub raw_input: bool,
    /// The limits of checkers, interactors, validators and generators.
    pub jury_limits: Limits,
    pub package: Option<PackageRules>,
    pub case_folder: PathBuf,
    /// What the paths in a language's commands are relative to.
    pub root: PathBuf,
    /// Folders of the user's own headers and modules.
    pub libraries: Vec<PathBuf>,
    /// Where its solutions were looked for, unless each was named.
    pub solution_folder: Option<PathBuf>,
    /// What solutions and compilers must not read.
    pub hidden: Arc<Hidden>,
    /// For inputs that are not among its cases.
    pub default_options: Option<Arc<CaseOptions>>,
    pub cases: Vec<Case>,
    pub solutions: Vec<Solution>,
    /// The solutions that were asked for by name, which are never taken for modules.
    pub named: Vec<PathBuf>,
    /// Files of the solution folder that are not judged, since solutions use them.
    pub modules: Vec<PathBuf>,
}

/// What only a contest package says.
#[derive(Clone, Debug)]
pub struct PackageRules {
    pub folder: PathBuf,
    pub timing: Timing,
    /// How often a solution may be run on one case.
    pub passes: u64,
    pub allows_file_writing: bool,
    pub compile_time: Duration,
}

#[derive(Clone, Debug)]
pub enum Timing {
    /// The time limit was read from this place.
    Given(String),
    /// It is the next multiple of `resolution` above `multiplier` times the slowest of `solutions`.
    Derived {
        solutions: Vec<Solution>,
        multiplier: f64,
        resolution: f64,
    },
}

#[derive(Clone, Debug)]
pub enum Checker {
    Compare(Comparison),
    Puzzle(Puzzle),
    /// All of them must accept.
    Programs(Vec<Helper>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignores_case: bool,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub enum Spacing {
    /// Any white space stands for any other.
    #[default]
    Free,
    /// Only white space at the end of a line or of the text is free.
    FreeAtEnds,
    Exact,
}

/// Either bound suffices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Hash for Tolerance {
    fn hash<H: Hasher>(&self, state: &mut H) {
        [self.absolute, self.relative].map(f64::to_bits).hash(state);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
}

/// A checker, interactor or validator.
#[derive(Clone, Debug)]
pub struct Helper {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub source: Source,
    pub expectation: Expectation,
}

/// Its paths are relative to the problem's `case_folder`; there may be 100,000 of these.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: Arc<str>,
    pub input: Box<Path>,
    pub answer: Option<Box<Path>>,
    pub options: Option<Arc<CaseOptions>>,
}

/// What a contest package may set for each case.
#[derive(Clone, Debug, Default)]
pub struct CaseOptions {
    pub arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    /// One list for each of the problem's validators.
    pub validator_arguments: Vec<Vec<String>>,
    /// In place of the problem's own.
    pub comparison: Option<Comparison>,
    /// Copied to where the solution starts.
    pub files: Vec<PathBuf>,
}

impl Problem {
    pub fn new(id: String, case_folder: PathBuf) -> Problem {
        Problem {
            id,
            title: String::new(),
            url: String::new(),
            limits: Limits::DEFAULT,
            checker: Checker::Compare(Comparison::default()),
            interactor: None,
            validators: Vec::new(),
            reference: None,
            generator: None,
            shape: None,
            raw_input: false,
            jury_limits: Limits {
                time: Duration::from_secs(10),
                memory: Size::from_mib(2048),
                output: Size::from_mib(2048),
            },
            package: None,
            case_folder,
            root: PathBuf::new(),
            libraries: Vec::new(),
            solution_folder: None,
            hidden: Arc::default(),
            default_options: None,
            cases: Vec::new(),
            solutions: Vec::new(),
            named: Vec::new(),
            modules: Vec::new(),
        }
    }

    pub fn puzzle(&self) -> Option<Puzzle> {
        if let Checker::Puzzle(puzzle) = self.checker {
            Some(puzzle)
        } else {
            None
        }
    }

    /// Whether an input cannot be judged without an answer.
    pub fn needs_answers(&self) -> bool {
        matches!(self.checker, Checker::Compare(_)) && self.interactor.is_none()
    }

    pub fn checker_programs(&self) -> &[Helper] {
        if let Checker::Programs(programs) = &self.checker {
            programs
        } else {
            &[]
        }
    }

    /// Every program of the problem that is not being graded.
    pub fn jury_sources(&self) -> impl Iterator<Item = &Source> {
        let helpers = self
            .checker_programs()
            .iter()
            .chain(&self.interactor)
            .chain(&self.validators);
        helpers
            .map(|helper| &helper.source)
            .chain(&self.reference)
            .chain(&self.generator)
    }

    /// The input of `case`, and its answer if it has one.
    pub fn files_of(&self, case: &Case) -> impl Iterator<Item = PathBuf> {
        [&case.input]
            .into_iter()
            .chain(&case.answer)
            .map(|file| self.case_folder.join(file))
    }

    pub fn is_in_solution_folder(&self, path: &Path) -> bool {
        self.solution_folder
            .as_ref()
            .is_some_and(|folder| path.starts_with(folder))
    }

    /// A digest of what decides its verdicts, apart from its programs and its cases.
    pub fn rules_digest(&self) -> String {
        let comparison = match self.checker {
            Checker::Compare(comparison) => Some(comparison),
            _ => None,
        };
        let protocols = |helpers: &[Helper]| {
            helpers
                .iter()
                .map(|helper| helper.protocol)
                .collect::<Vec<_>>()
        };
        let jury = [
            self.checker_programs(),
            self.interactor.as_slice(),
            &self.validators,
        ]
        .map(protocols);
        let package = self
            .package
            .as_ref()
            .map(|rules| (rules.passes, rules.allows_file_writing));
        digest(&(
            &self.id,
            [self.limits, self.jury_limits],
            (comparison, self.puzzle(), jury),
            self.shape.as_ref().map(|shape| &shape.text),
            self.raw_input,
            package,
            self.default_options
                .as_ref()
                .map(|options| options.digest()),
        ))
    }
}

impl CaseOptions {
    pub fn digest(&self) -> String {
        let CaseOptions {
            arguments,
            checker_arguments,
            validator_arguments,
            comparison,
            files,
        } = self;
        let files = files.iter().flat_map(|top| {
            walkdir::WalkDir::new(top)
                .follow_links(true)
                .sort_by_file_name()
        });
        let contents: Vec<_> = files
            .flatten()
            .map(|file| (file.file_name().to_owned(), hash_file(file.path()).ok()))
            .collect();
        digest(&(
            arguments,
            checker_arguments,
            validator_arguments,
            comparison,
            contents,
        ))
    }
}
