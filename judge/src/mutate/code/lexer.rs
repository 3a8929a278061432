//! Splits any bytes into the lexemes of one of the four syntaxes. Comments are left out.

use std::ops::Range;

use crate::mutate::syntax::Syntax;

pub const BOM: &[u8] = b"\xEF\xBB\xBF";
/// The text of the lexeme that ends a preprocessor line, or a logical line of Python.
pub const LINE_END: &str = "\n";

const SYMBOLS: &str = "<<= >>= <=> ... << >> <= >= == != && || ++ -- += -= *= /= %= &= |= ^= ->";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LexemeKind {
    Word,
    Number,
    /// A string or a character.
    Quoted,
    Symbol,
}

pub struct Lexeme<'a> {
    pub kind: LexemeKind,
    /// Empty unless it is UTF-8.
    pub text: &'a str,
    pub span: Range<usize>,
    pub line: u64,
}

pub fn lexemes(source: &[u8], syntax: Syntax) -> Vec<Lexeme<'_>> {
    let mut lexemes: Vec<Lexeme<'_>> = Vec::new();
    let mut at = if source.starts_with(BOM) {
        BOM.len()
    } else {
        0
    };
    let (mut line, mut depth, mut in_directive) = (1, 0_usize, false);
    loop {
        let rest = &source[at..];
        if matches!(rest, [] | [b'\n', ..]) {
            let has_code = lexemes.last().is_some_and(|last| last.text != LINE_END);
            if in_directive || (syntax == Syntax::Python && depth == 0 && has_code) {
                lexemes.push(Lexeme {
                    kind: LexemeKind::Symbol,
                    text: LINE_END,
                    span: at..at,
                    line,
                });
            }
            in_directive = false;
        }
        if rest.is_empty() {
            return lexemes;
        }
        let length = gap_length(rest, syntax).unwrap_or_else(|| {
            let (kind, length) = next_lexeme(rest, syntax);
            let text = str::from_utf8(&rest[..length]).unwrap_or("");
            match text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                "#" => in_directive = syntax == Syntax::C,
                _ => {}
            }
            lexemes.push(Lexeme {
                kind,
                text,
                span: at..at + length,
                line,
            });
            length
        });
        line += rest[..length].iter().filter(|&&byte| byte == b'\n').count() as u64;
        at += length;
    }
}

/// Of a space, a comment or a backslash that joins lines.
fn gap_length(text: &[u8], syntax: Syntax) -> Option<usize> {
    match (text, syntax) {
        ([b'\\', b'\n', ..], _) => Some(2),
        ([b'\\', b'\r', b'\n', ..], _) => Some(3),
        ([first, ..], _) if first.is_ascii_whitespace() => Some(1),
        ([b'#', ..], Syntax::Python) => Some(line_comment_length(text, syntax)),
        (_, Syntax::Python) => None,
        ([b'/', b'/', ..], _) => Some(line_comment_length(text, syntax)),
        ([b'/', b'*', ..], _) => Some(block_comment_length(text, syntax)),
        _ => None,
    }
}

fn line_comment_length(text: &[u8], syntax: Syntax) -> usize {
    let is_joined =
        |at: usize| syntax == Syntax::C && matches!(text[..at], [.., b'\\'] | [.., b'\\', b'\r']);
    let end = (0..text.len()).find(|&at| text[at] == b'\n' && !is_joined(at));
    end.unwrap_or(text.len())
}

fn block_comment_length(text: &[u8], syntax: Syntax) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        let change = match text[at..] {
            [b'/', b'*', ..] if syntax == Syntax::Rust => 1,
            [b'*', b'/', ..] => -1,
            _ => 0,
        };
        depth += change;
        at += if change == 0 { 1 } else { 2 };
    }
    at
}

fn next_lexeme(text: &[u8], syntax: Syntax) -> (LexemeKind, usize) {
    match text {
        [b'\'', rest @ ..] if syntax == Syntax::Rust && is_lifetime(rest) => {
            (LexemeKind::Symbol, 1 + word_length(rest))
        }
        [b'"' | b'\'', ..] => (LexemeKind::Quoted, quoted_length(text, syntax)),
        [b'0'..=b'9', ..] => (LexemeKind::Number, number_length(text, syntax)),
        [b'.', b'0'..=b'9', ..] if syntax != Syntax::Rust => {
            (LexemeKind::Number, number_length(text, syntax))
        }
        _ if word_length(text) > 0 => match prefixed_string_length(text, syntax) {
            Some(length) => (LexemeKind::Quoted, length),
            None => (LexemeKind::Word, word_length(text)),
        },
        _ => (LexemeKind::Symbol, symbol_length(text, syntax)),
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_in_word(byte)).count()
}

