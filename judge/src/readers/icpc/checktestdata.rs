//! Input validators that are Checktestdata scripts.

use std::path::Path;
use std::sync::Arc;

use super::IcpcPackage;
use super::files::files_of;
use crate::build::Language;
use crate::error::Result;
use crate::paths::{extension, file_name};
use crate::problem::{JurySource, Protocol};

/// The original and the one in Python, each with its check of a script's syntax, if it has one.
const INTERPRETERS: [(&str, &str); 2] = [
    ("checktestdata", ""),
    ("pyctd", "pyctd --convert /dev/null {source}"),
];

impl IcpcPackage {
    /// `None` if `path` is no such script, or no interpreter is installed.
    pub(super) fn checktestdata_validator(&self, path: &Path) -> Result<Option<JurySource>> {
        if extension(path) != "ctd" || !path.is_file() {
            return Ok(None);
        }
        let Some(language) = installed_language() else {
            return Ok(None);
        };
        let entry = Some(file_name(path).into());
        let source = self.source(path, Some(Arc::new(language)), files_of(path)?, entry)?;
        // As with testlib, exit code 0 means that the input is valid.
        Ok(Some(JurySource::new(source, Protocol::Testlib)))
    }
}

fn installed_language() -> Option<Language> {
    let (program, syntax_check) = INTERPRETERS
        .into_iter()
        .find(|(program, _)| which::which(program).is_ok())?;
    // The shell drops a case's arguments, which the interpreter would take for the file to read.
    let run = ["/bin/sh", "-c", "exec \"$0\" \"$1\"", program, "{source}"];
    Some(Language {
        run: run.map(String::from).into(),
        ..Language::new("checktestdata", "ctd", syntax_check, "")
    })
}
