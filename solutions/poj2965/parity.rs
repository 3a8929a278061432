//! POJ 2965, the refrigerator, by parity.
//!
//! Playing all seven cells of a handle's row and column switches that handle and no other. Do so
//! for each closed handle; a cell played twice cancels out. Cost: 16 XORs.

use std::io;
use std::process::ExitCode;

/// The seven handles in the row and the column of `cell`.
fn cross(cell: usize) -> u16 {
    0xF << (cell / 4 * 4) | 0x1111 << (cell % 4)
}

pub fn answer(board: u16) -> String {
    let cells_of = |set: u16| (0..16).filter(move |cell| set >> cell & 1 == 1);
    let played = cells_of(board).fold(0, |played, closed| played ^ cross(closed));
    format_play(&cells_of(played).collect::<Vec<usize>>())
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
