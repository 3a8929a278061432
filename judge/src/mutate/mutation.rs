//! One mistake, in terms of the source's bytes.

use std::ops::Range;

use memchr::{memchr, memrchr};
use xxhash_rust::xxh3::xxh3_64;

use super::code::{BOM, Code};
use super::edit::{Edit, LexemeChange, MistakeKind};

const MOST_NUMBERS: usize = 6;
const LONGEST_LINE: usize = 120;
/// How much of a line that is cut stays before the change.
const LEAD: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutation {
    /// From 1.
    pub line: u64,
    pub what: String,
    pub(super) kind: MistakeKind,
    /// The byte at which it is reported.
    offset: usize,
    /// In order, and apart.
    splices: Vec<Splice>,
    numbers: Vec<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Splice {
    old: Range<usize>,
    new: String,
}

impl Mutation {
    /// Refuses an edit that would move lines.
    pub(super) fn new(code: &Code, edit: Edit) -> Option<Mutation> {
        let mut splices: Vec<Splice> = edit
            .changes
            .iter()
            .flat_map(|change| splices(code, change))
            .collect();
        splices.sort_by_key(|splice| (splice.old.start, splice.old.end));
        let overlap = splices
            .windows(2)
            .any(|pair| pair[0].old.end > pair[1].old.start);
        let moves_lines = splices
            .iter()
            .any(|splice| code.source[splice.old.clone()].contains(&b'\n'));
        if overlap || moves_lines {
            return None;
        }
        Some(Mutation {
            line: code.line(edit.at),
            numbers: numbers_nearby(code, &edit),
            offset: code.span(edit.at).start,
            kind: edit.kind,
            what: edit.what,
            splices,
        })
    }

    /// `source` is the one that it was made for.
    pub fn apply(&self, source: &[u8]) -> Vec<u8> {
        self.apply_within(source, 0..source.len())
    }

    /// The same for two mutations that give the same text; `None` if this one changes nothing.
    pub(super) fn fingerprint(&self, source: &[u8]) -> Option<(usize, u64)> {
        let changed = self.splices.first()?.old.start..self.splices.last()?.old.end;
        let lines = whole_lines(source, changed);
        let new = self.apply_within(source, lines.clone());
        (new != source[lines.clone()]).then(|| (lines.start, xxh3_64(&new)))
    }

    /// The changed line before and after, trimmed. A very long one is cut around the change.
    pub fn lines(&self, source: &[u8]) -> (String, String) {
        let line = whole_lines(source, self.offset..self.offset);
        let before = trimmed(&source[line.clone()]);
        let after = trimmed(&self.apply_within(source, line));
        let same = before
            .iter()
            .zip(&after)
            .take_while(|(old, new)| old == new);
        let is_long = before.len().max(after.len()) > LONGEST_LINE;
        let from = if is_long {
            same.count().saturating_sub(LEAD)
        } else {
            0
        };
        (cut(&before, from), cut(&after, from))
    }

    /// The integers in the change and on its line, old and new. An input that shows it often holds one.
    pub fn numbers_nearby(&self) -> &[i64] {
        &self.numbers
    }

    fn apply_within(&self, source: &[u8], part: Range<usize>) -> Vec<u8> {
        let mut text = Vec::with_capacity(part.len());
        let mut copied = part.start;
        for splice in &self.splices {
            if part.start <= splice.old.start && splice.old.end <= part.end {
                text.extend(&source[copied..splice.old.start]);
                text.extend(splice.new.as_bytes());
                copied = splice.old.end;
            }
        }
        text.extend(&source[copied..part.end]);
        text
    }
}

fn whole_lines(source: &[u8], part: Range<usize>) -> Range<usize> {
    let start = memrchr(b'\n', &source[..part.start]).map_or(0, |end| end + 1);
    let end = memchr(b'\n', &source[part.end..]).map_or(source.len(), |rest| part.end + rest);
    start..end
}

fn splices(code: &Code, change: &LexemeChange) -> Vec<Splice> {
    let insert = |at: usize, new: &String| {
        vec![Splice {
            old: at..at,
            new: new.clone(),
        }]
    };
    match change {
        LexemeChange::Prefix(at, new) => insert(code.span(*at).start, new),
        LexemeChange::Suffix(at, new) => insert(code.span(*at).end, new),
        LexemeChange::Replace(old, new) => replacing(code, old.clone(), new),
    }
}

/// Keeps the comments and line ends between the lexemes.
fn replacing(code: &Code, lexemes: Range<usize>, new: &str) -> Vec<Splice> {
    let is_blank = |gap: Range<usize>| code.source[gap].iter().all(|byte| b" \t".contains(byte));
    let mut splices: Vec<Splice> = Vec::new();
    for old in lexemes.clone().map(|at| code.span(at)) {
        match splices.last_mut() {
            Some(last) if is_blank(last.old.end..old.start) => last.old.end = old.end,
            Some(_) => splices.push(Splice {
                old,
                new: String::new(),
            }),
            None => splices.push(Splice {
                old,
                new: new.into(),
            }),
        }
    }
    if let ([only], "") = (&mut splices[..], new) {
        only.old = with_spare_space(code.source, only.old.clone());
    }
    splices
}

/// So that `a[n - 1]` becomes `a[n]`, and `if a and b` becomes `if b`.
fn with_spare_space(source: &[u8], old: Range<usize>) -> Range<usize> {
    match (&source[..old.start], &source[old.end..]) {
        (
            [.., before, b' '],
            [b' ' | b')' | b']' | b';' | b',' | b':' | b'\r' | b'\n', ..] | [],
        ) if !b" \t\n;{".contains(before) => old.start - 1..old.end,
        ([.., b'(' | b'['], [b' ', ..]) => old.start..old.end + 1,
        _ => old,
    }
}

fn numbers_nearby(code: &Code, edit: &Edit) -> Vec<i64> {
    let mut neighbours: Vec<usize> = code.same_line(edit.at).collect();
    neighbours.sort_by_key(|at| at.abs_diff(edit.at));
    let on_line = neighbours.into_iter().filter_map(|at| {
        let value = code.value(at..at + 1)?;
        Some(if code.is_negated(at) {
            value.saturating_neg()
        } else {
            value
        })
    });
    let all = edit.numbers.iter().copied().chain(on_line);
    let mut numbers = Vec::new();
    for number in all.filter_map(|number| i64::try_from(number).ok()) {
        if numbers.len() == MOST_NUMBERS {
            break;
        }
        if !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    numbers
}

fn trimmed(line: &[u8]) -> Vec<char> {
    let line = line.strip_prefix(BOM).unwrap_or(line);
    String::from_utf8_lossy(line).trim().chars().collect()
}

fn cut(line: &[char], from: usize) -> String {
    let opening = if from > 0 { "..." } else { "" };
    let closing = if line.len() > from + LONGEST_LINE {
        "..."
    } else {
        ""
    };
    let kept: String = line.iter().skip(from).take(LONGEST_LINE).collect();
    format!("{opening}{kept}{closing}")
}
