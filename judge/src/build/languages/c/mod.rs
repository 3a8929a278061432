//! C and C++.

mod compiler;
mod debug;
mod diagnostics;
mod headers;
mod includes;
mod poj;
mod precompiling;
mod quick_tracing;
mod repairs;
mod variants;

use self::debug::{CHECKED_LIBRARY, SANITIZERS};
use crate::build::groundwork::Groundwork;
use crate::build::job::Job;
use crate::build::toolchain::{BuildInCache, Toolchain};
use crate::build::{BuildError, Dialect, Language, Mode};

/// Those that mostly point at a real bug in a contest program.
const WARNINGS: &str = "-Wreturn-type -Wuninitialized -Wformat -Wsequence-point -Wempty-body -Wmain \
    -Wno-unused-result";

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
        Language::new("c", "c", &format!("{compile} {WARNINGS}"), "{binary}")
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
        let compile = format!("{compile} {WARNINGS}");
        Language::new("cpp", "cpp cc cxx c++ C", &compile, "{binary}")
            .with_static_flags("-static")
            .with_debug_flags(&format!("{SANITIZERS} {CHECKED_LIBRARY}"))
            .with_template(CPP_TEMPLATE)
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        build(job)
    }

    fn lay_groundwork(
        &self,
        job: &mut Job<'_>,
        build: BuildInCache<'_>,
    ) -> Result<Groundwork, BuildError> {
        if !compiler::is_like_gcc(job) {
            return Ok(Groundwork::default());
        }
        variants::lay_groundwork(job, build)
    }
}

fn build(job: &mut Job<'_>) -> Result<(), BuildError> {
    if job.language.compile.is_empty() {
        return Ok(());
    }
    if job.language.is_header {
        let flags = match job.mode {
            Mode::Plain => Vec::new(),
            Mode::Debug => debug::library_flags(job)?,
        };
        return precompiling::make(job, &flags);
    }
    let result = match job.mode {
        Mode::Plain => build_in_dialect(job, &[]),
        Mode::Debug => debug::build(job, build_in_dialect),
    };
    let may_hint = job.language.dialect == Dialect::Modern && job.groundwork.is_none();
    match result {
        Err(BuildError::Rejected(errors)) if may_hint => {
            Err(BuildError::Rejected(poj::with_hint(job, errors)))
        }
        result => result,
    }
}

fn build_in_dialect(job: &mut Job<'_>, flags: &[String]) -> Result<(), BuildError> {
    match job.language.dialect {
        Dialect::Modern => compiler::build(job, flags),
        Dialect::Poj => poj::build(job, flags),
    }
}
