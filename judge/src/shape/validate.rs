//! Checks a text against a shape, as a stream. Any white space separates any two items.

use std::collections::HashSet;
use std::io::{self, Read};

use super::domain::Domain;
use super::expr::Span;
use super::graph::Builder;
use super::walk::{Slot, Stuck, Visitor};
use super::{Item, Kind, Shape};
use crate::model::{Fault, Result};
use crate::text::{Scanner, count, is_blank, is_space, lossy, quoted};

enum Problem {
    /// Wrong at this many bytes before the cursor.
    Behind(usize, String),
    Unreadable(io::Error),
}

impl From<Stuck> for Problem {
    fn from(stuck: Stuck) -> Problem {
        Problem::Behind(0, stuck.0)
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Problem {
        Problem::Unreadable(error)
    }
}

struct Reader<'s> {
    scanner: Scanner<'s>,
    /// The length of the last number read.
    last_length: usize,
    /// The lengths that the next string may have, where that is not fixed.
    lengths: Option<Span>,
    /// The last item read ended a line of the shape.
    line_ended: bool,
}

impl Shape {
    pub fn validate(&self, source: &mut dyn Read) -> Result<()> {
        let mut reader = Reader {
            scanner: Scanner::new(source),
            last_length: 0,
            lengths: None,
            line_ended: false,
        };
        reader.scanner.skip_byte_order_mark()?;
        match self.walk(&mut reader).and_then(|()| reader.end()) {
            Ok(()) => Ok(()),
            Err(Problem::Unreadable(error)) => Err(error.into()),
            Err(Problem::Behind(back, cause)) => {
                let position = reader.scanner.position();
                Err(Fault::placed(
                    position.line + 1,
                    position.column.saturating_sub(back as u64) + 1,
                    cause,
                ))
            }
        }
    }
}

