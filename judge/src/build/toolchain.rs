//! What each built-in language implements, and what several of them share.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::groundwork::Groundwork;
use super::job::Job;
use super::{BuildError, BuildRequest, Language};
use crate::exec::Worker;

/// Makes an ordinary build, which is then in the cache.
pub type BuildInCache<'a> = &'a dyn Fn(&mut Worker, BuildRequest<'_>);

pub trait Toolchain: Sync {
    /// Its entry in the table of languages, which `judge.toml` may change.
    fn language(&self) -> Language;

    /// Whether `language` runs on its runtime, whatever its name, as one that uses `pypy` does.
    fn runs(&self, _language: &Language) -> bool {
        false
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError>;

    /// Does what the variants of a solution can share. The job is a variant with the original text.
    fn lay_groundwork(
        &self,
        _job: &mut Job<'_>,
        _build: BuildInCache<'_>,
    ) -> Result<Groundwork, BuildError> {
        Ok(Groundwork::default())
    }

    /// The job's product starts as the original's, so what is in there need not be found out again.
    fn build_variant(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        self.build(job)
    }
}

/// An interpreter that cannot answer a simple question is not the source's fault.
pub fn unusable(job: &Job<'_>, failure: BuildError) -> BuildError {
    match failure {
        BuildError::Rejected(cause) | BuildError::Unusable { cause, .. } => BuildError::Unusable {
            tool: job.language.run[0].clone(),
            cause,
        },
        other => other,
    }
}

/// Uses `real` in place of the interpreter as it was found, which may be a version manager's script.
pub fn replace_runner(job: &mut Job<'_>, real: PathBuf) {
    if !real.is_file() {
        return;
    }
    if job.compiler == job.product.runner {
        job.compiler = Some(real.clone());
    }
    job.product.runner = Some(real);
}

/// What an interpreter says of one file that may be the main one.
#[derive(Deserialize)]
pub struct Imports {
    pub file: PathBuf,
    /// Real paths.
    pub modules: Vec<PathBuf>,
    #[serde(default)]
    pub unresolved: Vec<String>,
    pub is_inert: bool,
}

/// Takes the first candidate that no other imports and that does something when it is run.
pub fn choose_main(job: &mut Job<'_>, candidates: &[Imports]) {
    let is_imported = |file: &Path| {
        let real = file.canonicalize().unwrap_or_default();
        candidates.iter().any(|other| other.modules.contains(&real))
    };
    let best = candidates
        .iter()
        .min_by_key(|candidate| (is_imported(&candidate.file), candidate.is_inert));
    if let Some(best) = best {
        job.product.main = best.file.clone();
        job.product.modules = best.modules.clone();
        job.product.unresolved = best.unresolved.clone();
        job.product.is_inert = best.is_inert;
    }
}
