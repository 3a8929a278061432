//! Finds compilers and interpreters, behind whatever a version manager has put in front of them.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::stamp::{Stamp, digest};

/// Files that tell a version manager which version to use.
const SELECTORS: [&str; 7] = [
    "rust-toolchain",
    "rust-toolchain.toml",
    ".python-version",
    ".node-version",
    ".java-version",
    ".tool-versions",
    "mise.toml",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tool {
    pub path: PathBuf,
    /// Changes when the tool does.
    pub identity: String,
    /// What it needs in order to run, beyond the system's own folders.
    pub readable: Vec<PathBuf>,
}

/// A tool that had to be run to be found, kept for as long as nothing could have changed the answer.
#[derive(Serialize, Deserialize)]
struct Probed {
    selection: String,
    stamp: Option<Stamp>,
    tool: Tool,
}

/// `python` for `/usr/bin/python3.11`.
pub fn family(program: &Path) -> String {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-').into()
}

impl Tool {
    /// Only a tool that `compiles` has a version that matters.
    pub fn find(name: &str, compiles: bool, cache: &Cache) -> Option<Tool> {
        let found = on_path(name)?;
        let mut start = [0; 2];
        let is_script = File::open(&found).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && &start == b"#!";
        let is_proxy = ["ccache", "sccache", "mise", "volta-shim", "snap"]
            .contains(&&*family(&found.canonicalize().ok()?));
        let is_rustup =
            !is_script && family(&found) == "rustc" && found.with_file_name("rustup").exists();
        let is_python = ["python", "pypy"].contains(&&*family(&found));
        let can_be_asked = compiles || ["node", "java"].contains(&&*family(&found));
        if !((is_script || is_proxy) && can_be_asked || is_rustup || is_python) {
            return Some(Tool::at(found, String::new()));
        }
        // What any other script does cannot be foreseen, so it is asked every time.
        let is_predictable =
            !is_script || found.parent().is_some_and(|folder| folder.ends_with("shims"));
        let (key, selection) = (digest(&found), selection(&found));
        let is_current = |known: &Probed| {
            known.selection == selection && known.stamp == Stamp::of(&known.tool.path)
        };
        if let Some(known) = cache.recall(&key).filter(is_current) {
            return Some(known.tool);
        }
        let tool = probe(&found, is_rustup)?;
        if is_predictable && !is_proxy {
            let _ = cache.remember(
                &key,
                &Probed { selection, stamp: Stamp::of(&tool.path), tool: tool.clone() },
            );
        }
        Some(tool)
    }

    fn at(path: PathBuf, version: String) -> Tool {
        let real = path.canonicalize().unwrap_or(path.clone());
        let mut readable = [vec![real.clone()], installation(&path), installation(&real)].concat();
        // Distributions move a runtime's own settings to, say, `/etc/java-17-openjdk`.
        let settings =
            ["java", "python", "pypy", "php"].into_iter().filter(|name| *name == family(&path));
        readable.extend(
            settings
                .filter_map(|name| glob::glob(&format!("/etc/{name}*")).ok())
                .flatten()
                .flatten(),
        );
        Tool { identity: digest(&(&real, size_and_time(&real), version)), path, readable }
    }
}

/// Unlike a stamp, these survive being unpacked again on another CI machine.
fn size_and_time(path: &Path) -> Option<(u64, std::time::SystemTime)> {
    path.metadata().ok().and_then(|file| Some((file.len(), file.modified().ok()?)))
}

fn on_path(name: &str) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = match name.contains('/') {
        true => vec![crate::project::Project::find_root().unwrap_or_default()],
        false => env::split_paths(&env::var_os("PATH")?).collect(),
    };
    let can_run = |path: &PathBuf| {
        path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
    };
    std::path::absolute(folders.iter().map(|folder| folder.join(name)).find(can_run)?).ok()
}

/// Asks a tool where it really is. `None` if it is a shim with nothing behind it.
fn probe(found: &Path, is_rustup: bool) -> Option<Tool> {
    let ask = |arguments: &[&str]| {
        let output = Command::new(found).args(arguments).stdin(Stdio::null()).output().ok()?;
        let text = if output.stdout.is_empty() { output.stderr } else { output.stdout };
        output.status.success().then(|| String::from_utf8_lossy(&text).trim().to_string())
    };
    let real =
        |path: PathBuf| Tool::at(if path.is_file() { path } else { found.into() }, String::new());
    Some(match &*family(found) {
        _ if is_rustup => real(Path::new(&ask(&["--print", "sysroot"])?).join("bin/rustc")),
        "python" | "pypy" => {
            let paths = ask(&[
                "-E",
                "-s",
                "-c",
                "import sys; print('\\n'.join([sys.executable] + sys.path[1:]))",
            ])?;
            let mut paths = paths.lines().map(PathBuf::from);
            let mut tool = real(paths.next().unwrap_or_default());
            tool.readable.extend(paths);
            tool
        }
        "node" => real(ask(&["-p", "process.execPath"])?.into()),
        "java" => {
            let settings = ask(&["-XshowSettings:properties", "-version"])?;
            let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
            real(Path::new(home.unwrap_or_default()).join("bin/java"))
        }
        "go" => Tool::at(found.into(), ask(&["version"]).unwrap_or_default()),
        _ => Tool::at(found.into(), ask(&["--version"]).unwrap_or_default()),
    })
}

/// A digest of all that a version manager goes by.
fn selection(found: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    let home = env::home_dir().unwrap_or_default();
    let rustup = env::var_os("RUSTUP_HOME").map_or(home.join(".rustup"), PathBuf::from);
    let global = [
        found.into(),
        found.with_file_name("../version"),
        rustup.join("settings.toml"),
        home.join(".tool-versions"),
    ];
    let local = here.ancestors().flat_map(|folder| SELECTORS.map(|name| folder.join(name)));
    let stamps: Vec<Option<Stamp>> = local.chain(global).map(|path| Stamp::of(&path)).collect();
    let selects = |name: &OsString| {
        name.to_str().is_some_and(|name| {
            name.ends_with("_VERSION") || name.ends_with("_TOOLCHAIN") || name == "PATH"
        })
    };
    let variables: Vec<(OsString, OsString)> =
        env::vars_os().filter(|(name, _)| selects(name)).collect();
    digest(&(&here, stamps, variables))
}

/// The parts of the installation that `program` belongs to. Never a whole home folder.
fn installation(program: &Path) -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let folder = program.parent().unwrap_or(program);
    match folder.parent().filter(|_| folder.ends_with("bin")) {
        Some(prefix) => {
            let is_personal = home.starts_with(prefix) || prefix.ends_with(".local");
            let parts = [
                "bin",
                "lib",
                "lib64",
                "libexec",
                "conf",
                "release",
                "pyvenv.cfg",
                "ssl/openssl.cnf",
            ];
            parts
                .into_iter()
                .chain((!is_personal).then_some("share"))
                .map(|part| prefix.join(part))
                .collect()
        }
        None if home.starts_with(folder) || env::temp_dir().starts_with(folder) => {
            vec![program.into()]
        }
        None => vec![folder.into()],
    }
}
