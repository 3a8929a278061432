//! Calls the C# compiler of the .NET SDK directly. MSBuild would take seconds, and want the network.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::build::input::Use;
use crate::build::job::Job;
use crate::build::step::Step;
use crate::build::toolchain::{replace_runner, unusable};
use crate::build::{BuildError, Language};
use crate::error::At;
use crate::paths::{entries, extension, file_name};

/// The word of `compile` that stands for the newest SDK's compiler.
const CSC: &str = "csc.dll";
pub const COMPILE: &str = "dotnet csc.dll -nologo -optimize+ -debug:embedded -unsafe -warn:0 -utf8output \
    -define:ONLINE_JUDGE -out:{folder}/program.dll {source}";
pub const RUN: &str = "dotnet {folder}/program.dll";

const FRAMEWORK: &str = "Microsoft.NETCore.App";
/// Without these, the runtime opens a socket for debuggers, maps its code through a huge file, and
/// needs libraries that may be missing.
const VARIABLES: [(&str, &str); 4] = [
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_EnableWriteXorExecute", "0"),
    ("DOTNET_LTTNG", "0"),
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
];

pub struct Compiler {
    csc: PathBuf,
    /// The assemblies that a program is compiled against.
    references: Vec<PathBuf>,
}

pub fn is_compiler(language: &Language) -> bool {
    language.compile.get(1).is_some_and(|word| word == CSC)
}

impl Compiler {
    /// Finds the compiler, and sets up all that the program needs in order to run.
    pub fn prepare(job: &mut Job<'_>) -> Result<Compiler, BuildError> {
        let variables = VARIABLES.map(|(name, value)| (name.into(), value.into()));
        job.product.variables.extend(variables);
        job.product.heap_limit_variable = Some("DOTNET_GCHeapHardLimit".into());

        let sdk = newest(
            job,
            "--list-sdks",
            "",
            "the SDK is not installed, only a runtime",
        )?;
        let runtime = newest(job, "--list-runtimes", FRAMEWORK, "no runtime is installed")?;
        let top = runtime.ancestors().nth(3).unwrap_or(&runtime);
        replace_runner(job, top.join("dotnet"));
        job.product.readable.push(top.into());
        write_runtime_config(job, &file_name(&runtime))?;
        Ok(Compiler {
            csc: sdk.join("Roslyn/bincore").join(CSC),
            references: references(job, top, &runtime)?,
        })
    }

    pub fn compile(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        let mut sources = job.sources.clone();
        sources.iter_mut().for_each(quote);
        let mut step = job.compile_step(&sources);
        step.words.retain(|word| word != CSC);
        step.words.insert(1, self.csc.clone().into());
        let references = self.references.iter().cloned().map(|mut file| {
            quote(&mut file);
            [OsString::from("-r:"), file.into()].join("".as_ref())
        });
        let step = with_variables(job, step.with(references));
        job.run(&step)
    }
}

/// The compiler takes a comma or a semicolon in a bare name for the end of that name.
fn quote(path: &mut PathBuf) {
    *path = ["".as_ref(), path.as_os_str(), "".as_ref()]
        .join("\"".as_ref())
        .into();
}

fn with_variables(job: &Job<'_>, mut step: Step) -> Step {
    step.variables.extend(job.product.variables.clone());
    step.ignores_times = true;
    step
}

/// The folder of the last of the lines `NAME VERSION [FOLDER]`, which `dotnet` lists from old to new.
fn newest(
    job: &mut Job<'_>,
    question: &str,
    name: &str,
    if_none: &str,
) -> Result<PathBuf, BuildError> {
    let step = with_variables(job, job.step(&job.compiler).with([question]));
    let listing = job.ask(&step).map_err(|failure| unusable(job, failure))?;
    let folder_of = |line: &str| {
        let (version, folder) = line.strip_prefix(name)?.trim().split_once(" [")?;
        Some(Path::new(folder.strip_suffix(']')?).join(version))
    };
    let folder = listing.lines().rev().find_map(folder_of);
    folder.ok_or_else(|| unusable(job, BuildError::Rejected(if_none.into())))
}

/// The newest set of reference assemblies that the runtime can run. Distributions package these
/// apart from the SDK.
fn references(job: &mut Job<'_>, top: &Path, runtime: &Path) -> Result<Vec<PathBuf>, BuildError> {
    let packs = top.join(format!("packs/{FRAMEWORK}.Ref"));
    job.depend_on(&packs, Use::Listing);
    let major = |folder: &Path| file_name(folder).split('.').next()?.parse::<u32>().ok();
    let mut versions = entries(&packs)?;
    versions.retain(|pack| major(pack) <= major(runtime));
    let Some(pack) = versions.pop() else {
        let cause = format!("its targeting pack is missing from {}", packs.display());
        return Err(unusable(job, BuildError::Rejected(cause)));
    };
    let mut files = Vec::new();
    for folder in entries(&pack.join("ref"))? {
        files.extend(entries(&folder)?);
    }
    files.retain(|file| extension(file) == "dll");
    Ok(files)
}

fn write_runtime_config(job: &Job<'_>, version: &str) -> Result<(), BuildError> {
    let config = json!({
        "runtimeOptions": {
            "framework": { "name": FRAMEWORK, "version": version },
            // Threads in the background would count towards the program's time.
            "configProperties": { "System.GC.Concurrent": false, "System.Runtime.TieredPGO": false },
        }
    });
    let file = job.binary().with_extension("runtimeconfig.json");
    Ok(fs::write(&file, config.to_string()).at(&file)?)
}
