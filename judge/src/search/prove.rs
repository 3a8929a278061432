//! Runs every input that a shape allows, smallest first.

use std::ops::ControlFlow;

use super::{Field, Search, Tried, begin, end, narrowed};
use crate::model::{Fault, Report, Result, Shard, ShardReport};
use crate::project::Problem;
use crate::run::identity;
use crate::schedule::Crew;
use crate::shape::{Count, MAX_INPUTS, Narrowing, Shape};
use crate::text::{count, grouped};

pub fn prove(
    crew: &mut Crew,
    mut problem: Problem,
    narrowings: &[Narrowing],
    shard: Option<Shard>,
    report: &mut Report,
) -> Result<Search> {
    let shape = narrowed(&problem, narrowings)?;
    let total = match shape.count(MAX_INPUTS) {
        Count::Exactly(0) => {
            return Err(Fault::new(
                "the shape allows no input at all within these bounds",
            ));
        }
        Count::Exactly(total) => total,
        Count::AtLeast(least) => return Err(refusal(&shape, least)),
    };
    let narrowed: Vec<String> = shape
        .scope_of(narrowings)
        .iter()
        .map(Narrowing::to_string)
        .collect();
    let with = if narrowed.is_empty() { "" } else { " with " };
    let scope = format!(
        "{} of the shape{with}{}",
        count(total, "input"),
        narrowed.join(", ")
    );
    problem.generator = None;
    let (lineup, mut tallies) = begin(crew, problem, report)?;
    report.shard = shard.map(|shard| {
        let flags = ("prove", &scope, crew.mode, crew.confines);
        let inputs = identity(&crew.builder, [&lineup.jury.problem], &flags);
        ShardReport {
            shard,
            inputs,
            first_parts: Vec::new(),
            scope: scope.clone(),
        }
    });
    let field = Field::new(&lineup);
    let shard = shard.unwrap_or(Shard { part: 1, of: 1 });
    let share = (total + shard.of - shard.part) / shard.of;

    let (mut reached, mut ruled_out) = (0, 0);
    let mut fault: Option<Fault> = None;
    crew.progress.begin("proving", Some(share));
    crew.pool.run(
        (0..total)
            .zip(shape.all_inputs())
            .filter(|&(position, _)| shard.holds(position))
            .take_while(|_| !field.is_over()),
        |worker, (position, input)| {
            let text = input.text();
            (
                field.try_on_unbroken(worker, text.as_bytes(), lineup.jury.reference.as_ref()),
                text,
                position,
            )
        },
        |(tried, text, position)| {
            let Ok(tried) = tried.map_err(|cause| fault = Some(cause)) else {
                return ControlFlow::Break(());
            };
            crew.progress.step();
            reached += 1;
            ruled_out += u64::from(matches!(tried, Tried::RuledOut(_)));
            field.record(&mut tallies, text.as_bytes(), position, tried);
            if field.is_over() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        },
    );
    report
        .errors
        .extend(fault.filter(|_| !crew.cancel.is_requested()));
    field.add_remarks(crew.pool.worker(), &mut tallies, report);
    if ruled_out == total {
        report.errors.push(Fault::new(
            "the validator rules out every input, so nothing is proved",
        ));
    }

    let part = if shard.of > 1 {
        format!("part {} of {} of ", shard.part, shard.of)
    } else {
        String::new()
    };
    let extent = if reached < share {
        format!("the first {} of {part}the", grouped(reached))
    } else {
        format!("{part}all")
    };
    let less = if ruled_out > 0 {
        format!(", less {} that the problem rules out", grouped(ruled_out))
    } else {
        String::new()
    };
    Ok(end(
        lineup,
        tallies,
        format!("{extent} {scope}{less}"),
        None,
    ))
}

fn refusal(shape: &Shape, least: u64) -> Fault {
    let bound = if least == u64::MAX {
        "10^19".into()
    } else {
        grouped(least)
    };
    let size = match least > MAX_INPUTS {
        true => format!(
            "the shape allows at least {bound} inputs, and a proof takes {} at most",
            grouped(MAX_INPUTS)
        ),
        false => "the inputs of this shape are too hard to count".into(),
    };
    let advice = match shape.small_scope() {
        Some((scope, inputs)) => {
            let flags: Vec<String> = scope.iter().map(|narrowing| format!("--set {narrowing}")).collect();
            format!("a scope of {} would fit: {}", count(inputs, "input"), flags.join(" "))
        }
        None => "name its values, as in `a = ints(n, 1, 1e9)`, and narrow them with --set a=1..3; or use `judge stress`".into(),
    };
    Fault::new(format!("{size}\n{advice}"))
}
