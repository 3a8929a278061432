//! Tells whether all of a package's cases are there.
//!
//! A repository often holds only the recipe for them: BAPCtools' `generators/generators.yaml`.
//! Its versions number cases differently, so cases are looked for by their names alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::data::GROUP_FILES;
use super::yaml::{Document, Node};
use super::{Package, members};
use crate::model::{Fault, Report, Result};
use crate::project::Problem;
use crate::project::paths::{extension, file_name};
use crate::text::count;

const RECIPE: &str = "generators/generators.yaml";

/// A sample may exist only to be shown, and then it has no `.in` file.
const CASE_ENDINGS: [&str; 4] = [".in", ".interaction", ".in.statement", ".in.download"];

/// How the recipe names a case or a group.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Name {
    text: String,
    /// It is in a list, so a number comes before it.
    is_numbered: bool,
    /// It has a `count`, so a number may come after it.
    is_repeated: bool,
}

/// The files that the recipe lists and `data/` lacks.
#[derive(Default)]
struct Missing {
    total: u64,
    /// The group of the first of them.
    first_group: Option<String>,
}

impl Package {
    /// Missing cases are an error, since a pass on the others would prove too little.
    pub(super) fn check_cases_are_complete(&self, problem: &Problem, report: &mut Report) {
        let data = &problem.case_folder;
        let missing = missing_files(&self.folder.join(RECIPE), data).unwrap_or_else(|fault| {
            let message = format!(
                "{}; so it is not known whether all cases are generated",
                fault.message
            );
            report.warnings.push(Fault { message, ..fault });
            Missing::default()
        });
        if let Some(group) = missing.first_group {
            let files = count(missing.total, "file");
            let cause = format!(
                "this lacks {files} that {RECIPE} lists, starting in {group}/; \
                run BAPCtools' `bt generate` in the package's folder"
            );
            report.errors.push(Fault::at(data, cause));
        } else if !problem
            .cases
            .iter()
            .any(|case| case.name.starts_with("secret/"))
        {
            let cause = format!("there are no secret cases; {}", self.how_to_get_cases());
            let faults = if self.expects_secret_cases(data) {
                &mut report.errors
            } else {
                &mut report.warnings
            };
            faults.push(Fault::at(data.join("secret"), cause));
        }
    }

    /// A practice problem may have samples only, and then there is no sign of any others.
    fn expects_secret_cases(&self, data: &Path) -> bool {
        let is_script = |file: &PathBuf| ["sh", "py"].contains(&extension(file));
        data.join("secret").exists()
            || self.folder.join("generators").exists()
            || members(data).is_ok_and(|files| files.iter().any(is_script))
    }

    fn how_to_get_cases(&self) -> &'static str {
        if self.folder.join(RECIPE).exists() {
            "list some in generators/generators.yaml, and run BAPCtools' `bt generate`"
        } else if self.folder.join("generators").is_dir() {
            "generate them with the programs in generators/"
        } else {
            "generate or add them, as NAME.in and NAME.ans"
        }
    }
}

fn missing_files(recipe: &Path, data: &Path) -> Result<Missing> {
    let recipe = Document::read(recipe)?;
    let mut missing = Missing::default();
    missing.check_settings(&recipe.top(), "data", &[data.into()]);
    for name in ["sample", "secret"] {
        let group = recipe.top().get("data").get(name);
        missing.check_group(&group, &format!("data/{name}"), &[data.join(name)])?;
    }
    Ok(missing)
}

impl Missing {
    fn add(&mut self, files: u64, group: &str) {
        if files > 0 {
            self.total += files;
            self.first_group.get_or_insert_with(|| group.into());
        }
    }

