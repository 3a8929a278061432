//! POJ 1753, Flip Game, by breadth-first search over 16-bit boards.
//!
//! A move undoes itself, so the search runs backwards from the two plain boards at once.
//! Cost: 16 moves from each of the 4,096 boards it reaches, and a table of 2^16 entries.

use std::collections::VecDeque;
use std::io;
use std::process::ExitCode;

const GOALS: [u16; 2] = [0x0000, 0xFFFF];

/// The cell and its neighbours. The masks stop a sideways shift from wrapping round a row.
fn flip(cell: usize) -> u16 {
    let bit: u16 = 1 << cell;
    bit | bit << 4 | bit >> 4 | (bit << 1 & 0xEEEE) | (bit >> 1 & 0x7777)
}

/// The least number of moves from each board to a goal; `None` where there is no way.
pub fn search() -> Vec<Option<u8>> {
    let mut distance: Vec<Option<u8>> = vec![None; 1 << 16];
    let mut queue: VecDeque<(u16, u8)> = GOALS.iter().map(|&goal| (goal, 0)).collect();
    for goal in GOALS {
        distance[usize::from(goal)] = Some(0);
    }
    while let Some((board, moves)) = queue.pop_front() {
        for next in (0..16).map(|cell| board ^ flip(cell)) {
            if distance[usize::from(next)].is_none() {
                distance[usize::from(next)] = Some(moves + 1);
                queue.push_back((next, moves + 1));
            }
        }
    }
    distance
}

pub fn answer(distance: &[Option<u8>], board: u16) -> String {
    match distance[usize::from(board)] {
        Some(moves) => format!("{moves}\n"),
        None => "Impossible\n".to_string(),
    }
}

/// Cell (row, column) is bit `4 * row + column`, set for `b`. White space is skipped.
pub fn parse(text: &str) -> Result<u16, String> {
    let cells: Vec<char> = text.chars().filter(|cell| !cell.is_whitespace()).collect();
    if cells.len() != 16 {
        return Err(format!("expected 16 cells, found {}", cells.len()));
    }
    cells.iter().rev().try_fold(0, |board, cell| match cell {
        'b' => Ok(board << 1 | 1),
        'w' => Ok(board << 1),
        other => Err(format!("expected 'b' or 'w', found {other:?}")),
    })
}

fn main() -> ExitCode {
    let text = io::read_to_string(io::stdin()).map_err(|error| error.to_string());
    match text.and_then(|text| parse(&text)) {
        Ok(board) => {
            print!("{}", answer(&search(), board));
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("bad board: {cause}");
            ExitCode::FAILURE
        }
    }
}
