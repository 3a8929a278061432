//! What is done once for all the variants of a solution, so that each of them builds quickly.

use std::path::PathBuf;

use super::cache::Folder;

#[derive(Default)]
pub struct Groundwork {
    /// The lines with which a C++ source starts, and the folder that has them precompiled.
    pub header: Option<(String, Folder)>,
    /// A folder with an archive of the classes that `javac` itself is made of.
    pub class_archive: Option<Folder>,
    /// The name that `javac` insists on for the main file, if that is not its own.
    pub main_name: Option<String>,
}

impl Groundwork {
    /// What compilers must be able to read.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let header = self.header.iter().map(|(_, folder)| folder);
        header
            .chain(&self.class_archive)
            .map(|folder| folder.path.clone())
    }
}
