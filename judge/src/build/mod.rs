//! Turns a source into a program that can be run.
//!
//! A source is built where it lies. Every path that its compiler uses is recorded, and the build is
//! reused only while all of them are as they were. Where that cannot be known, it is built again.

mod cache;
mod code_digest;
mod environment;
mod error;
mod failure;
mod flags;
mod groundwork;
mod input;
mod job;
mod key;
mod language;
mod languages;
mod mirror;
mod outcome;
mod placeholders;
mod precompiled;
mod product;
mod program;
mod record;
mod settings;
mod source;
mod stage;
mod stamp;
mod step;
mod store;
mod toolchain;
mod tools;
mod variants;
mod warm;

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

pub use cache::preferred_folder as preferred_cache_folder;
pub use environment::search_path;
pub use error::BuildError;
pub use flags::{option_values, take_option, with_absolute_paths};
pub use key::BuildRequest;
pub use language::Language;
pub use languages::Languages;
pub use outcome::Build;
pub use precompiled::{WantedHeader, headers_due};
pub use product::STAGE;
pub use program::Program;
pub use record::{RECORDER_FLAG, record};
pub use settings::{BuildSettings, Dialect, Mode};
pub use source::{Source, StagedFiles};
pub use stamp::{Stamp, digest, hash_file};
pub use store::Store;
pub use variants::Variants;

use self::cache::{Cache, Folder, Manifest};
use self::input::Use;
use self::job::Job;
use self::key::BuildKey;
use self::product::Product;
use self::record::Record;
use self::store::StoreUsage;
use crate::error::{At, Error};
use crate::exec::Worker;

/// This run's builds, by problem, source and mode.
type Builds = HashMap<(String, PathBuf, Mode), Arc<Build>>;

/// Whether a compile error from an earlier run of the judge will do.
#[derive(Clone, Copy, PartialEq)]
enum OldErrors {
    Accept,
    Repeat,
}

/// A build that has run and is not in the cache yet.
struct BuildAttempt {
    folder: Folder,
    product: Product,
    /// What the compiler said, if it rejected the source.
    errors: Option<String>,
    record: Record,
}

pub struct Builder {
    cache: Cache,
    /// For temporary files.
    temp: PathBuf,
    has_built: AtomicBool,
    /// Shared by the builds in progress, unless one of them has to run alone.
    building: RwLock<()>,
    builds: Mutex<Builds>,
    store_usage: Arc<StoreUsage>,
}

impl Builder {
    /// Builds go under `temp` if there is no cache folder to be had.
    pub fn new(temp: &Path) -> Result<Builder, Error> {
        Ok(Builder {
            cache: Cache::open(temp)?,
            temp: temp.into(),
            has_built: AtomicBool::new(false),
            building: RwLock::default(),
            builds: Mutex::default(),
            store_usage: Arc::default(),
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

    /// A place for what these programs make together.
    pub fn store(&self, makers: &[&Program]) -> Result<Store, Error> {
        Store::open(&self.cache, &self.temp, &self.store_usage, makers)
    }

    pub fn cache_folder(&self) -> &Path {
        &self.cache.folder
    }

    /// All builds so far.
    pub fn builds(&self) -> Vec<Arc<Build>> {
        self.lock_builds().values().cloned().collect()
    }

    pub fn builds_of(&self, problem: &str) -> Vec<Arc<Build>> {
        self.lock_builds()
            .iter()
            .filter(|(name, _)| name.0 == problem)
            .map(|(_, build)| build.clone())
            .collect()
    }

    fn lock_builds(&self) -> MutexGuard<'_, Builds> {
        self.builds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn build_once(
        &self,
        worker: &mut Worker,
        request: BuildRequest<'_>,
        old: OldErrors,
    ) -> Arc<Build> {
        let name = (
            request.problem.to_string(),
            request.source.path.clone(),
            request.mode,
        );
        let known = self.lock_builds().get(&name).cloned();
        if let Some(build) = known.filter(|build| old == OldErrors::Accept || !build.is_old_error) {
            return build;
        }
        let build = self.find_or_make(worker, request, old);
        let build = Arc::new(build.unwrap_or_else(|error| Build::not_started(request, error)));
        self.lock_builds().insert(name, build.clone());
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
        let mut attempt = {
            let _shared = self.building.read();
            self.attempt(worker, request, key)?
        };
        // Another build may have written the same files at the same time.
        if !attempt.record.intermediates.is_empty() {
            let _alone = self.building.write();
            attempt = self.attempt(worker, request, key)?;
            attempt.product.has_intermediates = true;
        }
        let BuildAttempt {
            folder,
            product,
            errors,
            record,
        } = attempt;
        let manifest = Manifest::new(key, product, errors, record.inputs, &folder);
        if !record.is_unreliable {
            self.cache.publish(key, &folder, &manifest)?;
        }
        Ok((folder, manifest))
    }

    fn attempt(
        &self,
        worker: &mut Worker,
        request: BuildRequest<'_>,
        key: &BuildKey,
    ) -> Result<BuildAttempt, BuildError> {
        let folder = self.cache.new_folder(key)?;
        let mut job = Job::new(request, key, &folder.path, &self.cache, worker);
        let result = run_job(&mut job);
        self.check_intact(&folder)?;
        let errors = match result {
            Ok(()) => None,
            Err(BuildError::Rejected(errors)) => Some(errors),
            Err(other) => return Err(other),
        };
        Ok(BuildAttempt {
            product: job.product,
            record: job.record,
            errors,
            folder,
        })
    }

    fn check_intact(&self, folder: &Folder) -> Result<(), Error> {
        if folder.is_intact() {
            return Ok(());
        }
        let message = "the cache was deleted during a build";
        Err(Error::at(&self.cache.folder, message))
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        // Their locks would keep the folders that are no longer wanted.
        self.lock_builds().clear();
        if *self.has_built.get_mut() || self.store_usage.has_grown() {
            self.cache.trim();
        }
    }
}

/// The steps of every build, around those of its language.
fn run_job(job: &mut Job<'_>) -> Result<(), BuildError> {
    match &job.source.staged {
        Some(staged) => stage::stage(job, staged)?,
        None => job.depend_on(&job.source.path, Use::Contents),
    }
    if job.source.staged.is_some() && job.source.language.is_none() {
        return stage::run_build_script(job);
    }
    if !job.language.run_uses("{class}") && !job.product.main.is_file() {
        let entry = job.product.main.file_name().unwrap_or_default().display();
        return Err(BuildError::Rejected(format!(
            "the entry point {entry} is missing"
        )));
    }
    match languages::toolchain_of(job.language) {
        Some(toolchain) => toolchain.build(job)?,
        None => job.compile()?,
    }
    job.check_program_written()
}
