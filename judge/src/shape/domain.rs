//! All the values that a collection (a list, string, grid or graph) may take, once its sizes and
//! bounds are known.
//!
//! Every collection is stored as a flat row of integers: a letter is its index in the alphabet, and
//! an edge is its two nodes and perhaps a weight.

use std::fmt::Write;

use super::combinatorics::{binomial, connected_graphs, graphs, max_edges, power, product};
use super::graph::{Edge, GraphBuilder};
use super::interval::Interval;

/// The most inputs that a proof takes on, and so the largest count that has to be exact.
pub const MAX_INPUTS: u64 = 10_000_000;

#[derive(Clone, Copy, Debug)]
pub enum Domain<'a> {
    List(ListDomain),
    Text(TextDomain<'a>),
    Graph(GraphDomain),
}

impl Domain<'_> {
    /// How many integers make one value.
    pub fn length(&self) -> usize {
        match self {
            Domain::List(list) => list.length,
            Domain::Text(text) => text.letters(),
            Domain::Graph(graph) => graph.edges.saturating_mul(graph.numbers_per_edge()),
        }
    }

    /// Why there is no value at all, if that is so. The other methods assume that there is one.
    pub fn why_empty(&self) -> Option<String> {
        match self {
            Domain::List(list) => list.why_empty(),
            Domain::Text(_) => None,
            Domain::Graph(graph) => graph.why_empty(),
        }
    }

    /// How many values there are: exact up to `MAX_INPUTS`, and a lower bound above.
    pub fn count(&self) -> u64 {
        match self {
            Domain::List(list) => list.count(),
            Domain::Text(text) => power(text.alphabet.len() as u128, text.letters()),
            Domain::Graph(graph) => graph.count(),
        }
    }

    /// A range that holds every integer that may follow `prefix`.
    pub fn range_after(&self, prefix: &[i64]) -> Interval {
        match self {
            Domain::List(list) => list.range_after(prefix),
            Domain::Text(text) => text.letter_range(),
            Domain::Graph(graph) => graph.range_at(prefix.len()),
        }
    }

    /// Whether `next`, which lies in `range_after(prefix)`, may really follow.
    pub fn allows(&self, prefix: &[i64], next: i64) -> bool {
        match self {
            Domain::List(list) => list.allows(prefix, next),
            Domain::Text(_) => true,
            Domain::Graph(graph) => graph.allows(prefix, next),
        }
    }

    pub fn print(&self, values: &[i64], out: &mut String) {
        match self {
            Domain::List(_) => print_numbers(values, out),
            Domain::Text(text) => text.print(values, out),
            Domain::Graph(graph) => graph.print(values, out),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ListDomain {
    pub length: usize,
    pub range: Interval,
    pub sorted: bool,
    pub distinct: bool,
}

impl ListDomain {
    fn why_empty(&self) -> Option<String> {
        let ListDomain { length, range, .. } = *self;
        if length > 0 && range.is_empty() {
            return Some(format!("the range {range} is empty"));
        }
        if self.distinct && length as u128 > range.len() {
            return Some(format!("{range} does not hold {length} distinct values"));
        }
        None
    }

    fn count(&self) -> u64 {
        if self.length == 0 {
            return 1;
        }
        let choices = self.range.len();
        let length = self.length as u128;
        if self.sorted && self.distinct {
            binomial(choices, length)
        } else if self.sorted {
            binomial(choices + length - 1, length)
        } else if self.distinct {
            product((0..length).map(|taken| choices - taken))
        } else {
            power(choices, self.length)
        }
    }

    fn range_after(&self, prefix: &[i64]) -> Interval {
        let mut range = self.range;
        if !self.sorted {
            return range;
        }
        let min_gap = if self.distinct { 1 } else { 0 };
        if let Some(last) = prefix.last() {
            range.low = last + min_gap;
        }
        let still_to_come = (self.length - prefix.len() - 1) as i64;
        range.high -= still_to_come * min_gap;
        range
    }

    fn allows(&self, prefix: &[i64], next: i64) -> bool {
        // In a sorted list, `range_after` has ruled out a repeat already.
        let could_repeat = self.distinct && !self.sorted;
        !(could_repeat && prefix.contains(&next))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TextDomain<'a> {
    /// `None` for a string.
    pub rows: Option<usize>,
    pub columns: usize,
    pub alphabet: &'a [char],
}

impl TextDomain<'_> {
    /// A string counts as one row.
    pub fn row_count(&self) -> usize {
        self.rows.unwrap_or(1)
    }

    pub fn letters(&self) -> usize {
        self.row_count().saturating_mul(self.columns)
    }

    pub fn letter_range(&self) -> Interval {
        Interval::new(0, self.alphabet.len() as i64 - 1)
    }

    pub fn index_of(&self, letter: char) -> Option<i64> {
        let index = self.alphabet.iter().position(|&known| known == letter)?;
        Some(index as i64)
    }

    fn print(&self, values: &[i64], out: &mut String) {
        for row in 0..self.row_count() {
            let letters = &values[row * self.columns..][..self.columns];
            out.extend(letters.iter().map(|&index| self.alphabet[index as usize]));
            if self.rows.is_some() {
                out.push('\n');
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct GraphDomain {
    pub nodes: usize,
    pub edges: usize,
    pub connected: bool,
    pub weight: Option<Interval>,
}

impl GraphDomain {
    pub fn numbers_per_edge(&self) -> usize {
        if self.weight.is_some() { 3 } else { 2 }
    }

    pub fn node_range(&self) -> Interval {
        Interval::new(1, self.nodes as i64)
    }

    pub fn builder(&self) -> GraphBuilder {
        if self.connected {
            GraphBuilder::connected(self.nodes, self.edges)
        } else {
            GraphBuilder::new(self.nodes, self.edges)
        }
    }

    fn why_empty(&self) -> Option<String> {
        let GraphDomain { nodes, edges, .. } = *self;
        if let Some(weight) = self.weight
            && edges > 0
            && weight.is_empty()
        {
            return Some(format!("the range {weight} is empty"));
        }
        if edges as u128 > max_edges(nodes) {
            return Some(format!("{nodes} nodes cannot have {edges} edges"));
        }
        if self.connected && edges + 1 < nodes {
            return Some(format!("{edges} edges cannot connect {nodes} nodes"));
        }
        None
    }

    fn count(&self) -> u64 {
        // The edges of one graph may come in any order, either way round and with any weights.
        let weights = self.weight.map_or(1, Interval::len);
        let texts_per_graph = product((1..=self.edges as u128).map(|place| place * 2 * weights));
        if texts_per_graph > MAX_INPUTS {
            return texts_per_graph;
        }
        // That leaves at most seven edges.
        let edge_sets = if self.connected {
            connected_graphs(self.nodes, self.edges)
        } else {
            graphs(self.nodes, self.edges)
        };
        texts_per_graph.saturating_mul(edge_sets)
    }

    fn range_at(&self, index: usize) -> Interval {
        match self.weight {
            Some(weight) if index % 3 == 2 => weight,
            _ => self.node_range(),
        }
    }

    /// Builds the graph anew, which is cheap for graphs that are small enough to be listed.
    fn allows(&self, prefix: &[i64], next: i64) -> bool {
        let mut earlier_edges = prefix.chunks_exact(self.numbers_per_edge());
        // Only the second node of an edge can be at fault.
        let &[first_node] = earlier_edges.remainder() else {
            return true;
        };
        let mut graph = self.builder();
        earlier_edges.all(|edge| graph.add(Edge::new(edge[0], edge[1])).is_ok())
            && graph.add(Edge::new(first_node, next)).is_ok()
    }

    fn print(&self, values: &[i64], out: &mut String) {
        for edge in values.chunks(self.numbers_per_edge()) {
            print_numbers(edge, out);
            out.push('\n');
        }
    }
}

/// With a space between each two.
pub fn print_numbers(numbers: &[i64], out: &mut String) {
    for (index, number) in numbers.iter().enumerate() {
        if index > 0 {
            out.push(' ');
        }
        // Writing to a string cannot fail.
        let _ = write!(out, "{number}");
    }
}
