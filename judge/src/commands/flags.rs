//! From flags to settings, and back to the command that repeats a run.

use std::path::Path;

use super::Context;
use crate::cli::{JudgingArgs, ReportArgs, RunningArgs};
use crate::model::{Report, SolutionReport};
use crate::project::{Overrides, absolute, relative};
use crate::schedule::{Sandbox, Setup};
use crate::text::shell_word;

impl RunningArgs {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            libraries: self.libraries.clone(),
            ..Overrides::default()
        }
    }

    pub fn setup(&self) -> Setup {
        Setup {
            sandbox: self.sandbox,
            debug: self.debug,
            ..Setup::default()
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

    pub fn setup(&self, context: &Context) -> Setup {
        Setup {
            jobs: self.jobs.map(usize::from),
            shows_progress: !context.console.flags.quiet,
            ..self.running.setup()
        }
    }

    /// The flags among these that can change a verdict.
    pub fn words(&self) -> Vec<String> {
        let RunningArgs {
            time_limit,
            memory_limit,
            debug,
            sandbox,
            ref libraries,
        } = self.running;
        let valued = [
            (
                "--time-limit",
                time_limit.map(|time| format!("{}s", time.as_secs_f64())),
            ),
            (
                "--memory-limit",
                memory_limit.map(|size| format!("{}MiB", size.0 as f64 / 1_048_576.0)),
            ),
            ("--sandbox", (sandbox == Sandbox::Off).then(|| "off".into())),
            ("--checker", self.checker.clone()),
            (
                "--float",
                self.float.map(|tolerance| format!("{tolerance:e}")),
            ),
            ("--reference", self.reference.as_deref().map(word)),
            ("--generator", self.generator.as_deref().map(word)),
            ("--input", self.input.clone()),
        ];
        let libraries = libraries
            .iter()
            .map(|folder| ("--library", Some(word(folder))));
        words_of(valued.into_iter().chain(libraries))
            .chain(debug.then(|| "--debug".into()))
            .collect()
    }
}

impl ReportArgs {
    /// Whether a page may be drawn from the result, now or after a merge.
    pub fn wants_all_details(&self, is_shard: bool) -> bool {
        self.html.is_some() || (is_shard && self.json.is_some())
    }
}

pub fn word(path: &Path) -> String {
    path.display().to_string()
}

pub fn words_of(
    flags: impl IntoIterator<Item = (&'static str, Option<String>)>,
) -> impl Iterator<Item = String> {
    flags
        .into_iter()
        .filter_map(|(flag, value)| Some([flag.to_string(), value?]))
        .flatten()
}

/// Gives each solution the command that judges it again: `before`, its path, and then `after`.
pub fn set_commands(context: &Context, report: &mut Report, before: &[String], after: &[String]) {
    let here = std::env::current_dir().unwrap_or_default();
    let is_from_cargo =
        std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"));
    let program = if is_from_cargo && here == context.console.started_in {
        "cargo run -p judge --"
    } else {
        "judge"
    };
    let directory: Vec<String> =
        words_of([("-C", context.console.flags.directory.as_deref().map(word))]).collect();
    for SolutionReport {
        solution, command, ..
    } in &mut report.solutions
    {
        let path = absolute(&report.root.join(&*solution))
            .map_or(solution.clone(), |path| relative(&path, &here));
        let path = [if path.starts_with('-') {
            format!("./{path}")
        } else {
            path
        }];
        let words = [&directory[..], before, &path, after].concat();
        *command = format!(
            "{program} {}",
            words
                .iter()
                .map(|word| shell_word(word))
                .collect::<Vec<String>>()
                .join(" ")
        );
    }
}
