//! A problem, whichever reader made it. It states all its own rules, and nothing changes it later.

mod case;
mod case_names;
mod generation;
mod run_files;
mod self_test;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use case::{Case, CaseOptions, CaseOrigin, Unpacked, ValidatorArguments};
pub use case_names::CaseNames;
pub use generation::{Generation, GeneratorCommand, GeneratorOutput, MissingInput};
pub use run_files::{RunFiles, parse_file_name};
pub use self_test::{Claim, SelfTest, SelfTests};
use serde::Deserialize;

use crate::build::{Dialect, Source, digest};
use crate::checkers::{BuiltInChecker, Comparison};
use crate::error::{Error, Result};
use crate::exec::Hidden;
use crate::model::{Expectation, GroupRule, Limits, Rule, Scoring, Size};
use crate::shape::{Narrowing, Shape};
use crate::text::suggestion;

#[derive(Debug)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub url: String,
    pub cases: Vec<Case>,
    /// For inputs that are not among its cases.
    pub default_options: Option<Arc<CaseOptions>>,
    pub case_names: Option<CaseNames>,
    pub solutions: Vec<Solution>,
    /// That of its solutions and its reference.
    pub dialect: Dialect,

    pub checker: Checker,
    pub interactor: Option<JurySource>,
    pub validators: Vec<JurySource>,
    pub reference: Option<Source>,
    pub generator: Option<Source>,
    pub shape: Option<Shape>,
    /// For a package that may leave inputs and answers out.
    pub generation: Option<Generation>,
    pub self_tests: SelfTests,

    /// `None` if it is pass-fail.
    pub scoring: Option<Arc<Scoring>>,
    /// Scores the groups that `scoring` leaves to a program.
    pub grader: Option<Source>,
    pub group_bounds: Vec<GroupBounds>,

    pub limits: Limits,
    pub time_limit_origin: TimeLimitOrigin,
    pub safety_margins: Vec<SafetyMargin>,
    /// The limits of checkers, interactors, validators and generators.
    pub jury_limits: Limits,
    pub compile_time_limit: Duration,
    /// How often a solution may be run on one case.
    pub max_passes: u64,
    pub may_write_files: bool,
    pub run_files: RunFiles,
    /// Inputs are handed over byte for byte.
    pub raw_input: bool,
    /// So are answers, whatever the checker.
    pub raw_answers: bool,

    /// What the paths in a language's commands are relative to.
    pub root: PathBuf,
    pub case_folder: PathBuf,
    pub case_origin: CaseOrigin,
    /// They hold cases that are not judged, and that no solution may read either.
    pub other_case_folders: Vec<PathBuf>,
    /// Holds `case_folder`, if the cases came in one file.
    pub unpacked: Option<Arc<Unpacked>>,
    /// Holds the whole package, if that came in an archive.
    pub archive: Option<Arc<Unpacked>>,
    /// Where its solutions are looked for, among their modules.
    pub solution_folder: Option<PathBuf>,
    /// A folder that holds the whole problem, and that the judge never writes into.
    pub read_only_folder: Option<PathBuf>,
    /// Folders of the user's own headers and modules.
    pub libraries: Vec<PathBuf>,
    /// What solutions and compilers must not read.
    pub hidden: Arc<Hidden>,
}

#[derive(Clone, Debug)]
pub enum TimeLimitOrigin {
    /// The user's own settings, or the default.
    Settings,
    /// It was read from this place, of several that could give one.
    Stated(String),
    /// It is yet to be measured.
    Derived(Derivation),
}

/// The limit is the next multiple of `resolution` above `multiplier` times the slowest of `solutions`.
#[derive(Clone, Debug)]
pub struct Derivation {
    pub solutions: Vec<Solution>,
    pub multiplier: f64,
    pub resolution: f64,
}

/// A solution that is too slow should be so by a wide margin, or a faster machine would pass it.
#[derive(Clone, Debug)]
pub struct SafetyMargin {
    pub solution: PathBuf,
    /// On one of the cases that this covers, it should take `factor` times the limit.
    pub rule: Rule,
    pub factor: f64,
}

