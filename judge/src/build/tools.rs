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
    let folders: Vec<PathBuf> = if name.contains('/') {
        vec![root.into()]
    } else {
        env::split_paths(&env::var_os("PATH")?).collect()
    };
    let can_run = |path: &PathBuf| {
        path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
    };
    std::path::absolute(
        folders
            .iter()
            .map(|folder| folder.join(name))
            .find(can_run)?,
    )
    .ok()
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
    let home = env::home_dir().unwrap_or_default();
    let mut folders: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
    for (variable, usual) in [
        ("CARGO_HOME", ".cargo"),
        ("RUSTUP_HOME", ".rustup"),
        ("XDG_CONFIG_HOME", ".config"),
    ] {
        folders.push(env::var_os(variable).map_or(home.join(usual), PathBuf::from));
    }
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
