//! A buffered reader that can look a little way back and say where it is.
//!
//! Lines and tokens are counted only as bytes leave the buffer, which keeps the loops over it bare.

use std::io::{self, Read};

/// How far back the buffer reaches, and so the longest token that is seen whole.
const MEMORY: usize = 1 << 15;
const CAPACITY: usize = 1 << 18;

#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// White space within a line.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    is_space(byte) && byte != b'\n'
}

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
    fn after(mut self, mut bytes: &[u8]) -> Position {
        if let Some(newline) = memchr::memrchr(b'\n', bytes) {
            let line = self.line + memchr::memchr_iter(b'\n', bytes).count() as u64;
            self = Position {
                line,
                ..Position::default()
            };
            bytes = &bytes[newline + 1..];
        }
        if let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) {
            self.tokens += u64::from(!self.in_token && !is_space(first)) + token_starts(bytes);
            self.in_token = !is_space(last);
            self.column += bytes.len() as u64;
        }
        self
    }
}

/// Counts the tokens that start after the first byte, a word at a time: a line may be 50 MB.
fn token_starts(bytes: &[u8]) -> u64 {
    const ONES: u64 = u64::MAX / 0xFF;
    const HIGH: u64 = ONES * 0x80;
    // Each sets the high bit of the bytes that it picks; with that bit masked off, no sum carries.
    let at_least = |word: u64, least: u8| ((word & !HIGH) + ONES * u64::from(0x80 - least)) | word;
    let within = |word: u64, low: u8, high: u8| at_least(word, low) & !at_least(word, high + 1);
    let (words, rest) = bytes.as_chunks::<8>();
    let mut after_space = false;
    let mut starts: u64 = 0;
    for &word in words {
        let word = u64::from_le_bytes(word);
        let spaces = (within(word, b' ', b' ') | within(word, b'\t', b'\r')) >> 7 & ONES;
        starts += ((spaces << 8 | u64::from(after_space)) & !spaces).wrapping_mul(ONES) >> 56;
        after_space = spaces >> 56 == 1;
    }
    for &byte in rest {
        starts += u64::from(after_space && !is_space(byte));
        after_space = is_space(byte);
    }
    starts
}

pub struct Scanner<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    cursor: usize,
    end: usize,
    exhausted: bool,
    /// The position of the start of the buffer.
    base: Position,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a mut dyn Read) -> Scanner<'a> {
        let base = Position::default();
        Scanner {
            source,
            buffer: vec![0; 512],
            cursor: 0,
            end: 0,
            exhausted: false,
            base,
        }
    }

    /// The unread bytes at hand: at least `wanted` of them, unless the source ends first.
    #[inline]
    pub fn ahead(&mut self, wanted: usize) -> io::Result<&[u8]> {
        while self.end - self.cursor < wanted && !self.exhausted {
            self.read_more()?;
        }
        Ok(&self.buffer[self.cursor..self.end])
    }

    #[cold]
    fn read_more(&mut self) -> io::Result<()> {
        if self.end == self.buffer.len() {
            if self.end < CAPACITY {
                self.buffer.resize(self.end * 8, 0);
                self.buffer.truncate(CAPACITY);
            } else {
                let dropped = self.cursor - MEMORY;
                self.base = self.base.after(&self.buffer[..dropped]);
                self.buffer.copy_within(dropped.., 0);
                (self.cursor, self.end) = (MEMORY, self.end - dropped);
            }
        }
        let length = self.source.read(&mut self.buffer[self.end..])?;
        self.end += length;
        self.exhausted = length == 0;
        Ok(())
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead(1)?.first().copied())
    }

    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.cursor += length;
    }

    /// Skips the bytes that satisfy `skipped`, and peeks at the next.
    #[inline]
    pub fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.peek()? {
                Some(byte) if skipped(byte) => self.cursor += 1,
                next => return Ok(next),
            }
        }
    }

    pub fn skip_byte_order_mark(&mut self) -> io::Result<()> {
        if self.ahead(3)?.starts_with("\u{feff}".as_bytes()) {
            self.cursor += 3;
        }
        Ok(())
    }

    /// The bytes just read, as far back as the buffer reaches.
    #[inline]
    pub fn behind(&self) -> &[u8] {
        &self.buffer[..self.cursor]
    }

    /// The token at or just before the cursor, and how much of it is still unread.
    ///
    /// A token that reaches further than the buffer is cut, and then `is_whole` is false for it.
    pub fn token(&mut self) -> io::Result<(&[u8], usize)> {
        let length = |bytes: &[u8]| {
            bytes
                .iter()
                .take(MEMORY)
                .take_while(|&&b| !is_space(b))
                .count()
        };
        let mut unread = length(self.ahead(1)?);
        if self.cursor + unread == self.end {
            unread = length(self.ahead(MEMORY)?);
        }
        let read = self
            .behind()
            .iter()
            .rev()
            .take(MEMORY)
            .take_while(|&&b| !is_space(b))
            .count();
        Ok((
            &self.buffer[self.cursor - read..self.cursor + unread],
            unread,
        ))
    }

    pub fn is_whole(token: &[u8]) -> bool {
        token.len() < MEMORY
    }

    /// Skips white space and reads a token; it is empty at the end of the source.
    pub fn next_token(&mut self) -> io::Result<&[u8]> {
        self.skip_while(is_space)?;
        let (_, length) = self.token()?;
        self.cursor += length;
        Ok(&self.buffer[self.cursor - length..self.cursor])
    }

    pub fn position(&self) -> Position {
        self.base.after(self.behind())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_match_a_plain_count_across_refills() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..60 {
            let byte = |index: usize| match random.u8(..4) {
                0 if index.is_multiple_of(1 + round * round * 20) => b'\n',
                1 => b' ',
                _ => Some(random.u8(..))
                    .filter(|&byte| byte != b'\n')
                    .unwrap_or(b'\t'),
            };
            let length = if round % 6 == 0 { 600_000 } else { round * 7 };
            let bytes: Vec<u8> = (0..length).map(byte).collect();
            let mut source = &bytes[..];
            let mut scanner = Scanner::new(&mut source);
            scanner.skip_while(|_| true).unwrap();
            let lines: Vec<&[u8]> = bytes.split(|&byte| byte == b'\n').collect();
            let last = lines[lines.len() - 1];
            let tokens = last
                .split(|&byte| is_space(byte))
                .filter(|t| !t.is_empty())
                .count();
            let found = scanner.position();
            let expected = [lines.len() - 1, last.len(), tokens].map(|number| number as u64);
            assert_eq!([found.line, found.column, found.tokens], expected);
        }
    }
}