    /// `folders` are those whose names fit the group: as a rule, one or none.
    fn check_group(&mut self, group: &Node<'_>, label: &str, folders: &[PathBuf]) -> Result<()> {
        self.check_settings(group, label, folders);
        let mut paths: Vec<PathBuf> = Vec::new();
        for folder in folders {
            paths.extend(members(folder)?);
        }
        let (subfolders, files): (Vec<PathBuf>, Vec<PathBuf>) =
            paths.into_iter().partition(|path| path.is_dir());

        let mut listed: BTreeMap<Name, u64> = BTreeMap::new();
        for (name, entry) in entries_of(group)? {
            if is_case(&entry) {
                *listed.entry(name).or_default() += repeats(&entry.get("count"))?;
            } else {
                let mut own = subfolders.clone();
                own.retain(|folder| name.fits(&file_name(folder)));
                self.check_group(&entry, &format!("{label}/{}", name.text), &own)?;
            }
        }
        let present = case_names(&files);
        for (name, wanted) in listed {
            let found = present.iter().filter(|case| name.fits(case)).count() as u64;
            self.add(wanted.saturating_sub(found), label);
        }
        Ok(())
    }

    /// A group's settings are generated too, and its verdicts depend on them.
    fn check_settings(&mut self, group: &Node<'_>, label: &str, folders: &[PathBuf]) {
        let is_listed = GROUP_FILES.iter().any(|file| group.get(file).is_map());
        let has_file = |folder: &PathBuf| GROUP_FILES.iter().any(|file| folder.join(file).exists());
        if is_listed && !folders.iter().any(has_file) {
            self.add(1, label);
        }
    }
}

/// A group's `data` is a map, or a list of maps whose entries get numbers.
fn entries_of<'a>(group: &Node<'a>) -> Result<Vec<(Name, Node<'a>)>> {
    let data = group.get("data");
    let is_numbered = data.items().is_some();
    let mut entries: Vec<(Name, Node<'a>)> = Vec::new();
    for map in data
        .items()
        .unwrap_or(vec![data])
        .iter()
        .filter(|map| map.is_map())
    {
        for (key, entry) in map.pairs()? {
            let text = match key {
                "~" | "null" => "",
                _ => key.strip_suffix(".in").unwrap_or(key),
            };
            let is_repeated = !entry.get("count").is_absent();
            entries.push((
                Name {
                    text: text.into(),
                    is_numbered,
                    is_repeated,
                },
                entry,
            ));
        }
    }
    Ok(entries)
}

/// A case is a command, or a map that says where its input comes from.
fn is_case(entry: &Node<'_>) -> bool {
    if entry.is_map() {
        ["generate", "copy", "in", "input"]
            .iter()
            .any(|key| !entry.get(key).is_absent())
    } else {
        !entry.is_absent()
    }
}

/// How many cases a `count` stands for. It is a number, a list, or a range such as `1..=5`.
fn repeats(count: &Node<'_>) -> Result<u64> {
    if let Some(items) = count.items() {
        return Ok(items.len() as u64);
    }
    let Some(text) = count.text()? else {
        return Ok(1);
    };
    let (first, last) = text.split_once("..=").unwrap_or(("1", &text));
    match (first.parse::<i32>(), last.parse::<i32>()) {
        (Ok(first), Ok(last)) if first <= last => Ok(u64::from(first.abs_diff(last)) + 1),
        _ => count.should_be("a positive number, a list or a range"),
    }
}

fn case_names(files: &[PathBuf]) -> Vec<String> {
    let case_name = |file: &PathBuf| {
        let name = file_name(file);
        CASE_ENDINGS
            .iter()
            .find_map(|ending| name.strip_suffix(ending))
            .map(String::from)
    };
    let mut names: Vec<String> = files.iter().filter_map(case_name).collect();
    names.sort();
    names.dedup();
    names
}

impl Name {
    /// Whether a case or a folder that is called `actual` can be this one.
    fn fits(&self, actual: &str) -> bool {
        let mut rest = actual;
        if self.is_numbered {
            rest = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
            rest = rest.strip_prefix('-').unwrap_or(rest);
        }
        let Some(suffix) = rest.strip_prefix(&self.text) else {
            return false;
        };
        let is_number = suffix
            .chars()
            .all(|letter| letter == '-' || letter.is_ascii_digit());
        suffix.is_empty() || (self.is_repeated && is_number)
    }
}
