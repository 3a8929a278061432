//! A problem, wherever it was read from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::{Language, local_imports};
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
    /// Folders that a solution must not read, besides `case_folder`.
    pub hidden: Vec<PathBuf>,
    /// For inputs that are not among its cases.
    pub default_options: Option<Arc<CaseOptions>>,
    pub cases: Vec<Case>,
    pub solutions: Vec<Solution>,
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
    Derived { solutions: Vec<Solution>, multiplier: f64, resolution: f64 },
}

#[derive(Clone, Debug)]
pub enum Checker {
    Compare(Comparison),
    Puzzle(Puzzle),
    /// All of them must accept.
    Programs(Vec<Helper>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignores_case: bool,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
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

/// A program before it is built.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    /// With none, the file runs as it is, or the bundle has `build` and `run` scripts.
    pub language: Option<Arc<Language>>,
    pub bundle: Option<Bundle>,
}

/// A program of a contest package: several files that are built together in a folder of their own.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    /// For each name in that folder, where the file comes from.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// The main file, or the main class.
    pub entry: PathBuf,
    /// Text to replace in every file.
    pub constants: Vec<(String, String)>,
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
            hidden: Vec::new(),
            default_options: None,
            cases: Vec::new(),
            solutions: Vec::new(),
        }
    }

    pub fn puzzle(&self) -> Option<Puzzle> {
        if let Checker::Puzzle(puzzle) = self.checker { Some(puzzle) } else { None }
    }

    /// Whether an input cannot be judged without an answer.
    pub fn needs_answers(&self) -> bool {
        matches!(self.checker, Checker::Compare(_)) && self.interactor.is_none()
    }

    pub fn checker_programs(&self) -> &[Helper] {
        if let Checker::Programs(programs) = &self.checker { programs } else { &[] }
    }

    /// Every program of the problem that is not being graded.
    pub fn jury_sources(&self) -> impl Iterator<Item = &Source> {
        let helpers =
            self.checker_programs().iter().chain(&self.interactor).chain(&self.validators);
        helpers.map(|helper| &helper.source).chain(&self.reference).chain(&self.generator)
    }

    /// The input of `case`, and its answer if it has one.
    pub fn files_of(&self, case: &Case) -> impl Iterator<Item = PathBuf> {
        [&case.input].into_iter().chain(&case.answer).map(|file| self.case_folder.join(file))
    }
}

impl Source {
    /// The files that can be seen to belong to it without building it.
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.bundle {
            Some(bundle) => bundle.files.values().cloned().collect(),
            None => [vec![self.path.clone()], local_imports(&self.path)].concat(),
        }
    }
}
