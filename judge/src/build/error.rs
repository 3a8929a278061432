//! Why a source did not become a program.

use std::path::Path;

use crate::error::Error;
use crate::text::excerpt;

#[derive(Clone, Debug, thiserror::Error)]
pub enum BuildError {
    /// The compiler's first errors.
    #[error("this does not compile:\n{0}")]
    Rejected(String),
    /// The compiler or interpreter of this name is not installed.
    #[error("this needs `{0}`, which is not installed or not on the PATH")]
    Missing(String),
    /// It is there, but fails whatever the source.
    #[error(
        "this needs `{tool}`, which does not work:\n{}",
        shortened(cause, Path::new("/"))
    )]
    Unusable { tool: String, cause: String },
    #[error("{0}")]
    Error(Error),
}

impl<E: Into<Error>> From<E> for BuildError {
    fn from(error: E) -> BuildError {
        BuildError::Error(error.into())
    }
}

impl BuildError {
    /// As an error of the judge's, about the source at `path`.
    pub fn at(self, path: &Path) -> Error {
        match self {
            BuildError::Error(fault) => fault.or_at(path),
            other => Error::at(path, other),
        }
    }
}

/// The first lines of a compiler's errors, with paths as the user would write them.
pub fn shortened(errors: &str, root: &Path) -> String {
    let errors = errors.replace(&format!("{}/", root.display()), "");
    excerpt(
        errors.trim_end().as_bytes(),
        errors.trim_end().len() as u64,
        24,
    )
}
