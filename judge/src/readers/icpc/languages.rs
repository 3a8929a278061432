//! The languages of a package's programs, and the format's codes for them.

use std::path::Path;
use std::sync::Arc;

use super::files::ProgramFiles;
use super::spelling::is_listed;
use super::{IcpcPackage, python};
use crate::build::{Language, Languages};
use crate::paths::extension;
use crate::text::source_text;

/// Why a program cannot be run here.
#[derive(Debug, thiserror::Error)]
pub enum UnsupportedLanguage {
    #[error("the judge cannot build `{0}`")]
    Code(String),
    #[error("the judge cannot run {0}")]
    Foreign(&'static str),
    #[error("it is in no language that the judge knows")]
    Unknown,
}

/// Interpreters that juries use, on top of the built-in languages: name, extension and command.
const SCRIPTS: [(&str, &str, &str); 7] = [
    ("python2", "py2", "python2 -B {source}"),
    // In the format, `.sh` means Bash.
    ("sh", "sh", "bash {source}"),
    ("bash", "bash", "bash {source}"),
    ("ruby", "rb", "ruby {source}"),
    ("php", "php", "php {source}"),
    ("lua", "lua", "lua {source}"),
    ("awk", "awk", "awk -f {source}"),
];

/// Languages that the judge recognises by their extensions, but cannot run.
const FOREIGN: &[(&str, &str)] = &[
    ("ctd", "Checktestdata unless `pyctd` is installed"),
    ("viva", "VIVA"),
    ("hs", "Haskell"),
    ("ml", "OCaml"),
    ("pl", "Prolog or Perl"),
    ("plg", "Prolog"),
    ("scala", "Scala"),
    ("lisp", "Lisp"),
    ("pas", "Pascal"),
    ("swift", "Swift"),
    ("R", "R"),
    ("ts", "TypeScript"),
];

/// The format's codes for languages.
const CODES: &str = "ada algol68 apl bash c cgmp cobol cpp cppgmp crystal csharp d dart elixir \
    erlang forth fortran fsharp gerbil go haskell java javaalgs4 javascript julia \
    kotlin lisp lua modula2 nim objectivec ocaml octave odin pascal perl php \
    prolog python2 python3 python3numpy racket ruby rust scala simula smalltalk \
    snobol swift typescript visualbasic zig";

pub fn foreign_language(file: &Path) -> Option<&'static str> {
    FOREIGN
        .iter()
        .find(|(known, _)| *known == extension(file))
        .map(|(_, name)| *name)
}

pub fn contest_languages(own: &Languages) -> Languages {
    let mut languages = own.clone();
    for (name, extension, run) in SCRIPTS {
        if own
            .of(&Path::new("file").with_extension(extension))
            .is_none()
        {
            languages.set(Language::new(name, extension, "", run));
        }
    }
    if let Some(pypy) = own
        .named("python")
        .and_then(|python| python::on_pypy(python))
    {
        languages.set(pypy);
    }
    languages
}

/// The format's code for a language.
pub fn language_code(language: &Language) -> &str {
    match language.name.as_str() {
        "python" => "python3",
        "sh" => "bash",
        name => name,
    }
}

/// Whether `wanted` names the language, alone or with a library.
pub fn has_code(language: &Language, wanted: &str) -> bool {
    let base = ["gmp", "numpy"]
        .iter()
        .find_map(|library| wanted.strip_suffix(library));
    wanted == language.name || base.unwrap_or(wanted) == language_code(language)
}

impl IcpcPackage {
    pub(super) fn is_language_code(&self, name: &str) -> bool {
        is_listed(name, CODES) || self.languages.named(name).is_some()
    }

    pub(super) fn language_with_code(
        &self,
        code: &str,
    ) -> Result<Arc<Language>, UnsupportedLanguage> {
        let language = match self.languages.named(code) {
            Some(language) => Some(language),
            None if code == "python3numpy" => self.cpython.as_ref(),
            None => self
                .languages
                .all()
                .iter()
                .find(|language| has_code(language, code)),
        };
        language
            .cloned()
            .ok_or_else(|| UnsupportedLanguage::Code(code.into()))
    }

    /// The language that most of the files are in. C++ wins a tie.
    pub(super) fn language_of(
        &self,
        files: &ProgramFiles,
    ) -> Result<Arc<Language>, UnsupportedLanguage> {
        let known: Vec<&Arc<Language>> = files
            .values()
            .filter_map(|file| self.language_of_file(file))
            .collect();
        let foreign: Vec<&str> = files
            .keys()
            .filter(|file| self.languages.of(file).is_none())
            .filter_map(|file| foreign_language(file))
            .collect();
        let file_count = |language: &Language| {
            known
                .iter()
                .filter(|other| other.name == language.name)
                .count()
        };
        let commonest = known
            .iter()
            .max_by_key(|language| (file_count(language), language.name == "cpp"));
        match (commonest, foreign.first()) {
            (Some(&language), _) if file_count(language) > foreign.len() => Ok(language.clone()),
            (_, Some(name)) => Err(UnsupportedLanguage::Foreign(name)),
            _ => Err(UnsupportedLanguage::Unknown),
        }
    }

    fn language_of_file(&self, file: &Path) -> Option<&Arc<Language>> {
        let language = self.languages.of(file)?;
        if language.name == "python" && asks_for_python2(file) {
            self.languages.named("python2")
        } else {
            Some(language)
        }
    }
}

fn asks_for_python2(file: &Path) -> bool {
    let text = source_text(file);
    let first_line = text.lines().next().unwrap_or_default();
    first_line.starts_with("#!") && first_line.contains("python2")
}
