//! A mistake in POJ 2965: iterative deepening over move sequences, with no record of boards seen.
//!
//! Its answers are right, but it meets each board again by every order of the same moves.
//! Cost: about 16^k steps for a board that needs k moves, and k goes up to 16.

use std::io;
use std::process::ExitCode;

/// The seven handles in the row and the column of `cell`.
fn cross(cell: usize) -> u16 {
    0xF << (cell / 4 * 4) | 0x1111 << (cell % 4)
}

/// Extends `play` by exactly `depth` moves that open the door, if there are any.
fn extend(board: u16, depth: usize, play: &mut Vec<usize>) -> bool {
    if depth == 0 {
        return board == 0;
    }
    for cell in 0..16 {
        play.push(cell);
        if extend(board ^ cross(cell), depth - 1, play) {
            return true;
        }
        play.pop();
    }
    false
}

fn answer(board: u16) -> String {
    let mut play: Vec<usize> = Vec::new();
    let mut depth: usize = 0;
    while !extend(board, depth, &mut play) {
        depth += 1;
    }
    format_play(&play)
}

fn format_play(cells: &[usize]) -> String {
    let mut text = format!("{}\n", cells.len());
    for cell in cells {
        text += &format!("{} {}\n", cell / 4 + 1, cell % 4 + 1);
    }
    text
}

/// Cell (row, column) is bit `4 * row + column`, set for `+`. White space is skipped.
pub fn parse(text: &str) -> Result<u16, String> {
    let cells: Vec<char> = text.chars().filter(|cell| !cell.is_whitespace()).collect();
    if cells.len() != 16 {
        return Err(format!("expected 16 cells, found {}", cells.len()));
    }
    cells.iter().rev().try_fold(0, |board, cell| match cell {
        '+' => Ok(board << 1 | 1),
        '-' => Ok(board << 1),
        other => Err(format!("expected '+' or '-', found {other:?}")),
    })
}

fn main() -> ExitCode {
    let text = io::read_to_string(io::stdin()).map_err(|error| error.to_string());
    match text.and_then(|text| parse(&text)) {
        Ok(board) => {
            print!("{}", answer(board));
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("bad board: {cause}");
            ExitCode::FAILURE
        }
    }
}
