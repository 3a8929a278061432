//! The jury's submissions, and solutions from outside the package.

use std::path::{Path, PathBuf};

use super::IcpcPackage;
use super::files::visible_entries;
use super::programs::PackageProgram;
use super::rules::{
    CLASSIC_FOLDERS, ExpectedResults, LATER_FOLDERS, SubmissionSettings, TimeLimitUse, TimedRule,
    unused_settings, verdicts,
};
use super::scoring::ScoringKeys;
use super::spelling::did_you_mean;
use super::yaml::Document;
use crate::build::Source;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::Result;
use crate::model::{Expectation, Rule, Scoring, Verdict};
use crate::paths::{extension, file_name, relative};
use crate::problem::{Problem, SafetyMargin, Solution, SolutionOrigin};

const SETTINGS: &str = "submissions.yaml";

pub struct Submission {
    pub solution: Solution,
    /// The same program, with a rule for each set of cases on which it must be within the time limit.
    pub timed: Option<Solution>,
    pub margins: Vec<SafetyMargin>,
    /// They matter only if this submission is judged.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Submissions {
    pub runnable: Vec<Submission>,
    /// Why the others cannot be run here.
    pub skipped: Vec<Diagnostic>,
}

impl IcpcPackage {
    pub(super) fn submissions(
        &self,
        problem: &Problem,
        keys: Option<ScoringKeys>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Submissions> {
        let top = self.folder.join("submissions");
        let mut submissions = Submissions::default();
        let paths = submission_paths(&top, &mut submissions.skipped, diagnostics)?;
        let names: Vec<String> = paths.iter().map(|path| relative(path, &top)).collect();
        let document = Document::read(&top.join(SETTINGS))?;
        diagnostics.warn_all(unused_settings(&document, &names, &problem.cases)?);

        for (path, name) in paths.iter().zip(&names) {
            let folder_rule = self.folder_rule(&folder_of(path));
            let settings = SubmissionSettings::read(&document, name, folder_rule)?;
            let (language, entry) = (settings.language.as_deref(), settings.entry.as_deref());
            match self.submission_program(path, language, entry)? {
                PackageProgram::Runnable(source) => {
                    let scoring = problem.scoring.as_deref().zip(keys);
                    submissions
                        .runnable
                        .push(self.with_rules(source, settings, scoring)?)
                }
                PackageProgram::Unsupported(cause) => {
                    submissions.skipped.push(Diagnostic::at(path, cause))
                }
            }
        }
        Ok(submissions)
    }

    /// The user's own solution. It gets the package's included files, if there are any.
    pub(super) fn outside_solution(&self, path: &Path) -> Result<Solution> {
        let plain = self.languages.source(path)?;
        if self.folder.join("include").is_dir()
            && let PackageProgram::Runnable(bundled) = self.submission_program(path, None, None)?
        {
            return Ok(Solution::named(bundled));
        }
        Ok(Solution::named(plain))
    }

    fn with_rules(
        &self,
        source: Source,
        settings: SubmissionSettings<'_>,
        scoring: Option<(&Scoring, ScoringKeys)>,
    ) -> Result<Submission> {
        let rules = &settings.rules;
        let timed_rules: Vec<&TimedRule> = rules
            .iter()
            .filter(|rule| self.bounds_time_limit(rule))
            .collect();
        let mut submission = Submission {
            timed: (!timed_rules.is_empty()).then(|| jury_solution(source.clone(), timed_rules)),
            margins: self.safety_margins(&source.path, rules)?,
            solution: jury_solution(source, rules),
            warnings: Vec::new(),
        };
        self.apply_expected_results(&mut submission)?;
        if let Some(scoring) = scoring {
            self.add_group_rules(&mut submission, settings.scores, scoring)?;
        } else {
            let cause = "`score` is not checked, because the problem is pass-fail";
            let warnings = settings.scores.iter().map(|own| own.node.warning(cause));
            submission.warnings.extend(warnings);
        }
        submission
            .warnings
            .extend(unchecked_warning(&submission.solution));
        Ok(submission)
    }

    /// As in DOMjudge, the comment counts only outside the classic folders.
    fn apply_expected_results(&self, submission: &mut Submission) -> Result<()> {
        let Solution {
            source,
            expectation,
            ..
        } = &mut submission.solution;
        let folder = folder_of(&source.path);
        if CLASSIC_FOLDERS.contains(&folder.as_str()) {
            return Ok(());
        }
        match ExpectedResults::of(&source.path)? {
            ExpectedResults::Absent => {}
            ExpectedResults::Unknown(names) => {
                let cause =
                    format!("`@EXPECTED_RESULTS@: {names}` is not understood, and is ignored");
                submission
                    .warnings
                    .push(Diagnostic::at(&source.path, cause));
            }
            ExpectedResults::Verdicts(verdicts) => {
                let folder_rule = self.folder_rule(&folder);
                if expectation
                    .rules
                    .iter()
                    .any(|rule| rule.can_fail() && *rule != folder_rule)
                {
                    let cause =
                        format!("its `@EXPECTED_RESULTS@` replaces the rules of {SETTINGS}");
                    submission
                        .warnings
                        .push(Diagnostic::at(&source.path, cause));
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
        match timed.time_limit_use {
            TimeLimitUse::ByVerdicts => by_default,
            given => given == TimeLimitUse::Lower,
        }
    }

    fn safety_margins(&self, solution: &Path, rules: &[TimedRule]) -> Result<Vec<SafetyMargin>> {
        let factor = self.safety_margin()?;
        let is_opted_out = |timed: &TimedRule| timed.time_limit_use == TimeLimitUse::Neither;
        let is_too_slow = |timed: &&TimedRule| match timed.time_limit_use {
            TimeLimitUse::ByVerdicts => {
                timed.rule.required == [Verdict::Tle] && !rules.iter().any(is_opted_out)
            }
            given => given == TimeLimitUse::Upper,
        };
        let margin = |timed: &TimedRule| SafetyMargin {
            solution: solution.into(),
            rule: timed.rule.clone(),
            factor,
        };
        Ok(rules.iter().filter(is_too_slow).map(margin).collect())
    }

    pub(super) fn folder_rule(&self, folder: &str) -> Rule {
        let (permitted, required) = match folder {
            "accepted" => ("AC", ""),
            "wrong_answer" => ("AC WA", "WA"),
            "time_limit_exceeded" if self.is_legacy => ("AC WA TLE", "TLE"),
            "time_limit_exceeded" => ("AC TLE", "TLE"),
            "run_time_error" if self.is_legacy => ("", "RTE"),
            "run_time_error" => ("AC RTE", "RTE"),
            "rejected" => ("", "WA TLE RTE"),
            "brute_force" => ("AC TLE RTE", "TLE RTE"),
            _ => ("", ""),
        };
        Rule {
            permitted: verdicts(permitted),
            required: verdicts(required),
            ..Rule::default()
        }
    }
}

/// What the folders in `top` hold. A program that lies beside those folders is `skipped`.
fn submission_paths(
    top: &Path,
    skipped: &mut Vec<Diagnostic>,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> = Vec::new();
    for path in visible_entries(top)? {
        if path.is_dir() {
            paths.extend(visible_entries(&path)?);
        } else if !matches!(extension(&path), "yaml" | "yml") {
            let cause = "it is in no folder that gives its verdict, such as accepted/";
            skipped.push(Diagnostic::at(path, cause));
        } else if file_name(&path) != SETTINGS {
            let cause = format!("this is not read; did you mean `{SETTINGS}`?");
            diagnostics.warn(Diagnostic::at(path, cause));
        }
    }
    Ok(paths)
}

fn folder_of(submission: &Path) -> String {
    submission.parent().map(file_name).unwrap_or_default()
}

fn jury_solution<'a>(source: Source, rules: impl IntoIterator<Item = &'a TimedRule>) -> Solution {
    let rules = rules.into_iter().map(|timed| timed.rule.clone()).collect();
    let expectation = Expectation {
        rules,
        ..Expectation::default()
    };
    Solution {
        source,
        expectation,
        origin: SolutionOrigin::Jury,
    }
}

/// Names a submission of which nothing is expected, as happens in a misspelt folder.
fn unchecked_warning(solution: &Solution) -> Option<Diagnostic> {
    if solution.expectation.can_fail() {
        return None;
    }
    let folder = folder_of(&solution.source.path);
    let hint = did_you_mean(&folder, CLASSIC_FOLDERS.into_iter().chain(LATER_FOLDERS));
    let cause = format!("any verdict passes, because the folder `{folder}` expects none{hint}");
    Some(Diagnostic::at(&solution.source.path, cause))
}
