//! A built program, and how to start it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::{Folder, Manifest};
use super::code_digest::code_digest;
use super::environment::{INTERPRETER_PATHS, Variables, search_path, set_path};
use super::input::Use;
use super::key::BuildKey;
use super::placeholders::Placeholders;
use super::product::{Product, STAGE};
use super::stamp::{Stamp, hash_file};
use super::warm::warm_command;
use super::{BuildRequest, BuildSettings, Dialect, Language, Mode, Source, tools};
use crate::copies::{replaced, with_original_paths};
use crate::error::Error;
use crate::exec::{Access, Grants, Profile};
use crate::model::{Limits, Size};

pub struct Program {
    pub source: Source,
    language: Arc<Language>,
    settings: BuildSettings,
    mode: Mode,
    product: Product,
    folder: Folder,
    /// The copy that has a variant's own text.
    changed_file: Option<PathBuf>,
    /// The size of what was built.
    size: u64,
    /// The shared libraries that it may have been linked with.
    linked: Vec<PathBuf>,
    /// The judge's own folders.
    closed: Vec<PathBuf>,
    /// The user's files that each run reads anew.
    scripts: Vec<Script>,
}

#[derive(Clone)]
struct Script {
    path: PathBuf,
    stamp: Option<Stamp>,
    contents: Option<u128>,
}

impl Program {
    pub(super) fn new(
        request: BuildRequest<'_>,
        key: &BuildKey,
        folder: Folder,
        manifest: &Manifest,
        closed: Vec<PathBuf>,
    ) -> Program {
        let mut program = Program {
            source: request.source.clone(),
            language: key.language.clone(),
            settings: request.settings.clone(),
            mode: request.mode,
            product: manifest.product.clone(),
            folder,
            changed_file: None,
            size: manifest.size,
            linked: key
                .compiler
                .iter()
                .flat_map(|compiler| tools::installation(compiler))
                // A wrapper script in the project does not make all of that a toolchain.
                .filter(|folder| !request.settings.root.starts_with(folder))
                .collect(),
            closed,
            scripts: Vec::new(),
        };
        let read = manifest
            .inputs
            .iter()
            .filter(|input| input.used == Use::Contents);
        program.linked.extend(
            read.map(|input| input.path.clone())
                .filter(|path| is_shared_library(path)),
        );
        if program.runs_in_place() {
            let paths = [&program.product.main]
                .into_iter()
                .chain(&program.product.modules);
            program.scripts = paths.map(|path| Script::new(path)).collect();
        }
        program
    }

    /// The same solution, as built in `folder` with other text in `changed_file`.
    pub(super) fn variant(
        &self,
        product: Product,
        folder: Folder,
        changed_file: PathBuf,
    ) -> Program {
        Program {
            source: self.source.clone(),
            language: self.language.clone(),
            settings: self.settings.clone(),
            mode: self.mode,
            product,
            size: folder.size(),
            folder,
            changed_file: Some(changed_file),
            linked: self.linked.clone(),
            closed: self.closed.clone(),
            scripts: self.scripts.clone(),
        }
    }

    /// Equal for two variants of a solution that surely behave alike. `None` if that is unknown.
    pub fn code_digest(&self) -> Option<u128> {
        code_digest(
            &self.language,
            &self.folder.path,
            self.changed_file.as_ref()?,
        )
    }

