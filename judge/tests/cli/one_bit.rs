//! The shipped cases catch each of the 256 ways to get one bit of one move wrong.

use std::collections::VecDeque;
use std::fs;

use crate::support::REPOSITORY;

type Moves = [u16; 16];

fn moves_where(is_switched: fn(usize, usize) -> bool) -> Moves {
    std::array::from_fn(|played| {
        let cells = (0..16_usize).filter(|cell| {
            is_switched(
                (cell / 4).abs_diff(played / 4),
                (cell % 4).abs_diff(played % 4),
            )
        });
        cells.map(|cell| 1 << cell).sum()
    })
}

/// For each board, a smallest set of cells that takes it to a goal.
fn shortest_plays(moves: &Moves, goals: &[u16]) -> Vec<Option<u16>> {
    let mut plays = vec![None; 1 << 16];
    let mut queue: VecDeque<(u16, u16)> = goals.iter().map(|&goal| (goal, 0)).collect();
    for &goal in goals {
        plays[usize::from(goal)] = Some(0);
    }
    while let Some((board, play)) = queue.pop_front() {
        for (cell, mask) in moves.iter().enumerate() {
            let known = &mut plays[usize::from(board ^ mask)];
            if known.is_none() {
                *known = Some(play | 1 << cell);
                queue.push_back((board ^ mask, play | 1 << cell));
            }
        }
    }
    plays
}

fn shipped_boards(problem: &str, set: char) -> Vec<usize> {
    let files = fs::read_dir(format!("{REPOSITORY}/cases/{problem}")).unwrap();
    let board = |text: String| {
        let cells = text.chars().filter(|cell| !cell.is_whitespace()).rev();
        cells.fold(0, |board, cell| board << 1 | usize::from(cell == set))
    };
    files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "in"))
        .map(|path| board(fs::read_to_string(path).unwrap()))
        .collect()
}

/// The cells and bits of the mistakes that change no `answer` to any of the boards.
fn passing_mistakes(
    right: Moves,
    goals: &[u16],
    boards: &[usize],
    answer: fn(u16) -> u32,
) -> Vec<(usize, u16)> {
    let answers = |moves: &Moves| {
        let plays = shortest_plays(moves, goals);
        Vec::from_iter(boards.iter().map(|&board| plays[board].map(answer)))
    };
    let expected = answers(&right);
    let mistakes = (0..16).flat_map(|cell| (0..16).map(move |bit| (cell, bit)));
    let passes = |&(cell, bit): &(usize, u16)| {
        let mut moves = right;
        moves[cell] ^= 1 << bit;
        answers(&moves) == expected
    };
    mistakes.filter(passes).collect()
}

#[test]
fn no_one_bit_mistake_passes_the_flip_game() {
    let moves = moves_where(|rows, columns| rows + columns <= 1);
    let passing = |boards: &[usize]| passing_mistakes(moves, &[0, !0], boards, u16::count_ones);
    assert_eq!(passing(&shipped_boards("poj1753", 'b')), []);
    assert_eq!(passing(&[0]).len(), 256);
}

/// Each board has one right set of moves, so any other is a wrong answer.
#[test]
fn no_one_bit_mistake_passes_the_refrigerator() {
    let moves = moves_where(|rows, columns| rows == 0 || columns == 0);
    let boards = shipped_boards("poj2965", '+');
    assert_eq!(passing_mistakes(moves, &[0], &boards, u32::from), []);
}
