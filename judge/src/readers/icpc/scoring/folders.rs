//! The folders of `data/` as a tree, with their settings and their cases in order.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::problem::{Case, Problem};
use crate::readers::icpc::IcpcPackage;
use crate::readers::icpc::files::{GROUP_FILES, visible_entries};
use crate::readers::icpc::yaml::{Document, Node};

const MAX_DEPTH: usize = 24;

/// Only those that hold a case are in the tree.
pub struct DataFolder {
    /// Its path from `data/`.
    pub name: String,
    pub entries: Vec<DataEntry>,
    path: PathBuf,
    /// One for each of `GROUP_FILES`.
    settings: Vec<Document>,
}

pub enum DataEntry {
    Case(Arc<str>),
    Folder(DataFolder),
}

impl DataFolder {
    pub fn read(package: &IcpcPackage, problem: &Problem) -> Result<DataFolder> {
        DataFolder::holding(package, &problem.case_folder, "", &problem.cases)
    }

    /// The cases of one subfolder lie together among `cases`.
    fn holding(package: &IcpcPackage, data: &Path, name: &str, cases: &[Case]) -> Result<Self> {
        let path = data.join(name);
        if Path::new(name).iter().count() > MAX_DEPTH {
            let cause = format!("scored groups lie deeper than the limit of {MAX_DEPTH}");
            return Err(Error::at(path, cause));
        }
        let mut entries: Vec<DataEntry> = Vec::new();
        for run in cases.chunk_by(|a, b| subfolder_of(a, name) == subfolder_of(b, name)) {
            match subfolder_of(&run[0], name) {
                Some(inner) => {
                    let folder = DataFolder::holding(package, data, inner, run)?;
                    entries.push(DataEntry::Folder(folder));
                }
                None => entries.extend(run.iter().map(|case| DataEntry::Case(case.name.clone()))),
            }
        }
        let read = |file: &&str| package.constants.read_document(&path.join(file));
        Ok(DataFolder {
            name: name.into(),
            entries,
            settings: GROUP_FILES.iter().map(read).collect::<Result<_>>()?,
            path,
        })
    }

    /// From its own settings. The later of the two files wins.
    pub fn get(&self, key: &str) -> Node<'_> {
        let nodes = self.settings.iter().map(|file| file.top().get(key));
        let mut nodes: Vec<Node<'_>> = nodes.collect();
        let given = nodes.iter().rposition(|node| !node.is_absent());
        nodes.swap_remove(given.unwrap_or(0))
    }

    pub fn has_settings(&self) -> bool {
        has_settings(&self.path)
    }

    pub fn error(&self, message: impl Display) -> Error {
        Error::at(&self.path, message.to_string())
    }

    pub fn subfolders(&self) -> impl Iterator<Item = &DataFolder> {
        self.entries.iter().filter_map(|entry| match entry {
            DataEntry::Folder(folder) => Some(folder),
            DataEntry::Case(_) => None,
        })
    }

    /// `name` is its path from `data/`, and it may lie at any depth.
    pub fn subfolder(&self, name: &str) -> Option<&DataFolder> {
        if self.name == name {
            return Some(self);
        }
        self.subfolders().find_map(|inner| inner.subfolder(name))
    }

    pub fn all_cases(&self) -> Vec<Arc<str>> {
        let cases = |entry: &DataEntry| match entry {
            DataEntry::Case(name) => vec![name.clone()],
            DataEntry::Folder(folder) => folder.all_cases(),
        };
        self.entries.iter().flat_map(cases).collect()
    }

    /// Such a group's points would go to nobody, or to the wrong groups.
    pub fn refuse_empty_groups(&self) -> Result<()> {
        for path in visible_entries(&self.path)? {
            if has_settings(&path) && self.subfolders().all(|known| known.path != path) {
                return Err(Error::at(path, "this group is scored, but has no cases"));
            }
        }
        Ok(())
    }
}

fn has_settings(folder: &Path) -> bool {
    GROUP_FILES.iter().any(|file| folder.join(file).exists())
}

/// The folder right below `folder` that holds the case, unless `folder` itself does.
fn subfolder_of<'a>(case: &'a Case, folder: &str) -> Option<&'a str> {
    let start = if folder.is_empty() {
        0
    } else {
        folder.len() + 1
    };
    let length = case.name[start..].find('/')?;
    Some(&case.name[..start + length])
}
