//! Precompiled headers, which are builds like any other: recorded, shared and trimmed in the same way.
//!
//! Making one takes as long as three compiles. So a build only notes that it wanted one, and that is
//! made after the verdict, once enough commands have wanted it.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::cache::Folder;
use super::job::Job;
use super::key::BuildKey;
use super::stamp::digest;
use super::toolchain::BuildInCache;
use super::{BuildError, BuildRequest, BuildSettings, Language, Mode, Source};
use crate::error::At;

/// The source of a precompiled header, which holds the `#include` lines that it stands for.
pub const HEADER: &str = "includes.h";
const WANTED_BEFORE_MADE: u64 = 3;

/// It outlives the session that built, since that ends before the reports are written.
static WANTED: Mutex<Vec<WantedHeader>> = Mutex::new(Vec::new());

pub struct WantedHeader {
    source: Source,
    settings: BuildSettings,
    mode: Mode,
    /// It holds the source, and a file with a byte for each command that wanted the header.
    folder: Folder,
}

/// The folder of the precompiled header for `includes`, if there is one that fits this job. The job
/// then depends on all that went into it.
pub fn find(job: &mut Job<'_>, includes: &str) -> Result<Option<Folder>, BuildError> {
    let wanted = WantedHeader::new(job, includes)?;
    let key = BuildKey::new(wanted.request())?;
    match job.cache.find(&key, job.settings.hidden.as_deref()) {
        Some((_, manifest)) if manifest.errors.is_some() => Ok(None),
        Some((folder, mut manifest)) => {
            manifest
                .inputs
                .retain(|input| input.path != wanted.source.path);
            job.record.inputs.extend(manifest.inputs);
            Ok(Some(folder))
        }
        None => {
            let mut all = WANTED.lock().unwrap_or_else(PoisonError::into_inner);
            if all
                .iter()
                .all(|other| other.source.path != wanted.source.path)
            {
                all.push(wanted);
            }
            Ok(None)
        }
    }
}

/// Like `find`, but a header that is not there yet is made now.
pub fn find_or_make(
    job: &mut Job<'_>,
    includes: &str,
    build: BuildInCache<'_>,
) -> Result<Option<Folder>, BuildError> {
    let wanted = WantedHeader::new(job, includes)?;
    build(job.worker, wanted.request());
    let mut all = WANTED.lock().unwrap_or_else(PoisonError::into_inner);
    all.retain(|other| other.source.path != wanted.source.path);
    drop(all);
    let key = BuildKey::new(wanted.request())?;
    let found = job.cache.find(&key, job.settings.hidden.as_deref());
    Ok(found.and_then(|(folder, manifest)| manifest.errors.is_none().then_some(folder)))
}

/// Counts the headers that were wanted since the last call, and returns those to make now.
pub fn headers_due() -> Vec<WantedHeader> {
    let mut wanted = std::mem::take(&mut *WANTED.lock().unwrap_or_else(PoisonError::into_inner));
    wanted.retain(|header| header.claim_if_due().unwrap_or(false));
    wanted
}

impl WantedHeader {
    fn new(job: &Job<'_>, includes: &str) -> Result<WantedHeader, BuildError> {
        let language = Language {
            is_header: true,
            template_file: None,
            ..job.language.clone()
        };
        let mut settings = job.settings.clone();
        if !depends_on_root(&language.compile_words(job.mode)) {
            // So all of a contest's folders share it.
            settings.root = "/".into();
        }
        let variant = (
            includes,
            &language,
            job.mode,
            job.variables,
            &job.compiler,
            &settings.root,
        );
        let folder = job
            .cache
            .work_folder(&format!("header-{}", digest(&variant)))?;
        let path = folder.path.join(HEADER);
        if fs::read_to_string(&path).ok().as_deref() != Some(includes) {
            fs::write(&path, includes).at(&path)?;
        }
        Ok(WantedHeader {
            source: Source {
                path,
                language: Some(Arc::new(language)),
                staged: None,
            },
            settings,
            mode: job.mode,
            folder,
        })
    }

    pub fn request(&self) -> BuildRequest<'_> {
        BuildRequest {
            problem: "",
            source: &self.source,
            settings: &self.settings,
            mode: self.mode,
        }
    }

    /// Counts this command. Once it is due the count starts again, so other judges leave it to this one.
    fn claim_if_due(&self) -> std::io::Result<bool> {
        let path: PathBuf = self.folder.path.join("wanted");
        let mut file = File::options().append(true).create(true).open(path)?;
        file.write_all(b".")?;
        let is_due = file.metadata()?.len() >= WANTED_BEFORE_MADE;
        if is_due {
            file.set_len(0)?;
        }
        Ok(is_due)
    }
}

/// Whether a word of the command may be a relative path.
fn depends_on_root(command: &[String]) -> bool {
    const PLAIN_FLAGS: [&str; 11] = [
        "-D", "-U", "-W", "-O", "-std=", "-f", "-m", "-g", "-l", "-pthread", "-o",
    ];
    let is_plain = |word: &String| {
        let is_flag =
            PLAIN_FLAGS.iter().any(|flag| word.starts_with(flag)) && !word.contains(['/', '.']);
        is_flag || Language::PLACEHOLDERS.contains(&word.as_str())
    };
    command[0].contains('/') || !command[1..].iter().all(is_plain)
}
