//! A case as it lies on disk.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::build::{digest, hash_file};
use crate::checkers::Comparison;

/// Its paths are relative to the problem's `case_folder`; there may be 100,000 of these.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: Arc<str>,
    pub input: Box<Path>,
    pub answer: Option<Box<Path>>,
    pub options: Option<Arc<CaseOptions>>,
}

/// How a problem came by its cases.
#[derive(Clone, Debug, Default)]
pub enum CaseOrigin {
    /// They are its own, or the user named them.
    #[default]
    Given,
    /// The judge found them in the folder of a lone source.
    BesideSource,
    /// The judge found them in this file or folder near a lone source.
    Near(PathBuf),
}

/// What an archive or a list holds, as files that last as long as this does.
#[derive(Debug)]
pub struct Unpacked {
    pub file: PathBuf,
    pub folder: PathBuf,
    /// Holds `folder`, and removes it in the end.
    pub _temporary: TempDir,
    /// Tells other judges that it is in use.
    pub _lock: Option<File>,
}

/// One list for each of the problem's validators.
pub type ValidatorArguments = Vec<Vec<String>>;

/// What a problem may set for each case.
#[derive(Clone, Debug, Default)]
pub struct CaseOptions {
    pub arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    pub validator_arguments: ValidatorArguments,
    /// For an input that is in no group, these take their place: it is valid if some group would take it.
    pub group_validator_arguments: Vec<ValidatorArguments>,
    /// In place of the problem's own.
    pub comparison: Option<Comparison>,
    /// Copied to where the solution starts.
    pub files: Vec<PathBuf>,
}

impl CaseOptions {
    pub fn digest(&self) -> String {
        let CaseOptions {
            arguments,
            checker_arguments,
            validator_arguments,
            group_validator_arguments,
            comparison,
            files,
        } = self;
        let mut contents = Vec::new();
        for top in files {
            for file in WalkDir::new(top)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .flatten()
            {
                contents.push((file.file_name().to_owned(), hash_file(file.path()).ok()));
            }
        }
        digest(&(
            arguments,
            checker_arguments,
            validator_arguments,
            group_validator_arguments,
            comparison,
            contents,
        ))
    }
}
