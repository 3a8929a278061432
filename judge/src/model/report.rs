//! The one result that every report is drawn from. Its serialised form is the JSON report, so
//! fields may be added but never changed or removed.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Expectation, Fault, Usage, Verdict};

pub const SCHEMA: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    pub ok: bool,
    /// What its paths are relative to.
    #[serde(skip)]
    pub root: PathBuf,
    #[serde(default)]
    pub interrupted: bool,
    /// Only some of the cases were asked for, so their weakness cannot be concluded.
    #[serde(default)]
    pub partial: bool,
    pub errors: Vec<Fault>,
    #[serde(default)]
    pub warnings: Vec<Fault>,
    /// Programs of a contest package that cannot be run here.
    #[serde(default)]
    pub skipped: Vec<Fault>,
    /// Files among the solutions that were not judged, since solutions use them.
    #[serde(default)]
    pub modules: Vec<ModuleReport>,
    /// Where no report may be written, since the run uses the file that is there.
    #[serde(skip)]
    pub refused_reports: Vec<PathBuf>,
    #[serde(default)]
    pub problems: Vec<ProblemReport>,
    pub solutions: Vec<SolutionReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Changes>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModuleReport {
    pub problem: String,
    pub path: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProblemReport {
    pub id: String,
    pub title: String,
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    /// Where a contest package's time limit came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit_source: Option<String>,
    /// What `prove` or `stress` drew its inputs from, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SolutionReport {
    pub problem: String,
    pub solution: String,
    pub verdict: Verdict,
    pub expected: String,
    pub ok: bool,
    #[serde(default)]
    pub message: String,
    #[serde(default)]
    pub expectation: Expectation,
    /// `--all` was given: no case was left out for an earlier failure.
    #[serde(default)]
    pub skips_nothing: bool,
    /// The command that judges this solution again.
    #[serde(default)]
    pub command: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<Vec<CaseReport>>,
    #[serde(flatten)]
    pub search: Option<SearchReport>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseReport {
    pub case: Arc<str>,
    pub verdict: Verdict,
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    pub memory_kib: Option<u64>,
    #[serde(default)]
    pub message: String,
    /// Which of the messages that the solution's expectation names the checker said on this case.
    /// `None` if it names none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub messages_found: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

/// Excerpts that explain one run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    pub input: String,
    pub output: String,
    pub answer: String,
    /// A diff, a replay or the end of an interaction.
    pub evidence: String,
    pub stderr: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
}

/// A play of a built-in puzzle, for a report to draw without knowing the rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replay {
    pub title: String,
    /// The characters for a clear and for a set bit.
    pub alphabet: String,
    /// The board before the play and after each move; cell (r, c) is bit `4 * r + c`.
    pub boards: Vec<u16>,
    pub moves: Vec<u8>,
    /// Whether a set bit is a fault that should stand out.
    pub marks_set_cells: bool,
}

/// What `prove` and `stress` have in place of cases.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SearchReport {
    pub inputs_run: u64,
    pub counterexample: Option<Counterexample>,
    #[serde(default)]
    pub slowest: Option<Slowest>,
    #[serde(default)]
    pub memory_kib: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    /// The same, also where a generator did not print UTF-8.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    pub verdict: Verdict,
    pub message: String,
    /// The place, in the order of the search, of the input that first failed.
    #[serde(default)]
    pub position: u64,
    #[serde(default)]
    pub detail: Detail,
    /// How it was shrunk and where it was saved.
    #[serde(default)]
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slowest {
    pub input: String,
    pub cpu_ms: f64,
}

/// Part `part` of `of`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub part: u64,
    pub of: u64,
}

