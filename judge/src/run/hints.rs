//! Adds what the sandbox has to do with it to the failure that is shown for each solution.

use crate::exec::Worker;
use crate::model::CaseReport;
use crate::trial::{Entrant, Jury, Lineup};

pub fn add_sandbox_hints(worker: &mut Worker, lineup: &mut Lineup) {
    for entrant in &mut lineup.entrants {
        let Some(shown) = entrant.report.surprises().next() else {
            continue;
        };
        let Some(hint) = hint(worker, &lineup.jury, entrant, shown) else {
            continue;
        };
        let name = shown.case.clone();
        if let Some(case) = entrant
            .report
            .cases
            .iter_mut()
            .flatten()
            .find(|case| case.case == name)
        {
            case.message += &format!("; {hint}");
        }
    }
}

fn hint(
    worker: &mut Worker,
    jury: &Jury,
    entrant: &Entrant,
    failure: &CaseReport,
) -> Option<String> {
    let case = jury
        .problem
        .cases
        .iter()
        .find(|case| case.name == failure.case)?;
    let trial = jury.unanswered_trial(worker, case).ok()?;
    let contestant = jury.contestant(entrant.program.as_ref()?, jury.problem.limits);
    let stderr = failure.detail.as_ref().map_or("", |detail| &detail.stderr);
    jury.sandbox_hint(worker, &contestant, &trial, failure.verdict, stderr)
}
