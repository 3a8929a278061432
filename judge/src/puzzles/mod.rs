//! The two built-in puzzles, POJ 1753 and POJ 2965, whose checkers know the optimum.
//!
//! Moves commute and undo themselves, so a play is a set of cells. The optimum comes from trying all
//! 65,536 sets, a method that none of the shipped solutions uses.

mod board;
mod flip_game;
mod refrigerator;
#[cfg(test)]
mod tests;

use std::io::{self, Read};
use std::sync::LazyLock;

pub use board::Board;

use crate::model::Replay;
use crate::text::Scanner;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Puzzle {
    FlipGame,
    Refrigerator,
}

/// Why an output is wrong, with a play that shows it.
#[derive(Debug)]
pub struct Mistake {
    pub message: String,
    pub replay: Option<Replay>,
}

impl Puzzle {
    pub const ALL: [Puzzle; 2] = [Puzzle::FlipGame, Puzzle::Refrigerator];

    pub fn name(self) -> &'static str {
        match self {
            Puzzle::FlipGame => "flip-game",
            Puzzle::Refrigerator => "refrigerator",
        }
    }

    /// The characters for a clear and for a set bit.
    pub fn alphabet(self) -> [char; 2] {
        match self {
            Puzzle::FlipGame => ['w', 'b'],
            Puzzle::Refrigerator => ['-', '+'],
        }
    }

    /// The input shape, for a problem that gives none.
    pub fn shape(self) -> String {
        format!("grid(4, 4, \"{}\")", String::from_iter(self.alphabet()))
    }

    /// `text` has been tidied to fit the shape.
    pub fn board(self, text: &[u8]) -> Board {
        let cells = text.iter().filter(|&&byte| byte != b'\n');
        Board::from_cells(cells.map(|&cell| char::from(cell) == self.alphabet()[1]))
    }

    /// Why the problem's statement rules this board out, if it does.
    pub fn objection(self, board: Board) -> Option<&'static str> {
        (self == Puzzle::Refrigerator && board == Board::EMPTY)
            .then_some("the door is open already, which the statement rules out; the answer is 0")
    }

    fn switched_by(self, cell: u8) -> Board {
        Board::from_cells((0..16).map(|other| {
            let (rows, columns) = (
                (cell / 4).abs_diff(other / 4),
                (cell % 4).abs_diff(other % 4),
            );
            match self {
                Puzzle::FlipGame => rows + columns <= 1,
                Puzzle::Refrigerator => rows == 0 || columns == 0,
            }
        }))
    }

    fn goals(self) -> &'static [Board] {
        match self {
            Puzzle::FlipGame => &[Board::EMPTY, Board::FULL],
            Puzzle::Refrigerator => &[Board::EMPTY],
        }
    }

    /// For each board, the smallest set of cells that solves it.
    fn shortest_plays(self) -> Vec<Option<Board>> {
        let moves: Vec<Board> = (0..16).map(|cell| self.switched_by(cell)).collect();
        let mut plays: Vec<Option<Board>> = vec![None; 1 << 16];
        let (mut play, mut switched) = (Board::EMPTY, Board::EMPTY);
        // In Gray code order, each set differs from the last by one cell.
        for step in 1..=1_u32 << 16 {
            for &goal in self.goals() {
                let known = &mut plays[usize::from((goal ^ switched).0)];
                if known.is_none_or(|known| (play.count(), play.0) < (known.count(), known.0)) {
                    *known = Some(play);
                }
            }
            let cell = step.trailing_zeros() as usize % 16;
            (play, switched) = (play ^ Board(1 << cell), switched ^ moves[cell]);
        }
        plays
    }

    /// The cells of a shortest play, if the board can be solved.
    pub fn optimum(self, board: Board) -> Option<Board> {
        static PLAYS: [LazyLock<Vec<Option<Board>>>; 2] = [
            LazyLock::new(|| Puzzle::FlipGame.shortest_plays()),
            LazyLock::new(|| Puzzle::Refrigerator.shortest_plays()),
        ];
        PLAYS[self as usize][usize::from(board.0)]
    }

    /// A right output.
    pub fn answer(self, board: Board) -> String {
        match self {
            Puzzle::FlipGame => flip_game::answer(board),
            Puzzle::Refrigerator => refrigerator::answer(board),
        }
    }

    pub fn check(self, board: Board, output: &mut dyn Read) -> io::Result<Option<Mistake>> {
        let mut output = Scanner::new(output);
        output.skip_byte_order_mark()?;
        match self {
            Puzzle::FlipGame => flip_game::check(board, &mut output),
            Puzzle::Refrigerator => refrigerator::check(board, &mut output),
        }
    }

    pub fn replay(self, title: &str, board: Board, moves: Vec<u8>) -> Replay {
        let mut boards: Vec<u16> = vec![board.0];
        for &cell in &moves {
            boards.push(boards[boards.len() - 1] ^ self.switched_by(cell).0);
        }
        let alphabet = String::from_iter(self.alphabet());
        Replay {
            title: title.into(),
            alphabet,
            boards,
            moves,
            marks_set_cells: self == Puzzle::Refrigerator,
        }
    }

    pub fn shortest_replay(self, board: Board) -> Option<Replay> {
        Some(self.replay(
            "a shortest play",
            board,
            self.optimum(board)?.cells().collect(),
        ))
    }

    /// The play that a right `output` stands for.
    pub fn accepted_replay(self, board: Board, output: &[u8]) -> Option<Replay> {
        match self {
            Puzzle::FlipGame => self.shortest_replay(board),
            Puzzle::Refrigerator => refrigerator::replay_of(board, output),
        }
    }
}
