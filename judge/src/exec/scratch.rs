//! The folder that a launcher's programs start in.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::model::Size;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new(temp: &Path) -> io::Result<Scratch> {
        TempDir::with_prefix_in("scratch-", temp).map(Scratch)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn copy_in(&self, source: &Path) -> io::Result<()> {
        let above = source.parent().unwrap_or(source);
        for entry in WalkDir::new(source).follow_links(true) {
            let entry = entry?;
            let copy = self
                .path()
                .join(entry.path().strip_prefix(above).map_err(io::Error::other)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy)?;
            } else {
                fs::copy(entry.path(), copy)?;
            }
        }
        Ok(())
    }

    /// The folder itself stays: confinement knows it by its inode.
    pub fn empty(&self) -> io::Result<()> {
        if fs::read_dir(self.path()).is_ok_and(|mut entries| entries.next().is_none()) {
            return Ok(());
        }
        fs::create_dir_all(self.path())?;
        unlock(self.path())?;
        for entry in fs::read_dir(self.path())? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = self.empty();
    }
}

/// A program may leave folders that even their owner cannot empty as they are.
fn unlock(top: &Path) -> io::Result<()> {
    let mut folders: Vec<PathBuf> = vec![top.into()];
    while let Some(folder) = folders.pop() {
        match fs::set_permissions(&folder, Permissions::from_mode(0o700)) {
            // Nested past the longest path; `remove_dir_all` needs no paths.
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => continue,
            other => other?,
        }
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    Ok(())
}

/// The room that the files under `folder` take, counting a block at least for each.
pub fn room_taken(folder: &Path) -> Size {
    let entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    Size(
        entries
            .map(|entry| entry.metadata().map_or(0, |file| file.len()).max(4096))
            .sum(),
    )
}
