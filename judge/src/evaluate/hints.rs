//! Says when the sandbox may be behind a failure, and what to do about it.

use std::time::Duration;

use super::BuiltProblem;
use super::executable::Executable;
use super::testcase::{Testcase, TestcaseError};
use crate::exec::{RefusedFile, Worker, find_refusal};
use crate::model::{Hint, Judgement, Verdict};
use crate::problem::Case;
use crate::text::Data;

/// How Python and Node say that an import failed.
const MISSING_MODULE: [&str; 3] = [
    "ModuleNotFoundError",
    "Cannot find module",
    "ERR_MODULE_NOT_FOUND",
];
const NOT_PERMITTED: [&str; 4] = [
    "Operation not permitted",
    "Permission denied",
    "EPERM",
    "EACCES",
];

impl BuiltProblem {
    /// The input of a case that has been judged already, for running it once more.
    pub fn input_again(&self, worker: &Worker, case: &Case) -> Result<Testcase, TestcaseError> {
        let input = Data::load(&self.problem.input_of(case), &worker.temp)?;
        Ok(Testcase::unanswered(
            self.clean(worker, input)?,
            case.options.clone(),
        ))
    }

    /// This runs the solution again, so it is for the one failure that is shown.
    pub fn add_sandbox_hint(
        &self,
        worker: &Worker,
        solution: &Executable,
        testcase: &Testcase,
        failure: &mut Judgement,
    ) {
        // Files are mostly opened at the start, and a wrong answer mostly has another cause.
        let time = match failure.verdict {
            Verdict::Re => Duration::from_secs(2),
            Verdict::Wa => Duration::from_millis(200),
            _ => return,
        };
        let refused = find_refusal(
            worker,
            &solution.profile,
            testcase.arguments(),
            &testcase.input,
            time,
        );
        let stderr = failure.detail.as_ref().map_or("", |detail| &detail.stderr);
        let says = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
        let hint = match refused {
            Ok(Some(file)) => self.refusal_hint(&file),
            _ if says(&MISSING_MODULE) => Hint::MissingModule,
            _ if says(&NOT_PERMITTED) && solution.profile.access.is_some() => Hint::NotPermitted,
            _ => return,
        };
        failure.reason.add_hint(hint);
    }

    fn refusal_hint(&self, refused: &RefusedFile) -> Hint {
        let (RefusedFile::Read(path) | RefusedFile::Write(path)) = refused;
        let inside = path
            .strip_prefix(&self.problem.root)
            .ok()
            .filter(|inside| !inside.as_os_str().is_empty());
        let name = inside.unwrap_or(path).display().to_string();
        match refused {
            RefusedFile::Write(_) => Hint::WriteRefused(name),
            RefusedFile::Read(_) if self.problem.hidden.covers(path) => Hint::CaseRefused(name),
            RefusedFile::Read(_) => Hint::ReadRefused(name),
        }
    }
}
