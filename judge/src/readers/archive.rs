//! Unpacks a zip archive that nobody vouches for.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::error::{At, Error, Result};
use crate::exec::Cancel;
use crate::model::Size;
use crate::text::grouped;

const MAX_SIZE: Size = Size::from_mib(2048);
/// Files and folders together.
const MAX_ENTRIES: usize = 250_000;
const MAX_DEPTH: usize = 32;
/// As many as Linux follows.
const MAX_LINKS_IN_CHAIN: usize = 40;
const MAX_LINK_LENGTH: u64 = 4096;

/// Where each link leads, both from the top of the archive.
type Links<'a> = HashMap<&'a Path, PathBuf>;
type Zip = ZipArchive<BufReader<File>>;

#[derive(Debug, thiserror::Error)]
enum ArchiveError {
    #[error("this cannot be read as a zip archive; was it downloaded whole? ({0})")]
    Unreadable(#[from] ZipError),
    #[error("unpacked, this archive would be larger than the limit of {MAX_SIZE}")]
    TooLarge,
    #[error("this archive holds more files and folders than the limit of {}", grouped(MAX_ENTRIES as u64))]
    TooManyEntries,
    #[error("the entry {0:?} lies deeper than the limit of {MAX_DEPTH} folders")]
    TooDeep(String),
    #[error("the entry {0:?} leads out of the archive")]
    Escapes(String),
    #[error("the link {0:?} leads to no file in the archive")]
    BadLink(PathBuf),
    #[error("two entries of this archive have the same name")]
    SameName,
    #[error("the entry {0:?} needs a password; unpack the archive, and name its folder")]
    Encrypted(String),
    #[error(
        "the entry {0:?} is packed by another method than deflate; unpack the archive, and name its folder"
    )]
    UnknownMethod(String),
    #[error("the entry {0:?} cannot be unpacked: {1}")]
    Damaged(PathBuf, io::Error),
}

/// A file or a link, whose path stays within the archive.
struct ArchiveEntry {
    index: usize,
    path: PathBuf,
    is_link: bool,
}

/// Fills the empty `folder`. Names and sizes are checked before anything is written.
pub fn unpack(archive: &Path, folder: &Path, cancel: &Cancel) -> Result<()> {
    let file = File::open(archive).at(archive)?;
    unpack_file(file, folder, cancel).map_err(|error| Error::at(archive, error))
}

fn unpack_file(file: File, folder: &Path, cancel: &Cancel) -> Result<(), ArchiveError> {
    let mut zip = ZipArchive::new(BufReader::new(file))?;
    let entries = checked_entries(&zip)?;
    let mut links = Links::new();
    for entry in &entries {
        if !entry.is_link {
            write_file(&mut zip, entry, folder, cancel).map_err(|cause| entry.error(cause))?;
        } else {
            links.insert(&entry.path, read_link(&mut zip, entry)?);
        }
    }
    // Links come last, so that nothing is written through one.
    for entry in entries.iter().filter(|entry| entry.is_link) {
        write_link(entry, &links, folder)?;
    }
    Ok(())
}

fn checked_entries(zip: &Zip) -> Result<Vec<ArchiveEntry>, ArchiveError> {
    if zip.len() > MAX_ENTRIES {
        return Err(ArchiveError::TooManyEntries);
    } else if zip.has_duplicate_names() {
        return Err(ArchiveError::SameName);
    }
    let mut entries: Vec<ArchiveEntry> = Vec::new();
    let mut folders: HashSet<PathBuf> = HashSet::new();
    let mut size: u64 = 0;
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        // Many programs write UTF-8 without saying so.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => entry.name()?.into_owned(),
        };
        let path = inner_path(&name)?;
        if entry.is_dir() || path.starts_with("__MACOSX") {
            continue;
        } else if entry.encrypted() {
            return Err(ArchiveError::Encrypted(name));
        } else if ![CompressionMethod::Stored, CompressionMethod::Deflated]
            .contains(&entry.compression())
        {
            return Err(ArchiveError::UnknownMethod(name));
        }
        size = size.saturating_add(entry.size());
        let above = path.ancestors().skip(1);
        folders.extend(
            above
                .filter(|folder| folder.file_name().is_some())
                .map(PathBuf::from),
        );
        entries.push(ArchiveEntry {
            index,
            path,
            is_link: entry.is_symlink(),
        });
        if size > MAX_SIZE.0 {
            return Err(ArchiveError::TooLarge);
        } else if entries.len() + folders.len() > MAX_ENTRIES {
            return Err(ArchiveError::TooManyEntries);
        }
    }
    Ok(entries)
}

