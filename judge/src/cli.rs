//! The command line.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::build::Dialect;
use crate::model::{Shard, Size, parse_duration};
use crate::problem::parse_file_name;
use crate::readers::{Project, parse_tolerance};
use crate::report::{FORMATS, ReportFormat};
use crate::session::Sandbox;
use crate::shape::Narrowing;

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

/// The first release took these words for targets.
const LATER_COMMANDS: [&str; 2] = ["bundle", "gen"];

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
    /// Make a validated case of standard input, or of an input and an answer that you paste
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

#[derive(Args)]
pub struct RunArgs {
    /// A problem, a solution file, a contest package or a folder of packages
    #[arg(value_name = "TARGET")]
    pub targets: Vec<PathBuf>,
    /// The problem or package of a solution file outside solutions/
    #[arg(long, value_name = "ID")]
    pub problem: Option<PathBuf>,
    /// A folder or a .zip of cases; with a solution file, no project is needed
    #[arg(long, value_name = "PATH")]
    pub cases: Option<PathBuf>,
    /// Only the cases with these names; repeatable
    #[arg(long = "case", value_name = "GLOB")]
    pub case_globs: Vec<String>,
    /// Stop at the first unexpected verdict
    #[arg(long, conflicts_with = "all")]
    pub fail_fast: bool,
    /// Skip nothing, even after an expected failure or five time-outs
    #[arg(long)]
    pub all: bool,
    /// Judge again what a saved file affects
    #[arg(long, conflicts_with_all = ["shard", "baseline"])]
    pub watch: bool,
    /// Run only part K of N, for `judge merge`
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
    /// Compare with an earlier --json report
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    #[command(flatten)]
    pub judging: JudgingArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunningArgs {
    /// CPU time for one run, such as 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub time_limit: Option<Duration>,
    /// Peak resident memory, such as 256MiB
    #[arg(long, value_name = "SIZE", value_parser = Size::parse_limit)]
    pub memory_limit: Option<Size>,
    /// Build with sanitizers, overflow checks and LOCAL defined; relax the limits
    #[arg(long)]
    pub debug: bool,
    /// A folder of your own headers and modules; repeatable
    #[arg(long = "library", value_name = "DIR")]
    pub libraries: Vec<PathBuf>,
    /// The file that solutions read, in place of standard input
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub input_file: Option<String>,
    /// The file that solutions write, in place of standard output
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub output_file: Option<String>,
    /// Whose compilers C and C++ solutions were written for [default: modern]
    #[arg(long, value_name = "NAME")]
    pub dialect: Option<Dialect>,
    /// Whether to confine solutions
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub sandbox: Sandbox,
}

#[derive(Args)]
pub struct JudgingArgs {
    #[command(flatten)]
    pub running: RunningArgs,
    /// Parallel runs [default: the cores available]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// A built-in checker, or a testlib checker's source
    #[arg(long, value_name = "NAME|FILE")]
    pub checker: Option<String>,
    /// Compare numbers with this absolute or relative tolerance
    #[arg(long, value_name = "TOLERANCE", value_parser = parse_tolerance, allow_hyphen_values = true)]
    pub float: Option<f64>,
    /// A solution that answers inputs that have no answer
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// A program that prints an input when run as `gen SEED SIZE`
    #[arg(long, value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// The shape of the input, such as 'int(1, 99)'
    #[arg(long, value_name = "SHAPE")]
    pub input: Option<String>,
}

/// One flag for each format of report.
pub struct ReportArgs {
    pub files: Vec<ReportFile>,
}

#[derive(Clone)]
pub struct ReportFile {
    pub format: &'static ReportFormat,
    pub path: PathBuf,
}

#[derive(Args)]
pub struct SearchArgs {
    /// A problem; or a solution file, which needs no project
    pub problem: PathBuf,
    /// By default, every solution that is expected to pass
    #[arg(value_name = "SOLUTION")]
    pub solutions: Vec<PathBuf>,
    /// Narrow a named value of the shape, ends included; repeatable
    #[arg(long = "set", value_name = "NAME=LO..HI", help_heading = "Searching")]
    pub narrowings: Vec<Narrowing>,
    /// Keep to the bounds of one of the problem's groups
    #[arg(long, value_name = "NAME", help_heading = "Searching")]
    pub group: Option<String>,
    /// Keep the counterexample as a case
    #[arg(long, help_heading = "Searching")]
    pub save: bool,
    /// Start a new process for every input, which is slower
    #[arg(long, help_heading = "Searching")]
    pub cold: bool,
    #[command(flatten)]
    pub judging: JudgingArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub struct BudgetArgs {
    /// The same seed and --runs give the same result [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Start at the input with this number, to see a failure again
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..1 << 48))]
    pub start: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub runs: Option<u64>,
    /// Stop after this long [default: 10s, unless --runs is given]
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration)]
    pub time: Option<Duration>,
}

