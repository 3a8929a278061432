//! The languages that can be mutated.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// C and C++.
    C,
    Rust,
    Python,
    Java,
}

impl Syntax {
    /// A language of the user's own is known by the file's extension.
    pub fn of(language_name: &str, file: &Path) -> Option<Syntax> {
        match language_name {
            "c" | "cpp" => Some(Syntax::C),
            "rust" => Some(Syntax::Rust),
            "python" => Some(Syntax::Python),
            "java" => Some(Syntax::Java),
            _ => Syntax::of_extension(file.extension()?.to_str()?),
        }
    }

    fn of_extension(extension: &str) -> Option<Syntax> {
        match extension.to_ascii_lowercase().as_str() {
            "c" | "cc" | "cpp" | "cxx" | "c++" => Some(Syntax::C),
            "rs" => Some(Syntax::Rust),
            "py" | "py2" | "py3" => Some(Syntax::Python),
            "java" => Some(Syntax::Java),
            _ => None,
        }
    }
}
