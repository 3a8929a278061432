//! The parser's place in the tokens. `accept` takes a token if it is there; `expect` insists on it.

use crate::shape::error::ShapeError;
use crate::shape::lexer::{ShapeToken, TokenKind};

pub struct TokenCursor<'a> {
    /// The last is `End`.
    tokens: Vec<ShapeToken<'a>>,
    next: usize,
}

impl<'a> TokenCursor<'a> {
    pub fn new(tokens: Vec<ShapeToken<'a>>) -> TokenCursor<'a> {
        TokenCursor { tokens, next: 0 }
    }

    /// How many tokens have been taken.
    pub fn index(&self) -> usize {
        self.next
    }

    pub fn jump_to(&mut self, index: usize) {
        self.next = index;
    }

    fn token(&self, index: usize) -> ShapeToken<'a> {
        self.tokens[index.min(self.tokens.len() - 1)]
    }

    /// Where the next token starts in the text.
    pub fn at(&self) -> usize {
        self.token(self.next).at
    }

    pub fn peek(&self) -> TokenKind<'a> {
        self.token(self.next).kind
    }

    pub fn peek_second(&self) -> TokenKind<'a> {
        self.token(self.next + 1).kind
    }

    pub fn advance(&mut self) {
        self.next += 1;
    }

    pub fn accept_token(&mut self, kind: TokenKind<'_>) -> bool {
        let found = self.peek() == kind;
        if found {
            self.advance();
        }
        found
    }

    pub fn accept(&mut self, symbol: &str) -> bool {
        self.accept_token(TokenKind::Symbol(symbol))
    }

    /// Whether `name(` comes next.
    pub fn is_at_call(&self, name: &str) -> bool {
        self.peek() == TokenKind::Name(name) && self.peek_second() == TokenKind::Symbol("(")
    }

    pub fn expect(&mut self, symbol: &str) -> Result<(), ShapeError> {
        if self.accept(symbol) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{symbol}`")))
        }
    }

    /// Takes `name(`. `what` describes it in the error.
    pub fn expect_call(&mut self, name: &str, what: &str) -> Result<(), ShapeError> {
        if self.accept_token(TokenKind::Name(name)) && self.accept("(") {
            Ok(())
        } else {
            Err(self.expected(what))
        }
    }

    /// Takes any name. `what` describes it in the error.
    pub fn expect_name(&mut self, what: &str) -> Result<&'a str, ShapeError> {
        let TokenKind::Name(name) = self.peek() else {
            return Err(self.expected(what));
        };
        self.advance();
        Ok(name)
    }

    /// The error for a next token that is not `what`.
    pub fn expected(&self, what: &str) -> ShapeError {
        let found = match self.peek() {
            TokenKind::Name(text) | TokenKind::Number(text) | TokenKind::Symbol(text) => {
                format!("`{text}`")
            }
            TokenKind::Quoted(text) => format!("\"{text}\""),
            TokenKind::Newline => "the end of the line".into(),
            TokenKind::End => "the end of the shape".into(),
        };
        ShapeError::new(self.at(), format!("expected {what}, found {found}"))
    }
}
