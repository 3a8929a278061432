//! Finds a package's input and output validators.

use std::path::{Path, PathBuf};

use super::metadata::Kind;
use super::programs::foreign_language;
use super::{Package, members};
use crate::model::{Fault, Report, Result};
use crate::project::paths::extension;
use crate::project::{Checker, Helper, Problem, Protocol};

impl Package {
    pub(super) fn set_output_validators(
        &self,
        problem: &mut Problem,
        kind: Kind,
        report: &mut Report,
    ) -> Result<()> {
        let places = self.output_validator_places(report)?;
        if self.is_legacy && !kind.needs_output_validator() {
            for place in places {
                let cause = "this is not used, because problem.yaml lacks `validation: custom`";
                report.warnings.push(Fault::at(place, cause));
            }
            return Ok(());
        }
        let mut validators = self.output_validators(&places, report)?;
        if kind.needs_output_validator() && validators.is_empty() {
            return Err(self.metadata.fault(
                "an output validator is declared, but output_validator/ and output_validators/ hold none",
            ));
        }
        if kind.is_interactive && validators.len() > 1 {
            let cause = "an interactive problem has exactly one output validator";
            return Err(self.metadata.fault(cause));
        }
        if kind.is_interactive {
            problem.interactor = validators.pop();
        } else if !validators.is_empty() {
            problem.checker = Checker::Programs(validators);
        }
        Ok(())
    }

    /// `output_validator/` is one program, and `output_validators/` holds any number.
    fn output_validator_places(&self, report: &mut Report) -> Result<Vec<PathBuf>> {
        let single = self.folder.join("output_validator");
        let several = self.folder.join("output_validators");
        let place = match members(&single)?.as_slice() {
            [] => return members(&several),
            [only] if only.is_dir() => only.clone(),
            _ => single,
        };
        if !members(&several)?.is_empty() {
            let cause = "this is not used, because output_validator/ takes its place";
            report.warnings.push(Fault::at(several, cause));
        }
        Ok(vec![place])
    }

    fn output_validators(&self, places: &[PathBuf], report: &mut Report) -> Result<Vec<Helper>> {
        let unbuildable = |place: &Path, cause: &str| {
            Fault::at(
                place,
                format!("the output validator cannot be built: {cause}"),
            )
        };
        let mut validators: Vec<Helper> = Vec::new();
        let mut others: Vec<(&PathBuf, String)> = Vec::new();
        for place in places {
            match self.jury_program(place)? {
                Ok(source) => validators.push(Helper {
                    source,
                    protocol: Protocol::Icpc,
                }),
                Err(cause) if place.is_dir() || foreign_language(place).is_some() => {
                    return Err(unbuildable(place, &cause));
                }
                Err(cause) => others.push((place, cause)),
            }
        }
        for (place, cause) in others {
            // The default validator must not quietly take the place of the jury's own.
            if validators.is_empty() {
                return Err(unbuildable(place, &cause));
            }
            if !is_header(place) {
                let cause = format!("this is not run as an output validator: {cause}");
                report.warnings.push(Fault::at(place, cause));
            }
        }
        Ok(validators)
    }

    pub(super) fn input_validator_places(&self) -> Result<Vec<PathBuf>> {
        let mut places = members(&self.folder.join("input_validators"))?;
        places.extend(members(&self.folder.join("input_format_validators"))?);
        Ok(places)
    }

    pub(super) fn input_validators(&self, report: &mut Report) -> Result<Vec<Helper>> {
        let mut validators: Vec<Helper> = Vec::new();
        for place in self.input_validator_places()? {
            match self.jury_program(&place)? {
                Ok(source) => validators.push(Helper {
                    source,
                    protocol: Protocol::Icpc,
                }),
                Err(cause) => report.skipped.push(Fault::at(place, cause)),
            }
        }
        Ok(validators)
    }
}

fn is_header(file: &Path) -> bool {
    matches!(extension(file), "h" | "hh" | "hpp" | "hxx")
}
