//! POJ 2965: a shortest play that opens every handle. Any order is right, so it is replayed.

use std::io;

use super::{Board, Puzzle};
use crate::model::{CheckResult, Evidence, Replay, cell_name};
use crate::text::{Scanner, count, quoted};

const PUZZLE: Puzzle = Puzzle::Refrigerator;
/// A longer play is still judged, but not kept for a replay.
const MAX_KEPT: usize = 256;

/// Every board has exactly one set of moves.
fn optimum(board: Board) -> Board {
    PUZZLE.optimum(board).unwrap_or(Board::EMPTY)
}

pub fn answer(board: Board) -> String {
    let play = optimum(board);
    let moves = play
        .cells()
        .map(|cell| format!("{} {}\n", cell / 4 + 1, cell % 4 + 1));
    format!("{}\n{}", play.count(), moves.collect::<String>())
}

struct Play {
    length: u64,
    first_moves: Vec<u8>,
    /// The cells played an odd number of times, which are all that has an effect.
    effective: Board,
    repeated: Option<u8>,
}

fn number(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// Why an output is no play at all.
#[derive(Debug, thiserror::Error)]
enum PlayError {
    #[error("no output; expected the number of moves")]
    Empty,
    #[error("the count of moves is not a number: {0}")]
    BadCount(String),
    #[error("the count of moves is negative: {0}")]
    NegativeCount(i128),
    #[error("the count says {promised}, but the output has {}", count(*.found, "move"))]
    TooFew { promised: i128, found: u64 },
    #[error("the count says {promised}, but the output has {} and half of another", count(*.found, "move"))]
    HalfMove { promised: i128, found: u64 },
    #[error("the {part} of move {position} is not a number: {token}")]
    BadNumber {
        part: &'static str,
        position: u64,
        token: String,
    },
    #[error("move {position}, ({row},{column}), is off the board: rows and columns go from 1 to 4")]
    OffBoard {
        position: u64,
        row: i128,
        column: i128,
    },
    #[error("the count says {0}, but more moves follow")]
    TooMany(i128),
    #[error("text left over after the last move: {0}")]
    LeftOver(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Play {
    fn add(&mut self, cell: u8) {
        self.length += 1;
        self.effective = self.effective ^ Board(1 << cell);
        if self.repeated.is_none() && self.first_moves.contains(&cell) {
            self.repeated = Some(cell);
        }
        if self.first_moves.len() < MAX_KEPT {
            self.first_moves.push(cell);
        }
    }
}

fn read_play(output: &mut Scanner<'_>) -> Result<Play, PlayError> {
    let promised = read_count(output)?;
    let mut play = Play {
        length: 0,
        first_moves: Vec::new(),
        effective: Board::EMPTY,
        repeated: None,
    };
    while i128::from(play.length) < promised {
        let (found, position) = (play.length, play.length + 1);
        let row =
            read_part(output, "row", position)?.ok_or(PlayError::TooFew { promised, found })?;
        let column = read_part(output, "column", position)?
            .ok_or(PlayError::HalfMove { promised, found })?;
        if !(1..=4).contains(&row) || !(1..=4).contains(&column) {
            return Err(PlayError::OffBoard {
                position,
                row,
                column,
            });
        }
        play.add((4 * (row - 1) + column - 1) as u8);
    }
    let extra = output.next_token()?.to_vec();
    if extra.is_empty() {
        return Ok(play);
    }
    match (number(&extra), number(output.next_token()?)) {
        (Some(1..=4), Some(1..=4)) => Err(PlayError::TooMany(promised)),
        _ => Err(PlayError::LeftOver(quoted(&extra))),
    }
}

fn read_count(output: &mut Scanner<'_>) -> Result<i128, PlayError> {
    let token = output.next_token()?;
    match number(token) {
        Some(count @ 0..) => Ok(count),
        Some(negative) => Err(PlayError::NegativeCount(negative)),
        None if token.is_empty() => Err(PlayError::Empty),
        None => Err(PlayError::BadCount(quoted(token))),
    }
}

/// The row or the column of a move; `None` at the end of the output.
fn read_part(
    output: &mut Scanner<'_>,
    part: &'static str,
    position: u64,
) -> Result<Option<i128>, PlayError> {
    let token = output.next_token()?;
    match number(token) {
        None if !token.is_empty() => Err(PlayError::BadNumber {
            part,
            position,
            token: quoted(token),
        }),
        value => Ok(value),
    }
}

pub fn check(board: Board, output: &mut Scanner<'_>) -> io::Result<CheckResult> {
    let play = match read_play(output) {
        Ok(play) => play,
        Err(PlayError::Io(error)) => return Err(error),
        Err(error) => return Ok(PUZZLE.wrong(board, error.to_string())),
    };
    let closed = play
        .effective
        .cells()
        .fold(board, |board, cell| board ^ PUZZLE.switched_by(cell));
    let least = optimum(board).count();
    let moves = || count(play.length, "move");
    let message = if closed != Board::EMPTY {
        let rows: Vec<String> = (0..4).map(|row| closed.row(row, "-+")).collect();
        format!(
            "the door is still closed after {}: the board is {}",
            moves(),
            rows.join("/")
        )
    } else if play.length > least.into() {
        let twice = play.repeated.map_or(String::new(), |cell| {
            format!("; {} is played twice", cell_name(cell))
        });
        format!(
            "the play is longer than needed: {}, but the optimum is {least}{twice}",
            moves()
        )
    } else {
        return Ok(CheckResult::accepted());
    };
    Ok(CheckResult::wrong(
        message,
        Some(Evidence::OwnPlay(replay(board, play))),
    ))
}

fn replay(board: Board, play: Play) -> Replay {
    let is_cut = play.length > MAX_KEPT as u64;
    PUZZLE.replay_moves(
        if is_cut {
            "the first moves, replayed"
        } else {
            "the moves, replayed"
        },
        board,
        play.first_moves,
    )
}

pub fn replay_of(board: Board, mut output: &[u8]) -> Option<Replay> {
    Some(replay(
        board,
        read_play(&mut Scanner::new(&mut output)).ok()?,
    ))
}
