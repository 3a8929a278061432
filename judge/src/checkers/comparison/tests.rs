//! The streaming comparison against plain definitions of each mode.

use std::io::{self, Read};
use std::iter::Cycle;
use std::slice;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Comparison, Spacing, Tolerance};
use crate::model::{CheckResult, DiffLine, Evidence};
use crate::seeded::seeded;

const PIECES: &[&str] = &[
    " ", " ", "\n", "\n", "\r\n", "\t", "1", "0", ".1", "-", "a", "A",
];

const TOLERANCE: Option<Tolerance> = Some(Tolerance {
    absolute: 0.25,
    relative: 0.0,
});

const MODES: [Comparison; 6] = [
    Comparison::TOKENS,
    Comparison::TOKENS_IGNORING_CASE,
    Comparison {
        tolerance: TOLERANCE,
        ..Comparison::TOKENS_IGNORING_CASE
    },
    Comparison::LINES,
    Comparison::EXACT,
    Comparison {
        ignores_case: true,
        tolerance: TOLERANCE,
        ..Comparison::EXACT
    },
];

/// Hands out a few bytes at a time, as a pipe may.
struct ShortReader<'a> {
    text: &'a [u8],
    sizes: Cycle<slice::Iter<'a, usize>>,
}

impl<'a> ShortReader<'a> {
    fn new(text: &'a str, sizes: &'a [usize]) -> ShortReader<'a> {
        ShortReader {
            text: text.as_bytes(),
            sizes: sizes.iter().cycle(),
        }
    }
}

impl Read for ShortReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(*self.sizes.next().unwrap());
        self.text.read(&mut buffer[..length])
    }
}

fn read_sizes() -> impl Strategy<Value = Vec<usize>> {
    vec((0..14).prop_map(|power| 1_usize << power), 1..8)
}

/// Removes up to one piece of a text, and inserts up to one in its place.
#[derive(Debug)]
struct PieceEdit {
    at: Index,
    removed: usize,
    inserted: Option<&'static str>,
}

/// They are few, so that an output often differs from its answer in a way that is forgiven.
fn edits() -> impl Strategy<Value = Vec<PieceEdit>> {
    let inserted = proptest::option::weighted(0.75, select(PIECES));
    let edit =
        (any::<Index>(), 0..2_usize, inserted).prop_map(|(at, removed, inserted)| PieceEdit {
            at,
            removed,
            inserted,
        });
    vec(edit, 0..3)
}

fn edited(pieces: &[&str], edits: &[PieceEdit]) -> String {
    let mut pieces = pieces.to_vec();
    for edit in edits {
        let start = edit.at.index(pieces.len() + 1);
        let end = pieces.len().min(start + edit.removed);
        pieces.splice(start..end, edit.inserted);
    }
    pieces.concat()
}

fn by_definition(comparison: Comparison, output: &str, answer: &str) -> bool {
    let same = |got: &str, expected: &str| {
        let close = match (
            got.parse::<f64>(),
            expected.parse::<f64>(),
            comparison.tolerance,
        ) {
            (Ok(got), Ok(expected), Some(tolerance)) => {
                (got - expected).abs() <= tolerance.absolute
            }
            _ => false,
        };
        close || got == expected || (comparison.ignores_case && got.eq_ignore_ascii_case(expected))
    };
    let gaps = |text: &'_ str| {
        text.split(|c: char| !c.is_whitespace())
            .filter(|gap| !gap.is_empty())
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let edges = |text: &str| {
        (
            text.starts_with(char::is_whitespace),
            text.ends_with(char::is_whitespace),
        )
    };
    let (got, expected): (Vec<&str>, Vec<&str>) = (
        output.split_whitespace().collect(),
        answer.split_whitespace().collect(),
    );
    let same_tokens = got.len() == expected.len()
        && got
            .iter()
            .zip(&expected)
            .all(|(got, expected)| same(got, expected));
    match comparison.spacing {
        Spacing::Free => same_tokens,
        Spacing::FreeAtEnds => output
            .trim_end()
            .lines()
            .map(str::trim_end)
            .eq(answer.trim_end().lines().map(str::trim_end)),
        Spacing::Exact => {
            same_tokens && gaps(output) == gaps(answer) && edges(output) == edges(answer)
        }
    }
}

fn check_every_mode(
    pieces: &[&str],
    edits: &[PieceEdit],
    output_sizes: &[usize],
    answer_sizes: &[usize],
) -> Result<(), TestCaseError> {
    let (output, answer) = (edited(pieces, edits), pieces.concat());
    for mode in MODES {
        let mut output_reader = ShortReader::new(&output, output_sizes);
        let mut answer_reader = ShortReader::new(&answer, answer_sizes);
        let result = mode.compare(&mut output_reader, &mut answer_reader)?;
        let should_accept = by_definition(mode, &output, &answer);
        prop_assert_eq!(result.is_accepted(), should_accept, "{:?}", mode);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn every_mode_agrees_with_its_definition(
        pieces in vec(select(PIECES), 0..9),
        edits in edits(),
        output_sizes in read_sizes(),
        answer_sizes in read_sizes(),
    ) {
        check_every_mode(&pieces, &edits, &output_sizes, &answer_sizes)?;
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn every_mode_agrees_with_its_definition_on_long_texts(
        block in vec(select(PIECES), 250..350),
        edits in edits(),
        output_sizes in read_sizes(),
        answer_sizes in read_sizes(),
    ) {
        check_every_mode(&block.repeat(1000), &edits, &output_sizes, &answer_sizes)?;
    }
}

fn diff_length(result: &CheckResult) -> usize {
    let [Evidence::Diff(diff)] = &result.evidence[..] else {
        panic!("expected one diff, got {:?}", result.evidence);
    };
    let length = |line: &DiffLine| match line {
        DiffLine::Same(text) | DiffLine::Expected(text) | DiffLine::Got(text) => text.len(),
    };
    diff.lines.iter().map(length).sum()
}

#[test]
fn a_difference_deep_in_a_long_line_is_placed_exactly() {
    let line = "123 ".repeat(200_000);
    let (output, answer) = (format!("x\n{line}45 6"), format!("x\n{line}46 6"));
    let mut output = ShortReader::new(&output, &[1, 4096, 7]);
    let mut answer = ShortReader::new(&answer, &[8192, 2]);
    let result = Comparison::TOKENS
        .compare(&mut output, &mut answer)
        .unwrap();
    assert_eq!(
        result.reason.to_string(),
        "line 2, token 200001: expected `46`, got `45`"
    );
    assert!(diff_length(&result) < 400, "{:?}", result.evidence);
}
