//! Parses each kind of item, and refuses one that no input could satisfy.
//!
//! The function for a kind starts after its opening parenthesis and takes the closing one. Its
//! `at` is where the item starts, for errors about the item as a whole.

use super::{Binding, ParseResult, ShapeParser};
use crate::shape::ast::{GraphItem, Item, ItemKind, ListItem, TextItem};
use crate::shape::combinatorics::max_edges;
use crate::shape::error::ShapeError;
use crate::shape::expr::{Expr, Operator, RangeExpr, Variable, VariableId};
use crate::shape::lexer::{self, TokenKind};
use crate::text::suggestion;

const ITEM_WORDS: [&str; 8] = [
    "int",
    "ints",
    "permutation",
    "string",
    "grid",
    "tree",
    "graph",
    "repeat",
];

#[derive(Default)]
struct ItemOptions {
    sorted: bool,
    distinct: bool,
    connected: bool,
    weight: Option<RangeExpr>,
}

impl<'a> ShapeParser<'a> {
    /// Adds one item to `line`, or two for a string whose length is an `int`.
    pub(super) fn item(&mut self, line: &mut Vec<Item>) -> ParseResult<()> {
        let name = self.item_name()?;
        let at = self.tokens.at();
        let word = self.item_word()?;
        self.tokens.expect("(")?;
        let kind = match word {
            "int" => ItemKind::Int(self.int()?),
            "ints" => ItemKind::List(self.ints(at)?),
            "permutation" => ItemKind::List(self.permutation()?),
            "string" if self.tokens.is_at_call("int") => {
                let length = self.string_length(at)?;
                line.push(Item::new(at, name, ItemKind::StringLength(length)));
                ItemKind::Text(self.rest_of_text(None, Expr::Variable(length))?)
            }
            "string" => ItemKind::Text(self.string()?),
            "grid" => ItemKind::Text(self.grid()?),
            "tree" => ItemKind::Graph(self.tree(at)?),
            "graph" => ItemKind::Graph(self.graph(at)?),
            "repeat" => ItemKind::Repeat(self.repeat(at)?),
            _ => unreachable!("`{word}` is in ITEM_WORDS but has no parser"),
        };
        if let Some(name) = name {
            let variable = match kind {
                ItemKind::Int(id) => Some(id),
                _ => None,
            };
            self.bindings.push(Binding { name, variable });
        }
        line.push(Item::new(at, name, kind));
        Ok(())
    }

