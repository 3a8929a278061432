//! Which files a confined program may use.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What any program needs in order to start, and nothing of a user's.
const SYSTEM: [&str; 26] = [
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm",
    "/sys/fs/cgroup",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];

/// Each path stands for all that lies under it. The rest of the file system is closed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Access {
    #[serde(with = "any_paths")]
    pub readable: Vec<PathBuf>,
    #[serde(with = "any_paths")]
    pub writable: Vec<PathBuf>,
    /// Only the reading of files is restricted.
    pub guards_only_reading: bool,
    pub writes_scratch: bool,
}

impl Access {
    /// For a solution: the system and `own` files, less all that is `hidden`.
    pub fn least(own: &[PathBuf], hidden: &[PathBuf], writes_scratch: bool) -> Access {
        let paths = SYSTEM.iter().map(PathBuf::from).chain(own.iter().cloned());
        let readable = around(paths, hidden);
        Access {
            readable,
            writable: vec!["/dev/null".into()],
            guards_only_reading: false,
            writes_scratch,
        }
    }

    /// For a compiler, whose needs cannot be listed: anything but to read what is `hidden`.
    pub fn all_but(hidden: &[PathBuf]) -> Access {
        let readable = around([PathBuf::from("/")], hidden);
        Access { readable, writable: Vec::new(), guards_only_reading: true, writes_scratch: true }
    }
}

/// Covers `paths` without covering anything `hidden`. Landlock can only allow, so a folder above a
/// hidden one is replaced by its other entries. A path given inside a hidden folder stays.
fn around(paths: impl IntoIterator<Item = PathBuf>, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let resolve = |path: &Path| path.canonicalize().ok();
    let hidden: Vec<PathBuf> = hidden.iter().filter_map(|path| resolve(path)).collect();
    let mut pending: Vec<PathBuf> = paths.into_iter().filter_map(|path| resolve(&path)).collect();
    let mut covered: Vec<PathBuf> = Vec::new();
    while let Some(path) = pending.pop() {
        if !hidden.iter().any(|secret| secret.starts_with(&path)) {
            covered.push(path);
        } else if !hidden.contains(&path) {
            let entries = fs::read_dir(&path).into_iter().flatten().flatten();
            // A link is judged by where it leads, so it needs no rule and must not get one.
            let plain =
                entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
            pending.extend(plain.map(|entry| entry.path()));
        }
    }
    covered.sort();
    covered.dedup_by(|inner, outer| inner.starts_with(outer));
    covered
}

/// Serde refuses a `PathBuf` that is not UTF-8, and any folder may hold such a name.
mod any_paths {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(paths: &[PathBuf], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(paths.iter().map(|path| path.as_os_str()))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(source: D) -> Result<Vec<PathBuf>, D::Error> {
        Ok(Vec::<OsString>::deserialize(source)?.into_iter().map(PathBuf::from).collect())
    }
}
