//! What `problem.yaml` says: the version, the kind of problem and the limits.

use std::time::Duration;

use super::Package;
use super::domjudge::Ini;
use super::yaml::{Document, Keys, Node};
use crate::model::{Fault, Report, Result, Size};
use crate::project::{Problem, Solution, Timing};

const KEYS: Keys = Keys {
    read: "problem_format_version type validation validator_flags limits constants languages \
        allow_file_writing args output_validator_flags output_validator_args \
        input_validator_flags input_validator_args",
    harmless: "name uuid version author authors credits source source_url license rights_owner \
        embargo_until keywords grading grader_flags scoring libraries",
    unenforced: "",
};

const LIMIT_KEYS: Keys = Keys {
    read: "time_limit time_multiplier time_multipliers time_resolution memory output code \
        compilation_time validation_time validation_memory validation_passes",
    harmless: "time_safety_margin",
    unenforced: "compilation_memory validation_output",
};

const MULTIPLIER_KEYS: Keys = Keys {
    read: "ac_to_time_limit",
    harmless: "time_limit_to_tle",
    unenforced: "",
};

/// What `type` and `validation` declare.
#[derive(Clone, Copy, Default)]
pub struct Kind {
    pub is_custom: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
}

impl Kind {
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
        return Err(node.fault(format!(
            "the format version `{version}` is not known, so no verdict could be trusted"
        )));
    }
    Ok(version.starts_with("legacy"))
}

impl Package {
    pub(super) fn limits(&self) -> Node<'_> {
        self.metadata.top().get("limits")
    }

    pub(super) fn kind(&self) -> Result<Kind> {
        let mut kind = Kind::default();
        for key in ["type", "validation"] {
            let node = self.metadata.top().get(key);
            let refusal = |cause: &str| {
                Err(node.fault(format!("{cause}; only pass-fail problems are judged")))
            };
            for word in node.words()? {
                match word.as_str() {
                    "pass-fail" | "default" => {}
                    "custom" => kind.is_custom = true,
                    "interactive" => kind.is_interactive = true,
                    "multi-pass" => kind.is_multi_pass = true,
                    "scoring" | "score" => return refusal("this is a scoring problem"),
                    "submit-answer" => return refusal("this is a submit-answer problem"),
                    _ => return refusal(&format!("the problem type `{word}` is not known")),
                }
            }
        }
        Ok(kind)
    }

    pub(super) fn warn_of_unread_keys(&self, report: &mut Report) -> Result<()> {
        report.warnings.extend(self.metadata.warnings.clone());
        report.warnings.extend(KEYS.warnings(&self.metadata.top())?);
        report.warnings.extend(LIMIT_KEYS.warnings(&self.limits())?);
        report
            .warnings
            .extend(MULTIPLIER_KEYS.warnings(&self.limits().get("time_multipliers"))?);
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
    pub(super) fn set_limits(&self, problem: &mut Problem, kind: Kind) -> Result<()> {
        problem.limits.memory = self.size_limit("memory", 2048.0)?;
        // Contests do not count what is said to an interactor.
        problem.limits.output = if kind.is_interactive {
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
    pub(super) fn tool_time_limit(&self, key: &str) -> Result<Duration> {
        Ok(Duration::from_secs_f64(
            self.limits().get(key).positive()?.unwrap_or(60.0),
        ))
    }

    pub(super) fn passes(&self, kind: Kind) -> Result<u64> {
        if !kind.is_multi_pass {
            return Ok(1);
        }
        Ok(self
            .limits()
            .get("validation_passes")
            .positive()?
            .unwrap_or(2.0) as u64)
    }

    /// The time limit, and the name of the file that gives it.
    pub(super) fn given_time_limit(
        &self,
        ini: &Ini,
        report: &mut Report,
    ) -> Result<Option<(Duration, &'static str)>> {
        let places = [
            ("problem.yaml", self.limits().get("time_limit").positive()?),
            (Ini::NAME, ini.time_limit()?),
            (
                ".timelimit",
                super::domjudge::time_limit_file(&self.folder)?,
            ),
        ];
        let mut given = places
            .into_iter()
            .filter_map(|(name, seconds)| Some((name, seconds?)));
        let Some((place, seconds)) = given.next() else {
            return Ok(None);
        };
        for (name, other) in given.filter(|&(_, other)| other != seconds) {
            let cause = format!("this says {other} s, but the {seconds} s of {place} apply");
            report
                .warnings
                .push(Fault::at(self.folder.join(name), cause));
        }
        Ok(Some((Duration::from_secs_f64(seconds), place)))
    }

    pub(super) fn derived_timing(&self, solutions: Vec<Solution>) -> Result<Timing> {
        let limits = self.limits();
        let current = limits
            .get("time_multipliers")
            .get("ac_to_time_limit")
            .positive()?;
        let legacy = limits.get("time_multiplier").positive()?;
        Ok(Timing::Derived {
            solutions,
            multiplier: current
                .or(legacy)
                .unwrap_or(if self.is_legacy { 5.0 } else { 2.0 }),
            resolution: limits.get("time_resolution").positive()?.unwrap_or(1.0),
        })
    }
}
