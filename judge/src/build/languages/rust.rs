//! Rust. Bare `rustc` is quicker than Cargo, so it builds whatever needs nothing from a package.

use super::Toolchain;
use super::cargo::Package;
use crate::build::job::Job;
use crate::build::{BuildError, Language, tools};

pub struct Rust;

impl Toolchain for Rust {
    fn language(&self) -> Language {
        let compile = "rustc --edition=2021 -Copt-level=3 --crate-name=solution --cfg ONLINE_JUDGE -o {binary} {source}";
        Language::new("rust", "rs", compile, "{binary}")
            .with_static_flags("-Ctarget-feature=+crt-static")
            .with_debug_flags("-Copt-level=1 -g -Cdebug-assertions -Coverflow-checks")
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        if job.language.compile.is_empty() {
            return Ok(());
        }
        let Some(package) = Package::around(job)? else {
            return with_rustc(job);
        };
        let has_own_command = job.language.compile != self.language().compile;
        if package.changes_meaning() && !has_own_command {
            // The file may merely lie under a package that it has nothing to do with.
            return package
                .build(job)
                .or_else(|failure| with_rustc(job).map_err(|_| failure));
        }
        match with_rustc(job) {
            Err(BuildError::Rejected(errors))
                if package.offers_more() || errors.contains("CARGO_") =>
            {
                package.build(job)
            }
            result => result,
        }
    }
}

fn with_rustc(job: &mut Job<'_>) -> Result<(), BuildError> {
    let is_rustc = job
        .compiler
        .as_deref()
        .is_some_and(|compiler| tools::family(compiler) == "rustc");
    let mut first_errors: Option<String> = None;
    for main in job.main_candidates() {
        let mut step = job.compile_step(&[main]);
        if is_rustc {
            step = step.with([format!(
                "--emit=link,dep-info={}",
                job.dependency_file().display()
            )]);
        }
        let result = job.link(&step);
        job.note_modules();
        match result {
            Err(BuildError::Rejected(errors)) => first_errors = first_errors.or(Some(errors)),
            result => return result,
        }
    }
    let errors = first_errors.unwrap_or_default();
    if errors.contains("error: linker `cc` not found") {
        return Err(BuildError::Missing("cc".into()));
    }
    // With no toolchain behind it, rustup's `rustc` fails as a bad source would.
    if is_rustc
        && let Err(BuildError::Rejected(cause)) =
            job.ask(&job.step(&job.compiler).with(["--version"]))
    {
        return Err(BuildError::Unusable {
            tool: "rustc".into(),
            cause,
        });
    }
    Err(BuildError::Rejected(errors))
}
