//! One build: runs the compiler under limits of its own, and notes which files it read.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::program::{BINARY, debugging, expand};
use super::stage::{STAGE, stage};
use super::toolchain::{Tool, family};
use super::{Builder, Unbuilt, java};
use crate::exec::{Access, Exit, Profile, Stdin, Stop, Streams, is_disk_full};
use crate::model::{At, Fault, Limits, Size, show_duration};
use crate::project::{Language, Problem, Source};
use crate::text::{Data, excerpt};

const TIME_LIMIT: Duration = Duration::from_secs(60);
const DEPENDENCY_FILE: &str = "inputs.d";

/// What toolchains need from the environment. The rest may hold secrets that a source could embed.
const VARIABLES: [&str; 20] = [
    "PATH",
    "HOME",
    "LANG",
    "LC_ALL",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "SDKROOT",
    "DEVELOPER_DIR",
    "RUSTUP_HOME",
    "RUSTUP_TOOLCHAIN",
    "CARGO_HOME",
    "JAVA_HOME",
    "GOROOT",
    "GOPATH",
    "PYENV_ROOT",
    "ASDF_DATA_DIR",
    "CCACHE_DIR",
];

pub struct Compilation<'a> {
    pub builder: &'a Builder,
    pub worker: &'a mut crate::exec::Worker,
    pub source: &'a Source,
    pub problem: &'a Problem,
    pub debug: bool,
    pub folder: &'a Path,
    /// The files that the compiler says it read, known after a failure too.
    pub inputs: Vec<PathBuf>,
}

