//! One file for each command, and what they share.

mod add;
mod check;
mod console;
mod deliver;
mod exec;
mod explain;
mod flags;
mod list;
mod listen;
mod lock;
mod overwrite;
mod run;
mod save;
mod scaffold;
mod search;
mod watch;

use std::io::{self, Read};
use std::path::Path;

use clap::CommandFactory;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use self::console::Console;
use crate::cli::{Cli, Command};
use crate::exec::Cancel;
use crate::model::{At, Fault, Report, Result};
use crate::project::{Problem, Project, Selection, Timing};
use crate::schedule::{Crew, Setup};
use crate::text::Data;
use crate::trial::{Jury, assemble};

const SET_UP_FAULT: u8 = 2;
const INTERRUPTED: u8 = 130;

pub struct Context {
    console: Console,
    cancel: Cancel,
}

/// Returns the exit code.
pub fn dispatch(cli: Cli) -> u8 {
    let cancel = Cancel::on_signals();
    let console = Console::new(cli.global, cancel.as_ref().cloned().unwrap_or_default());
    let command = cli.command.unwrap_or(Command::Run(cli.run));
    let result = console.enter_directory().and_then(|()| {
        let context = Context {
            console: console.clone(),
            cancel: cancel?,
        };
        let result = execute(command, &context);
        console.check_output()?;
        match result {
            Err(_) if context.cancel.is_requested() => Ok(INTERRUPTED),
            result => result,
        }
    });
    result.unwrap_or_else(|fault| {
        console.faults(&mut failed(fault));
        SET_UP_FAULT
    })
}

fn execute(command: Command, context: &Context) -> Result<u8> {
    match command {
        Command::Run(arguments) if arguments.watch => watch::watch(context, &arguments),
        Command::Run(arguments) => run::run(context, &arguments),
        Command::Exec(arguments) => exec::exec(context, &arguments),
        Command::List { targets } => list::list(context, targets),
        Command::Check(arguments) => check::check(context, &arguments),
        Command::Explain { problem, board } => {
            explain::explain(context, &problem, board.as_deref())
        }
        Command::Add {
            problem,
            name,
            answer,
        } => add::add(context, &problem, name.as_deref(), answer.as_deref()),
        Command::Init => scaffold::init(context),
        Command::New { problem, template } => {
            scaffold::new(context, &problem, template.lang.as_deref())
        }
        Command::Listen { port, template } => {
            listen::listen(context, port, template.lang.as_deref())
        }
        Command::Prove { search, shard } => search::prove(context, &search, shard),
        Command::Stress { search, budget } => search::stress(context, &search, &budget),
        Command::Merge { shards, reports } => {
            reports.check()?;
            reports.check_apart_from(&shards)?;
            let merged = crate::report::merge::merge(&shards).map(|report| Report {
                root: root(),
                ..report
            });
            Ok(deliver::deliver(context, &reports, merged))
        }
        Command::Completions { shell } => {
            let mut script: Vec<u8> = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            context.console.print(&String::from_utf8_lossy(&script));
            Ok(0)
        }
    }
}

fn root() -> std::path::PathBuf {
    Project::find_root()
        .or_else(|| std::env::current_dir().ok())
        .unwrap_or_default()
}

/// The report of a command that could not start.
fn failed(fault: Fault) -> Report {
    Report {
        errors: vec![fault],
        ..Report::new(root())
    }
}

/// The problem that a command's PROBLEM argument names, with its cases and without its solutions.
fn named_problem(name: &Path) -> Result<Problem> {
    let (_, mut problem) = Selection {
        problem: Some(name.into()),
        ..Selection::default()
    }
    .sole_problem()?;
    problem.solutions.clear();
    problem.generator = None;
    problem
        .package
        .iter_mut()
        .for_each(|rules| rules.timing = Timing::Given(String::new()));
    Ok(problem)
}

impl Context {
    /// Builds a problem's own programs, for a command that runs no solution.
    fn jury(&self, problem: Problem) -> Result<(Crew, Jury)> {
        let mut report = Report::new(root());
        let mut crew = Crew::new(Setup::default(), &self.cancel, &mut report)?;
        let lineup = assemble(&mut crew, vec![problem], &mut report).pop();
        Ok((
            crew,
            lineup
                .ok_or_else(|| report.errors.pop().unwrap_or(Fault::new("interrupted")))?
                .jury,
        ))
    }

    /// The file at `path`, or standard input for `-`.
    fn read(&self, path: &Path, temp: &Path) -> Result<Data> {
        if path == Path::new("-") {
            Data::copy_of(Stdin(&self.cancel), temp).at("standard input")
        } else {
            Data::load(path, temp).at(path)
        }
    }
}

/// Standard input, such that Ctrl-C ends the wait for it.
struct Stdin<'a>(&'a Cancel);

impl Read for Stdin<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (stdin, patience) = (
            io::stdin(),
            Timespec {
                tv_sec: 0,
                tv_nsec: 100_000_000,
            },
        );
        loop {
            self.0.check()?;
            if poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&patience))? > 0 {
                return Ok(rustix::io::read(&stdin, buffer)?);
            }
        }
    }
}
