//! A buffered reader that can look a little way back and say where it is.
//!
//! Lines and tokens are counted only as bytes leave the buffer, which keeps the loops over it bare.

use std::io::{self, Read};

use super::is_space;
use super::position::Position;

/// How far back the buffer reaches, and so the longest token that is seen whole.
const LOOKBEHIND: usize = 1 << 15;
/// Most outputs are tiny, so the buffer starts small.
const FIRST_CAPACITY: usize = 512;
const MAX_CAPACITY: usize = 1 << 18;

pub struct Scanner<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    /// The next byte to read.
    cursor: usize,
    /// How much of the buffer is filled.
    end: usize,
    exhausted: bool,
    /// The position of the start of the buffer.
    base: Position,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a mut dyn Read) -> Scanner<'a> {
        Scanner {
            source,
            buffer: vec![0; FIRST_CAPACITY],
            cursor: 0,
            end: 0,
            exhausted: false,
            base: Position::default(),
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
            self.make_room();
        }
        let length = self.source.read(&mut self.buffer[self.end..])?;
        self.end += length;
        self.exhausted = length == 0;
        Ok(())
    }

    /// Grows the buffer or, at its full size, drops what is far behind the cursor.
    fn make_room(&mut self) {
        if self.buffer.len() < MAX_CAPACITY {
            self.buffer.resize(MAX_CAPACITY.min(self.end * 8), 0);
            return;
        }
        let dropped = self.cursor - LOOKBEHIND;
        self.base = self.base.after(&self.buffer[..dropped]);
        self.buffer.copy_within(dropped.., 0);
        self.cursor -= dropped;
        self.end -= dropped;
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
        const MARK: &[u8] = "\u{feff}".as_bytes();
        if self.ahead(MARK.len())?.starts_with(MARK) {
            self.cursor += MARK.len();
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
        let mut unread = token_length(self.ahead(1)?.iter());
        if self.cursor + unread == self.end {
            // It may go on past the bytes at hand.
            unread = token_length(self.ahead(LOOKBEHIND)?.iter());
        }
        let read = token_length(self.behind().iter().rev());
        let token = &self.buffer[self.cursor - read..self.cursor + unread];
        Ok((token, unread))
    }

    pub fn is_whole(token: &[u8]) -> bool {
        token.len() < LOOKBEHIND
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

/// The number of bytes before the first space, up to `LOOKBEHIND`.
#[inline]
fn token_length<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    let token = bytes.take(LOOKBEHIND).take_while(|&&byte| !is_space(byte));
    token.count()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::seeded::seeded;

    /// Any bytes, but with plenty of white space.
    fn text() -> impl Strategy<Value = Vec<u8>> {
        let byte = prop_oneof![4 => any::<u8>(), 1 => select(&b" \t\r"[..])];
        vec(byte, 1..200)
    }

    fn assert_position_at_end(bytes: &[u8]) {
        let mut source = bytes;
        let mut scanner = Scanner::new(&mut source);
        scanner.skip_while(|_| true).unwrap();
        let position = scanner.position();

        let lines: Vec<&[u8]> = bytes.split(|&byte| byte == b'\n').collect();
        let last_line = lines[lines.len() - 1];
        let pieces = last_line.split(|&byte| is_space(byte));
        let tokens = pieces.filter(|piece| !piece.is_empty()).count();
        assert_eq!(position.line as usize, lines.len() - 1);
        assert_eq!(position.column as usize, last_line.len());
        assert_eq!(position.tokens as usize, tokens);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn positions_match_a_plain_count(bytes in text()) {
            assert_position_at_end(&bytes);
        }
    }

    proptest! {
        #![proptest_config(seeded(10))]

        #[test]
        fn positions_stay_right_when_the_buffer_moves_on(piece in text()) {
            assert_position_at_end(&piece.repeat(2 * MAX_CAPACITY / piece.len()));
        }
    }
}
