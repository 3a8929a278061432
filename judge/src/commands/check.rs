//! `judge check`

use super::console::Stream;
use super::{Context, SET_UP_FAULT, named_problem};
use crate::cli::CheckArgs;
use crate::model::{At, Result, Verdict};
use crate::report::terminal::one_line;

pub fn check(context: &Context, arguments: &CheckArgs) -> Result<u8> {
    let mut problem = named_problem(&arguments.problem)?;
    let resolved = arguments.input.canonicalize().ok();
    let is_the_input = |case: &&crate::project::Case| {
        resolved.is_some() && problem.case_folder.join(&case.input).canonicalize().ok() == resolved
    };
    let case = problem.cases.iter().find(is_the_input).cloned();
    let answer = arguments
        .answer
        .clone()
        .or_else(|| Some(problem.case_folder.join(case.as_ref()?.answer.as_ref()?)));
    problem.reference.take_if(|_| answer.is_some());
    let options = match case {
        Some(case) => case.options,
        None => problem.default_options.clone(),
    };

    let (mut crew, jury) = context.jury(problem)?;
    let [input, output] =
        [&arguments.input, &arguments.output].map(|path| context.read(path, crew.temp()));
    let trial = jury.prepare(crew.pool.worker(), input?, answer.as_deref(), options);
    let trial = trial
        .map_err(|refusal| refusal.into_fault())
        .at(&arguments.input)?;
    let ruling = jury.check(crew.pool.worker(), &trial, &output?)?;

    context.console.write(Stream::Output, |printer| {
        let message = jury
            .objection(&trial)
            .filter(|_| ruling.is_accepted())
            .unwrap_or(&ruling.message);
        writeln!(
            printer.out,
            "{}{}{}",
            ruling.verdict,
            if message.is_empty() { "" } else { ": " },
            one_line(message)
        )?;
        let evidence = ruling
            .evidence
            .split_once(":\n")
            .filter(|_| !context.console.flags.quiet);
        evidence.map_or(Ok(()), |(title, text)| printer.section(title, text))
    });
    Ok(match ruling.verdict {
        Verdict::Ac => 0,
        Verdict::Wa => 1,
        _ => SET_UP_FAULT,
    })
}
