//! POJ 2965, the refrigerator, by breadth-first search over 16-bit boards.
//!
//! A move undoes itself, so the search starts at the open door and notes the move that first
//! reached each board. Following those notes from any board is a shortest way back.
//! Cost: 16 moves from each of 2^16 boards, and a table of 2^16 bytes.

use std::collections::VecDeque;
use std::io;
use std::process::ExitCode;

const OPEN: u16 = 0;
const UNSEEN: u8 = u8::MAX;

/// The seven handles in the row and the column of `cell`.
fn cross(cell: usize) -> u16 {
    0xF << (cell / 4 * 4) | 0x1111 << (cell % 4)
}

/// The predecessor table: for each board, the cell whose move leads one step nearer to `OPEN`.
pub fn search() -> Vec<u8> {
    let mut came_by: Vec<u8> = vec![UNSEEN; 1 << 16];
    let mut queue: VecDeque<u16> = VecDeque::from([OPEN]);
    came_by[usize::from(OPEN)] = 0;
    while let Some(board) = queue.pop_front() {
        for cell in 0..16 {
            let next = board ^ cross(usize::from(cell));
            if came_by[usize::from(next)] == UNSEEN {
                came_by[usize::from(next)] = cell;
                queue.push_back(next);
            }
        }
    }
    came_by
}

pub fn answer(came_by: &[u8], mut board: u16) -> String {
    let mut cells: Vec<usize> = Vec::new();
    while board != OPEN {
        let cell = usize::from(came_by[usize::from(board)]);
        cells.push(cell);
        board ^= cross(cell);
    }
    format_play(&cells)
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
            print!("{}", answer(&search(), board));
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("bad board: {cause}");
            ExitCode::FAILURE
        }
    }
}
