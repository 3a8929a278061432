//! Compares an output with an answer, as streams.
//!
//! Equal bytes are skipped in bulk. Only where the two differ is it asked whether that is forgiven,
//! so all ways of comparing share one loop and none holds a whole line or token.

use std::io;

use super::Ruling;
use super::mismatch::explain;
use crate::project::{Comparison, Spacing, Tolerance};
use crate::text::{Scanner, is_blank, is_space};

struct Pair<'s, 'a, 'b> {
    output: &'s mut Scanner<'a>,
    answer: &'s mut Scanner<'b>,
    comparison: Comparison,
    /// The last byte that both had belongs to a token.
    in_token: bool,
}

pub fn compare(
    comparison: Comparison,
    output: &mut Scanner<'_>,
    answer: &mut Scanner<'_>,
) -> io::Result<Ruling> {
    let mut pair = Pair {
        output,
        answer,
        comparison,
        in_token: false,
    };
    loop {
        match pair.skip_equal()? {
            (None, None) => return Ok(Ruling::accepted()),
            (got, expected) if pair.forgive(got, expected)? => {}
            _ => return explain(comparison, pair.output, pair.answer, pair.in_token),
        }
    }
}

#[inline]
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 256;
    let mut length = 0;
    loop {
        let words = a[length..]
            .as_chunks::<8>()
            .0
            .iter()
            .zip(b[length..].as_chunks::<8>().0);
        let start = length;
        for (x, y) in words.take(BLOCK / 8) {
            let difference = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
            if difference != 0 {
                return length + difference.trailing_zeros() as usize / 8;
            }
            length += 8;
        }
        if length - start < BLOCK {
            return length
                + a[length..]
                    .iter()
                    .zip(&b[length..])
                    .take_while(|(x, y)| x == y)
                    .count();
        }
        // After one equal block more are likely, and `memcmp` is quicker on them.
        let blocks = a[length..]
            .chunks_exact(BLOCK)
            .zip(b[length..].chunks_exact(BLOCK));
        length += BLOCK * blocks.take_while(|(x, y)| x == y).count();
    }
}

impl Pair<'_, '_, '_> {
    /// Returns the first bytes that differ; `None` is the end of a text.
    #[inline]
    fn skip_equal(&mut self) -> io::Result<(Option<u8>, Option<u8>)> {
        loop {
            let (output, answer) = (self.output.ahead(1)?, self.answer.ahead(1)?);
            let length = common_prefix(output, answer);
            let next = (output.get(length).copied(), answer.get(length).copied());
            if length > 0 {
                self.in_token = !is_space(output[length - 1]);
            }
            self.output.advance(length);
            self.answer.advance(length);
            if length == 0 || (next.0.is_some() && next.1.is_some()) {
                return Ok(next);
            }
        }
    }

    /// Moves past a difference if it does not matter.
    #[inline]
    fn forgive(&mut self, got: Option<u8>, expected: Option<u8>) -> io::Result<bool> {
        let (output_pauses, answer_pauses) =
            (got.is_none_or(is_space), expected.is_none_or(is_space));
        if (output_pauses && answer_pauses) || (!self.in_token && (output_pauses || answer_pauses))
        {
            self.in_token = false;
            return self.forgive_spacing();
        }
        if self.comparison.ignores_case
            && got
                .zip(expected)
                .is_some_and(|(x, y)| x.eq_ignore_ascii_case(&y))
        {
            self.output.advance(1);
            self.answer.advance(1);
            self.in_token = true;
            return Ok(true);
        }
        let Some(tolerance) = self.comparison.tolerance else {
            return Ok(false);
        };
        let ((got, output_rest), (expected, answer_rest)) =
            (self.output.token()?, self.answer.token()?);
        let is_close = number(got)
            .zip(number(expected))
            .is_some_and(|(got, expected)| tolerance.admits(got, expected));
        if is_close {
            self.output.advance(output_rest);
            self.answer.advance(answer_rest);
            self.in_token = true;
        }
        Ok(is_close)
    }

    #[inline]
    fn forgive_spacing(&mut self) -> io::Result<bool> {
        match self.comparison.spacing {
            Spacing::Exact => Ok(false),
            Spacing::Free => Ok(self.output.skip_while(is_space)?.is_some()
                == self.answer.skip_while(is_space)?.is_some()),
            Spacing::FreeAtEnds => {
                match (
                    self.output.skip_while(is_blank)?,
                    self.answer.skip_while(is_blank)?,
                ) {
                    (Some(b'\n'), Some(b'\n')) => Ok(true),
                    (None | Some(b'\n'), None | Some(b'\n')) => Ok((
                        self.output.skip_while(is_space)?,
                        self.answer.skip_while(is_space)?,
                    ) == (None, None)),
                    _ => Ok(false),
                }
            }
        }
    }
}

/// The value of a finite decimal number. `nan` and `inf` are mere text.
pub fn number(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    (value.is_finite() && Scanner::is_whole(token)).then_some(value)
}

impl Tolerance {
    fn admits(self, got: f64, expected: f64) -> bool {
        // An error of exactly the tolerance may come out a hair above it in binary.
        (got - expected).abs() <= self.absolute.max(self.relative * expected.abs()) * (1.0 + 1e-9)
    }
}
