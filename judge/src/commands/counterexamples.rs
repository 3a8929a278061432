//! Keeps the inputs that a search has found: as cases under `--save`, and large ones in any case.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs};

use xxhash_rust::xxh3::xxh3_64;

use super::save::{self, NewFile};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::Result;
use crate::evaluate::{BuiltProblem, TestcaseError};
use crate::model::{CounterexampleNote, RunResult, SolutionResult, Verdict};
use crate::paths::relative;
use crate::session::Session;

/// An input that breaks several solutions is saved once, in the folder of `group`.
pub fn save_as_cases(
    session: &mut Session,
    built: &BuiltProblem,
    group: Option<&str>,
    result: &mut RunResult,
    diagnostics: &mut Diagnostics,
) {
    let root = result.root.clone();
    let stem = save::in_group(group, "counterexample");
    let mut saved: HashMap<Vec<u8>, PathBuf> = HashMap::new();
    for found in result
        .solutions_mut()
        .filter_map(SolutionResult::counterexample_mut)
    {
        if found.judgement.verdict == Verdict::Je {
            continue;
        }
        let path = match saved.get(&found.input) {
            Some(path) => Ok(path.clone()),
            None => save_as_case(session, built, &stem, &found.input, diagnostics),
        };
        match path {
            Ok(path) => {
                found
                    .notes
                    .push(CounterexampleNote::Saved(relative(&path, &root)));
                saved.insert(found.input.clone(), path);
            }
            Err(error) => diagnostics.error(error),
        }
    }
}

fn save_as_case(
    session: &mut Session,
    built: &BuiltProblem,
    stem: &str,
    input: &[u8],
    diagnostics: &mut Diagnostics,
) -> Result<PathBuf> {
    let mut testcase = built.generated_testcase(input);
    let reference = built.reference.as_ref();
    let mut lacks_answer = reference.is_none() && built.problem.needs_answers();
    // After Ctrl-C the reference cannot run, but it will answer the case whenever that is judged.
    if !lacks_answer && !session.cancel.is_requested() {
        match built.answer(session.pool.worker(), &mut testcase, reference) {
            Ok(()) => {}
            Err(TestcaseError::Unanswered { .. }) => lacks_answer = true,
            Err(other) => return Err(other.into()),
        }
    }
    let name = save::free_name(&built.problem, stem);
    let path = save::create_case(&built.problem, &name, testcase)?;
    if lacks_answer {
        let message = "no reference could answer this case; it needs a .out file beside it before it can be judged";
        diagnostics.warn(Diagnostic::at(&path, message));
    }
    Ok(path)
}

/// Gives a file to each input that is summed up and has none yet.
pub fn write_large_inputs(result: &mut RunResult, diagnostics: &mut Diagnostics) {
    for found in result
        .solutions_mut()
        .flat_map(SolutionResult::all_counterexamples_mut)
        .filter(|found| found.summary().is_some() && found.file().is_none())
    {
        match write_to_temp_folder(&found.input) {
            Ok(path) => found
                .notes
                .push(CounterexampleNote::Written(path.display().to_string())),
            Err(error) => diagnostics.warn(error),
        }
    }
}

/// There it is no case, and in no package. It is named after its contents, so that finding it again
/// makes no second copy.
fn write_to_temp_folder(input: &[u8]) -> Result<PathBuf> {
    let name = format!("counterexample-{:012x}.txt", xxh3_64(input) >> 16);
    let path = env::temp_dir().join(name);
    let is_there = path.is_file() && fs::read(&path).is_ok_and(|contents| contents == input);
    if !is_there {
        save::create(&[NewFile::with_text(&path, input)])?;
    }
    Ok(path)
}
