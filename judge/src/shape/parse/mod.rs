//! From the text of a shape to a `Shape` that is safe to walk.

mod expression;
mod item;

use super::lexer::{self, Token};
use super::{Item, Kind, Shape, ShapeError, error};

type Parsed<T> = Result<T, ShapeError>;

const MAX_NESTING: usize = 16;

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(usize, Token<'a>)>,
    next: usize,
    shape: Shape,
    /// The names in scope, each with its variable if it is an integer.
    names: Vec<(&'a str, Option<usize>)>,
    /// How many repeats are open.
    depth: usize,
}

impl Shape {
    pub fn parse(text: &str) -> Result<Shape, ShapeError> {
        let shape = Shape {
            text: text.into(),
            items: Vec::new(),
            variables: Vec::new(),
            sums: Vec::new(),
        };
        let tokens = lexer::tokens(text)?;
        let mut parser = Parser {
            text,
            tokens,
            next: 0,
            shape,
            names: Vec::new(),
            depth: 0,
        };
        parser.shape.items = parser.lines(Token::End)?;
        parser.shape.check_volume()?;
        Ok(parser.shape)
    }
}

impl<'a> Parser<'a> {
    fn peek_ahead(&self, distance: usize) -> Token<'a> {
        self.tokens
            .get(self.next + distance)
            .map_or(Token::End, |&(_, token)| token)
    }

    fn peek(&self) -> Token<'a> {
        self.peek_ahead(0)
    }

    fn at(&self) -> usize {
        self.tokens[self.next.min(self.tokens.len() - 1)].0
    }

    fn take(&mut self, token: Token<'_>) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    fn accept(&mut self, symbol: &str) -> bool {
        self.take(Token::Symbol(symbol))
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.accept(symbol) {
            Ok(())
        } else {
            self.expected(&format!("`{symbol}`"))
        }
    }

    fn expected<T>(&self, what: &str) -> Parsed<T> {
        let found = match self.peek() {
            Token::Name(text) | Token::Number(text) | Token::Symbol(text) => format!("`{text}`"),
            Token::Quoted(text) => format!("\"{text}\""),
            Token::Newline => "the end of the line".into(),
            Token::End => "the end of the shape".into(),
        };
        error(self.at(), format!("expected {what}, found {found}"))
    }

    fn name(&mut self, what: &str) -> Parsed<&'a str> {
        let Token::Name(name) = self.peek() else {
            return self.expected(what);
        };
        self.next += 1;
        Ok(name)
    }

    /// Reads lines of items up to and including `closer`.
    fn lines(&mut self, closer: Token<'_>) -> Parsed<Vec<Item>> {
        let mut items: Vec<Item> = Vec::new();
        loop {
            while self.take(Token::Newline) {}
            if !items.is_empty() && self.take(closer) {
                return Ok(items);
            }
            let first = items.len();
            self.item(&mut items)?;
            while self.accept(",") {
                self.item(&mut items)?;
            }
            let prints_lines = |item: &&Item| {
                matches!(
                    item.kind,
                    Kind::Text { rows: Some(_), .. } | Kind::Edges { .. } | Kind::Repeat { .. }
                )
            };
            if let Some(item) = items[first..]
                .iter()
                .find(prints_lines)
                .filter(|_| items.len() > first + 1)
            {
                return error(
                    item.at,
                    "this prints whole lines, so it needs a line of its own",
                );
            }
            if let Some(last) = items.last_mut() {
                last.ends_line = true;
            }
            if self.peek() != closer && self.peek() != Token::Newline {
                return self.expected(if self.peek() == Token::End {
                    "`}`"
                } else {
                    "`,` or a new line"
                });
            }
        }
    }
}
