//! Builds a Rust file with the Cargo package around it.
//!
//! Cargo works on a copy: links to the package's files, under a manifest whose one binary is
//! the file. So the file needs no `[[bin]]` entry, and Cargo writes nothing into the user's folders.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::{Table, Value};

use crate::build::environment::Variables;
use crate::build::input::Use;
use crate::build::job::Job;
use crate::build::stamp::digest;
use crate::build::step::Step;
use crate::build::warm::{link_with_server, with_rust_object};
use crate::build::{BuildError, Mode, option_values, take_option, tools, with_absolute_paths};
use crate::error::{At, Error};
use crate::model::Size;

const MANIFEST: &str = "Cargo.toml";
const LOCK: &str = "Cargo.lock";
/// The folder of the copy, within the build's own.
const COPY: &str = "package";

pub struct CargoPackage {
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
    name: String,
    /// `None` for one that lies among the user's files.
    source: Option<String>,
}

#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
}

impl CargoPackage {
    /// The nearest package above the job's source.
    pub fn around(job: &mut Job<'_>) -> Result<Option<CargoPackage>, BuildError> {
        if job.source.staged.is_some() {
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
            return Ok((!is_workspace_only).then(|| CargoPackage {
                folder: folder.into(),
                manifest,
            }));
        }
        Ok(None)
    }

    /// Whether a file that bare `rustc` accepts could behave otherwise in this package.
    pub fn changes_meaning(&self, job: &mut Job<'_>) -> bool {
        let Ok(manifest) = &self.manifest else {
            return false;
        };
        let setting = |table: &str, key: &str| manifest.get(table)?.get(key);
        setting("package", "edition").and_then(Value::as_str) != Some("2021")
            || setting("package", "build").is_some()
            || setting("package", "workspace").is_some()
            || setting("features", "default").is_some()
            || self.folder.join("build.rs").exists()
            || variables_change_meaning(job.variables)
            || self
                .settings_files()
                .iter()
                .any(|file| file_changes_meaning(job, file))
    }

    /// The manifests and configuration files that Cargo may take compiler flags from.
    fn settings_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let mut config_folders = vec![tools::cargo_home()];
        for folder in self.folder.ancestors() {
            files.push(folder.join(MANIFEST));
            config_folders.push(folder.join(".cargo"));
        }
        for folder in config_folders {
            files.extend([folder.join("config.toml"), folder.join("config")]);
        }
        files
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
        let is_confined = job.settings.hidden.is_some();
        let name = format!("cargo-{}", digest(&(&self.folder, job.mode, is_confined)));
        let target = job.cache.work_folder(&name)?;
        let cargo = self.cargo_step(job, &target.path)?;
        let copy = job.folder.join(COPY);
        self.make_linked_copy(job, &cargo, &copy)?;
        let subcommand = |name: &str| {
            cargo
                .clone()
                .with([name, "--quiet", "--manifest-path"])
                .with([copy.join(MANIFEST)])
        };
        let metadata = self.download(job, &subcommand("metadata").with(["--format-version=1"]))?;

