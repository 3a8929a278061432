//! The jury's submissions, and the verdicts that each must get.

use std::path::Path;

use super::programs::files_of;
use super::yaml::{Document, Node};
use super::{Package, members};
use crate::model::Verdict::{self, Ac, Ce, Mle, Ole, Re, Tle, Wa};
use crate::model::{Expectation, Fault, Result, Rule, path_matches};
use crate::project::Solution;
use crate::project::imports::source_text;
use crate::project::paths::{file_name, relative};

const CLASSIC_FOLDERS: [&str; 4] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

pub struct Submission {
    pub solution: Solution,
    /// The same program, with a rule for each set of cases on which it must be within the time limit.
    pub bounds_time_limit: Option<Solution>,
}

/// The format has no verdict for too much memory or output. Judges report the first as a run-time
/// error, and the second as that or as a wrong answer.
fn verdicts_named(name: &str) -> Option<&'static [Verdict]> {
    Some(match name.trim().to_ascii_uppercase().replace('_', "-").as_str() {
        "AC" | "CORRECT" | "ACCEPTED" => &[Ac],
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => &[Wa, Ole],
        "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[Tle],
        "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => &[Re, Mle, Ole],
        "OUTPUT-LIMIT" => &[Ole],
        "COMPILER-ERROR" => &[Ce],
        _ => return None,
    })
}

fn verdicts(names: &str) -> Vec<Verdict> {
    names.split(' ').filter_map(verdicts_named).flatten().copied().collect()
}

/// A rule, and what `use_for_time_limit` says about it.
type TimedRule = (Rule, Option<String>);

impl Package {
    /// Those that can be run here, and why the others cannot.
    pub(super) fn submissions(&self) -> Result<(Vec<Submission>, Vec<Fault>)> {
        let top = self.folder.join("submissions");
        let document = Document::read(&top.join("submissions.yaml"), &[])?;
        let (mut submissions, mut skipped) = (Vec::new(), Vec::new());
        for folder in members(&top)?.into_iter().filter(|folder| folder.is_dir()) {
            for path in members(&folder)? {
                match self.read_submission(&path, &relative(&path, &top), &document)? {
                    Ok(submission) => submissions.push(submission),
                    Err(cause) => skipped.push(Fault::at(path, cause)),
                }
            }
        }
        Ok((submissions, skipped))
    }

    /// The user's own solution. It gets the package's included files, if there are any.
    pub(super) fn outsider(&self, path: &Path) -> Result<Solution> {
        let plain = self.languages.source(path)?;
        let source = if self.folder.join("include").is_dir() {
            self.submission(path, None, None)?.unwrap_or(plain)
        } else {
            plain
        };
        Ok(Solution { source, expectation: Expectation::accepted() })
    }

    fn read_submission(
        &self,
        path: &Path,
        name: &str,
        document: &Document,
    ) -> Result<Result<Submission, String>> {
        let folder = path.parent().map(file_name).unwrap_or_default();
        let mut rules: Vec<TimedRule> = vec![(self.folder_rule(&folder), None)];
        let (mut language, mut entry) = (None, None);
        for (glob, settings) in
            document.top().pairs()?.into_iter().filter(|(glob, _)| path_matches(glob, name))
        {
            language = settings.get("language").text()?.or(language);
            entry = settings.get("entrypoint").text()?.or(entry);
            if glob == folder {
                rules[0] = read_rule(&settings, rules[0].0.clone())?;
            } else {
                rules.push(read_rule(&settings, Rule::default())?);
            }
            for (cases, settings) in settings
                .pairs()?
                .into_iter()
                .filter(|(key, value)| value.is_map() && key != "authors")
            {
                rules.push(read_rule(&settings, Rule { cases: Some(cases), ..Rule::default() })?);
            }
        }
        let source = match self.submission(path, language.as_deref(), entry.as_deref())? {
            Ok(source) => source,
            Err(cause) => return Ok(Err(cause)),
        };

        let bounds_limit = |(rule, usage): &&TimedRule| match usage.as_deref() {
            Some(usage @ ("false" | "lower" | "upper")) => usage == "lower",
            _ if self.is_legacy => rule.permitted == [Ac],
            _ => !rule.permits(Tle),
        };
        let timed: Vec<Rule> =
            rules.iter().filter(bounds_limit).map(|(rule, _)| rule.clone()).collect();
        let solution = |rules: Vec<Rule>| Solution {
            source: source.clone(),
            expectation: Expectation { rules, first_failure_decides: false },
        };
        let bounds_time_limit = (!timed.is_empty()).then(|| solution(timed));
        let mut solution = solution(rules.into_iter().map(|(rule, _)| rule).collect());
        if !CLASSIC_FOLDERS.contains(&folder.as_str())
            && let Some(tagged) = tagged_verdicts(path)?
        {
            solution.expectation = Expectation::one_of(&tagged);
        }
        Ok(Ok(Submission { solution, bounds_time_limit }))
    }

    fn folder_rule(&self, folder: &str) -> Rule {
        let (permitted, required) = match (folder, self.is_legacy) {
            ("accepted", _) => ("AC", ""),
            ("wrong_answer", _) => ("AC WA", "WA"),
            ("time_limit_exceeded", true) => ("AC WA TLE", "TLE"),
            ("time_limit_exceeded", false) => ("AC TLE", "TLE"),
            ("run_time_error", true) => ("", "RTE"),
            ("run_time_error", false) => ("AC RTE", "RTE"),
            ("rejected", _) => ("", "WA TLE RTE"),
            ("brute_force", _) => ("AC TLE RTE", "TLE RTE"),
            _ => ("", ""),
        };
        Rule { permitted: verdicts(permitted), required: verdicts(required), ..Rule::default() }
    }
}

fn read_rule(settings: &Node<'_>, mut rule: Rule) -> Result<TimedRule> {
    for (key, list) in [("permitted", &mut rule.permitted), ("required", &mut rule.required)] {
        let names = settings.get(key).words()?;
        if names.iter().any(|name| verdicts_named(name).is_none()) {
            return settings.get(key).should_be("a list of AC, WA, TLE and RTE");
        } else if !names.is_empty() {
            *list = verdicts(&names.join(" "));
        }
    }
    rule.message = settings.get("message").text()?.filter(|message| !message.is_empty());
    Ok((rule, settings.get("use_for_time_limit").text()?))
}

/// DOMjudge's way to give the expected verdicts: a comment in any file of the submission.
fn tagged_verdicts(path: &Path) -> Result<Option<Vec<Verdict>>> {
    Ok(files_of(path)?.values().find_map(|file| {
        let text = source_text(file);
        let names = text
            .split_once("@EXPECTED_RESULTS@:")?
            .1
            .lines()
            .next()?
            .trim_end()
            .trim_end_matches("*/");
        Some(names.split(',').map(verdicts_named).collect::<Option<Vec<&[Verdict]>>>()?.concat())
    }))
}
