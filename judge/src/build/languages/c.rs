//! C and C++.

use std::path::{Path, PathBuf};

use crate::build::failure::is_from_linker;
use crate::build::input::Use;
use crate::build::job::Job;
use crate::build::toolchain::Toolchain;
use crate::build::{BuildError, Language, tools};

/// Each source that is added costs another compile.
const MAX_SOURCES: usize = 64;

const SANITIZERS: &str =
    "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer";

const C_TEMPLATE: &str = "\
#include <stdio.h>

int main(void) {
    return 0;
}
";

const CPP_TEMPLATE: &str = "\
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
}
";

pub struct C;
pub struct Cpp;

impl Toolchain for C {
    fn language(&self) -> Language {
        let compile = "gcc -O2 -std=gnu17 -DONLINE_JUDGE -pthread -o {binary} {source} -lm";
        Language::new("c", "c", compile, "{binary}")
            .with_static_flags("-static")
            .with_debug_flags(SANITIZERS)
            .with_template(C_TEMPLATE)
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        build(job)
    }
}

impl Toolchain for Cpp {
    fn language(&self) -> Language {
        let compile = "g++ -O2 -std=gnu++20 -DONLINE_JUDGE -pthread -o {binary} {source}";
        Language::new("cpp", "cpp cc cxx c++ C", compile, "{binary}")
            .with_static_flags("-static")
            .with_debug_flags(&format!("{SANITIZERS} -D_GLIBCXX_ASSERTIONS"))
            .with_template(CPP_TEMPLATE)
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        build(job)
    }
}

/// Where the linker misses what `dsu.h` declares, `dsu.cpp` is compiled too.
fn build(job: &mut Job<'_>) -> Result<(), BuildError> {
    if job.language.compile.is_empty() {
        return Ok(());
    }
    let mut sources = job.sources.clone();
    let alone = compile(job, &sources);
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
    if !is_from_linker(errors) || lacks_main || job.source.bundle.is_some() {
        return alone;
    }
    while sources.len() < MAX_SOURCES
        && let Some(next) = next_implementation(job, &sources)
    {
        // The compiler lists the headers of the last source only.
        sources.push(next);
        match compile(job, &sources) {
            Err(BuildError::Rejected(errors)) if is_from_linker(&errors) => {}
            result => return result,
        }
    }
    alone
}

fn compile(job: &mut Job<'_>, sources: &[PathBuf]) -> Result<(), BuildError> {
    let mut step = job.compile_step(sources);
    if job.compiler.as_deref().is_some_and(is_like_gcc) {
        step = step.with(["-MMD", "-MF"]).with([job.dependency_file()]);
    }
    let result = job.link(&step);
    job.note_modules();
    result
}

fn is_like_gcc(compiler: &Path) -> bool {
    let family = tools::family(compiler);
    let name = family.rsplit('-').next().unwrap_or_default();
    ["gcc", "g++", "clang", "clang++", "cc", "c++"].contains(&name)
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
