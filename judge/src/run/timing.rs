//! Derives the time limit of a package that gives none, from the submissions that must be within it.

use std::time::Duration;

use super::Options;
use super::cases::{Heat, judge_cases};
use crate::model::{Fault, Limits, Report, Verdict, show_duration};
use crate::project::{PackageRules, Timing};
use crate::schedule::Crew;
use crate::trial::Lineup;

/// The limit under which those submissions are timed.
const PROVISIONAL: Duration = Duration::from_secs(30);

/// Says whether the problem has a time limit afterwards.
pub fn settle(crew: &mut Crew, lineup: &mut Lineup, report: &mut Report) -> bool {
    let Lineup { jury, pacers, .. } = lineup;
    let Some(PackageRules {
        timing:
            Timing::Derived {
                multiplier,
                resolution,
                ..
            },
        folder,
        ..
    }) = &jury.problem.package
    else {
        return true;
    };
    let limits = Limits {
        time: PROVISIONAL,
        ..jury.problem.limits
    };
    let mut faults = Report::default();
    judge_cases(
        crew,
        vec![Heat::new(jury, pacers, limits)],
        Options::default(),
        &mut faults,
    );

    let counted = pacers.iter().map(|pacer| &pacer.report).flat_map(|own| {
        own.cases().iter().filter(|case| {
            case.verdict != Verdict::Tle
                && own
                    .expectation
                    .rules
                    .iter()
                    .any(|rule| rule.covers(&case.case))
        })
    });
    let Some(slowest) = counted
        .filter_map(|case| case.cpu_ms)
        .reduce(f64::max)
        .map(|ms| ms / 1000.0)
    else {
        let cause = "the package gives no time limit, and no accepted submission ran here to derive one from; give --time-limit";
        report.errors.extend(
            faults
                .errors
                .into_iter()
                .chain((!crew.cancel.is_requested()).then(|| Fault::at(folder, cause))),
        );
        return false;
    };
    let limit = (slowest * multiplier / resolution).ceil().max(1.0) * resolution;
    let source = format!(
        "the accepted submissions ({multiplier} × {}, rounded up to a multiple of {resolution} s)",
        show_duration(Duration::from_secs_f64(slowest))
    );
    jury.problem.limits.time = Duration::from_secs_f64(limit);
    jury.problem
        .package
        .iter_mut()
        .for_each(|rules| rules.timing = Timing::Given(source.clone()));
    true
}
