//! Finds the first difference that matters, in one pass and constant memory.
//!
//! Equal bytes are skipped in bulk. Only where the two differ is it asked whether that is forgiven,
//! so all ways of comparing share one loop and none holds a whole line or token.

use std::io;

use super::{Comparison, Difference, Spacing, number};
use crate::text::{Scanner, is_blank, is_space};

struct Pair<'s, 'a, 'b> {
    output: &'s mut Scanner<'a>,
    answer: &'s mut Scanner<'b>,
    comparison: Comparison,
    /// The last byte that both had belongs to a token.
    in_token: bool,
}

/// Leaves both scanners standing at it.
pub fn first_difference(
    comparison: Comparison,
    output: &mut Scanner<'_>,
    answer: &mut Scanner<'_>,
) -> io::Result<Option<Difference>> {
    let mut pair = Pair {
        output,
        answer,
        comparison,
        in_token: false,
    };
    loop {
        let (got, expected) = pair.skip_equal()?;
        if got.is_none() && expected.is_none() {
            return Ok(None);
        }
        if !pair.forgive(got, expected)? {
            return Ok(Some(if pair.in_token {
                Difference::WithinToken
            } else {
                Difference::BetweenTokens
            }));
        }
    }
}

/// Compares a word at a time, since most differences are near, and then in blocks.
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
        let output_pauses = got.is_none_or(is_space);
        let answer_pauses = expected.is_none_or(is_space);
        let is_about_spacing = if self.in_token {
            output_pauses && answer_pauses
        } else {
            output_pauses || answer_pauses
        };
        if is_about_spacing {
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
        self.forgive_number()
    }

    #[inline]
    fn forgive_number(&mut self) -> io::Result<bool> {
        let Some(tolerance) = self.comparison.tolerance else {
            return Ok(false);
        };
        let (got, output_rest) = self.output.token()?;
        let (expected, answer_rest) = self.answer.token()?;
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
            Spacing::Free => {
                let output_goes_on = self.output.skip_while(is_space)?.is_some();
                let answer_goes_on = self.answer.skip_while(is_space)?.is_some();
                Ok(output_goes_on == answer_goes_on)
            }
            Spacing::FreeAtEnds => self.forgive_trailing_space(),
        }
    }

    fn forgive_trailing_space(&mut self) -> io::Result<bool> {
        match (
            self.output.skip_while(is_blank)?,
            self.answer.skip_while(is_blank)?,
        ) {
            (Some(b'\n'), Some(b'\n')) => Ok(true),
            (None | Some(b'\n'), None | Some(b'\n')) => {
                let output_ends = self.output.skip_while(is_space)?.is_none();
                let answer_ends = self.answer.skip_while(is_space)?.is_none();
                Ok(output_ends && answer_ends)
            }
            _ => Ok(false),
        }
    }
}
