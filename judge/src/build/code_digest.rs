//! Tells whether two builds of one solution are the same program.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Language;
use super::product::BINARY;
use super::stamp::{hash, hash_file};

/// `folder` is the build's, and `script` the one source in which the builds may differ.
pub fn code_digest(language: &Language, folder: &Path, script: &Path) -> Option<u128> {
    if language.is_interpreted() {
        hash_file(script).ok()
    } else if language.run_uses("{binary}") {
        hash_file(&folder.join(BINARY)).ok()
    } else if language.run_uses("{class}") {
        digest_of_classes(folder)
    } else {
        None
    }
}

fn digest_of_classes(folder: &Path) -> Option<u128> {
    let mut classes: Vec<(PathBuf, u128)> = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.ok()?;
        let path = entry.path();
        if entry.file_type().is_file() && path.extension().is_some_and(|end| end == "class") {
            classes.push((
                path.strip_prefix(folder).ok()?.into(),
                hash_file(path).ok()?,
            ));
        }
    }
    (!classes.is_empty()).then(|| hash(&classes))
}
