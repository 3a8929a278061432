//! Has an output checked, by a built-in checker or by the problem's programs.

use std::io::{self, Read};
use std::path::PathBuf;

use super::BuiltProblem;
use super::testcase::Testcase;
use crate::checkers::BuiltInChecker;
use crate::error::{At, Error, Result};
use crate::exec::Worker;
use crate::jury::{CheckerFiles, JUDGE_MESSAGE, contains};
use crate::model::{CheckResult, Judgement, Reason, Verdict};
use crate::text::Data;

/// How much of an input, an output or an answer a report shows.
pub const SHOWN_LINES: usize = 12;
const FEEDBACK: &str = "feedback";

impl BuiltProblem {
    /// Judges an output that was made elsewhere.
    pub fn check(
        &self,
        worker: &mut Worker,
        testcase: &Testcase,
        output: &Data,
    ) -> Result<CheckResult> {
        if self.interactor.is_some() {
            return Err(Error::new(
                "this problem is interactive, so an output cannot be judged on its own",
            ));
        }
        self.clear_feedback(worker)?;
        self.check_stored(worker, &testcase.input, testcase, output)
    }

    /// `input` is that of the current pass.
    pub(super) fn check_stored(
        &self,
        worker: &mut Worker,
        input: &Data,
        testcase: &Testcase,
        output: &Data,
    ) -> Result<CheckResult> {
        if let Some(checker) = self.problem.built_in_checker() {
            return Ok(check_stream(
                checker,
                testcase,
                &mut worker.cancel.guard(output.open()?),
            )?);
        }
        let files = self.checker_files(worker, input, testcase)?;
        let mut result = CheckResult::accepted();
        for checker in &self.checkers {
            result = checker.check(worker, &files, output)?;
            if !result.is_accepted() {
                break;
            }
        }
        Ok(result)
    }

    /// A checker may reject an output only because the answer is missing. The one test of that is
    /// to give it the output as the answer too.
    pub(super) fn check_without_answer(
        &self,
        worker: &mut Worker,
        input: &Data,
        testcase: &Testcase,
        output: Data,
    ) -> Result<CheckResult> {
        let alone = self.check_stored(worker, input, testcase, &output)?;
        if alone.is_accepted() {
            return Ok(alone);
        }
        let answered = Testcase {
            answer: Some(Data::copy_of(output.open()?, &worker.temp)?),
            ..Testcase::unanswered(Data::empty(), testcase.options.clone())
        };
        self.clear_feedback(worker)?;
        let against_itself = self.check_stored(worker, input, &answered, &output)?;
        Ok(match against_itself.verdict {
            Verdict::Ac => CheckResult::new(Verdict::Ac, Reason::CheckerNeedsAnswer),
            Verdict::Wa if alone.verdict == Verdict::Je => against_itself,
            _ => alone,
        })
    }

    pub fn has_jury_programs(&self) -> bool {
        self.interactor.is_some() || !self.checkers.is_empty()
    }

    /// A checker that has lost its code may end just as one that rejects.
    pub(super) fn rule_out_lost_jury(&self, result: &CheckResult) -> Result<()> {
        for jury_program in self.checkers.iter().chain(&self.interactor) {
            jury_program.program.check_unedited()?;
            if !result.is_accepted() {
                jury_program.program.check_intact()?;
            }
        }
        Ok(())
    }

    /// Whether the checker or interactor said `text` in `judgement`, which must be the last that
    /// `worker` made. The reason in a judgement is shortened, so a program's own file is read.
    pub fn has_said(&self, worker: &Worker, judgement: &Judgement, text: &str) -> Result<bool> {
        if !self.has_jury_programs() {
            let message = judgement.reason.checker_message();
            return Ok(message.is_some_and(|words| words.contains(text)));
        }
        let file = feedback_file(worker, JUDGE_MESSAGE);
        if !file.is_file() {
            return Ok(false);
        }
        contains(&Data::File(file.clone()), text).at(file)
    }

    pub(super) fn clear_feedback(&self, worker: &Worker) -> io::Result<()> {
        if self.has_jury_programs() {
            worker.empty_folder(FEEDBACK)?;
        }
        Ok(())
    }

    pub(super) fn checker_files<'a>(
        &self,
        worker: &Worker,
        input: &Data,
        testcase: &'a Testcase,
    ) -> io::Result<CheckerFiles<'a>> {
        let no_answer = Data::empty();
        let answer = testcase.answer.as_ref().unwrap_or(&no_answer);
        Ok(CheckerFiles {
            input: input.as_file(worker.file("input"))?,
            answer: answer.as_file(worker.file("answer"))?,
            feedback: worker.file(FEEDBACK),
            arguments: &testcase.options().checker_arguments,
        })
    }
}

pub fn check_stream(
    checker: &dyn BuiltInChecker,
    testcase: &Testcase,
    output: &mut dyn Read,
) -> io::Result<CheckResult> {
    let checker = match &testcase.options().comparison {
        Some(own) => own,
        None => checker,
    };
    checker.check(&testcase.input, testcase.answer.as_ref(), output)
}

/// A file that a checker or an interactor may have written.
pub fn feedback_file(worker: &Worker, name: &str) -> PathBuf {
    worker.file(FEEDBACK).join(name)
}
