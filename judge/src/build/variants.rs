//! Builds a solution again and again with other text for its main file.
//!
//! A variant is built from a copy in a temporary folder. It is never reused, so its compiler is
//! confined but not recorded.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::Folder;
use super::error::shortened;
use super::groundwork::Groundwork;
use super::job::Job;
use super::key::BuildKey;
use super::languages::toolchain_of;
use super::mirror::Mirror;
use super::product::STAGE;
use super::{Build, BuildError, BuildRequest, Builder, OldErrors, Program, StagedFiles, stage};
use crate::error::{At, Error};
use crate::exec::Worker;
use crate::text::source_text;

/// All that is needed to build one solution with another main file.
pub struct Variants {
    build: Arc<Build>,
    original: Arc<Program>,
    key: BuildKey,
    main_file: PathBuf,
    layout: Layout,
    groundwork: Groundwork,
}

/// How the solution's other files come to lie around a variant's main file.
enum Layout {
    Mirrored(Mirror),
    /// `main` is a name among the files.
    Staged {
        files: StagedFiles,
        main: PathBuf,
    },
}

impl Variants {
    /// The user's file whose text is replaced.
    pub fn main_file(&self) -> &Path {
        &self.main_file
    }

    fn request(&self) -> BuildRequest<'_> {
        BuildRequest {
            problem: "",
            source: &self.build.source,
            settings: &self.build.settings,
            mode: self.original.mode(),
        }
    }

    /// Gives the job its sources, and all that the original's build has found out.
    /// Returns the copy that has `text`.
    fn lay_out(&self, job: &mut Job<'_>, text: &[u8]) -> Result<PathBuf, BuildError> {
        let top = job.folder.join(STAGE);
        job.product = self.build.product.clone();
        job.product.warnings.clear();
        job.product.modules.clear();
        let (copy, text) = match &self.layout {
            Layout::Mirrored(mirror) => {
                job.product.main = mirror.lay_out(&top)?;
                job.sources = vec![job.product.main.clone()];
                (job.product.main.clone(), text.to_vec())
            }
            Layout::Staged { files, main } => {
                stage::stage(job, files)?;
                job.product.main = top.join(self.original.staged_entry());
                let text = stage::with_constants(text.into(), &files.constants);
                (top.join(main), text)
            }
        };
        if job.language.is_interpreted() {
            // The syntax of the others has been checked.
            job.sources = vec![copy.clone()];
        }
        fs::write(&copy, text).at(&copy)?;
        Ok(copy)
    }
}

impl Builder {
    /// For a request that builds. Does now what all variants share, such as a precompiled header.
    pub fn variants_of(
        &self,
        worker: &mut Worker,
        request: BuildRequest<'_>,
    ) -> Result<Variants, Error> {
        let path = &request.source.path;
        let build = self.build(worker, request);
        let original = build.program.clone().map_err(|error| error.at(path))?;
        if build.product.has_intermediates {
            return Err(Error::at(
                path,
                "its `compile` command writes among your files, where changed copies cannot be built; \
                make it write under {folder}",
            ));
        }
        let (main_file, layout) = layout_of(&build, &original)?;
        let mut variants = Variants {
            key: BuildKey::new(request).map_err(|error| error.at(path))?,
            build,
            original,
            main_file,
            layout,
            groundwork: Groundwork::default(),
        };
        variants.groundwork = self
            .lay_groundwork(worker, &variants)
            .map_err(|error| error.at(path))?;
        Ok(variants)
    }

