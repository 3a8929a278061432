//! The files that no solution and no compiler may read.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Real paths, each standing for all that lies under it.
#[derive(Debug, Default)]
pub struct Hidden {
    paths: HashSet<PathBuf>,
    /// The folders above them.
    ancestors: HashSet<PathBuf>,
}

impl Hidden {
    /// Hides what `path` leads to, if that exists.
    pub fn add(&mut self, path: &Path) {
        let Ok(real) = fs::canonicalize(path) else {
            return;
        };
        if self.covers(&real) {
            return;
        }
        for folder in real.ancestors().skip(1) {
            if !self.ancestors.insert(folder.into()) {
                break;
            }
        }
        self.paths.insert(real);
    }

    pub fn covers(&self, real: &Path) -> bool {
        // From the top, since most paths part from the hidden ones at their first folder.
        let mut reached = PathBuf::new();
        for part in real {
            reached.push(part);
            if self.paths.contains(&reached) {
                return true;
            }
            if !self.ancestors.contains(&reached) {
                return false;
            }
        }
        false
    }

    /// Like `covers`, for a path that may lead through links.
    pub fn covers_target_of(&self, path: &Path) -> bool {
        fs::canonicalize(path).is_ok_and(|real| self.covers(&real))
    }

    /// Whether something hidden lies under this folder.
    pub fn lies_under(&self, real: &Path) -> bool {
        self.ancestors.contains(real)
    }
}
