//! The command line: which command it names.

mod arguments;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

pub use arguments::*;
use clap::{Arg, Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::model::Shard;
use crate::readers::Project;

const EXAMPLES: &str = "\
Examples:
  judge                                   grade the whole project
  judge run PROBLEM --case 'sample*' -v   some cases of one problem, a line for each
  judge a.cpp --cases test/               one file, with no project
  judge mine.cpp --problem PROBLEM        an outside file, on a problem or a contest package
  judge prove PROBLEM --set n=1..5        every input of a small scope
  judge stress a.cpp --reference brute.py --input 'int(1, 99)'

Exit codes: 0 all did as expected, 1 a solution did not, 2 the set-up is at fault, 130 interrupted.";

const SEARCH_EXAMPLES: &str = "\
Examples:
  judge prove PROBLEM --set n=1..5 --set a=-2..2
  judge stress PROBLEM --for 30s --save
  judge stress a.cpp --reference brute.py --input 'int(1, 99)'";

const AUDIT_EXAMPLES: &str = "\
Examples:
  judge audit PROBLEM --for 1m
  judge audit PROBLEM --save              add cases that close the gaps
  judge audit a.cpp --cases test/ --input 'n = int(1, 99); ints(n, 0, 99)'

Exit codes: 0 no gap was found, 1 one was, 2 the set-up is at fault, 130 interrupted.";

/// The first release took these words for targets.
const LATER_COMMANDS: [&str; 3] = ["audit", "bundle", "gen"];

/// A local judge for competitive programming
#[derive(Parser)]
#[command(name = "judge", version, after_help = EXAMPLES, args_override_self = true)]
#[command(override_usage = "judge [OPTIONS] [TARGET]...\n       judge [OPTIONS] <COMMAND>")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunArgs,
    #[command(flatten)]
    pub global: GlobalArgs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "General")]
