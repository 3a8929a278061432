//! A source as lexemes, with as much structure as it takes to change it so that it still builds.
//!
//! A place is the index of a lexeme. One past either end is allowed, and has no text.

mod expressions;
mod ignored;
mod lexer;
mod statements;
mod types;
mod values;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

pub use expressions::{ASSIGNMENTS, Precedence};
use lexer::Lexeme;
pub use lexer::{BOM, LINE_END, LexemeKind};
pub use statements::IfStatement;

use super::syntax::Syntax;

const LONGEST_QUOTE: usize = 40;

pub struct Code<'a> {
    pub source: &'a [u8],
    pub syntax: Syntax,
    lexemes: Vec<Lexeme<'a>>,
    /// For a bracket, the other one of its pair; otherwise the place itself.
    partners: Vec<usize>,
    /// The opening bracket around each place.
    parents: Vec<Option<usize>>,
    uses: HashMap<&'a str, Vec<usize>>,
    type_names: HashSet<&'a str>,
    /// In the angle brackets of a type, or between the bars of a closure.
    in_type: Vec<bool>,
    ignored: Vec<bool>,
    constants: HashMap<&'a str, i128>,
}

impl<'a> Code<'a> {
    pub fn read(source: &'a [u8], syntax: Syntax) -> Code<'a> {
        let lexemes = lexer::lexemes(source, syntax);
        let count = lexemes.len();
        let mut code = Code {
            source,
            syntax,
            lexemes,
            partners: (0..count).collect(),
            parents: vec![None; count],
            uses: HashMap::new(),
            type_names: HashSet::new(),
            in_type: vec![false; count],
            ignored: vec![false; count],
            constants: HashMap::new(),
        };
        for (at, lexeme) in code.lexemes.iter().enumerate() {
            code.uses.entry(lexeme.text).or_default().push(at);
        }
        code.pair_brackets();
        code.find_types();
        code.find_constants();
        for part in ignored::parts(&code) {
            code.ignored[part.start..part.end.min(count)].fill(true);
        }
        code
    }

    fn pair_brackets(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        // A macro's brackets need not balance, so each directive starts afresh.
        let mut around_directive = None;
        for at in self.places() {
            self.parents[at] = open.last().copied();
            let opening = match self.text(at) {
                "(" | "[" | "{" => {
                    open.push(at);
                    continue;
                }
                "#" if self.syntax == Syntax::C && around_directive.is_none() => {
                    around_directive = Some(std::mem::take(&mut open));
                    continue;
                }
                LINE_END => {
                    open = around_directive.take().unwrap_or(open);
                    continue;
                }
                ")" => "(",
                "]" => "[",
                "}" => "{",
                _ => continue,
            };
            if let Some(start) = open.pop_if(|start| self.text(*start) == opening) {
                self.partners.swap(start, at);
                self.parents[at] = self.parents[start];
            }
        }
    }

    pub fn places(&self) -> Range<usize> {
        0..self.lexemes.len()
    }

    pub fn text(&self, at: usize) -> &'a str {
        self.lexemes.get(at).map_or("", |lexeme| lexeme.text)
    }

    /// Whether its text is one of `choices`, which spaces separate.
    pub fn is(&self, at: usize, choices: &str) -> bool {
        let text = self.text(at);
        !text.is_empty()
            && choices.contains(text)
            && choices.split(' ').any(|choice| choice == text)
    }

    pub fn follows(&self, at: usize, choices: &str) -> bool {
        self.is(at.wrapping_sub(1), choices)
    }

    pub fn contains(&self, mut part: Range<usize>, choices: &str) -> bool {
        part.any(|at| self.is(at, choices))
    }

    pub fn has_kind(&self, at: usize, kind: LexemeKind) -> bool {
        self.lexemes
            .get(at)
            .is_some_and(|lexeme| lexeme.kind == kind)
    }

    pub fn span(&self, at: usize) -> Range<usize> {
        let end = self.source.len();
        self.lexemes
            .get(at)
            .map_or(end..end, |lexeme| lexeme.span.clone())
    }

    pub fn line(&self, at: usize) -> u64 {
        self.lexemes.get(at).map_or(0, |lexeme| lexeme.line)
    }

    pub fn same_line(&self, at: usize) -> Range<usize> {
        let start_of = |line| self.lexemes.partition_point(|lexeme| lexeme.line < line);
        start_of(self.line(at))..start_of(self.line(at) + 1)
    }

    pub fn partner(&self, at: usize) -> usize {
        self.partners.get(at).copied().unwrap_or(at)
    }

    pub fn parent(&self, at: usize) -> Option<usize> {
        *self.parents.get(at)?
    }

    /// The opening brackets around it, from the innermost.
    pub fn brackets_around(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(at), |&open| self.parent(open))
    }

    /// Whether the brackets around it come after one of `names`.
    pub fn is_argument_of(&self, at: usize, names: &str) -> bool {
        self.parent(at)
            .is_some_and(|open| self.follows(open, names))
    }

    pub fn is_ignored(&self, at: usize) -> bool {
        self.ignored.get(at).copied().unwrap_or(true)
    }

    pub fn is_in_type(&self, at: usize) -> bool {
        self.in_type.get(at) == Some(&true)
    }

    /// Every place with this text.
    pub fn uses(&self, text: &str) -> impl Iterator<Item = usize> {
        self.uses.get(text).into_iter().flatten().copied()
    }

    /// The place after it, or after the brackets that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.partner(open).max(open + 1)
    }

    /// The places of `part` that are outside its brackets, and its opening brackets.
    pub fn outermost(&self, part: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(part.start), |&at| Some(self.after(at)))
            .take_while(move |&at| at < part.end)
    }

    /// The first of `choices` from `start`, or else the end of the brackets around it.
    pub fn next_of(&self, start: usize, choices: &str) -> usize {
        let mut places = self.outermost(start..self.lexemes.len());
        let found = places.find(|&at| self.is(at, choices) || self.is(at, ") ] }"));
        found.unwrap_or(self.lexemes.len().max(start))
    }

    pub fn split(&self, part: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let mut pieces = Vec::new();
        let mut start = part.start;
        for at in self.outermost(part.clone()) {
            if self.text(at) == separator && !self.is_in_type(at) {
                pieces.push(start..at);
                start = at + 1;
            }
        }
        pieces.push(start..part.end);
        pieces
    }

    pub fn arguments(&self, open: usize) -> Vec<Range<usize>> {
        let mut arguments = self.split(self.inside(open), ",");
        arguments.retain(|argument| !argument.is_empty());
        arguments
    }

    /// On one short line, for a message.
    pub fn quote(&self, part: Range<usize>) -> String {
        let mut text = String::new();
        for at in part.clone() {
            if at > part.start && self.span(at - 1).end < self.span(at).start {
                text.push(' ');
            }
            text.extend(self.text(at).chars().filter(|letter| !letter.is_control()));
            if let Some((cut, _)) = text.char_indices().nth(LONGEST_QUOTE) {
                return format!("{}...", &text[..cut]);
            }
        }
        text
    }
}
