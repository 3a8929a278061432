//! Runs random inputs, from small to large.
//!
//! An input depends only on the seed and its position, and results are taken in that order, so a
//! search does not depend on how many workers share it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Field, Search, Tried, begin, end, narrowed, shrink};
use crate::check::failure;
use crate::exec::{Stdin, Worker};
use crate::model::{Fault, Limits, Report, Result};
use crate::project::Problem;
use crate::schedule::Crew;
use crate::shape::{Input, Narrowing, Shape};
use crate::text::{Data, count, grouped};
use crate::trial::{Contestant, Jury, Refusal};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// So many unusable inputs in a row mean that there are no others.
const MAX_MISSES: u64 = 1000;

pub struct Budget {
    pub seed: u64,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
}

pub(super) enum Supply<'a> {
    Shape(&'a Shape),
    Generator(&'a Contestant),
}

impl Budget {
    fn random(&self, position: u64) -> Rng {
        Rng::with_seed(xxh3_64_with_seed(&position.to_le_bytes(), self.seed))
    }

    /// Most inputs stay small, where most bugs show and runs are quick. Every fourth one may grow,
    /// and can pass a million items within the first 200.
    pub(super) fn draw<'a>(&self, shape: &'a Shape, position: u64) -> Result<Input<'a>> {
        let mut random = self.random(position);
        let reach = match position % 4 {
            3 => {
                let most = (2.0 + position as f64 / 10.0).min(22.0);
                let is_at_most = position < 200 || random.u8(..8) == 0;
                (if is_at_most {
                    most
                } else {
                    most * random.f64().powi(2)
                })
                .exp2() as u64
            }
            _ => random.u64(0..=(1 + position / 6).min(12)),
        };
        shape.draw(&mut random, reach).map_err(Fault::new)
    }

    /// SIZE rises from 1 in sweeps, each of which goes higher than the last.
    pub(super) fn generator_size(position: u64) -> u64 {
        const SWEEP: u64 = 20;
        let top = (10 * (position / SWEEP + 1)) as f64;
        top.powf((position % SWEEP) as f64 / (SWEEP - 1) as f64)
            .round() as u64
    }

    /// The generator's output, as a solution would get it.
    pub(super) fn generate(
        &self,
        worker: &mut Worker,
        jury: &Jury,
        generator: &Contestant,
        position: u64,
        size: u64,
    ) -> Result<Vec<u8>> {
        // Small enough for any language's `int`.
        let arguments =
            [self.random(position).u64(..1 << 31), size].map(|number| number.to_string());
        let fault = |cause: String| {
            Fault::at(
                &generator.program.source.path,
                format!("run with {}, the generator {cause}", arguments.join(" ")),
            )
        };
        let mut running = worker.jury()?.run(
            &generator.profile,
            arguments.iter().map(Into::into).collect(),
            Stdin::Data(&Data::Bytes(Vec::new())),
        )?;
        let mut text: Vec<u8> = Vec::new();
        std::io::copy(&mut running, &mut text)?;
        if let Some(failure) = failure(
            &running.finish()?,
            &generator.profile.limits,
            &generator.program.source.path,
        ) {
            return Err(fault(format!("failed: {}", failure.message)));
        }
        drop(running);
        match jury.clean(worker, Data::Bytes(text)) {
            Ok(input) => Ok(input.head(u64::MAX)?),
            Err(Refusal::Invalid(cause)) => Err(fault(format!(
                "printed an input that does not fit the shape: {cause}"
            ))),
            Err(other) => Err(other.into_fault()),
        }
    }
}

/// One input and what became of it.
struct Drawn {
    position: u64,
    size: u64,
    text: Vec<u8>,
    /// `None` if it was above the cap.
    tried: Option<Tried>,
}