impl Shard {
    /// Positions are dealt in turn, so that each part gets its share of the large cases.
    pub fn holds(self, position: u64) -> bool {
        position % self.of + 1 == self.part
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShardReport {
    #[serde(flatten)]
    pub shard: Shard,
    /// A digest of what was to be judged, the same in all parts of one run.
    pub inputs: String,
    /// For each problem, the part that holds its first case.
    pub first_parts: Vec<u64>,
    /// The inputs that all parts of a proof share, in words.
    #[serde(default)]
    pub scope: String,
}

/// Differences from an earlier report.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    pub newly_failing: Vec<String>,
    pub fixed: Vec<String>,
    pub added: Vec<String>,
    pub gone: Vec<String>,
    pub slower: Vec<String>,
}

impl Changes {
    pub fn fail_the_run(&self) -> bool {
        !self.gone.is_empty() || !self.slower.is_empty()
    }

    pub fn lists(&self) -> [(&'static str, &[String]); 5] {
        [
            ("newly failing", &self.newly_failing),
            ("fixed", &self.fixed),
            ("added", &self.added),
            ("gone", &self.gone),
            ("slower", &self.slower),
        ]
    }
}

pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

impl Report {
    pub fn new(root: PathBuf) -> Report {
        Report {
            schema: SCHEMA,
            root,
            ..Report::default()
        }
    }

    /// Lists each fault once, with its paths relative to the root.
    pub fn tidy_faults(&mut self) {
        let prefix = format!("{}/", self.root.display());
        for faults in [&mut self.errors, &mut self.warnings, &mut self.skipped] {
            for fault in faults.iter_mut() {
                if let Some(inside) = fault.path.strip_prefix(&prefix) {
                    fault.path = inside.to_string();
                }
            }
            faults.sort();
            faults.dedup();
        }
    }

    pub fn solutions_of<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a SolutionReport> {
        self.solutions
            .iter()
            .filter(move |solution| solution.problem == id)
    }
}

impl SolutionReport {
    pub fn new(problem: &str, solution: &str, expectation: Expectation) -> SolutionReport {
        SolutionReport {
            problem: problem.into(),
            solution: solution.into(),
            verdict: Verdict::Skip,
            expected: String::new(),
            ok: false,
            message: String::new(),
            expectation,
            skips_nothing: false,
            command: String::new(),
            cases: None,
            search: None,
        }
    }

    pub fn cases(&self) -> &[CaseReport] {
        self.cases.as_deref().unwrap_or_default()
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        self.search.as_ref()?.counterexample.as_ref()
    }

    pub fn worst_cpu_ms(&self) -> Option<f64> {
        let searched = self
            .search
            .iter()
            .filter_map(|search| Some(search.slowest.as_ref()?.cpu_ms));
        self.cases()
            .iter()
            .filter_map(|case| case.cpu_ms)
            .chain(searched)
            .reduce(f64::max)
    }

    pub fn worst_memory_kib(&self) -> Option<u64> {
        let searched = self
            .search
            .iter()
            .map(|search| search.memory_kib)
            .filter(|&kib| kib > 0);
        self.cases()
            .iter()
            .filter_map(|case| case.memory_kib)
            .chain(searched)
            .max()
    }
}

impl CaseReport {
    pub fn new(case: Arc<str>, verdict: Verdict, usage: Option<Usage>, message: String) -> Self {
        CaseReport {
            case,
            verdict,
            cpu_ms: usage.map(|usage| millis(usage.cpu)),
            wall_ms: usage.map(|usage| millis(usage.wall)),
            memory_kib: usage.map(|usage| usage.memory.kib()),
            message,
            messages_found: None,
            detail: None,
        }
    }

    pub fn skipped(case: Arc<str>) -> CaseReport {
        CaseReport::new(case, Verdict::Skip, None, String::new())
    }
}

impl Detail {
    /// Roughly the bytes that it adds to a report.
    pub fn weight(&self) -> usize {
        let texts = [
            &self.input,
            &self.output,
            &self.answer,
            &self.evidence,
            &self.stderr,
        ];
        let replay = self
            .replay
            .as_ref()
            .map_or(0, |replay| 100 + 10 * replay.boards.len());
        80 + replay + texts.iter().map(|text| text.len()).sum::<usize>()
    }
}
