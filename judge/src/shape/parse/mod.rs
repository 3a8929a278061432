//! From the text of a shape to a `Shape` that is safe to walk, by recursive descent.
//!
//! ```text
//! lines = line, then more lines after a newline or `;`
//! line  = item, then more items after `,`
//! item  = [NAME `=`] WORD `(` arguments `)`, and `{` lines `}` after a repeat
//! ```

mod byte_limit;
mod cursor;
mod expression;
mod item;
mod repeat;

use super::ShapeError;
use super::ast::{Item, Shape, SumLimit};
use super::expr::{Variable, VariableId};
use super::lexer::{self, TokenKind};
use cursor::TokenCursor;

type ParseResult<T> = Result<T, ShapeError>;

/// Of repeats and of parentheses. It bounds every recursion over a shape.
const MAX_NESTING: usize = 16;

impl Shape {
    pub fn parse(text: &str) -> Result<Shape, ShapeError> {
        let mut parser = ShapeParser {
            text,
            tokens: TokenCursor::new(lexer::tokenize(text)?),
            variables: Vec::new(),
            sums: Vec::new(),
            bindings: Vec::new(),
            depth: 0,
        };
        let items = parser.lines(TokenKind::End)?;
        let shape = Shape {
            text: text.into(),
            items,
            variables: parser.variables,
            sums: parser.sums,
        };
        byte_limit::check(&shape)?;
        Ok(shape)
    }
}

struct ShapeParser<'a> {
    text: &'a str,
    tokens: TokenCursor<'a>,
    variables: Vec<Variable>,
    sums: Vec<SumLimit>,
    /// The names that are visible here.
    bindings: Vec<Binding<'a>>,
    /// How many repeats are open.
    depth: usize,
}

struct Binding<'a> {
    name: &'a str,
    /// `None` when the item is not an integer.
    variable: Option<VariableId>,
}

impl<'a> ShapeParser<'a> {
    /// Reads one or more lines, up to and including `closer`.
    fn lines(&mut self, closer: TokenKind<'_>) -> ParseResult<Vec<Item>> {
        let mut items = Vec::new();
        loop {
            while self.tokens.accept_token(TokenKind::Newline) {}
            if !items.is_empty() && self.tokens.accept_token(closer) {
                return Ok(items);
            }
            items.extend(self.line()?);
            match self.tokens.peek() {
                TokenKind::Newline => {}
                next if next == closer => {}
                TokenKind::End => return Err(self.tokens.expected("`}`")),
                _ => return Err(self.tokens.expected("`,` or a new line")),
            }
        }
    }

    fn line(&mut self) -> ParseResult<Vec<Item>> {
        let mut line = Vec::new();
        self.item(&mut line)?;
        while self.tokens.accept(",") {
            self.item(&mut line)?;
        }
        if line.len() > 1
            && let Some(item) = line.iter().find(|item| item.prints_lines())
        {
            let message = "this prints whole lines, so it needs a line of its own";
            return Err(ShapeError::new(item.at, message));
        }
        if let Some(last) = line.last_mut() {
            last.ends_line = true;
        }
        Ok(line)
    }

    fn binding(&self, name: &str) -> Option<&Binding<'a>> {
        self.bindings.iter().rfind(|binding| binding.name == name)
    }
}
