//! Bytes as people save them and programs print them: decoding, scanning and showing.

mod data;
mod decode;
mod scanner;
mod show;

pub use data::{Data, FinalNewline, Location, source_text};
pub use decode::{append_in_own_encoding, read_text};
pub use scanner::{Scanner, is_blank, is_space};
pub use show::{count, excerpt, grouped, last_lines, lossy, printable, quoted, shell_word};

use std::cmp::Ordering;

/// Orders names as people do, with `2` before `10`.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    fn split_number(text: &[u8]) -> (&[u8], &[u8]) {
        let zeros = text.iter().take_while(|&&byte| byte == b'0').count();
        let digits = text[zeros..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        text[zeros..].split_at(digits)
    }
    let (mut a, mut b) = (left.as_bytes(), right.as_bytes());
    while let (Some(x), Some(y)) = (a.first(), b.first()) {
        let order = if x.is_ascii_digit() && y.is_ascii_digit() {
            let (m, n);
            ((m, a), (n, b)) = (split_number(a), split_number(b));
            (m.len(), m).cmp(&(n.len(), n))
        } else {
            (a, b) = (&a[1..], &b[1..]);
            x.cmp(y)
        };
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len()).then_with(|| left.cmp(right))
}

/// A clause that offers the nearest spelling of `word`, or lists the choices if none is near.
pub fn suggestion<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    let scored = choices
        .iter()
        .map(|choice| (strsim::jaro_winkler(word, choice), choice));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, nearest)) if score > 0.75 => format!("; did you mean `{nearest}`?"),
        Some(_) if choices.len() <= 16 => format!("; choose from {}", choices.join(", ")),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_in_names_sort_by_value() {
        let mut names = ["b", "a10", "a2x", "a2", "a02", "10", "9", "0"];
        names.sort_by(|a, b| super::natural_order(a, b));
        assert_eq!(names, ["0", "9", "10", "a02", "a2", "a2x", "a10", "b"]);
    }
}
