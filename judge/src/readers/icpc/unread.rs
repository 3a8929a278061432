//! Warns of files and folders that look as if they decide verdicts, but are not read.

use std::path::Path;

use super::IcpcPackage;
use super::files::{GROUP_FILES, visible_entries};
use super::self_tests::SelfTestFolder;
use super::spelling::{did_you_mean, is_listed, nearest};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::Result;
use crate::paths::{extension, file_name};

const FILES: [&str; 3] = ["problem.yaml", "domjudge-problem.ini", ".timelimit"];
const FOLDERS: [&str; 7] = [
    "data",
    "submissions",
    "include",
    "input_validators",
    "input_format_validators",
    "output_validator",
    "output_validators",
];

/// The endings of hints, pictures and what a statement shows in place of a case.
const ILLUSTRATIONS: &str =
    "desc hint interaction statement download png jpg jpeg gif svg pdf html";

impl IcpcPackage {
    pub(super) fn warn_of_unread_parts(&self, diagnostics: &mut Diagnostics) -> Result<()> {
        for path in visible_entries(&self.folder)? {
            if let Some(cause) = self.why_unread(&path) {
                diagnostics.warn(Diagnostic::at(path, cause));
            }
        }
        self.warn_of_unread_data(diagnostics)?;
        self.warn_of_unread_includes(diagnostics)
    }

    /// For a name at the top of the package. Most that the judge does not read are harmless.
    fn why_unread(&self, path: &Path) -> Option<String> {
        let name = file_name(path);
        if FOLDERS.contains(&name.as_str()) {
            return (!path.is_dir()).then(|| "this is not read, because it is no folder".into());
        }
        // Answer validators check the jury's answers, and never see a submission's output.
        if FILES.contains(&name.as_str()) || name.starts_with("answer_validator") {
            return None;
        }
        if nearest(&name, ["static_validator"]).is_some() {
            return Some("a static validator is not run".into());
        }
        let stem = file_name(&path.with_extension(""));
        let absent_files = FILES
            .into_iter()
            .filter(|file| !self.folder.join(file).exists());
        let meant = if path.is_dir() {
            nearest(&name, FOLDERS)
        } else {
            nearest(&name, absent_files)
        };
        if let Some(meant) = meant {
            return Some(format!("this is not read; did you mean `{meant}`?"));
        }
        if GROUP_FILES.contains(&name.as_str()) || name == "submissions.yaml" {
            return Some("this is not read here; it belongs in data/ or submissions/".into());
        }
        let is_program = path.is_dir() || self.languages.of(path).is_some();
        let is_validator = ["validator", "checker", "interactor"]
            .iter()
            .any(|word| stem.to_lowercase().contains(word));
        (is_program && is_validator).then(|| {
            "this is not run; validators belong in input_validators/ and output_validator/".into()
        })
    }

    fn warn_of_unread_data(&self, diagnostics: &mut Diagnostics) -> Result<()> {
        let data = self.folder.join("data");
        for path in visible_entries(&data)? {
            let name = file_name(&path);
            let is_group = matches!(name.as_str(), "sample" | "secret");
            let is_read = is_group || SelfTestFolder::named(&name).is_some();
            if path.is_dir() && (is_read || visible_entries(&path)?.is_empty()) {
                continue;
            }
            if path.is_dir() || is_group || extension(&path) == "in" {
                let hint = did_you_mean(&name, ["sample", "secret"]);
                let cause =
                    format!("this is not judged: cases lie in data/sample/ and data/secret/{hint}");
                diagnostics.warn(Diagnostic::at(path, cause));
            } else if matches!(extension(&path), "yaml" | "yml") {
                diagnostics.warn_all(stray_data_warning(&path));
            }
        }
        Ok(())
    }

    fn warn_of_unread_includes(&self, diagnostics: &mut Diagnostics) -> Result<()> {
        for path in visible_entries(&self.folder.join("include"))? {
            let name = file_name(&path);
            if !path.is_dir() || (name != "default" && !self.is_language_code(&name)) {
                let cause = "no submission gets this: include/ holds `default` and folders \
                    named by a language's code, such as `cpp` or `python3`";
                diagnostics.warn(Diagnostic::at(path, cause));
            }
        }
        Ok(())
    }
}

/// For anything in a group that is neither an input nor a group.
pub fn stray_data_warning(path: &Path) -> Option<Diagnostic> {
    let name = file_name(path);
    let ending = extension(path);
    if GROUP_FILES.contains(&name.as_str()) || is_listed(ending, ILLUSTRATIONS) {
        return None;
    }
    let has_input = path.with_extension("in").exists();
    let cause = match ending {
        "ans" | "out" | "yaml" | "files" if has_input => return None,
        "ans" => "this answer has no input".into(),
        "yaml" | "yml" => {
            format!(
                "these settings are not read{}",
                did_you_mean(&name, GROUP_FILES)
            )
        }
        // A script that makes the cases, or a note on one.
        "sh" | "py" | "cpp" => return None,
        "txt" if has_input => return None,
        _ => "this is not read: a case is NAME.in with NAME.ans".into(),
    };
    Some(Diagnostic::at(path, cause))
}
