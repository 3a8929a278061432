//! The streaming comparison against plain definitions of each mode.

use std::io::{self, Read};

use fastrand::Rng;

use super::*;
use crate::project::{Comparison, Spacing, Tolerance};
use crate::text::Scanner;

/// Hands out a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1 << self.1.usize(..14));
        self.0.read(&mut buffer[..length])
    }
}

fn run(comparison: Comparison, output: &str, answer: &str) -> Ruling {
    let [mut output, mut answer] = [(output, 1), (answer, 2)]
        .map(|(text, seed)| Trickle(text.as_bytes(), Rng::with_seed(seed + text.len() as u64)));
    compare(
        comparison,
        &mut Scanner::new(&mut output),
        &mut Scanner::new(&mut answer),
    )
    .unwrap()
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

#[test]
fn every_mode_agrees_with_its_definition() {
    let tolerance = Some(Tolerance {
        absolute: 0.25,
        relative: 0.0,
    });
    let modes = [
        (Spacing::Free, false, None),
        (Spacing::Free, true, None),
        (Spacing::Free, true, tolerance),
        (Spacing::FreeAtEnds, false, None),
        (Spacing::Exact, false, None),
        (Spacing::Exact, true, tolerance),
    ];
    let pieces = [
        " ", " ", "\n", "\n", "\r\n", "\t", "1", "0", ".1", "-", "a", "A",
    ];
    let mut random = Rng::with_seed(8);
    let mut accepted = 0;
    for round in 0..20_000 {
        let length = if round % 2000 == 0 {
            300_000
        } else {
            random.usize(..9)
        };
        let mut parts: Vec<&str> = (0..length)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let answer = parts.concat();
        for _ in 0..random.usize(..3) {
            let at = random.usize(..=parts.len());
            parts.splice(
                at..parts.len().min(at + random.usize(..2)),
                random.choice(pieces).filter(|_| random.u8(..4) > 0),
            );
        }
        let output = parts.concat();
        for (spacing, ignores_case, tolerance) in modes {
            let comparison = Comparison {
                spacing,
                ignores_case,
                tolerance,
            };
            let is_accepted = run(comparison, &output, &answer).is_accepted();
            assert_eq!(
                is_accepted,
                by_definition(comparison, &output, &answer),
                "{comparison:?} {output:.80?} {answer:.80?}"
            );
            accepted += usize::from(is_accepted && output != answer);
        }
    }
    assert!(accepted > 5000);
}

#[test]
fn a_difference_deep_in_a_long_line_is_placed_exactly() {
    let line = "123 ".repeat(200_000);
    let ruling = run(
        Comparison::default(),
        &format!("x\n{line}45 6"),
        &format!("x\n{line}46 6"),
    );
    assert_eq!(
        ruling.message,
        "line 2, token 200001: expected `46`, got `45`"
    );
    assert!(ruling.evidence.len() < 400, "{}", ruling.evidence);
}
