//! `judge explain`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::{Context, named_problem};
use crate::model::{At, Fault, Result};
use crate::project::Problem;
use crate::text::{FinalNewline, count, suggestion};

pub fn explain(context: &Context, problem: &Path, board: Option<&Path>) -> Result<u8> {
    let problem = named_problem(problem)?;
    let (Some(puzzle), Some(grid)) = (
        problem.puzzle(),
        problem.shape.as_ref().and_then(|shape| shape.single_grid()),
    ) else {
        return Err(Fault::new(format!(
            "`{}` is not one of the built-in puzzles, so the judge knows no play",
            problem.id
        )));
    };
    let temp = std::env::temp_dir();
    let piped = (board.is_none() && !std::io::stdin().is_terminal())
        .then(|| context.read("-".as_ref(), &temp))
        .transpose()?;
    let (name, text) = match piped.filter(|text| text.size().is_ok_and(|size| size > 0)) {
        Some(text) => ("-".into(), text),
        None => locate(&problem, board)
            .and_then(|path| Ok((path.clone(), context.read(&path, &temp)?)))?,
    };
    let name = if name == Path::new("-") {
        "standard input".into()
    } else {
        name
    };
    let text = text
        .decoded(&temp, FinalNewline::Add)
        .and_then(|text| text.head(1 << 20))
        .at(&name)?;
    let board = puzzle.board(grid.tidy(&text).at(&name)?.as_bytes());

    context.console.print(&match puzzle.shortest_replay(board) {
        Some(replay) => {
            let note = puzzle
                .objection(board)
                .map_or(String::new(), |note| format!(": {note}"));
            format!(
                "{}\nThe least is {}{note}. A right output:\n{}",
                replay.drawn(),
                count(replay.moves.len() as u64, "move"),
                puzzle.answer(board)
            )
        }
        None => {
            let start = puzzle.replay("the board", board, Vec::new()).drawn();
            format!(
                "{start}\nNone of the 65,536 sets of moves solves it. A right output:\n{}",
                puzzle.answer(board)
            )
        }
    });
    Ok(0)
}

/// With nothing named, the sample or else the first case.
fn locate(problem: &Problem, named: Option<&Path>) -> Result<PathBuf> {
    let name = named.map_or("sample".into(), Path::to_string_lossy);
    let case = problem
        .cases
        .iter()
        .find(|case| *case.name == *name)
        .or(problem.cases.first().filter(|_| named.is_none()));
    match (case, named) {
        (Some(case), _) => Ok(problem.case_folder.join(&case.input)),
        (None, Some(path)) if path == Path::new("-") || path.exists() => Ok(path.into()),
        (None, _) => {
            let hint = suggestion(&name, problem.cases.iter().map(|case| &*case.name));
            Err(Fault::new(format!(
                "no case or file is named `{name}`{hint}"
            )))
        }
    }
}