/// Archives made on Windows may have `\` between folders.
fn inner_path(name: &str) -> Result<PathBuf, ArchiveError> {
    let parts = || name.split(['/', '\\']);
    let is_drive = |part: &str| part.len() == 2 && part.ends_with(':');
    if name.starts_with(['/', '\\'])
        || parts().next().is_some_and(is_drive)
        || parts().any(|part| part == "..")
    {
        return Err(ArchiveError::Escapes(name.into()));
    }
    let path: PathBuf = parts().filter(|part| !matches!(*part, "" | ".")).collect();
    if path.iter().count() > MAX_DEPTH + 1 {
        return Err(ArchiveError::TooDeep(name.into()));
    }
    Ok(path)
}

impl ArchiveEntry {
    /// Where it goes, with the folders above that made.
    fn make_place(&self, folder: &Path) -> io::Result<PathBuf> {
        let place = folder.join(&self.path);
        fs::create_dir_all(place.parent().unwrap_or(folder))?;
        Ok(place)
    }

    fn error(&self, cause: io::Error) -> ArchiveError {
        if cause.kind() == io::ErrorKind::AlreadyExists {
            ArchiveError::SameName
        } else {
            ArchiveError::Damaged(self.path.clone(), cause)
        }
    }
}

fn write_file(
    zip: &mut Zip,
    entry: &ArchiveEntry,
    folder: &Path,
    cancel: &Cancel,
) -> io::Result<()> {
    let packed = zip.by_index(entry.index)?;
    let size = packed.size();
    let mut file = File::options()
        .write(true)
        .create_new(true)
        .mode(0o600 | (packed.unix_mode().unwrap_or(0) & 0o100))
        .open(entry.make_place(folder)?)?;
    // The limit was checked on the stated sizes, so no entry may exceed its own.
    if io::copy(&mut cancel.guard(packed.take(size + 1)), &mut file)? != size {
        return Err(io::Error::other(
            "its size is not the one that the archive states",
        ));
    }
    Ok(())
}

fn read_link(zip: &mut Zip, entry: &ArchiveEntry) -> Result<PathBuf, ArchiveError> {
    let mut text = String::new();
    zip.by_index(entry.index)?
        .take(MAX_LINK_LENGTH)
        .read_to_string(&mut text)
        .map_err(|cause| entry.error(cause))?;
    link_target(&entry.path, &text).ok_or_else(|| ArchiveError::BadLink(entry.path.clone()))
}

fn write_link(entry: &ArchiveEntry, links: &Links<'_>, folder: &Path) -> Result<(), ArchiveError> {
    let target = std::iter::successors(Some(&entry.path), |path| links.get(path.as_path()))
        .take(MAX_LINKS_IN_CHAIN + 1)
        .last()
        .map(|inner| folder.join(inner))
        .filter(|target| target.symlink_metadata().is_ok_and(|file| file.is_file()))
        .ok_or_else(|| ArchiveError::BadLink(entry.path.clone()))?;
    entry
        .make_place(folder)
        .and_then(|place| symlink(target, place))
        .map_err(|cause| entry.error(cause))
}

/// From the top of the archive; `None` if it lies outside.
fn link_target(link: &Path, text: &str) -> Option<PathBuf> {
    if text.starts_with('/') {
        return None;
    }
    let mut target = link.parent()?.to_path_buf();
    for part in text.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." {
            target.push(part);
        } else if !target.pop() {
            return None;
        }
    }
    Some(target)
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use proptest::prelude::*;

    use super::*;
    use crate::seeded::seeded;

    fn stays_inside(path: &Path) -> bool {
        path.components()
            .all(|part| matches!(part, Component::Normal(_)))
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn no_name_and_no_link_leads_outside(name in r"(\.\.|[./\\a:é]){0,8}") {
            prop_assert!(inner_path(&name).iter().all(|path| stays_inside(path)));
            prop_assert!(link_target(Path::new("a/link"), &name).iter().all(|path| stays_inside(path)));
        }
    }
}
