//! Keeps what built programs have made, such as generated tests, in the cache.
//!
//! A store is named after the folders of its programs' builds. Each build has a new folder, so no
//! store outlives a change to a program, its headers or its compiler. A file appears in one step and
//! never changes, so judges can share a store.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tempfile::{NamedTempFile, TempDir};

use super::cache::{Cache, Folder, MAX_SIZE};
use super::{Program, digest};
use crate::error::{At, Result};

/// What the stores of one command may take of the cache. The rest is for builds.
const MAX_STORED: u64 = MAX_SIZE.0 / 2;

pub struct Store {
    folder: Folder,
    /// For the files that find no room in the cache.
    overflow: TempDir,
    usage: Arc<StoreUsage>,
}

/// The bytes in all the stores of one command.
#[derive(Default)]
pub struct StoreUsage {
    found: AtomicU64,
    added: AtomicU64,
}

impl StoreUsage {
    pub fn has_grown(&self) -> bool {
        self.added.load(Relaxed) > 0
    }

    /// Says whether there was room.
    fn reserve(&self, size: u64) -> bool {
        let room = MAX_STORED.saturating_sub(self.found.load(Relaxed));
        if self.added.fetch_add(size, Relaxed) + size <= room {
            return true;
        }
        self.added.fetch_sub(size, Relaxed);
        false
    }
}

impl Store {
    pub(super) fn open(
        cache: &Cache,
        temp: &Path,
        usage: &Arc<StoreUsage>,
        makers: &[&Program],
    ) -> Result<Store> {
        let builds: Vec<_> = makers.iter().map(|maker| maker.entry_paths()).collect();
        let folder = cache.work_folder(&format!("made-{}", digest(&builds)))?;
        usage.found.fetch_add(folder.size(), Relaxed);
        Ok(Store {
            folder,
            overflow: TempDir::with_prefix_in("made-", temp).at(temp)?,
            usage: usage.clone(),
        })
    }

    pub fn find(&self, name: &str) -> Option<PathBuf> {
        [self.overflow.path(), &self.folder.path]
            .into_iter()
            .map(|folder| folder.join(name))
            .find(|file| file.is_file())
    }

    /// Returns the stored file. That is another judge's, if one was quicker.
    pub fn add(&self, name: &str, mut contents: impl Read, size: u64) -> Result<PathBuf> {
        let folder = if self.folder.is_intact() && self.usage.reserve(size) {
            &self.folder.path
        } else {
            self.overflow.path()
        };
        let mut file = NamedTempFile::new_in(folder).at(folder)?;
        io::copy(&mut contents, &mut file).at(folder)?;
        // Half a file must not be found after a power cut.
        file.as_file().sync_data().at(folder)?;
        let path = folder.join(name);
        match file.persist_noclobber(&path) {
            Err(failed) if !path.is_file() => Err(failed.error).at(folder),
            _ => Ok(path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_stored_already_counts_against_the_room() {
        let usage = StoreUsage::default();
        usage.found.store(MAX_STORED - 10, Relaxed);
        assert!(!usage.reserve(11) && !usage.has_grown());
        assert!(usage.reserve(6) && !usage.reserve(5) && usage.reserve(4));
    }
}
