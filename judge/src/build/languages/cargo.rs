//! Builds a Rust file with the Cargo package around it.
//!
//! Cargo works on a stand-in: links to the package's files, under a manifest whose one binary is
//! the file. So the file needs no `[[bin]]` entry, and Cargo writes nothing into the user's folders.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::{Table, Value};

use crate::build::input::Use;
use crate::build::job::Job;
use crate::build::stamp::digest;
use crate::build::step::Step;
use crate::build::{BuildError, Mode, tools};
use crate::error::{At, Error};
use crate::model::Size;

const MANIFEST: &str = "Cargo.toml";
const LOCK: &str = "Cargo.lock";

pub struct Package {
    folder: PathBuf,
    /// Why not, if it cannot be read.
    manifest: Result<Table, Error>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    id: String,
    /// `None` for one that lies among the user's files.
    source: Option<String>,
}

#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
}

impl Package {
    /// The nearest package above the job's source.
    pub fn around(job: &mut Job<'_>) -> Result<Option<Package>, BuildError> {
        if job.source.bundle.is_some() {
            return Ok(None);
        }
        for folder in job.source.path.ancestors().skip(1) {
            job.depend_on(&folder.join(MANIFEST), Use::Presence);
            if !folder.join(MANIFEST).is_file() {
                continue;
            }
            for name in ["build.rs", "src/lib.rs"] {
                job.depend_on(&folder.join(name), Use::Presence);
            }
            let manifest = read_manifest(job, folder);
            let is_workspace_only = manifest
                .as_ref()
                .is_ok_and(|table| !table.contains_key("package"));
            return Ok((!is_workspace_only).then(|| Package {
                folder: folder.into(),
                manifest,
            }));
        }
        Ok(None)
    }

    /// Whether a file that bare `rustc` accepts could behave otherwise in this package.
    pub fn changes_meaning(&self) -> bool {
        let Ok(manifest) = &self.manifest else {
            return false;
        };
        let setting = |table: &str, key: &str| manifest.get(table)?.get(key);
        setting("package", "edition").and_then(Value::as_str) != Some("2021")
            || setting("package", "build").is_some()
            || setting("features", "default").is_some()
            || setting("profile", "release").is_some()
            || self.folder.join("build.rs").exists()
    }

    /// Whether it has code that bare `rustc` would not find.
    pub fn offers_more(&self) -> bool {
        let Ok(manifest) = &self.manifest else {
            return true;
        };
        let has = |key: &str| {
            manifest
                .get(key)
                .and_then(Value::as_table)
                .is_some_and(|table| !table.is_empty())
        };
        has("dependencies")
            || has("target")
            || has("lib")
            || self.folder.join("src/lib.rs").exists()
    }

    pub fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        let cargo =
            tools::find("cargo", &job.settings.root).ok_or(BuildError::Missing("cargo".into()))?;
        let is_confined = job.settings.hidden.is_some();
        let target = job.cache.work_folder(&format!(
            "cargo-{}",
            digest(&(&self.folder, job.mode, is_confined))
        ))?;
        let mut cargo = job.step([cargo]);
        // Cargo's configuration and the toolchain are chosen by where it starts.
        cargo.folder = self.folder.clone();
        cargo.limits.time *= 10;
        cargo.limits.memory = Size::from_mib(16 << 10);
        cargo.limits.output = cargo.limits.memory;
        cargo.work_folders.push(target.path.clone());
        cargo.set("CARGO_TARGET_DIR", &target.path);
        cargo.set("CARGO_BUILD_BUILD_DIR", &target.path);
        cargo.set("CARGO_TERM_COLOR", "never");

        let stand_in = job.folder.join("package");
        self.make_stand_in(job, &cargo, &stand_in)?;
        let command = |words: &[&str]| {
            cargo
                .clone()
                .with(words)
                .with(["--quiet", "--manifest-path"])
                .with([stand_in.join(MANIFEST)])
        };
        let metadata = self.download(job, &command(&["metadata", "--format-version=1"]))?;

        let _lock = lock(job, &target.path)?;
        // Cargo goes by files' times, which an edit need not change, so the user's code is built anew.
        let mut clean = command(&["clean", "--release", "--offline"]);
        for own in metadata
            .packages
            .iter()
            .filter(|package| package.source.is_none())
        {
            clean = clean.with(["--package", &own.id]);
        }
        job.run(&clean)?;

