//! `judge exec`

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::thread;

use super::console::{Console, Stream};
use super::context::Context;
use crate::build::{BuildError, Program};
use crate::cli::ExecArgs;
use crate::diagnostics::Diagnostics;
use crate::error::{At, Error, Result};
use crate::evaluate::{BuiltProblem, Executable, Needs, Ran, Task, Testcase, build_problem};
use crate::exec::{Stdin, Stop, Streams, Worker};
use crate::model::{Detail, Judgement, Status, Usage, show_duration};
use crate::problem::Solution;
use crate::readers::Selection;
use crate::report::terminal::one_line;
use crate::session::Session;
use crate::text::{Data, FinalNewline, lossy, printable};

/// What the program gets as its input.
enum ExecInput {
    /// It is passed on while the user types it.
    Typed,
    Whole(Data),
}

pub fn exec(context: &Context, arguments: &ExecArgs) -> Result<Status> {
    for path in arguments
        .inputs
        .iter()
        .filter(|path| *path != Path::new("-"))
    {
        path.metadata().at(path)?;
    }
    let console = &context.console;
    let (mut session, built) = build(context, arguments)?;
    let Some(solution) = built.solutions.first() else {
        return Err(not_one_program(arguments));
    };
    let mut executable = match &solution.program {
        Ok(program) => live_executable(&built, program),
        Err(BuildError::Rejected(errors)) => {
            say(console, &format!("CE:\n{errors}"));
            return Ok(Status::Failed);
        }
        Err(error) => return Err(error.clone().at(solution.path())),
    };

    let mut has_passed = true;
    if arguments.inputs.is_empty() {
        let input = if io::stdin().is_terminal() && executable.files.input.is_none() {
            executable.profile.may_wait = true;
            ExecInput::Typed
        } else {
            ExecInput::Whole(context.read_stdin(session.temp())?)
        };
        has_passed = run_and_tell(console, &mut session, &built, &executable, input)?;
    }
    for path in &arguments.inputs {
        let input = ExecInput::Whole(read_input(context, &built, path, session.temp())?);
        if arguments.inputs.len() > 1 {
            say(console, &format!("{}:", one_line(&path.to_string_lossy())));
        }
        has_passed &= run_and_tell(console, &mut session, &built, &executable, input)?;
    }
    if !solution.warnings.is_empty() && (!has_passed || console.flags.verbose) {
        say(
            console,
            &format!("the compiler warns:\n{}", solution.warnings),
        );
    }
    Ok(if has_passed {
        Status::Passed
    } else {
        Status::Failed
    })
}

fn live_executable(built: &BuiltProblem, program: &Arc<Program>) -> Executable {
    // A rule of the contest is about judging, and nothing is judged here.
    let may_write_files = true;
    let mut profile = program.untrusted(built.limits, may_write_files);
    profile.streams = Streams::Live;
    Executable {
        files: built.problem.run_files.clone(),
        ..Executable::new(program.clone(), profile)
    }
}

/// The file as a case's input would be given to the program.
fn read_input(context: &Context, built: &BuiltProblem, path: &Path, temp: &Path) -> Result<Data> {
    let input = context.read(path, temp)?;
    if built.problem.raw_input {
        return Ok(input);
    }
    input.decoded(temp, FinalNewline::Add).at(path)
}

/// Returns whether the run ended well.
fn run_and_tell(
    console: &Console,
    session: &mut Session,
    built: &BuiltProblem,
    executable: &Executable,
    input: ExecInput,
) -> Result<bool> {
    let worker = session.pool.worker();
    let ran = run_live(worker, executable, &input)?;
    let figures = figures(ran.observed.usage);
    let failure = failure(worker, built, executable, &ran, input);
    match &failure {
        Some(Judgement {
            verdict, reason, ..
        }) => say(console, &format!("{verdict}: {reason}\n{figures}")),
        None => say(console, &format!("finished: {figures}")),
    }
    session.check_not_interrupted()?;
    Ok(failure.is_none())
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

/// The result holds the start of the output.
fn run_live(
    worker: &mut Worker,
    executable: &Executable,
    input: &ExecInput,
) -> Result<Ran<Vec<u8>>> {
    let launcher = worker.solutions()?;
    let stdin = match input {
        ExecInput::Whole(input) => Stdin::Data(executable.provide_input(launcher, input)?),
        ExecInput::Typed => {
            // The program never holds the terminal itself.
            let (reader, mut writer) = io::pipe()?;
            thread::Builder::new().spawn(move || io::copy(&mut io::stdin(), &mut writer))?;
            Stdin::Pipe(reader.into())
        }
    };
    let mut running = launcher.run(&executable.profile, Vec::new(), stdin)?;
    let mut ran = match &executable.files.output {
        // Standard output is kept for the file.
        Some(name) => {
            let printed = Data::Bytes(show(&mut running, io::stderr())?);
            executable.finish_with_file(&mut running, name, &printed, |file| {
                show(file, io::stdout())
            })?
        }
        None => {
            let head = show(&mut running, io::stdout())?;
            // If the output is not at its end, nobody reads it any more.
            running.stop()?;
            Ran {
                output: head,
                observed: running.finish()?,
                missing_file: None,
            }
        }
    };
    drop(running);
    ran.observed = executable.rule_out_set_up_faults(worker, ran.observed)?;
    Ok(ran)
}

fn failure(
    worker: &Worker,
    built: &BuiltProblem,
    executable: &Executable,
    ran: &Ran<Vec<u8>>,
    input: ExecInput,
) -> Option<Judgement> {
    let failure = ran.failure(executable)?;
    let detail = Detail {
        output: lossy(&ran.output),
        stderr: lossy(&ran.observed.stderr),
        ..Detail::default()
    };
    let mut judgement = Judgement {
        verdict: failure.verdict,
        reason: failure.reason,
        usage: Some(ran.observed.usage),
        detail: Some(detail.into()),
    };
    if ran.observed.stop != Some(Stop::Asked) {
        let input = match input {
            ExecInput::Typed => Data::empty(),
            ExecInput::Whole(input) => input,
        };
        let testcase = Testcase::unanswered(input, None);
        built.add_hints(worker, executable, &testcase, &mut judgement);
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

/// Passes output on, until it ends or nobody reads it: as it is to a file or a pipe, and without
/// control codes to a terminal, where it also ends its last line. Returns how it started.
fn show(output: &mut dyn Read, mut out: impl Write + IsTerminal) -> io::Result<Vec<u8>> {
    let is_terminal = out.is_terminal();
    let mut buffer = vec![0; 1 << 16];
    let mut head: Vec<u8> = Vec::new();
    let mut is_within_line = false;
    loop {
        let length = output.read(&mut buffer)?;
        let chunk = &buffer[..length];
        if head.is_empty() {
            head = chunk.into();
        }
        let written = match chunk {
            [] if is_terminal && is_within_line => out.write_all(b"\n"),
            [] => return Ok(head),
            _ if is_terminal => out.write_all(lossy(chunk).as_bytes()),
            _ => out.write_all(chunk),
        };
        match written.and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(head),
            other => other?,
        }
        is_within_line = chunk.last().is_some_and(|&byte| byte != b'\n');
    }
}
