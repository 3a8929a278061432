//! Says when the sandbox may be behind a failure, and what to do about it.

use std::ffi::OsString;
use std::time::Duration;

use super::{Contestant, Jury, Refusal, Trial};
use crate::exec::{RefusedFile, Worker, find_refusal};
use crate::model::Verdict;
use crate::project::{Case, relative};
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
const LIBRARY: &str = "name its folder with `library` in judge.toml, or with --library";

impl Jury {
    /// The input of a case that has been judged already, for running it once more.
    pub fn unanswered_trial(&self, worker: &Worker, case: &Case) -> Result<Trial, Refusal> {
        let input = Data::load(&self.problem.case_folder.join(&case.input), &worker.temp)?;
        Ok(Trial {
            input: self.clean(worker, input)?,
            answer: None,
            options: case.options.clone(),
        })
    }

    /// A clause for the message of a failed run that printed `stderr`. This runs the solution again,
    /// so it is for the one failure that is shown.
    pub fn sandbox_hint(
        &self,
        worker: &Worker,
        contestant: &Contestant,
        trial: &Trial,
        verdict: Verdict,
        stderr: &str,
    ) -> Option<String> {
        // Files are mostly opened at the start, and a wrong answer mostly has another cause.
        let patience = match verdict {
            Verdict::Re => Duration::from_secs(2),
            Verdict::Wa => Duration::from_millis(200),
            _ => return None,
        };
        let arguments = trial
            .options()
            .arguments
            .iter()
            .map(OsString::from)
            .collect();
        let refused = find_refusal(
            worker,
            &contestant.profile,
            arguments,
            &trial.input,
            patience,
        );
        let says = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
        match refused.ok().flatten() {
            Some(file) => Some(self.describe(&file)),
            None if says(&MISSING_MODULE) => Some(format!("if that module is your own, {LIBRARY}")),
            None if says(&NOT_PERMITTED) && contestant.profile.access.is_some() => Some(
                "the sandbox refuses the network, other processes and most files; --sandbox off allows them".into(),
            ),
            None => None,
        }
    }

    fn describe(&self, refused: &RefusedFile) -> String {
        let (RefusedFile::Read(path) | RefusedFile::Write(path)) = refused;
        let root = &self.problem.root;
        let name = if path.starts_with(root) {
            relative(path, root)
        } else {
            path.display().to_string()
        };
        match refused {
            RefusedFile::Write(_) => format!(
                "the sandbox kept it from writing {name}: write to the current folder or $TMPDIR, or use --sandbox off"
            ),
            RefusedFile::Read(_) if self.problem.hidden.covers(path) => {
                format!(
                    "the sandbox kept it from reading {name}, as from all cases; only --sandbox off allows that"
                )
            }
            RefusedFile::Read(_) => format!("the sandbox kept it from reading {name}: {LIBRARY}"),
        }
    }
}
