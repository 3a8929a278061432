//! Says when the sandbox or a file may be behind a failure, and what to do about it.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::BuiltProblem;
use super::c_hints::{debug_hint, dialect_hint};
use super::executable::Executable;
use super::file_hints::files_in_freopen;
use super::testcase::{Testcase, TestcaseError};
use crate::exec::{FileTrouble, TracedRun, Worker, confinement_gap};
use crate::model::{Detail, Hint, Judgement, Verdict};
use crate::paths::file_name;
use crate::problem::Case;
use crate::text::source_text;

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
    pub fn input_again(&self, worker: &mut Worker, case: &Case) -> Result<Testcase, TestcaseError> {
        let input = self.load_input(worker, case)?;
        Ok(Testcase::unanswered(
            self.clean(worker, input)?,
            case.options.clone(),
        ))
    }

    /// This runs the solution again, so it is for the one failure that is shown.
    pub fn add_hints(
        &self,
        worker: &Worker,
        solution: &Executable,
        testcase: &Testcase,
        failure: &mut Judgement,
    ) {
        if let Some(hint) = dialect_hint(&solution.program, failure) {
            failure.reason.add_hint(hint);
        }
        if !matches!(failure.verdict, Verdict::Wa | Verdict::Re | Verdict::Tle) {
            return;
        }
        let detail = failure.detail.as_deref().cloned().unwrap_or_default();
        let mut trouble = find_trouble(worker, solution, testcase, failure.verdict, &detail);
        trouble.retain(|one| match one {
            FileTrouble::SettingRefused(path) => is_needed(path, failure.verdict, &detail.stderr),
            _ => true,
        });
        let refusal = trouble.iter().rev().find_map(|one| self.refusal_hint(one));
        let hint = refusal
            .or_else(|| self.file_hint(solution, &trouble, failure.verdict, &detail))
            .or_else(|| self.last_hint(solution, &detail))
            .or_else(|| debug_hint(&solution.program, &failure.reason));
        if let Some(hint) = hint {
            failure.reason.add_hint(hint);
        }
    }

    fn refusal_hint(&self, trouble: &FileTrouble) -> Option<Hint> {
        Some(match trouble {
            FileTrouble::WriteRefused(path) if path.starts_with("/dev/shm") => {
                Hint::SharedMemoryRefused
            }
            FileTrouble::WriteRefused(path) => Hint::WriteRefused(self.short_name(path)),
            FileTrouble::ReadRefused(path) if self.problem.hidden.covers(path) => {
                Hint::CaseRefused(self.short_name(path))
            }
            FileTrouble::ReadRefused(path) if file_name(path).starts_with('.') => {
                Hint::DotFileRefused(self.short_name(path))
            }
            FileTrouble::ReadRefused(path) => Hint::ReadRefused(self.short_name(path)),
            FileTrouble::SettingRefused(path) => Hint::SettingRefused(self.short_name(path)),
            FileTrouble::Missing(_) | FileTrouble::Made(_) | FileTrouble::InputUnread => {
                return None;
            }
        })
    }

    fn last_hint(&self, solution: &Executable, detail: &Detail) -> Option<Hint> {
        let says = |signs: &[&str]| signs.iter().any(|sign| detail.stderr.contains(sign));
        if says(&MISSING_MODULE) {
            Some(Hint::MissingModule)
        } else if says(&NOT_PERMITTED) && solution.profile.access.is_some() {
            Some(Hint::NotPermitted)
        } else if detail.output.is_empty()
            && self.imported.iter().any(|file| file == solution.path())
        {
            Some(Hint::MayBeModule)
        } else {
            None
        }
    }

    fn short_name(&self, path: &Path) -> String {
        let inside = path.strip_prefix(&self.problem.root).ok();
        let inside = inside.filter(|inside| !inside.as_os_str().is_empty());
        inside.unwrap_or(path).display().to_string()
    }
}

fn find_trouble(
    worker: &Worker,
    solution: &Executable,
    testcase: &Testcase,
    verdict: Verdict,
    detail: &Detail,
) -> Vec<FileTrouble> {
    // Unconfined, a second run could do its harm twice; and a slow one would not get to its end.
    if solution.profile.access.is_none() || confinement_gap().is_some() || verdict == Verdict::Tle {
        return files_in_freopen(&source_text(solution.path()), &solution.files);
    }
    // Files are mostly opened at the start, and a wrong answer mostly has another cause.
    let time = match verdict {
        Verdict::Re => Duration::from_secs(2),
        _ if detail.output.is_empty() => Duration::from_secs(1),
        _ => Duration::from_millis(200),
    };
    trace(worker, solution, testcase, time).unwrap_or_default()
}

fn trace(
    worker: &Worker,
    solution: &Executable,
    testcase: &Testcase,
    time: Duration,
) -> io::Result<Vec<FileTrouble>> {
    let mut traced = TracedRun::new(
        worker,
        &solution.profile,
        &solution.program.entry_paths(),
        time,
    )?;
    solution.provide_files(&mut traced.launcher, testcase)?;
    let stdin = solution.provide_input(&mut traced.launcher, &testcase.input)?;
    traced.run(testcase.arguments(), stdin)
}

/// Libraries look for many of the system's settings, and mostly do without them.
fn is_needed(setting: &Path, verdict: Verdict, stderr: &str) -> bool {
    let lists_users = setting == Path::new("/etc/passwd") || setting == Path::new("/etc/group");
    (lists_users && verdict == Verdict::Re) || stderr.contains(&*setting.to_string_lossy())
}
