//! Runs the tests that a package has for its own validators and checker.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{Error, Result};
use crate::evaluate::{BuiltProblem, SelfTestResult, Undecided};
use crate::session::Session;

/// One that fails is an error: the verdicts of such a checker or validator cannot be trusted.
pub fn run_self_tests(
    session: &mut Session,
    built: &BuiltProblem,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let tests = &built.problem.self_tests.tests;
    if tests.is_empty() {
        return Ok(());
    }
    let mut undecided: BTreeMap<Undecided, Vec<&Path>> = BTreeMap::new();
    session
        .progress
        .begin("self-tests", Some(tests.len() as u64));
    session.pool.run(
        tests.iter(),
        |worker, test| (test.subject(), built.self_test(worker, test)),
        |(file, result)| {
            session.progress.step();
            match result {
                _ if session.cancel.is_requested() => return ControlFlow::Break(()),
                Ok(SelfTestResult::Passed) => {}
                Ok(SelfTestResult::Failed(cause)) => diagnostics.error(Error::at(file, cause)),
                Ok(SelfTestResult::Undecided(why)) => undecided.entry(why).or_default().push(file),
                Err(error) => diagnostics.error(error.or_at(file)),
            }
            ControlFlow::Continue(())
        },
    );
    for (why, files) in undecided {
        diagnostics.warn(undecided_warning(why, &files));
    }
    session.check_not_interrupted()
}

fn undecided_warning(why: Undecided, files: &[&Path]) -> Diagnostic {
    let tests = match files.len() - 1 {
        0 => "this self-test".into(),
        others => format!("this self-test and {others} more"),
    };
    let cause = match why {
        Undecided::SkippedValidator => "a validator is skipped",
        Undecided::AnswerValidators => {
            "the output validator accepts the answer, and answer validators are not run"
        }
    };
    Diagnostic::at(files[0], format!("{tests} cannot be decided here: {cause}"))
}
