//! The verdicts that a submission must get: by its folder, by `submissions.yaml` or by a comment.

use std::path::Path;

use super::files::files_of;
use super::yaml::{Document, KnownKeys, Node};
use crate::diagnostics::Diagnostic;
use crate::error::Result;
use crate::model::Verdict::{self, Ac, Ce, Mle, Ole, Re, Tle, Wa};
use crate::model::{Rule, path_matches};
use crate::problem::Case;
use crate::text::source_text;

pub const CLASSIC_FOLDERS: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];
pub const LATER_FOLDERS: [&str; 2] = ["rejected", "brute_force"];

/// The time that a match takes grows with the length of the glob.
const MAX_GLOB_LENGTH: usize = 1000;

const SUBMISSION_KEYS: KnownKeys = KnownKeys {
    read: "language entrypoint permitted required message use_for_time_limit score",
    harmless: "authors model_solution",
    unenforced: "",
};

const CASE_KEYS: KnownKeys = KnownKeys {
    read: "permitted required message use_for_time_limit score",
    harmless: "",
    unenforced: "",
};

#[derive(Clone, Default)]
pub struct TimedRule {
    pub rule: Rule,
    pub time_limit_use: TimeLimitUse,
}

/// What `use_for_time_limit` says of the times on a rule's cases.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum TimeLimitUse {
    #[default]
    ByVerdicts,
    /// The limit is derived from them.
    Lower,
    /// The slowest should be well over the limit.
    Upper,
    Neither,
}

/// A `score` in `submissions.yaml`.
pub struct StatedScore<'a> {
    /// Empty for the whole problem.
    pub group: &'a str,
    pub node: Node<'a>,
}

/// All that a submission's folder and `submissions.yaml` say about it.
pub struct SubmissionSettings<'a> {
    pub language: Option<String>,
    pub entry: Option<String>,
    /// The first is the folder's.
    pub rules: Vec<TimedRule>,
    pub scores: Vec<StatedScore<'a>>,
}

/// DOMjudge's way to give the expected verdicts: a comment in any file of the submission.
pub enum ExpectedResults {
    Absent,
    Verdicts(Vec<Verdict>),
    /// It names no verdict that the judge has.
    Unknown(String),
}

impl<'a> SubmissionSettings<'a> {
    /// `name` is the submission's path within `submissions/`.
    pub fn read(document: &'a Document, name: &str, folder_rule: Rule) -> Result<Self> {
        let folder = name.split('/').next().unwrap_or_default();
        let mut rules = vec![TimedRule {
            rule: folder_rule,
            time_limit_use: TimeLimitUse::ByVerdicts,
        }];
        let (mut language, mut entry) = (None, None);
        let mut scores: Vec<StatedScore<'a>> = Vec::new();
        for (glob, settings) in document.top().pairs()? {
            if !path_matches(glob, name) {
                continue;
            }
            language = settings.get("language").text()?.or(language);
            entry = settings.get("entrypoint").text()?.or(entry);
            if glob == folder {
                rules[0] = read_rule(&settings, rules[0].rule.clone())?;
            } else {
                rules.push(read_rule(&settings, Rule::default())?);
            }
            for (key, value) in settings.pairs()? {
                if is_case_glob(key, &value) {
                    let rule = Rule {
                        cases: Some(key.into()),
                        ..Rule::default()
                    };
                    rules.push(read_rule(&value, rule)?);
                    let node = value.get("score");
                    scores.push(StatedScore { group: key, node });
                }
            }
            let node = settings.get("score");
            scores.push(StatedScore { group: "", node });
        }
        scores.retain(|score| !score.node.is_absent());
        Ok(SubmissionSettings {
            language,
            entry,
            rules,
            scores,
        })
    }
}

