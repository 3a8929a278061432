//! C#, with the .NET SDK where that is installed, and otherwise with Mono.

use std::path::{Path, PathBuf};

use super::dotnet;
use super::siblings::{Siblings, has_function};
use crate::build::job::Job;
use crate::build::toolchain::Toolchain;
use crate::build::{BuildError, Language, tools};
use crate::model::Size;

const MONO_COMPILE: &str = "mcs -optimize+ -debug -unsafe -warn:0 -codepage:utf8 -define:ONLINE_JUDGE \
    -r:System.Numerics -out:{binary} {source}";
/// `--debug` only puts lines into stack traces. Under a hard limit, Mono's collector fails an assertion.
const MONO_RUN: &str = "mono --debug --gc-params=soft-heap-limit={memory_mib}m {binary}";
const MONO_VARIABLES: [(&str, &str); 2] = [
    ("MONO_DISABLE_SHARED_AREA", "1"),
    ("MONO_DEBUG", "no-gdb-backtrace"),
];

const SIBLINGS: Siblings = Siblings {
    // An unknown name, type, namespace, member of a type, and extension method.
    undefined: &["cs0103", "cs0246", "cs0234", "cs0117", "cs1061"],
    is_program: |text| has_function(text, "Main") || starts_with_statement(text),
};

const TEMPLATE: &str = "\
using System;

public class Program
{
    public static void Main()
    {
    }
}
";

pub struct CSharp;

impl Toolchain for CSharp {
    fn language(&self) -> Language {
        // Only .NET is told a hard limit, so what Mono does not need would go to the program.
        let (compile, run, extra_mib) = if prefers_dotnet() {
            (dotnet::COMPILE, dotnet::RUN, 96)
        } else {
            (MONO_COMPILE, MONO_RUN, 32)
        };
        Language {
            // Optimised code on .NET blames a bad index on the first line of its method.
            debug_flags: vec!["-optimize-".into()],
            extra_memory: Size::from_mib(extra_mib),
            ..Language::new("csharp", "cs", compile, run).with_template(TEMPLATE)
        }
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        if dotnet::is_compiler(job.language) {
            let compiler = dotnet::Compiler::prepare(job)?;
            SIBLINGS.compile(job, |job| compiler.compile(job))
        } else {
            prepare_mono(job);
            SIBLINGS.compile(job, compile_with_mono)
        }
    }
}

/// Mono's compiler stops at C# 7, but `dotnet` may be a runtime with no compiler at all.
fn prefers_dotnet() -> bool {
    let find = |name: &str| tools::find(name, Path::new(""));
    let has_sdk = |dotnet: PathBuf| {
        let real = dotnet.canonicalize().unwrap_or(dotnet);
        real.with_file_name("sdk").is_dir()
    };
    find("dotnet").is_some_and(|dotnet| has_sdk(dotnet) || find("mcs").is_none())
}

fn prepare_mono(job: &mut Job<'_>) {
    let product = &mut job.product;
    let variables = MONO_VARIABLES.map(|(name, value)| (name.into(), value.into()));
    product.variables.extend(variables);
    // Its settings, which say where its own native libraries are.
    let real = product
        .runner
        .as_ref()
        .and_then(|mono| mono.canonicalize().ok());
    let prefix = real.as_deref().and_then(tools::prefix);
    let tops = prefix.into_iter().chain([Path::new("/")]);
    product
        .readable
        .extend(tops.map(|top| top.join("etc/mono")));
}

fn compile_with_mono(job: &mut Job<'_>) -> Result<(), BuildError> {
    let mut step = job.compile_step(&job.sources);
    step.ignores_times = true;
    step.variables.extend(job.product.variables.clone());
    step.set("LC_ALL", "C.UTF-8");
    job.run(&step)
}

/// Whether a file is a program without `Main`, whose first line of code declares no type.
fn starts_with_statement(text: &str) -> bool {
    const DECLARATIONS: &str = "namespace public internal file static sealed abstract partial \
        readonly ref unsafe class struct record interface enum delegate";
    let is_preamble = |line: &&str| {
        let starts = ["//", "/*", "*", "#", "[", "using ", "global "];
        line.is_empty() || starts.iter().any(|start| line.starts_with(start))
    };
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let first = lines.find(|line| !is_preamble(line));
    let word = first.and_then(|line| line.split_whitespace().next());
    word.is_some_and(|word| !DECLARATIONS.split_whitespace().any(|known| known == word))
}
