//! Finds a package's input and output validators.

use std::path::{Path, PathBuf};

use super::IcpcPackage;
use super::files::visible_entries;
use super::languages::{UnsupportedLanguage, foreign_language};
use super::metadata::ProblemType;
use super::programs::PackageProgram;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{Error, Result};
use crate::paths::extension;
use crate::problem::{Checker, JurySource, Problem, Protocol};

impl IcpcPackage {
    pub(super) fn set_output_validators(
        &self,
        problem: &mut Problem,
        problem_type: ProblemType,
        diagnostics: &mut Diagnostics,
    ) -> Result<()> {
        let paths = self.output_validator_paths(diagnostics)?;
        if self.is_legacy && !problem_type.needs_output_validator() {
            for path in paths {
                let cause = "this is not used, because problem.yaml lacks `validation: custom`";
                diagnostics.warn(Diagnostic::at(path, cause));
            }
            return Ok(());
        }
        let mut validators = self.output_validators(&paths, diagnostics)?;
        if problem_type.needs_output_validator() && validators.is_empty() {
            return Err(self.metadata.error(
                "an output validator is declared, but output_validator/ and output_validators/ hold none",
            ));
        }
        if problem_type.is_interactive && validators.len() > 1 {
            let cause = "an interactive problem has exactly one output validator";
            return Err(self.metadata.error(cause));
        }
        if problem_type.is_interactive {
            problem.interactor = validators.pop();
        } else if !validators.is_empty() {
            problem.checker = Checker::Programs(validators);
        }
        Ok(())
    }

    /// `output_validator/` is one program, and `output_validators/` holds any number.
    fn output_validator_paths(&self, diagnostics: &mut Diagnostics) -> Result<Vec<PathBuf>> {
        let single = self.folder.join("output_validator");
        let several = self.folder.join("output_validators");
        let path = match visible_entries(&single)?.as_slice() {
            [] => return visible_entries(&several),
            [only] if only.is_dir() => only.clone(),
            _ => single,
        };
        if !visible_entries(&several)?.is_empty() {
            let cause = "this is not used, because output_validator/ takes its place";
            diagnostics.warn(Diagnostic::at(several, cause));
        }
        Ok(vec![path])
    }

    fn output_validators(
        &self,
        paths: &[PathBuf],
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<JurySource>> {
        let unbuildable = |path: &Path, cause: &UnsupportedLanguage| {
            Error::at(
                path,
                format!("the output validator cannot be built: {cause}"),
            )
        };
        let mut validators: Vec<JurySource> = Vec::new();
        let mut others: Vec<(&PathBuf, UnsupportedLanguage)> = Vec::new();
        for path in paths {
            match self.jury_program(path)? {
                PackageProgram::Runnable(source) => {
                    validators.push(JurySource::new(source, Protocol::Icpc))
                }
                PackageProgram::Unsupported(cause)
                    if path.is_dir() || foreign_language(path).is_some() =>
                {
                    return Err(unbuildable(path, &cause));
                }
                PackageProgram::Unsupported(cause) => others.push((path, cause)),
            }
        }
        for (path, cause) in others {
            // The default validator must not quietly take the place of the jury's own.
            if validators.is_empty() {
                return Err(unbuildable(path, &cause));
            }
            if !is_header(path) {
                let cause = format!("this is not run as an output validator: {cause}");
                diagnostics.warn(Diagnostic::at(path, cause));
            }
        }
        Ok(validators)
    }

    pub(super) fn input_validator_paths(&self) -> Result<Vec<PathBuf>> {
        let mut paths = visible_entries(&self.folder.join("input_validators"))?;
        paths.extend(visible_entries(
            &self.folder.join("input_format_validators"),
        )?);
        Ok(paths)
    }

    pub(super) fn input_validators(
        &self,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<JurySource>> {
        let mut validators: Vec<JurySource> = Vec::new();
        for path in self.input_validator_paths()? {
            if let Some(script) = self.checktestdata_validator(&path)? {
                validators.push(script);
                continue;
            }
            match self.jury_program(&path)? {
                PackageProgram::Runnable(source) => validators.push(JurySource {
                    source,
                    protocol: Protocol::Icpc,
                    is_optional: true,
                }),
                PackageProgram::Unsupported(cause) => diagnostics.skip(Diagnostic::at(path, cause)),
            }
        }
        Ok(validators)
    }
}

pub fn is_header(file: &Path) -> bool {
    matches!(extension(file), "h" | "hh" | "hpp" | "hxx")
}
