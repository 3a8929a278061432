//! What `problem.yaml` says: the version, the kind of problem and the limits.

use std::time::Duration;

use super::IcpcPackage;
use super::domjudge::{Ini, time_limit_file};
use super::yaml::{Document, KnownKeys, Node};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::Result;
use crate::model::Size;
use crate::problem::{Derivation, Problem, Solution, TimeLimitOrigin};

const KEYS: KnownKeys = KnownKeys {
    read: "problem_format_version type validation validator_flags limits constants languages \
        allow_file_writing args output_validator_flags output_validator_args \
        input_validator_flags input_validator_args grading scoring",
    harmless: "name uuid version author authors credits source source_url license rights_owner \
        embargo_until keywords grader_flags libraries",
    unenforced: "",
};

const LIMIT_KEYS: KnownKeys = KnownKeys {
    read: "time_limit time_multiplier time_multipliers time_resolution memory output code \
        compilation_time validation_time validation_memory validation_passes time_safety_margin",
    harmless: "",
    unenforced: "compilation_memory validation_output",
};

const MULTIPLIER_KEYS: KnownKeys = KnownKeys {
    read: "ac_to_time_limit time_limit_to_tle",
    harmless: "",
    unenforced: "",
};

/// What `type` and `validation` declare.
#[derive(Clone, Copy, Default)]
pub struct ProblemType {
    pub is_custom: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    pub is_scoring: bool,
    pub checker_gives_scores: bool,
}

impl ProblemType {
    pub fn needs_output_validator(self) -> bool {
        self.is_custom || self.is_interactive || self.is_multi_pass
    }
}

pub fn is_legacy(metadata: &Document) -> Result<bool> {
    let node = metadata.top().get("problem_format_version");
    let version = node.text()?.unwrap_or("legacy".into());
    if !["legacy", "2023-07", "2025-09"]
        .iter()
        .any(|known| version.starts_with(known))
    {
        return Err(node.error(format!(
            "the format version `{version}` is not known, so no verdict could be trusted"
        )));
    }
    Ok(version.starts_with("legacy"))
}

