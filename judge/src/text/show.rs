//! Turning untrusted bytes into short text that is safe to print.

use std::borrow::Cow;
use std::fmt::Write;

const LINE_WIDTH: usize = 120;

/// Whether `c` could steer a terminal, reorder a line or break XML.
fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` with every control code but newline and tab spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        let _ = match c {
            _ if !is_unsafe(c) => shown.write_char(c),
            '\r' => shown.write_str("\\r"),
            _ if c.is_ascii() => write!(shown, "\\x{:02x}", c as u32),
            _ => write!(shown, "{}", c.escape_unicode()),
        };
    }
    shown.into()
}

/// Like `printable`, with bytes that are not UTF-8 spelled out too.
pub fn lossy(bytes: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in bytes.utf8_chunks() {
        shown += &printable(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

fn clip(line: &str, width: usize) -> Cow<'_, str> {
    match line.char_indices().nth(width) {
        Some((end, _)) => format!("{}…", &line[..end]).into(),
        None => line.into(),
    }
}

/// A token for use in a sentence.
pub fn quoted(token: &[u8]) -> String {
    format!("`{}`", clip(&lossy(&token[..token.len().min(400)]), 48))
}

/// The first lines of a text of `total` bytes that starts with `head`, saying what is left out.
pub fn excerpt(head: &[u8], total: u64, lines: usize) -> String {
    let mut shown = String::new();
    let mut covered = 0;
    let mut clipped = false;
    for line in head.split_inclusive(|&byte| byte == b'\n').take(lines) {
        covered += line.len() as u64;
        let text = lossy(line.strip_suffix(b"\n").unwrap_or(line));
        clipped |= text.chars().count() > LINE_WIDTH;
        let _ = writeln!(shown, "{}", clip(&text, LINE_WIDTH));
    }
    if covered < total || clipped {
        let _ = writeln!(
            shown,
            "… the rest is left out ({} in all)",
            count(total, "byte")
        );
    }
    shown
}

/// The last lines of `tail`, saying whether there were more.
pub fn last_lines(tail: &[u8], lines: usize) -> String {
    let mut last: Vec<&[u8]> = tail
        .split_inclusive(|&byte| byte == b'\n')
        .rev()
        .take(lines + 1)
        .collect();
    let mut shown = String::new();
    if last.len() > lines {
        last.pop();
        shown += "… earlier lines are left out\n";
    }
    for line in last.iter().rev() {
        let _ = writeln!(
            shown,
            "{}",
            clip(&lossy(line.trim_ascii_end()), 2 * LINE_WIDTH)
        );
    }
    shown
}

/// `65536` as `65,536`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 case`, `2 cases`.
pub fn count(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number),
        if number == 1 { "" } else { "s" }
    )
}

/// `word`, quoted if a shell would read it otherwise.
pub fn shell_word(word: &str) -> String {
    if !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || "+,-./:=@_".contains(c))
    {
        return word.to_string();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
