//! The build cache.
//!
//! Each build has a folder of its own that never changes once it is finished. A link named after the
//! source then switches to it in one step, so no judge ever sees half a build. A folder in use holds
//! a shared lock, which keeps it from being trimmed.

use std::collections::HashSet;
use std::env::var_os;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::input::{BuildInput, are_unchanged};
use super::key::BuildKey;
use super::product::Product;
use super::stamp::digest;
use crate::error::{At, Result};
use crate::exec::Hidden;
use crate::model::Size;

pub const MAX_SIZE: Size = Size::from_mib(1024);
const MAX_BUILDS: usize = 1000;
const MANIFEST: &str = "manifest.json";

pub struct Cache {
    pub folder: PathBuf,
}

/// A folder of the cache, safe from trimming for as long as this lives.
pub struct Folder {
    pub path: PathBuf,
    lock: File,
    is_temporary: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// A digest of the `BuildKey`.
    key: String,
    pub product: Product,
    /// What the compiler said, if it rejected the source.
    pub errors: Option<String>,
    pub inputs: Vec<BuildInput>,
    /// The size of what was built, which shows if any of it has been lost.
    pub size: u64,
}

fn size_of(folder: &Path) -> u64 {
    let files = WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|file| file.file_type().is_file() && file.file_name() != MANIFEST);
    files
        .filter_map(|file| file.metadata().ok())
        .map(|file| file.len())
        .sum()
}

impl Manifest {
    pub fn new(
        key: &BuildKey,
        product: Product,
        errors: Option<String>,
        mut inputs: Vec<BuildInput>,
        folder: &Folder,
    ) -> Manifest {
        // The commands of one build use many of the same files.
        let mut seen: HashSet<BuildInput> = HashSet::new();
        inputs.retain(|input| seen.insert(input.clone()));
        Manifest {
            key: digest(key),
            product,
            errors,
            inputs,
            size: folder.size(),
        }
    }
}

impl Folder {
    fn lock(path: PathBuf) -> io::Result<Folder> {
        let lock = File::open(&path)?;
        // A file system without locks still has a cache.
        let _ = lock.lock_shared();
        let _ = lock.set_modified(SystemTime::now());
        // It may have been trimmed while we waited.
        path.metadata()?;
        Ok(Folder {
            path,
            lock,
            is_temporary: false,
        })
    }

    pub fn size(&self) -> u64 {
        size_of(&self.path)
    }

    /// Whether it is still the folder that was locked.
    pub fn is_intact(&self) -> bool {
        let inode = |folder: io::Result<fs::Metadata>| folder.ok().map(|folder| folder.ino());
        inode(self.path.metadata()) == inode(self.lock.metadata())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.is_temporary {
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

/// Where the user keeps the cache. It may not be there, or not be writable.
pub fn preferred_folder() -> Option<PathBuf> {
    match var_os("JUDGE_CACHE") {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => Some(choose_native_strategy().ok()?.cache_dir().join("judge")),
    }
}

impl Cache {
    /// Falls back on a folder under `temp`.
    pub fn open(temp: &Path) -> Result<Cache> {
        match preferred_folder().map(|folder| Cache::create(&folder)) {
            Some(Ok(cache)) => Ok(cache),
            _ => Cache::create(&temp.join("cache")).at(temp),
        }
    }

    fn create(folder: &Path) -> io::Result<Cache> {
        let builds = folder.join("builds");
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&builds)?;
        rustix::fs::access(&builds, rustix::fs::Access::WRITE_OK)?;
        Ok(Cache {
            folder: folder.canonicalize()?,
        })
    }

    fn builds(&self) -> PathBuf {
        self.folder.join("builds")
    }

    /// The latest build for `key`, if building again would give the same.
    pub fn find(&self, key: &BuildKey, hidden: Option<&Hidden>) -> Option<(Folder, Manifest)> {
        let name = fs::read_link(self.builds().join(key.slot())).ok()?;
        let folder = Folder::lock(self.builds().join(name)).ok()?;
        let text = fs::read(folder.path.join(MANIFEST)).ok()?;
        let manifest: Manifest = serde_json::from_slice(&text).ok()?;
        let is_current = manifest.key == digest(key)
            && manifest.size == folder.size()
            && are_unchanged(&manifest.inputs, hidden);
        is_current.then_some((folder, manifest))
    }

    pub fn new_folder(&self, key: &BuildKey) -> Result<Folder> {
        self.work_folder(&format!("{}.{:08x}", key.slot(), fastrand::u32(..)))
    }

    /// It is removed when it is dropped. If the judge is killed first, it counts as never finished.
    pub fn temporary_folder(&self) -> Result<Folder> {
        let mut folder = self.work_folder(&format!("temporary.{:016x}", fastrand::u64(..)))?;
        folder.is_temporary = true;
        Ok(folder)
    }

    /// A folder that a tool keeps its own state in, from build to build.
    pub fn work_folder(&self, name: &str) -> Result<Folder> {
        let path = self.builds().join(name);
        let attempt = || fs::create_dir_all(&path).and_then(|()| Folder::lock(path.clone()));
        // Another judge may trim the new folder in the moment before it is locked.
        attempt()
            .or_else(|_| attempt())
            .or_else(|_| attempt())
            .at(&self.folder)
    }

    /// Makes a finished build the current one.
    pub fn publish(&self, key: &BuildKey, folder: &Folder, manifest: &Manifest) -> Result<()> {
        // A path that is not UTF-8 cannot be written down, so such a build is not reused.
        let Ok(text) = serde_json::to_vec(manifest) else {
            return Ok(());
        };
        let link = folder.path.join("link");
        fs::write(folder.path.join(MANIFEST), text)
            .and_then(|()| symlink(folder.path.file_name().unwrap_or_default(), &link))
            .and_then(|()| fs::rename(&link, self.builds().join(key.slot())))
            .at(&self.folder)
    }

    /// Removes builds that were replaced or never finished, and then the least recently used.
    pub fn trim(&self) {
        let entries = self.builds().read_dir().into_iter().flatten().flatten();
        let (links, mut folders): (Vec<PathBuf>, Vec<PathBuf>) = entries
            .map(|entry| entry.path())
            .partition(|path| path.is_symlink());
        let last_used = |path: &PathBuf| path.metadata().and_then(|folder| folder.modified()).ok();
        folders.sort_by_cached_key(last_used);
        let (mut size, mut count) = (0, 0);
        for folder in folders.iter().rev() {
            if !is_replaced(folder) {
                size += size_of(folder);
                count += 1;
            }
            let is_over_limit = size > MAX_SIZE.0 || count > MAX_BUILDS;
            let is_surplus = || is_over_limit || is_replaced(folder);
            // Asked again under the lock: its builder may have finished in between.
            if is_surplus()
                && let Ok(lock) = File::open(folder)
                && lock.try_lock().is_ok()
                && is_surplus()
            {
                let _ = fs::remove_file(folder.join(MANIFEST));
                let _ = fs::remove_dir_all(folder);
            }
        }
        for link in links.iter().filter(|link| !link.exists()) {
            let _ = fs::remove_file(link);
        }
    }
}

/// Whether `folder` is a build that its source's link does not lead to.
fn is_replaced(folder: &Path) -> bool {
    let current = fs::read_link(folder.with_extension(""));
    folder.extension().is_some() && !current.is_ok_and(|name| folder.ends_with(name))
}
