//! Parsing each kind of item, with its options.

use super::{MAX_NESTING, Parsed, Parser};
use crate::shape::expr::{Expr, Operator, Range, Span};
use crate::shape::graph::most_edges;
use crate::shape::lexer::{self, Token};
use crate::shape::{Item, Kind, Sum, Variable, error};
use crate::text::suggestion;

const KINDS: [&str; 8] = [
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
struct Options {
    sorted: bool,
    distinct: bool,
    connected: bool,
    weight: Option<Range>,
}

impl Parser<'_> {
    /// Adds one item to `items`, after the hidden length that a string may have.
    pub(super) fn item(&mut self, items: &mut Vec<Item>) -> Parsed<()> {
        let mut name = None;
        if self.peek_ahead(1) == Token::Symbol("=") {
            let (at, new) = (self.at(), self.name("a name")?);
            if self.names.iter().any(|(known, _)| *known == new) {
                return error(at, format!("the name `{new}` is taken"));
            }
            name = Some(new);
            self.next += 1;
        }
        let at = self.at();
        let word = self.name("an item such as `int(1, 100)`")?;
        if !KINDS.contains(&word) {
            return error(
                at,
                format!("unknown item `{word}`{}", suggestion(word, KINDS)),
            );
        }
        self.expect("(")?;
        let item = |kind: Kind| Item {
            at,
            name: name.map(String::from),
            kind,
            scope: Span::ALL,
            ends_line: false,
        };
        let kind = match word {
            "int" => Kind::Int {
                variable: self.new_variable()?,
                printed: true,
            },
            "ints" => self.list(at)?,
            "permutation" => {
                let (length, _) = self.amount()?;
                let range = Range {
                    low: Expr::Number(1),
                    high: length.clone(),
                };
                self.expect(")")?;
                Kind::List {
                    length,
                    range,
                    sorted: false,
                    distinct: true,
                }
            }
            "string"
                if (self.peek(), self.peek_ahead(1))
                    == (Token::Name("int"), Token::Symbol("(")) =>
            {
                self.next += 2;
                let variable = self.new_variable()?;
                let length = &mut self.shape.variables[variable];
                (length.is_used, length.is_size) = (true, true);
                if length.bounds.low < 0 {
                    return error(at, "the length of this string could be negative");
                }
                items.push(item(Kind::Int {
                    variable,
                    printed: false,
                }));
                self.text(None, Expr::Variable(variable))?
            }
            "string" => self
                .amount()
                .and_then(|(length, _)| self.text(None, length))?,
            "grid" => {
                let (rows, _) = self.amount()?;
                self.expect(",")?;
                self.amount()
                    .and_then(|(columns, _)| self.text(Some(rows), columns))?
            }
            "repeat" => self.repeat(at)?,
            _ => self.edges(word == "tree", at)?,
        };
        let variable = if let Kind::Int { variable, .. } = kind {
            Some(variable)
        } else {
            None
        };
        self.names.extend(name.map(|name| (name, variable)));
        items.push(item(kind));
        Ok(())
    }

    fn new_variable(&mut self) -> Parsed<usize> {
        let (range, bounds) = self.range()?;
        self.expect(")")?;
        let depth = self.depth;
        self.shape.variables.push(Variable {
            range,
            bounds,
            depth,
            is_used: false,
            is_size: false,
        });
        Ok(self.shape.variables.len() - 1)
    }

    fn list(&mut self, at: usize) -> Parsed<Kind> {
        let (length, lengths) = self.amount()?;
        self.expect(",")?;
        let (range, bounds) = self.range()?;
        let Options {
            sorted, distinct, ..
        } = self.options(&["sorted", "distinct"])?;
        if distinct && lengths.low.max(0) as u128 > bounds.width() {
            return error(
                at,
                format!("{bounds} does not hold {} distinct values", lengths.low),
            );
        }
        Ok(Kind::List {
            length,
            range,
            sorted,
            distinct,
        })
    }

    fn text(&mut self, rows: Option<Expr>, columns: Expr) -> Parsed<Kind> {
        self.expect(",")?;
        let Token::Quoted(written) = self.peek() else {
            return self.expected("an alphabet in quotes");
        };
        let alphabet = lexer::alphabet(written).or_else(|cause| error(self.at(), cause))?;
        if rows.is_none() && alphabet.contains(&' ') {
            return error(
                self.at(),
                "a string is one word; for a line with spaces, use a grid of one row",
            );
        }
        self.next += 1;
        self.expect(")")?;
        Ok(Kind::Text {
            rows,
            columns,
            alphabet,
        })
    }

    fn edges(&mut self, is_tree: bool, at: usize) -> Parsed<Kind> {
        let (nodes, node_counts) = self.amount()?;
        if is_tree {
            if node_counts.high < 1 || node_counts.low == i64::MIN {
                return error(at, "a tree needs at least one node");
            }
            let edges = Expr::binary(Operator::Subtract, nodes.clone(), Expr::Number(1));
            return Ok(Kind::Edges {
                nodes,
                edges,
                connected: true,
                weight: self.options(&["weight"])?.weight,
            });
        }
        self.expect(",")?;
        let (edges, edge_counts) = self.amount()?;
        let Options {
            connected, weight, ..
        } = self.options(&["connected", "weight"])?;
        if edge_counts.low.max(0) as u128 > most_edges(node_counts.high as usize) {
            return error(
                at,
                format!(
                    "{} nodes cannot have {} edges",
                    node_counts.high, edge_counts.low
                ),
            );
        }
        if connected && edge_counts.high < node_counts.low.saturating_sub(1) {
            return error(
                at,
                format!(
                    "{} edges cannot connect {} nodes",
                    edge_counts.high, node_counts.low
                ),
            );
        }
        Ok(Kind::Edges {
            nodes,
            edges,
            connected,
            weight,
        })
    }

    /// Reads options up to and including the closing parenthesis.
    fn options(&mut self, allowed: &[&str]) -> Parsed<Options> {
        let mut options = Options::default();
        while self.accept(",") {
            let (at, option) = (self.at(), self.name("an option")?);
            match option {
                _ if !allowed.contains(&option) => {
                    let hint = suggestion(option, allowed.iter().copied());
                    return error(at, format!("unknown option `{option}`{hint}"));
                }
                "sorted" => options.sorted = true,
                "distinct" => options.distinct = true,
                "connected" => options.connected = true,
                _ => {
                    if !(self.accept("=") && self.take(Token::Name("int")) && self.accept("(")) {
                        return self.expected("`weight = int(LO, HI)`");
                    }
                    options.weight = Some(self.range()?.0);
                    self.expect(")")?;
                }
            }
        }
        self.expect(")").map(|()| options)
    }

    fn repeat(&mut self, at: usize) -> Parsed<Kind> {
        if self.depth == MAX_NESTING {
            return error(
                at,
                format!("repeats are nested more than {MAX_NESTING} deep"),
            );
        }
        let (count, _) = self.amount()?;
        // The sums name what the body declares, so they are read after it.
        let options = self.next;
        while !matches!(
            self.peek(),
            Token::Symbol("{") | Token::Newline | Token::End
        ) {
            self.next += 1;
        }
        self.expect("{")?;
        let (outer_names, first_inner) = (self.names.len(), self.shape.variables.len());
        self.depth += 1;
        let body = self.lines(Token::Symbol("}"))?;
        self.depth -= 1;
        let end = std::mem::replace(&mut self.next, options);
        let mut sums: Vec<usize> = Vec::new();
        while self.accept(",") {
            let sum = self.sum(first_inner)?;
            sums.push(self.shape.sums.len());
            self.shape.sums.push(sum);
        }
        self.expect(")")?;
        self.expect("{")?;
        self.names.truncate(outer_names);
        self.next = end;
        Ok(Kind::Repeat { count, sums, body })
    }

    fn sum(&mut self, first_inner: usize) -> Parsed<Sum> {
        let at = self.at();
        if !(self.take(Token::Name("sum")) && self.accept("(")) {
            return self.expected("`sum(NAME) <= LIMIT`");
        }
        let (term, bounds) = self.expression()?;
        let text = self.text[at..self.at()].to_string() + ")";
        self.expect(")")?;
        self.expect("<=")?;
        let (limit, _) = self.expression()?;
        let after = term
            .variables()
            .into_iter()
            .max()
            .filter(|&last| last >= first_inner);
        match after.filter(|_| limit.variables().iter().all(|&used| used < first_inner)) {
            Some(after) => Ok(Sum {
                text,
                term,
                limit,
                after,
                floor: bounds.low,
                depth: self.depth,
            }),
            None => error(
                at,
                "a sum adds up a name from inside its repeat, to a limit from outside",
            ),
        }
    }
}