#[derive(Args)]
pub struct GenArgs {
    /// A problem that has an `input` shape
    #[arg(required_unless_present = "input")]
    pub problem: Option<PathBuf>,
    /// The shape of the input, such as 'int(1, 99)'
    #[arg(long, value_name = "SHAPE")]
    pub input: Option<String>,
    /// One of the largest inputs that the shape allows
    #[arg(long)]
    pub max: bool,
    /// The same seed gives the same input [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Narrow a named value of the shape, ends included; repeatable
    #[arg(long = "set", value_name = "NAME=LO..HI")]
    pub narrowings: Vec<Narrowing>,
    /// Keep to the bounds of one of the problem's groups
    #[arg(long, value_name = "NAME", requires = "problem")]
    pub group: Option<String>,
}

#[derive(Args)]
pub struct ExecArgs {
    /// A source in any language, or an executable
    pub file: PathBuf,
    /// Files to run it on, one after another [default: standard input]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub running: RunningArgs,
}

#[derive(Args)]
pub struct BundleArgs {
    /// The program's main source
    pub file: PathBuf,
    /// A folder of your own headers and modules; repeatable
    #[arg(long = "library", value_name = "DIR")]
    pub libraries: Vec<PathBuf>,
    /// Whose compilers it was written for [default: modern]
    #[arg(long, value_name = "NAME")]
    pub dialect: Option<Dialect>,
    /// Whether to confine the compiler
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub sandbox: Sandbox,
}

#[derive(Args)]
pub struct CheckArgs {
    /// A problem or a package
    pub problem: PathBuf,
    /// The file that the output is for
    pub input: PathBuf,
    /// `-` is standard input
    pub output: PathBuf,
    /// By default the case's own, the puzzle's or the reference's
    pub answer: Option<PathBuf>,
}

#[derive(Args)]
pub struct TemplateArgs {
    /// The solution template's language [default: the project's most used, or cpp]
    #[arg(long, value_name = "EXT")]
    pub lang: Option<String>,
}

impl Args for ReportArgs {
    fn augment_args(command: clap::Command) -> clap::Command {
        let flag = |format: &ReportFormat| {
            Arg::new(format.name)
                .long(format.name)
                .value_name("FILE")
                .value_parser(clap::value_parser!(PathBuf))
                .help(format.help)
        };
        command
            .next_help_heading("Reports")
            .args(FORMATS.iter().map(flag))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        ReportArgs::augment_args(command)
    }
}

impl FromArgMatches for ReportArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<ReportArgs, clap::Error> {
        let mut files: Vec<ReportFile> = Vec::new();
        for format in FORMATS {
            if let Some(path) = matches.get_one::<PathBuf>(format.name) {
                files.push(ReportFile {
                    format,
                    path: path.clone(),
                });
            }
        }
        Ok(ReportArgs { files })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = ReportArgs::from_arg_matches(matches)?;
        Ok(())
    }
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    const EXPECTED: &str = "expected K/N with K from 1 to N, as in 2/4";
    let (part, of) = text.split_once('/').ok_or(EXPECTED)?;
    match (part.parse::<u32>(), of.parse::<u32>()) {
        (Ok(part), Ok(of)) if (1..=of).contains(&part) => Ok(Shard {
            part: part.into(),
            of: of.into(),
        }),
        _ => Err(EXPECTED),
    }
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