impl Compilation<'_> {
    /// Returns the file or class that starts the program.
    pub fn run(&mut self, compiler: Option<&Tool>) -> Result<String, Unbuilt> {
        let Some(language) = self.source.language.as_deref() else {
            return self.without_language();
        };
        let is_java = language.run_uses("{class}");
        // A compiler finds what a source includes by itself, wherever that lies.
        let is_in_place = self.source.bundle.is_none() && !language.is_interpreted() && !is_java;
        let (mut files, entry) = if is_in_place {
            (vec![self.source.path.clone()], PathBuf::new())
        } else {
            stage(self.source, self.folder)?
        };
        if !is_java && !is_in_place && !self.folder.join(STAGE).join(&entry).is_file() {
            return Err(Unbuilt::Rejected(format!(
                "the entry point {} is missing",
                entry.display()
            )));
        }
        let first = files.first().cloned();
        files.retain(|file| Some(file) == first.as_ref() && !is_java || language.claims(file));
        if is_java {
            files.iter_mut().try_for_each(java::rename_after_public_class)?;
        }
        if language.name == "rust" {
            files.truncate(1);
        }
        if language.name == "go" && is_in_place && is_ignored_by_go(&self.source.path) {
            files = vec![self.folder.join("main.go")];
            fs::copy(&self.source.path, &files[0]).at(self.folder)?;
        }
        if !language.compile.is_empty() {
            let at_once = if language.is_interpreted() { 1 } else { files.len().max(1) };
            match files
                .chunks(at_once)
                .try_for_each(|files| self.compile(language, compiler, files))
            {
                Err(Unbuilt::Rejected(errors)) if is_in_place && language.name == "rust" => {
                    self.with_cargo(errors)?
                }
                other => other?,
            }
        }
        if language.run_uses("{binary}") && !self.folder.join(BINARY).exists() {
            return Err(Unbuilt::Rejected("the compiler wrote no program".into()));
        }
        let entry = entry.to_string_lossy();
        if !is_java {
            return Ok(entry.into());
        }
        let public = files.first().and_then(|file| file.file_stem()?.to_str()).unwrap_or_default();
        let class =
            java::main_class(self.folder, &[entry.trim_end_matches(".java"), public, "Main"]);
        class.ok_or_else(|| {
            Unbuilt::Rejected(
                "no class has a method `public static void main(String[] args)`".into(),
            )
        })
    }

    fn without_language(&mut self) -> Result<String, Unbuilt> {
        let (_, entry) = stage(self.source, self.folder)?;
        let staged = self.folder.join(STAGE);
        if self.source.bundle.is_some() && staged.join("build").exists() {
            // The shell runs a file that has no `#!` line too.
            let mut profile = self.profile(["/bin/sh", "-c", "./build"].map(OsString::from).into());
            profile.folder = Some(staged.clone());
            self.execute(&profile)?;
        }
        if !staged.join(&entry).is_file() {
            return Err(Unbuilt::Rejected("the build script made no `run`".into()));
        }
        Ok(entry.to_string_lossy().into())
    }

    fn compile(
        &mut self,
        language: &Language,
        compiler: Option<&Tool>,
        files: &[PathBuf],
    ) -> Result<(), Unbuilt> {
        let words = if self.debug {
            [debugging(&language.compile), language.debug_flags.clone()].concat()
        } else {
            language.compile.clone()
        };
        let mut command =
            expand(&words, compiler, self.folder, files, "", self.problem.limits.memory);
        let family = family(Path::new(&command[0]));
        if family == "rustc" {
            command.push(format!("--emit=link,dep-info={DEPENDENCY_FILE}").into());
        } else if ["gcc", "g++", "clang", "clang++", "cc", "c++"]
            .iter()
            .any(|name| family == *name || family.ends_with(&format!("-{name}")))
        {
            command.extend(["-MD", "-MF", DEPENDENCY_FILE].map(OsString::from));
        }
        let go_cache =
            (family == "go").then(|| self.builder.cache.work_folder("go")).transpose()?;
        let static_flags = if self.debug { &[][..] } else { &language.static_flags };
        let mut profile = self.profile(
            command.iter().cloned().chain(static_flags.iter().map(OsString::from)).collect(),
        );
        if let Some(cache) = &go_cache {
            profile.environment.extend([
                ("GOCACHE".into(), cache.path.clone().into()),
                ("CGO_ENABLED".into(), "0".into()),
            ]);
        }
        let mut result = self.execute(&profile);
        let blames_linker = |errors: &str| {
            ["ld:", "linking with", "linker", "-static"].iter().any(|sign| errors.contains(sign))
        };
        if matches!(&result, Err(Unbuilt::Rejected(errors)) if !static_flags.is_empty() && blames_linker(errors))
        {
            result = self.execute(&self.profile(command));
        }
        self.note_inputs(&self.folder.join(DEPENDENCY_FILE));
        result
    }

    pub(super) fn profile(&self, command: Vec<OsString>) -> Profile {
        let time = self.problem.package.as_ref().map_or(TIME_LIMIT, |rules| rules.compile_time);
        let mut profile = Profile::new(
            command,
            Limits { time, memory: Size::from_mib(4096), output: Size::from_mib(1024) },
        );
        let is_needed = |name: &OsString| {
            name.to_str().is_some_and(|name| VARIABLES.contains(&name) || name.starts_with("NIX_"))
        };
        profile.environment =
            env::vars_os().filter(|(name, _)| is_needed(name) || !self.builder.confines).collect();
        profile.folder = Some(self.folder.into());
        profile.streams = Streams::Merged;
        // A folder that holds the source or the build cannot be closed, even if it holds cases too.
        let is_separate = |hidden: &&PathBuf| {
            !self.folder.starts_with(hidden)
                && !self.worker.temp.starts_with(hidden)
                && !self.source.path.starts_with(hidden)
        };
        let is_cases = |hidden: &&PathBuf| {
            self.problem.case_folder.starts_with(hidden) && hidden.ends_with("cases")
        };
        let hidden = self
            .problem
            .hidden
            .iter()
            .filter(is_cases)
            .chain([&self.problem.case_folder])
            .filter(is_separate)
            .cloned();
        profile.access =
            self.builder.confines.then(|| Access::all_but(&hidden.collect::<Vec<PathBuf>>()));
        profile
    }

    pub(super) fn execute(&mut self, profile: &Profile) -> Result<(), Unbuilt> {
        const KEPT: u64 = 1 << 16;
        let mut running =
            self.worker.jury()?.run(profile, Vec::new(), Stdin::Data(&Data::Bytes(Vec::new())))?;
        let mut said: Vec<u8> = Vec::new();
        running.by_ref().take(KEPT).read_to_end(&mut said)?;
        let observed = running.finish()?;
        drop(running);
        if observed.exit == Exit::Code(0) && observed.stop.is_none() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&said)
            .replace(&format!("{}/", self.folder.join(STAGE).display()), "");
        for folder in [self.folder, &self.worker.temp] {
            if is_disk_full(folder)
                || said.lines().any(|line| {
                    line.trim_end_matches([')', '.']).ends_with("No space left on device")
                })
            {
                return Err(Fault::at(folder, "the disk is full").into());
            }
        }
        let errors = first_errors(&said);
        Err(Unbuilt::Rejected(match observed.stop {
            Some(Stop::Cpu | Stop::Wall) => {
                format!("the build took more than {}\n{errors}", show_duration(profile.limits.time))
            }
            Some(Stop::Memory) => {
                format!("the build took more than {}\n{errors}", profile.limits.memory)
            }
            _ if errors.is_empty() => "the compiler failed without a word".into(),
            _ => errors,
        }))
    }

    /// Reads the first rule of a file in `make`'s syntax.
    pub(super) fn note_inputs(&mut self, rules: &Path) {
        let rules = fs::read_to_string(rules).at(rules).unwrap_or_default().replace("\\\n", " ");
        let needs = rules
            .lines()
            .next()
            .and_then(|rule| rule.split_once(": "))
            .map_or("", |(_, needs)| needs);
        let needs = needs.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
        let paths = needs.split_whitespace().map(|word| self.folder.join(word.replace('\0', " ")));
        self.inputs.extend(paths.filter(|path| !path.starts_with(self.folder)));
    }
}

fn is_ignored_by_go(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['_', '.']) || name.ends_with("_test.go")
}

/// Warnings may come first and crowd the errors out.
fn first_errors(said: &str) -> String {
    const CONTEXT: usize = 3;
    let lines: Vec<&str> = said.lines().collect();
    let first = lines
        .iter()
        .position(|line| line.contains("error"))
        .filter(|&first| first > 2 * CONTEXT)
        .map_or(0, |first| first - CONTEXT);
    let text = lines[first..].join("\n");
    excerpt(text.as_bytes(), text.len() as u64, 24)
}