pub struct GlobalArgs {
    /// Work as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub directory: Option<PathBuf>,
    /// Show every case
    #[arg(short, long, global = true, overrides_with = "quiet")]
    pub verbose: bool,
    /// Show the last line only
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    pub color: ColorWhen,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ColorWhen {
    Auto,
    Always,
    Never,
}

#[derive(Subcommand)]
pub enum Command {
    /// Grade solutions on their cases (the default)
    #[command(after_help = EXAMPLES)]
    Run(RunArgs),
    /// Build one file and run it on standard input, or on files
    Exec(ExecArgs),
    /// Print a C, C++ or Rust program with its own headers and modules, as one file to submit
    Bundle(BundleArgs),
    /// Show the problems, limits, solutions and cases found
    List {
        /// Problems or packages; the whole project by default
        #[arg(value_name = "TARGET")]
        targets: Vec<PathBuf>,
    },
    /// Judge one output file: exit 0 for AC, 1 for WA
    Check(CheckArgs),
    /// Show a shortest play of a built-in puzzle, board by board
    Explain {
        /// A problem whose checker is `flip-game` or `refrigerator`
        problem: PathBuf,
        /// A case's name, a file, or `-` for standard input
        #[arg(value_name = "CASE|FILE|-")]
        board: Option<PathBuf>,
    },
    /// Make a validated case from standard input, or from an input and an answer that you paste
    Add {
        /// The problem that gets the case
        problem: PathBuf,
        /// The case's name, or the group that gets it [default: the first free one of case-1, case-2, …]
        name: Option<String>,
        /// The answer; by default the puzzle's or the reference's
        #[arg(long, value_name = "FILE")]
        answer: Option<PathBuf>,
    },
    /// Make a working example project in the current folder
    Init,
    /// Add a problem: its folders, an entry in judge.toml and a solution template
    New {
        /// Its ID, which names its folders
        problem: String,
        #[command(flatten)]
        template: TemplateArgs,
    },
    /// Take problems from the Competitive Companion browser extension
    Listen {
        /// The port on 127.0.0.1; 0 takes any free one
        #[arg(long, value_name = "N", default_value_t = 27121)]
        port: u16,
        #[command(flatten)]
        template: TemplateArgs,
    },
    /// Run every possible input, smallest first
    #[command(after_help = SEARCH_EXAMPLES)]
    Prove {
        #[command(flatten)]
        search: SearchArgs,
        /// Run only part K of N, for `judge merge`
        #[arg(long, value_name = "K/N", value_parser = parse_shard, help_heading = "Searching")]
        shard: Option<Shard>,
    },
    /// Run random inputs, and shrink the first that fails
    #[command(after_help = SEARCH_EXAMPLES)]
    Stress {
        #[command(flatten)]
        search: SearchArgs,
        #[command(flatten)]
        budget: BudgetArgs,
    },
    /// Find the bugs that the cases would let through
    #[command(
        after_help = AUDIT_EXAMPLES,
        mut_arg("save", |flag| flag.help("Add cases that catch every gap")),
        mut_arg("group", |flag| flag.help("Audit one group, on its own cases and within its bounds")),
        mut_arg("debug", |flag| flag.hide(true))
    )]
    Audit(AuditArgs),
    /// Print one valid input
    Gen(GenArgs),
    /// Join the JSON reports of shards
    Merge {
        #[arg(value_name = "REPORT.json", required = true)]
        shards: Vec<PathBuf>,
        #[command(flatten)]
        reports: ReportArgs,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    /// Flags may stand before the command's name, and that name may be left out for `run`.
    pub fn from_arguments(arguments: Vec<OsString>) -> Cli {
        let definition = Cli::command();
        let position = first_word_after_flags(&definition, &arguments);
        let as_run =
            || Cli::try_parse_from([&arguments[..1], &["run".into()], &arguments[1..]].concat());
        let parsed = match arguments.get(position) {
            None => Cli::try_parse_from(&arguments),
            Some(word) if word == "help" || definition.find_subcommand(word).is_some() => {
                let mut in_order = arguments.clone();
                in_order[1..=position].rotate_right(1);
                Cli::try_parse_from(in_order).or_else(|error| match as_run() {
                    Ok(cli) if cli.names_target(word) => Ok(cli),
                    _ => Err(error),
                })
            }
            Some(_) => as_run(),
        };
        parsed.unwrap_or_else(|message| exit_with(&message))
    }

    /// Whether `word` is a later command's name that a script may use for a problem or a file.
    fn names_target(&self, word: &OsStr) -> bool {
        let here = self.global.directory.clone().unwrap_or_default();
        LATER_COMMANDS
            .iter()
            .any(|name| word == *name && Project::has_target(&here, name))
    }
}

fn first_word_after_flags(definition: &clap::Command, arguments: &[OsString]) -> usize {
    let mut position = 1;
    while let Some(word) = arguments.get(position).and_then(|word| word.to_str())
        && word.starts_with('-')
        && word != "--"
    {
        position += if takes_next_word(definition, word) {
            2
        } else {
            1
        };
    }
    position
}

/// Whether `flag` needs a value and holds none, as `--jobs` and `-vj` do, and `-j2` does not.
fn takes_next_word(definition: &clap::Command, flag: &str) -> bool {
    let commands = definition.get_subcommands().chain([definition]);
    let with_values: Vec<&Arg> = commands
        .flat_map(clap::Command::get_arguments)
        .filter(|known| known.get_action().takes_values())
        .collect();
    if let Some(long) = flag.strip_prefix("--") {
        return with_values
            .iter()
            .any(|known| known.get_long() == Some(long));
    }
    let needs_value = |short: char| {
        with_values
            .iter()
            .any(|known| known.get_short() == Some(short))
    };
    flag.find(needs_value) == Some(flag.len() - 1)
}

/// Prints the help, the version or a usage error. Clap alone would exit with 0 on a full disk.
fn exit_with(message: &clap::Error) -> ! {
    match message.print() {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe && !message.use_stderr() => {
            eprintln!("error: standard output: {error}");
            std::process::exit(2)
        }
        _ => std::process::exit(message.exit_code()),
    }
}
