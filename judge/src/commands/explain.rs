//! `judge explain`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::context::{Context, named_problem};
use crate::checkers::ModelAnswer;
use crate::error::{At, Error, Result};
use crate::model::Status;
use crate::problem::{Case, Problem};
use crate::report::evidence::Section;
use crate::shape::Shape;
use crate::text::{Data, FinalNewline, count, suggestion};

const MAX_BOARD_BYTES: u64 = 1 << 20;

pub fn explain(context: &Context, problem: &Path, board: Option<&Path>) -> Result<Status> {
    let problem = named_problem(problem)?;
    let no_puzzle = || {
        Error::new(format!(
            "`{}` is not one of the built-in puzzles, so the judge knows no play",
            problem.id
        ))
    };
    let checker = problem
        .built_in_checker()
        .filter(|_| problem.knows_answers())
        .ok_or_else(no_puzzle)?;
    let grid = problem
        .shape
        .as_ref()
        .and_then(Shape::single_grid)
        .ok_or_else(no_puzzle)?;

    let temp = std::env::temp_dir();
    let (mut name, text) = read_board(context, &problem, board, &temp)?;
    if name == Path::new("-") {
        name = "standard input".into();
    }
    let text = text.decoded(&temp, FinalNewline::Add).at(&name)?;
    let tidy = grid.tidy(&text.head(MAX_BOARD_BYTES)?).at(&name)?;
    let input = Data::Bytes(tidy.into_bytes());

    let answer = checker.solve(&input).ok_or_else(no_puzzle)?;
    context
        .console
        .print(&describe(&answer, checker.why_ruled_out(&input)));
    Ok(Status::Passed)
}

fn describe(answer: &ModelAnswer, ruled_out: Option<&str>) -> String {
    let conclusion = if answer.is_solvable {
        let moves = count(answer.replay.moves.len() as u64, "move");
        let note = ruled_out.map_or(String::new(), |note| format!(": {note}"));
        format!("The least is {moves}{note}")
    } else {
        "None of the 65,536 sets of moves solves it".into()
    };
    let boards = Section::of_replay(&answer.replay).text();
    format!("{boards}\n{conclusion}. A right output:\n{}", answer.output)
}

/// Returns where it came from, and its text.
fn read_board(
    context: &Context,
    problem: &Problem,
    named: Option<&Path>,
    temp: &Path,
) -> Result<(PathBuf, Data)> {
    if named.is_none() && !std::io::stdin().is_terminal() {
        let piped = context.read_stdin(temp)?;
        if piped.size()? > 0 {
            return Ok(("-".into(), piped));
        }
    }
    let path = locate(problem, named)?;
    let text = context.read(&path, temp)?;
    Ok((path, text))
}

fn stored_input(problem: &Problem, case: &Case) -> Result<PathBuf> {
    let path = problem.input_of(case);
    if problem.generation.is_some() && !path.exists() {
        let cause = "the package does not store this input; it is generated only for judging";
        return Err(Error::at(path, cause));
    }
    Ok(path)
}

/// With nothing named, the sample or else the first case.
fn locate(problem: &Problem, named: Option<&Path>) -> Result<PathBuf> {
    let name = named.map_or("sample".into(), Path::to_string_lossy);
    if let Some(case) = problem.case_named(&name) {
        return stored_input(problem, case);
    }
    match (named, problem.cases.first()) {
        (None, Some(first)) => stored_input(problem, first),
        (Some(path), _) if path == Path::new("-") || path.exists() => Ok(path.into()),
        _ => {
            let hint = suggestion(&name, problem.cases.iter().map(|case| &*case.name));
            Err(Error::new(format!(
                "no case or file is named `{name}`{hint}"
            )))
        }
    }
}
