//! What makes the variants of a C or C++ solution quick to build, and easy to compare.

use super::includes::{ALL_IN_ONE, leading_defines_and_includes};
use super::precompiling::{lines_to_precompile, with_header};
use crate::build::cache::Folder;
use crate::build::groundwork::Groundwork;
use crate::build::job::Job;
use crate::build::step::Step;
use crate::build::toolchain::BuildInCache;
use crate::build::{BuildError, Mode, precompiled};

/// Parts of `<bits/stdc++.h>` that contest programs hardly use, by their include guards. Even when
/// they are precompiled, GCC spends half of a small compile on the templates that they mention.
const RARE_HEADERS: &str = "BARRIER CODECVT CONDITION_VARIABLE COROUTINE FILESYSTEM FUTURE LATCH \
    MEMORY_RESOURCE MUTEX REGEX SEMAPHORE SHARED_MUTEX STOP_TOKEN SYNCSTREAM THREAD";

pub fn lay_groundwork(
    job: &mut Job<'_>,
    build: BuildInCache<'_>,
) -> Result<Groundwork, BuildError> {
    let step = job.compile_step(&job.sources);
    let lines = lines_to_precompile(job, &step, leading_defines_and_includes)?;
    let Some(lines) = lines.filter(|_| job.sources.len() == 1) else {
        return Ok(Groundwork::default());
    };
    let folder = match lean_header(job, &step, &lines, build)? {
        Some(folder) => Some(folder),
        None => precompiled::find_or_make(job, &lines, build)?,
    };
    Ok(Groundwork {
        header: folder.map(|folder| (lines, folder)),
        ..Groundwork::default()
    })
}

/// The precompiled header for `lines` less the rare headers, if the original compiles without those.
fn lean_header(
    job: &mut Job<'_>,
    step: &Step,
    lines: &str,
    build: BuildInCache<'_>,
) -> Result<Option<Folder>, BuildError> {
    if !lines.contains(ALL_IN_ONE) {
        return Ok(None);
    }
    let guards: String = RARE_HEADERS
        .split_whitespace()
        .map(|name| format!("#define _GLIBCXX_{name} 1\n"))
        .collect();
    let Some(folder) = precompiled::find_or_make(job, &(guards + lines), build)? else {
        return Ok(None);
    };
    match job.ask(&with_header(step.clone(), &folder).with(["-fsyntax-only"])) {
        Ok(_) => Ok(Some(folder)),
        Err(BuildError::Rejected(_)) => Ok(None),
        Err(other) => Err(other),
    }
}

/// The folder of the original's precompiled header, if the variant starts with the same lines.
pub fn header<'a>(
    job: &mut Job<'_>,
    step: &Step,
    groundwork: &'a Groundwork,
) -> Result<Option<&'a Folder>, BuildError> {
    let Some((precompiled, folder)) = &groundwork.header else {
        return Ok(None);
    };
    let lines = lines_to_precompile(job, step, leading_defines_and_includes)?;
    Ok((lines.as_ref() == Some(precompiled)).then_some(folder))
}

/// None of them changes the machine code. Empty unless the job is a variant.
pub fn flags(job: &Job<'_>) -> Vec<String> {
    let Some(mapping) = job.path_mapping() else {
        return Vec::new();
    };
    let mut flags = vec!["-pipe".into(), format!("-ffile-prefix-map={mapping}")];
    // Symbols take time to link, and differ where the code does not.
    if job.mode == Mode::Plain && cfg!(target_os = "linux") {
        flags.push("-s".into());
    }
    flags
}
