//! How the sources of one language are compiled and run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Dialect, Mode, tools};
use crate::model::Size;

/// Commands are lists of words with placeholders, never shell text.
#[derive(Clone, Debug, Default, Hash)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    /// For an interpreted language, a syntax check. May be empty.
    pub compile: Vec<String>,
    pub run: Vec<String>,
    /// The user's own, added to `compile`.
    pub flags: Vec<String>,
    /// Added to `compile`, and left out again if they make the linker fail.
    pub static_flags: Vec<String>,
    /// Added to `compile` by `--debug`.
    pub debug_flags: Vec<String>,
    pub dialect: Dialect,
    /// `judge.toml` describes all of it, so it is no built-in language, whatever its name.
    pub is_users_own: bool,
    /// Its source is to become a precompiled header.
    pub is_header: bool,
    /// The time that it gets for each second of the limit.
    pub time_per_second: Duration,
    /// What its runtime takes for itself, on top of the memory limit.
    pub extra_memory: Size,
    /// The text of a new solution. May be empty.
    pub template: &'static str,
    /// The user's file to take that text from instead.
    pub template_file: Option<PathBuf>,
    /// The name of a new solution, without its extension.
    pub template_stem: &'static str,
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
            time_per_second: Duration::from_secs(1),
            template_stem: "main",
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

    pub(super) fn with_template(self, template: &'static str) -> Language {
        Language { template, ..self }
    }

    pub(super) fn compile_words(&self, mode: Mode) -> Vec<String> {
        let mut words = self.compile.clone();
        if !words.is_empty() {
            super::flags::add_flags(&mut words, &self.flags);
            if mode == Mode::Debug {
                words.extend_from_slice(&self.debug_flags);
            }
        }
        words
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

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}
