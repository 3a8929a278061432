//! The arguments that a group or a case gives to submissions and validators.

use std::path::Path;

use super::IcpcPackage;
use super::yaml::{Document, KnownKeys, Node};
use crate::checkers::{Comparison, Spacing};
use crate::diagnostics::Diagnostic;
use crate::error::{At, Error, Result};
use crate::paths::file_name;
use crate::problem::{CaseOptions, JurySource, Problem};

/// The keys of `testdata.yaml`, `test_group.yaml` and a case's own YAML file.
pub const KEYS: KnownKeys = KnownKeys {
    read: "args output_validator_flags output_validator_args input_validator_flags \
        input_validator_args grading grader_flags static_validation_score \
        on_reject accept_score reject_score range scoring max_score score_aggregation require_pass",
    harmless: "full_feedback hint description input_visualizer_args output_visualizer_args \
        answer_validator_args",
    unenforced: "static_validator_args",
};

pub struct OptionReader<'a> {
    problem: &'a Problem,
    is_scoring: bool,
    /// The legacy `validator_flags`, which come before a group's own.
    first_flags: Vec<String>,
    /// Of all input validators, also those that cannot be run here.
    input_validator_names: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> OptionReader<'a> {
    pub fn new(package: &IcpcPackage, problem: &'a Problem) -> Result<OptionReader<'a>> {
        let paths = package.input_validator_paths()?;
        Ok(OptionReader {
            problem,
            is_scoring: package.problem_type()?.is_scoring,
            first_flags: package.metadata.top().get("validator_flags").words()?,
            input_validator_names: paths.iter().flat_map(|path| names_of(path)).collect(),
            warnings: Vec::new(),
        })
    }

    /// What `problem.yaml` gives to every case.
    pub fn for_package(&mut self, metadata: &Document) -> Result<CaseOptions> {
        let mut options = CaseOptions {
            checker_arguments: self.first_flags.clone(),
            ..CaseOptions::default()
        };
        self.apply(metadata, &mut options)?;
        Ok(options)
    }

    /// Changes the inherited `options` as a group's or a case's file says.
    pub fn read(&mut self, document: &Document, options: &mut CaseOptions) -> Result<()> {
        self.warnings.extend(document.warnings.clone());
        self.warnings.extend(KEYS.warnings(&document.top())?);
        self.apply(document, options)
    }

    fn apply(&mut self, document: &Document, options: &mut CaseOptions) -> Result<()> {
        for (key, value) in document.top().pairs()? {
            match key {
                "args" => options.arguments = value.words()?,
                "output_validator_flags" | "output_validator_args" => {
                    let own = self.output_arguments(&value)?;
                    options.checker_arguments = [self.first_flags.clone(), own].concat();
                }
                "input_validator_flags" | "input_validator_args" => {
                    options.validator_arguments = self.input_arguments(&value)?;
                }
                "grading" | "grader_flags" if !value.is_map() && !self.is_scoring => {
                    refuse_scoring(key, &value)?
                }
                "static_validation_score" if !value.is_absent() => {
                    return Err(value.error(format!(
                        "`{key}` asks for a static validator, which the judge does not run, so no verdict could be trusted"
                    )));
                }
                _ => {}
            }
        }
        if self.problem.needs_answers() {
            let comparison = default_validator(&options.checker_arguments).at(&document.path)?;
            options.comparison = Some(comparison);
        }
        Ok(())
    }

    /// One list for each of the problem's input validators.
    fn input_arguments(&mut self, value: &Node<'_>) -> Result<Vec<Vec<String>>> {
        let lists = argument_lists(value)?;
        for name in lists.iter().filter_map(|list| list.validator.as_ref()) {
            if !self.input_validator_names.contains(name) {
                let cause =
                    format!("there is no input validator `{name}`, so its flags are unused");
                self.warnings.push(value.warning(cause));
            }
        }
        let arguments = |validator: &JurySource| {
            let own = lists.iter().find(|list| list.is_for(validator));
            own.map_or(Vec::new(), |list| list.words.clone())
        };
        Ok(self.problem.validators.iter().map(arguments).collect())
    }

    fn output_arguments(&self, value: &Node<'_>) -> Result<Vec<String>> {
        let mut lists = argument_lists(value)?;
        let Some(list) = lists.pop() else {
            return Ok(Vec::new());
        };
        let Some(name) = &list.validator else {
            return Ok(list.words);
        };
        let validators: Vec<&JurySource> = self
            .problem
            .checker_programs()
            .iter()
            .chain(&self.problem.interactor)
            .collect();
        if validators.len() > 1 || !lists.is_empty() {
            let cause =
                "the judge runs all output validators with the same flags, and cannot pick one";
            return Err(value.error(cause));
        }
        let exists = match validators.first() {
            Some(validator) => list.is_for(validator),
            None => matches!(name.as_str(), "default" | "default_validator"),
        };
        if !exists {
            return Err(value.error(format!("no output validator `{name}` is in use")));
        }
        Ok(list.words)
    }
}