/// How far a group narrows the problem's shape.
#[derive(Clone, Debug, Hash)]
pub struct GroupBounds {
    /// Also the folder of its cases.
    pub name: String,
    pub narrowings: Vec<Narrowing>,
}

#[derive(Clone, Debug)]
pub enum Checker {
    BuiltIn(Arc<dyn BuiltInChecker>),
    /// All of them must accept.
    Programs(Vec<JurySource>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
}

/// A checker, interactor or validator, before it is built.
#[derive(Clone, Debug)]
pub struct JurySource {
    pub source: Source,
    pub protocol: Protocol,
    /// It is skipped where its language is not installed.
    pub is_optional: bool,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub source: Source,
    pub expectation: Expectation,
    pub origin: SolutionOrigin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SolutionOrigin {
    /// The user named it, so it is judged whatever it is.
    Named,
    /// It lies in the solution folder, and may turn out to be a module.
    Found,
    /// It came with the problem, and is skipped where its language is not installed.
    Jury,
}

impl Problem {
    pub fn new(id: String, case_folder: PathBuf) -> Problem {
        Problem {
            id,
            title: String::new(),
            url: String::new(),
            cases: Vec::new(),
            default_options: None,
            case_names: None,
            solutions: Vec::new(),
            dialect: Dialect::Modern,
            checker: Checker::BuiltIn(Arc::new(Comparison::TOKENS)),
            interactor: None,
            validators: Vec::new(),
            reference: None,
            generator: None,
            shape: None,
            scoring: None,
            grader: None,
            group_bounds: Vec::new(),
            generation: None,
            self_tests: SelfTests::default(),
            limits: Limits::DEFAULT,
            time_limit_origin: TimeLimitOrigin::Settings,
            safety_margins: Vec::new(),
            jury_limits: Limits {
                time: Duration::from_secs(10),
                memory: Size::from_mib(2048),
                output: Size::from_mib(2048),
            },
            compile_time_limit: Duration::from_secs(60),
            max_passes: 1,
            may_write_files: true,
            run_files: RunFiles::default(),
            raw_input: false,
            raw_answers: false,
            root: PathBuf::new(),
            case_folder,
            case_origin: CaseOrigin::Given,
            other_case_folders: Vec::new(),
            unpacked: None,
            archive: None,
            solution_folder: None,
            read_only_folder: None,
            libraries: Vec::new(),
            hidden: Arc::default(),
        }
    }

    pub fn built_in_checker(&self) -> Option<&dyn BuiltInChecker> {
        match &self.checker {
            Checker::BuiltIn(checker) => Some(&**checker),
            Checker::Programs(_) => None,
        }
    }

    pub fn checker_programs(&self) -> &[JurySource] {
        match &self.checker {
            Checker::BuiltIn(_) => &[],
            Checker::Programs(programs) => programs,
        }
    }

    /// Whether its checker is a built-in one that compares with an answer.
    pub fn compares_with_answers(&self) -> bool {
        self.built_in_checker()
            .is_some_and(BuiltInChecker::needs_answer)
    }

    /// Whether its checker judges by the input alone.
    pub fn knows_answers(&self) -> bool {
        self.built_in_checker()
            .is_some_and(|checker| !checker.needs_answer())
    }

    /// Whether an input cannot be judged without an answer.
    pub fn needs_answers(&self) -> bool {
        self.compares_with_answers() && self.interactor.is_none()
    }

    pub fn decodes_answers(&self) -> bool {
        let is_harmless = self
            .built_in_checker()
            .is_some_and(BuiltInChecker::forgives_line_ends);
        !self.raw_answers && (!self.raw_input || is_harmless)
    }

    /// Its checkers, interactor and validators.
    pub fn judging_programs(&self) -> impl Iterator<Item = &JurySource> {
        self.checker_programs()
            .iter()
            .chain(&self.interactor)
            .chain(&self.validators)
    }

