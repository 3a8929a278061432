//! All the values that a list, string, grid or graph may take, once its sizes are known.
//!
//! Each is a flat row of integers: a letter is its place in the alphabet, and an edge is its two
//! nodes and perhaps a weight.

use std::fmt::Write;

use super::expr::Span;
use super::graph::{self, Builder};

#[derive(Clone, Copy, Debug)]
pub enum Domain<'a> {
    List {
        length: usize,
        span: Span,
        sorted: bool,
        distinct: bool,
    },
    Text {
        rows: Option<usize>,
        columns: usize,
        alphabet: &'a [char],
    },
    Edges {
        nodes: usize,
        edges: usize,
        connected: bool,
        weight: Option<Span>,
    },
}

/// A product that stops at `u64::MAX`, and does not look at the factors after that.
fn product(factors: impl Iterator<Item = u128>) -> u64 {
    let mut factors = factors.map(|factor| u64::try_from(factor).ok());
    factors
        .try_fold(1_u64, |product, factor| product.checked_mul(factor?))
        .unwrap_or(u64::MAX)
}

fn power(base: u128, exponent: usize) -> u64 {
    product(std::iter::repeat_n(base, exponent.min(64)))
}

impl Domain<'_> {
    /// How many integers make one value.
    pub fn length(&self) -> usize {
        match *self {
            Domain::List { length, .. } => length,
            Domain::Text { rows, columns, .. } => rows.unwrap_or(1).saturating_mul(columns),
            Domain::Edges { edges, .. } => edges * self.stride(),
        }
    }

    /// How many integers make one edge.
    pub fn stride(&self) -> usize {
        2 + usize::from(matches!(
            self,
            Domain::Edges {
                weight: Some(_),
                ..
            }
        ))
    }

    /// The range of the integer at `index`, taken on its own.
    pub fn span_at(&self, index: usize) -> Span {
        match *self {
            Domain::List { span, .. } => span,
            Domain::Text { alphabet, .. } => Span {
                low: 0,
                high: alphabet.len() as i64 - 1,
            },
            Domain::Edges {
                weight: Some(span), ..
            } if index % 3 == 2 => span,
            Domain::Edges { nodes, .. } => Span {
                low: 1,
                high: nodes as i64,
            },
        }
    }

    pub fn why_empty(&self) -> Option<String> {
        match *self {
            Domain::List {
                length: 1.., span, ..
            }
            | Domain::Edges {
                edges: 1..,
                weight: Some(span),
                ..
            } if span.width() == 0 => Some(format!("the range {span} is empty")),
            Domain::List {
                length,
                span,
                distinct: true,
                ..
            } if length as u128 > span.width() => {
                Some(format!("{span} does not hold {length} distinct values"))
            }
            Domain::Edges { nodes, edges, .. } if edges as u128 > graph::most_edges(nodes) => {
                Some(format!("{nodes} nodes cannot have {edges} edges"))
            }
            Domain::Edges {
                nodes,
                edges,
                connected: true,
                ..
            } if edges + 1 < nodes => Some(format!("{edges} edges cannot connect {nodes} nodes")),
            _ => None,
        }
    }

    /// How many values there are: exact up to `MAX_INPUTS`, and a lower bound above.
    pub fn count(&self) -> u64 {
        match *self {
            Domain::List { length: 0, .. } => 1,
            Domain::List {
                length,
                span,
                sorted,
                distinct,
            } => {
                let (width, picks) = (span.width(), length as u128);
                match (sorted, distinct) {
                    (false, false) => power(width, length),
                    (false, true) => product((0..picks).map(|picked| width - picked)),
                    (true, false) => graph::binomial(width + picks - 1, picks) as u64,
                    (true, true) => graph::binomial(width, picks) as u64,
                }
            }
            Domain::Text { alphabet, .. } => power(alphabet.len() as u128, self.length()),
            Domain::Edges {
                nodes,
                edges,
                connected,
                weight,
            } => {
                // The edges of one graph may come in any order and either way round.
                let weights = weight.map_or(1, Span::width);
                let spellings = product((1..=edges as u128).map(|place| 2 * place * weights));
                if spellings > super::MAX_INPUTS {
                    return spellings;
                }
                product([spellings.into(), graph::edge_sets(nodes, edges, connected)].into_iter())
            }
        }
    }

    /// What may follow `prefix`, apart from what `admits` rules out.
    pub fn span_after(&self, prefix: &[i64]) -> Span {
        let mut span = self.span_at(prefix.len());
        if let Domain::List {
            length,
            sorted: true,
            distinct,
            ..
        } = *self
        {
            span.low = prefix
                .last()
                .map_or(span.low, |last| last + i64::from(distinct));
            span.high -= i64::from(distinct) * (length - prefix.len() - 1) as i64;
        }
        span
    }

    pub fn admits(&self, prefix: &[i64], next: i64) -> bool {
        match *self {
            Domain::List {
                sorted: false,
                distinct: true,
                ..
            } => !prefix.contains(&next),
            Domain::Edges {
                nodes,
                edges,
                connected,
                ..
            } if prefix.len() % self.stride() == 1 => {
                let mut graph = Builder::new(nodes, edges, connected);
                let mut ends = prefix
                    .chunks(self.stride())
                    .map(|edge| (edge[0], *edge.get(1).unwrap_or(&next)));
                ends.all(|(u, v)| graph.add(u, v).is_ok())
            }
            _ => true,
        }
    }

    /// Whether it prints whole lines rather than part of one.
    pub fn prints_lines(&self) -> bool {
        matches!(
            self,
            Domain::Text { rows: Some(_), .. } | Domain::Edges { .. }
        )
    }

    pub fn print(&self, values: &[i64], out: &mut String) {
        let numbers = |numbers: &[i64], out: &mut String| {
            for (index, number) in numbers.iter().enumerate() {
                let _ = write!(out, "{}{number}", if index == 0 { "" } else { " " });
            }
        };
        match *self {
            Domain::List { .. } => numbers(values, out),
            Domain::Text {
                rows,
                columns,
                alphabet,
            } => {
                for row in 0..rows.unwrap_or(1) {
                    out.extend(
                        values[row * columns..][..columns]
                            .iter()
                            .map(|&letter| alphabet[letter as usize]),
                    );
                    out.extend(rows.map(|_| '\n'));
                }
            }
            Domain::Edges { .. } => {
                for edge in values.chunks(self.stride()) {
                    numbers(edge, out);
                    out.push('\n');
                }
            }
        }
    }
}
