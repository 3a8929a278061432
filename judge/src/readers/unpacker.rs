//! Keeps the temporary folders of cases and packages that came packed in one file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{archive, unpack_folder};
use crate::build::{Stamp, digest};
use crate::copies;
use crate::error::Result;
use crate::exec::Cancel;
use crate::paths::extension;
use crate::problem::Unpacked;

/// A file is unpacked again only once it has changed, which spares `--watch` the wait.
#[derive(Clone, Default)]
pub struct Unpacker {
    cancel: Cancel,
    /// Each file's copy, with the version that it was made from.
    copies: HashMap<(PathBuf, Contents), (String, Arc<Unpacked>)>,
}

/// What a file is unpacked for. All of a folder of cases is hidden, so the two cannot share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Contents {
    Cases,
    Packages,
}

/// A path that is an archive or leads into one, such as `X.zip/submissions/accepted/a.cpp`.
pub struct ArchivePath {
    pub archive: Arc<Unpacked>,
    /// Where it leads among the unpacked files. There may be nothing.
    pub copy: PathBuf,
}

/// The archive that `path` is, or leads into.
pub fn archive_on(path: &Path) -> Option<&Path> {
    path.ancestors().find(|above| {
        matches!(&*extension(above).to_ascii_lowercase(), "zip" | "kpp") && above.is_file()
    })
}

impl Unpacker {
    pub fn new(cancel: &Cancel) -> Unpacker {
        Unpacker {
            cancel: cancel.clone(),
            copies: HashMap::new(),
        }
    }

    /// Unpacks the archive on the absolute `path`, if there is one.
    pub(super) fn enter(&mut self, path: &Path, contents: Contents) -> Result<Option<ArchivePath>> {
        let Some(file) = archive_on(path) else {
            return Ok(None);
        };
        let cancel = self.cancel.clone();
        let archive = self.unpack(file, contents, digest(&Stamp::of(file)), |folder| {
            archive::unpack(file, folder, &cancel)
        })?;
        let inside = path.iter().skip(file.iter().count());
        let copy = archive.folder.iter().chain(inside).collect();
        Ok(Some(ArchivePath { archive, copy }))
    }

    /// `fill` is given an empty folder, unless this `version` of the file has one already.
    pub(super) fn unpack(
        &mut self,
        file: &Path,
        contents: Contents,
        version: String,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Arc<Unpacked>> {
        let key = (file.to_path_buf(), contents);
        let is_current =
            |(known, copy): &(String, Arc<Unpacked>)| *known == version && copy.folder.exists();
        let copy = match self.copies.remove(&key).filter(is_current) {
            Some((_, copy)) => copy,
            None => {
                let copy = match contents {
                    Contents::Cases => unpack_folder::for_cases(file)?,
                    Contents::Packages => unpack_folder::for_packages(file)?,
                };
                copies::register(&copy.folder, file);
                fill(&copy.folder)?;
                Arc::new(copy)
            }
        };
        self.copies.insert(key, (version, copy.clone()));
        Ok(copy)
    }
}
