//! POJ 1753: the least number of moves that makes the board one colour.

use std::io;

use super::{Board, Puzzle};
use crate::model::CheckResult;
use crate::text::{Scanner, quoted};

pub fn answer(board: Board) -> String {
    Puzzle::FlipGame
        .optimum(board)
        .map_or("Impossible\n".into(), |play| format!("{}\n", play.count()))
}

pub fn check(board: Board, output: &mut Scanner<'_>) -> io::Result<CheckResult> {
    let answer = answer(board);
    let expected = answer.trim_end();
    let message = match output.next_token()? {
        [] => format!("no output; expected `{expected}`"),
        token if token != expected.as_bytes() => {
            format!("expected `{expected}`, got {}", quoted(token))
        }
        _ => match output.next_token()? {
            [] => return Ok(CheckResult::accepted()),
            extra => format!("text left over after the answer: {}", quoted(extra)),
        },
    };
    Ok(Puzzle::FlipGame.wrong(board, message))
}
