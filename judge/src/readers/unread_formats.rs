//! Names the formats of packages that the judge does not read, and says how to use their cases.

use std::path::{Path, PathBuf};

use super::request::{PackageFormat, Request};
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::paths::relative;
use crate::problem::Problem;
use crate::text::{read_text, shell_word};

pub struct UnreadFormat {
    name: &'static str,
    marker: &'static str,
    /// It has a `problem.yaml` too, which means something else.
    pub looks_like_icpc: bool,
    /// Whether a folder with the marker has the rest of the layout.
    has_layout: fn(&Path) -> bool,
    /// The file that holds the limits.
    settings: &'static str,
    /// What `--cases` is to be given.
    cases: fn(&Path) -> PathBuf,
    generated: Option<Generated>,
}

/// Cases that a package need not come with. Its other folders hold the makings of them.
struct Generated {
    folders: [&'static str; 2],
    tool: &'static str,
}

const UNREAD_FORMATS: [UnreadFormat; 4] = [
    UnreadFormat {
        name: "a CMS task in the Italian format",
        marker: "task.yaml",
        looks_like_icpc: false,
        has_layout: |folder| has_any(folder, &["input", "gen"]),
        settings: "task.yaml",
        cases: |folder| folder.into(),
        generated: Some(Generated {
            folders: ["input", "output"],
            tool: "`cmsMake` or `task-maker`",
        }),
    },
    UnreadFormat {
        name: "a Hydro package",
        marker: "problem.yaml",
        looks_like_icpc: true,
        has_layout: |folder| {
            has_any(folder, &["testdata"]) && !has_any(folder, &["data", "submissions"])
        },
        settings: "testdata/config.yaml",
        cases: |folder| folder.join("testdata"),
        generated: None,
    },
    UnreadFormat {
        name: "a DMOJ problem",
        marker: "init.yml",
        looks_like_icpc: false,
        has_layout: |folder| dmoj_settings(folder).is_some(),
        settings: "init.yml",
        cases: |folder| dmoj_archive(folder).unwrap_or(folder.into()),
        generated: None,
    },
    UnreadFormat {
        name: "a Library Checker problem",
        marker: "info.toml",
        looks_like_icpc: false,
        has_layout: |folder| has_any(folder, &["gen", "sol", "in"]),
        settings: "info.toml",
        cases: |folder| folder.into(),
        generated: Some(Generated {
            folders: ["in", "out"],
            tool: "its repository's `generate.py`",
        }),
    },
];

pub fn format_of(folder: &Path) -> Option<&'static UnreadFormat> {
    UNREAD_FORMATS
        .iter()
        .find(|format| format.recognises(folder))
}

/// The folders that alone hold cases, if `folder` is a package that has such.
pub fn case_folders(folder: &Path) -> Option<[&'static str; 2]> {
    let folders = format_of(folder)?.generated.as_ref()?.folders;
    has_any(folder, &folders).then_some(folders)
}

fn has_any(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).is_dir())
}

fn dmoj_settings(folder: &Path) -> Option<String> {
    let text = read_text(&folder.join("init.yml")).ok()?;
    let is_key = |line: &str| line.starts_with("test_cases:") || line.starts_with("archive:");
    text.lines().any(is_key).then_some(text)
}

fn dmoj_archive(folder: &Path) -> Option<PathBuf> {
    let text = dmoj_settings(folder)?;
    let value = text
        .lines()
        .find_map(|line| line.strip_prefix("archive:"))?;
    let name = value.split(" #").next()?.trim().trim_matches(['"', '\'']);
    Some(folder.join(name))
}

impl UnreadFormat {
    fn advice(&self, folder: &Path) -> Result<String> {
        let cases = relative(&(self.cases)(folder), &std::env::current_dir()?);
        let dot = if cases.starts_with('-') { "./" } else { "" };
        let first = match &self.generated {
            Some(Generated { folders, tool }) if !has_any(folder, &folders[1..]) => {
                format!("Generate its cases with {tool}, and then judge")
            }
            _ => "Judge".into(),
        };
        Ok(format!(
            "this is {}, a format that the judge does not read\n\
            {first} a solution on its cases alone:\n  \
            judge SOLUTION --cases {}\n\
            That leaves out its subtasks and scores, its checker or grader, and the limits in {}.\n\
            Give the limits as --time-limit and --memory-limit,\n\
            and files in place of the standard \
            streams as --input-file and --output-file.",
            self.name,
            shell_word(&format!("{dot}{cases}")),
            self.settings,
        ))
    }
}

impl PackageFormat for UnreadFormat {
    fn marker(&self) -> &'static str {
        self.marker
    }

    fn recognises(&self, folder: &Path) -> bool {
        folder.join(self.marker).is_file() && (self.has_layout)(folder)
    }

    fn folder_of_solution(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    fn read(&self, folder: &Path, _: &Request<'_>, _: &mut Diagnostics) -> Result<Problem> {
        Err(Error::at(folder, self.advice(folder)?))
    }
}
