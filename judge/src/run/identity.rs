//! What the shards of one run must have in common.

use std::hash::Hash;

use crate::build::{Builder, digest, hash_file};
use crate::project::Problem;

/// A digest of all that decides the verdicts, the same wherever the project is checked out.
/// The problems have been built.
pub fn identity<'a>(
    builder: &Builder,
    problems: impl IntoIterator<Item = &'a Problem>,
    flags: &impl Hash,
) -> String {
    let mut total = digest(flags);
    for problem in problems {
        let mut programs: Vec<String> = builder
            .builds_of(&problem.id)
            .iter()
            .map(|build| build.identity())
            .collect();
        programs.sort();
        let jury: Vec<_> = problem
            .jury_sources()
            .map(|source| source.path.file_name())
            .collect();
        let expectations: Vec<_> = problem
            .solutions
            .iter()
            .map(|solution| &solution.expectation)
            .collect();
        total = digest(&(total, problem.rules_digest(), programs, jury, expectations));
        for case in &problem.cases {
            let contents: Vec<Option<u128>> = problem
                .files_of(case)
                .map(|file| hash_file(&file).ok())
                .collect();
            let options = case.options.as_ref().map(|options| options.digest());
            total = digest(&(total, &case.name, contents, options));
        }
    }
    total
}
