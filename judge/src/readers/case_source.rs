//! Reads cases that are not in their problem's own folder: from another folder, an archive or a list.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case_lists::{self, ListFormat, ListedRules};
use super::cases::cases_in;
use super::name_words::side_of_folder;
use super::unpacker::{ArchivePath, Contents, Unpacker};
use crate::build::{Languages, digest};
use crate::diagnostics::Diagnostics;
use crate::error::{At, Error, Result};
use crate::paths::{absolute, entries, file_name, is_ignored};
use crate::problem::{Case, CaseOrigin, Problem, Unpacked};

pub struct CaseReader<'a> {
    pub problem: &'a Problem,
    pub languages: &'a Languages,
    pub unpacker: &'a mut Unpacker,
}

#[derive(Default)]
pub struct FoundCases {
    /// What their paths are relative to.
    pub folder: PathBuf,
    pub cases: Vec<Case>,
    /// The files and folders that hold them.
    pub places: Vec<PathBuf>,
    pub unpacked: Option<Arc<Unpacked>>,
    pub origin: CaseOrigin,
    pub rules: ListedRules,
    pub diagnostics: Diagnostics,
}

impl CaseReader<'_> {
    /// Reads whatever `--cases` may name.
    pub fn read(&mut self, given: &Path) -> Result<FoundCases> {
        let path = absolute(given).at(given)?;
        if let Some(entered) = self.unpacker.enter(&path, Contents::Cases)? {
            self.read_archive(entered)
        } else if !given.metadata().at(given)?.is_file() {
            given.read_dir().at(given)?;
            Ok(self.read_folder(path))
        } else if let Some(format) = case_lists::format_of(&path) {
            self.read_list(&path, format)
        } else {
            Err(Error::at(
                given,
                "--cases takes a folder, a .zip, or the file in which cph, FastOlympicCoding \
                or cargo-compete keeps cases",
            ))
        }
    }

    fn read_folder(&self, folder: PathBuf) -> FoundCases {
        let mut diagnostics = Diagnostics::default();
        FoundCases {
            cases: cases_in(&folder, self.problem, self.languages, &mut diagnostics),
            places: vec![folder.clone()],
            folder,
            diagnostics,
            ..FoundCases::default()
        }
    }

    fn read_archive(&mut self, ArchivePath { archive, copy }: ArchivePath) -> Result<FoundCases> {
        // DMOJ keeps the cases of a problem in an archive of their own.
        let (unpacked, top) = match self.unpacker.enter(&copy, Contents::Cases)? {
            Some(inner) => (inner.archive, inner.copy),
            None => (archive.clone(), copy),
        };
        top.read_dir().at(&top)?;
        Ok(FoundCases {
            places: vec![
                archive.file.clone(),
                archive.folder.clone(),
                unpacked.folder.clone(),
            ],
            unpacked: Some(unpacked),
            ..self.read_folder(self.below_top_folders(&top)?)
        })
    }

    /// A folder that holds all the rest is no part of a case's name, unless it says what its files are.
    fn below_top_folders(&self, top: &Path) -> Result<PathBuf> {
        let is_telling = |name: &str| {
            let names = self.problem.case_names.as_ref();
            side_of_folder(name).is_some() || names.is_some_and(|names| names.input.has_folder())
        };
        let mut inside = entries(top)?;
        inside.retain(|path| !is_ignored(&file_name(path)));
        match &inside[..] {
            [only] if only.is_dir() && !is_telling(&file_name(only)) => {
                self.below_top_folders(only)
            }
            _ => Ok(top.into()),
        }
    }

    fn read_list(&mut self, file: &Path, format: &dyn ListFormat) -> Result<FoundCases> {
        let mut diagnostics = Diagnostics::default();
        let list = format.read(file, &mut diagnostics)?;
        if list.is_interactive && self.problem.interactor.is_none() {
            let cause = "this problem is interactive, so its samples cannot be judged without an `interactor`";
            return Err(Error::at(file, cause));
        }
        let unpacked =
            self.unpacker
                .unpack(file, Contents::Cases, digest(&list.cases), |folder| {
                    list.write_into(folder)
                })?;
        let folder = unpacked.folder.clone();
        let mut found = FoundCases {
            cases: list.cases_for(self.problem),
            places: vec![file.into(), folder.clone()],
            folder,
            unpacked: Some(unpacked),
            origin: CaseOrigin::Given,
            rules: list.rules,
            diagnostics,
        };
        if let Some(extra) = format.extra_folder(file).filter(|extra| extra.is_dir()) {
            found.append(self.read_folder(extra));
        }
        Ok(found)
    }
}

impl FoundCases {
    /// The cases of `other` keep their files, and get its folder's name before their own.
    fn append(&mut self, other: FoundCases) {
        let prefix = file_name(&other.folder);
        for case in other.cases {
            self.cases.push(Case {
                name: format!("{prefix}/{}", case.name).into(),
                input: other.folder.join(case.input).into(),
                answer: case.answer.map(|answer| other.folder.join(answer).into()),
                options: case.options,
            });
        }
        self.places.extend(other.places);
        self.diagnostics.append(other.diagnostics);
    }

    /// Returns the places that hold them.
    pub fn give_to(self, problem: &mut Problem, diagnostics: &mut Diagnostics) -> Vec<PathBuf> {
        problem.case_folder = self.folder;
        problem.cases = self.cases;
        // Points and bounds belong to the problem's own cases.
        problem.scoring = None;
        problem.group_bounds.clear();
        problem.case_origin = self.origin;
        problem.unpacked = self.unpacked;
        diagnostics.append(self.diagnostics);
        self.places
    }
}
