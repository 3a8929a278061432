//! Replaces a counterexample by a smaller one with the same verdict.

use super::stress::{Budget, Supply};
use super::{Field, Tried, counterexample};
use crate::exec::Worker;
use crate::model::{Counterexample, Verdict};
use crate::schedule::Crew;
use crate::shape::Attempt;
use crate::text::count;
use crate::trial::Contestant;

const MAX_ATTEMPTS: u64 = 3000;
/// Each of these costs a whole time limit.
const MAX_TIME_OUTS: u64 = 12;
/// How many inputs the generator is asked for at each smaller size.
const TRIES_PER_SIZE: u64 = 30;

pub fn shrink(
    crew: &mut Crew,
    field: &Field<'_>,
    solution: usize,
    source: (&Supply<'_>, &Budget),
    reference: Option<&Contestant>,
    found: &mut Counterexample,
) {
    let (supply, budget) = source;
    let (verdict, position) = (found.verdict, found.position);
    if verdict == Verdict::Je {
        return;
    }
    crew.progress.begin("shrinking", None);
    let mut smallest = found.bytes.clone();
    let mut time_outs = 0;
    let mut attempt = |worker: &mut Worker, input: &[u8]| {
        crew.progress.step();
        if time_outs >= MAX_TIME_OUTS {
            return Attempt::Abandon;
        }
        let judgement = match field.try_input(worker, input, reference, |index| index == solution) {
            Ok(Tried::Judged(mut judgements)) => judgements.swap_remove(solution),
            Err(_) if worker.cancel.is_requested() => return Attempt::Abandon,
            _ => None,
        };
        time_outs += u64::from(
            judgement
                .as_ref()
                .is_some_and(|judgement| judgement.verdict == Verdict::Tle),
        );
        let Some(judgement) = judgement.filter(|judgement| judgement.verdict == verdict) else {
            return Attempt::Differs;
        };
        *found = counterexample(input, judgement, position);
        Attempt::StillFails
    };

    let worker = crew.pool.worker();
    let mut notes: Vec<String> = Vec::new();
    if let Supply::Generator(generator) = supply {
        let first = Budget::generator_size(position);
        let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 4))
            .take_while(|&size| size < first);
        let mut smaller = sizes.flat_map(|size| {
            (0..TRIES_PER_SIZE).map(move |round| (size, u64::MAX - size * TRIES_PER_SIZE - round))
        });
        let failing = smaller.find_map(|(size, position)| {
            let Ok(input) = budget.generate(worker, field.jury, generator, position, size) else {
                return Some(None);
            };
            match attempt(worker, &input) {
                Attempt::StillFails => Some(Some((size, input))),
                Attempt::Differs => None,
                Attempt::Abandon => Some(None),
            }
        });
        notes.push(match failing.flatten() {
            Some((size, input)) => {
                smallest = input;
                format!("first failed at SIZE {first}; this one has SIZE {size}")
            }
            None => format!("failed at SIZE {first}, and no failure was found at a smaller one"),
        });
    }
    let shaped = match supply {
        Supply::Shape(shape) => budget
            .draw(shape, position)
            .ok()
            .map(|input| (*shape, input)),
        Supply::Generator(_) => field
            .jury
            .problem
            .shape
            .as_ref()
            .and_then(|shape| Some((shape, shape.read(&smallest)?))),
    };
    if let Some((shape, input)) = shaped {
        let size = input.size();
        let shrunk = shape.shrink(input, MAX_ATTEMPTS, &mut |text| {
            attempt(worker, text.as_bytes())
        });
        let ending = if shrunk.is_finished {
            ""
        } else {
            "; shrinking was cut short, so a smaller one may exist"
        };
        let from = if shrunk.size < size {
            format!("shrunk from {size} to")
        } else {
            "kept at".into()
        };
        notes.push(format!(
            "{from} {} in {}{ending}",
            count(shrunk.size, "item"),
            count(shrunk.attempts, "attempt")
        ));
    }
    found.notes = notes;
}
