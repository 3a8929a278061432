//! Copies a program's files into its build folder.
//!
//! An interpreted program then runs from the copy, so it needs no access to the project and is not
//! disturbed by an edit.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::model::{At, Result};
use crate::project::{Bundle, Source};

/// The name of the copy's folder within the build folder.
pub const STAGE: &str = "src";

/// A single file as a bundle of itself and its imports, laid out as they are.
fn as_bundle(source: &Source) -> Bundle {
    let files = source.files();
    let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
    let top = source.path.ancestors().skip(1).find(holds_all).unwrap_or(Path::new("/"));
    let name = |file: &Path| file.strip_prefix(top).unwrap_or(file).to_path_buf();
    Bundle {
        entry: name(&source.path),
        files: files.iter().map(|file| (name(file), file.clone())).collect(),
        constants: Vec::new(),
    }
}

/// Returns the copies, with the entry point first if it is a file, and the entry point's name.
pub fn stage(source: &Source, folder: &Path) -> Result<(Vec<PathBuf>, PathBuf)> {
    let bundle = source.bundle.clone().unwrap_or_else(|| as_bundle(source));
    let mut copies: Vec<PathBuf> = Vec::new();
    for (name, origin) in &bundle.files {
        let mut bytes = fs::read(origin).at(origin)?;
        if let (false, Ok(text)) = (bundle.constants.is_empty(), str::from_utf8(&bytes)) {
            bytes = bundle
                .constants
                .iter()
                .fold(text.to_string(), |text, (name, value)| text.replace(name, value))
                .into();
        }
        let copy = folder.join(STAGE).join(name);
        // Archives often lose the permission to execute a `build` or `run` script.
        fs::create_dir_all(copy.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&copy, bytes))
            .and_then(|()| fs::set_permissions(&copy, Permissions::from_mode(0o755)))
            .at(&copy)?;
        copies.insert(if *name == bundle.entry { 0 } else { copies.len() }, copy);
    }
    Ok((copies, bundle.entry))
}
