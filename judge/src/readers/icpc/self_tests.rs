//! The folders of `data/` that test the validators.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::IcpcPackage;
use super::files::{GROUP_FILES, files_of, visible_entries};
use super::options::OptionReader;
use super::validators::is_header;
use super::yaml::Document;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{Error, Result};
use crate::model::Verdict;
use crate::paths::{extension, file_name};
use crate::problem::{CaseOptions, Claim, Problem, SelfTest, SelfTests};

/// What a folder of self-tests holds.
#[derive(Clone, Copy, PartialEq)]
pub enum SelfTestFolder {
    InvalidInputs,
    InvalidAnswers,
    /// An invalid answer where there is an answer, and otherwise an invalid input.
    Bad,
    Outputs(Verdict),
}

impl SelfTestFolder {
    /// Knows the names of all versions of the format.
    pub fn named(name: &str) -> Option<SelfTestFolder> {
        Some(match name {
            "invalid_input" | "invalid_inputs" => SelfTestFolder::InvalidInputs,
            "invalid_answer" | "invalid_answers" => SelfTestFolder::InvalidAnswers,
            "invalid_output" | "invalid_outputs" => SelfTestFolder::Outputs(Verdict::Wa),
            "valid_output" | "valid_outputs" => SelfTestFolder::Outputs(Verdict::Ac),
            "bad" => SelfTestFolder::Bad,
            _ => return None,
        })
    }

    /// Fails if a file that goes with `input` is missing.
    fn claims(self, input: &Path) -> Result<Vec<Claim>> {
        let beside = |ending: &str| {
            let file = input.with_extension(ending);
            if file.is_file() {
                Ok(file)
            } else {
                Err(Error::at(
                    input,
                    format!("this self-test has no .{ending} file"),
                ))
            }
        };
        let claim = match self {
            SelfTestFolder::Bad if beside("ans").is_ok() => Claim::InvalidAnswer(beside("ans")?),
            SelfTestFolder::InvalidInputs | SelfTestFolder::Bad => {
                return Ok(vec![Claim::InvalidInput]);
            }
            SelfTestFolder::InvalidAnswers => Claim::InvalidAnswer(beside("ans")?),
            SelfTestFolder::Outputs(verdict) => Claim::Output {
                answer: beside("ans")?,
                output: beside("out")?,
                verdict,
            },
        };
        Ok(vec![Claim::ValidInput, claim])
    }
}

impl IcpcPackage {
    pub(super) fn self_tests(
        &self,
        problem: &Problem,
        diagnostics: &mut Diagnostics,
    ) -> Result<SelfTests> {
        let mut reader = OptionReader::new(self, problem)?;
        let mut tests: Vec<SelfTest> = Vec::new();
        for folder in visible_entries(&problem.case_folder)? {
            let Some(kind) = SelfTestFolder::named(&file_name(&folder)) else {
                continue;
            };
            for input in inputs_under(&folder, diagnostics)? {
                let options = Arc::new(self.self_test_options(&mut reader, &input)?);
                match kind.claims(&input) {
                    Ok(claims) => tests.extend(claims.into_iter().map(|claim| SelfTest {
                        input: input.clone(),
                        options: options.clone(),
                        claim,
                    })),
                    Err(error) => diagnostics.error(error),
                }
            }
        }
        diagnostics.warn_all(reader.warnings);
        if problem.interactor.is_some() || problem.max_passes > 1 {
            leave_out_outputs(&mut tests, diagnostics);
        }

        let paths = self.input_validator_paths()?;
        let validator_count = paths.iter().filter(|path| !is_header(path)).count();
        Ok(SelfTests {
            tests,
            lacks_validator: validator_count > problem.validators.len(),
        })
    }

    /// Those of the package, of each group from `data/` inwards, and of the test itself.
    fn self_test_options(
        &self,
        reader: &mut OptionReader<'_>,
        input: &Path,
    ) -> Result<CaseOptions> {
        let mut options = reader.for_package(&self.metadata)?;
        let above = input.ancestors().skip(1);
        let groups: Vec<&Path> = above.take_while(|group| *group != self.folder).collect();
        for group in groups.into_iter().rev() {
            for name in GROUP_FILES {
                let document = self.constants.read_document(&group.join(name))?;
                reader.read(&document, &mut options)?;
            }
        }
        reader.read(
            &Document::read(&input.with_extension("yaml"))?,
            &mut options,
        )?;
        options.files = visible_entries(&input.with_extension("files"))?;
        Ok(options)
    }
}

fn inputs_under(folder: &Path, diagnostics: &mut Diagnostics) -> Result<Vec<PathBuf>> {
    let mut inputs: Vec<PathBuf> = Vec::new();
    for (name, file) in files_of(folder)? {
        if name.ancestors().any(|above| extension(above) == "files") {
            continue;
        }
        match extension(&file) {
            "in" => inputs.push(file),
            "ans" | "out" if !file.with_extension("in").exists() => {
                diagnostics.warn(Diagnostic::at(file, "this is not read: it has no .in file"));
            }
            _ => {}
        }
    }
    Ok(inputs)
}

fn leave_out_outputs(tests: &mut Vec<SelfTest>, diagnostics: &mut Diagnostics) {
    for test in tests.extract_if(.., |test| !test.is_for_validators()) {
        let cause = "outputs and answers are not tested in an interactive or multi-pass problem";
        diagnostics.warn(Diagnostic::at(test.input.with_file_name(""), cause));
    }
}
