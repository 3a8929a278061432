//! Chooses the folder that a file is unpacked into.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use tempfile::TempDir;

use crate::build::{digest, preferred_cache_folder};
use crate::error::{At, Result};
use crate::exec::{TEMP_PREFIX, private_temp_folder};
use crate::paths::file_name;
use crate::problem::Unpacked;

/// An empty folder for cases.
pub fn for_cases(file: &Path) -> Result<Unpacked> {
    let temporary = private_temp_folder()?;
    Ok(Unpacked {
        file: file.into(),
        folder: temporary.path().into(),
        _temporary: temporary,
        _lock: None,
    })
}

/// An empty folder that is named like the archive, since a package's ID is its folder's name.
///
/// It has the same path in each command, so that the builds of its programs are reused.
pub fn for_packages(archive: &Path) -> Result<Unpacked> {
    let in_cache = preferred_cache_folder().and_then(|cache| claim(&cache, archive).ok());
    let (temporary, lock) = match in_cache {
        Some((temporary, lock)) => (temporary, Some(lock)),
        None => (private_temp_folder()?, None),
    };
    let name = file_name(archive);
    let stem = name.rsplit_once('.').map(|(stem, _)| stem);
    let stem = stem.filter(|stem| !matches!(*stem, "" | "." | ".."));
    let folder = temporary.path().join(stem.unwrap_or(&name));
    fs::create_dir(&folder).at(archive)?;
    Ok(Unpacked {
        file: archive.into(),
        folder: folder.canonicalize().at(archive)?,
        _temporary: temporary,
        _lock: lock,
    })
}

/// Makes and locks the first of the archive's numbered folders that no other judge is using.
fn claim(cache: &Path, archive: &Path) -> io::Result<(TempDir, File)> {
    let parent = cache.join("unpacked");
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&parent)?;
    // A folder that another judge has just made, and not yet locked, would look abandoned.
    let parent_lock = File::open(&parent)?;
    parent_lock.lock()?;
    remove_abandoned(&parent)?;

    // By its prefix, the folder is closed to the programs of a judge with another cache too.
    let name = |number: u32| format!("{TEMP_PREFIX}{}-{number}", digest(&archive));
    let mut number = 0;
    while parent.join(name(number)).exists() {
        number += 1;
    }
    let folder = tempfile::Builder::new()
        .prefix(&name(number))
        .rand_bytes(0)
        .tempdir_in(&parent)?;
    let lock = File::open(folder.path())?;
    lock.lock()?;
    Ok((folder, lock))
}

/// A judge that is killed leaves its folder behind.
fn remove_abandoned(parent: &Path) -> io::Result<()> {
    for entry in parent.read_dir()?.flatten() {
        if File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    Ok(())
}
