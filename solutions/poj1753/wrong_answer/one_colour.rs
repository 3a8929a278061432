//! A mistake in POJ 1753: it only ever aims at the white board.
//!
//! The method is that of `first_row.rs`, at half the cost. It overcounts where black is nearer.

use std::io;
use std::process::ExitCode;

/// The cell and its neighbours. The masks stop a sideways shift from wrapping round a row.
fn flip(cell: usize) -> u16 {
    let bit: u16 = 1 << cell;
    bit | bit << 4 | bit >> 4 | (bit << 1 & 0xEEEE) | (bit >> 1 & 0x7777)
}

/// The moves that clear `board` when the top row is played as `first_row`, if that can be done.
fn chase(mut board: u16, first_row: u16) -> Option<u32> {
    let mut moves: u32 = 0;
    for cell in 0..16 {
        let played = if cell < 4 {
            first_row >> cell & 1 == 1
        } else {
            board >> (cell - 4) & 1 == 1
        };
        if played {
            board ^= flip(cell);
            moves += 1;
        }
    }
    (board == 0).then_some(moves)
}

pub fn answer(board: u16) -> String {
    let plays = (0..16).filter_map(|row| chase(board, row));
    match plays.min() {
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
            print!("{}", answer(board));
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("bad board: {cause}");
            ExitCode::FAILURE
        }
    }
}
