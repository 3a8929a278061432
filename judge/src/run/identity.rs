//! What the shards of one run must have in common.

use std::hash::Hash;

use crate::build::{digest, hash_file};
use crate::evaluate::BuiltProblem;
use crate::session::Session;

/// A digest of all that decides the verdicts, the same wherever the project is checked out. A
/// derived time limit is left out, since it differs from run to run.
pub fn identity<'a>(
    session: &Session,
    problems: impl IntoIterator<Item = &'a BuiltProblem>,
    flags: &impl Hash,
) -> String {
    let mut total = digest(&(flags, session.mode, session.is_confined));
    for built in problems {
        let problem = &built.problem;
        let mut programs: Vec<String> = session
            .builder
            .builds_of(&problem.id)
            .iter()
            .map(|build| build.identity())
            .collect();
        programs.sort();
        let jury: Vec<_> = problem
            .jury_sources()
            .map(|source| source.path.file_name())
            .collect();
        let expectations: Vec<_> = built
            .solutions
            .iter()
            .map(|built| &built.solution.expectation)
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