        let _lock = lock(job, &target.path)?;
        clean_own_code(job, subcommand("clean"), &metadata)?;
        let binary = compile(job, subcommand("rustc"))?;
        fs::copy(&binary, job.binary()).at(&binary)?;
        Ok(())
    }

    /// The place, the limits and the variables of every `cargo` command.
    fn cargo_step(&self, job: &Job<'_>, target: &Path) -> Result<Step, BuildError> {
        let cargo =
            tools::find("cargo", &job.settings.root).ok_or(BuildError::Missing("cargo".into()))?;
        let mut cargo = job.step([cargo]);
        // Cargo's configuration and the toolchain are chosen by where it starts.
        cargo.folder = self.folder.clone();
        cargo.limits.time *= 10;
        cargo.limits.memory = Size::from_mib(16 << 10);
        cargo.limits.output = cargo.limits.memory;
        cargo.work_folders.push(target.into());
        cargo.set("CARGO_TARGET_DIR", target);
        cargo.set("CARGO_BUILD_BUILD_DIR", target);
        cargo.set("CARGO_TERM_COLOR", "never");
        Ok(cargo)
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
            &*job.folder.join(COPY).to_string_lossy(),
            &self.folder.to_string_lossy(),
        );
        Err(Error::at(
            self.folder.join(MANIFEST),
            format!("Cargo cannot use this package:\n{cause}"),
        )
        .into())
    }

    fn make_linked_copy(
        &self,
        job: &mut Job<'_>,
        cargo: &Step,
        copy: &Path,
    ) -> Result<(), BuildError> {
        let mut manifest = self.manifest.clone()?;
        let edition = option_values(&job.language.flags, "--edition").pop();
        keep_one_binary(&mut manifest, &job.product.main, edition);
        let workspace = self.workspace(job, cargo);
        join_workspace(&mut manifest, read_manifest(job, &workspace)?);

        fs::create_dir(copy).at(copy)?;
        fs::write(copy.join(MANIFEST), manifest.to_string()).at(copy)?;
        job.depend_on(&workspace.join(LOCK), Use::Presence);
        if workspace.join(LOCK).exists() {
            fs::write(copy.join(LOCK), job.read(&workspace.join(LOCK))?).at(copy)?;
        }
        job.depend_on(&self.folder, Use::Listing);
        for entry in fs::read_dir(&self.folder).at(&self.folder)?.flatten() {
            let name = entry.file_name();
            if ![MANIFEST, LOCK, "target", ".git"]
                .iter()
                .any(|own| name == *own)
            {
                symlink(entry.path(), copy.join(name)).at(copy)?;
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
        if let Ok(manifest) = job.ask(&locate)
            && let Some(root) = Path::new(manifest.trim_end()).parent()
        {
            return root.into();
        }
        let mut above = self.folder.ancestors().skip(1);
        above
            .find(|root| self.is_member_of(job, root))
            .unwrap_or(&self.folder)
            .into()
    }

    fn is_member_of(&self, job: &mut Job<'_>, root: &Path) -> bool {
        let manifest = read_manifest(job, root).unwrap_or_default();
        let members = manifest
            .get("workspace")
            .and_then(|workspace| workspace.get("members")?.as_array());
        let own = self.folder.strip_prefix(root).unwrap_or(&self.folder);
        members
            .into_iter()
            .flatten()
            .filter_map(|member| glob::Pattern::new(member.as_str()?.trim_end_matches('/')).ok())
            .any(|member| member.matches_path(own))
    }
}

/// Cargo goes by files' times, which an edit need not change, so the user's code is built anew.
fn clean_own_code(job: &mut Job<'_>, clean: Step, metadata: &Metadata) -> Result<(), BuildError> {
    let mut clean = clean.with(["--release", "--offline"]);
    for package in &metadata.packages {
        if package.source.is_none() {
            clean = clean.with(["--package", &package.name]);
        }
    }
    job.run(&clean)
}

/// Returns the path of the program.
fn compile(job: &mut Job<'_>, rustc: Step) -> Result<PathBuf, BuildError> {
    let mut rustc = rustc
        .with(["--release", "--offline", "--bin=solution"])
        .with(["--message-format=json-render-diagnostics"])
        .with(["--", "--cfg", job.mode.flag()])
        .with(own_flags(job))
        .with(variant_flags(job));
    if job.mode == Mode::Debug {
        rustc = rustc.with(["-g", "-Cdebug-assertions", "-Coverflow-checks"]);
    }
    let messages = link_with_server(job, &rustc, with_rust_object, |job, step| {
        job.ask_compiler(step)
    })?;
    let artifact = messages
        .lines()
        .rev()
        .find_map(|line| serde_json::from_str::<Artifact>(line).ok());
    Ok(artifact
        .ok_or(Error::new("Cargo named no program"))?
        .executable)
}

/// They keep paths and symbols out of a variant, so that the same code gives the same file.
pub fn variant_flags(job: &Job<'_>) -> Vec<String> {
    let Some(mapping) = job.path_mapping() else {
        return Vec::new();
    };
    let mut flags = vec![
        format!("--remap-path-prefix={}=", job.folder.display()),
        format!("--remap-path-prefix={mapping}"),
    ];
    if job.mode == Mode::Plain {
        flags.push("-Cstrip=symbols".into());
    }
    flags
}

/// The user's flags, less those that Cargo gives itself and `rustc` takes only once.
fn own_flags(job: &Job<'_>) -> Vec<String> {
    let mut flags = with_absolute_paths(&job.language.flags, &job.settings.root);
    take_option(&mut flags, "--edition");
    take_option(&mut flags, "--crate-name");
    flags
}

fn variables_change_meaning(variables: &Variables) -> bool {
    variables.iter().any(|(name, value)| {
        let name = name.to_string_lossy();
        let is_flags =
            name == "RUSTFLAGS" || (name.starts_with("CARGO_") && name.ends_with("_RUSTFLAGS"));
        let profile_key = name
            .strip_prefix("CARGO_PROFILE_RELEASE_")
            .map(|key| key.to_lowercase().replace('_', "-"));
        !value.is_empty() && (is_flags || profile_key.is_some_and(|key| !is_neutral(&key)))
    })
}

/// For a manifest or a configuration file, which need not exist.
fn file_changes_meaning(job: &mut Job<'_>, file: &Path) -> bool {
    let bytes = job.read(file).unwrap_or_default();
    let Ok(settings) = String::from_utf8_lossy(&bytes).parse::<Table>() else {
        return false;
    };
    let profile = settings
        .get("profile")
        .and_then(|all| all.get("release")?.as_table());
    let targets = settings.get("target").and_then(Value::as_table);
    let mut may_have_flags = targets
        .into_iter()
        .flat_map(Table::values)
        .chain(settings.get("build"));
    profile.is_some_and(|profile| !profile.keys().all(|key| is_neutral(key)))
        || may_have_flags.any(|table| table.get("rustflags").is_some())
        || settings.contains_key("env")
        || settings.contains_key("include")
}

/// Whether this key of a profile leaves what a program computes as it is.
fn is_neutral(key: &str) -> bool {
    [
        "codegen-units",
        "debug",
        "incremental",
        "lto",
        "split-debuginfo",
        "strip",
    ]
    .contains(&key)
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

fn keep_one_binary(manifest: &mut Table, source: &Path, edition: Option<String>) {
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
    if let Some(edition) = edition {
        binary.insert("edition".into(), edition.into());
    }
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
