//! Telling whether a file has changed.

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// Differs after any write. It uses the change time, which no tool can set back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp(u64, u64, i64, i64);

impl Stamp {
    pub fn of(path: &Path) -> Option<Stamp> {
        path.metadata()
            .ok()
            .map(|file| Stamp(file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
    }

    pub fn changed(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::new(self.2.max(0) as u64, self.3 as u32)
    }
}

/// A short name for a value, which is the same from run to run.
pub fn digest(value: &impl Debug) -> String {
    format!("{:032x}", xxh3_128(format!("{value:?}").as_bytes()))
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
