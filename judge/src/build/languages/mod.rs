//! The table of languages. A built-in one is a file here that implements `Toolchain`, and a line
//! in `BUILT_IN`.

mod c;
mod cargo;
mod csharp;
mod dotnet;
mod go;
mod java;
mod javac_groundwork;
mod javascript;
mod jvm;
mod kotlin;
mod python;
mod rust;
mod siblings;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use super::toolchain::Toolchain;
use super::{Language, Source};
use crate::error::{Error, Result};

const BUILT_IN: &[&dyn Toolchain] = &[
    &rust::Rust,
    &c::C,
    &c::Cpp,
    &python::Python,
    // Before Java, which runs all other languages of the JVM.
    &kotlin::Kotlin,
    &java::Java,
    &go::Go,
    &javascript::JavaScript,
    &csharp::CSharp,
];

/// `None` for a language that only `judge.toml` describes.
pub fn toolchain_of(language: &Language) -> Option<&'static dyn Toolchain> {
    let mut toolchains = BUILT_IN.iter().copied();
    let by_runner = toolchains
        .clone()
        .find(|toolchain| toolchain.runs(language));
    if language.is_users_own {
        return by_runner;
    }
    by_runner.or_else(|| toolchains.find(|toolchain| toolchain.language().name == language.name))
}

/// Where two languages claim an extension, the earlier has it.
#[derive(Clone, Debug)]
pub struct Languages(Vec<Arc<Language>>);

impl Default for Languages {
    fn default() -> Languages {
        Languages(
            BUILT_IN
                .iter()
                .map(|toolchain| Arc::new(toolchain.language()))
                .collect(),
        )
    }
}

impl Languages {
    pub fn all(&self) -> &[Arc<Language>] {
        &self.0
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.name == name)
    }

    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.claims(path))
    }

    /// Adds a language, or replaces the one of that name.
    pub fn set(&mut self, language: Language) {
        self.0.retain(|known| known.name != language.name);
        self.0.insert(0, Arc::new(language));
    }

    pub fn source(&self, path: &Path) -> Result<Source> {
        let language = self.of(path).cloned();
        match path.metadata() {
            Err(error) => Err(Error::at(path, error)),
            Ok(file) if !file.is_file() => Err(Error::at(path, "this is not a file")),
            Ok(file) if language.is_none() && file.permissions().mode() & 0o111 == 0 => {
                Err(Error::at(
                    path,
                    "this file is neither in a known language nor executable; `[languages.NAME]` in judge.toml adds a language",
                ))
            }
            Ok(_) => Ok(Source {
                path: path.into(),
                language,
                staged: None,
            }),
        }
    }
}
