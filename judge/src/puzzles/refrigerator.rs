//! POJ 2965: a shortest play that opens every handle. Any order is right, so it is replayed.

use std::io;

use super::board::cell_name;
use super::{Board, Mistake, Puzzle};
use crate::model::Replay;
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

/// The inner error says why the output is no play at all.
fn read_play(output: &mut Scanner<'_>) -> io::Result<Result<Play, String>> {
    let token = output.next_token()?;
    let promised = match number(token) {
        Some(promised @ 0..) => promised,
        Some(negative) => return Ok(Err(format!("the count of moves is negative: {negative}"))),
        None if token.is_empty() => {
            return Ok(Err("no output; expected the number of moves".into()));
        }
        None => {
            return Ok(Err(format!(
                "the count of moves is not a number: {}",
                quoted(token)
            )));
        }
    };
    let mut play = Play {
        length: 0,
        first_moves: Vec::new(),
        effective: Board::EMPTY,
        repeated: None,
    };
    while i128::from(play.length) < promised {
        let mut place: [i128; 2] = [0; 2];
        for (part, name) in place.iter_mut().zip(["row", "column"]) {
            let token = output.next_token()?;
            *part = match number(token) {
                Some(value) => value,
                None if token.is_empty() => {
                    let half = if name == "row" {
                        ""
                    } else {
                        " and half of another"
                    };
                    return Ok(Err(format!(
                        "the count says {promised}, but the output has {}{half}",
                        count(play.length, "move")
                    )));
                }
                None => {
                    return Ok(Err(format!(
                        "the {name} of move {} is not a number: {}",
                        play.length + 1,
                        quoted(token)
                    )));
                }
            };
        }
        play.length += 1;
        let [row @ 1..=4, column @ 1..=4] = place else {
            let [row, column] = place;
            let rule = "rows and columns go from 1 to 4";
            return Ok(Err(format!(
                "move {}, ({row},{column}), is off the board: {rule}",
                play.length
            )));
        };
        let cell = (4 * (row - 1) + column - 1) as u8;
        play.effective = play.effective ^ Board(1 << cell);
        play.repeated = play
            .repeated
            .or(play.first_moves.contains(&cell).then_some(cell));
        if play.first_moves.len() < MAX_KEPT {
            play.first_moves.push(cell);
        }
    }
    let extra = output.next_token()?.to_vec();
    Ok(match (number(&extra), number(output.next_token()?)) {
        _ if extra.is_empty() => Ok(play),
        (Some(1..=4), Some(1..=4)) => {
            Err(format!("the count says {promised}, but more moves follow"))
        }
        _ => Err(format!(
            "text left over after the last move: {}",
            quoted(&extra)
        )),
    })
}

pub fn check(board: Board, output: &mut Scanner<'_>) -> io::Result<Option<Mistake>> {
    let play = match read_play(output)? {
        Ok(play) => play,
        Err(message) => {
            return Ok(Some(Mistake {
                message,
                replay: PUZZLE.shortest_replay(board),
            }));
        }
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
        return Ok(None);
    };
    Ok(Some(Mistake {
        message,
        replay: Some(replay(board, play)),
    }))
}

fn replay(board: Board, play: Play) -> Replay {
    let is_cut = play.length > MAX_KEPT as u64;
    PUZZLE.replay(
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
        read_play(&mut Scanner::new(&mut output)).ok()?.ok()?,
    ))
}
