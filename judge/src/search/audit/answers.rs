//! A new case may have a solution's own output for its answer. It is kept only if nothing speaks against that.

use super::cover::NewCase;
use super::findings::on_input;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::Result;
use crate::evaluate::{BuiltProblem, BuiltSolution, Explain};
use crate::exec::Worker;
use crate::model::{SolutionResult, Verdict};

pub struct AnswerCheck<'a> {
    pub built: &'a BuiltProblem,
    /// In the order that the places of a `NewCase` refer to.
    pub solutions: &'a [(&'a BuiltSolution, SolutionResult)],
}

impl AnswerCheck<'_> {
    pub fn trusted(
        &self,
        worker: &mut Worker,
        cases: Vec<NewCase>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<NewCase>> {
        let mut trusted: Vec<NewCase> = Vec::new();
        for case in cases {
            let Some((author, result)) = case.answered_by.and_then(|at| self.solutions.get(at))
            else {
                trusted.push(case);
                continue;
            };
            let mut warn = |cause: &str| diagnostics.warn(Diagnostic::at(author.path(), cause));
            if result.counterexample().is_some() {
                warn(
                    "its output is not saved as an answer, since it has a bug; fix that, and audit again",
                );
            } else if let Some(other) = self.disagreeing(worker, author, &case)? {
                warn(&format!(
                    "a case is not saved, since {} gives another answer and no `reference` decides{}",
                    other.name,
                    on_input(&case.input)
                ));
            } else {
                if self
                    .built
                    .reference
                    .as_ref()
                    .is_some_and(|own| own.path() != author.path())
                {
                    warn(
                        "its output is the answer of a new case, for which the reference is too slow",
                    );
                }
                trusted.push(case);
            }
        }
        Ok(trusted)
    }

    /// Another solution that passes the cases, and would get `WA` on this one.
    fn disagreeing(
        &self,
        worker: &mut Worker,
        author: &BuiltSolution,
        case: &NewCase,
    ) -> Result<Option<&SolutionResult>> {
        for (solution, result) in self.solutions {
            if solution.path() == author.path() || result.audit.is_none() {
                continue;
            }
            let Ok(program) = &solution.program else {
                continue;
            };
            let executable = self.built.executable(program, self.built.limits);
            let judgement =
                self.built
                    .judge(worker, &executable, &case.testcase, Explain::Failures)?;
            if judgement.verdict == Verdict::Wa {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }
}
