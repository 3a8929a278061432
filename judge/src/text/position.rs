//! Lines, columns and tokens, counted in bulk.

use super::is_space;

/// What lies before some byte, all counted from 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub line: u64,
    /// Bytes before it in its line.
    pub column: u64,
    /// Tokens begun before it in its line.
    pub tokens: u64,
    in_token: bool,
}

impl Position {
    /// The position that is reached by reading `bytes` from this one.
    pub(super) fn after(mut self, mut bytes: &[u8]) -> Position {
        if let Some(last_newline) = memchr::memrchr(b'\n', bytes) {
            self = Position {
                line: self.line + memchr::memchr_iter(b'\n', bytes).count() as u64,
                ..Position::default()
            };
            bytes = &bytes[last_newline + 1..];
        }
        self.column += bytes.len() as u64;
        // A line may be 50 MB, so its tokens are counted eight bytes at a time.
        let (words, rest) = bytes.as_chunks::<8>();
        for &word in words {
            self.count_tokens_in_word(u64::from_le_bytes(word));
        }
        for &byte in rest {
            if !self.in_token && !is_space(byte) {
                self.tokens += 1;
            }
            self.in_token = !is_space(byte);
        }
        self
    }

    /// The first of the eight bytes is the lowest.
    #[inline]
    fn count_tokens_in_word(&mut self, word: u64) {
        let spaces = bytes_between(word, b' ', b' ') | bytes_between(word, b'\t', b'\r');
        let in_token = spaces ^ ONES;
        let after_token = in_token << 8 | u64::from(self.in_token);
        self.tokens += sum_of_bytes(in_token & !after_token);
        self.in_token = in_token >> 56 == 1;
    }
}

/// A 1 in each byte of a word. The functions below answer for each byte with a 1 or a 0.
const ONES: u64 = 0x0101_0101_0101_0101;
const TOP_BITS: u64 = ONES << 7;

#[inline]
fn bytes_between(word: u64, low: u8, high: u8) -> u64 {
    bytes_at_least(word, low) & !bytes_at_least(word, high + 1)
}

/// For `least` up to 128.
#[inline]
fn bytes_at_least(word: u64, least: u8) -> u64 {
    // A byte that is large enough carries into its own top bit, and never into the next byte.
    let sums = (word & !TOP_BITS) + ONES * u64::from(0x80 - least);
    ((sums | word) & TOP_BITS) >> 7
}

/// The product adds all eight bytes into the highest.
#[inline]
fn sum_of_bytes(word: u64) -> u64 {
    word.wrapping_mul(ONES) >> 56
}
