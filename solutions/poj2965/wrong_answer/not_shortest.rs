//! A mistake in POJ 2965: the door opens, but the play is not the shortest.
//!
//! It plays seven cells for each closed handle, as `parity.rs` does, but never cancels the cells
//! that it plays twice. Cost: at most 112 moves.

use std::io;
use std::process::ExitCode;

/// The seven handles in the row and the column of `cell`.
fn cross(cell: usize) -> u16 {
    0xF << (cell / 4 * 4) | 0x1111 << (cell % 4)
}

fn answer(board: u16) -> String {
    let cells_of = |set: u16| (0..16).filter(move |cell| set >> cell & 1 == 1);
    let played = cells_of(board).flat_map(|closed| cells_of(cross(closed)));
    format_play(&played.collect::<Vec<usize>>())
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
