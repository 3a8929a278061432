//! The checker, the interactor and the validators, with the tests that they have of their own.

use std::path::PathBuf;
use std::sync::Arc;

use super::PolygonPackage;
use super::files::PathPattern;
use super::testset::{listed_tests, validator_options};
use super::xml::Element;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{Error, Result};
use crate::model::Verdict;
use crate::problem::{Checker, Claim, JurySource, Problem, Protocol, SelfTest};

const CHECKER: &str = "assets/checker";

impl PolygonPackage<'_> {
    pub(super) fn set_jury(
        &self,
        problem: &mut Problem,
        diagnostics: &mut Diagnostics,
    ) -> Result<()> {
        let checker = self.root.required(CHECKER)?;
        if let Some(other) = checker.attribute("type").filter(|own| *own != "testlib") {
            return Err(checker.error(format!(
                "the judge runs `testlib` checkers, and no `{other}`"
            )));
        }
        problem.checker = Checker::Programs(vec![self.required_program(checker)?]);
        if let Some(interactor) = self.root.optional("assets/interactor")? {
            problem.interactor = Some(self.required_program(interactor)?);
        }
        for validator in self.validators() {
            let program = self.programs.read(validator)?;
            match self.programs.jury_source(&program) {
                Some(source) => problem.validators.push(JurySource {
                    is_optional: true,
                    ..JurySource::new(source, Protocol::Testlib)
                }),
                None => {
                    diagnostics.skip(Diagnostic::at(&program.path, program.why_skipped()));
                    problem.self_tests.lacks_validator = true;
                }
            }
        }
        Ok(())
    }

    fn required_program(&self, owner: Element<'_>) -> Result<JurySource> {
        let source = self.programs.required_source(owner)?;
        Ok(JurySource::new(source, Protocol::Testlib))
    }

    /// Older packages have just one, outside any list.
    fn validators(&self) -> Vec<Element<'_>> {
        ["assets/validators/validator", "assets/validator"]
            .map(|path| self.root.all(path))
            .concat()
    }

    /// One that cannot be read is an error, which keeps no solution from being judged.
    pub(super) fn add_self_tests(&self, problem: &mut Problem, diagnostics: &mut Diagnostics) {
        let validator_count = problem.validators.len();
        let mut tests: Vec<Result<SelfTest>> = Vec::new();
        for owner in [self.root.all(CHECKER), self.validators()].concat() {
            for testset in owner.all("testset") {
                let listed = listed_tests(testset).unwrap_or_else(|error| {
                    diagnostics.error(error);
                    Vec::new()
                });
                for (number, element) in (1..).zip(listed) {
                    let test = OwnTest {
                        package: self,
                        testset,
                        element,
                        number,
                    };
                    tests.push(match owner.name() {
                        "checker" => test.of_checker(),
                        _ => test.of_validator(validator_count),
                    });
                }
            }
        }
        for test in tests {
            match test {
                Ok(test) => problem.self_tests.tests.push(test),
                Err(error) => diagnostics.error(error),
            }
        }
    }
}

/// A test of the checker or of a validator.
struct OwnTest<'a> {
    package: &'a PolygonPackage<'a>,
    testset: Element<'a>,
    element: Element<'a>,
    number: usize,
}

impl OwnTest<'_> {
    fn of_checker(&self) -> Result<SelfTest> {
        let verdict = match self.element.required_attribute("verdict")? {
            "ok" => Verdict::Ac,
            "wrong-answer" | "presentation-error" => Verdict::Wa,
            "crashed" => Verdict::Je,
            other => return Err(self.unknown_verdict(other)),
        };
        Ok(SelfTest {
            input: self.file("input-path-pattern")?,
            options: Arc::default(),
            claim: Claim::Output {
                answer: self.file("answer-path-pattern")?,
                output: self.file("output-path-pattern")?,
                verdict,
            },
        })
    }

    fn of_validator(&self, validator_count: usize) -> Result<SelfTest> {
        let claim = match self.element.required_attribute("verdict")? {
            "valid" => Claim::ValidInput,
            "invalid" => Claim::InvalidInput,
            other => return Err(self.unknown_verdict(other)),
        };
        let [testset, group] = ["testset", "group"].map(|name| self.element.attribute(name));
        Ok(SelfTest {
            input: self.file("input-path-pattern")?,
            options: validator_options(testset, group, validator_count),
            claim,
        })
    }

    fn file(&self, pattern: &str) -> Result<PathBuf> {
        let name = PathPattern::read(self.testset, pattern)?.name(self.number);
        self.package.files.existing(&name, self.element)
    }

    fn unknown_verdict(&self, verdict: &str) -> Error {
        let cause = format!("this self-test is not run: the verdict `{verdict}` is not known");
        self.element.error(cause)
    }
}