impl Reader<'_> {
    fn end(&mut self) -> Result<(), Problem> {
        match self.scanner.next_token()? {
            [] => Ok(()),
            extra => Err(Problem::Behind(
                extra.len(),
                format!("{} comes after the end of the input", quoted(extra)),
            )),
        }
    }

    fn wrong<T>(&self, cause: String) -> Result<T, Problem> {
        Err(Problem::Behind(self.last_length, cause))
    }

    fn number(&mut self, span: Span, what: impl Fn() -> String) -> Result<i64, Problem> {
        let token = self.scanner.next_token()?;
        self.last_length = token.len();
        let cause = match str::from_utf8(token)
            .ok()
            .and_then(|text| text.parse::<i128>().ok())
        {
            Some(value) if value < span.low.into() => {
                format!("{} is {value}, below its minimum of {}", what(), span.low)
            }
            Some(value) if value > span.high.into() => {
                format!("{} is {value}, above its maximum of {}", what(), span.high)
            }
            Some(value) => return Ok(value as i64),
            None if token.is_empty() => format!("the input ends before {}", what()),
            None => format!(
                "{} should be an integer in {span}, not {}",
                what(),
                quoted(token)
            ),
        };
        self.wrong(cause)
    }

    /// Reads a word, or a row that may hold spaces, and returns its length.
    fn letters(&mut self, item: &Item, alphabet: &[char]) -> Result<usize, Problem> {
        let mut length = 0;
        loop {
            let ahead = self.scanner.ahead(4)?;
            let letter = match ahead.first() {
                None => return Ok(length),
                Some(&byte) if byte.is_ascii() => Some(char::from(byte)),
                Some(_) => ahead[..ahead.len().min(4)]
                    .utf8_chunks()
                    .next()
                    .and_then(|chunk| chunk.valid().chars().next()),
            };
            match letter {
                Some(letter) if alphabet.contains(&letter) => {
                    self.scanner.advance(letter.len_utf8())
                }
                _ if is_space(ahead[0]) => return Ok(length),
                _ => {
                    let found = letter.map_or(lossy(&ahead[..1]), String::from);
                    return Err(Problem::Behind(
                        0,
                        format!("`{found}` is not in the alphabet of {}", item.label()),
                    ));
                }
            }
            length += 1;
        }
    }

    /// Goes to the next word. Where that may be empty or start with a space, lines do matter.
    fn seek_word(&mut self, by_line: bool, skips_blanks: bool) -> Result<(), Problem> {
        if !by_line {
            self.scanner.skip_while(is_space)?;
            return Ok(());
        }
        if self.line_ended && self.scanner.skip_while(is_blank)? == Some(b'\n') {
            self.scanner.advance(1);
        }
        self.scanner
            .skip_while(|byte| skips_blanks && is_blank(byte))?;
        Ok(())
    }

    fn text(
        &mut self,
        item: &Item,
        rows: Option<usize>,
        columns: usize,
        alphabet: &[char],
    ) -> Result<(), Problem> {
        let lengths = self.lengths.take().unwrap_or(Span {
            low: columns as i64,
            high: columns as i64,
        });
        let has_spaces = alphabet.contains(&' ');
        for row in 0..rows.unwrap_or(1) {
            self.seek_word(lengths.low == 0 || has_spaces, !has_spaces)?;
            self.line_ended = true;
            let length = self.letters(item, alphabet)?;
            if !lengths.contains(length as i64) {
                let what = rows.map_or(item.label(), |_| {
                    format!("row {} of {}", row + 1, item.label())
                });
                let expected = if lengths.width() == 1 {
                    lengths.low.to_string()
                } else {
                    lengths.to_string()
                };
                let cause = match (length, self.scanner.peek()?) {
                    (0, None) => format!("the input ends before {what}"),
                    _ => format!(
                        "{what} has {}, expected {expected}",
                        count(length as u64, "character")
                    ),
                };
                return Err(Problem::Behind(length, cause));
            }
        }
        Ok(())
    }

    fn list(
        &mut self,
        item: &Item,
        length: usize,
        span: Span,
        sorted: bool,
        distinct: bool,
    ) -> Result<(), Problem> {
        let mut seen: HashSet<i64> = HashSet::new();
        let mut previous = None;
        for index in 1..=length {
            let what = || format!("element {index} of {}", item.label());
            let value = self.number(span, what)?;
            if sorted && previous > Some(value) {
                return self.wrong(format!("{} is {value}, so the list is not sorted", what()));
            }
            if distinct
                && (if sorted {
                    previous == Some(value)
                } else {
                    !seen.insert(value)
                })
            {
                return self.wrong(format!(
                    "{} repeats {value}, but all must be distinct",
                    what()
                ));
            }
            previous = Some(value);
        }
        Ok(())
    }
}

impl<'a> Visitor<'a> for Reader<'_> {
    type Error = Problem;

    fn int(&mut self, slot: Slot<'a>) -> Result<i64, Problem> {
        if let Kind::Int { printed: false, .. } = slot.item.kind {
            self.lengths = Some(slot.span);
            return Ok(slot.span.low);
        }
        self.line_ended = slot.item.ends_line;
        self.number(slot.span, || slot.item.label())
    }

    fn block(&mut self, item: &'a Item, domain: Domain<'a>) -> Result<(), Problem> {
        match domain {
            Domain::List { length: 0, .. } => self.seek_word(true, true)?,
            Domain::List {
                length,
                span,
                sorted,
                distinct,
            } => self.list(item, length, span, sorted, distinct)?,
            Domain::Text { rows: Some(0), .. } | Domain::Edges { edges: 0, .. } => return Ok(()),
            Domain::Text {
                rows,
                columns,
                alphabet,
            } => self.text(item, rows, columns, alphabet)?,
            Domain::Edges {
                nodes,
                edges,
                connected,
                weight,
            } => {
                let mut graph = Builder::new(nodes, edges, connected);
                for edge in 1..=edges {
                    let node = || format!("a node of edge {edge}");
                    let (u, v) = (
                        self.number(domain.span_at(0), node)?,
                        self.number(domain.span_at(1), node)?,
                    );
                    graph
                        .add(u, v)
                        .or_else(|cause| self.wrong(format!("edge {edge}, `{u} {v}`, {cause}")))?;
                    if let Some(span) = weight {
                        self.number(span, || format!("the weight of edge {edge}"))?;
                    }
                }
            }
        }
        self.line_ended = item.ends_line;
        Ok(())
    }
}
