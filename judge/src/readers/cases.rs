//! Finds the cases in a folder, and pairs each input with its answer.

use std::collections::HashMap;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::case_names::{CaseFile, FileKind};
use crate::build::{Languages, hash_file};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{At, Error, Result};
use crate::paths::{extension, file_name, is_ignored, is_installed};
use crate::problem::{Case, Problem};
use crate::text::{Data, FinalNewline, natural_order};

/// Every file under `folder`, by its path from there, less the folders that `is_skipped`. A missing
/// folder holds nothing.
pub fn files_under(
    folder: &Path,
    is_skipped: impl Fn(&Path) -> bool,
    diagnostics: &mut Diagnostics,
) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = Vec::new();
    if folder.symlink_metadata().is_err() {
        return files;
    }
    let is_wanted = |entry: &DirEntry| {
        let is_skipped_folder = entry.file_type().is_dir() && is_skipped(entry.path());
        !is_skipped_folder && !is_ignored(&entry.file_name().to_string_lossy())
    };
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1)
        .into_iter()
        .filter_entry(is_wanted)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                files.extend(entry.path().strip_prefix(folder).map(PathBuf::from));
            }
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => diagnostics.warn(Diagnostic::at(
                entry.path(),
                "this is not a regular file, so it is left out",
            )),
            Err(error)
                if error
                    .path()
                    .is_some_and(|path| is_ignored(&file_name(path))) => {}
            Err(error) => {
                let cause = error
                    .io_error()
                    .map_or("this link makes a loop".into(), ToString::to_string);
                diagnostics.error(Error::at(error.path().unwrap_or(folder), cause));
            }
        }
    }
    files
}

/// The cases in the problem's folder, in order.
pub fn find_cases(
    problem: &Problem,
    languages: &Languages,
    diagnostics: &mut Diagnostics,
) -> Vec<Case> {
    let folder = &problem.case_folder;
    let mut files = files_under(folder, is_installed, diagnostics);
    let mut answers = Answers::take_from(&mut files);
    let mut cases: Vec<Case> = Vec::new();
    for file in files {
        let Some((name, own_answers)) = answers.pair_with(&file) else {
            // Cases may lie beside the solution.
            if languages.of(&file).is_none() && extension(&file) != "toml" {
                diagnostics.warn(Diagnostic::at(
                    folder.join(file),
                    "this is neither an input nor an answer, so it is left out",
                ));
            }
            continue;
        };
        match sole_answer(folder, own_answers) {
            Ok(answer) => cases.push(Case {
                name: name.into(),
                input: file.into(),
                answer,
                options: problem.default_options.clone(),
            }),
            Err(error) => diagnostics.error(error),
        }
    }
    for answer in answers.0.into_values().flatten() {
        diagnostics.warn(Diagnostic::at(
            folder.join(answer),
            "this answer has no input",
        ));
    }
    cases.sort_by(|a, b| natural_order(&a.name, &b.name).then_with(|| a.input.cmp(&b.input)));
    refuse_namesakes(&mut cases, folder, diagnostics);
    cases
}

/// The answer files that have no input yet, by their keys.
struct Answers(HashMap<Box<str>, Vec<Box<Path>>>);

impl Answers {
    fn take_from(files: &mut Vec<PathBuf>) -> Answers {
        let mut answers: HashMap<Box<str>, Vec<Box<Path>>> = HashMap::new();
        files.retain(|path| {
            let Some(file) = CaseFile::of(path).filter(|file| file.kind == FileKind::Answer) else {
                return true;
            };
            answers
                .entry(file.key())
                .or_insert_with(|| Vec::with_capacity(1))
                .push(path.as_path().into());
            false
        });
        Answers(answers)
    }

    /// The name of the case and its answers, if `path` is an input.
    fn pair_with(&mut self, path: &Path) -> Option<(String, Vec<Box<Path>>)> {
        let file = CaseFile::of(path)?;
        let answers = file.answer_keys().find_map(|key| self.0.remove(&key));
        if answers.is_none() && file.kind != FileKind::Input {
            return None;
        }
        Some((file.case_name(), answers.unwrap_or_default()))
    }
}

/// Of sorted cases that share a name, the first stays.
fn refuse_namesakes(cases: &mut Vec<Case>, folder: &Path, diagnostics: &mut Diagnostics) {
    cases.dedup_by(|later, first| {
        if later.name != first.name {
            return false;
        }
        let cause = format!("{} is a case of the same name", first.input.display());
        diagnostics.error(Error::at(folder.join(&later.input), cause));
        // The answer went to whichever was found first.
        if first.answer.is_none() {
            first.answer = later.answer.take();
        }
        true
    });
}

/// A case may have both `X.out` and `X.ans` if they are the same text.
fn sole_answer(folder: &Path, mut answers: Vec<Box<Path>>) -> Result<Option<Box<Path>>> {
    answers.sort();
    for pair in answers.windows(2) {
        let (first, second) = (folder.join(&pair[0]), folder.join(&pair[1]));
        if !have_same_text(&first, &second)? {
            let cause = format!(
                "the case also has the answer {}, and the two differ",
                file_name(&second)
            );
            return Err(Error::at(first, cause));
        }
    }
    Ok(answers.into_iter().next())
}

fn have_same_text(first: &Path, second: &Path) -> Result<bool> {
    // Binary answers cannot be decoded.
    if hash_file(first).at(first)? == hash_file(second).at(second)? {
        return Ok(true);
    }
    let temp = std::env::temp_dir();
    let decode = |path: &Path| {
        Data::load(path, &temp)
            .and_then(|data| data.decoded(&temp, FinalNewline::Add))
            .at(path)
    };
    let (first, second) = (decode(first)?, decode(second)?);
    let first_bytes = BufReader::new(first.open()?).bytes().map(Result::ok);
    let second_bytes = BufReader::new(second.open()?).bytes().map(Result::ok);
    Ok(first_bytes.eq(second_bytes))
}
