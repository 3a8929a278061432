//! `limits.code` and `languages`, by which a contest turns a submission away before it is judged.
//!
//! There is no verdict for that, so such a solution is judged with a warning.

use super::IcpcPackage;
use super::languages::has_code;
use crate::build::Source;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{At, Result};
use crate::problem::Solution;

impl IcpcPackage {
    pub(super) fn warn_of_restrictions(
        &self,
        solutions: &[Solution],
        diagnostics: &mut Diagnostics,
    ) -> Result<()> {
        let limit_kib = self.limits().get("code").positive()?;
        let languages = self.metadata.top().get("languages").words()?;
        for Solution { source, .. } in solutions {
            let mut warn = |cause: String| {
                let cause = format!("{cause}, so a contest would turn it away");
                diagnostics.warn(Diagnostic::at(&source.path, cause));
            };
            if let Some(limit_kib) = limit_kib
                && own_size(source)? as f64 > limit_kib * 1024.0
            {
                warn(format!(
                    "this is larger than the {limit_kib} KiB of `limits.code`"
                ));
            }
            if !is_allowed(source, &languages) {
                warn(format!(
                    "this is in none of the `languages` ({})",
                    languages.join(", ")
                ));
            }
        }
        Ok(())
    }
}

/// In bytes, less the files that the package includes.
fn own_size(source: &Source) -> Result<u64> {
    let mut size = 0;
    for file in source
        .files()
        .iter()
        .filter(|file| file.starts_with(&source.path))
    {
        size += file.metadata().at(file)?.len();
    }
    Ok(size)
}

fn is_allowed(source: &Source, codes: &[String]) -> bool {
    let allows = |code: &String| {
        code == "all"
            || source
                .language
                .as_ref()
                .is_some_and(|language| has_code(language, code))
    };
    codes.is_empty() || codes.iter().any(allows)
}
