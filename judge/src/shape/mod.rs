//! Input shapes. One description of a problem's input gives validation, random inputs, the list of
//! all inputs and shrinking, because each of those is a visitor of the same `walk`.

mod domain;
mod draw;
mod enumerate;
mod expr;
mod fit;
mod graph;
mod input;
mod lexer;
mod parse;
mod read;
mod scope;
mod shrink;
#[cfg(test)]
mod tests;
mod tidy;
mod validate;
mod volume;
mod walk;

pub use enumerate::{Count, MAX_INPUTS};
pub use input::Input;
pub use scope::Narrowing;
pub use shrink::Attempt;

use expr::{Expr, Range, Span};

#[derive(Clone, Debug)]
pub struct Shape {
    /// As the user wrote it.
    pub text: String,
    items: Vec<Item>,
    /// One for each `int`; expressions refer to them by index.
    variables: Vec<Variable>,
    sums: Vec<Sum>,
}

/// A fault in the text of a shape, at byte `at`.
#[derive(Debug)]
pub struct ShapeError {
    pub at: usize,
    pub message: String,
}

fn error<T>(at: usize, message: impl Into<String>) -> Result<T, ShapeError> {
    Err(ShapeError {
        at,
        message: message.into(),
    })
}

#[derive(Clone, Debug)]
struct Item {
    at: usize,
    name: Option<String>,
    kind: Kind,
    /// What `--set` leaves of its values.
    scope: Span,
    ends_line: bool,
}

#[derive(Clone, Debug)]
enum Kind {
    /// The length of a string is an `int` that is not printed.
    Int { variable: usize, printed: bool },
    List {
        length: Expr,
        range: Range,
        sorted: bool,
        distinct: bool,
    },
    /// A string has no `rows`.
    Text {
        rows: Option<Expr>,
        columns: Expr,
        alphabet: Vec<char>,
    },
    Edges {
        nodes: Expr,
        edges: Expr,
        connected: bool,
        weight: Option<Range>,
    },
    Repeat {
        count: Expr,
        sums: Vec<usize>,
        body: Vec<Item>,
    },
}

#[derive(Clone, Debug)]
struct Variable {
    range: Range,
    /// Holds every value that it can take.
    bounds: Span,
    /// How many repeats lie around it.
    depth: usize,
    /// A later expression depends on it.
    is_used: bool,
    /// Raising it makes the input longer.
    is_size: bool,
}

/// `sum(term) <= limit`, over the rounds of a repeat.
#[derive(Clone, Debug)]
struct Sum {
    text: String,
    term: Expr,
    limit: Expr,
    /// The variable that completes `term`.
    after: usize,
    /// The least that `term` can be.
    floor: i64,
    /// How many repeats lie around its own.
    depth: usize,
}

impl Item {
    fn label(&self) -> String {
        let kind = match &self.kind {
            Kind::Int { printed: true, .. } => "the integer",
            Kind::List { .. } => "the list",
            Kind::Int { .. } | Kind::Text { rows: None, .. } => "the string",
            Kind::Text { .. } => "the grid",
            Kind::Edges { .. } => "the graph",
            Kind::Repeat { .. } => "the repeat",
        };
        self.name
            .as_ref()
            .map_or(kind.into(), |name| format!("`{name}`"))
    }
}
