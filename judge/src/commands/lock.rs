//! Makes commands that add to one project take turns.

use std::fs::{File, TryLockError};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{At, Error, Result};
use crate::readers::Project;

/// A turn is the writing of a few files, so whoever takes this long is stuck.
const MAX_WAIT: Duration = Duration::from_secs(30);
const RETRY_AFTER: Duration = Duration::from_millis(5);

/// Held from reading what the project has until the addition is written.
///
/// It is on the project's folder: that leaves no file behind, and `judge.toml` is replaced by each
/// change.
pub struct ProjectLock {
    _folder: File,
}

impl ProjectLock {
    pub fn acquire() -> Result<ProjectLock> {
        let root = Project::current_root();
        let folder = File::open(&root).at(&root)?;
        let started = Instant::now();
        // Any other error is that of a file system without locks, where one command must still work.
        while let Err(TryLockError::WouldBlock) = folder.try_lock() {
            if started.elapsed() > MAX_WAIT {
                return Err(Error::at(
                    root,
                    "another command keeps this folder locked; try again",
                ));
            }
            thread::sleep(RETRY_AFTER);
        }
        Ok(ProjectLock { _folder: folder })
    }
}
