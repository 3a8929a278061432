//! The flags and arguments of each command.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgMatches, Args, FromArgMatches};

use crate::build::Dialect;
use crate::model::{Shard, Size, parse_duration};
use crate::problem::parse_file_name;
use crate::readers::parse_tolerance;
use crate::report::{FORMATS, ReportFormat};
use crate::session::Sandbox;
use crate::shape::Narrowing;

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
    /// Keep what is found as a case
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
pub struct AuditArgs {
    /// A folder or a .zip of cases; with a solution file, no project is needed
    #[arg(long, value_name = "PATH")]
    pub cases: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchArgs,
    /// The same seed tries the same inputs [default: 1]
    #[arg(long, value_name = "N", help_heading = "Searching")]
    pub seed: Option<u64>,
    /// Inputs for each mutant that passes the cases [default: 60 to 1000, by language]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000), help_heading = "Searching")]
    pub runs: Option<u64>,
    /// Stop after this long [default: when every mutant is tried]
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration, help_heading = "Searching")]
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

pub(super) fn parse_shard(text: &str) -> Result<Shard, &'static str> {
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