    /// The `NAME =` before an item, if there is one.
    fn item_name(&mut self) -> ParseResult<Option<&'a str>> {
        if self.tokens.peek_second() != TokenKind::Symbol("=") {
            return Ok(None);
        }
        let at = self.tokens.at();
        let name = self.tokens.expect_name("a name")?;
        if self.binding(name).is_some() {
            return Err(ShapeError::new(at, format!("the name `{name}` is taken")));
        }
        self.tokens.expect("=")?;
        Ok(Some(name))
    }

    fn item_word(&mut self) -> ParseResult<&'a str> {
        let at = self.tokens.at();
        let word = self.tokens.expect_name("an item such as `int(1, 100)`")?;
        if !ITEM_WORDS.contains(&word) {
            let hint = suggestion(word, ITEM_WORDS);
            return Err(ShapeError::new(at, format!("unknown item `{word}`{hint}")));
        }
        Ok(word)
    }

    fn int(&mut self) -> ParseResult<VariableId> {
        let range = self.range()?;
        self.tokens.expect(")")?;
        self.variables.push(Variable {
            bounds: range.bounds(&self.variables),
            range,
            depth: self.depth,
            is_used: false,
            is_size: false,
        });
        Ok(self.variables.len() - 1)
    }

    fn ints(&mut self, at: usize) -> ParseResult<ListItem> {
        let length = self.size()?;
        self.tokens.expect(",")?;
        let range = self.range()?;
        let options = self.options(&["sorted", "distinct"])?;

        let min_length = self.bounds(&length).low.max(0);
        let values = range.bounds(&self.variables);
        if options.distinct && min_length as u128 > values.len() {
            let message = format!("{values} does not hold {min_length} distinct values");
            return Err(ShapeError::new(at, message));
        }
        Ok(ListItem {
            length,
            range,
            sorted: options.sorted,
            distinct: options.distinct,
        })
    }

    fn permutation(&mut self) -> ParseResult<ListItem> {
        let length = self.size()?;
        self.tokens.expect(")")?;
        let range = RangeExpr {
            low: Expr::Number(1),
            high: length.clone(),
        };
        Ok(ListItem {
            length,
            range,
            sorted: false,
            distinct: true,
        })
    }

    /// The `int(LO, HI)` that a string may have for its length.
    fn string_length(&mut self, at: usize) -> ParseResult<VariableId> {
        self.tokens.expect_call("int", "`int(LO, HI)`")?;
        let id = self.int()?;
        let length = &mut self.variables[id];
        if length.bounds.low < 0 {
            let message = "the length of this string could be negative";
            return Err(ShapeError::new(at, message));
        }
        length.is_used = true;
        length.is_size = true;
        Ok(id)
    }

    fn string(&mut self) -> ParseResult<TextItem> {
        let length = self.size()?;
        self.rest_of_text(None, length)
    }

    fn grid(&mut self) -> ParseResult<TextItem> {
        let rows = self.size()?;
        self.tokens.expect(",")?;
        let columns = self.size()?;
        self.rest_of_text(Some(rows), columns)
    }

    /// The `, "ALPHABET")` that ends a string or a grid.
    fn rest_of_text(&mut self, rows: Option<Expr>, columns: Expr) -> ParseResult<TextItem> {
        self.tokens.expect(",")?;
        let at = self.tokens.at();
        let TokenKind::Quoted(written) = self.tokens.peek() else {
            return Err(self.tokens.expected("an alphabet in quotes"));
        };
        self.tokens.advance();
        let alphabet = lexer::parse_alphabet(written)
            .map_err(|error| ShapeError::new(at, error.to_string()))?;
        if rows.is_none() && alphabet.contains(&' ') {
            let message = "a string is one word; for a line with spaces, use a grid of one row";
            return Err(ShapeError::new(at, message));
        }
        self.tokens.expect(")")?;
        Ok(TextItem {
            rows,
            columns,
            alphabet,
        })
    }

    fn tree(&mut self, at: usize) -> ParseResult<GraphItem> {
        let nodes = self.size()?;
        let edges = Expr::binary(Operator::Subtract, nodes.clone(), Expr::Number(1));
        if self.bounds(&nodes).high < 1 || edges.checked_bounds(&self.variables).is_err() {
            return Err(ShapeError::new(at, "a tree needs at least one node"));
        }
        let options = self.options(&["weight"])?;
        Ok(GraphItem {
            nodes,
            edges,
            connected: true,
            weight: options.weight,
        })
    }

    fn graph(&mut self, at: usize) -> ParseResult<GraphItem> {
        let nodes = self.size()?;
        self.tokens.expect(",")?;
        let edges = self.size()?;
        let options = self.options(&["connected", "weight"])?;
        let graph = GraphItem {
            nodes,
            edges,
            connected: options.connected,
            weight: options.weight,
        };
        self.check_edge_count(&graph, at)?;
        Ok(graph)
    }

    fn check_edge_count(&self, graph: &GraphItem, at: usize) -> ParseResult<()> {
        let nodes = self.bounds(&graph.nodes);
        let edges = self.bounds(&graph.edges);
        if edges.low.max(0) as u128 > max_edges(nodes.high as usize) {
            let message = format!("{} nodes cannot have {} edges", nodes.high, edges.low);
            return Err(ShapeError::new(at, message));
        }
        if graph.connected && edges.high < nodes.low.saturating_sub(1) {
            let message = format!("{} edges cannot connect {} nodes", edges.high, nodes.low);
            return Err(ShapeError::new(at, message));
        }
        Ok(())
    }

    /// Reads options up to and including the closing parenthesis.
    fn options(&mut self, allowed: &[&str]) -> ParseResult<ItemOptions> {
        let mut options = ItemOptions::default();
        while self.tokens.accept(",") {
            let at = self.tokens.at();
            let option = self.tokens.expect_name("an option")?;
            if !allowed.contains(&option) {
                let hint = suggestion(option, allowed.iter().copied());
                let message = format!("unknown option `{option}`{hint}");
                return Err(ShapeError::new(at, message));
            }
            match option {
                "sorted" => options.sorted = true,
                "distinct" => options.distinct = true,
                "connected" => options.connected = true,
                "weight" => options.weight = Some(self.weight()?),
                _ => unreachable!("the option `{option}` is allowed but has no parser"),
            }
        }
        self.tokens.expect(")")?;
        Ok(options)
    }

    /// What follows the word `weight`.
    fn weight(&mut self) -> ParseResult<RangeExpr> {
        const USAGE: &str = "`weight = int(LO, HI)`";
        if !self.tokens.accept("=") {
            return Err(self.tokens.expected(USAGE));
        }
        self.tokens.expect_call("int", USAGE)?;
        let range = self.range()?;
        self.tokens.expect(")")?;
        Ok(range)
    }
}
