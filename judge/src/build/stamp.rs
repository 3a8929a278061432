//! Telling whether a file or a value has changed.

use std::fs::{File, Metadata};
use std::hash::Hash;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// A file's inode, size and change time, which no tool can set back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp(u64, u64, i64, i64);

impl Stamp {
    pub fn new(file: &Metadata) -> Stamp {
        Stamp(file.ino(), file.len(), file.ctime(), file.ctime_nsec())
    }

    pub fn of(path: &Path) -> Option<Stamp> {
        path.metadata().ok().as_ref().map(Stamp::new)
    }

    pub fn changed(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::new(self.2.max(0) as u64, self.3 as u32)
    }

    /// Whether the next write is sure to change it. Some file systems count time in steps of 2 s.
    pub fn is_settled(&self) -> bool {
        self.changed()
            .elapsed()
            .is_ok_and(|age| age > Duration::from_secs(2))
    }
}

pub fn hash(value: &impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

/// A short name for a value, which is the same from run to run.
pub fn digest(value: &impl Hash) -> String {
    format!("{:032x}", hash(value))
}

pub fn hash_file(path: &Path) -> io::Result<u128> {
    let mut file = File::open(path)?;
    let mut hasher = Xxh3::new();
    let mut buffer = [0; 1 << 14];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.digest128()),
            length => hasher.update(&buffer[..length]),
        }
    }
}
