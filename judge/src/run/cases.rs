//! Deals cases and solutions out to the workers, and gathers their verdicts.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::Options;
use crate::exec::Worker;
use crate::model::{CaseReport, Fault, Limits, Report, SolutionReport, Standing, Verdict};
use crate::project::Case;
use crate::schedule::Crew;
use crate::trial::{Contestant, Entrant, Judgement, Jury, Refusal, Trial};

/// The bytes of excerpts kept for failures, and again for passes. A solution's first surprise is
/// always explained.
const DETAIL_BUDGET: usize = 4 << 20;

/// The solutions of one problem, about to meet its cases.
pub struct Heat<'a> {
    jury: &'a Jury,
    lanes: Vec<Lane>,
    reports: Vec<&'a mut SolutionReport>,
}

struct Lane {
    contestant: Contestant,
    /// The rest of its cases need not run.
    is_settled: AtomicBool,
}

impl<'a> Heat<'a> {
    pub fn new(jury: &'a Jury, entrants: &'a mut [Entrant], limits: Limits) -> Heat<'a> {
        let mut heat = Heat { jury, lanes: Vec::new(), reports: Vec::new() };
        for Entrant { program, report } in entrants {
            report.cases = Some(Vec::with_capacity(jury.problem.cases.len()));
            if let Some(program) = program {
                heat.lanes.push(Lane {
                    contestant: jury.contestant(program, limits),
                    is_settled: AtomicBool::new(false),
                });
                heat.reports.push(report);
            }
        }
        heat
    }
}

/// A case is prepared by the first worker to need it, and dropped after the last.
type Prepared = Arc<OnceLock<Result<Trial, Refusal>>>;

struct Unit<'a> {
    jury: &'a Jury,
    case: &'a Case,
    prepared: Prepared,
    lane: &'a Lane,
    /// The lane's place among those of all heats.
    seat: usize,
}

enum Outcome {
    Judged(Judgement, Option<Fault>),
    Skipped,
    /// It could not be judged.
    Failed(Fault),
}

/// Goes through a few cases at a time, so that the workers prepare different ones and few are held.
fn units<'a>(
    jury: &'a Jury,
    lanes: &'a [Lane],
    first_seat: usize,
    jobs: usize,
) -> impl Iterator<Item = Unit<'a>> {
    jury.problem.cases.chunks(jobs).flat_map(move |cases| {
        let prepared: Vec<Prepared> = cases.iter().map(|_| Prepared::default()).collect();
        (0..lanes.len() * cases.len()).map(move |index| {
            let (lane, case) = (index / cases.len(), index % cases.len());
            Unit {
                jury,
                case: &cases[case],
                prepared: prepared[case].clone(),
                lane: &lanes[lane],
                seat: first_seat + lane,
            }
        })
    })
}

impl Unit<'_> {
    fn judge(&self, worker: &mut Worker, explains: bool) -> Outcome {
        let input = || self.jury.problem.case_folder.join(&self.case.input);
        // Even a case that nobody will run is checked, so that bad cases are found whatever the order.
        match self.prepared.get_or_init(|| self.jury.prepare_case(worker, self.case)) {
            Err(Refusal::Invalid(fault) | Refusal::Fault(fault)) => Outcome::Failed(fault.clone()),
            _ if self.lane.is_settled.load(Relaxed) => Outcome::Skipped,
            Err(Refusal::Unanswered { judgement, .. }) => Outcome::Judged(judgement.clone(), None),
            Ok(trial) => match self.jury.judge(worker, &self.lane.contestant, trial, explains) {
                Ok(judgement) => Outcome::Judged(
                    judgement,
                    self.jury.objection(trial).map(|note| Fault::at(input(), note)),
                ),
                Err(fault) => {
                    Outcome::Failed(fault.or_at(&self.lane.contestant.program.source.path))
                }
            },
        }
    }
}

pub fn judge_cases(
    crew: &mut Crew,
    heats: Vec<Heat<'_>>,
    options: Options<'_>,
    report: &mut Report,
) {
    let mut tracks: Vec<(&Jury, Vec<Lane>, usize)> = Vec::new();
    let mut seats: Vec<(&mut SolutionReport, Standing, &[Case])> = Vec::new();
    for heat in heats {
        tracks.push((heat.jury, heat.lanes, seats.len()));
        seats.extend(heat.reports.into_iter().map(|own| {
            own.skips_nothing = options.skips_nothing;
            let standing = Standing::new(&own.expectation);
            (own, standing, &heat.jury.problem.cases[..])
        }));
    }
    let jobs = crew.pool.jobs();
    let total: usize = seats.iter().map(|(_, _, cases)| cases.len()).sum();
    crew.progress.begin("judging", Some(total as u64));
    // What is left of the budgets for passes and for failures.
    let room =
        [if options.explains_all { DETAIL_BUDGET } else { 0 }, DETAIL_BUDGET].map(AtomicUsize::new);

    crew.pool.run(
        tracks
            .iter()
            .flat_map(|(jury, lanes, first_seat)| units(jury, lanes, *first_seat, jobs))
            .take(total),
        |worker, unit| {
            (unit.judge(worker, room[0].load(Relaxed) > 0), unit.case, unit.lane, unit.seat)
        },
        |(outcome, case, lane, seat)| {
            crew.progress.step();
            let (own, standing, _) = &mut seats[seat];
            let mut result = CaseReport::skipped(case.name.clone());
            let mut is_surprise = false;
            match outcome {
                Outcome::Failed(_) if crew.cancel.is_requested() => {}
                Outcome::Failed(fault) => {
                    report.errors.extend((report.errors.last() != Some(&fault)).then_some(fault))
                }
                Outcome::Judged(judgement, note) if !lane.is_settled.load(Relaxed) => {
                    report.warnings.extend(note);
                    result = CaseReport::new(
                        result.case,
                        judgement.verdict,
                        judgement.usage,
                        judgement.message,
                    );
                    let was_calm = !standing.is_surprised();
                    is_surprise = standing.record(&own.expectation, &result);
                    let room = &room[usize::from(result.verdict != Verdict::Ac)];
                    result.detail = judgement
                        .detail
                        .filter(|_| room.load(Relaxed) > 0 || (is_surprise && was_calm));
                    room.store(
                        room.load(Relaxed).saturating_sub(
                            result.detail.as_ref().map_or(0, |detail| detail.weight()),
                        ),
                        Relaxed,
                    );
                    lane.is_settled.store(
                        !options.skips_nothing && standing.is_settled(&own.expectation),
                        Relaxed,
                    );
                }
                Outcome::Judged(..) | Outcome::Skipped => {}
            }
            own.cases.get_or_insert_default().push(result);
            if is_surprise && options.fail_fast {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        },
    );
    for (own, _, cases) in seats {
        let results = own.cases.get_or_insert_default();
        results.extend(
            cases[results.len()..].iter().map(|case| CaseReport::skipped(case.name.clone())),
        );
    }
}
