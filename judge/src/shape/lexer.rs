//! The words of a shape.

use super::{ShapeError, error};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Number(&'a str),
    /// The text between quotes.
    Quoted(&'a str),
    Symbol(&'a str),
    Newline,
    End,
}

/// Each token with its offset. A line ends at `;`, or at a newline outside parentheses.
pub fn tokens(text: &str) -> Result<Vec<(usize, Token<'_>)>, ShapeError> {
    let mut tokens: Vec<(usize, Token<'_>)> = Vec::new();
    let mut open_parentheses = 0;
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let run = |part: fn(char) -> bool| &rest[..rest.find(|c| !part(c)).unwrap_or(rest.len())];
        let (length, token) = match first {
            '\n' if open_parentheses == 0 => (1, Some(Token::Newline)),
            ';' => (1, Some(Token::Newline)),
            '^' => return error(at, "there are no powers; write 10^9 as 1e9"),
            '#' => (run(|c| c != '\n').len(), None),
            _ if first.is_whitespace() => (first.len_utf8(), None),
            '0'..='9' => {
                let word = run(|c| c.is_ascii_alphanumeric() || c == '_' || c == '.');
                (word.len(), Some(Token::Number(word)))
            }
            _ if first.is_alphabetic() || first == '_' => {
                let word = run(|c| c.is_alphanumeric() || c == '_');
                (word.len(), Some(Token::Name(word)))
            }
            '"' | '\'' => match rest[1..].split_once(first) {
                Some((inner, _)) if !inner.contains('\n') => {
                    (inner.len() + 2, Some(Token::Quoted(inner)))
                }
                _ => return error(at, "this quote is never closed"),
            },
            '<' if rest.starts_with("<=") => (2, Some(Token::Symbol("<="))),
            '(' | ')' | '{' | '}' | ',' | '=' | '+' | '-' | '*' | '/' => {
                open_parentheses += i32::from(first == '(') - i32::from(first == ')');
                (1, Some(Token::Symbol(&rest[..1])))
            }
            _ => return error(at, format!("`{first}` has no meaning in a shape")),
        };
        tokens.extend(token.map(|token| (at, token)));
        at += length;
    }
    tokens.push((text.trim_end().len(), Token::End));
    Ok(tokens)
}

/// The exact value of `12`, `1_000`, `2e5` or `1.5e9`, if it is a whole number.
pub fn number(word: &str) -> Option<i128> {
    let word = word.replace('_', "");
    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((&word, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let zeros = exponent
        .parse::<u32>()
        .ok()?
        .checked_sub(fraction.len() as u32)?;
    format!("{whole}{fraction}")
        .parse::<i128>()
        .ok()?
        .checked_mul(10_i128.checked_pow(zeros)?)
}

/// The letters of an alphabet such as `a-z0-9`, in the order given.
pub fn alphabet(text: &str) -> Result<Vec<char>, String> {
    const MAX_LETTERS: usize = 1024;
    let mut letters: Vec<char> = Vec::new();
    let written: Vec<char> = text.chars().collect();
    let mut rest = &written[..];
    while let [first, tail @ ..] = rest {
        let (last, tail) = match tail {
            ['-', last, tail @ ..] => (last, tail),
            _ => (first, tail),
        };
        if first > last {
            return Err(format!(
                "`{first}-{last}` is an empty range; put a plain `-` first or last"
            ));
        }
        for letter in *first..=*last {
            if letter.is_control() || letters.len() == MAX_LETTERS {
                return Err(format!(
                    "an alphabet holds up to {MAX_LETTERS} printable characters"
                ));
            }
            if !letters.contains(&letter) {
                letters.push(letter);
            }
        }
        rest = tail;
    }
    if letters.is_empty() {
        Err("the alphabet is empty".into())
    } else {
        Ok(letters)
    }
}
