//! Runs a C or C++ compiler on a program's sources.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::quick_tracing::with_quick_tracing;
use super::{precompiling, variants};
use crate::build::cache::Folder;
use crate::build::failure::is_from_linker;
use crate::build::input::Use;
use crate::build::job::Job;
use crate::build::step::Step;
use crate::build::warm::link_with_server;
use crate::build::{BuildError, Dialect, tools};
use crate::text::source_text;

/// Each source that is added costs another compile.
const MAX_SOURCES: usize = 64;

#[derive(Clone, Copy)]
pub enum Vendor {
    Gcc,
    Clang,
    /// A wrapper, or another compiler.
    Unknown,
}

/// Where the linker misses what `dsu.h` declares, `dsu.cpp` is compiled too.
pub fn build(job: &mut Job<'_>, flags: &[String]) -> Result<(), BuildError> {
    let mut sources = job.sources.clone();
    let alone = compile(job, &sources, flags);
    let Err(BuildError::Rejected(errors)) = &alone else {
        return alone;
    };
    let lacks_main = [
        "reference to `main'",
        "symbol: main",
        "\"_main\", referenced",
    ]
    .iter()
    .any(|sign| errors.contains(sign));
    if !is_from_linker(errors) || lacks_main || job.source.staged.is_some() {
        return alone;
    }
    while sources.len() < MAX_SOURCES
        && let Some(next) = next_implementation(job, &sources)
    {
        // The compiler lists the headers of the last source only.
        sources.push(next);
        match compile(job, &sources, flags) {
            Err(BuildError::Rejected(errors)) if is_from_linker(&errors) => {}
            result => return result,
        }
    }
    alone
}

fn compile(job: &mut Job<'_>, sources: &[PathBuf], flags: &[String]) -> Result<(), BuildError> {
    let mut step = job.compile_step(sources).with(flags);
    if job.language.dialect == Dialect::Poj {
        // Its repairs follow from the compiler's messages, so they must be there and in English.
        step.words.retain(|word| word != "-w");
        step.set("LC_ALL", "C");
    }
    let result = if is_like_gcc(job) {
        step = step.with(["-MMD", "-MF"]).with([job.dependency_file()]);
        step = step.with(variants::flags(job));
        match sources {
            [_] => compile_with_header(job, &step),
            _ => link(job, &step),
        }
    } else {
        job.link(&step)
    };
    job.note_modules();
    result
}

/// Uses a precompiled header, if there is one.
fn compile_with_header(job: &mut Job<'_>, step: &Step) -> Result<(), BuildError> {
    let found: Option<Folder>;
    let header = match job.groundwork {
        Some(groundwork) => variants::header(job, step, groundwork)?,
        None => {
            found = precompiling::find(job, step)?;
            found.as_ref()
        }
    };
    let Some(folder) = header else {
        return with_quick_tracing(job, step, link);
    };
    match link(job, &precompiling::with_header(step.clone(), folder)) {
        Err(BuildError::Rejected(errors)) if precompiling::is_involved(&errors) => link(job, step),
        result => {
            precompiling::hide_in_warnings(job, folder);
            result
        }
    }
}

fn link(job: &mut Job<'_>, step: &Step) -> Result<(), BuildError> {
    // Passed this way, the object is no source even after `-x c++`.
    let with_object = |step: Step, object: PathBuf| step.with(["-Xlinker"]).with([object]);
    link_with_server(job, step, with_object, |job, step| job.link(step))
}

/// Whether the command is known to take the flags that GCC and Clang share.
pub fn is_like_gcc(job: &Job<'_>) -> bool {
    let family = job.compiler.as_deref().map(tools::family);
    let family = family.unwrap_or_default();
    let name = family.rsplit('-').next().unwrap_or_default();
    ["gcc", "g++", "clang", "clang++", "cc", "c++"].contains(&name)
}

/// The compiler is asked, since macOS calls Clang `gcc`.
pub fn vendor(job: &mut Job<'_>) -> Result<Vendor, BuildError> {
    if !is_like_gcc(job) {
        return Ok(Vendor::Unknown);
    }
    let version = job.ask(&job.step(&job.compiler).with(["--version"]))?;
    Ok(if version.contains("clang") {
        Vendor::Clang
    } else {
        Vendor::Gcc
    })
}

/// The text of the user's files, as far as the compiles so far have found them.
pub fn own_text(job: &Job<'_>) -> String {
    let files: BTreeSet<&PathBuf> = job.sources.iter().chain(&job.product.modules).collect();
    let hidden = job.settings.hidden.as_ref();
    files
        .into_iter()
        .filter(|file| !hidden.is_some_and(|hidden| hidden.covers_target_of(file)))
        .map(|file| source_text(file) + "\n")
        .collect()
}

/// A source that is named after one of the headers, and is neither compiled nor included yet.
fn next_implementation(job: &mut Job<'_>, sources: &[PathBuf]) -> Option<PathBuf> {
    let named = [sources, &job.product.modules].concat();
    let real: Vec<PathBuf> = named
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    // It may lie beside a link to the header, or beside the header itself.
    for header in named.iter().chain(&real) {
        if job.language.claims(header) {
            continue;
        }
        for extension in &job.language.extensions {
            let candidate = header.with_extension(extension);
            job.depend_on(&candidate, Use::Presence);
            if candidate
                .canonicalize()
                .is_ok_and(|file| file.is_file() && !real.contains(&file))
            {
                return Some(candidate);
            }
        }
    }
    None
}
