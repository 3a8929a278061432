//! Works out which files are a problem's cases, under whatever name they can be reached.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Problem;
use super::cases::{is_case_name, is_installed};
use crate::exec::Hidden;

/// Where version control and editors keep their own copies of the cases.
const STORES: [&str; 4] = [".git", ".hg", ".svn", ".cph"];

/// A file's device and inode.
type Identity = (u64, u64);

#[derive(Default)]
struct Finder {
    hidden: Hidden,
    /// The real paths of the programs and libraries, which must stay readable.
    code: Vec<PathBuf>,
    /// For each case file with hard links, how many of its names have not been met.
    other_names: HashMap<Identity, u64>,
    met: HashSet<PathBuf>,
}

/// `other_folders` hold the cases of other problems.
pub fn hidden_files(problem: &Problem, other_folders: &[PathBuf]) -> Hidden {
    let sources = problem
        .jury_sources()
        .chain(problem.solutions.iter().map(|one| &one.source));
    let sources: Vec<&Path> = sources
        .filter(|source| source.bundle.is_none())
        .map(|source| &*source.path)
        .collect();
    let code = sources
        .iter()
        .copied()
        .chain(problem.libraries.iter().map(PathBuf::as_path));
    let mut finder = Finder {
        code: code.filter_map(|path| path.canonicalize().ok()).collect(),
        ..Finder::default()
    };

    for folder in other_folders.iter().chain([&problem.case_folder]) {
        finder.hide_folder(folder);
    }
    finder.follow_links(&problem.case_folder);
    let real_folder = problem.case_folder.canonicalize().unwrap_or_default();
    let source_folders: HashSet<&Path> = sources
        .iter()
        .filter_map(|source| source.parent())
        .collect();
    for folder in problem
        .case_folder
        .ancestors()
        .chain(real_folder.ancestors())
        .chain(source_folders.iter().copied())
    {
        STORES
            .iter()
            .for_each(|store| finder.hidden.add(&folder.join(store)));
    }
    let within_reach = source_folders
        .into_iter()
        .chain(problem.libraries.iter().map(PathBuf::as_path));
    within_reach
        .chain([&*problem.root])
        .for_each(|folder| finder.find_hard_links(folder));
    finder.hidden
}

impl Finder {
    /// A folder that also holds code stays open, and its cases are hidden one by one.
    fn hide_folder(&mut self, folder: &Path) {
        let Ok(real) = folder.canonicalize() else {
            return;
        };
        if !self.code.iter().any(|path| path.starts_with(&real)) {
            self.hidden.add(&real);
            return;
        }
        for entry in WalkDir::new(&real)
            .into_iter()
            .filter_entry(may_hold_cases)
            .flatten()
        {
            let is_case = entry.path().strip_prefix(&real).is_ok_and(is_case_name);
            if is_case
                && entry.path().is_file()
                && !self.code.iter().any(|path| path == entry.path())
            {
                self.hidden.add(entry.path());
            }
        }
    }

    /// Hides what the links among the cases lead to, and notes the files that have further names.
    fn follow_links(&mut self, folder: &Path) {
        let is_open = folder
            .canonicalize()
            .is_ok_and(|real| !self.hidden.covers(&real));
        for entry in WalkDir::new(folder)
            .follow_links(true)
            .into_iter()
            .filter_entry(may_hold_cases)
            .flatten()
        {
            if entry.file_type().is_dir() {
                if entry.path_is_symlink() && !is_open {
                    self.hide_folder(entry.path());
                }
                continue;
            }
            let is_case = || entry.path().strip_prefix(folder).is_ok_and(is_case_name);
            if (is_open || entry.path_is_symlink()) && is_case() && !self.is_code(entry.path()) {
                self.hidden.add(entry.path());
            }
            if let Ok(file) = entry.path().metadata()
                && file.nlink() > 1
                && is_case()
            {
                self.other_names
                    .entry((file.dev(), file.ino()))
                    .or_insert(file.nlink());
                self.meet(entry.path(), (file.dev(), file.ino()));
            }
        }
    }

    fn is_code(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|real| self.code.contains(&real))
    }

    fn find_hard_links(&mut self, folder: &Path) {
        for entry in WalkDir::new(folder).into_iter().flatten() {
            if self.other_names.is_empty() {
                return;
            }
            let Ok(file) = entry.path().metadata() else {
                continue;
            };
            if self.other_names.contains_key(&(file.dev(), file.ino())) {
                self.hidden.add(entry.path());
                self.meet(entry.path(), (file.dev(), file.ino()));
            }
        }
    }

    fn meet(&mut self, name: &Path, file: Identity) {
        let is_new = name.canonicalize().is_ok_and(|real| self.met.insert(real));
        if is_new && let Some(left) = self.other_names.get_mut(&file) {
            *left -= 1;
            if *left == 0 {
                self.other_names.remove(&file);
            }
        }
    }
}

/// The folders in which cases are never looked for are passed over here too.
fn may_hold_cases(entry: &DirEntry) -> bool {
    let is_skipped =
        || entry.file_name().as_encoded_bytes().starts_with(b".") || is_installed(entry.path());
    entry.depth() == 0 || !entry.file_type().is_dir() || !is_skipped()
}
