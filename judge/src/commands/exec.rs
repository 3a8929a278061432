//! `judge exec`

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::thread;

use super::console::{Console, Stream};
use super::context::Context;
use crate::build::BuildError;
use crate::cli::ExecArgs;
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::evaluate::{BuiltProblem, Executable, Needs, Task, Testcase, build_problem};
use crate::exec::{Observed, Stdin, Streams, Worker};
use crate::model::{Detail, Judgement, Status, Usage, show_duration};
use crate::problem::Solution;
use crate::readers::Selection;
use crate::session::Session;
use crate::text::{Data, lossy, printable};

pub fn exec(context: &Context, arguments: &ExecArgs) -> Result<Status> {
    let (mut session, built) = build(context, arguments)?;
    let Some(solution) = built.solutions.first() else {
        return Err(not_one_program(arguments));
    };
    let program = match &solution.program {
        Ok(program) => program,
        Err(BuildError::Rejected(errors)) => {
            say(&context.console, &format!("CE:\n{errors}"));
            return Ok(Status::Failed);
        }
        Err(error) => return Err(error.clone().at(solution.path())),
    };

    let is_typed = io::stdin().is_terminal();
    // A rule of the contest is about judging, and nothing is judged here.
    let may_write_files = true;
    let mut executable = Executable {
        profile: program.untrusted(built.limits, may_write_files),
        program: program.clone(),
    };
    executable.profile.streams = Streams::Live;
    executable.profile.may_wait = is_typed;
    let input = if is_typed {
        None
    } else {
        Some(context.read_stdin(session.temp())?)
    };
    let worker = session.pool.worker();
    let observed = run_live(worker, &executable, input.as_ref())?;

    let figures = figures(observed.usage);
    let status = match failure(worker, &built, &executable, &observed, input) {
        Some(Judgement {
            verdict, reason, ..
        }) => {
            say(&context.console, &format!("{verdict}: {reason}\n{figures}"));
            Status::Failed
        }
        None => {
            say(&context.console, &format!("finished: {figures}"));
            Status::Passed
        }
    };
    session.check_not_interrupted()?;
    Ok(status)
}

fn build(context: &Context, arguments: &ExecArgs) -> Result<(Session, BuiltProblem)> {
    let selection = Selection {
        targets: vec![Path::new(".").join(&arguments.file)],
        overrides: arguments.running.overrides(),
        makes_inputs: true,
        ..Selection::default()
    };
    let mut diagnostics = Diagnostics::default();
    let (problem, root) = selection.sole_problem(&mut diagnostics)?;
    let [solution] = &problem.solutions[..] else {
        return Err(not_one_program(arguments));
    };
    // Unlike a jury's program, it is not skipped where its language is missing.
    let solutions = vec![Solution::named(solution.source.clone())];
    let task = Task {
        solutions,
        ..Task::without_solutions(problem)
    };
    let mut session = Session::start(
        arguments.running.session_settings(),
        &context.cancel,
        &mut diagnostics,
    )?;
    let built = build_problem(&mut session, task, Needs::NOTHING, &mut diagnostics)?;
    context
        .console
        .diagnostics(&diagnostics.with_errors_as_warnings().relative_to(&root));
    Ok((session, built))
}

fn not_one_program(arguments: &ExecArgs) -> Error {
    Error::at(&arguments.file, "this is not one program")
}

/// Without `input`, the program gets what the user types.
fn run_live(
    worker: &mut Worker,
    executable: &Executable,
    input: Option<&Data>,
) -> Result<Observed> {
    let stdin = match input {
        Some(input) => Stdin::Data(input),
        None => {
            // The program never holds the terminal itself.
            let (reader, mut writer) = io::pipe()?;
            thread::Builder::new().spawn(move || io::copy(&mut io::stdin(), &mut writer))?;
            Stdin::Pipe(reader.into())
        }
    };
    let mut running = worker
        .solutions()?
        .run(&executable.profile, Vec::new(), stdin)?;
    let is_still_read = show(&mut running)?;
    if !is_still_read {
        running.stop()?;
    }
    let observed = running.finish()?;
    drop(running);
    executable.rule_out_set_up_faults(worker, observed)
}

fn failure(
    worker: &Worker,
    built: &BuiltProblem,
    executable: &Executable,
    observed: &Observed,
    input: Option<Data>,
) -> Option<Judgement> {
    let failure = executable.failure(observed)?;
    let detail = Detail {
        stderr: lossy(&observed.stderr),
        ..Detail::default()
    };
    let mut judgement = Judgement {
        verdict: failure.verdict,
        reason: failure.reason,
        usage: Some(observed.usage),
        detail: Some(detail.into()),
    };
    if observed.stop.is_none() {
        let testcase = Testcase::unanswered(input.unwrap_or_else(Data::empty), None);
        built.add_sandbox_hint(worker, executable, &testcase, &mut judgement);
    }
    Some(judgement)
}

fn figures(usage: Usage) -> String {
    format!(
        "{} CPU, {} wall clock, {}",
        show_duration(usage.cpu),
        show_duration(usage.wall),
        usage.memory
    )
}

/// Standard output belongs to the program.
fn say(console: &Console, text: &str) {
    console.write(Stream::Stderr, |printer| {
        writeln!(printer.out, "{}", printable(text.trim_end()))
    });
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
