//! The original names of files that the judge works on as copies.
//!
//! What came in an archive is read from a folder of the judge's own, but is shown as `X.zip/data/1.in`.
//! Any message of any command may name such a file, so the list belongs to the whole process.

use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

/// Each folder of copies, with the file that it stands for.
static FOLDERS: RwLock<Vec<(PathBuf, PathBuf)>> = RwLock::new(Vec::new());

pub fn register(folder: &Path, file: &Path) {
    // An archive may itself have come in one.
    let file = original_path(file);
    let mut folders = FOLDERS.write().unwrap_or_else(PoisonError::into_inner);
    folders.retain(|(known, _)| known != folder);
    folders.push((folder.into(), file));
}

pub fn original_path(path: &Path) -> PathBuf {
    let folders = FOLDERS.read().unwrap_or_else(PoisonError::into_inner);
    let original = folders.iter().find_map(|(folder, file)| {
        let inside = path.strip_prefix(folder).ok()?;
        Some(file.iter().chain(inside).collect())
    });
    original.unwrap_or_else(|| path.into())
}

/// `text`, which may be a program's own, with the original in place of each copy that it names.
pub fn with_original_paths(text: &[u8]) -> Vec<u8> {
    let folders = FOLDERS.read().unwrap_or_else(PoisonError::into_inner);
    folders.iter().fold(text.into(), |text, (folder, file)| {
        let [old, new] = [folder, file].map(|path| path.as_os_str().as_encoded_bytes());
        replaced(&text, old, new)
    })
}

pub fn replaced(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let (mut result, mut start) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(text, old) {
        result.extend_from_slice(&text[start..at]);
        result.extend_from_slice(new);
        start = at + old.len();
    }
    [&result, &text[start..]].concat()
}
