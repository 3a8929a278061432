//! What a reader is asked for, and what a reader of packages must answer.

use std::path::{Path, PathBuf};

use crate::build::Languages;
use crate::diagnostics::Diagnostics;
use crate::error::Result;
use crate::problem::Problem;

pub struct Request<'a> {
    /// All of the problem's own solutions are wanted.
    pub is_whole: bool,
    /// Solutions and folders of them, the problem's own or not.
    pub named: &'a [PathBuf],
    pub own_cases: OwnCases,
    pub languages: &'a Languages,
}

impl Request<'_> {
    /// Whether the package itself is being judged, rather than some solutions or other cases.
    pub fn wants_self_tests(&self) -> bool {
        self.is_whole && self.own_cases == OwnCases::Judged
    }
}

/// What becomes of the cases that the problem has.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnCases {
    Judged,
    /// The command makes inputs of its own.
    Unused,
    /// `--cases` gives others.
    Replaced,
}

pub trait PackageFormat: Sync {
    /// The file that makes a folder a package of this format.
    fn marker(&self) -> &'static str;

    fn recognises(&self, folder: &Path) -> bool;

    /// The folder of the package, if `path` is one of its solutions or a folder of them.
    fn folder_of_solution(&self, path: &Path) -> Option<PathBuf>;

    fn read(
        &self,
        folder: &Path,
        request: &Request<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Problem>;
}
