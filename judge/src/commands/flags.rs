//! From flags to settings, and back to the command that repeats a run.

use std::env;
use std::path::Path;

use clap::ValueEnum;

use super::console::Console;
use crate::build::Mode;
use crate::cli::{JudgingArgs, RunningArgs};
use crate::model::{RunResult, Size};
use crate::paths::{absolute, relative};
use crate::problem::RunFiles;
use crate::readers::Overrides;
use crate::session::{Sandbox, SessionSettings};
use crate::text::shell_word;

/// Part of a command line, before it is quoted.
#[derive(Default)]
pub struct Words(Vec<String>);

impl Words {
    pub fn push(&mut self, word: impl ToString) {
        self.0.push(word.to_string());
    }

    /// Adds nothing for a flag that was not given.
    pub fn flag(&mut self, name: &str, value: Option<impl ToString>) {
        if let Some(value) = value {
            self.push(name);
            self.push(value);
        }
    }

    pub fn path_flag(&mut self, name: &str, path: Option<&Path>) {
        self.flag(name, path.map(Path::display));
    }
}

impl RunningArgs {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            libraries: self.libraries.clone(),
            run_files: RunFiles {
                input: self.input_file.clone(),
                output: self.output_file.clone(),
            },
            dialect: self.dialect,
            ..Overrides::default()
        }
    }

    pub fn session_settings(&self) -> SessionSettings {
        let mode = if self.debug { Mode::Debug } else { Mode::Plain };
        SessionSettings {
            sandbox: self.sandbox,
            mode,
            ..SessionSettings::default()
        }
    }
}

impl JudgingArgs {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            checker: self.checker.clone(),
            float: self.float,
            reference: self.reference.clone(),
            generator: self.generator.clone(),
            input: self.input.clone(),
            ..self.running.overrides()
        }
    }

    pub fn session_settings(&self, console: &Console) -> SessionSettings {
        SessionSettings {
            jobs: self.jobs.map(usize::from),
            shows_progress: !console.flags.quiet,
            ..self.running.session_settings()
        }
    }

    /// Adds those of these flags that can change a verdict.
    pub fn repeat(&self, words: &mut Words) {
        let running = &self.running;
        let in_mib = |size: Size| size.0 as f64 / Size::from_mib(1).0 as f64;
        words.flag(
            "--time-limit",
            running
                .time_limit
                .map(|time| format!("{}s", time.as_secs_f64())),
        );
        words.flag(
            "--memory-limit",
            running
                .memory_limit
                .map(|size| format!("{}MiB", in_mib(size))),
        );
        words.flag(
            "--sandbox",
            (running.sandbox == Sandbox::Off).then_some("off"),
        );
        words.flag("--checker", self.checker.as_ref());
        words.flag(
            "--float",
            self.float.map(|tolerance| format!("{tolerance:e}")),
        );
        words.path_flag("--reference", self.reference.as_deref());
        words.path_flag("--generator", self.generator.as_deref());
        words.flag("--input", self.input.as_ref());
        words.flag("--input-file", running.input_file.as_ref());
        words.flag("--output-file", running.output_file.as_ref());
        let dialect = running
            .dialect
            .and_then(|dialect| dialect.to_possible_value());
        words.flag("--dialect", dialect.as_ref().map(|value| value.get_name()));
        for folder in &running.libraries {
            words.path_flag("--library", Some(folder));
        }
        if running.debug {
            words.push("--debug");
        }
    }
}

/// Gives each solution the command that judges it again: `before`, its path, and then `after`.
pub fn set_commands(console: &Console, result: &mut RunResult, before: &Words, after: &Words) {
    let root = result.root.clone();
    for solution in result.solutions_mut() {
        solution.command = command_line(console, before, &root.join(&solution.name), after);
    }
}

pub fn command_line(console: &Console, before: &Words, solution: &Path, after: &Words) -> String {
    let here = env::current_dir().unwrap_or_default();
    let is_from_cargo =
        env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"));
    let program = if is_from_cargo && here == console.started_in {
        "cargo run -p judge --"
    } else {
        "judge"
    };
    let mut directory = Words::default();
    directory.path_flag("-C", console.flags.directory.as_deref());

    let path = path_argument(solution, &here);
    let words = directory
        .0
        .iter()
        .chain(&before.0)
        .chain([&path])
        .chain(&after.0);
    let quoted: Vec<String> = words.map(|word| shell_word(word)).collect();
    format!("{program} {}", quoted.join(" "))
}

/// The way to `path` from `here`, such that it is not taken for a flag.
fn path_argument(path: &Path, here: &Path) -> String {
    let way = relative(&absolute(path).unwrap_or(path.into()), here);
    if way.starts_with('-') {
        format!("./{way}")
    } else {
        way
    }
}
