//! Finds compilers and interpreters, and the folders that belong to them.

use std::env;
use std::path::{Path, PathBuf};

/// `python` for `/usr/bin/python3.11`.
pub fn family(program: &Path) -> String {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-')
        .into()
}

/// A name with a `/` is relative to `root`.
pub fn find(name: &str, root: &Path) -> Option<PathBuf> {
    let found = if name.contains('/') {
        which::which(root.join(name))
    } else {
        which::which(name)
    };
    std::path::absolute(found.ok()?).ok()
}

/// Whether `folder` is a home or temporary folder or lies above one, and so holds all sorts of things.
pub fn is_shared(folder: &Path) -> bool {
    let shared = [
        env::home_dir().unwrap_or_default(),
        env::temp_dir(),
        "/tmp".into(),
    ];
    shared.iter().any(|one| one.starts_with(folder))
}

/// `/opt/gcc` for `/opt/gcc/bin/gcc`.
pub fn prefix(program: &Path) -> Option<&Path> {
    program
        .parent()
        .filter(|folder| folder.ends_with("bin"))?
        .parent()
}

/// What `program` may need in order to run, beyond the system's own folders.
pub fn installation(program: &Path) -> Vec<PathBuf> {
    let real = program.canonicalize().unwrap_or(program.into());
    let mut paths = [installed_parts(program), installed_parts(&real), vec![real]].concat();
    // Distributions move a runtime's own settings to, say, `/etc/java-17-openjdk`.
    let name = family(program);
    if ["java", "python", "pypy", "php"].contains(&name.as_str()) {
        paths.extend(
            glob::glob(&format!("/etc/{name}*"))
                .into_iter()
                .flatten()
                .flatten(),
        );
    }
    paths
}

fn installed_parts(program: &Path) -> Vec<PathBuf> {
    const PARTS: [&str; 8] = [
        "bin",
        "lib",
        "lib64",
        "libexec",
        "conf",
        "release",
        "pyvenv.cfg",
        "ssl/openssl.cnf",
    ];
    let Some(prefix) = prefix(program) else {
        let folder = program.parent().filter(|folder| !is_shared(folder));
        return folder.map(PathBuf::from).into_iter().collect();
    };
    let mut parts: Vec<PathBuf> = PARTS.iter().map(|part| prefix.join(part)).collect();
    if !is_shared(prefix) && !prefix.ends_with(".local") {
        parts.push(prefix.join("share"));
    }
    parts
}

/// The folder that `variable` names, or else `usual` in the home folder.
pub fn user_folder(variable: &str, usual: &str) -> PathBuf {
    match env::var_os(variable) {
        Some(folder) if !folder.is_empty() => folder.into(),
        _ => env::home_dir().unwrap_or_default().join(usual),
    }
}

pub fn cargo_home() -> PathBuf {
    user_folder("CARGO_HOME", ".cargo")
}

/// Whether `path` lies where tools keep their locks, counters and caches, as `~/.cache` does, and
/// the project does not.
pub fn is_tool_state(path: &Path, project: &Path) -> bool {
    let home = env::home_dir().unwrap_or_default();
    let is_dot_folder = |folder: &&Path| {
        let name = folder.file_name().unwrap_or_default();
        folder.parent() == Some(&home) && name.as_encoded_bytes().starts_with(b".")
    };
    let mut folders = system_folders(None);
    folders.push(user_folder("XDG_CACHE_HOME", ".cache"));
    folders.extend(path.ancestors().find(is_dot_folder).map(PathBuf::from));
    folders
        .iter()
        .any(|folder| path.starts_with(folder) && !project.starts_with(folder))
}

/// The folders that hold the system and toolchains, as opposed to the user's work.
pub fn system_folders(compiler: Option<&Path>) -> Vec<PathBuf> {
    const SYSTEM: [&str; 10] = [
        "/bin",
        "/etc",
        "/lib",
        "/lib64",
        "/nix",
        "/usr/bin",
        "/usr/include",
        "/usr/lib",
        "/usr/libexec",
        "/usr/share",
    ];
    let mut folders: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
    folders.extend([
        cargo_home(),
        user_folder("RUSTUP_HOME", ".rustup"),
        user_folder("XDG_CONFIG_HOME", ".config"),
    ]);
    if let Some(real) = compiler.and_then(|compiler| compiler.canonicalize().ok()) {
        let own = prefix(&real).filter(|prefix| !is_shared(prefix) && !prefix.starts_with("/usr"));
        folders.extend(own.map(PathBuf::from));
    }
    let real: Vec<PathBuf> = folders
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    [folders, real].concat()
}
