//! Paths and the names of files.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use crate::copies::original_path;
use crate::error::{At, Result};
use crate::text::natural_order;

/// `path` from the top of the file system, without `..` but with its last link unresolved.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    let mut result = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part != Component::ParentDir {
            result.push(part);
        } else {
            match result.canonicalize() {
                Ok(real) => result = real,
                // A folder within an archive.
                Err(error) if error.kind() == io::ErrorKind::NotADirectory => {}
                Err(error) => return Err(error),
            }
            result.pop();
        }
    }
    Ok(result)
}

/// `path` with the links in its folder resolved. It need not exist itself, and may be a link.
pub fn real_entry(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

/// The way from the folder `base` to `path`; both are absolute. A copy goes by its original name.
pub fn relative(path: &Path, base: &Path) -> String {
    let path = original_path(path);
    let way = pathdiff::diff_paths(&path, original_path(base)).unwrap_or(path);
    if way.as_os_str().is_empty() {
        ".".into()
    } else {
        way.display().to_string()
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn extension(path: &Path) -> &str {
    path.extension()
        .and_then(|extension| extension.to_str())
        .unwrap_or_default()
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// What a folder holds, in order and less hidden names. A missing folder holds nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let paths = folder
        .read_dir()
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.at(folder)?;
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort_by(|a, b| natural_order(&file_name(a), &file_name(b)));
    Ok(paths)
}

/// Hidden files, editors' leftovers and notes.
pub fn is_ignored(name: &str) -> bool {
    const ENDINGS: [&str; 7] = ["~", ".swp", ".swo", ".bak", ".orig", ".tmp", ".md"];
    const NAMES: [&str; 7] = [
        "readme",
        "readme.txt",
        "readme.rst",
        "thumbs.db",
        "desktop.ini",
        "__macosx",
        "__pycache__",
    ];
    let name = name.to_ascii_lowercase();
    name.starts_with(['.', '#'])
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || NAMES.contains(&name.as_str())
}

/// Whether a package manager or a build tool keeps this folder.
pub fn is_installed(folder: &Path) -> bool {
    const MARKS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];
    folder.ends_with("node_modules") || MARKS.iter().any(|mark| folder.join(mark).exists())
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    match (a.canonicalize(), b.canonicalize()) {
        (Ok(a), Ok(b)) => a == b,
        _ => false,
    }
}
