//! Builds a Rust file that needs the dependencies or the library of the Cargo package around it.
//!
//! The file becomes the one binary of a stand-in package in the cache. So it needs no `[[bin]]`
//! entry, and Cargo writes nothing into the user's folders.

use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::Unbuilt;
use super::compile::Compilation;
use super::program::BINARY;
use super::stamp::digest;
use crate::model::{At, Size};

impl Compilation<'_> {
    /// Called when `rustc` alone has failed with `errors`, which stand if Cargo has nothing to add.
    pub(super) fn with_cargo(&mut self, errors: String) -> Result<(), Unbuilt> {
        let mut manifests =
            self.source.path.ancestors().skip(1).map(|folder| folder.join("Cargo.toml"));
        let Some(manifest) = manifests.find(|manifest| manifest.is_file()) else {
            return Err(Unbuilt::Rejected(errors));
        };
        let cargo = self.builder.tool("cargo", true)?.path;
        let arguments =
            ["metadata", "--no-deps", "--offline", "--format-version=1", "--manifest-path"];
        let output = Command::new(&cargo)
            .args(arguments)
            .arg(&manifest)
            .stdin(Stdio::null())
            .output()
            .at(&cargo)?;
        let metadata: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let is_ours = |package: &&Value| {
            package["manifest_path"]
                .as_str()
                .is_some_and(|path| is_same_file(path.as_ref(), &manifest))
        };
        let name = format!("solution-{}", digest(&self.source.path));
        let Some(stand_in) = list(&metadata["packages"])
            .find(is_ours)
            .and_then(|package| stand_in(package, &name, &self.source.path))
        else {
            return Err(Unbuilt::Rejected(errors));
        };

        let workspace = PathBuf::from(metadata["workspace_root"].as_str().unwrap_or_default());
        let lock = workspace.join("Cargo.lock");
        fs::write(self.folder.join("Cargo.toml"), stand_in).at(self.folder)?;
        if lock.exists() {
            fs::write(self.folder.join("Cargo.lock"), fs::read(&lock).at(&lock)?).at(self.folder)?;
        }
        let target = self
            .builder
            .cache
            .work_folder(&format!("cargo-{}", digest(&(&manifest, self.debug))))?;
        let flags: &[&str] = if self.debug {
            &["LOCAL", "-g", "-Cdebug-assertions", "-Coverflow-checks"]
        } else {
            &["ONLINE_JUDGE"]
        };
        let words =
            ["rustc", "--release", "--quiet", "--color=never", "--", "--cfg"].iter().chain(flags);
        let mut profile =
            self.profile([cargo.into()].into_iter().chain(words.map(OsString::from)).collect());
        // Dependencies take long to build, and fetching them may need proxies and credentials.
        profile.limits.time *= 10;
        profile.limits.memory = Size::from_mib(16 << 10);
        profile.limits.output = profile.limits.memory;
        let is_for_fetching = |name: &str| {
            ["CARGO_HTTP", "CARGO_NET", "SSL_CERT", "HTTP", "NO_PROXY"]
                .iter()
                .any(|start| name.to_uppercase().starts_with(start))
        };
        profile.environment.extend(
            std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_for_fetching)),
        );
        profile.environment.push(("CARGO_TARGET_DIR".into(), target.path.clone().into()));
        profile.access = None;
        self.execute(&profile)?;

        let binary = target.path.join("release").join(name);
        fs::copy(&binary, self.folder.join(BINARY)).at(&binary)?;
        self.note_inputs(&binary.with_extension("d"));
        self.inputs.extend([manifest, lock, workspace.join("Cargo.toml")]);
        Ok(())
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().ok() == b.canonicalize().ok()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// A manifest with what `package` offers its binaries, unless bare `rustc` had all of that already.
/// JSON's strings, lists and truth values are valid TOML.
fn stand_in(package: &Value, name: &str, source: &Path) -> Option<String> {
    let mut dependencies = String::new();
    for dependency in list(&package["dependencies"])
        .filter(|one| one["kind"].is_null() && one["optional"] == false)
    {
        let origin =
            match dependency["source"].as_str().and_then(|source| source.strip_prefix("git+")) {
                Some(url) => match url
                    .split_once('?')
                    .and_then(|(url, pin)| Some((url, pin.split_once('=')?)))
                {
                    Some((url, (kind, pin))) => {
                        format!("git = {}, {kind} = {}", json!(url), json!(pin))
                    }
                    None => format!("git = {}", json!(url)),
                },
                None if dependency["path"].is_string() => format!("path = {}", dependency["path"]),
                None => format!("version = {}", dependency["req"]),
            };
        let key = if dependency["rename"].is_string() {
            &dependency["rename"]
        } else {
            &dependency["name"]
        };
        let table = if dependency["target"].is_string() {
            format!("target.{}.", dependency["target"])
        } else {
            String::new()
        };
        let rename = if dependency["rename"].is_string() {
            format!("package = {}, ", dependency["name"])
        } else {
            String::new()
        };
        let (features, defaults) = (&dependency["features"], &dependency["uses_default_features"]);
        writeln!(dependencies, "{table}dependencies.{key} = {{ {rename}{origin}, features = {features}, default-features = {defaults} }}").ok()?;
    }
    if list(&package["targets"])
        .any(|target| list(&target["kind"]).any(|kind| kind == "lib" || kind == "rlib"))
    {
        let folder = Path::new(package["manifest_path"].as_str()?).parent()?;
        writeln!(dependencies, "dependencies.{} = {{ path = {} }}", package["name"], json!(folder))
            .ok()?;
    }
    let (edition, source) = (&package["edition"], json!(source.to_str()?));
    (!dependencies.is_empty() || edition != "2021").then(|| {
        format!(
            "package = {{ name = \"{name}\", version = \"0.0.0\", edition = {edition} }}\n\
             bin = [{{ name = \"{name}\", path = {source} }}]\nworkspace = {{}}\n{dependencies}"
        )
    })
}