    /// What starts a staged program, by its name among the staged files.
    pub(super) fn staged_entry(&self) -> &Path {
        let main = &self.product.main;
        main.strip_prefix(self.folder.path.join(STAGE))
            .unwrap_or(main)
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether it is C or C++, and if so for whose compilers.
    pub fn dialect(&self) -> Option<Dialect> {
        let is_c = ["c", "cpp"].contains(&self.language.name.as_str());
        is_c.then_some(self.language.dialect)
    }

    pub fn warnings(&self) -> &str {
        &self.product.warnings
    }

    fn runs_in_place(&self) -> bool {
        self.language.is_interpreted() && self.source.staged.is_none()
    }

    /// How to run it as a trusted program: with the user's tools at hand and all files open.
    pub fn trusted(&self, limits: Limits) -> Profile {
        let mut profile = self.profile(limits);
        for name in ["PATH", "HOME"] {
            profile
                .environment
                .extend(std::env::var_os(name).map(|value| (name.into(), value)));
        }
        profile
    }

    /// How to run it as a solution.
    pub fn untrusted(&self, limits: Limits, writes_files: bool) -> Profile {
        let mut profile = self.profile(limits);
        profile
            .environment
            .push(("PATH".into(), "/usr/local/bin:/usr/bin:/bin".into()));
        profile
            .environment
            .push((self.mode.flag().into(), "1".into()));
        let warm_start = self.product.warm_start;
        profile.warm_command = warm_start.and_then(|kind| warm_command(kind, &profile.command));
        if let Some(hidden) = &self.settings.hidden {
            profile.access = Some(Access::least(self.grants(), hidden, writes_files));
        }
        profile
    }

    fn profile(&self, mut limits: Limits) -> Profile {
        if self.mode == Mode::Debug {
            limits.time *= 5;
            limits.memory = Size(limits.memory.0 * 4 + Size::from_mib(512).0);
        }
        let placeholders = Placeholders {
            tool: self.product.runner.as_deref(),
            sources: std::slice::from_ref(&self.product.main),
            folder: &self.folder.path,
            class: &self.product.class,
            memory: limits.memory,
            mode: self.mode,
        };
        let command = placeholders.fill(&self.language.run);
        let mut variables = self.variables();
        if let Some(name) = &self.product.heap_limit_variable {
            variables.insert(name.into(), format!("{:x}", limits.memory.0).into());
        }
        limits.time = limits
            .time
            .mul_f64(self.language.time_per_second.as_secs_f64());
        limits.memory.0 += self.language.extra_memory.0;
        let mut profile = Profile::new(command, limits);
        profile.environment = variables.into_iter().collect();
        profile
    }

    /// The variables that tell it where to find code.
    fn search_paths(&self) -> impl Iterator<Item = (&'static str, Vec<PathBuf>)> {
        let for_interpreters = INTERPRETER_PATHS
            .into_iter()
            .filter(|_| self.language.is_interpreted());
        let names = for_interpreters.chain(["LD_LIBRARY_PATH"]);
        names.map(|name| (name, search_path(name, &self.settings.libraries)))
    }

    fn variables(&self) -> Variables {
        let mut fixed = vec![("LANG", "C.UTF-8")];
        if self.mode == Mode::Debug {
            fixed.extend([
                (
                    "ASAN_OPTIONS",
                    "detect_leaks=0:handle_abort=1:print_legend=0:alloc_dealloc_mismatch=0:\
                    new_delete_type_mismatch=0:detect_stack_use_after_return=0",
                ),
                ("UBSAN_OPTIONS", "print_stacktrace=1"),
                ("RUST_BACKTRACE", "1"),
            ]);
        }
        let mut variables: Variables = fixed
            .into_iter()
            .map(|(name, value)| (name.into(), OsString::from(value)))
            .collect();
        for (name, folders) in self.search_paths() {
            set_path(&mut variables, name, &folders);
        }
        variables.extend(self.product.variables.iter().cloned());
        variables
    }

    fn grants(&self) -> Grants {
        let mut grants = Grants {
            own: vec![self.folder.path.clone()],
            paths: self.linked.clone(),
            closed: self.closed.clone(),
            searched: Vec::new(),
        };
        grants.paths.extend(
            self.product
                .runner
                .iter()
                .flat_map(|runner| tools::installation(runner)),
        );
        let mut folders = [&self.settings.libraries[..], &self.product.readable].concat();
        folders.extend(self.search_paths().flat_map(|(_, folders)| folders));
        if self.runs_in_place() {
            grants
                .paths
                .extend(self.scripts.iter().map(|script| script.path.clone()));
            folders.extend(self.own_folders());
        }
        for folder in &folders {
            self.grant_folder(folder, &mut grants);
        }
        if self.language.is_interpreted() {
            grants.searched = folders;
        }
        grants
    }

    /// Where a script lies, by the name that it was given and by its real one.
    fn own_folders(&self) -> Vec<PathBuf> {
        let main = &self.source.path;
        let names = [main.clone(), main.canonicalize().unwrap_or_default()];
        let mut folders: Vec<PathBuf> = names
            .iter()
            .filter_map(|name| Some(name.parent()?.into()))
            .collect();
        folders.extend(
            self.settings
                .solution_folder
                .clone()
                .filter(|folder| main.starts_with(folder)),
        );
        folders
    }

    /// Opens a folder, less its hidden entries, and what the links in it lead to. Of a folder such
    /// as the home folder, only the files directly in it are opened.
    fn grant_folder(&self, folder: &Path, grants: &mut Grants) {
        let is_shared =
            tools::is_shared(folder) && !self.settings.libraries.iter().any(|one| one == folder);
        if !is_shared {
            grants.paths.push(folder.into());
        }
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let Ok(kind) = entry.file_type() else {
                continue;
            };
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                // Package managers keep modules under such names, and people keep secrets.
                if !kind.is_symlink() && !folder.ends_with("node_modules") {
                    grants.closed.push(entry.path());
                }
            } else if is_shared {
                if kind.is_file() {
                    grants.paths.push(entry.path());
                }
            } else if kind.is_symlink()
                && let Ok(target) = entry.path().canonicalize()
                && !tools::is_shared(&target)
            {
                grants.paths.push(target);
            }
        }
    }

    /// Its main file, and the folder of its build.
    pub fn entry_paths(&self) -> Vec<PathBuf> {
        vec![self.product.main.clone(), self.folder.path.clone()]
    }

    /// Fails if the runs so far were not all of one program, since a script was edited.
    pub fn check_unedited(&self) -> Result<(), Error> {
        match self.scripts.iter().find(|script| script.has_changed()) {
            Some(script) => Err(Error::at(
                &script.path,
                "this changed while it was being judged; judge it again",
            )),
            None => Ok(()),
        }
    }

    /// Fails if part of the build has been lost, which would explain a failed run.
    pub fn check_intact(&self) -> Result<(), Error> {
        if self.runs_in_place() || self.folder.size() >= self.size {
            return Ok(());
        }
        Err(Error::at(
            &self.source.path,
            "its build was deleted from the cache while it was being judged",
        ))
    }

    /// What a submission of a package may expect to find where it starts.
    pub fn companions(&self) -> Vec<PathBuf> {
        let Some(staged) = self
            .source
            .staged
            .as_ref()
            .filter(|staged| staged.files.len() > 1)
        else {
            return Vec::new();
        };
        let mut names: Vec<&Path> = staged
            .files
            .keys()
            .filter_map(|name| name.iter().next().map(Path::new))
            .collect();
        names.dedup();
        names
            .into_iter()
            .map(|name| self.folder.path.join(STAGE).join(name))
            .filter(|path| path.exists())
            .collect()
    }

    /// Names files in `text` as the user knows them: from the root, or within their staged program.
    pub fn with_short_paths(&self, text: &[u8]) -> Vec<u8> {
        let without = |text: &[u8], unwanted: String| replaced(text, unwanted.as_bytes(), b"");
        let text = with_original_paths(text);
        let copies = self.folder.path.join(STAGE).display().to_string();
        if self.source.staged.is_some() {
            return without(&text, format!("{copies}/"));
        }
        // The copies of a variant have the whole paths of their originals under that folder.
        let text = without(&text, copies);
        without(&text, format!("{}/", self.settings.root.display()))
    }
}

impl Script {
    fn new(path: &Path) -> Script {
        Script {
            path: path.into(),
            stamp: Stamp::of(path),
            contents: hash_file(path).ok(),
        }
    }

    fn has_changed(&self) -> bool {
        Stamp::of(&self.path) != self.stamp && hash_file(&self.path).ok() != self.contents
    }
}

fn is_shared_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".so") || name.contains(".so.")
}
