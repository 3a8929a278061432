//! Recovers the structure of a text that has been validated, so that it can be shrunk.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use super::ast::{Item, Shape};
use super::domain::Domain;
use super::input::Input;
use super::walk::{DeadEnd, IntSlot, Visitor};

impl Shape {
    /// `None` for the few texts in which white space carries meaning.
    pub fn read(&self, text: &[u8]) -> Option<Input<'_>> {
        let text = str::from_utf8(text).ok()?;
        let mut reader = WordReader {
            words: text.split_whitespace().peekable(),
            input: Input::default(),
        };
        self.walk(&mut reader).ok()?;

        // Printing it again shows whether anything was misread or left over.
        let printed = reader.input.text();
        let has_same_words = printed.split_whitespace().eq(text.split_whitespace());
        has_same_words.then_some(reader.input)
    }
}

struct WordReader<'a, 't> {
    words: Peekable<SplitWhitespace<'t>>,
    input: Input<'a>,
}

fn unreadable() -> DeadEnd {
    DeadEnd::new("the text does not split into the shape's words")
}

impl<'t> WordReader<'_, 't> {
    fn next_word(&mut self) -> Result<&'t str, DeadEnd> {
        self.words.next().ok_or_else(unreadable)
    }

    fn next_number(&mut self) -> Result<i64, DeadEnd> {
        self.next_word()?.parse().map_err(|_| unreadable())
    }

    fn length_of_next_word(&mut self) -> Result<i64, DeadEnd> {
        let word = self.words.peek().ok_or_else(unreadable)?;
        Ok(word.chars().count() as i64)
    }
}

impl<'a> Visitor<'a> for WordReader<'a, '_> {
    type Error = DeadEnd;

    fn int(&mut self, slot: IntSlot<'a>) -> Result<i64, DeadEnd> {
        let value = if slot.item.is_string_length() {
            self.length_of_next_word()?
        } else {
            self.next_number()?
        };
        if !slot.range.contains(value) {
            return Err(unreadable());
        }
        self.input.push_int(&slot, value);
        Ok(value)
    }

    fn collection(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), DeadEnd> {
        let mut values = Vec::new();
        while values.len() < domain.length() {
            if let Domain::Text(text) = domain {
                let letters = self.next_word()?.chars();
                values.extend(letters.filter_map(|letter| text.index_of(letter)));
            } else {
                values.push(self.next_number()?);
            }
        }
        self.input.push_collection(item, domain, values);
        Ok(())
    }

    fn begin_repeat(&mut self, item: &'a Item, rounds: usize) -> Result<(), DeadEnd> {
        self.input.push_repeat(item, rounds);
        Ok(())
    }
}
