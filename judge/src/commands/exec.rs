//! `judge exec`

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use super::console::Stream;
use super::{Context, INTERRUPTED};
use crate::check::failure;
use crate::cli::ExecArgs;
use crate::exec::{Exit, Stdin, Streams};
use crate::model::{Fault, Result, show_duration};
use crate::project::{Problem, Selection};
use crate::schedule::Crew;
use crate::text::{Data, lossy, printable};
use crate::trial::{Trial, assemble};

pub fn exec(context: &Context, arguments: &ExecArgs) -> Result<u8> {
    let selection = Selection {
        targets: vec![Path::new(".").join(&arguments.file)],
        overrides: arguments.running.overrides(),
        makes_inputs: true,
        ..Selection::default()
    };
    let (
        plan,
        Problem {
            id,
            limits,
            case_folder,
            root,
            libraries,
            solution_folder,
            hidden,
            solutions,
            ..
        },
    ) = selection.sole_problem()?;
    if solutions.len() != 1 {
        return Err(Fault::at(&arguments.file, "this is not one program"));
    }
    let mut report = plan.report;
    let mut crew = Crew::new(arguments.running.setup(), &context.cancel, &mut report)?;
    let bare = Problem {
        limits,
        root,
        libraries,
        solution_folder,
        hidden,
        solutions,
        ..Problem::new(id, case_folder)
    };
    let built = assemble(&mut crew, vec![bare], &mut report)
        .pop()
        .and_then(|mut lineup| Some((lineup.entrants.pop()?, lineup.jury)));
    let (Some((entrant, jury)), None) = (built, report.errors.first()) else {
        return Err(report.errors.pop().unwrap_or(Fault::new("interrupted")));
    };
    context.console.faults(&mut report);
    let say = |text: String| {
        context.console.write(Stream::Error, |printer| {
            writeln!(printer.out, "{}", printable(text.trim_end()))
        })
    };
    let Some(program) = &entrant.program else {
        say(format!("CE:\n{}", entrant.report.message));
        return Ok(1);
    };

    let mut contestant = jury.contestant(program, limits);
    let profile = &mut contestant.profile;
    (profile.streams, profile.may_wait) = (Streams::Live, io::stdin().is_terminal());
    let input = (!profile.may_wait)
        .then(|| context.read("-".as_ref(), crew.temp()))
        .transpose()?;
    let stdin = match &input {
        Some(input) => Stdin::Data(input),
        None => {
            // The program never holds the terminal itself.
            let (reader, mut writer) = io::pipe()?;
            std::thread::Builder::new().spawn(move || io::copy(&mut io::stdin(), &mut writer))?;
            Stdin::Pipe(reader.into())
        }
    };
    let mut running = crew
        .pool
        .worker()
        .solutions()?
        .run(profile, Vec::new(), stdin)?;
    if !show(&mut running)? {
        running.stop()?;
    }
    let mut observed = running.finish()?;
    drop(running);
    observed.stderr = program.with_short_paths(&observed.stderr);
    if observed.exit != Exit::Code(0) {
        contestant.check_set_up(crew.pool.worker(), &observed)?;
    }

    let usage = observed.usage;
    let figures = format!(
        "{} CPU, {} wall clock, {}",
        show_duration(usage.cpu),
        show_duration(usage.wall),
        usage.memory
    );
    let mut failure = failure(&observed, &contestant.profile.limits, &program.source.path);
    if let Some(failure) = failure.as_mut().filter(|_| observed.stop.is_none()) {
        let trial = Trial {
            input: input.unwrap_or(Data::Bytes(Vec::new())),
            answer: None,
            options: None,
        };
        let stderr = lossy(&observed.stderr);
        if let Some(hint) = jury.sandbox_hint(
            crew.pool.worker(),
            &contestant,
            &trial,
            failure.verdict,
            &stderr,
        ) {
            failure.message += &format!("; {hint}");
        }
    }
    say(failure
        .as_ref()
        .map_or(format!("finished: {figures}"), |failure| {
            format!("{}: {}\n{figures}", failure.verdict, failure.message)
        }));
    Ok(if context.cancel.is_requested() {
        INTERRUPTED
    } else {
        failure.is_some().into()
    })
}

/// Passes output on: as it is to a file or a pipe, without control codes to a terminal. Says whether
/// anyone is still reading.
fn show(output: &mut dyn Read) -> io::Result<bool> {
    let mut out = io::stdout().lock();
    let is_terminal = out.is_terminal();
    let mut buffer = vec![0; 1 << 16];
    loop {
        let written = match output.read(&mut buffer)? {
            0 => return Ok(true),
            length if is_terminal => out.write_all(lossy(&buffer[..length]).as_bytes()),
            length => out.write_all(&buffer[..length]),
        };
        match written.and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(false),
            other => other?,
        }
    }
}