    /// The variant's files are removed when it is dropped.
    pub fn build_variant(
        &self,
        worker: &mut Worker,
        variants: &Variants,
        text: &[u8],
    ) -> Result<Arc<Program>, BuildError> {
        let folder = self.cache.temporary_folder()?;
        let mut job = self.variant_job(worker, variants, &folder);
        let copy = variants.lay_out(&mut job, text)?;
        let result = match toolchain_of(job.language) {
            Some(toolchain) => toolchain.build_variant(&mut job),
            None => job.compile(),
        };
        self.check_intact(&folder)?;
        if let Err(BuildError::Rejected(errors)) = result {
            let errors = shortened(&job.with_original_names(&errors), &job.settings.root);
            return Err(BuildError::Rejected(errors));
        }
        result?;
        job.check_program_written()?;
        let product = job.product;
        Ok(Arc::new(variants.original.variant(product, folder, copy)))
    }

    fn lay_groundwork(
        &self,
        worker: &mut Worker,
        variants: &Variants,
    ) -> Result<Groundwork, BuildError> {
        let Some(toolchain) = toolchain_of(&variants.key.language) else {
            return Ok(Groundwork::default());
        };
        let text = fs::read(&variants.main_file).at(&variants.main_file)?;
        let folder = self.cache.temporary_folder()?;
        let mut job = self.variant_job(worker, variants, &folder);
        variants.lay_out(&mut job, &text)?;
        // If such a build fails, the variants only go without it.
        toolchain.lay_groundwork(&mut job, &|worker, request| {
            let _ = self.find_or_make(worker, request, OldErrors::Accept);
        })
    }

    fn variant_job<'a>(
        &'a self,
        worker: &'a mut Worker,
        variants: &'a Variants,
        folder: &'a Folder,
    ) -> Job<'a> {
        let request = variants.request();
        let mut job = Job::new(request, &variants.key, &folder.path, &self.cache, worker);
        job.groundwork = Some(&variants.groundwork);
        job
    }
}

/// The user's main file, and how to lay out the rest.
fn layout_of(build: &Build, original: &Program) -> Result<(PathBuf, Layout), Error> {
    let path = &build.source.path;
    let Some(staged) = &build.source.staged else {
        let modules = build.product.modules.iter();
        let used = modules.chain(build.inputs.iter().map(|input| &input.path));
        let mirror = Mirror::around(place_of(build)?, used, &build.settings);
        return Ok((path.clone(), Layout::Mirrored(mirror)));
    };
    let main = staged_main(build, staged, original.staged_entry())
        .ok_or_else(|| Error::at(path, "this has no source in a known language to change"))?;
    let layout = Layout::Staged {
        files: staged.clone(),
        main: main.clone(),
    };
    Ok((staged.files[main].clone(), layout))
}

/// Where a source's relative paths start. An interpreter follows a link to it; a compiler does not.
fn place_of(build: &Build) -> Result<PathBuf, Error> {
    let path = &build.source.path;
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !build.source.is_script() => {
            Ok(folder.canonicalize().at(folder)?.join(name))
        }
        _ => path.canonicalize().at(path),
    }
}

/// The name of the submission's own file that starts it. What the package includes is not its own.
fn staged_main<'a>(build: &Build, staged: &'a StagedFiles, entry: &Path) -> Option<&'a PathBuf> {
    let language = build.source.language.as_ref()?;
    // A compiler that gets all the files at once never says which of them has `main`.
    let knows_entry = staged.entry.is_some() || language.is_interpreted();
    let class = build.product.class.rsplit('.').next().unwrap_or_default();
    let own = staged.files.iter().filter(|(name, origin)| {
        origin.starts_with(&build.source.path) && (language.claims(name) || *name == entry)
    });
    let best = own.min_by_key(|(name, origin)| {
        let is_entry = knows_entry && *name == entry;
        let is_main_class = name.file_stem().is_some_and(|stem| stem == class);
        (!is_entry, !is_main_class, !mentions_main(origin))
    });
    best.map(|(name, _)| name)
}

fn mentions_main(file: &Path) -> bool {
    let text = source_text(file);
    let mut before_brackets = text.split('(').map(str::trim_end);
    before_brackets.any(|code| code.split_whitespace().next_back() == Some("main"))
}
