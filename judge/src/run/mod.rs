//! Grades solutions on their cases.

mod baseline;
mod cases;
mod hints;
mod identity;
mod timing;

pub use baseline::Baseline;
pub use identity::identity;
pub use timing::settle as settle_time_limit;

use self::cases::{Heat, judge_cases};
use crate::model::{Fault, Report, Shard, ShardReport, SolutionReport, Verdict};
use crate::project::{Plan, Problem};
use crate::schedule::Crew;
use crate::trial::{Lineup, assemble};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub fail_fast: bool,
    pub skips_nothing: bool,
    pub shard: Option<Shard>,
    /// Keep excerpts of passing runs too.
    pub explains_all: bool,
    pub baseline: Option<&'a Baseline>,
}

pub fn grade(crew: &mut Crew, mut plan: Plan, options: Options<'_>) -> Report {
    let mut changes = options
        .baseline
        .map(|baseline| baseline.compare_plan(&plan));
    let Plan {
        problems,
        report,
        is_whole_project,
        ..
    } = &mut plan;
    problems.retain(|problem| has_work(problem, *is_whole_project, report));
    // Stored cases need no generator.
    problems
        .iter_mut()
        .for_each(|problem| problem.generator = None);

    let mut lineups: Vec<Lineup> = assemble(crew, std::mem::take(problems), report);
    let is_unexpected = |own: &SolutionReport| {
        own.verdict == Verdict::Ce && !own.expectation.permits_compile_error()
    };
    if options.fail_fast
        && lineups
            .iter()
            .flat_map(|lineup| &lineup.entrants)
            .any(|entrant| is_unexpected(&entrant.report))
    {
        lineups
            .iter_mut()
            .flat_map(|lineup| &mut lineup.entrants)
            .for_each(|entrant| entrant.program = None);
    }
    // Before a derived time limit, which differs from run to run, is put in.
    let inputs = options.shard.map(|_| {
        let problems = lineups.iter().map(|lineup| &lineup.jury.problem);
        identity(
            &crew.builder,
            problems,
            &(options.skips_nothing, crew.mode, crew.confines),
        )
    });
    lineups.retain_mut(|lineup| timing::settle(crew, lineup, report));
    if let Some((shard, inputs)) = options.shard.zip(inputs) {
        report.shard = Some(ShardReport {
            shard,
            inputs,
            first_parts: keep_shard(shard, &mut lineups),
            scope: String::new(),
        });
    }
    let heats = lineups.iter_mut().map(|lineup| {
        Heat::new(
            &lineup.jury,
            &mut lineup.entrants,
            lineup.jury.problem.limits,
        )
    });
    judge_cases(crew, heats.collect(), options, report);

    for lineup in &mut lineups {
        hints::add_sandbox_hints(crew.pool.worker(), lineup);
        if let Some((baseline, changes)) = options.baseline.zip(changes.as_mut()) {
            baseline.compare_results(crew, lineup, changes);
        }
        report.problems.push(lineup.jury.report());
        report
            .solutions
            .extend(lineup.entrants.drain(..).map(|entrant| entrant.report));
    }
    report.baseline = changes;
    if report.solutions.is_empty() && report.errors.is_empty() && !crew.cancel.is_requested() {
        report.errors.push(Fault::new(
            "nothing to judge: no problem has both a case and a solution that can be run",
        ));
    }
    plan.report
}

/// In a whole project, a problem that is not ready yet only earns a warning.
fn has_work(problem: &Problem, is_one_of_many: bool, report: &mut Report) -> bool {
    let (path, lacks) = match (problem.cases.is_empty(), problem.solutions.is_empty()) {
        (false, false) => return true,
        (true, _) => (problem.case_folder.clone(), "cases"),
        (false, true) => (
            problem
                .package
                .as_ref()
                .map_or(report.root.join("solutions").join(&problem.id), |rules| {
                    rules.folder.clone()
                }),
            "solutions",
        ),
    };
    let faults = if is_one_of_many {
        &mut report.warnings
    } else {
        &mut report.errors
    };
    faults.push(Fault::at(
        path,
        format!("`{}` has no {lacks}, so it is not judged", problem.id),
    ));
    false
}

/// Returns, for each problem, the part that holds its first case.
fn keep_shard(shard: Shard, lineups: &mut [Lineup]) -> Vec<u64> {
    let mut dealt: u64 = 0;
    let deal = |lineup: &mut Lineup| {
        let first_part = dealt % shard.of + 1;
        lineup.jury.problem.cases.retain(|_| {
            dealt += 1;
            shard.holds(dealt - 1)
        });
        first_part
    };
    lineups.iter_mut().map(deal).collect()
}
