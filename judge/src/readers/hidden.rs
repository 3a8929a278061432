//! Works out which files are a problem's cases, under whatever name they can be reached.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::case_names::is_case_name;
use super::name_words::WordedName;
use crate::exec::Hidden;
use crate::paths::is_installed;
use crate::problem::Problem;

/// Where version control and editors keep their own copies of the cases.
const STORES: [&str; 4] = [".git", ".hg", ".svn", ".cph"];

/// A file's device and inode.
type FileId = (u64, u64);

struct Finder<'a> {
    problem: &'a Problem,
    hidden: Hidden,
    /// The `name_keys` of its inputs. Most problems never need them.
    input_keys: OnceCell<HashSet<Box<str>>>,
    /// The real paths of the programs and libraries, which must stay readable.
    code: Vec<PathBuf>,
    /// For each case file with hard links, how many of its names have not been met.
    other_names: HashMap<FileId, u64>,
    met: HashSet<PathBuf>,
}

/// `own_places` are the files and folders that hold its cases, and `other_places` hold further ones.
pub fn hidden_files(problem: &Problem, own_places: &[PathBuf], other_places: &[PathBuf]) -> Hidden {
    let programs = loose_programs(problem);
    let libraries = || problem.libraries.iter().map(PathBuf::as_path);
    let code = programs.iter().copied().chain(libraries());
    let mut finder = Finder {
        code: code.filter_map(|path| path.canonicalize().ok()).collect(),
        problem,
        hidden: Hidden::default(),
        input_keys: OnceCell::new(),
        other_names: HashMap::new(),
        met: HashSet::new(),
    };

    for place in other_places.iter().chain(own_places) {
        if place.is_file() {
            finder.hide_file(place);
        } else {
            finder.hide_folder(place);
        }
    }
    for folder in own_places.iter().filter(|place| place.is_dir()) {
        finder.follow_links(folder);
    }

    let program_folders: HashSet<&Path> =
        programs.iter().filter_map(|path| path.parent()).collect();
    finder.hide_stores_above(&problem.case_folder);
    if let Some(archive) = &problem.archive {
        finder.hide_file(&archive.file);
    }
    for unpacked in problem.unpacked.iter().chain(&problem.archive) {
        finder.hide_stores_above(&unpacked.file);
    }
    for folder in &program_folders {
        finder.hide_stores_in(folder);
    }
    if let Some(folder) = &problem.solution_folder {
        finder.hide_stores_under(folder);
    }
    for folder in program_folders
        .into_iter()
        .chain(libraries())
        .chain([&*problem.root])
    {
        finder.find_hard_links(folder);
    }
    finder.hidden
}

/// The programs that are built where they lie, rather than from a copy.
fn loose_programs(problem: &Problem) -> Vec<&Path> {
    let solutions = problem.solutions.iter().map(|solution| &solution.source);
    let sources = problem.jury_sources().chain(solutions);
    sources
        .filter(|source| source.staged.is_none())
        .map(|source| &*source.path)
        .collect()
}

impl Finder<'_> {
    fn hide_file(&mut self, file: &Path) {
        if !self.is_code(file) {
            self.hidden.add(file);
            self.note_hard_links(file);
        }
    }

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
            let is_case = self.is_case(entry.path(), &real);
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
            let (path, must_hide) = (entry.path(), is_open || entry.path_is_symlink());
            if must_hide && self.is_case(path, folder) && !self.is_code(path) {
                self.hidden.add(path);
            }
            if path.metadata().is_ok_and(|file| file.nlink() > 1) && self.is_case(path, folder) {
                self.note_hard_links(path);
            }
        }
    }

    fn is_case(&self, path: &Path, folder: &Path) -> bool {
        let names = self.problem.case_names.as_ref();
        path.strip_prefix(folder)
            .is_ok_and(|inside| is_case_name(inside, names, |worded| self.goes_with_input(worded)))
    }

    fn goes_with_input(&self, name: &WordedName<'_>) -> bool {
        let keys = self.input_keys.get_or_init(|| {
            let cases = self.problem.cases.iter();
            let inputs = cases.filter_map(|case| WordedName::of(&case.input));
            inputs.flat_map(|input| input.name_keys()).collect()
        });
        name.name_keys().iter().any(|key| keys.contains(key))
    }

    fn note_hard_links(&mut self, path: &Path) {
        if let Ok(file) = path.metadata()
            && file.nlink() > 1
        {
            let id = (file.dev(), file.ino());
            if !path
                .canonicalize()
                .is_ok_and(|real| self.met.contains(&real))
            {
                self.other_names.entry(id).or_insert(file.nlink());
                self.meet(path, id);
            }
        }
    }

    fn hide_stores_above(&mut self, folder: &Path) {
        let real = folder.canonicalize().unwrap_or_default();
        for above in folder.ancestors().chain(real.ancestors()) {
            self.hide_stores_in(above);
        }
    }

    /// A script can read the whole solution folder, also where none of the chosen solutions lies.
    fn hide_stores_under(&mut self, folder: &Path) {
        let entries = WalkDir::new(folder)
            .into_iter()
            .filter_entry(may_hold_cases);
        for entry in entries.flatten().filter(|entry| entry.file_type().is_dir()) {
            self.hide_stores_in(entry.path());
        }
    }

    fn hide_stores_in(&mut self, folder: &Path) {
        for store in STORES {
            self.hidden.add(&folder.join(store));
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

    fn meet(&mut self, name: &Path, file: FileId) {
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
