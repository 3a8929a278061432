//! A set of the cells of a 4 × 4 board.

use std::ops::BitXor;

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
