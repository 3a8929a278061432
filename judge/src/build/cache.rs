//! The build cache.
//!
//! Each build has a folder of its own that never changes once it is finished. A link named after the
//! source then switches to it in one step, so no judge ever sees half a build. A folder in use holds
//! a shared lock, which keeps it from being trimmed.

use std::env::var_os;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use super::stamp::{Stamp, hash_file};
use crate::model::{At, Result, Size};
use crate::project::absolute;

const MAX_SIZE: Size = Size::from_mib(1024);
const MAX_BUILDS: usize = 1000;
const MANIFEST: &str = "manifest.json";

pub struct Cache {
    pub folder: PathBuf,
}

/// A folder of the cache, safe from trimming for as long as this lives.
pub struct Folder {
    pub path: PathBuf,
    _lock: File,
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// A digest of the commands and the compiler.
    recipe: String,
    /// The file or class that starts the program.
    pub entry: String,
    inputs: Vec<(PathBuf, Option<Stamp>, Option<u128>)>,
    /// The size of what was built, which shows if any of it has been lost.
    size: u64,
}

fn size_of(folder: &Path) -> u64 {
    let files = WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|file| file.file_type().is_file() && file.file_name() != MANIFEST);
    files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
}

impl Manifest {
    pub fn new(recipe: String, entry: String, mut inputs: Vec<PathBuf>, folder: &Path) -> Manifest {
        inputs.sort();
        inputs.dedup();
        let describe = |path: PathBuf| {
            let hash = hash_file(&path).ok();
            (path.clone(), Stamp::of(&path), hash)
        };
        Manifest {
            recipe,
            entry,
            inputs: inputs.into_iter().map(describe).collect(),
            size: size_of(folder),
        }
    }

    pub fn input_paths(&self) -> Vec<PathBuf> {
        self.inputs.iter().map(|(path, ..)| path.clone()).collect()
    }

    /// A fresh checkout has new stamps on the same contents.
    fn is_current(&self) -> bool {
        self.inputs
            .iter()
            .all(|(path, stamp, hash)| Stamp::of(path) == *stamp || hash_file(path).ok() == *hash)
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
        Ok(Folder { path, _lock: lock })
    }
}

impl Cache {
    pub fn open(temp: &Path) -> Result<Cache> {
        let variable =
            |name: &str| var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let users = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(in_home)));
        let prepare = |folder: PathBuf| -> io::Result<Cache> {
            DirBuilder::new().recursive(true).mode(0o700).create(folder.join("builds"))?;
            rustix::fs::access(folder.join("builds"), rustix::fs::Access::WRITE_OK)?;
            Ok(Cache { folder: absolute(&folder)? })
        };
        let chosen = variable("JUDGE_CACHE").or(users.map(|folder| folder.join("judge")));
        chosen
            .and_then(|folder| prepare(folder).ok())
            .map_or_else(|| prepare(temp.join("cache")).at(temp), Ok)
    }

    fn builds(&self) -> PathBuf {
        self.folder.join("builds")
    }

    pub fn find(&self, slot: &str, recipe: &str) -> Option<(Folder, Manifest)> {
        let name = fs::read_link(self.builds().join(slot)).ok()?;
        let folder = Folder::lock(self.builds().join(name)).ok()?;
        let manifest: Manifest = read_json(&folder.path.join(MANIFEST))?;
        (manifest.recipe == recipe
            && manifest.is_current()
            && manifest.size == size_of(&folder.path))
        .then_some((folder, manifest))
    }

    pub fn new_folder(&self, slot: &str) -> Result<Folder> {
        self.work_folder(&format!("{slot}.{:08x}", fastrand::u32(..)))
    }

    /// A folder that a tool keeps its own state in, from build to build.
    pub fn work_folder(&self, name: &str) -> Result<Folder> {
        let path = self.builds().join(name);
        let attempt = || fs::create_dir_all(&path).and_then(|()| Folder::lock(path.clone()));
        // Another judge may trim the new folder in the moment before it is locked.
        attempt().or_else(|_| attempt()).or_else(|_| attempt()).at(&self.folder)
    }

    /// Makes a finished build the current one, unless an input has changed since `started`.
    pub fn publish(
        &self,
        slot: &str,
        folder: &Folder,
        manifest: &Manifest,
        started: SystemTime,
    ) -> Result<()> {
        let is_settled = manifest
            .inputs
            .iter()
            .all(|(_, stamp, _)| stamp.is_none_or(|stamp| stamp.changed() < started));
        let Some(text) = serde_json::to_vec(manifest).ok().filter(|_| is_settled) else {
            return Ok(());
        };
        let link = folder.path.join("link");
        fs::write(folder.path.join(MANIFEST), text)
            .and_then(|()| symlink(folder.path.file_name().unwrap_or_default(), &link))
            .and_then(|()| fs::rename(&link, self.builds().join(slot)))
            .at(&self.folder)
    }

    pub fn recall<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        read_json(&self.folder.join("tools").join(name))
    }

    pub fn remember(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        let folder = self.folder.join("tools");
        fs::create_dir_all(&folder)?;
        let mut file = NamedTempFile::new_in(&folder)?;
        file.write_all(&serde_json::to_vec(value)?)?;
        file.persist(folder.join(name))?;
        Ok(())
    }

    /// Removes builds that were replaced or never finished, and then the least recently used.
    pub fn trim(&self) {
        let entries = self.builds().read_dir().into_iter().flatten().flatten();
        let (links, folders): (Vec<PathBuf>, Vec<PathBuf>) =
            entries.map(|entry| entry.path()).partition(|path| path.is_symlink());
        let mut folders: Vec<(Option<SystemTime>, PathBuf)> = folders
            .into_iter()
            .map(|path| (path.metadata().and_then(|folder| folder.modified()).ok(), path))
            .collect();
        folders.sort();
        let (mut size, mut count) = (0, 0);
        for (_, path) in folders.into_iter().rev() {
            let is_replaced = || {
                let current = fs::read_link(path.with_extension(""));
                path.extension().is_some() && !current.is_ok_and(|name| path.ends_with(name))
            };
            if !is_replaced() {
                (size, count) = (size + size_of(&path), count + 1);
            }
            let is_surplus = || size > MAX_SIZE.0 || count > MAX_BUILDS || is_replaced();
            // Asked again under the lock: its builder may have finished in between.
            if let Some(Ok(lock)) = is_surplus().then(|| File::open(&path))
                && lock.try_lock().is_ok()
                && is_surplus()
            {
                let _ = fs::remove_file(path.join(MANIFEST));
                let _ = fs::remove_dir_all(&path);
            }
        }
        links.iter().filter(|link| !link.exists()).for_each(|link| drop(fs::remove_file(link)));
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
