//! Tells inputs from answers by the names that tools and sites give them.

use std::path::Path;

use crate::paths::{file_name, is_ignored};

const INPUT_FOLDERS: [&str; 3] = ["in", "input", "inputs"];
const ANSWER_FOLDERS: [&str; 4] = ["out", "output", "outputs", "ans"];

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Input,
    Answer,
    /// An input only if it has an answer, as `big` has in `big.a`.
    Bare,
}

/// What the name of a file says. Its path is relative to the folder of cases.
pub struct CaseFile<'a> {
    path: &'a Path,
    pub kind: FileKind,
    /// Its file name, less the extension.
    stem: String,
    /// Where the part of the stem starts that it shares with its partner.
    shared_from: usize,
}

impl CaseFile<'_> {
    pub fn of(path: &Path) -> Option<CaseFile<'_>> {
        let name = file_name(path);
        let lower = name.to_ascii_lowercase();
        let without_txt = lower.strip_suffix(".txt");
        let (stem, by_extension) = match without_txt.unwrap_or(&lower).rsplit_once('.') {
            Some((stem, "in")) => (stem, Some(FileKind::Input)),
            Some((stem, "out" | "ans" | "a")) => (stem, Some(FileKind::Answer)),
            Some(_) => (without_txt?, None),
            None => (without_txt.unwrap_or(&lower), None),
        };
        let (kind, shared_from) = match by_extension {
            Some(kind) => (kind, 0),
            None if stem.starts_with("input") => (FileKind::Input, "input".len()),
            None if stem.starts_with("output") => (FileKind::Answer, "output".len()),
            None => (kind_by_place(path, &lower), 0),
        };
        Some(CaseFile {
            path,
            kind,
            stem: name[..stem.len()].into(),
            shared_from,
        })
    }

    pub fn case_name(&self) -> String {
        self.path
            .with_file_name(&self.stem)
            .to_string_lossy()
            .into_owned()
    }

    /// What an answer is filed under.
    pub fn key(&self) -> Box<str> {
        self.key_within(None)
    }

    /// The keys that the answer of this input may have: beside it, or in a folder of answers.
    pub fn answer_keys(&self) -> impl Iterator<Item = Box<str>> {
        let places = [None].into_iter().chain(ANSWER_FOLDERS.map(Some));
        places.map(|answer_folder| self.key_within(answer_folder))
    }

    /// `answer_folder` stands for each folder of inputs in its path.
    fn key_within(&self, answer_folder: Option<&str>) -> Box<str> {
        let mut key = String::new();
        for folder in folders(self.path) {
            let lower = folder.to_ascii_lowercase();
            key += match answer_folder {
                Some(answer_folder) if INPUT_FOLDERS.contains(&&*lower) => answer_folder,
                _ if ANSWER_FOLDERS.contains(&&*lower) => &lower,
                _ => &folder,
            };
            key.push('/');
        }
        (key + &self.stem[self.shared_from..]).into()
    }
}

fn kind_by_place(path: &Path, name: &str) -> FileKind {
    let is_in =
        |names: &[&str]| folders(path).any(|folder| names.contains(&&*folder.to_ascii_lowercase()));
    if is_in(&ANSWER_FOLDERS) {
        FileKind::Answer
    } else if is_in(&INPUT_FOLDERS) || name.bytes().all(|byte| byte.is_ascii_digit()) {
        FileKind::Input
    } else {
        FileKind::Bare
    }
}

fn folders(file: &Path) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    file.parent()
        .into_iter()
        .flatten()
        .map(|folder| folder.to_string_lossy())
}

/// Whether `file`, within a folder of cases, is named like an input, an answer or a backup of one.
pub fn is_case_name(file: &Path) -> bool {
    let name = file_name(file);
    let mut original = name.trim_matches(['.', '#', '~']);
    if is_ignored(original) {
        original = original.rsplit_once('.').map_or(original, |(stem, _)| stem);
    }
    CaseFile::of(&file.with_file_name(original)).is_some_and(|file| file.kind != FileKind::Bare)
}