    /// Every program of the problem that is not being graded.
    pub fn jury_sources(&self) -> impl Iterator<Item = &Source> {
        let judging = self.judging_programs().map(|program| &program.source);
        let of_cases = self.generation.iter().flat_map(|own| &own.generators);
        judging
            .chain(&self.reference)
            .chain(&self.generator)
            .chain(&self.grader)
            .chain(of_cases)
    }

    /// The command that makes the case's input, if that is not stored.
    pub fn command_for(&self, case: &Case) -> Option<&GeneratorCommand> {
        self.generation.as_ref()?.command_for(&self.input_of(case))
    }

    /// Gives `rule` to the solutions that must pass, and have no such rule yet.
    pub fn expect_full_marks(&mut self, rule: GroupRule) {
        for Solution { expectation, .. } in &mut self.solutions {
            if expectation.must_pass() && !expectation.demands(&rule.demand) {
                expectation.group_rules.push(rule.clone());
            }
        }
    }

    /// On some of the cases no score is known, so a solution that must pass has to pass each of them.
    pub fn expect_each_case_to_pass(&mut self) {
        for Solution { expectation, .. } in &mut self.solutions {
            if expectation.must_pass() && !expectation.rules.iter().any(Rule::can_fail) {
                expectation.rules = Expectation::accepted().rules;
            }
        }
    }

    pub fn input_of(&self, case: &Case) -> PathBuf {
        self.case_folder.join(&case.input)
    }

    pub fn answer_of(&self, case: &Case) -> Option<PathBuf> {
        Some(self.case_folder.join(case.answer.as_ref()?))
    }

    pub fn files_of(&self, case: &Case) -> impl Iterator<Item = PathBuf> + use<> {
        [self.input_of(case)]
            .into_iter()
            .chain(self.answer_of(case))
    }

    /// For `--group`.
    pub fn bounds_of_group(&self, name: &str) -> Result<&[Narrowing]> {
        let groups = &self.group_bounds;
        if let Some(group) = groups.iter().find(|group| group.name == name) {
            return Ok(&group.narrowings);
        }
        Err(Error::new(if self.read_only_folder.is_some() {
            "--group takes only the groups of judge.toml; in a package, narrow the shape with --set"
                .into()
        } else {
            let hint = suggestion(name, groups.iter().map(|group| group.name.as_str()));
            format!("judge.toml gives `{}` no group `{name}`{hint}", self.id)
        }))
    }

    pub fn case_named(&self, name: &str) -> Option<&Case> {
        self.cases.iter().find(|case| *case.name == *name)
    }

    pub fn is_in_solution_folder(&self, path: &Path) -> bool {
        self.solution_folder
            .as_ref()
            .is_some_and(|folder| path.starts_with(folder))
    }

    /// A digest of what decides its verdicts, apart from its programs and its cases.
    pub fn rules_digest(&self) -> String {
        let protocols = |programs: &[JurySource]| {
            programs
                .iter()
                .map(|program| program.protocol)
                .collect::<Vec<_>>()
        };
        let jury = [
            self.checker_programs(),
            self.interactor.as_slice(),
            &self.validators,
        ]
        .map(protocols);
        digest(&(
            &self.id,
            [self.limits, self.jury_limits],
            self.built_in_checker().map(BuiltInChecker::identity),
            jury,
            self.shape.as_ref().map(|shape| &shape.text),
            [self.raw_input, self.raw_answers, self.may_write_files],
            (&self.scoring, &self.group_bounds),
            self.max_passes,
            &self.run_files,
            self.generation.as_ref().map(|own| &own.commands),
            self.default_options
                .as_ref()
                .map(|options| options.digest()),
        ))
    }
}

impl GroupBounds {
    pub fn holds(&self, case: &str) -> bool {
        case.strip_prefix(&self.name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

impl JurySource {
    pub fn new(source: Source, protocol: Protocol) -> JurySource {
        JurySource {
            source,
            protocol,
            is_optional: false,
        }
    }
}

impl Solution {
    /// A file of the user's that must pass.
    pub fn named(source: Source) -> Solution {
        Solution {
            source,
            expectation: Expectation::accepted(),
            origin: SolutionOrigin::Named,
        }
    }
}
