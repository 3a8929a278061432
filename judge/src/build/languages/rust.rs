//! Rust. Bare `rustc` is quicker than Cargo, so it builds whatever needs nothing from a package.

use super::cargo::{CargoPackage, variant_flags};
use crate::build::job::Job;
use crate::build::toolchain::Toolchain;
use crate::build::warm::{link_with_server, with_rust_object};
use crate::build::{BuildError, Language, tools};

const TEMPLATE: &str = "\
use std::io;

fn main() -> io::Result<()> {
    let input: String = io::read_to_string(io::stdin())?;
    let mut _tokens = input.split_ascii_whitespace();
    Ok(())
}
";

pub struct Rust;

impl Toolchain for Rust {
    fn language(&self) -> Language {
        let compile = "rustc --edition=2021 -Copt-level=3 --crate-name=solution --cfg ONLINE_JUDGE -o {binary} {source}";
        Language::new("rust", "rs", compile, "{binary}")
            .with_static_flags("-Ctarget-feature=+crt-static")
            .with_debug_flags("-Copt-level=1 -g -Cdebug-assertions -Coverflow-checks")
            .with_template(TEMPLATE)
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        if job.language.compile.is_empty() {
            return Ok(());
        }
        let Some(package) = CargoPackage::around(job)? else {
            return with_rustc(job);
        };
        let has_own_command = job.language.compile != self.language().compile;
        if !has_own_command && package.changes_meaning(job) {
            return package.build(job);
        }
        let result = with_rustc(job);
        let needs_cargo = match &result {
            Ok(()) => !has_own_command && reads_cargo_variables(job),
            Err(BuildError::Rejected(errors)) => package.offers_more() || errors.contains("CARGO_"),
            Err(_) => false,
        };
        if needs_cargo {
            package.build(job)
        } else {
            result
        }
    }
}

/// Whether the source just compiled asks for one, as `option_env!("CARGO_PKG_NAME")` does.
fn reads_cargo_variables(job: &Job<'_>) -> bool {
    let rules = std::fs::read_to_string(job.dependency_file()).unwrap_or_default();
    rules.contains("# env-dep:CARGO")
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
            step = step.with(variant_flags(job)).with([format!(
                "--emit=link,dep-info={}",
                job.dependency_file().display()
            )]);
        }
        let result = if is_rustc {
            link_with_server(job, &step, with_rust_object, |job, step| job.link(step))
        } else {
            job.link(&step)
        };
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
