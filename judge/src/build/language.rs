//! The table of languages.

use std::hash::{Hash, Hasher};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use super::languages::{BUILT_IN, Plain, Toolchain};
use super::{Mode, Source, tools};
use crate::error::{Error, Result};
use crate::model::Size;

/// Commands are lists of words with placeholders, never shell text.
#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    /// For an interpreted language, a syntax check. May be empty.
    pub compile: Vec<String>,
    pub run: Vec<String>,
    /// Added to `compile`, and left out again if they make the linker fail.
    pub static_flags: Vec<String>,
    /// Added to `compile` by `--debug`.
    pub debug_flags: Vec<String>,
    pub time_factor: f64,
    /// What its runtime takes for itself, on top of the memory limit.
    pub extra_memory: Size,
}

impl Language {
    pub const PLACEHOLDERS: [&str; 7] = [
        "{source}",
        "{binary}",
        "{folder}",
        "{class}",
        "{memory_mib}",
        "{stack_mib}",
        "{stack_kib}",
    ];

    pub fn new(name: &str, extensions: &str, compile: &str, run: &str) -> Language {
        let (extensions, compile, run) = (words(extensions), words(compile), words(run));
        Language {
            name: name.into(),
            extensions,
            compile,
            run,
            time_factor: 1.0,
            ..Language::default()
        }
    }

    /// Only Linux links statically.
    pub(super) fn with_static_flags(self, flags: &str) -> Language {
        Language {
            static_flags: words(if cfg!(target_os = "linux") { flags } else { "" }),
            ..self
        }
    }

    pub(super) fn with_debug_flags(self, flags: &str) -> Language {
        Language {
            debug_flags: words(flags),
            ..self
        }
    }

    pub(super) fn compile_words(&self, mode: Mode) -> Vec<String> {
        match mode {
            Mode::Debug if !self.compile.is_empty() => {
                [&self.compile[..], &self.debug_flags].concat()
            }
            _ => self.compile.clone(),
        }
    }

    /// Whether `run` needs an output that `compile` is not told where to write.
    pub(super) fn compiles_into_working_folder(&self) -> bool {
        let names_build = |word: &String| {
            ["{binary}", "{folder}", "{class}"]
                .iter()
                .any(|name| word.contains(name))
        };
        self.run.iter().any(names_build) && !self.compile.iter().any(names_build)
    }

    /// `python` for a language that is run by `python3.12`.
    pub(super) fn runner_family(&self) -> String {
        self.run
            .first()
            .map(|runner| tools::family(runner.as_ref()))
            .unwrap_or_default()
    }

    pub(super) fn toolchain(&self) -> &'static dyn Toolchain {
        let runner = if self.run_uses("{class}") {
            "java".into()
        } else {
            self.runner_family()
        };
        let by_runner = BUILT_IN
            .iter()
            .find(|toolchain| toolchain.knows_runner(&runner));
        let by_name = || {
            BUILT_IN
                .iter()
                .find(|toolchain| toolchain.language().name == self.name)
        };
        by_runner.or_else(by_name).copied().unwrap_or(&Plain)
    }

    pub fn run_uses(&self, placeholder: &str) -> bool {
        self.run.iter().any(|word| word.contains(placeholder))
    }

    pub fn is_interpreted(&self) -> bool {
        self.run_uses("{source}")
    }

    pub fn claims(&self, path: &Path) -> bool {
        path.extension()
            .is_some_and(|own| self.extensions.iter().any(|known| own == known.as_str()))
    }
}

/// Written out, because a float has no hash.
impl Hash for Language {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Language {
            name,
            extensions,
            compile,
            run,
            static_flags,
            debug_flags,
            time_factor,
            extra_memory,
        } = self;
        (
            name,
            extensions,
            compile,
            run,
            static_flags,
            debug_flags,
            time_factor.to_bits(),
            extra_memory,
        )
            .hash(state);
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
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
                bundle: None,
            }),
        }
    }
}
