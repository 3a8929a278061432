//! Collects what the user should hear of, while the command goes on.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::Path;

use crate::copies::with_original_paths;
use crate::error::Error;

/// A message about a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// Empty if it is about no file.
    pub path: String,
    pub line: Option<u64>,
    pub message: String,
}

/// Each is kept once, in the order of their paths.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    errors: BTreeSet<Diagnostic>,
    warnings: BTreeSet<Diagnostic>,
    skipped: BTreeSet<Diagnostic>,
}

impl Diagnostic {
    pub fn new(message: impl Display) -> Diagnostic {
        Diagnostic::at("", message)
    }

    pub fn at(path: impl AsRef<Path>, message: impl Display) -> Diagnostic {
        Diagnostic {
            path: path.as_ref().display().to_string(),
            line: None,
            message: message.to_string(),
        }
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Diagnostic {
        Diagnostic {
            line: error.line,
            ..Diagnostic::at(error.path.unwrap_or_default(), error.cause)
        }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(out, "{}: ", self.path)?;
        }
        out.write_str(&self.message)
    }
}

impl Diagnostics {
    /// Something could not be judged, so the run cannot pass.
    pub fn error(&mut self, error: impl Into<Diagnostic>) {
        self.errors.insert(error.into());
    }

    pub fn warn(&mut self, warning: impl Into<Diagnostic>) {
        self.warnings.insert(warning.into());
    }

    pub fn warn_all(&mut self, warnings: impl IntoIterator<Item = impl Into<Diagnostic>>) {
        self.warnings.extend(warnings.into_iter().map(Into::into));
    }

    /// A program of a contest package cannot be run here.
    pub fn skip(&mut self, program: Diagnostic) {
        self.skipped.insert(program);
    }

    pub fn errors(&self) -> &BTreeSet<Diagnostic> {
        &self.errors
    }

    pub fn warnings(&self) -> &BTreeSet<Diagnostic> {
        &self.warnings
    }

    pub fn skipped(&self) -> &BTreeSet<Diagnostic> {
        &self.skipped
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn append(&mut self, other: Diagnostics) {
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
        self.skipped.extend(other.skipped);
    }

    /// For faults in something that this command does not use.
    pub fn with_errors_as_warnings(mut self) -> Diagnostics {
        self.warnings.append(&mut self.errors);
        self
    }

    pub fn map_warnings(
        mut self,
        change: impl FnOnce(Vec<Diagnostic>) -> Vec<Diagnostic>,
    ) -> Diagnostics {
        self.warnings = change(self.warnings.into_iter().collect())
            .into_iter()
            .collect();
        self
    }

    /// As they are shown: by their original paths, from `root`.
    pub fn relative_to(self, root: &Path) -> Diagnostics {
        let prefix = format!("{}/", root.display());
        let shorten = |mut diagnostic: Diagnostic| {
            for text in [&mut diagnostic.path, &mut diagnostic.message] {
                *text = String::from_utf8_lossy(&with_original_paths(text.as_bytes())).into();
            }
            if let Some(inside) = diagnostic.path.strip_prefix(&prefix) {
                diagnostic.path = inside.into();
            }
            diagnostic
        };
        Diagnostics {
            errors: self.errors.into_iter().map(shorten).collect(),
            warnings: self.warnings.into_iter().map(shorten).collect(),
            skipped: self.skipped.into_iter().map(shorten).collect(),
        }
    }
}