fn is_lifetime(after_quote: &[u8]) -> bool {
    let length = word_length(after_quote);
    length > 0 && after_quote.get(length) != Some(&b'\'')
}

fn symbol_length(text: &[u8], syntax: Syntax) -> usize {
    let own = match syntax {
        Syntax::C => "::",
        Syntax::Rust => "..= .. :: =>",
        Syntax::Python => "**= //= ** // :=",
        Syntax::Java => ">>>= >>> ::",
    };
    let mut symbols = own.split(' ').chain(SYMBOLS.split(' '));
    symbols
        .find(|symbol| text.starts_with(symbol.as_bytes()))
        .map_or(1, str::len)
}

fn number_length(text: &[u8], syntax: Syntax) -> usize {
    let is_hex = matches!(text, [b'0', b'x' | b'X', ..]);
    let continues = |at: usize| match (text[at - 1], text[at], text.get(at + 1)) {
        // In Rust, `0..n` is a range and `1.max(n)` a call.
        (_, b'.', Some(&next)) if syntax == Syntax::Rust => {
            next.is_ascii_digit() || !(next == b'.' || is_in_word(next))
        }
        (_, b'.', _) => true,
        (b'e' | b'E', b'+' | b'-', _) => !is_hex && !text[..at].ends_with(b"size"),
        (_, b'\'', Some(next)) => syntax == Syntax::C && next.is_ascii_hexdigit(),
        (_, byte, _) => is_in_word(byte),
    };
    (1..text.len())
        .find(|&at| !continues(at))
        .unwrap_or(text.len())
}

fn closing_quote(text: &[u8], syntax: Syntax) -> &[u8] {
    let has_blocks = matches!(syntax, Syntax::Python | Syntax::Java);
    let is_block = has_blocks && text.starts_with(&[text[0]; 3]);
    &text[..if is_block { 3 } else { 1 }]
}

fn quoted_length(text: &[u8], syntax: Syntax) -> usize {
    let close = closing_quote(text, syntax);
    let is_one_line = close.len() == 1 && syntax != Syntax::Rust;
    let mut at = close.len();
    while at < text.len() {
        match text[at..] {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] if is_one_line => return at,
            _ if text[at..].starts_with(close) => return at + close.len(),
            _ => at += 1,
        }
    }
    text.len()
}

/// Since Python 3.12, the fields of an f-string may hold its own kind of quote.
fn format_string_length(text: &[u8]) -> usize {
    let plain = quoted_length(text, Syntax::Python);
    if closing_quote(text, Syntax::Python).len() > 1 {
        return plain;
    }
    let (mut at, mut depth) = (1, 0);
    while at < text.len() {
        match text[at..] {
            [b'\n', ..] => break,
            [b'{', b'{', ..] if depth == 0 => at += 1,
            [b'\\', ..] => at += 1,
            [b'{', ..] => depth += 1,
            [b'}', ..] if depth > 0 => depth -= 1,
            [b'"' | b'\'', ..] if depth > 0 => at += quoted_length(&text[at..], Syntax::Python) - 1,
            [quote, ..] if quote == text[0] => return at + 1,
            _ => {}
        }
        at += 1;
    }
    plain
}

fn prefixed_string_length(text: &[u8], syntax: Syntax) -> Option<usize> {
    let (prefix, rest) = text.split_at(word_length(text));
    let length = match (syntax, prefix, rest) {
        (Syntax::C, b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', ..]) => {
            let open = rest.iter().position(|&byte| byte == b'(')?;
            length_through(rest, open, &[b")", &rest[1..open], b"\""].concat())
        }
        (Syntax::Rust, b"r" | b"br" | b"cr", _) => {
            let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
            rest.get(hashes).filter(|&&byte| byte == b'"')?;
            length_through(rest, hashes + 1, &[b"\"", &rest[..hashes]].concat())
        }
        (Syntax::Python, b"f" | b"F" | b"rf" | b"fr", [b'"' | b'\'', ..]) => {
            format_string_length(rest)
        }
        (
            _,
            b"b" | b"r" | b"u" | b"c" | b"rb" | b"br" | b"L" | b"U" | b"u8",
            [b'"' | b'\'', ..],
        ) => quoted_length(rest, syntax),
        _ => return None,
    };
    Some(prefix.len() + length)
}

fn length_through(text: &[u8], from: usize, close: &[u8]) -> usize {
    let found = (from..text.len()).find(|&at| text[at..].starts_with(close));
    found.map_or(text.len(), |at| at + close.len())
}
