//! The jury's submissions, and solutions from outside the package.

use std::path::{Path, PathBuf};

use super::rules::{
    CLASSIC_FOLDERS, LATER_FOLDERS, Settings, Tag, TimedRule, idle_settings, verdicts,
};
use super::spelling::did_you_mean;
use super::yaml::Document;
use super::{Package, members};
use crate::model::{Expectation, Fault, Report, Result, Rule, Verdict};
use crate::project::paths::{extension, file_name, relative};
use crate::project::{Case, Solution, Source};

const SETTINGS: &str = "submissions.yaml";

pub struct Submission {
    pub solution: Solution,
    /// The same program, with a rule for each set of cases on which it must be within the time limit.
    pub bounds_time_limit: Option<Solution>,
    /// They matter only if this submission is judged.
    pub warnings: Vec<Fault>,
}

#[derive(Default)]
pub struct Submissions {
    pub runnable: Vec<Submission>,
    /// Why the others cannot be run here.
    pub skipped: Vec<Fault>,
}

impl Package {
    pub(super) fn submissions(&self, cases: &[Case], report: &mut Report) -> Result<Submissions> {
        let top = self.folder.join("submissions");
        let mut submissions = Submissions::default();
        let mut paths: Vec<PathBuf> = Vec::new();
        for path in members(&top)? {
            if path.is_dir() {
                paths.extend(members(&path)?);
            } else if !matches!(extension(&path), "yaml" | "yml") {
                let cause = "it is in no folder that gives its verdict, such as accepted/";
                submissions.skipped.push(Fault::at(path, cause));
            } else if file_name(&path) != SETTINGS {
                let cause = format!("this is not read; did you mean `{SETTINGS}`?");
                report.warnings.push(Fault::at(path, cause));
            }
        }

        let names: Vec<String> = paths.iter().map(|path| relative(path, &top)).collect();
        let document = Document::read(&top.join(SETTINGS))?;
        report
            .warnings
            .extend(idle_settings(&document, &names, cases)?);
        for (path, name) in paths.iter().zip(&names) {
            let settings = Settings::read(&document, name, self.folder_rule(&folder_of(path)))?;
            match self.submission(
                path,
                settings.language.as_deref(),
                settings.entry.as_deref(),
            )? {
                Ok(source) => submissions
                    .runnable
                    .push(self.with_rules(source, &settings.rules)?),
                Err(cause) => submissions.skipped.push(Fault::at(path, cause)),
            }
        }
        Ok(submissions)
    }

    /// The user's own solution. It gets the package's included files, if there are any.
    pub(super) fn outsider(&self, path: &Path) -> Result<Solution> {
        let plain = self.languages.source(path)?;
        let source = if self.folder.join("include").is_dir() {
            self.submission(path, None, None)?.unwrap_or(plain)
        } else {
            plain
        };
        Ok(Solution {
            source,
            expectation: Expectation::accepted(),
        })
    }

    fn with_rules(&self, source: Source, rules: &[TimedRule]) -> Result<Submission> {
        let timed = expectation(rules.iter().filter(|rule| self.bounds_time_limit(rule)));
        let bounds_time_limit = (!timed.rules.is_empty()).then(|| Solution {
            source: source.clone(),
            expectation: timed,
        });
        let mut submission = Submission {
            solution: Solution {
                source,
                expectation: expectation(rules),
            },
            bounds_time_limit,
            warnings: Vec::new(),
        };
        self.apply_tag(&mut submission)?;
        submission
            .warnings
            .extend(unchecked_warning(&submission.solution));
        Ok(submission)
    }

    /// As in DOMjudge, the comment counts only outside the classic folders.
    fn apply_tag(&self, submission: &mut Submission) -> Result<()> {
        let Solution {
            source,
            expectation,
        } = &mut submission.solution;
        let folder = folder_of(&source.path);
        if CLASSIC_FOLDERS.contains(&folder.as_str()) {
            return Ok(());
        }
        match Tag::of(&source.path)? {
            Tag::Absent => {}
            Tag::Unknown(names) => {
                let cause =
                    format!("`@EXPECTED_RESULTS@: {names}` is not understood, and is ignored");
                submission.warnings.push(Fault::at(&source.path, cause));
            }
            Tag::Verdicts(verdicts) => {
                let folder_rule = self.folder_rule(&folder);
                if expectation
                    .rules
                    .iter()
                    .any(|rule| rule.can_fail() && *rule != folder_rule)
                {
                    let cause =
                        format!("its `@EXPECTED_RESULTS@` replaces the rules of {SETTINGS}");
                    submission.warnings.push(Fault::at(&source.path, cause));
                }
                *expectation = Expectation::one_of(&verdicts);
            }
        }
        Ok(())
    }

    fn bounds_time_limit(&self, timed: &TimedRule) -> bool {
        let by_default = if self.is_legacy {
            timed.rule.permitted == [Verdict::Ac]
        } else {
            !timed.rule.permits(Verdict::Tle)
        };
        timed.bounds_time_limit.unwrap_or(by_default)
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
        Rule {
            permitted: verdicts(permitted),
            required: verdicts(required),
            ..Rule::default()
        }
    }
}

fn folder_of(submission: &Path) -> String {
    submission.parent().map(file_name).unwrap_or_default()
}

fn expectation<'a>(rules: impl IntoIterator<Item = &'a TimedRule>) -> Expectation {
    let rules = rules.into_iter().map(|timed| timed.rule.clone()).collect();
    Expectation {
        rules,
        first_failure_decides: false,
    }
}

/// Names a submission of which nothing is expected, as happens in a misspelt folder.
fn unchecked_warning(solution: &Solution) -> Option<Fault> {
    if solution.expectation.rules.iter().any(Rule::can_fail) {
        return None;
    }
    let folder = folder_of(&solution.source.path);
    let hint = did_you_mean(&folder, CLASSIC_FOLDERS.into_iter().chain(LATER_FOLDERS));
    let cause = format!("any verdict passes, because the folder `{folder}` expects none{hint}");
    Some(Fault::at(&solution.source.path, cause))
}
