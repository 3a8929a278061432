//! Reads a contest package in the ICPC format, in its legacy and current versions and mixtures of
//! the two.

mod data;
mod programs;
mod submissions;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;

use self::yaml::Document;
use super::paths::{entries, file_name};
use super::{Checker, Helper, Languages, PackageRules, Problem, Protocol, Solution, Timing};
use crate::model::{Fault, Limits, Report, Result, Size};
use crate::text::read_text;

/// The keys of `problem.yaml` that bear on verdicts.
const KEYS: &str =
    "problem_format_version type validation validator_flags limits constants allow_file_writing";
const LIMIT_KEYS: &str = "time_limit time_multiplier time_multipliers time_resolution memory output \
    compilation_time validation_time validation_memory validation_passes";

pub struct Package {
    folder: PathBuf,
    metadata: Document,
    is_legacy: bool,
    languages: Languages,
    constants: Vec<(String, String)>,
}

fn is_package(folder: &Path) -> bool {
    ["problem.yaml", "domjudge-problem.ini"].iter().any(|name| folder.join(name).is_file())
        || (folder.join("data/secret").is_dir() && folder.join("submissions").is_dir())
}

/// What a folder of a package holds, less the names that the format ignores.
fn members(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| !file_name(path).starts_with('-') && !super::is_ignored(&file_name(path)));
    Ok(paths)
}

