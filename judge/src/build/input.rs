//! A path that a build used, and what it found there. A build stands while all of these do.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::thread;

use serde::{Deserialize, Serialize};

use super::stamp::{Stamp, hash, hash_file};
use crate::exec::Hidden;
use crate::model::Size;

/// A larger file, such as the compiler itself, is known by its stamp alone.
const MAX_HASHED: Size = Size::from_mib(4);

/// How much of a path matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Use {
    /// Whether it is there, and where it leads.
    Presence,
    /// Its times were read. Tools let those stand for the contents, so the contents count.
    Times,
    /// The judge read it to plan the build. It need not be part of the program.
    Inspected,
    Contents,
    /// The names in a folder.
    Listing,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BuildInput {
    pub path: PathBuf,
    pub used: Use,
    pub state: State,
}

/// `place` is a hash of the real path and the permissions.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum State {
    Absent,
    Unreadable,
    Present {
        place: u64,
    },
    Listed {
        place: u64,
        names: u128,
    },
    /// `stamp` is there if it can vouch for the contents.
    File {
        place: u64,
        stamp: Option<Stamp>,
        contents: Option<u128>,
    },
}

impl State {
    /// The place and the contents, for a file whose contents are known.
    fn hashed_file(&self) -> Option<(u64, u128)> {
        match self {
            State::File {
                place, contents, ..
            } => Some((*place, (*contents)?)),
            _ => None,
        }
    }
}

/// Looks at paths as a build would see them. It remembers where folders lead, so it is short-lived.
#[derive(Default)]
pub struct Inspector<'a> {
    hidden: Option<&'a Hidden>,
    real_folders: HashMap<OsString, Option<PathBuf>>,
}

impl<'a> Inspector<'a> {
    pub fn new(hidden: Option<&'a Hidden>) -> Inspector<'a> {
        Inspector {
            hidden,
            real_folders: HashMap::new(),
        }
    }

    pub fn input(&mut self, path: &Path, used: Use) -> BuildInput {
        BuildInput {
            path: path.into(),
            used,
            state: self.state(path, used, None),
        }
    }

    /// A fresh checkout has new stamps on the same contents, and is unchanged.
    pub fn is_unchanged(&mut self, input: &BuildInput) -> bool {
        let now = self.state(&input.path, input.used, Some(&input.state));
        match input.state.hashed_file() {
            Some(before) => now.hashed_file() == Some(before),
            None => now == input.state,
        }
    }

    /// `earlier` spares the reading of a file whose stamp has not changed.
    fn state(&mut self, path: &Path, used: Use, earlier: Option<&State>) -> State {
        let Some((real, metadata)) = self.resolve(path) else {
            return State::Absent;
        };
        let place = hash(&(real.as_os_str(), metadata.permissions().mode() & 0o170500)) as u64;
        if metadata.is_dir() && used == Use::Listing {
            return match names_in(&real) {
                Ok(names) => State::Listed {
                    place,
                    names: hash(&names),
                },
                Err(_) => State::Unreadable,
            };
        }
        if !metadata.is_file() || used == Use::Presence {
            return State::Present { place };
        }
        if self.hidden.is_some_and(|hidden| hidden.covers(&real)) {
            return State::Unreadable;
        }
        let stamp = Stamp::new(&metadata);
        let contents = match earlier {
            Some(State::File {
                stamp: Some(known),
                contents,
                ..
            }) if *known == stamp => {
                return State::File {
                    place,
                    stamp: Some(stamp),
                    contents: *contents,
                };
            }
            _ if metadata.len() > MAX_HASHED.0 && stamp.is_settled() => {
                fs::File::open(&real).map(|_| None)
            }
            _ => hash_file(&real).map(Some),
        };
        match contents {
            Ok(contents) => State::File {
                place,
                stamp: stamp.is_settled().then_some(stamp),
                contents,
            },
            Err(_) => State::Unreadable,
        }
    }

    /// The real path, and what is there.
    fn resolve(&mut self, path: &Path) -> Option<(PathBuf, Metadata)> {
        let metadata = path.symlink_metadata().ok()?;
        if let (Some(folder), Some(name)) = (path.parent(), path.file_name())
            && !metadata.is_symlink()
        {
            return Some((self.real_folder(folder)?.join(name), metadata));
        }
        let real = path.canonicalize().ok()?;
        let metadata = real.metadata().ok()?;
        Some((real, metadata))
    }

    fn real_folder(&mut self, folder: &Path) -> Option<PathBuf> {
        if let Some(real) = self.real_folders.get(folder.as_os_str()) {
            return real.clone();
        }
        let real = self.resolve(folder).map(|(real, _)| real);
        self.real_folders.insert(folder.into(), real.clone());
        real
    }
}

/// Go and C++ builds use a thousand paths, and the user waits for these, so two threads share them.
pub fn are_unchanged(inputs: &[BuildInput], hidden: Option<&Hidden>) -> bool {
    const MIN_SHARED: usize = 400;
    let check = |part: &[BuildInput]| {
        let mut inspector = Inspector::new(hidden);
        part.iter().all(|input| inspector.is_unchanged(input))
    };
    if inputs.len() < MIN_SHARED {
        return check(inputs);
    }
    let (first, second) = inputs.split_at(inputs.len() / 2);
    thread::scope(|scope| {
        let other = thread::Builder::new().spawn_scoped(scope, || check(second));
        check(first) && other.is_ok_and(|other| other.join().unwrap_or(false))
    })
}

fn names_in(folder: &Path) -> std::io::Result<Vec<(OsString, bool)>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        names.push((entry.file_name(), entry.file_type()?.is_dir()));
    }
    names.sort();
    Ok(names)
}
