//! Finds the cases in a folder, under the names that other tools give them.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::paths::{extension, file_name};
use super::{Case, Languages, Problem};
use crate::model::{At, Fault, Report, Result};
use crate::text::{Data, FinalNewline, natural_order};

const INPUT_FOLDERS: [&str; 3] = ["in", "input", "inputs"];
const ANSWER_FOLDERS: [&str; 4] = ["out", "output", "outputs", "ans"];

/// Hidden files, editors' leftovers and notes.
pub fn is_ignored(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.starts_with(['.', '#'])
        || ["~", ".swp", ".swo", ".bak", ".orig", ".tmp", ".md"]
            .iter()
            .any(|end| name.ends_with(end))
        || [
            "readme",
            "readme.txt",
            "readme.rst",
            "thumbs.db",
            "desktop.ini",
            "__macosx",
            "__pycache__",
        ]
        .contains(&&*name)
}

/// Every file under `folder`, by its path from there, less the folders that `is_skipped`. What
/// cannot be read becomes an error in `report`.
pub fn files_under(
    folder: &Path,
    is_skipped: impl Fn(&Path) -> bool,
    report: &mut Report,
) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = Vec::new();
    let is_wanted = |entry: &DirEntry| {
        !is_ignored(&entry.file_name().to_string_lossy())
            && !(entry.file_type().is_dir() && is_skipped(entry.path()))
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
            Ok(entry) => report.warnings.push(Fault::at(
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
                    .map_or("this link makes a loop".into(), |cause| cause.to_string());
                report
                    .errors
                    .push(Fault::at(error.path().unwrap_or(folder), cause));
            }
        }
    }
    files
}

/// Whether a package manager or a build tool keeps this folder.
pub fn is_installed(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        || ["pyvenv.cfg", "CACHEDIR.TAG"]
            .iter()
            .any(|mark| folder.join(mark).exists())
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Input,
    Answer,
    /// An input only if it has an answer, as `big` has in `big.a`.
    Bare,
}

/// A file's role, its name as a case, and the part of that name that it shares with its partner.
fn classify(file: &Path) -> Option<(Role, String, String)> {
    let name = file_name(file);
    let lower = name.to_ascii_lowercase();
    let plain = lower.strip_suffix(".txt").unwrap_or(&lower);
    let in_folder =
        |names: &[&str]| folders(file).any(|folder| names.contains(&&*folder.to_ascii_lowercase()));
    let (stem, mut role) = match plain.rsplit_once('.') {
        Some((stem, "in")) => (stem, Some(Role::Input)),
        Some((stem, "out" | "ans" | "a")) => (stem, Some(Role::Answer)),
        Some(_) if plain.len() == lower.len() => return None,
        _ => (plain, None),
    };
    let mut shared = &name[..stem.len()];
    for (prefix, named) in [("input", Role::Input), ("output", Role::Answer)] {
        if role.is_none() && stem.starts_with(prefix) {
            (role, shared) = (Some(named), &shared[prefix.len()..]);
        }
    }
    let role = match role {
        Some(role) => role,
        None if in_folder(&ANSWER_FOLDERS) => Role::Answer,
        None if in_folder(&INPUT_FOLDERS) || lower.bytes().all(|byte| byte.is_ascii_digit()) => {
            Role::Input
        }
        None => Role::Bare,
    };
    let case = file.with_file_name(&name[..stem.len()]);
    Some((role, case.to_string_lossy().into_owned(), shared.into()))
}

/// Whether `file`, within a folder of cases, is named like an input, an answer or a backup of one.
pub fn is_case_name(file: &Path) -> bool {
    let name = file_name(file);
    let mut original = name.trim_matches(['.', '#', '~']);
    if is_ignored(original) {
        original = original.rsplit_once('.').map_or(original, |(stem, _)| stem);
    }
    classify(&file.with_file_name(original)).is_some_and(|(role, ..)| role != Role::Bare)
}

fn folders(file: &Path) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    file.parent()
        .into_iter()
        .flatten()
        .map(|folder| folder.to_string_lossy())
}

