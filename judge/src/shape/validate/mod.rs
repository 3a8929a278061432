//! Checks a text against a shape, and can keep what it reads as an `Input`. Any white space
//! separates any two items.
//!
//! Most shapes take one pass over a stream, which keeps nothing but what must be distinct and the
//! edges of a graph. A choice, or a repeat with no count, needs to look ahead, so its text is held in
//! memory. An ambiguous shape is read again until a reading fits: first with lines as in the shape,
//! then with any white space.

mod collections;
mod cursor;
mod fault;
mod guesses;
mod reader;
mod words;

use std::io::Read;

use super::ast::{Item, ItemKind, Shape};
use super::input::Input;
use crate::error::{Error, Result};
use crate::text::quoted;
use cursor::WordCursor;
use fault::{Checked, TextFault};
use words::{LineEnds, ShapeReader};

/// Bounds the work of reading an ambiguous text again and again.
const MAX_REREAD_BYTES: usize = 20_000_000;
const BYTES_PER_READING: usize = 200;

impl Shape {
    pub fn validate(&self, source: &mut dyn Read) -> Result<()> {
        let kept = self.compares_texts.then(Input::default);
        self.read_from(source, kept).map(|_| ())
    }

    /// The structure of a text, so that it can be shrunk; `None` if it is not valid.
    pub fn read(&self, mut text: &[u8]) -> Option<Input<'_>> {
        self.read_from(&mut text, Some(Input::default())).ok()?
    }

    pub(super) fn read_with_feasible_ranges(&self, mut text: &[u8]) -> Option<Input<'_>> {
        let input = Input {
            has_feasible_ranges: true,
            ..Input::default()
        };
        self.read_from(&mut text, Some(input)).ok()?
    }

    fn read_from<'a>(
        &'a self,
        source: &mut dyn Read,
        kept: Option<Input<'a>>,
    ) -> Result<Option<Input<'a>>> {
        let mut reader = ShapeReader::new(WordCursor::new(source), kept);
        match self.find_reading(&mut reader) {
            Ok(()) => Ok(reader.input),
            Err(TextFault::Unreadable(error)) => Err(error.into()),
            Err(TextFault::Invalid { at, message }) => {
                let (line, column) = reader
                    .cursor
                    .line_and_column(at.unwrap_or(reader.cursor.at));
                Err(Error::placed(line + 1, column + 1, message))
            }
        }
    }

    fn find_reading<'a>(&'a self, reader: &mut ShapeReader<'a, '_>) -> Checked {
        if !self.is_ambiguous {
            if looks_ahead(&self.items) {
                reader.cursor.load_all()?;
            }
            return self.read_once(reader);
        }
        let length = reader.cursor.load_all()?;
        let readings = 1 + MAX_REREAD_BYTES / (length + BYTES_PER_READING);
        reader.guesses_empty_strings = true;
        reader.line_ends = LineEnds::AsInShape;
        let Err(fault) = self.try_readings(reader, readings) else {
            return Ok(());
        };
        reader.line_ends = LineEnds::Anywhere;
        // Only a reading that keeps to the lines can be trusted to point at the right one.
        self.try_readings(reader, readings).map_err(|_| fault)
    }

    fn try_readings<'a>(
        &'a self,
        reader: &mut ShapeReader<'a, '_>,
        mut readings: usize,
    ) -> Checked {
        let mut furthest = None;
        reader.guesses = guesses::Guesses::default();
        loop {
            reader.restart();
            let Err(fault) = self.read_once(reader) else {
                return Ok(());
            };
            let fault = fault.or_further(reader.cursor.at, furthest);
            readings -= 1;
            if readings == 0 || !reader.guesses.advance() {
                return Err(fault);
            }
            furthest = Some(fault);
        }
    }

    fn read_once<'a>(&'a self, reader: &mut ShapeReader<'a, '_>) -> Checked {
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        if reader.cursor.ahead()?.starts_with(BYTE_ORDER_MARK) {
            reader.cursor.at += BYTE_ORDER_MARK.len();
        }
        self.walk(reader)?;
        reader.cursor.skip_space()?;
        match reader.cursor.word() {
            [] => Ok(()),
            extra => Err(TextFault::here(format!(
                "{} comes after the end of the input",
                quoted(extra)
            ))),
        }
    }
}

fn looks_ahead(items: &[Item]) -> bool {
    items.iter().any(|item| {
        item.fills_line
            || matches!(item.kind, ItemKind::Choice(_) | ItemKind::RoundCount(_))
            || item.blocks().iter().any(|block| looks_ahead(block))
    })
}
