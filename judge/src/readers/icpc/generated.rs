//! Tells whether all of a package's cases are there.
//!
//! A repository often only lists them, in BAPCtools' `generators/generators.yaml`.
//! Its versions number cases differently, so cases are looked for by their names alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::IcpcPackage;
use super::files::{GROUP_FILES, visible_entries};
use super::yaml::{Document, Node};
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::paths::{extension, file_name};
use crate::problem::Problem;
use crate::text::count;

const GENERATORS_FILE: &str = "generators/generators.yaml";

/// A sample may exist only to be shown, and then it has no `.in` file.
const CASE_ENDINGS: [&str; 4] = [".in", ".interaction", ".in.statement", ".in.download"];

/// How `generators.yaml` names a case or a group.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ListedName {
    text: String,
    /// It is in a list, so a number comes before it.
    is_numbered: bool,
    /// It has a `count`, so a number may come after it.
    is_repeated: bool,
}

/// The files that `generators.yaml` lists and `data/` lacks.
#[derive(Default)]
struct MissingFiles {
    total: u64,
    /// The group of the first of them.
    first_group: Option<String>,
}

impl IcpcPackage {
    /// Missing cases are an error, since a pass on the others would prove too little.
    pub(super) fn missing_cases_error(
        &self,
        problem: &Problem,
        diagnostics: &mut Diagnostics,
    ) -> Option<Error> {
        let data = &problem.case_folder;
        match missing_files(&self.folder.join(GENERATORS_FILE), data) {
            Ok(MissingFiles {
                total,
                first_group: Some(group),
            }) => {
                let files = count(total, "file");
                let cause = format!(
                    "this lacks {files} that {GENERATORS_FILE} lists, starting in {group}/; \
                    run BAPCtools' `bt generate` in the package's folder"
                );
                return Some(Error::at(data, cause));
            }
            Ok(_) => {}
            Err(error) => {
                let consequence = "; so it is not known whether all cases are generated";
                diagnostics.warn(error.followed_by(consequence));
            }
        }
        if problem
            .cases
            .iter()
            .any(|case| case.name.starts_with("secret/"))
        {
            return None;
        }
        let cause = format!("there are no secret cases; {}", self.how_to_get_cases());
        let error = Error::at(data.join("secret"), cause);
        if self.expects_secret_cases(data) {
            Some(error)
        } else {
            diagnostics.warn(error);
            None
        }
    }

    /// A practice problem may have samples only, and then there is no sign of any others.
    fn expects_secret_cases(&self, data: &Path) -> bool {
        let is_script = |file: &PathBuf| ["sh", "py"].contains(&extension(file));
        data.join("secret").exists()
            || self.folder.join("generators").exists()
            || visible_entries(data).is_ok_and(|files| files.iter().any(is_script))
    }

    fn how_to_get_cases(&self) -> &'static str {
        if self.folder.join(GENERATORS_FILE).exists() {
            "list some in generators/generators.yaml, and run BAPCtools' `bt generate`"
        } else if self.folder.join("generators").is_dir() {
            "generate them with the programs in generators/"
        } else {
            "generate or add them, as NAME.in and NAME.ans"
        }
    }
}

fn missing_files(generators: &Path, data: &Path) -> Result<MissingFiles> {
    let generators = Document::read(generators)?;
    let mut missing = MissingFiles::default();
    missing.check_settings(&generators.top(), "data", &[data.into()]);
    for name in ["sample", "secret"] {
        let group = generators.top().get("data").get(name);
        missing.check_group(&group, &format!("data/{name}"), &[data.join(name)])?;
    }
    Ok(missing)
}

impl MissingFiles {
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
            paths.extend(visible_entries(folder)?);
        }
        let (subfolders, files): (Vec<PathBuf>, Vec<PathBuf>) =
            paths.into_iter().partition(|path| path.is_dir());

        let mut listed: BTreeMap<ListedName, u64> = BTreeMap::new();
        for (name, entry) in entries_of(group)? {
            if is_case(&entry) {
                *listed.entry(name).or_default() += repeats(&entry.get("count"))?;
            } else {
                let mut own = subfolders.clone();
                own.retain(|folder| name.matches(&file_name(folder)));
                self.check_group(&entry, &format!("{label}/{}", name.text), &own)?;
            }
        }
        let present = case_names(&files);
        for (name, wanted) in listed {
            let found = present.iter().filter(|case| name.matches(case)).count() as u64;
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
fn entries_of<'a>(group: &Node<'a>) -> Result<Vec<(ListedName, Node<'a>)>> {
    let data = group.get("data");
    let is_numbered = data.items().is_some();
    let mut entries: Vec<(ListedName, Node<'a>)> = Vec::new();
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
                ListedName {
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

impl ListedName {
    /// Whether a case or a folder that is called `actual` can be this one.
    fn matches(&self, actual: &str) -> bool {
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
