//! Finds contest packages, in any of the formats that the judge reads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::request::{PackageFormat, Request};
use super::{icpc, polygon, unread_formats};
use crate::diagnostics::Diagnostics;
use crate::error::Result;
use crate::model::{Demand, GroupRule};
use crate::problem::{Problem, Unpacked};

const FORMATS: &[&dyn PackageFormat] = &[&icpc::Icpc, &polygon::Polygon];

#[derive(Clone)]
pub struct Package {
    pub folder: PathBuf,
    /// What holds the folder, if the package came in an archive.
    archive: Option<Arc<Unpacked>>,
    format: &'static dyn PackageFormat,
}

impl Package {
    fn at(folder: &Path) -> Option<Package> {
        let readable = FORMATS
            .iter()
            .copied()
            .find(|format| format.recognises(folder));
        let format = match unread_formats::format_of(folder) {
            Some(unread) if readable.is_none() || unread.looks_like_icpc => unread,
            _ => readable?,
        };
        Some(Package {
            folder: folder.into(),
            archive: None,
            format,
        })
    }

    pub fn within(self, archive: &Arc<Unpacked>) -> Package {
        Package {
            archive: Some(archive.clone()),
            ..self
        }
    }

    pub fn markers() -> Vec<&'static str> {
        FORMATS.iter().map(|format| format.marker()).collect()
    }

    pub fn all_under(folder: &Path) -> Vec<Package> {
        let mut found: Vec<Package> = Vec::new();
        let mut walk = WalkDir::new(folder)
            .max_depth(3)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = walk.next() {
            let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else {
                continue;
            };
            if entry.depth() > 0 && entry.is_hidden() {
                walk.skip_current_dir();
            } else if let Some(package) = Package::at(entry.path()) {
                found.push(package);
                walk.skip_current_dir();
            }
        }
        found
    }

    /// The package, if `path` is one of its solutions or a folder of them.
    pub fn of_solution(path: &Path) -> Option<Package> {
        FORMATS.iter().find_map(|&format| {
            Some(Package {
                folder: format.folder_of_solution(path)?,
                archive: None,
                format,
            })
        })
    }

    pub fn read(&self, request: &Request<'_>, diagnostics: &mut Diagnostics) -> Result<Problem> {
        let mut problem = self.format.read(&self.folder, request, diagnostics)?;
        problem.archive = self.archive.clone();
        if problem.scoring.is_some() {
            // Where a checker gives points, even the jury's best may not get them all.
            problem.expect_full_marks(GroupRule::overall(Demand::FullMarks).into_warning());
        }
        Ok(problem)
    }
}