impl Package {
    pub fn all_under(folder: &Path) -> Vec<PathBuf> {
        let mut found: Vec<PathBuf> = Vec::new();
        let mut walk =
            WalkDir::new(folder).max_depth(3).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else {
                continue;
            };
            if entry.depth() > 0 && entry.is_hidden() {
                walk.skip_current_dir();
            } else if is_package(entry.path()) {
                found.push(entry.into_path());
                walk.skip_current_dir();
            }
        }
        found
    }

    /// The package, if `path` is one of its submissions or a folder of them.
    pub fn of_submission(path: &Path) -> Option<PathBuf> {
        let submissions =
            path.ancestors().skip(1).take(2).find(|folder| folder.ends_with("submissions"))?;
        submissions.parent().filter(|folder| is_package(folder)).map(PathBuf::from)
    }

    pub fn open(folder: &Path, languages: &Languages) -> Result<Package> {
        let metadata = Document::read(&folder.join("problem.yaml"), &[])?;
        let version =
            metadata.top().get("problem_format_version").text()?.unwrap_or("legacy".into());
        let is_legacy = version.starts_with("legacy");
        if !is_legacy && !version.starts_with("2023-07") && !version.starts_with("2025-09") {
            return Err(metadata.fault(format!(
                "the format version `{version}` is not known, so no verdict could be trusted"
            )));
        }
        let mut constants: Vec<(String, String)> = Vec::new();
        for (name, constant) in metadata.top().get("constants").pairs()? {
            let variants = if constant.is_map() {
                constant.pairs()?
            } else {
                vec![("value".into(), constant)]
            };
            for (variant, value) in variants {
                let value = value.text()?.unwrap_or_default();
                constants.extend(
                    (variant == "value").then(|| (format!("{{{{{name}}}}}"), value.clone())),
                );
                constants.push((format!("{{{{{name}.{variant}}}}}"), value));
            }
        }
        Ok(Package {
            folder: folder.into(),
            metadata,
            is_legacy,
            languages: programs::contest_languages(languages),
            constants,
        })
    }

    /// The problem, with all its submissions if `whole`, and with the `named` files and folders.
    pub fn problem(&self, whole: bool, named: &[&Path], report: &mut Report) -> Result<Problem> {
        let top = self.metadata.top();
        let kinds = [top.get("type").words()?, top.get("validation").words()?].concat();
        let is = |kind: &str| kinds.iter().any(|known| known == kind);
        for kind in &kinds {
            let cause = match kind.as_str() {
                "pass-fail" | "default" | "custom" | "interactive" | "multi-pass" => continue,
                "scoring" | "score" => "this is a scoring problem".into(),
                "submit-answer" => "this is a submit-answer problem".into(),
                _ => format!("the problem type `{kind}` is not known"),
            };
            return Err(self
                .metadata
                .fault(format!("{cause}; only pass-fail problems are judged")));
        }

        let limits = top.get("limits");
        report
            .warnings
            .extend([top.misspelt_keys(KEYS)?, limits.misspelt_keys(LIMIT_KEYS)?].concat());
        let size = |key: &str, default: f64| {
            Ok::<Size, Fault>(Size(
                (limits.get(key).positive()?.unwrap_or(default) * 1_048_576.0) as u64,
            ))
        };
        let time = |key: &str| {
            Ok::<Duration, Fault>(Duration::from_secs_f64(
                limits.get(key).positive()?.unwrap_or(60.0),
            ))
        };
        let mut problem = Problem::new(file_name(&self.folder), self.folder.join("data"));
        let name = top.get("name");
        let names = if name.is_map() { name.pairs()? } else { vec![(String::new(), name)] };
        let name = names.iter().find(|(language, _)| language == "en").or(names.first());
        problem.title = name.and_then(|(_, name)| name.text().ok()?).unwrap_or_default();
        problem.raw_input = true;
        problem.hidden = vec![self.folder.clone()];
        problem.limits.memory = size("memory", 2048.0)?;
        // Contests do not count what is said to an interactor.
        problem.limits.output =
            if is("interactive") { Size::from_mib(1024) } else { size("output", 8.0)? };
        problem.jury_limits = Limits {
            time: time("validation_time")?,
            memory: size("validation_memory", 2048.0)?,
            ..problem.jury_limits
        };

        let is_declared = is("custom") || is("interactive") || is("multi-pass");
        let mut checkers =
            if is_declared || !self.is_legacy { self.output_validators()? } else { Vec::new() };
        if is_declared && checkers.is_empty() {
            return Err(self.metadata.fault("an output validator is declared, but output_validator/ and output_validators/ hold none that can be built"));
        } else if is("interactive") && checkers.len() > 1 {
            return Err(self
                .metadata
                .fault("an interactive problem has exactly one output validator"));
        } else if is("interactive") {
            problem.interactor = checkers.pop();
        } else if !checkers.is_empty() {
            problem.checker = Checker::Programs(checkers);
        }
        problem.validators = self.input_validators(report)?;
        self.find_cases(&mut problem, report)?;

        let is_wanted = |path: &Path| whole || named.iter().any(|name| path.starts_with(name));
        let (submissions, mut skipped) = self.submissions()?;
        skipped.retain(|skip| is_wanted(skip.path.as_ref()));
        report.skipped.extend(skipped);
        problem.solutions = submissions
            .iter()
            .map(|one| one.solution.clone())
            .filter(|one| is_wanted(&one.source.path))
            .collect();
        for outsider in
            named.iter().filter(|path| Package::of_submission(path).as_ref() != Some(&self.folder))
        {
            problem.solutions.push(self.outsider(outsider)?);
        }

        let timing = match self.given_time_limit(report)? {
            Some((time, place)) => {
                problem.limits.time = time;
                Timing::Given(place.into())
            }
            None => self.derivation(
                submissions.into_iter().filter_map(|one| one.bounds_time_limit).collect(),
            )?,
        };
        problem.package = Some(PackageRules {
            folder: self.folder.clone(),
            timing,
            passes: if is("multi-pass") {
                limits.get("validation_passes").positive()?.unwrap_or(2.0) as u64
            } else {
                1
            },
            allows_file_writing: top
                .get("allow_file_writing")
                .text()?
                .is_some_and(|value| value == "true"),
            compile_time: time("compilation_time")?,
        });
        Ok(problem)
    }

    fn output_validators(&self) -> Result<Vec<Helper>> {
        let single = self.folder.join("output_validator");
        let mut places = members(&self.folder.join("output_validators"))?;
        match members(&single)?.as_slice() {
            [] => {}
            [only] if only.is_dir() => places = vec![only.clone()],
            _ => places = vec![single],
        }
        let mut validators: Vec<Helper> = Vec::new();
        for place in places {
            match self.jury_program(&place)? {
                Ok(source) => validators.push(Helper { source, protocol: Protocol::Icpc }),
                Err(cause) if place.is_dir() || programs::foreign_language(&place).is_some() => {
                    return Err(Fault::at(
                        place,
                        format!("the output validator cannot be built: {cause}"),
                    ));
                }
                // A header or a template.
                Err(_) => {}
            }
        }
        Ok(validators)
    }

    fn input_validators(&self, report: &mut Report) -> Result<Vec<Helper>> {
        let mut validators: Vec<Helper> = Vec::new();
        for folder in ["input_validators", "input_format_validators"] {
            for place in members(&self.folder.join(folder))? {
                match self.jury_program(&place)? {
                    Ok(source) => validators.push(Helper { source, protocol: Protocol::Icpc }),
                    Err(cause) => report.skipped.push(Fault::at(place, cause)),
                }
            }
        }
        Ok(validators)
    }

    fn given_time_limit(&self, report: &mut Report) -> Result<Option<(Duration, &'static str)>> {
        let mut given: Vec<(f64, &'static str)> = Vec::new();
        given.extend(
            self.metadata
                .top()
                .get("limits")
                .get("time_limit")
                .positive()?
                .map(|time| (time, "problem.yaml")),
        );
        for name in ["domjudge-problem.ini", ".timelimit"]
            .into_iter()
            .filter(|name| self.folder.join(name).exists())
        {
            let path = self.folder.join(name);
            let text = read_text(&path)?;
            let setting = |line| {
                str::split_once(line, '=')
                    .filter(|(key, _)| key.trim() == "timelimit")
                    .map(|(_, value)| value)
            };
            let Some(value) =
                (if name == ".timelimit" { Some(&*text) } else { text.lines().find_map(setting) })
            else {
                continue;
            };
            match value.trim().trim_matches(['"', '\'']).parse::<f64>() {
                Ok(seconds) if (0.001..=86_400.0).contains(&seconds) => given.push((seconds, name)),
                _ => {
                    return Err(Fault::at(
                        path,
                        format!("the time limit `{}` is not a number of seconds", value.trim()),
                    ));
                }
            }
        }
        let Some(&(seconds, place)) = given.first() else { return Ok(None) };
        for (other, name) in given.into_iter().filter(|&(other, _)| other != seconds) {
            let cause = format!("this says {other} s, but the {seconds} s of {place} apply");
            report.warnings.push(Fault::at(self.folder.join(name), cause));
        }
        Ok(Some((Duration::from_secs_f64(seconds), place)))
    }

    fn derivation(&self, solutions: Vec<Solution>) -> Result<Timing> {
        let limits = self.metadata.top().get("limits");
        let multiplier = limits
            .get("time_multipliers")
            .get("ac_to_time_limit")
            .positive()?
            .or(limits.get("time_multiplier").positive()?);
        Ok(Timing::Derived {
            solutions,
            multiplier: multiplier.unwrap_or(if self.is_legacy { 5.0 } else { 2.0 }),
            resolution: limits.get("time_resolution").positive()?.unwrap_or(1.0),
        })
    }
}
