//! Makes and uses precompiled headers, with GCC and Clang.

use std::fs;

use super::includes::{ALL_IN_ONE, leading_includes};
use super::quick_tracing::with_quick_tracing;
use crate::build::cache::Folder;
use crate::build::input::Use;
use crate::build::job::Job;
use crate::build::precompiled::{self, HEADER};
use crate::build::step::Step;
use crate::build::{BuildError, Dialect};
use crate::error::At;

/// Both compilers look for this beside a header that `-include` names.
const PRECOMPILED: &str = "includes.h.gch";

/// Builds the job's source, a list of includes. `flags` are those that its users will have too.
pub fn make(job: &mut Job<'_>, flags: &[String]) -> Result<(), BuildError> {
    let header = job.folder.join(HEADER);
    fs::copy(&job.source.path, &header).at(&header)?;
    let mut step = job.compile_step(std::slice::from_ref(&header)).with(flags);
    step.words
        .splice(1..1, ["-x", "c++-header", "-c"].map(Into::into));
    let step = step.with(["-MMD", "-MF"]).with([job.dependency_file()]);
    with_quick_tracing(job, &step, |job, step| job.run(step))?;
    job.note_modules();
    // A source includes them all again, which only a system header is sure to bear.
    if job
        .product
        .modules
        .iter()
        .any(|file| !file.starts_with(job.folder))
    {
        return Err(BuildError::Rejected(
            "one of these headers is the user's own".into(),
        ));
    }
    let precompiled = job.folder.join(PRECOMPILED);
    Ok(fs::rename(job.binary(), &precompiled).at(&precompiled)?)
}

/// The folder of a precompiled header that `step` can use to compile the job's main file alone.
pub fn find(job: &mut Job<'_>, step: &Step) -> Result<Option<Folder>, BuildError> {
    match lines_to_precompile(job, step, leading_includes)? {
        Some(includes) => precompiled::find(job, &includes),
        None => Ok(None),
    }
}

/// What `leading_lines` takes from the main file, if `step` could use a precompiled header for that.
pub fn lines_to_precompile(
    job: &mut Job<'_>,
    step: &Step,
    leading_lines: fn(&str) -> String,
) -> Result<Option<String>, BuildError> {
    let own_words = job.language.compile_words(job.mode);
    let includes_more =
        |word: &String| word.starts_with("-include") || word.starts_with("-imacros");
    let undefines = step
        .words
        .iter()
        .any(|word| word.as_encoded_bytes().starts_with(b"-U"));
    if !job.language.claims("a.cpp".as_ref())
        || job.language.dialect != Dialect::Modern
        || own_words.iter().any(includes_more)
        || undefines
    {
        return Ok(None);
    }
    let main = job.product.main.clone();
    let text = match job.source.staged {
        Some(_) => fs::read(&main).at(&main)?,
        None => job.read(&main)?,
    };
    let text = String::from_utf8_lossy(&text);
    let includes = leading_lines(&text);
    if includes.is_empty() || has_own_all_in_one(job, &text, &own_words) {
        return Ok(None);
    }
    Ok(Some(includes))
}

fn has_own_all_in_one(job: &mut Job<'_>, source: &str, command: &[String]) -> bool {
    if !source.contains(&format!("\"{ALL_IN_ONE}\"")) {
        return false;
    }
    let beside = job.source_folder().join(ALL_IN_ONE);
    if job.source.staged.is_none() {
        job.depend_on(&beside, Use::Presence);
    }
    beside.exists() || command.iter().any(|word| word.starts_with("-iquote"))
}

pub fn with_header(mut step: Step, folder: &Folder) -> Step {
    // Only the first `-include` may be precompiled.
    let words = ["-include".into(), folder.path.join(HEADER).into()];
    step.words.splice(1..1, words);
    step.work_folders.push(folder.path.clone());
    step
}

/// Names the main file in place of the header. The line number goes, since it may differ there.
pub fn hide_in_warnings(job: &mut Job<'_>, folder: &Folder) {
    let header = format!("{}:", folder.path.join(HEADER).display());
    let main = job.product.main.display().to_string();
    let mut parts = job.product.warnings.split(&header);
    let mut warnings = parts.next().unwrap_or_default().to_owned();
    for after_header in parts {
        warnings += &main;
        warnings += after_header.trim_start_matches(|digit: char| digit.is_ascii_digit());
    }
    job.product.warnings = warnings;
}

/// Whether the errors may be the header's doing, or show it to the user.
pub fn is_involved(errors: &str) -> bool {
    [HEADER, "precompiled", "PCH file"]
        .iter()
        .any(|sign| errors.contains(sign))
}
