//! Faults of the set-up, as opposed to verdicts on a solution.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// What went wrong and in which file. Warnings have the same form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fault {
    /// Empty when no file is to blame.
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    pub message: String,
}

impl Fault {
    pub fn new(message: impl Display) -> Fault {
        Fault {
            path: String::new(),
            line: None,
            message: message.to_string(),
        }
    }

    pub fn at(path: impl AsRef<Path>, message: impl Display) -> Fault {
        Fault::new(message).or_at(path)
    }

    pub fn placed(line: u64, column: u64, message: impl Display) -> Fault {
        let message = format!("line {line}, column {column}: {message}");
        Fault {
            line: Some(line),
            ..Fault::new(message)
        }
    }

    /// Points at a byte of `text`, and quotes the line that holds it.
    pub fn pointing_into(text: &str, offset: usize, message: impl Display) -> Fault {
        const SHOWN: usize = 100;
        let before = text.get(..offset).unwrap_or(text);
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let column = before[start..].chars().count();
        let hidden = column.saturating_sub(SHOWN / 2);
        let line = text[start..]
            .lines()
            .next()
            .unwrap_or_default()
            .replace('\t', " ");
        let quoted: String = line.chars().skip(hidden).take(SHOWN).collect();
        let message = format!("{message}\n{quoted}\n{}^", " ".repeat(column - hidden));
        Fault::placed(
            before.matches('\n').count() as u64 + 1,
            column as u64 + 1,
            message,
        )
    }

    /// Blames `path`, unless a file is blamed already.
    pub fn or_at(mut self, path: impl AsRef<Path>) -> Fault {
        if self.path.is_empty() {
            self.path = path.as_ref().display().to_string();
        }
        self
    }
}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(out, "{}: ", self.path)?;
        }
        out.write_str(&self.message)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        Fault::new(error)
    }
}

/// Names the file that an operation failed on.
pub trait At<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<Fault>> At<T> for Result<T, E> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| error.into().or_at(path))
    }
}
