//! Names what lies under `cases/` or `solutions/` but belongs to no problem.

use std::path::Path;

use super::Project;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::Result;
use crate::paths::{entries, file_name, is_ignored, is_installed};
use crate::text::suggestion;

/// `solutions/` may be a Cargo package.
const CARGO_NAMES: [&str; 4] = ["src", "target", "tests", "build.rs"];

impl Project {
    pub(in crate::readers) fn warn_of_strays(&self, diagnostics: &mut Diagnostics) -> Result<()> {
        let mut warn = |path: &Path, cause: &str| {
            diagnostics.warn(Diagnostic::at(path, format!("this is left out: {cause}")))
        };
        for path in entries(&self.root.join("cases"))? {
            if path.is_file() && !is_ignored(&file_name(&path)) {
                warn(&path, "cases belong in the folder of their problem");
            }
        }
        for path in entries(&self.root.join("solutions"))? {
            let name = file_name(&path);
            if CARGO_NAMES.contains(&name.as_str()) || self.has_problem(&name) {
                continue;
            }
            if path.is_file() && self.languages.of(&path).is_some() {
                warn(&path, "solutions belong in the folder of their problem");
            } else if path.is_dir() && !is_installed(&path) && !self.holds_library(&path) {
                let hint = suggestion(&name, self.ids.iter().map(String::as_str));
                warn(&path, &format!("there is no problem `{name}`{hint}"));
            }
        }
        Ok(())
    }

    fn holds_library(&self, folder: &Path) -> bool {
        let tables = self.config.problems.values().chain([&self.config.defaults]);
        let mut libraries = tables.flat_map(|settings| settings.library.iter().flatten());
        libraries.any(|library| self.config.resolve(library).starts_with(folder))
    }
}