impl IcpcPackage {
    pub(super) fn limits(&self) -> Node<'_> {
        self.metadata.top().get("limits")
    }

    pub(super) fn problem_type(&self) -> Result<ProblemType> {
        let mut problem_type = ProblemType::default();
        for key in ["type", "validation"] {
            let node = self.metadata.top().get(key);
            let refusal = |cause: &str| Err(node.error(format!("{cause}, and is not judged")));
            for word in node.words()? {
                match word.as_str() {
                    "pass-fail" | "default" => {}
                    "custom" => problem_type.is_custom = true,
                    "interactive" => problem_type.is_interactive = true,
                    "multi-pass" => problem_type.is_multi_pass = true,
                    "scoring" => problem_type.is_scoring = true,
                    "score" => problem_type.checker_gives_scores = true,
                    "submit-answer" => return refusal("this is a submit-answer problem"),
                    _ => return refusal(&format!("the problem type `{word}` is not known")),
                }
            }
        }
        Ok(problem_type)
    }

    pub(super) fn warn_of_unread_keys(&self, diagnostics: &mut Diagnostics) -> Result<()> {
        diagnostics.warn_all(self.metadata.warnings.clone());
        diagnostics.warn_all(KEYS.warnings(&self.metadata.top())?);
        diagnostics.warn_all(LIMIT_KEYS.warnings(&self.limits())?);
        diagnostics.warn_all(MULTIPLIER_KEYS.warnings(&self.limits().get("time_multipliers"))?);
        Ok(())
    }

    /// The English name, or else the first.
    pub(super) fn title(&self) -> Result<String> {
        let name = self.metadata.top().get("name");
        let names = if name.is_map() {
            name.pairs()?
        } else {
            vec![("", name)]
        };
        let name = names
            .iter()
            .find(|(language, _)| *language == "en")
            .or(names.first());
        Ok(name
            .and_then(|(_, name)| name.text().ok()?)
            .unwrap_or_default())
    }

    /// Sets all but the time limit.
    pub(super) fn set_limits(
        &self,
        problem: &mut Problem,
        problem_type: ProblemType,
    ) -> Result<()> {
        problem.limits.memory = self.size_limit("memory", 2048.0)?;
        // Contests do not count what is said to an interactor.
        problem.limits.output = if problem_type.is_interactive {
            Size::from_mib(1024)
        } else {
            self.size_limit("output", 8.0)?
        };
        problem.jury_limits.time = self.tool_time_limit("validation_time")?;
        problem.jury_limits.memory = self.size_limit("validation_memory", 2048.0)?;
        Ok(())
    }

    fn size_limit(&self, key: &str, default_mib: f64) -> Result<Size> {
        let mib = self.limits().get(key).positive()?.unwrap_or(default_mib);
        Ok(Size((mib * 1_048_576.0) as u64))
    }

    /// The time limit of a compiler or a validator.
    fn tool_time_limit(&self, key: &str) -> Result<Duration> {
        Ok(Duration::from_secs_f64(
            self.limits().get(key).positive()?.unwrap_or(60.0),
        ))
    }

    /// Sets how solutions are compiled and run.
    pub(super) fn set_run_rules(
        &self,
        problem: &mut Problem,
        problem_type: ProblemType,
    ) -> Result<()> {
        let allows_file_writing = self.metadata.top().get("allow_file_writing").boolean()?;
        problem.may_write_files = allows_file_writing.unwrap_or(false);
        problem.max_passes = self.max_passes(problem_type)?;
        problem.compile_time_limit = self.tool_time_limit("compilation_time")?;
        Ok(())
    }

    fn max_passes(&self, problem_type: ProblemType) -> Result<u64> {
        if !problem_type.is_multi_pass {
            return Ok(1);
        }
        Ok(self
            .limits()
            .get("validation_passes")
            .positive()?
            .unwrap_or(2.0) as u64)
    }

    /// Where the package states no time limit, it is to be derived from `timed_submissions`.
    pub(super) fn set_time_limit(
        &self,
        problem: &mut Problem,
        ini: &Ini,
        timed_submissions: Vec<Solution>,
        diagnostics: &mut Diagnostics,
    ) -> Result<()> {
        if let Some((time, file)) = self.stated_time_limit(ini, diagnostics)? {
            problem.limits.time = time;
            problem.time_limit_origin = TimeLimitOrigin::Stated(file.into());
        } else {
            let derivation = self.derivation(timed_submissions)?;
            problem.time_limit_origin = TimeLimitOrigin::Derived(derivation);
        }
        Ok(())
    }

    /// The time limit, and the name of the file that gives it.
    fn stated_time_limit(
        &self,
        ini: &Ini,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<(Duration, &'static str)>> {
        let places = [
            ("problem.yaml", self.limits().get("time_limit").positive()?),
            (Ini::NAME, ini.time_limit()?),
            (".timelimit", time_limit_file(&self.folder)?),
        ];
        let mut given = places
            .into_iter()
            .filter_map(|(name, seconds)| Some((name, seconds?)));
        let Some((place, seconds)) = given.next() else {
            return Ok(None);
        };
        for (name, other) in given.filter(|&(_, other)| other != seconds) {
            let cause = format!("this says {other} s, but the {seconds} s of {place} apply");
            diagnostics.warn(Diagnostic::at(self.folder.join(name), cause));
        }
        Ok(Some((Duration::from_secs_f64(seconds), place)))
    }

    /// How many times the limit a submission should take that is meant to be too slow.
    pub(super) fn safety_margin(&self) -> Result<f64> {
        let multipliers = self.limits().get("time_multipliers");
        let current = multipliers.get("time_limit_to_tle").positive()?;
        let legacy = self.limits().get("time_safety_margin").positive()?;
        let default = if self.is_legacy { 2.0 } else { 1.5 };
        Ok(current.or(legacy).unwrap_or(default))
    }

    fn derivation(&self, solutions: Vec<Solution>) -> Result<Derivation> {
        let limits = self.limits();
        let current = limits
            .get("time_multipliers")
            .get("ac_to_time_limit")
            .positive()?;
        let legacy = limits.get("time_multiplier").positive()?;
        Ok(Derivation {
            solutions,
            multiplier: current
                .or(legacy)
                .unwrap_or(if self.is_legacy { 5.0 } else { 2.0 }),
            resolution: limits.get("time_resolution").positive()?.unwrap_or(1.0),
        })
    }
}
