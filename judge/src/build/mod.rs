//! Turns a source into a program that can be run.
//!
//! A source is built where it lies. Every path that its compiler uses is recorded, and the build is
//! reused only while all of them are as they were. Where that cannot be known, it is built again.

mod cache;
mod environment;
mod input;
mod job;
mod key;
mod language;
mod languages;
mod outcome;
mod program;
mod record;
mod source;
mod stage;
mod stamp;
mod step;
mod template;
mod tools;

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use language::{Language, Languages};
pub use outcome::{Build, BuildError};
pub use program::Program;
pub use record::{RECORDER_FLAG, record};
pub use source::{Bundle, Source};
pub use stamp::{Stamp, digest, hash_file};

use self::cache::{Cache, Folder, Manifest};
use self::job::{Job, Product};
use self::key::BuildKey;
use self::record::Record;
use crate::error::{At, Error};
use crate::exec::{Hidden, Worker};
use crate::model::Size;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    #[default]
    Plain,
    /// With sanitizers and overflow checks.
    Debug,
}

impl Mode {
    /// The macro, `cfg` or variable by which a program knows where it runs.
    fn flag(self) -> &'static str {
        match self {
            Mode::Plain => "ONLINE_JUDGE",
            Mode::Debug => "LOCAL",
        }
    }
}

/// What a problem says about the building of its programs.
#[derive(Clone)]
pub struct BuildSettings {
    /// What the paths in a language's commands are relative to.
    pub root: PathBuf,
    pub libraries: Vec<PathBuf>,
    /// A script anywhere under this folder may read all of it.
    pub solution_folder: Option<PathBuf>,
    /// `None` if nothing is confined.
    pub hidden: Option<Arc<Hidden>>,
    /// The memory limit of runs, which a command may mention.
    pub memory: Size,
    /// For each command of a build.
    pub time_limit: Duration,
}

/// Whether a compile error from an earlier run of the judge will do.
#[derive(Clone, Copy, PartialEq)]
enum OldErrors {
    Accept,
    Repeat,
}

pub struct Builder {
    cache: Cache,
    /// For temporary files.
    temp: PathBuf,
    has_built: AtomicBool,
    /// What this run of the judge has built or found, by problem, source and mode.
    builds: Mutex<HashMap<(String, PathBuf, Mode), Arc<Build>>>,
}

/// One program to build.
#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    pub problem: &'a str,
    pub source: &'a Source,
    pub settings: &'a BuildSettings,
    pub mode: Mode,
}

impl Builder {
    /// Builds go under `temp` if there is no cache folder to be had.
    pub fn new(temp: &Path) -> Result<Builder, Error> {
        Ok(Builder {
            cache: Cache::open(temp)?,
            temp: temp.into(),
            has_built: AtomicBool::new(false),
            builds: Mutex::default(),
        })
    }

    pub fn build(&self, worker: &mut Worker, request: BuildRequest<'_>) -> Arc<Build> {
        self.build_once(worker, request, OldErrors::Repeat)
    }

    /// Like `build`, to learn what a file is and uses. A module never compiles on its own, so a
    /// cached failure is good enough here, though never for a verdict.
    pub fn survey(&self, worker: &mut Worker, request: BuildRequest<'_>) -> Arc<Build> {
        self.build_once(worker, request, OldErrors::Accept)
    }

    /// All builds so far.
    pub fn builds(&self) -> Vec<Arc<Build>> {
        self.builds
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .values()
            .cloned()
            .collect()
    }

    pub fn builds_of(&self, problem: &str) -> Vec<Arc<Build>> {
        let builds = self.builds.lock().unwrap_or_else(PoisonError::into_inner);
        builds
            .iter()
            .filter(|(name, _)| name.0 == problem)
            .map(|(_, build)| build.clone())
            .collect()
    }

    fn build_once(
        &self,
        worker: &mut Worker,
        request: BuildRequest<'_>,
        old: OldErrors,
    ) -> Arc<Build> {
        let builds = || self.builds.lock().unwrap_or_else(PoisonError::into_inner);
        let name = (
            request.problem.to_string(),
            request.source.path.clone(),
            request.mode,
        );
        let known = builds().get(&name).cloned();
        if let Some(build) = known.filter(|build| old == OldErrors::Accept || !build.is_old_error) {
            return build;
        }
        let build = self.find_or_make(worker, request, old);
        let build = Arc::new(build.unwrap_or_else(|unbuilt| Build::not_started(request, unbuilt)));
        builds().insert(name, build.clone());
        build
    }

    fn find_or_make(
        &self,
        worker: &mut Worker,
        request: BuildRequest<'_>,
        old: OldErrors,
    ) -> Result<Build, BuildError> {
        // An unreadable source is a fault of the set-up, not a compile error.
        for file in request.source.files() {
            File::open(&file).at(&file)?;
        }
        let key = BuildKey::new(request)?;
        let closed = vec![self.cache.folder.clone(), self.temp.clone()];
        if let Some((folder, manifest)) = self.cache.find(&key, request.settings.hidden.as_deref())
            && (manifest.errors.is_none() || old == OldErrors::Accept)
        {
            let is_old_error = manifest.errors.is_some();
            return Ok(Build {
                is_old_error,
                ..Build::new(request, key, folder, manifest, closed)
            });
        }
        let (folder, manifest) = self.make(worker, request, &key)?;
        Ok(Build::new(request, key, folder, manifest, closed))
    }

    fn make(
        &self,
        worker: &mut Worker,
        request: BuildRequest<'_>,
        key: &BuildKey,
    ) -> Result<(Folder, Manifest), BuildError> {
        self.has_built.store(true, Ordering::Relaxed);
        let folder = self.cache.new_folder(key)?;
        let main = request.source.path.clone();
        let mut job = Job {
            source: request.source,
            language: &key.language,
            settings: request.settings,
            mode: request.mode,
            variables: &key.variables,
            compiler: key.compiler.clone(),
            folder: &folder.path,
            sources: vec![main.clone()],
            product: Product {
                main,
                runner: key.runner.clone(),
                ..Product::default()
            },
            record: Record::default(),
            cache: &self.cache,
            worker,
        };
        let errors = match job.build() {
            _ if !folder.is_intact() => {
                return Err(
                    Error::at(&self.cache.folder, "the cache was deleted during a build").into(),
                );
            }
            Ok(()) => None,
            Err(BuildError::Rejected(errors)) => Some(errors),
            Err(other) => return Err(other),
        };
        let Job {
            product, record, ..
        } = job;
        let manifest = Manifest::new(key, product, errors, record.inputs, &folder);
        if !record.has_doubts {
            self.cache.publish(key, &folder, &manifest)?;
        }
        Ok((folder, manifest))
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        // Their locks would keep the folders that are no longer wanted.
        self.builds
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .clear();
        if *self.has_built.get_mut() {
            self.cache.trim();
        }
    }
}
