//! Which files a confined program may use.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Hidden, TEMP_PREFIX};

/// What any program needs in order to start, and nothing of a user's.
const SYSTEM: &[&str] = &[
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
    "/usr/local/lib64",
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
    /// Folders whose names may be read, though not all of their files.
    #[serde(with = "any_paths")]
    pub listable: Vec<PathBuf>,
    /// Only the reading of files is restricted.
    pub guards_only_reading: bool,
    pub writes_scratch: bool,
}

/// What a program is meant to read.
#[derive(Default)]
pub struct Grants {
    /// Opened whatever is hidden: what the judge made for it.
    pub own: Vec<PathBuf>,
    /// Files and folders, less what is hidden or closed.
    pub paths: Vec<PathBuf>,
    /// Folders that it searches by listing them.
    pub searched: Vec<PathBuf>,
    /// Not opened by a path above them, though a path within them is.
    pub closed: Vec<PathBuf>,
}

impl Access {
    /// For a solution: the system and what is granted.
    pub fn least(mut grants: Grants, hidden: &Hidden, writes_scratch: bool) -> Access {
        grants.paths.extend(SYSTEM.iter().map(PathBuf::from));
        let mut listable = real_paths(&grants.searched);
        listable.retain(|folder| folder.is_dir() && !hidden.covers(folder));
        Access {
            readable: readable(&grants, hidden),
            listable,
            guards_only_reading: false,
            writes_scratch,
        }
    }

    /// For a compiler, whose needs cannot be listed: anything but to read what is hidden or closed.
    pub fn most(mut grants: Grants, hidden: &Hidden) -> Access {
        grants.paths.push("/".into());
        Access {
            readable: readable(&grants, hidden),
            listable: Vec::new(),
            guards_only_reading: true,
            writes_scratch: true,
        }
    }
}

fn real_paths(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect()
}

/// Landlock can only allow, so a folder above something hidden or closed is replaced by its entries.
fn readable(grants: &Grants, hidden: &Hidden) -> Vec<PathBuf> {
    let closed = real_paths(&grants.closed);
    let mut pending = real_paths(&grants.paths);
    let mut readable: Vec<PathBuf> = Vec::new();
    while let Some(path) = pending.pop() {
        if hidden.covers(&path) {
            continue;
        }
        let holds_closed = closed
            .iter()
            .any(|inner| inner.starts_with(&path) && *inner != path);
        if !holds_closed && !hidden.lies_under(&path) {
            readable.push(path);
            continue;
        }
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            // A link is judged by where it leads, so it needs no rule and must not get one.
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            // Another judge may keep answers there.
            let is_judges = entry.file_name().to_string_lossy().starts_with(TEMP_PREFIX);
            if !is_link && !is_judges && !closed.contains(&entry.path()) {
                pending.push(entry.path());
            }
        }
    }
    readable.sort();
    readable.dedup_by(|inner, outer| inner.starts_with(outer));
    readable.extend(grants.own.iter().cloned());
    readable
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
        Ok(Vec::<OsString>::deserialize(source)?
            .into_iter()
            .map(PathBuf::from)
            .collect())
    }
}
