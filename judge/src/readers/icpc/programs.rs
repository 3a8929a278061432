//! Works out the files and the entry point of a program in a package.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::IcpcPackage;
use super::files::{ProgramFiles, files_of};
use super::languages::{UnsupportedLanguage, language_code};
use crate::build::{Language, Source, StagedFiles};
use crate::error::Result;
use crate::paths::file_name;

pub enum PackageProgram {
    Runnable(Source),
    Unsupported(UnsupportedLanguage),
}

impl IcpcPackage {
    pub(super) fn jury_program(&self, path: &Path) -> Result<PackageProgram> {
        let files = files_of(path)?;
        let has_file = |name: &str| files.contains_key(Path::new(name));
        if path.is_dir() && (has_file("build") || has_file("run")) {
            return self
                .source(path, None, files, Some("run".into()))
                .map(PackageProgram::Runnable);
        }
        let language = match self.language_of(&files) {
            Ok(language) => language,
            Err(cause) => return Ok(PackageProgram::Unsupported(cause)),
        };
        let entry = entry_point(&files, &language);
        self.source(path, Some(language), files, entry)
            .map(PackageProgram::Runnable)
    }

    /// `code` and `entry` are what `submissions.yaml` says, if anything.
    pub(super) fn submission_program(
        &self,
        path: &Path,
        code: Option<&str>,
        entry: Option<&str>,
    ) -> Result<PackageProgram> {
        let mut files = files_of(path)?;
        let language = match code {
            Some(code) => self.language_with_code(code),
            None => self.language_of(&files),
        };
        let language = match language {
            Ok(language) => language,
            Err(cause) => return Ok(PackageProgram::Unsupported(cause)),
        };
        let own_entry = entry_point(&files, &language);
        let included = self.included_files(&language, code)?;
        let driver = included
            .keys()
            .find(|name| is_main(name) && language.claims(name))
            .cloned();
        files.extend(included);
        let entry = entry.map(PathBuf::from).or(driver).or(own_entry);
        self.source(path, Some(language), files, entry)
            .map(PackageProgram::Runnable)
    }

    fn included_files(&self, language: &Language, code: Option<&str>) -> Result<ProgramFiles> {
        for name in code
            .into_iter()
            .chain([language_code(language), &language.name, "default"])
        {
            let folder = self.folder.join("include").join(name);
            if folder.is_dir() {
                return files_of(&folder);
            }
        }
        Ok(ProgramFiles::new())
    }

    pub(super) fn source(
        &self,
        path: &Path,
        language: Option<Arc<Language>>,
        files: ProgramFiles,
        entry: Option<PathBuf>,
    ) -> Result<Source> {
        for file in files.values() {
            self.constants.check_file(file)?;
        }
        let staged = StagedFiles {
            files,
            entry,
            constants: self.constants.pairs(),
        };
        Ok(Source {
            path: path.into(),
            language,
            staged: Some(staged),
        })
    }
}

fn is_main(name: &Path) -> bool {
    file_name(&name.with_extension(""))
        .trim_matches('_')
        .eq_ignore_ascii_case("main")
}

/// The file named `main`. With none, building the program shows which file starts it.
fn entry_point(files: &ProgramFiles, language: &Language) -> Option<PathBuf> {
    if !files.keys().any(|name| language.claims(name)) {
        return files.keys().next().cloned();
    }
    files
        .keys()
        .find(|name| language.claims(name) && is_main(name))
        .cloned()
}
