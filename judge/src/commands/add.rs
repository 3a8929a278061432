//! `judge add`

use std::path::{Path, PathBuf};

use super::save::{self, CaseName};
use super::{Context, named_problem, root};
use crate::model::{At, Fault, Result};
use crate::project::relative;
use crate::text::Data;
use crate::trial::{Jury, Trial};

pub fn add(
    context: &Context,
    problem: &Path,
    name: Option<&str>,
    answer: Option<&Path>,
) -> Result<u8> {
    let mut problem = named_problem(problem)?;
    save::check_writable(&problem)?;
    problem.reference.take_if(|_| answer.is_some());
    if answer.is_none() && problem.needs_answers() && problem.reference.is_none() {
        return Err(Fault::new(
            "this problem needs an answer for each case; give --answer FILE, or set a `reference`",
        ));
    }
    let name = match name {
        Some(name) => CaseName::Given(name.trim_end_matches(".in").into()),
        None => save::free_name(&problem, "case"),
    };
    let (mut crew, jury) = context.jury(problem)?;
    let input = context.read("-".as_ref(), crew.temp())?;
    if input.size()? == 0 {
        return Err(Fault::new(
            "standard input is empty; give the case as in `judge add PROBLEM < FILE`",
        ));
    }
    let trial = jury
        .prepare(crew.pool.worker(), input, answer, None)
        .map_err(|refusal| refusal.into_fault())
        .at("standard input")?;
    let note = jury
        .objection(&trial)
        .map_or(String::new(), |note| format!(" ({note})"));
    let path = store(&jury, &name, trial)?;
    context
        .console
        .print(&format!("added {}{note}\n", relative(&path, &root())));
    Ok(0)
}

/// Writes a trial as a case, and returns the path of its input.
pub fn store(jury: &Jury, name: &CaseName, trial: Trial) -> Result<PathBuf> {
    let input = trial.input.head(64)?;
    let optimum = jury
        .problem
        .puzzle()
        .map(|puzzle| Data::Bytes(puzzle.answer(puzzle.board(&input)).into()));
    save::create_case(
        &jury.problem,
        name,
        &trial.input,
        trial.answer.or(optimum).as_ref(),
    )
}
