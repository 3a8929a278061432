//! A parsed shape: a list of items whose sizes and bounds are expressions over earlier integers.

use super::expr::{Expr, RangeExpr, Variable, VariableId};
use super::interval::Interval;

#[derive(Clone, Debug)]
pub struct Shape {
    /// As the user wrote it.
    pub text: String,
    pub(super) items: Vec<Item>,
    /// One for each `int`, in the order of the text.
    pub(super) variables: Vec<Variable>,
    pub(super) sums: Vec<SumLimit>,
}

#[derive(Clone, Debug)]
pub struct Item {
    /// Where it starts in the text of the shape, in bytes.
    pub at: usize,
    pub name: Option<String>,
    pub kind: ItemKind,
    /// What `--set` leaves of its values.
    pub scope: Interval,
    pub ends_line: bool,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Int(VariableId),
    /// The `int` of `string(int(LO, HI), ..)`. It comes just before its string and is not printed.
    StringLength(VariableId),
    List(ListItem),
    Text(TextItem),
    Graph(GraphItem),
    Repeat(RepeatItem),
}

/// `ints` or `permutation`.
#[derive(Clone, Debug)]
pub struct ListItem {
    pub length: Expr,
    pub range: RangeExpr,
    pub sorted: bool,
    pub distinct: bool,
}

/// `string` or `grid`.
#[derive(Clone, Debug)]
pub struct TextItem {
    /// `None` for a string.
    pub rows: Option<Expr>,
    pub columns: Expr,
    pub alphabet: Vec<char>,
}

/// `graph` or `tree`.
#[derive(Clone, Debug)]
pub struct GraphItem {
    pub nodes: Expr,
    pub edges: Expr,
    pub connected: bool,
    pub weight: Option<RangeExpr>,
}

#[derive(Clone, Debug)]
pub struct RepeatItem {
    pub rounds: Expr,
    /// Indices into `Shape::sums`.
    pub sums: Vec<usize>,
    pub body: Vec<Item>,
}

/// `sum(term) <= limit`, over the rounds of a repeat.
#[derive(Clone, Debug)]
pub struct SumLimit {
    /// `sum(term)` as the user wrote it.
    pub text: String,
    pub term: Expr,
    pub limit: Expr,
    /// `term` is known once this variable has its value.
    pub last_variable: VariableId,
    /// The least that `term` can be.
    pub min_term: i64,
    /// How many repeats lie around its own.
    pub depth: usize,
}

impl Item {
    pub fn new(at: usize, name: Option<&str>, kind: ItemKind) -> Item {
        Item {
            at,
            name: name.map(String::from),
            kind,
            scope: Interval::ALL,
            ends_line: false,
        }
    }

    /// What messages call it.
    pub fn label(&self) -> String {
        if let Some(name) = &self.name {
            return format!("`{name}`");
        }
        let label = match &self.kind {
            ItemKind::Int(_) => "the integer",
            ItemKind::List(_) => "the list",
            ItemKind::Text(text) if text.rows.is_some() => "the grid",
            ItemKind::Text(_) | ItemKind::StringLength(_) => "the string",
            ItemKind::Graph(_) => "the graph",
            ItemKind::Repeat(_) => "the repeat",
        };
        label.into()
    }

    /// Whether it prints whole lines rather than part of one.
    pub fn prints_lines(&self) -> bool {
        match &self.kind {
            ItemKind::Int(_) | ItemKind::StringLength(_) | ItemKind::List(_) => false,
            ItemKind::Text(text) => text.rows.is_some(),
            ItemKind::Graph(_) | ItemKind::Repeat(_) => true,
        }
    }

    pub fn is_string_length(&self) -> bool {
        matches!(self.kind, ItemKind::StringLength(_))
    }
}
