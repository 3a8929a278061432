//! All that can change a build, apart from the files that it uses.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::environment::{self, Variables};
use super::placeholders::Placeholders;
use super::stamp::digest;
use super::{BuildError, BuildSettings, Language, Mode, Source, tools};

/// One program to build.
#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    pub problem: &'a str,
    pub source: &'a Source,
    pub settings: &'a BuildSettings,
    pub mode: Mode,
}

#[derive(Hash)]
pub struct BuildKey {
    /// The judge's own code chooses some of a build's commands.
    judge_version: &'static str,
    source: Source,
    pub language: Arc<Language>,
    /// The compile command, with the limits filled in.
    command: Vec<OsString>,
    pub compiler: Option<PathBuf>,
    pub runner: Option<PathBuf>,
    pub variables: Variables,
    root: PathBuf,
    libraries: Vec<PathBuf>,
    mode: Mode,
    is_confined: bool,
}

impl BuildKey {
    /// Fails if a tool is not installed.
    pub fn new(request: BuildRequest<'_>) -> Result<BuildKey, BuildError> {
        let BuildRequest {
            source,
            settings,
            mode,
            ..
        } = request;
        let language = source.effective_language();
        let placeholders = Placeholders {
            tool: None,
            sources: &[],
            folder: Path::new(""),
            class: "",
            memory: settings.memory,
            mode,
        };
        Ok(BuildKey {
            judge_version: env!("CARGO_PKG_VERSION"),
            source: source.clone(),
            command: placeholders.fill(&language.compile_words(mode)),
            compiler: tool_of(&language.compile, &settings.root)?,
            runner: tool_of(&language.run, &settings.root)?,
            language,
            variables: environment::for_builds(settings),
            root: settings.root.clone(),
            libraries: settings.libraries.clone(),
            mode,
            is_confined: settings.hidden.is_some(),
        })
    }

    /// The name under which the cache keeps the latest build of this source.
    pub fn slot(&self) -> String {
        digest(&(
            self.judge_version,
            &self.source.path,
            self.mode,
            self.is_confined,
        ))
    }
}

/// `None` if there is no command, or it starts with a placeholder.
fn tool_of(command: &[String], root: &Path) -> Result<Option<PathBuf>, BuildError> {
    let Some(name) = command.first().filter(|word| !word.contains('{')) else {
        return Ok(None);
    };
    tools::find(name, root)
        .map(Some)
        .ok_or_else(|| BuildError::Missing(name.clone()))
}