struct ArgumentList {
    /// `None` if it is for all validators.
    validator: Option<String>,
    words: Vec<String>,
}

impl ArgumentList {
    fn is_for(&self, validator: &JurySource) -> bool {
        self.validator
            .as_ref()
            .is_none_or(|name| names_of(&validator.source.path).contains(name))
    }
}

/// A validator is named with or without its extension.
fn names_of(validator: &Path) -> [String; 2] {
    [
        file_name(validator),
        file_name(&validator.with_extension("")),
    ]
}

/// Reads one list for all validators, a map with `name` and `flags`, or a map from names to lists.
fn argument_lists(value: &Node<'_>) -> Result<Vec<ArgumentList>> {
    if !value.is_map() {
        return Ok(vec![ArgumentList {
            validator: None,
            words: value.words()?,
        }]);
    }
    let pairs = value.pairs()?;
    if pairs
        .iter()
        .all(|(key, _)| matches!(*key, "name" | "flags"))
    {
        let validator = value.get("name").text()?;
        return Ok(vec![ArgumentList {
            validator,
            words: value.get("flags").words()?,
        }]);
    }
    let list = |(name, words): (&str, Node<'_>)| {
        Ok(ArgumentList {
            validator: Some(name.into()),
            words: words.words()?,
        })
    };
    pairs.into_iter().map(list).collect()
}

fn refuse_scoring(key: &str, value: &Node<'_>) -> Result<()> {
    let changes_verdicts = [
        "custom",
        "always_accept",
        "accept_if_any_accepted",
        "ignore_sample",
    ];
    match value
        .words()?
        .iter()
        .find(|word| changes_verdicts.contains(&word.as_str()))
    {
        Some(word) => Err(value.error(format!(
            "`{key}: {word}` is a way of scoring, but problem.yaml lacks `type: scoring`"
        ))),
        None => Ok(()),
    }
}

/// The comparison that the format's default output validator makes, given these flags.
fn default_validator(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison {
        keeps_byte_order_mark: true,
        ..Comparison::TOKENS_IGNORING_CASE
    };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => comparison.ignores_case = false,
            "space_change_sensitive" => comparison.spacing = Spacing::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let value = tolerance_value(flag, flags.next())?;
                let tolerance = comparison.tolerance.get_or_insert_default();
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = value;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = value;
                }
            }
            _ => {
                let cause = format!("the default output validator has no flag `{flag}`");
                return Err(Error::new(cause));
            }
        }
    }
    Ok(comparison)
}

fn tolerance_value(flag: &str, word: Option<&str>) -> Result<f64> {
    match word.map(str::parse::<f64>) {
        Some(Ok(value)) if value >= 0.0 => Ok(value),
        _ => Err(Error::new(format!(
            "`{flag}` needs a number that is not negative"
        ))),
    }
}
