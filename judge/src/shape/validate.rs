//! Checks a text against a shape, as a stream. Any white space separates any two items.
//!
//! It takes one pass, and keeps nothing but the values of a distinct list and the edges of a graph.

use std::collections::HashSet;
use std::io::{self, Read};

use super::ast::{Item, Shape};
use super::domain::{Domain, GraphDomain, ListDomain, TextDomain};
use super::graph::Edge;
use super::interval::Interval;
use super::walk::{DeadEnd, IntSlot, Visitor};
use crate::error::{Error, Result};
use crate::text::{Scanner, count, is_blank, is_space, lossy, quoted};

const MAX_UTF8_BYTES: usize = 4;

impl Shape {
    pub fn validate(&self, source: &mut dyn Read) -> Result<()> {
        let mut validator = ShapeValidator {
            scanner: Scanner::new(source),
            last_number_length: 0,
            next_string_lengths: None,
            line_has_ended: false,
        };
        match validator.validate(self) {
            Ok(()) => Ok(()),
            Err(ValidationError::Unreadable(error)) => Err(error.into()),
            Err(ValidationError::Invalid { back, message }) => {
                let position = validator.scanner.position();
                let column = position.column.saturating_sub(back as u64);
                Err(Error::placed(position.line + 1, column + 1, message))
            }
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum ValidationError {
    #[error("{message}")]
    Invalid {
        /// How many columns before the scanner's position the mistake starts.
        back: usize,
        message: String,
    },
    #[error(transparent)]
    Unreadable(#[from] io::Error),
}

impl ValidationError {
    fn here(message: String) -> ValidationError {
        ValidationError::Invalid { back: 0, message }
    }
}

impl From<DeadEnd> for ValidationError {
    fn from(dead_end: DeadEnd) -> ValidationError {
        ValidationError::here(dead_end.reason)
    }
}

struct ShapeValidator<'s> {
    scanner: Scanner<'s>,
    /// In bytes, so that an error can point at its start.
    last_number_length: usize,
    /// The lengths that the next string may have, where that is not fixed.
    next_string_lengths: Option<Interval>,
    /// The last item read ended a line of the shape.
    line_has_ended: bool,
}

impl<'a> Visitor<'a> for ShapeValidator<'_> {
    type Error = ValidationError;

    fn int(&mut self, slot: IntSlot<'a>) -> Result<i64, ValidationError> {
        if slot.item.is_string_length() {
            // The length is known only when the string is read. Nothing else uses it, so the walk
            // may have any value.
            self.next_string_lengths = Some(slot.range);
            return Ok(slot.range.low);
        }
        self.line_has_ended = slot.item.ends_line;
        self.number(slot.range, || slot.item.label())
    }

    fn collection(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), ValidationError> {
        match domain {
            // These have no line at all, not even an empty one.
            Domain::Text(text) if text.rows == Some(0) => return Ok(()),
            Domain::Graph(graph) if graph.edges == 0 => return Ok(()),

            Domain::List(list) if list.length == 0 => self.skip_to_possibly_empty_item()?,
            Domain::List(list) => self.list(item, list)?,
            Domain::Text(text) => self.text(item, text)?,
            Domain::Graph(graph) => self.graph(graph)?,
        }
        self.line_has_ended = item.ends_line;
        Ok(())
    }
}

impl ShapeValidator<'_> {
    fn validate(&mut self, shape: &Shape) -> Result<(), ValidationError> {
        self.scanner.skip_byte_order_mark()?;
        shape.walk(self)?;
        let extra = self.scanner.next_token()?;
        if !extra.is_empty() {
            return Err(ValidationError::Invalid {
                back: extra.len(),
                message: format!("{} comes after the end of the input", quoted(extra)),
            });
        }
        Ok(())
    }

    /// `label` names the number, and is called only for an error.
    fn number(
        &mut self,
        range: Interval,
        label: impl Fn() -> String,
    ) -> Result<i64, ValidationError> {
        let token = self.scanner.next_token()?;
        self.last_number_length = token.len();
        let complaint = match parse_integer(token) {
            Some(value) if value < range.low.into() => {
                format!("is {value}, below its minimum of {}", range.low)
            }
            Some(value) if value > range.high.into() => {
                format!("is {value}, above its maximum of {}", range.high)
            }
            Some(value) => return Ok(value as i64),
            None if token.is_empty() => return Err(input_ends_before(&label())),
            None => format!("should be an integer in {range}, not {}", quoted(token)),
        };
        Err(self.at_last_number(format!("{} {complaint}", label())))
    }

    fn at_last_number(&self, message: String) -> ValidationError {
        ValidationError::Invalid {
            back: self.last_number_length,
            message,
        }
    }

    fn list(&mut self, item: &Item, list: ListDomain) -> Result<(), ValidationError> {
        let mut seen: HashSet<i64> = HashSet::new();
        let mut previous: Option<i64> = None;
        for index in 1..=list.length {
            let label = || format!("element {index} of {}", item.label());
            let value = self.number(list.range, label)?;
            if list.sorted && previous.is_some_and(|previous| previous > value) {
                let message = format!("{} is {value}, so the list is not sorted", label());
                return Err(self.at_last_number(message));
            }
            if list.distinct {
                // In a sorted list equal values are neighbours, so it needs no set.
                let is_repeat = if list.sorted {
                    previous == Some(value)
                } else {
                    !seen.insert(value)
                };
                if is_repeat {
                    let message = format!("{} repeats {value}, but all must be distinct", label());
                    return Err(self.at_last_number(message));
                }
            }
            previous = Some(value);
        }
        Ok(())
    }

    fn graph(&mut self, graph: GraphDomain) -> Result<(), ValidationError> {
        let mut builder = graph.builder();
        for index in 1..=graph.edges {
            let node_label = || format!("a node of edge {index}");
            let u = self.number(graph.node_range(), node_label)?;
            let v = self.number(graph.node_range(), node_label)?;
            if let Err(error) = builder.add(Edge::new(u, v)) {
                return Err(self.at_last_number(format!("edge {index}, `{u} {v}`, {error}")));
            }
            if let Some(weights) = graph.weight {
                self.number(weights, || format!("the weight of edge {index}"))?;
            }
        }
        Ok(())
    }

    fn text(&mut self, item: &Item, text: TextDomain<'_>) -> Result<(), ValidationError> {
        let fixed_length = Interval::single(text.columns as i64);
        let lengths = self.next_string_lengths.take().unwrap_or(fixed_length);
        let has_spaces = text.alphabet.contains(&' ');
        for row in 1..=text.row_count() {
            // Where a row may start with a space or be empty, lines do matter.
            if has_spaces {
                self.skip_line_end()?;
            } else if lengths.low == 0 {
                self.skip_to_possibly_empty_item()?;
            } else {
                self.scanner.skip_while(is_space)?;
            }
            self.line_has_ended = true;
            let length = self.letters(item, text.alphabet)?;
            if !lengths.contains(length as i64) {
                let label = match text.rows {
                    Some(_) => format!("row {row} of {}", item.label()),
                    None => item.label(),
                };
                if length == 0 && self.scanner.peek()?.is_none() {
                    return Err(input_ends_before(&label));
                }
                return Err(wrong_length(&label, length, lengths));
            }
        }
        Ok(())
    }

    /// Reads a word, or a row that may hold spaces, and returns its length.
    fn letters(&mut self, item: &Item, alphabet: &[char]) -> Result<usize, ValidationError> {
        let mut length = 0;
        loop {
            let ahead = self.scanner.ahead(MAX_UTF8_BYTES)?;
            match first_char(ahead) {
                Some(letter) if alphabet.contains(&letter) => {
                    self.scanner.advance(letter.len_utf8());
                    length += 1;
                }
                _ if ahead.is_empty() || is_space(ahead[0]) => return Ok(length),
                other => {
                    let found = other.map_or_else(|| lossy(&ahead[..1]), String::from);
                    let message = format!("`{found}` is not in the alphabet of {}", item.label());
                    return Err(ValidationError::here(message));
                }
            }
        }
    }

    /// Goes to the next line if the shape has, and nothing is left on this one.
    fn skip_line_end(&mut self) -> io::Result<()> {
        if self.line_has_ended && self.scanner.skip_while(is_blank)? == Some(b'\n') {
            self.scanner.advance(1);
        }
        Ok(())
    }

    /// Stops at an empty line, which may be all there is of the item.
    fn skip_to_possibly_empty_item(&mut self) -> io::Result<()> {
        self.skip_line_end()?;
        self.scanner.skip_while(is_blank)?;
        Ok(())
    }
}

/// In 128 bits, so that a number just outside 64 is told which bound it breaks.
#[inline]
fn parse_integer(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// `None` if `bytes` is empty, or does not start with valid UTF-8.
#[inline]
fn first_char(bytes: &[u8]) -> Option<char> {
    let &first = bytes.first()?;
    if first.is_ascii() {
        return Some(char::from(first));
    }
    let start = &bytes[..bytes.len().min(MAX_UTF8_BYTES)];
    start.utf8_chunks().next()?.valid().chars().next()
}

fn input_ends_before(label: &str) -> ValidationError {
    ValidationError::here(format!("the input ends before {label}"))
}

fn wrong_length(label: &str, length: usize, allowed: Interval) -> ValidationError {
    let found = count(length as u64, "character");
    let expected = if allowed.len() == 1 {
        allowed.low.to_string()
    } else {
        allowed.to_string()
    };
    ValidationError::Invalid {
        back: length,
        message: format!("{label} has {found}, expected {expected}"),
    }
}
