//! Kotlin. It runs on plain `java`, since the `kotlin` script would start it in a second class loader.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::jvm::{self, Class};
use super::siblings::{Siblings, has_function};
use crate::build::environment::joined;
use crate::build::job::Job;
use crate::build::step::Step;
use crate::build::toolchain::Toolchain;
use crate::build::{BuildError, Language, tools};
use crate::paths::file_name;

/// How `kotlinc -verbose` names its installation.
const HOME_LINE: &str = "logging: using Kotlin home directory ";
/// Within that, what a program is compiled against. Before Kotlin 1.8, it came in three parts.
const LIBRARIES: [&str; 4] = [
    "lib/kotlin-stdlib.jar",
    "lib/kotlin-stdlib-jdk7.jar",
    "lib/kotlin-stdlib-jdk8.jar",
    "lib/kotlin-reflect.jar",
];

const SIBLINGS: Siblings = Siblings {
    undefined: &["error: unresolved reference"],
    is_program: |text| has_function(text, "fun main"),
};

const TEMPLATE: &str = "\
fun main() {
    val input = System.`in`.bufferedReader()
}
";

pub struct Kotlin;

impl Toolchain for Kotlin {
    fn language(&self) -> Language {
        let compile = "kotlinc -nowarn -J-Xmx2g -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -d {folder} {source}";
        jvm::language("kotlin", "kt", compile).with_template(TEMPLATE)
    }

    fn runs(&self, language: &Language) -> bool {
        language.name == "kotlin" && !language.is_users_own
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        if job.language.runner_family() == "java" {
            jvm::locate_runtime(job)?;
        }
        let mut class_path = jvm::class_path(job);
        let log = SIBLINGS.compile(job, |job| compile(job, &class_path[1..]))?;
        job.product.warnings = without_log(&log);
        class_path.extend(standard_libraries(job, &log)?);
        jvm::run_with(job, &class_path);
        if job.language.run_uses("{class}") {
            job.product.class = main_class(job)?;
        }
        Ok(())
    }
}

/// Returns all that the compiler said.
fn compile(job: &mut Job<'_>, libraries: &[PathBuf]) -> Result<String, BuildError> {
    match job.ask_all(&kotlinc_step(job, libraries)) {
        Err(BuildError::Rejected(log)) if log.contains("error: ") => {
            Err(BuildError::Rejected(without_log(&log)))
        }
        // It failed before it had a word to say about the source, as with too new a JDK.
        Err(BuildError::Rejected(log)) if log.contains("\n\tat ") => {
            Err(unusable_compiler(job, without_log(&log)))
        }
        result => result,
    }
}

fn kotlinc_step(job: &Job<'_>, libraries: &[PathBuf]) -> Step {
    let mut step = job.compile_step(&job.sources).with(["-verbose"]);
    step.ignores_times = true;
    // The script starts a second JVM, which no flag reaches, to ask for its version.
    step.set("JAVA_TOOL_OPTIONS", "-XX:-UsePerfData");
    // A class is named after its file, whose name the JVM decodes by the locale.
    step.set("LC_ALL", "C.UTF-8");
    let mut temp = OsString::from("-Djava.io.tmpdir=");
    temp.push(&job.worker.temp);
    step.words.push(temp);
    // Conda's `kotlinc` finds the real one by this, which may name another environment or none.
    if let Some(prefix) = job.compiler.as_deref().and_then(tools::prefix)
        && prefix.join("conda-meta").is_dir()
    {
        step.set("CONDA_PREFIX", prefix);
    }
    if !libraries.is_empty() {
        step = step.with(["-cp".into(), joined(libraries)]);
    }
    step
}

/// What the compiler said of the source, and not of itself or its JVM.
fn without_log(text: &str) -> String {
    const STARTS: [&str; 4] = ["logging: ", "output: ", "Picked up ", "WARNING: "];
    let is_log = |line: &&str| {
        STARTS.iter().any(|start| line.starts_with(start)) || line.contains(" VM warning: ")
    };
    let lines = text.split_inclusive('\n');
    lines.filter(|line| !is_log(line)).collect()
}

fn standard_libraries(job: &Job<'_>, log: &str) -> Result<Vec<PathBuf>, BuildError> {
    let Some(home) = log.lines().find_map(|line| line.strip_prefix(HOME_LINE)) else {
        let cause = "with -verbose, it does not name the folder of Kotlin's library";
        return Err(unusable_compiler(job, cause.into()));
    };
    let files = LIBRARIES.iter().map(|name| Path::new(home).join(name));
    Ok(files.filter(|file| file.is_file()).collect())
}

fn unusable_compiler(job: &Job<'_>, cause: String) -> BuildError {
    let tool = job.language.compile.first().cloned().unwrap_or_default();
    BuildError::Unusable { tool, cause }
}

/// The class that a package names, or else the one that holds the `main` of the main file.
fn main_class(job: &Job<'_>) -> Result<String, BuildError> {
    let main = &job.product.main;
    let rank = |class: &Class| {
        // A lambda within `main`, and a companion object, also mention that name.
        let is_inner = class.name.contains('$');
        (
            !class.is_called(&file_name(main)),
            is_inner,
            !class.comes_from(main),
            !class.name.ends_with("Kt"),
        )
    };
    let classes = jvm::classes_in(job.folder).into_iter();
    match classes.filter(Class::has_main).min_by_key(rank) {
        Some(class) => Ok(class.name),
        None => Err(BuildError::Rejected("there is no `fun main()`".into())),
    }
}