        let build = [
            "rustc",
            "--release",
            "--offline",
            "--bin=solution",
            "--message-format=json-render-diagnostics",
        ];
        let mut build = command(&build).with(["--", "--cfg", job.mode.flag()]);
        if job.mode == Mode::Debug {
            build = build.with(["-g", "-Cdebug-assertions", "-Coverflow-checks"]);
        }
        let messages = job.ask(&build)?;
        let artifact = messages
            .lines()
            .rev()
            .find_map(|line| serde_json::from_str::<Artifact>(line).ok());
        let binary = artifact
            .ok_or(Error::new("Cargo named no program"))?
            .executable;
        fs::copy(&binary, job.binary()).at(&binary)?;
        Ok(())
    }

    /// Uses the network only for what is not here yet.
    fn download(&self, job: &mut Job<'_>, metadata: &Step) -> Result<Metadata, BuildError> {
        let offline = job.download(&metadata.clone().with(["--offline"]));
        let cause = match offline.or_else(|_| job.download(metadata)) {
            Ok(json) => return Ok(serde_json::from_str(&json).map_err(Error::new)?),
            Err(BuildError::Rejected(errors)) => errors,
            Err(other) => return Err(other),
        };
        let cause = cause.replace(
            &*job.folder.join("package").to_string_lossy(),
            &self.folder.to_string_lossy(),
        );
        Err(Error::at(
            self.folder.join(MANIFEST),
            format!("Cargo cannot use this package:\n{cause}"),
        )
        .into())
    }

    fn make_stand_in(
        &self,
        job: &mut Job<'_>,
        cargo: &Step,
        stand_in: &Path,
    ) -> Result<(), BuildError> {
        let mut manifest = self.manifest.clone()?;
        keep_one_binary(&mut manifest, &job.source.path);
        let workspace = self.workspace(job, cargo);
        join_workspace(&mut manifest, read_manifest(job, &workspace)?);

        fs::create_dir(stand_in).at(stand_in)?;
        fs::write(stand_in.join(MANIFEST), manifest.to_string()).at(stand_in)?;
        job.depend_on(&workspace.join(LOCK), Use::Presence);
        if workspace.join(LOCK).exists() {
            fs::write(stand_in.join(LOCK), job.read(&workspace.join(LOCK))?).at(stand_in)?;
        }
        for entry in fs::read_dir(&self.folder).at(&self.folder)?.flatten() {
            let name = entry.file_name();
            if ![MANIFEST, LOCK, "target", ".git"]
                .iter()
                .any(|own| name == *own)
            {
                symlink(entry.path(), stand_in.join(name)).at(stand_in)?;
            }
        }
        Ok(())
    }

    /// The root of its workspace. Cargo cannot tell for a package that declares no target at all.
    fn workspace(&self, job: &mut Job<'_>, cargo: &Step) -> PathBuf {
        let locate =
            cargo
                .clone()
                .with(["locate-project", "--workspace", "--message-format=plain"]);
        let manifest = job.ask(&locate).ok();
        let root = manifest
            .as_ref()
            .and_then(|path| Path::new(path.trim_end()).parent());
        root.unwrap_or(&self.folder).into()
    }
}

/// With the paths in it made absolute.
fn read_manifest(job: &mut Job<'_>, folder: &Path) -> Result<Table, Error> {
    let path = folder.join(MANIFEST);
    let bytes = job.read(&path).map_err(|failure| failure.at(&path))?;
    let text = String::from_utf8_lossy(&bytes);
    let mut manifest: Table = text.parse().map_err(|error: toml::de::Error| {
        let at = error.span().map_or(0, |span| span.start);
        Error::pointing_into(&text, at, error.message()).or_at(&path)
    })?;
    make_paths_absolute(&mut manifest, folder);
    Ok(manifest)
}

fn make_paths_absolute(table: &mut Table, folder: &Path) {
    for (key, value) in table.iter_mut() {
        match value {
            Value::String(path) if key == "path" => {
                *path = folder.join(&*path).display().to_string()
            }
            Value::Table(inner) => make_paths_absolute(inner, folder),
            _ => {}
        }
    }
}

fn keep_one_binary(manifest: &mut Table, source: &Path) {
    for key in ["example", "test", "bench", "dev-dependencies"] {
        manifest.remove(key);
    }
    if let Some(Value::Table(package)) = manifest.get_mut("package") {
        package.remove("default-run");
        package.remove("workspace");
        for key in ["autobins", "autoexamples", "autotests", "autobenches"] {
            package.insert(key.into(), false.into());
        }
    }
    let mut binary = Table::new();
    binary.insert("name".into(), "solution".into());
    binary.insert("path".into(), source.display().to_string().into());
    manifest.insert("bin".into(), vec![binary].into());
}

/// Makes the package a workspace of its own, with all that its real one would give it.
fn join_workspace(manifest: &mut Table, mut root: Table) {
    for key in ["patch", "replace", "profile"] {
        match root.remove(key) {
            Some(value) => manifest.insert(key.into(), value),
            None => manifest.remove(key),
        };
    }
    let mut workspace = root
        .get("workspace")
        .and_then(Value::as_table)
        .cloned()
        .unwrap_or_default();
    for key in ["members", "default-members", "exclude"] {
        workspace.remove(key);
    }
    manifest.insert("workspace".into(), workspace.into());
}

/// Keeps other builds from cleaning the target folder while this one uses it.
fn lock(job: &Job<'_>, target: &Path) -> Result<File, BuildError> {
    let file = File::create(target.join("judge.lock")).at(target)?;
    while let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        job.worker.cancel.check()?;
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(file)
}
