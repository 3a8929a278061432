//! Finds the cases in a folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::pairing::pair_files;
use super::unread_formats;
use crate::build::Languages;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::Error;
use crate::paths::{file_name, is_ignored, is_installed};
use crate::problem::{Case, Problem};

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

/// In order, with paths that are relative to `folder`.
pub fn cases_in(
    folder: &Path,
    problem: &Problem,
    languages: &Languages,
    diagnostics: &mut Diagnostics,
) -> Vec<Case> {
    let mut files = files_under(folder, is_installed, diagnostics);
    if let Some(tops) = unread_formats::case_folders(folder) {
        files.retain(|file| tops.iter().any(|top| file.starts_with(top)));
    }
    pair_files(problem, folder, files, languages, diagnostics)
}
