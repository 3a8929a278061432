//! Holds the optimum, the checkers and the shipped solutions against each other, on every board.

use proptest::prelude::*;

use super::*;
use crate::seeded::seeded;

/// Includes a solution as a module; its `main` is not called.
macro_rules! solution {
    ($name:ident, $path:literal) => {
        #[allow(dead_code)]
        #[path = $path]
        mod $name;
    };
}
solution!(flip_bfs, "../../../../solutions/poj1753/bfs.rs");
solution!(flip_first_row, "../../../../solutions/poj1753/first_row.rs");
solution!(door_bfs, "../../../../solutions/poj2965/bfs.rs");
solution!(door_parity, "../../../../solutions/poj2965/parity.rs");

fn boards() -> impl Iterator<Item = Board> {
    (0..=u16::MAX).map(Board)
}

fn text(puzzle: Puzzle, board: Board) -> String {
    (0..4)
        .map(|row| board.row(row, &String::from_iter(puzzle.alphabet())) + "\r\n")
        .collect()
}

fn mistake(puzzle: Puzzle, board: Board, output: impl AsRef<[u8]>) -> Option<String> {
    let result = puzzle.check_board(board, &mut output.as_ref()).unwrap();
    (!result.is_accepted()).then(|| result.reason.to_string())
}

#[test]
fn all_four_solutions_agree_with_the_optimum_on_every_board() {
    let (distance, came_by) = (flip_bfs::search(), door_bfs::search());
    for board in boards() {
        let (flip, door) = (
            text(Puzzle::FlipGame, board),
            text(Puzzle::Refrigerator, board),
        );
        for (puzzle, output) in [
            (
                Puzzle::FlipGame,
                flip_bfs::answer(&distance, flip_bfs::parse(&flip).unwrap()),
            ),
            (
                Puzzle::FlipGame,
                flip_first_row::answer(flip_first_row::parse(&flip).unwrap()),
            ),
            (
                Puzzle::Refrigerator,
                door_bfs::answer(&came_by, door_bfs::parse(&door).unwrap()),
            ),
            (
                Puzzle::Refrigerator,
                door_parity::answer(door_parity::parse(&door).unwrap()),
            ),
        ] {
            assert_eq!(mistake(puzzle, board, output), None, "{puzzle:?} {board:?}");
        }
    }
}

#[test]
fn the_optimum_has_the_known_distribution() {
    let histogram = |puzzle: Puzzle| {
        let mut counts = [0; 17];
        boards()
            .filter_map(|board| puzzle.optimum(board))
            .for_each(|play| counts[play.count() as usize] += 1);
        counts
    };
    assert_eq!(
        histogram(Puzzle::FlipGame)[..8],
        [2, 32, 228, 880, 1562, 1136, 256, 0]
    );
    let mut binomial = 1;
    for (moves, count) in histogram(Puzzle::Refrigerator).into_iter().enumerate() {
        assert_eq!(count, binomial);
        binomial = binomial * (16 - moves) / (moves + 1);
    }
}

/// A closed refrigerator, and the moves of its shortest play in any order.
fn board_and_shortest_play() -> impl Strategy<Value = (Board, Vec<u8>)> {
    (1..=u16::MAX).prop_map(Board).prop_flat_map(|board| {
        let cells: Vec<u8> = Puzzle::Refrigerator
            .optimum(board)
            .unwrap()
            .cells()
            .collect();
        (Just(board), Just(cells).prop_shuffle())
    })
}

fn accepts_play(board: Board, cells: &[u8]) -> bool {
    let moves: String = cells
        .iter()
        .map(|cell| format!("{} {}\n", cell / 4 + 1, cell % 4 + 1))
        .collect();
    mistake(
        Puzzle::Refrigerator,
        board,
        format!("{}\n{moves}", cells.len()),
    )
    .is_none()
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn any_order_is_accepted_and_any_changed_dropped_or_added_move_is_refused(
        (board, cells) in board_and_shortest_play(),
        added in 0..16_u8,
        shift in 1..16_u8,
    ) {
        let extended = [&cells[..], &[added]].concat();
        let changed = [&[(cells[0] + shift) % 16], &cells[1..]].concat();
        prop_assert!(accepts_play(board, &cells));
        prop_assert!(!accepts_play(board, &cells[1..]));
        prop_assert!(!accepts_play(board, &extended));
        prop_assert!(!accepts_play(board, &changed));
    }
}

#[test]
fn each_way_of_being_wrong_has_its_own_message() {
    let board = Puzzle::Refrigerator.switched_by(1);
    for (output, message) in [
        (&b" \n"[..], "no output"),
        (b"one\n1 2", "count of moves is not a number: `one`"),
        (b"\xff\x00\x1b", r"`\xff\x00\x1b`"),
        (b"-1", "negative"),
        (
            b"1000000000000000000\n1 2",
            "says 1000000000000000000, but the output has 1 move",
        ),
        (b"1\n1 2\n1 1", "says 1, but more moves follow"),
        (b"1\n1 x", "column of move 1 is not a number"),
        (b"1\n0 1", "move 1, (0,1), is off the board"),
        (
            b"1\n2 1",
            "still closed after 1 move: the board is -+++/+-++/++--/++--",
        ),
        (
            b"3\n1 2\n4 4\n4 4",
            "3 moves, but the optimum is 1; (4,4) is played twice",
        ),
        (b"1\n1 2\ndone", "left over after the last move: `done`"),
    ] {
        let found = mistake(Puzzle::Refrigerator, board, output).unwrap();
        assert!(found.contains(message), "{found}");
    }
}
