//! A set of the cells of a 4 × 4 board.

use std::ops::BitXor;

use crate::model::Replay;

/// Cell (row, column), counted from 0, is bit `4 * row + column`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Board(pub u16);

impl Board {
    pub const EMPTY: Board = Board(0);
    pub const FULL: Board = Board(u16::MAX);

    /// From the cells in reading order.
    pub fn from_cells(cells: impl Iterator<Item = bool>) -> Board {
        Board(
            cells
                .zip(0..16)
                .map(|(is_set, cell)| u16::from(is_set) << cell)
                .sum(),
        )
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn cells(self) -> impl Iterator<Item = u8> {
        (0..16).filter(move |cell| self.0 >> cell & 1 == 1)
    }

    pub fn row(self, row: u8, alphabet: &str) -> String {
        (0..4)
            .filter_map(|column| {
                alphabet
                    .chars()
                    .nth(usize::from(self.0 >> (4 * row + column) & 1))
            })
            .collect()
    }
}

impl BitXor for Board {
    type Output = Board;

    fn bitxor(self, other: Board) -> Board {
        Board(self.0 ^ other.0)
    }
}

/// A cell as the statements name it, counted from 1.
pub fn cell_name(cell: u8) -> String {
    format!("({},{})", cell / 4 + 1, cell % 4 + 1)
}

impl Replay {
    /// The boards side by side, each under the move that made it. A long play loses its middle.
    pub fn drawn(&self) -> String {
        const PER_LINE: usize = 9;
        let mut text = format!("{}:\n", self.title);
        let steps: Vec<usize> = (0..self.boards.len()).collect();
        let mut lines: Vec<&[usize]> = steps.chunks(PER_LINE).collect();
        let left_out = lines.drain(1..lines.len().max(2) - 1).flatten().count();
        for (index, steps) in lines.into_iter().enumerate() {
            if index > 0 {
                text += &if left_out > 0 {
                    format!("… {left_out} more moves …\n")
                } else {
                    "\n".into()
                };
            }
            let mut add_line = |cell: &dyn Fn(usize) -> String| {
                let cells: String = steps
                    .iter()
                    .map(|&step| format!("{:8}", cell(step)))
                    .collect();
                text += &format!("{}\n", cells.trim_end());
            };
            add_line(&|step| {
                step.checked_sub(1)
                    .map_or("start".into(), |last| cell_name(self.moves[last]))
            });
            for row in 0..4 {
                add_line(&|step| Board(self.boards[step]).row(row, &self.alphabet));
            }
        }
        text
    }
}
