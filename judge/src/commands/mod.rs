//! One file for each command, and what they share.

mod add;
mod audit;
mod bundle;
mod check;
mod console;
mod context;
mod counterexamples;
mod deliver;
mod example;
mod exec;
mod explain;
mod flags;
mod generate;
mod list;
mod listen;
mod lock;
mod merge;
mod precompile;
mod report_files;
mod run;
mod save;
mod scaffold;
mod search;
mod starter;
mod watch;

use clap::CommandFactory;

use self::console::Console;
use self::context::Context;
use crate::cli::{Cli, Command};
use crate::error::Result;
use crate::exec::Cancel;
use crate::model::Status;

pub fn dispatch(cli: Cli) -> Status {
    let cancel = Cancel::on_signals();
    let console = Console::new(cli.global, cancel.as_ref().cloned().unwrap_or_default());
    let command = cli.command.unwrap_or(Command::Run(cli.run));
    let status = Context::enter(console.clone(), cancel).and_then(|context| {
        let status = execute(command, &context);
        context.console.check_output()?;
        if status.is_err() && context.cancel.is_requested() {
            return Ok(Status::Interrupted);
        }
        if status.is_ok() {
            precompile::precompile_before_exit(&context.console, &context.cancel);
        }
        status
    });
    status.unwrap_or_else(|error| {
        console.error(error);
        Status::Error
    })
}

fn execute(command: Command, context: &Context) -> Result<Status> {
    match command {
        Command::Run(arguments) if arguments.watch => watch::watch(context, &arguments),
        Command::Run(arguments) => run::run(context, &arguments),
        Command::Exec(arguments) => exec::exec(context, &arguments),
        Command::Bundle(arguments) => bundle::bundle(context, &arguments),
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
        Command::Audit(arguments) => audit::audit(context, &arguments),
        Command::Gen(arguments) => generate::generate(context, &arguments),
        Command::Merge { shards, reports } => merge::merge(context, &shards, &reports),
        Command::Completions { shell } => Ok(print_completions(context, shell)),
    }
}

fn print_completions(context: &Context, shell: clap_complete::Shell) -> Status {
    let mut script: Vec<u8> = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
    context.console.print(&String::from_utf8_lossy(&script));
    Status::Passed
}
