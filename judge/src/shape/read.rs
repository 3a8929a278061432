//! Recovers the structure of a text that has been validated, so that it can be shrunk.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use super::domain::Domain;
use super::input::Value;
use super::walk::{Slot, Stuck, Visitor};
use super::{Input, Item, Kind, Shape};

struct Words<'a, 't> {
    words: Peekable<SplitWhitespace<'t>>,
    input: Input<'a>,
}

impl Shape {
    /// `None` for the few texts in which white space carries meaning.
    pub fn read(&self, text: &[u8]) -> Option<Input<'_>> {
        let text = str::from_utf8(text).ok()?;
        let mut words = Words {
            words: text.split_whitespace().peekable(),
            input: Input::default(),
        };
        self.walk(&mut words).ok()?;
        words
            .input
            .text()
            .split_whitespace()
            .eq(text.split_whitespace())
            .then_some(words.input)
    }
}

fn unreadable() -> Stuck {
    Stuck("the text does not split into the shape's words".into())
}

impl<'a> Visitor<'a> for Words<'a, '_> {
    type Error = Stuck;

    fn int(&mut self, slot: Slot<'a>) -> Result<i64, Stuck> {
        let value = match slot.item.kind {
            Kind::Int { printed: false, .. } => {
                self.words.peek().map(|word| word.chars().count() as i64)
            }
            _ => self.words.next().and_then(|word| word.parse().ok()),
        };
        let value = value
            .filter(|&value| slot.span.contains(value))
            .ok_or_else(unreadable)?;
        Ok(self.input.push_int(&slot, value))
    }

    fn block(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), Stuck> {
        let mut values: Vec<i64> = Vec::new();
        while values.len() < domain.length() {
            let word = self.words.next().ok_or_else(unreadable)?;
            match domain {
                Domain::Text { alphabet, .. } => {
                    values.extend(word.chars().filter_map(|letter| {
                        Some(alphabet.iter().position(|&known| known == letter)? as i64)
                    }));
                }
                _ => values.push(word.parse().map_err(|_| unreadable())?),
            }
        }
        self.input.push_block(item, domain, values);
        Ok(())
    }

    fn begin_repeat(&mut self, item: &'a Item, rounds: usize) -> Result<(), Stuck> {
        self.input.push(item, Value::Rounds(rounds));
        Ok(())
    }
}
