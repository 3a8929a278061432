//! Deals cases and solutions out to the workers, and gathers their verdicts.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::Options;
use crate::exec::Worker;
use crate::model::{CaseReport, Fault, Limits, Report, Result, SolutionReport, Standing, Verdict};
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
    /// What the checker is expected to say about it.
    expected_messages: Vec<String>,
    /// The rest of its cases need not run.
    is_settled: AtomicBool,
}

impl<'a> Heat<'a> {
    pub fn new(jury: &'a Jury, entrants: &'a mut [Entrant], limits: Limits) -> Heat<'a> {
        let mut heat = Heat {
            jury,
            lanes: Vec::new(),
            reports: Vec::new(),
        };
        for Entrant { program, report } in entrants {
            report.cases = Some(Vec::with_capacity(jury.problem.cases.len()));
            if let Some(program) = program {
                let rules = report.expectation.rules.iter();
                heat.lanes.push(Lane {
                    contestant: jury.contestant(program, limits),
                    expected_messages: rules.filter_map(|rule| rule.message.clone()).collect(),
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
    /// The result, and perhaps a warning.
    Judged(CaseReport, Option<Fault>),
    Skipped,
    /// No solution can be judged on this case.
    BadCase(Fault),
    /// This solution could not be judged.
    Failed(Fault),
}

/// Goes through `batch` cases at a time, so that the workers prepare different ones and few are held.
fn units<'a>(
    jury: &'a Jury,
    lanes: &'a [Lane],
    first_seat: usize,
    batch: usize,
) -> impl Iterator<Item = Unit<'a>> {
    jury.problem.cases.chunks(batch).flat_map(move |cases| {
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
        // Even a case that nobody will run is checked, so that bad cases are found whatever the order.
        match self
            .prepared
            .get_or_init(|| self.jury.prepare_case(worker, self.case))
        {
            Err(Refusal::Invalid(fault) | Refusal::Fault(fault)) => Outcome::BadCase(fault.clone()),
            _ if self.lane.is_settled.load(Relaxed) => Outcome::Skipped,
            Err(Refusal::Unanswered { judgement, .. }) => {
                Outcome::Judged(self.result(judgement.clone(), Vec::new()), None)
            }
            Ok(trial) => self.run(worker, trial, explains).unwrap_or_else(|fault| {
                Outcome::Failed(fault.or_at(&self.lane.contestant.program.source.path))
            }),
        }
    }

    fn run(&self, worker: &mut Worker, trial: &Trial, explains: bool) -> Result<Outcome> {
        let judgement = self
            .jury
            .judge(worker, &self.lane.contestant, trial, explains)?;
        let mut found: Vec<String> = Vec::new();
        for message in &self.lane.expected_messages {
            if self.jury.has_said(worker, &judgement, message)? {
                found.push(message.clone());
            }
        }
        let warning = match self.jury.objection(trial) {
            Some(note) => Some(Fault::at(
                self.jury.problem.case_folder.join(&self.case.input),
                note,
            )),
            None => self.jury.notes_warning(worker, trial, &judgement)?,
        };
        Ok(Outcome::Judged(self.result(judgement, found), warning))
    }

    fn result(&self, judgement: Judgement, messages_found: Vec<String>) -> CaseReport {
        let Judgement {
            verdict,
            message,
            usage,
            detail,
            ..
        } = judgement;
        let mut result = CaseReport::new(self.case.name.clone(), verdict, usage, message);
        result.detail = detail;
        if !self.lane.expected_messages.is_empty() {
            result.messages_found = Some(messages_found);
        }
        result
    }
}

/// What is left of `DETAIL_BUDGET`, for passes and for failures.
struct DetailRoom {
    passes: AtomicUsize,
    failures: AtomicUsize,
}

impl DetailRoom {
    fn new(options: Options<'_>) -> DetailRoom {
        let passes = if options.explains_all {
            DETAIL_BUDGET
        } else {
            0
        };
        DetailRoom {
            passes: passes.into(),
            failures: DETAIL_BUDGET.into(),
        }
    }

    /// Counts the result's detail against its budget, or drops it if that is used up.
    fn charge(&self, result: &mut CaseReport) {
        let room = if result.verdict == Verdict::Ac {
            &self.passes
        } else {
            &self.failures
        };
        let left = room.load(Relaxed);
        if left == 0 {
            result.detail = None;
        } else if let Some(detail) = &result.detail {
            room.store(left.saturating_sub(detail.weight()), Relaxed);
        }
    }
}

/// The results of one solution so far.
struct Tally<'a> {
    report: &'a mut SolutionReport,
    standing: Standing,
    cases: &'a [Case],
}

impl Tally<'_> {
    /// Returns whether the result is a surprise.
    fn record(&mut self, mut result: CaseReport, room: &DetailRoom) -> bool {
        let was_surprised = self.standing.is_surprised();
        let is_surprise = self.standing.record(&self.report.expectation, &result);
        if was_surprised || !is_surprise {
            room.charge(&mut result);
        }
        self.report.cases.get_or_insert_default().push(result);
        is_surprise
    }

    fn is_settled(&self) -> bool {
        !self.report.skips_nothing && self.standing.is_settled(&self.report.expectation)
    }

    fn skip(&mut self, case: &Case) {
        self.report
            .cases
            .get_or_insert_default()
            .push(CaseReport::skipped(case.name.clone()));
    }

    fn skip_the_rest(&mut self) {
        for case in &self.cases[self.report.cases().len()..] {
            self.skip(case);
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
    let mut tallies: Vec<Tally<'_>> = Vec::new();
    for heat in heats {
        tracks.push((heat.jury, heat.lanes, tallies.len()));
        for own in heat.reports {
            own.skips_nothing = options.skips_nothing;
            let standing = Standing::new(&own.expectation);
            tallies.push(Tally {
                report: own,
                standing,
                cases: &heat.jury.problem.cases,
            });
        }
    }
    // Which surprise is first depends on the order, so that must not depend on the number of workers.
    let batch = if options.fail_fast {
        1
    } else {
        crew.pool.jobs()
    };
    let total: usize = tallies.iter().map(|tally| tally.cases.len()).sum();
    let room = DetailRoom::new(options);

    crew.progress.begin("judging", Some(total as u64));
    crew.pool.run(
        tracks
            .iter()
            .flat_map(|(jury, lanes, first_seat)| units(jury, lanes, *first_seat, batch))
            .take(total),
        |worker, unit| {
            (
                unit.judge(worker, room.passes.load(Relaxed) > 0),
                unit.case,
                unit.lane,
                unit.seat,
            )
        },
        |(outcome, case, lane, seat)| {
            crew.progress.step();
            let tally = &mut tallies[seat];
            match outcome {
                // One worker alone would not have started this run.
                Outcome::Judged(..) | Outcome::Failed(_) if tally.is_settled() => tally.skip(case),
                Outcome::Judged(result, warning) => {
                    add_once(&mut report.warnings, warning);
                    let is_surprise = tally.record(result, &room);
                    lane.is_settled.store(tally.is_settled(), Relaxed);
                    if is_surprise && options.fail_fast {
                        return ControlFlow::Break(());
                    }
                }
                Outcome::BadCase(fault) | Outcome::Failed(fault) => {
                    if !crew.cancel.is_requested() {
                        add_once(&mut report.errors, Some(fault));
                    }
                    tally.skip(case);
                }
                Outcome::Skipped => tally.skip(case),
            }
            ControlFlow::Continue(())
        },
    );
    tallies.iter_mut().for_each(Tally::skip_the_rest);
}

/// The same fault often comes up for one run after another.
fn add_once(faults: &mut Vec<Fault>, fault: Option<Fault>) {
    if let Some(fault) = fault
        && faults.last() != Some(&fault)
    {
        faults.push(fault);
    }
}
