//! One build in progress: what a language's toolchain works with.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::environment::Variables;
use super::input::{Inspector, Use};
use super::record::Record;
use super::step::Step;
use super::template::{BINARY, Placeholders};
use super::{BuildError, BuildSettings, Language, Mode, Source, stage};
use crate::error::At;
use crate::exec::Worker;

pub struct Job<'a> {
    pub source: &'a Source,
    pub language: &'a Language,
    pub settings: &'a BuildSettings,
    pub mode: Mode,
    pub variables: &'a Variables,
    pub compiler: Option<PathBuf>,
    /// The build's own folder.
    pub folder: &'a Path,
    /// The file to build; for a bundle, the copies of all its files in this language.
    pub sources: Vec<PathBuf>,
    pub product: Product,
    pub record: Record,
    pub cache: &'a Cache,
    pub worker: &'a mut Worker,
}

/// What a build has found out about its program.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Product {
    /// The file that starts it.
    pub main: PathBuf,
    /// The JVM class that starts it.
    pub class: String,
    /// Its interpreter, behind whatever a version manager has put in front.
    pub runner: Option<PathBuf>,
    pub variables: Vec<(OsString, OsString)>,
    /// What it needs to read, beyond its own folder and its runner's installation.
    pub readable: Vec<PathBuf>,
    /// The user's other files that the language says it uses.
    pub modules: Vec<PathBuf>,
    /// Names that it imports and that were not found; it may add their folder when it runs.
    pub unresolved: Vec<String>,
    /// It only defines things, and would do nothing if it were run.
    pub is_inert: bool,
}

impl Job<'_> {
    pub fn build(&mut self) -> Result<(), BuildError> {
        match &self.source.bundle {
            Some(bundle) => stage::stage(self, bundle)?,
            None => self.depend_on(&self.source.path, Use::Contents),
        }
        if self.source.bundle.is_some() && self.source.language.is_none() {
            return stage::run_build_script(self);
        }
        if !self.language.run_uses("{class}") && !self.product.main.is_file() {
            let entry = self.product.main.file_name().unwrap_or_default().display();
            return Err(BuildError::Rejected(format!(
                "the entry point {entry} is missing"
            )));
        }
        self.language.toolchain().build(self)?;
        if self.language.run_uses("{binary}") && !self.binary().exists() {
            return Err(BuildError::Rejected("the compiler wrote no program".into()));
        }
        Ok(())
    }

    pub fn binary(&self) -> PathBuf {
        self.folder.join(BINARY)
    }

    /// The folder of the main file.
    pub fn source_folder(&self) -> PathBuf {
        self.product.main.parent().unwrap_or(self.folder).into()
    }

    /// The files that may be the main one: just that one, unless a bundle leaves it open.
    pub fn main_candidates(&self) -> Vec<PathBuf> {
        match &self.source.bundle {
            Some(bundle) if bundle.entry.is_none() => self.sources.clone(),
            _ => vec![self.product.main.clone()],
        }
    }

    /// For what the judge itself looks at, since only the build's commands are recorded.
    pub fn depend_on(&mut self, path: &Path, used: Use) {
        let input = Inspector::new(self.settings.hidden.as_deref()).input(path, used);
        self.record.inputs.push(input);
    }

    /// Reads a file on the build's behalf, and so with no more rights than its compiler.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, BuildError> {
        self.depend_on(path, Use::Contents);
        if self
            .settings
            .hidden
            .as_ref()
            .is_some_and(|hidden| hidden.covers_target_of(path))
        {
            let cause = format!(
                "{} is one of the cases, which no build may read",
                path.display()
            );
            return Err(BuildError::Rejected(cause));
        }
        Ok(fs::read(path).at(path)?)
    }

    /// A command that starts in the root.
    pub fn step(&self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Step {
        Step::new(
            words.into_iter().map(Into::into).collect(),
            self.settings,
            self.variables,
        )
    }

    /// The language's `compile` command for `sources`.
    pub fn compile_step(&self, sources: &[PathBuf]) -> Step {
        let placeholders = Placeholders {
            tool: self.compiler.as_deref(),
            sources,
            folder: self.folder,
            class: "",
            memory: self.settings.memory,
            mode: self.mode,
        };
        let mut step = self.step(placeholders.fill(&self.language.compile_words(self.mode)));
        if self.language.compiles_into_working_folder() {
            step.folder = self.folder.into();
        }
        step
    }

    /// Runs `compile`, if there is such a command: on all sources at once, or as a syntax check on each.
    pub fn compile(&mut self) -> Result<(), BuildError> {
        if self.language.compile.is_empty() {
            return Ok(());
        }
        let sources = self.sources.clone();
        let at_once = if self.language.is_interpreted() {
            1
        } else {
            sources.len().max(1)
        };
        for files in sources.chunks(at_once) {
            self.run(&self.compile_step(files))?;
        }
        Ok(())
    }

    /// Links statically where that works, since such a program starts faster.
    pub fn link(&mut self, step: &Step) -> Result<(), BuildError> {
        if self.mode == Mode::Plain && !self.language.static_flags.is_empty() {
            match self.run(&step.clone().with(&self.language.static_flags)) {
                Err(BuildError::Rejected(errors)) if is_from_linker(&errors) => {}
                result => return result,
            }
        }
        self.run(step)
    }

    /// Where the compiler is told to list what it read, in `make`'s syntax.
    pub fn dependency_file(&self) -> PathBuf {
        self.folder.join("inputs.d")
    }

    /// Takes the modules from the first rule of that list.
    pub fn note_modules(&mut self) {
        let rules = fs::read_to_string(self.dependency_file()).unwrap_or_default();
        let rules = rules.replace("\\\n", " ");
        let Some((_, needs)) = rules.lines().next().and_then(|rule| rule.split_once(": ")) else {
            return;
        };
        let needs = needs
            .replace("\\ ", "\0")
            .replace("\\#", "#")
            .replace("$$", "$");
        for word in needs.split_whitespace() {
            self.product
                .modules
                .push(self.settings.root.join(word.replace('\0', " ")));
        }
    }
}

pub fn is_from_linker(errors: &str) -> bool {
    ["ld:", "linking with", "linker", "-static"]
        .iter()
        .any(|sign| errors.contains(sign))
}
