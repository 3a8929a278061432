//! Lays a staged program out in its build folder, as the package format asks.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::job::Job;
use super::product::STAGE;
use super::{BuildError, StagedFiles};
use crate::error::At;

/// Makes the copies the job's sources, with the entry point first.
pub fn stage(job: &mut Job<'_>, staged: &StagedFiles) -> Result<(), BuildError> {
    let top = job.folder.join(STAGE);
    job.sources.clear();
    for (name, origin) in &staged.files {
        let copy = top.join(name);
        let bytes = with_constants(job.read(origin)?, &staged.constants);
        // Archives often lose the permission to execute a `build` or `run` script.
        fs::create_dir_all(copy.parent().unwrap_or(&top))
            .and_then(|()| fs::write(&copy, bytes))
            .and_then(|()| fs::set_permissions(&copy, Permissions::from_mode(0o755)))
            .at(&copy)?;
        if staged.entry.as_ref() == Some(name) {
            job.sources.insert(0, copy);
        } else if job.language.claims(name) {
            job.sources.push(copy);
        }
    }
    job.product.main = match &staged.entry {
        Some(entry) => top.join(entry),
        None => job.sources.first().cloned().unwrap_or_default(),
    };
    Ok(())
}

pub fn with_constants(bytes: Vec<u8>, constants: &[(String, String)]) -> Vec<u8> {
    match String::from_utf8(bytes) {
        Ok(text) => constants
            .iter()
            .fold(text, |text, (name, value)| text.replace(name, value))
            .into(),
        Err(binary) => binary.into_bytes(),
    }
}

/// For a staged program in no language: its `build` script, if it has one, must leave a `run`.
pub fn run_build_script(job: &mut Job<'_>) -> Result<(), BuildError> {
    let top = job.folder.join(STAGE);
    if top.join("build").exists() {
        let mut step = job.step(["/bin/sh", "-c", "./build"]);
        step.folder = top;
        job.run(&step)?;
    }
    if job.product.main.is_file() {
        Ok(())
    } else {
        Err(BuildError::Rejected(
            "the build script made no `run`".into(),
        ))
    }
}
