//! Turns a source into a program that can be run, compiling it only when something has changed.

mod cache;
mod cargo;
mod compile;
mod java;
mod program;
mod stage;
mod stamp;
mod toolchain;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

pub use program::Program;
pub use stamp::{Stamp, digest, hash_file};

use self::cache::{Cache, Manifest};
use self::compile::Compilation;
use self::toolchain::Tool;
use crate::exec::Worker;
use crate::model::{At, Fault};
use crate::project::{Problem, Source};

/// Why a source did not become a program.
#[derive(Clone, Debug)]
pub enum Unbuilt {
    /// The compiler's first errors.
    Rejected(String),
    /// The compiler or interpreter of this name is not installed.
    Missing(String),
    Fault(Fault),
}

impl<E: Into<Fault>> From<E> for Unbuilt {
    fn from(error: E) -> Unbuilt {
        Unbuilt::Fault(error.into())
    }
}

impl Unbuilt {
    /// For a program that the judge itself needs.
    pub fn into_fault(self, path: &Path) -> Fault {
        match self {
            Unbuilt::Rejected(errors) => {
                Fault::at(path, format!("this does not compile:\n{errors}"))
            }
            Unbuilt::Missing(tool) => Fault::at(
                path,
                format!("this needs `{tool}`, which is not installed or not on the PATH"),
            ),
            Unbuilt::Fault(fault) => fault.or_at(path),
        }
    }
}

pub struct Builder {
    cache: Cache,
    confines: bool,
    /// By name, and by whether it compiles.
    tools: Mutex<HashMap<(String, bool), Option<Tool>>>,
    has_built: AtomicBool,
    /// For each source, the files that its build read.
    inputs: Mutex<HashMap<PathBuf, Vec<PathBuf>>>,
}

impl Builder {
    /// Builds go under `temp` if there is no cache folder to be had.
    pub fn new(temp: &Path, confines: bool) -> Result<Builder, Fault> {
        let cache = Cache::open(temp)?;
        Ok(Builder {
            cache,
            confines,
            tools: Mutex::default(),
            has_built: AtomicBool::new(false),
            inputs: Mutex::default(),
        })
    }

    pub fn cache_folder(&self) -> &Path {
        &self.cache.folder
    }

    pub fn inputs_of(&self, source: &Source) -> Vec<PathBuf> {
        let inputs = self.inputs.lock().unwrap_or_else(PoisonError::into_inner);
        inputs.get(&source.path).cloned().unwrap_or_default()
    }

    fn tool(&self, name: &str, compiles: bool) -> Result<Tool, Unbuilt> {
        let mut tools = self.tools.lock().unwrap_or_else(PoisonError::into_inner);
        let tool = tools
            .entry((name.into(), compiles))
            .or_insert_with(|| Tool::find(name, compiles, &self.cache));
        tool.clone().ok_or_else(|| Unbuilt::Missing(name.into()))
    }

    pub fn build(
        &self,
        worker: &mut Worker,
        source: &Source,
        problem: &Problem,
        debug: bool,
    ) -> Result<Program, Unbuilt> {
        let started = SystemTime::now();
        let mut inputs = source.files();
        // An unreadable source is a fault of the set-up, not a compile error.
        inputs.iter().try_for_each(|file| std::fs::File::open(file).map(drop).at(file))?;
        let (compile, run) = program::commands(source);
        let tool_of = |command: &[String], compiles: bool| {
            command
                .first()
                .filter(|word| !word.contains('{'))
                .map(|name| self.tool(name, compiles))
                .transpose()
        };
        let (compiler, runner) = (tool_of(&compile, true)?, tool_of(&run, false)?);

        let slot = digest(&(env!("CARGO_PKG_VERSION"), &source.path, debug));
        let recipe = digest(&(source, &inputs, compiler.as_ref().map(|tool| &tool.identity)));
        let (folder, manifest) = match self.cache.find(&slot, &recipe) {
            Some(found) => found,
            None => {
                self.has_built.store(true, Ordering::Relaxed);
                let folder = self.cache.new_folder(&slot)?;
                let mut compilation = Compilation {
                    builder: self,
                    worker,
                    source,
                    problem,
                    debug,
                    folder: &folder.path,
                    inputs: Vec::new(),
                };
                let built = compilation.run(compiler.as_ref());
                inputs.append(&mut compilation.inputs);
                self.inputs
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(source.path.clone(), inputs.clone());
                let manifest = Manifest::new(recipe, built?, inputs, &folder.path);
                self.cache.publish(&slot, &folder, &manifest, started)?;
                (folder, manifest)
            }
        };
        self.inputs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(source.path.clone(), manifest.input_paths());
        Ok(Program::new(source, run, folder, manifest.entry, compiler, runner, debug))
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        if *self.has_built.get_mut() {
            self.cache.trim();
        }
    }
}