/// Where to look for a file's partner. With `mirror`, that name stands for each folder of inputs.
fn pairing_key(file: &Path, shared: &str, mirror: Option<&str>) -> Box<str> {
    let mut key = String::new();
    for folder in folders(file).map(|folder| folder.into_owned()) {
        let lower = folder.to_ascii_lowercase();
        key += match mirror {
            Some(mirror) if INPUT_FOLDERS.contains(&&*lower) => mirror,
            _ if ANSWER_FOLDERS.contains(&&*lower) => &lower,
            _ => &folder,
        };
        key.push('/');
    }
    (key + shared).into()
}

/// Fills in the problem's cases from its folder.
pub fn find_cases(problem: &mut Problem, languages: &Languages, report: &mut Report) {
    let folder = problem.case_folder.clone();
    if !folder.exists() && !folder.is_symlink() {
        return;
    }
    let mut files = files_under(&folder, is_installed, report);
    let mut answers: HashMap<Box<str>, Vec<Box<Path>>> = HashMap::new();
    files.retain(|file| match classify(file) {
        Some((Role::Answer, _, shared)) => {
            let known = answers
                .entry(pairing_key(file, &shared, None))
                .or_insert_with(|| Vec::with_capacity(1));
            known.push(file.as_path().into());
            false
        }
        _ => true,
    });
    for file in files {
        let paired = classify(&file).and_then(|(role, name, shared)| {
            let mut mirrors = [None].into_iter().chain(ANSWER_FOLDERS.map(Some));
            let found =
                mirrors.find_map(|mirror| answers.remove(&pairing_key(&file, &shared, mirror)));
            (role == Role::Input || found.is_some()).then(|| (name, found.unwrap_or_default()))
        });
        match paired {
            Some((name, answers)) => match sole_answer(&folder, answers) {
                Ok(answer) => problem.cases.push(Case {
                    name: name.into(),
                    input: file.into(),
                    answer,
                    options: problem.default_options.clone(),
                }),
                Err(fault) => report.errors.push(fault),
            },
            // Cases may lie beside the solution.
            None if languages.of(&file).is_some() || extension(&file) == "toml" => {}
            None => report.warnings.push(Fault::at(
                folder.join(file),
                "this is neither an input nor an answer, so it is left out",
            )),
        }
    }
    for answer in answers.into_values().flatten() {
        report
            .warnings
            .push(Fault::at(folder.join(answer), "this answer has no input"));
    }
    problem
        .cases
        .sort_by(|a, b| natural_order(&a.name, &b.name).then_with(|| a.input.cmp(&b.input)));
    problem.cases.dedup_by(|later, first| {
        let clash = later.name == first.name;
        let cause = || format!("{} is a case of the same name", first.input.display());
        report
            .errors
            .extend(clash.then(|| Fault::at(folder.join(&later.input), cause())));
        // The answer went to whichever was found first.
        first.answer = first.answer.take().or(later.answer.take_if(|_| clash));
        clash
    });
}

/// A case may have both `X.out` and `X.ans` if they are the same text.
fn sole_answer(folder: &Path, mut answers: Vec<Box<Path>>) -> Result<Option<Box<Path>>> {
    answers.sort();
    let temp = std::env::temp_dir();
    let load = |file: &Path| {
        let path = folder.join(file);
        Data::load(&path, &temp)
            .and_then(|data| data.decoded(&temp, FinalNewline::Add))
            .at(path)
    };
    for pair in answers.windows(2) {
        let (first, second) = (load(&pair[0])?, load(&pair[1])?);
        let bytes = |data| {
            Data::open(data).map(|file| std::io::BufReader::new(file).bytes().map(Result::ok))
        };
        if !bytes(&first)?.eq(bytes(&second)?) {
            let cause = format!(
                "the case also has the answer {}, and the two differ",
                file_name(&pair[1])
            );
            return Err(Fault::at(folder.join(&pair[0]), cause));
        }
    }
    Ok(answers.into_iter().next())
}