pub fn stress(
    crew: &mut Crew,
    mut problem: Problem,
    narrowings: &[Narrowing],
    budget: &Budget,
    report: &mut Report,
) -> Result<Search> {
    problem.generator.take_if(|_| !narrowings.is_empty());
    let shape = problem
        .generator
        .is_none()
        .then(|| narrowed(&problem, narrowings))
        .transpose()
        .map_err(|fault| match &problem.shape {
            None => Fault::new(format!("{fault}; a `generator` would do too")),
            Some(_) => fault,
        })?;
    let (lineup, mut tallies) = begin(crew, problem, report)?;
    let (jury, field) = (&lineup.jury, Field::new(&lineup));
    let Some(supply) = shape
        .as_ref()
        .map(Supply::Shape)
        .or(jury.generator.as_ref().map(Supply::Generator))
    else {
        return Err(Fault::new("there is neither a shape nor a generator"));
    };
    // At its full ten times the limit, one large input could use up the whole search.
    let leash = jury.problem.limits.time.max(Duration::from_secs(1));
    let hurried = jury.reference.as_ref().map(|own| {
        jury.contestant(
            &own.program,
            Limits {
                time: leash,
                ..own.profile.limits
            },
        )
    });
    let cap = AtomicU64::new(u64::MAX);
    let time = budget
        .time
        .or(budget.runs.is_none().then_some(DEFAULT_TIME));
    let started = Instant::now();

    let (mut runs, mut misses, mut largest) = (0, 0, 0);
    let mut has_had_text = false;
    let mut fault: Option<Fault> = None;
    crew.progress
        .begin(&format!("stressing with seed {}", budget.seed), budget.runs);
    crew.pool.run(
        (0..).take_while(|&position| {
            !field.is_over() && (position == 0 || time.is_none_or(|time| started.elapsed() < time))
        }),
        |worker, position: u64| -> Result<Drawn> {
            let (size, text) = match supply {
                Supply::Shape(shape) => budget
                    .draw(shape, position)
                    .map(|input| (input.size(), Some(input.text().into_bytes())))?,
                Supply::Generator(_) => (Budget::generator_size(position), None),
            };
            if size > cap.load(Relaxed) {
                return Ok(Drawn {
                    position,
                    size,
                    text: Vec::new(),
                    tried: None,
                });
            }
            let text = match (text, &supply) {
                (None, Supply::Generator(generator)) => {
                    budget.generate(worker, jury, generator, position, size)?
                }
                (text, _) => text.unwrap_or_default(),
            };
            // The first inputs are as small as any, so the reference gets all its time for them.
            let reference = if position < 3 {
                jury.reference.as_ref()
            } else {
                hurried.as_ref()
            };
            Ok(Drawn {
                position,
                size,
                tried: Some(field.try_on_unbroken(worker, &text, reference)?),
                text,
            })
        },
        |drawn| {
            let Ok(Drawn {
                position,
                size,
                text,
                tried,
            }) = drawn.map_err(|cause| fault = Some(cause))
            else {
                return ControlFlow::Break(());
            };
            misses += 1;
            has_had_text |= !text.trim_ascii().is_empty();
            match tried.filter(|_| size <= cap.load(Relaxed)) {
                Some(Tried::RuledOut(cause)) if misses >= MAX_MISSES => {
                    fault = Some(Fault::new(format!(
                        "{} in a row were ruled out; the last: {cause}",
                        count(misses, "input")
                    )));
                    return ControlFlow::Break(());
                }
                None | Some(Tried::RuledOut(_)) => {}
                Some(Tried::Unanswered {
                    is_too_slow: true, ..
                }) if runs > 0 => cap.store((size / 4).max(largest.min(size / 2)), Relaxed),
                Some(tried) => {
                    field.record(&mut tallies, &text, position, tried);
                    (runs, misses, largest) = (runs + 1, 0, largest.max(size));
                    crew.progress.step();
                }
            }
            let is_done = field.is_over() || Some(runs) == budget.runs || misses > 2 * MAX_MISSES;
            if is_done {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        },
    );
    let fault = fault.or_else(|| {
        (runs == 0 && !field.is_over())
            .then(|| Fault::new("every input was ruled out, so nothing was tested"))
    });
    let fault = fault.or_else(|| {
        let generator = jury.generator.as_ref().filter(|_| !has_had_text)?;
        Some(Fault::at(
            &generator.program.source.path,
            "the generator printed nothing; it must print the input on standard output",
        ))
    });
    report
        .errors
        .extend(fault.filter(|_| !crew.cancel.is_requested()));

    for (index, tally) in tallies.iter_mut().enumerate() {
        if let Some(found) = &mut tally.counterexample {
            shrink::shrink(
                crew,
                &field,
                index,
                (&supply, budget),
                hurried.as_ref(),
                found,
            );
        }
    }
    field.add_remarks(crew.pool.worker(), &mut tallies, report);
    let measure = |size: u64| {
        if shape.is_some() {
            count(size, "item")
        } else {
            format!("SIZE {}", grouped(size))
        }
    };
    if let Some(cap) = Some(cap.into_inner()).filter(|&cap| cap < u64::MAX) {
        report.warnings.push(Fault::new(format!(
            "the reference is too slow for large inputs, so their size was capped at {}",
            measure(cap)
        )));
    }
    let coverage = format!(
        "{} of up to {}, with seed {}",
        count(runs, "random input"),
        measure(largest),
        budget.seed
    );
    Ok(end(lineup, tallies, coverage, Some(budget.seed)))
}
