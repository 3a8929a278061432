//! The built-in languages. What is particular to one of them lies in its file.

mod c;
mod cargo;
mod go;
mod java;
mod javascript;
mod python;
mod rust;

use super::job::Job;
use super::{BuildError, Language};

pub const BUILT_IN: &[&dyn Toolchain] = &[
    &rust::Rust,
    &c::C,
    &c::Cpp,
    &python::Python,
    &java::Java,
    &go::Go,
    &javascript::JavaScript,
];

pub trait Toolchain: Sync {
    /// Its entry in the table of languages, which `judge.toml` may change.
    fn language(&self) -> Language;

    /// Whether it also serves a language of the user's that is run by `runner`, such as `pypy`.
    fn knows_runner(&self, _runner: &str) -> bool {
        false
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError>;
}

/// For a language that only `judge.toml` describes.
pub struct Plain;

impl Toolchain for Plain {
    fn language(&self) -> Language {
        Language::new("", "", "", "")
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        job.compile()
    }
}

/// An interpreter that cannot answer a simple question is not the source's fault.
fn unusable(job: &Job<'_>, failure: BuildError) -> BuildError {
    match failure {
        BuildError::Rejected(cause) | BuildError::Unusable { cause, .. } => BuildError::Unusable {
            tool: job.language.run[0].clone(),
            cause,
        },
        other => other,
    }
}

/// Uses `real` in place of the interpreter as it was found, which may be a version manager's script.
fn replace_runner(job: &mut Job<'_>, real: std::path::PathBuf) {
    if !real.is_file() {
        return;
    }
    if job.compiler == job.product.runner {
        job.compiler = Some(real.clone());
    }
    job.product.runner = Some(real);
}
