//! Reads a board as people type or paste it, for a shape that is a single grid.

use super::{Item, Kind, Shape};
use crate::model::{Fault, Result};
use crate::text::{count, printable};

#[derive(Clone, Copy, Debug)]
pub struct Grid<'a> {
    pub rows: usize,
    pub columns: usize,
    pub alphabet: &'a [char],
}

impl Shape {
    pub fn single_grid(&self) -> Option<Grid<'_>> {
        let [
            Item {
                kind:
                    Kind::Text {
                        rows: Some(rows),
                        columns,
                        alphabet,
                    },
                ..
            },
        ] = &self.items[..]
        else {
            return None;
        };
        Some(Grid {
            rows: rows.value(&[]) as usize,
            columns: columns.value(&[]) as usize,
            alphabet,
        })
    }
}

/// What a line holds, apart from separators.
struct Line {
    number: u64,
    /// Each with its column. An error is a character that is no cell.
    cells: Vec<(u64, Result<char, char>)>,
}

impl Grid<'_> {
    /// The board with nothing but its cells and line ends.
    pub fn tidy(&self, text: &[u8]) -> Result<String> {
        let text = with_stray_bytes_as_windows_1252(text);
        let lines = (1..)
            .zip(text.lines())
            .map(|(number, line)| self.read_line(number, line));
        let lines: Vec<Line> = lines.filter(|line| !line.cells.is_empty()).collect();
        let spare = lines.len().saturating_sub(self.rows);
        let titles = lines
            .iter()
            .take(spare)
            .take_while(|line| line.is_title())
            .count();

        let mut board = String::new();
        for (row, line) in lines[titles..].iter().enumerate() {
            if row == self.rows {
                let cause = format!(
                    "text after the board's {}; a case holds one board",
                    count(self.rows as u64, "row")
                );
                return Err(Fault::placed(line.number, line.cells[0].0, cause));
            }
            for &(column, cell) in &line.cells {
                board.push(cell.map_err(|found| {
                    let alphabet: String = self.alphabet.iter().collect();
                    let cause = format!("`{found}` is not a cell; expected one of `{alphabet}`");
                    Fault::placed(line.number, column, printable(&cause))
                })?);
            }
            if line.cells.len() != self.columns {
                let end = line.cells[line.cells.len() - 1].0 + 1;
                let column = line.cells.get(self.columns).map_or(end, |cell| cell.0);
                let cause = format!(
                    "the row has {}, expected {}",
                    count(line.cells.len() as u64, "cell"),
                    self.columns
                );
                return Err(Fault::placed(line.number, column, cause));
            }
            board.push('\n');
        }
        if lines.len() < self.rows {
            let cause = format!(
                "the board has {}, expected {}",
                count(lines.len() as u64, "row"),
                self.rows
            );
            return Err(Fault::placed(
                lines.last().map_or(1, |line| line.number + 1),
                1,
                cause,
            ));
        }
        Ok(board)
    }

    fn read_line(&self, number: u64, line: &str) -> Line {
        let cells = (1..).zip(line.chars()).filter_map(|(column, typed)| {
            let spellings = [
                typed,
                plain_form(typed),
                typed.to_ascii_lowercase(),
                typed.to_ascii_uppercase(),
            ];
            match spellings
                .into_iter()
                .find(|spelling| self.alphabet.contains(spelling))
            {
                Some(cell) => Some((column, Ok(cell))),
                None if is_separator(typed) => None,
                None => Some((column, Err(typed))),
            }
        });
        Line {
            number,
            cells: cells.collect(),
        }
    }
}

impl Line {
    /// A line with one slip among its cells is a mistyped row, not a title.
    fn is_title(&self) -> bool {
        let strangers = self.cells.iter().filter(|(_, cell)| cell.is_err()).count();
        strangers > 1 || strangers == self.cells.len()
    }
}

fn is_separator(typed: char) -> bool {
    typed.is_whitespace()
        || matches!(
            typed,
            ',' | ';' | '"' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\x1a'
        )
}

/// What a web page or a word processor made of a plain character.
fn plain_form(typed: char) -> char {
    match typed {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' => '-',
        '\u{a0}' => ' ',
        '\u{ff01}'..='\u{ff5e}' => char::from((typed as u32 - 0xfee0) as u8),
        _ => typed,
    }
}

fn with_stray_bytes_as_windows_1252(bytes: &[u8]) -> String {
    let stray = |&byte: &u8| {
        if matches!(byte, 0x96 | 0x97) {
            '\u{2013}'
        } else {
            char::from(byte)
        }
    };
    bytes
        .utf8_chunks()
        .flat_map(|chunk| {
            chunk
                .valid()
                .chars()
                .chain(chunk.invalid().iter().map(stray))
        })
        .collect()
}
