//! The table of languages.

use std::path::Path;
use std::sync::Arc;

use super::Source;
use super::paths::{extension, is_executable};
use crate::model::{Fault, Result, Size};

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

    pub fn run_uses(&self, placeholder: &str) -> bool {
        self.run.iter().any(|word| word.contains(placeholder))
    }

    pub fn is_interpreted(&self) -> bool {
        self.run_uses("{source}")
    }

    pub fn claims(&self, path: &Path) -> bool {
        self.extensions.iter().any(|known| known == extension(path))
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
        let sanitizers =
            "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer";
        let linux_only = |flags: &str| words(if cfg!(target_os = "linux") { flags } else { "" });
        let native =
            |name: &str, extensions: &str, compile: &str, static_flags: &str, debug_flags: &str| {
                Language {
                    static_flags: linux_only(static_flags),
                    debug_flags: words(debug_flags),
                    ..Language::new(name, extensions, compile, "{binary}")
                }
            };
        let managed = |name: &str, extensions: &str, compile: &str, run: &str| Language {
            extra_memory: Size::from_mib(96),
            ..Language::new(name, extensions, compile, run)
        };
        let table = [
            native(
                "rust",
                "rs",
                "rustc --edition=2021 -Copt-level=3 --crate-name=solution --cfg ONLINE_JUDGE -o {binary} {source}",
                "-Ctarget-feature=+crt-static",
                "-Copt-level=1 -g -Cdebug-assertions -Coverflow-checks",
            ),
            native(
                "c",
                "c",
                "gcc -O2 -std=gnu17 -DONLINE_JUDGE -pthread -o {binary} {source} -lm",
                "-static",
                sanitizers,
            ),
            native(
                "cpp",
                "cpp cc cxx c++ C",
                "g++ -O2 -std=gnu++20 -DONLINE_JUDGE -pthread -o {binary} {source}",
                "-static",
                &format!("{sanitizers} -D_GLIBCXX_ASSERTIONS"),
            ),
            Language::new(
                "python",
                "py py3",
                "python3 -m py_compile {source}",
                "python3 -B {source}",
            ),
            managed(
                "java",
                "java",
                "javac -encoding UTF-8 -nowarn -proc:none -J-XX:TieredStopAtLevel=1 -d {folder} {source}",
                // A small young generation lets one array take most of the heap.
                "java -Xmx{memory_mib}m -Xss{stack_mib}m -XX:+UseSerialGC -XX:NewRatio=7 -XX:-UsePerfData \
                 -Dfile.encoding=UTF-8 -DONLINE_JUDGE=true -cp {folder} {class}",
            ),
            native("go", "go", "go build -o {binary} {source}", "", ""),
            managed(
                "javascript",
                "js mjs cjs",
                "node --check {source}",
                "node --max-old-space-size={memory_mib} --stack-size={stack_kib} {source}",
            ),
        ];
        Languages(table.map(Arc::new).into())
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
            Err(error) => Err(Fault::at(path, error)),
            Ok(file) if !file.is_file() => Err(Fault::at(path, "this is not a file")),
            Ok(_) if language.is_none() && !is_executable(path) => Err(Fault::at(
                path,
                "this file is neither in a known language nor executable; `[languages.NAME]` in judge.toml adds a language",
            )),
            Ok(_) => Ok(Source { path: path.into(), language, bundle: None }),
        }
    }
}
