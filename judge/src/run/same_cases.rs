//! Finds the cases that several groups share, as links or as copies, so that each runs only once.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::build::{digest, hash_file};
use crate::problem::{Case, CaseOptions, Problem};

/// For each case that has equals, a number that they have too. The numbers count from 0.
pub fn same_cases<'a>(problem: &Problem, cases: &[&'a Case]) -> HashMap<&'a str, usize> {
    let mut by_sizes: HashMap<Vec<u64>, Vec<&Case>> = HashMap::new();
    for case in cases {
        let size = |file: PathBuf| Some(file.metadata().ok()?.len());
        if let Some(sizes) = problem.files_of(case).map(size).collect() {
            by_sizes.entry(sizes).or_default().push(case);
        }
    }
    let mut hashes = FileHashes::default();
    let mut by_contents: HashMap<String, Vec<&Case>> = HashMap::new();
    for case in by_sizes.values().filter(|alike| alike.len() > 1).flatten() {
        let files = problem.files_of(case).map(|file| hashes.of(file));
        if let Some(contents) = files.collect::<Option<Vec<u128>>>() {
            let key = digest(&(contents, case.options.as_deref().map(digest_for_runs)));
            by_contents.entry(key).or_default().push(case);
        }
    }
    let mut numbers: HashMap<&str, usize> = HashMap::new();
    let shared = by_contents.values().filter(|same| same.len() > 1);
    for (number, same) in shared.enumerate() {
        numbers.extend(same.iter().map(|case| (&*case.name, number)));
    }
    numbers
}

/// Each group validates its cases in its own way, which does not change a run.
fn digest_for_runs(options: &CaseOptions) -> String {
    let for_runs = CaseOptions {
        validator_arguments: Vec::new(),
        group_validator_arguments: Vec::new(),
        ..options.clone()
    };
    for_runs.digest()
}

/// By device and inode, so that links cost nothing.
#[derive(Default)]
struct FileHashes(HashMap<(u64, u64), Option<u128>>);

impl FileHashes {
    fn of(&mut self, path: PathBuf) -> Option<u128> {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        let entry = self.0.entry((file.dev(), file.ino()));
        *entry.or_insert_with(|| hash_file(&path).ok())
    }
}