/// Warns of all in `submissions.yaml` that has no effect. `names` are those of the submissions.
pub fn unused_settings(
    document: &Document,
    names: &[String],
    cases: &[Case],
) -> Result<Vec<Diagnostic>> {
    let mut warnings = document.warnings.clone();
    for (glob, settings) in document.top().pairs()? {
        check_length(glob, &settings)?;
        if !names.iter().any(|name| path_matches(glob, name)) {
            warnings.push(settings.warning(format!("`{glob}` matches no submission")));
        }
        for (key, value) in settings.pairs()? {
            if !is_case_glob(key, &value) {
                warnings.extend(SUBMISSION_KEYS.warning(key, &value));
                continue;
            }
            check_length(key, &value)?;
            if !cases.iter().any(|case| path_matches(key, &case.name)) {
                warnings.push(value.warning(format!("`{key}` matches no case")));
            }
            warnings.extend(CASE_KEYS.warnings(&value)?);
        }
    }
    Ok(warnings)
}

fn is_case_glob(key: &str, value: &Node<'_>) -> bool {
    value.is_map() && !SUBMISSION_KEYS.knows(key)
}

fn check_length(glob: &str, value: &Node<'_>) -> Result<()> {
    if glob.len() > MAX_GLOB_LENGTH {
        let cause = format!("this glob is longer than the limit of {MAX_GLOB_LENGTH} bytes");
        return Err(value.error(cause));
    }
    Ok(())
}

fn read_rule(settings: &Node<'_>, mut rule: Rule) -> Result<TimedRule> {
    for (key, list) in [
        ("permitted", &mut rule.permitted),
        ("required", &mut rule.required),
    ] {
        let node = settings.get(key);
        if node.is_absent() {
            continue;
        }
        let names = node.words()?;
        let permits_nothing = key == "permitted" && names.is_empty();
        if permits_nothing || names.iter().any(|name| verdicts_named(name).is_none()) {
            return node.should_be("a list of AC, WA, TLE and RTE");
        }
        *list = verdicts(&names.join(" "));
    }
    rule.message = settings
        .get("message")
        .text()?
        .filter(|message| !message.is_empty());
    Ok(TimedRule {
        rule,
        time_limit_use: time_limit_use(&settings.get("use_for_time_limit"))?,
    })
}

fn time_limit_use(usage: &Node<'_>) -> Result<TimeLimitUse> {
    match (usage.text()?.as_deref(), usage.boolean()) {
        (Some("lower"), _) => Ok(TimeLimitUse::Lower),
        (Some("upper"), _) => Ok(TimeLimitUse::Upper),
        (_, Ok(Some(false))) => Ok(TimeLimitUse::Neither),
        (_, Ok(_)) => Ok(TimeLimitUse::ByVerdicts),
        (_, Err(_)) => usage.should_be("true, false, lower or upper"),
    }
}

impl ExpectedResults {
    pub fn of(submission: &Path) -> Result<ExpectedResults> {
        let Some(names) = comment_in(submission, "@EXPECTED_RESULTS@:")? else {
            return Ok(ExpectedResults::Absent);
        };
        let verdicts: Option<Vec<&[Verdict]>> = names.split(',').map(verdicts_named).collect();
        Ok(match verdicts {
            Some(verdicts) => ExpectedResults::Verdicts(verdicts.concat()),
            None => ExpectedResults::Unknown(names),
        })
    }
}

/// The rest of the line after `mark`, in the first file of the submission that has it.
pub fn comment_in(submission: &Path, mark: &str) -> Result<Option<String>> {
    Ok(files_of(submission)?.values().find_map(|file| {
        let text = source_text(file);
        let line = text.split_once(mark)?.1.lines().next().unwrap_or_default();
        Some(line.trim().trim_end_matches("*/").trim().into())
    }))
}

/// The format has no verdict for too much memory or output. Judges report the first as a run-time
/// error, and the second as that or as a wrong answer.
fn verdicts_named(name: &str) -> Option<&'static [Verdict]> {
    Some(
        match name.trim().to_ascii_uppercase().replace('_', "-").as_str() {
            "AC" | "CORRECT" | "ACCEPTED" => &[Ac],
            "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => &[Wa, Ole],
            "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[Tle],
            "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => &[Re, Mle, Ole],
            "OUTPUT-LIMIT" => &[Ole],
            "COMPILER-ERROR" => &[Ce],
            _ => return None,
        },
    )
}

pub fn verdicts(names: &str) -> Vec<Verdict> {
    names
        .split(' ')
        .filter_map(verdicts_named)
        .flatten()
        .copied()
        .collect()
}
