//! What a command found. Every report is drawn from a `RunResult`.

use std::path::PathBuf;
use std::time::Duration;

use super::audit::{AuditResult, Gap, UnreachedBound};
use super::case_result::{CaseResult, Judgement};
use super::changes::Changes;
use super::coverage::{InputSize, InputSummary};
use super::expectation::Expectation;
use super::remarks::{CounterexampleNote, Coverage, TimeLimitSource};
use super::score::Score;
use super::shard::ShardInfo;
use super::units::Size;
use crate::diagnostics::Diagnostics;

#[derive(Clone, Debug, Default)]
pub struct RunResult {
    /// What its paths are relative to.
    pub root: PathBuf,
    pub problems: Vec<ProblemResult>,
    pub diagnostics: Diagnostics,
    pub is_interrupted: bool,
    /// Only some of the cases were asked for.
    pub is_partial: bool,
    pub shard: Option<ShardInfo>,
    pub baseline: Option<Changes>,
}

#[derive(Clone, Debug, Default)]
pub struct ProblemResult {
    pub id: String,
    pub title: String,
    pub time_limit: Duration,
    pub memory_limit: Size,
    /// Where a contest package's time limit came from.
    pub time_limit_source: Option<TimeLimitSource>,
    /// What `prove` or `stress` drew its inputs from.
    pub coverage: Option<Coverage>,
    pub seed: Option<u64>,
    /// From `audit`.
    pub unreached: Option<Vec<UnreachedBound>>,
    pub solutions: Vec<SolutionResult>,
    /// Files among the solutions that were not judged, since solutions use them.
    pub modules: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct SolutionResult {
    /// Its path from the root.
    pub name: String,
    pub expectation: Expectation,
    /// `--all` was given: no case was left out for an earlier failure.
    pub runs_all_cases: bool,
    /// It was offered every case of its problem, so their weakness can be concluded.
    pub has_every_case: bool,
    /// The command that judges it again.
    pub command: String,
    pub compile_errors: Option<String>,
    /// Empty if there are none.
    pub compile_warnings: String,
    pub runs: Runs,
    /// `None` unless it ran on the cases of a scored problem.
    pub score: Option<Score>,
    pub audit: Option<Box<AuditResult>>,
}

#[derive(Clone, Debug)]
pub enum Runs {
    Cases(Vec<CaseResult>),
    Search(Box<SearchResult>),
}

/// What `prove` and `stress` have in place of cases.
#[derive(Clone, Debug, Default)]
pub struct SearchResult {
    pub inputs_run: u64,
    pub counterexample: Option<Counterexample>,
    pub slowest: Option<SlowestInput>,
    pub peak_memory: Size,
}

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub input: Vec<u8>,
    pub judgement: Judgement,
    /// The place, in the order of the search, of the input that first failed.
    pub position: u64,
    /// How it was shrunk and where it was saved.
    pub notes: Vec<CounterexampleNote>,
}

/// A failure of `stress` as it is found, before it is shrunk.
pub struct FirstFailure<'a> {
    pub solution: String,
    pub size: &'a InputSize,
    pub judgement: &'a Judgement,
}

#[derive(Clone, Debug)]
pub struct SlowestInput {
    pub excerpt: String,
    pub cpu: Duration,
}

impl RunResult {
    pub fn new(root: PathBuf) -> RunResult {
        RunResult {
            root,
            ..RunResult::default()
        }
    }

    pub fn solutions(&self) -> impl Iterator<Item = &SolutionResult> {
        self.problems.iter().flat_map(|problem| &problem.solutions)
    }

    pub fn solutions_mut(&mut self) -> impl Iterator<Item = &mut SolutionResult> {
        self.problems
            .iter_mut()
            .flat_map(|problem| &mut problem.solutions)
    }

    /// By the places of the solution, and of the gap among its own.
    pub fn gap_mut(&mut self, solution: usize, gap: usize) -> Option<&mut Gap> {
        self.solutions_mut()
            .nth(solution)?
            .audit
            .as_mut()?
            .gaps
            .get_mut(gap)
    }

    pub fn problem(&self, id: &str) -> Option<&ProblemResult> {
        self.problems.iter().find(|problem| problem.id == id)
    }
}

impl SolutionResult {
    pub fn cases(&self) -> &[CaseResult] {
        match &self.runs {
            Runs::Cases(cases) => cases,
            Runs::Search(_) => &[],
        }
    }

    pub fn search(&self) -> Option<&SearchResult> {
        match &self.runs {
            Runs::Cases(_) => None,
            Runs::Search(search) => Some(search),
        }
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        self.search()?.counterexample.as_ref()
    }

    pub fn counterexample_mut(&mut self) -> Option<&mut Counterexample> {
        match &mut self.runs {
            Runs::Cases(_) => None,
            Runs::Search(search) => search.counterexample.as_mut(),
        }
    }

    pub fn gaps(&self) -> &[Gap] {
        self.audit.as_ref().map_or(&[], |audit| &audit.gaps)
    }

    /// Its own, and those of its mutants.
    pub fn all_counterexamples_mut(&mut self) -> impl Iterator<Item = &mut Counterexample> {
        let own = match &mut self.runs {
            Runs::Cases(_) => None,
            Runs::Search(search) => search.counterexample.as_mut(),
        };
        let gaps = self.audit.iter_mut().flat_map(|audit| &mut audit.gaps);
        own.into_iter().chain(gaps.map(|gap| &mut gap.proof))
    }

    pub fn run_count(&self) -> u64 {
        match &self.runs {
            Runs::Cases(cases) => {
                let has_run = |case: &&CaseResult| case.cpu().is_some() && !case.is_reused;
                cases.iter().filter(has_run).count() as u64
            }
            Runs::Search(search) => search.inputs_run,
        }
    }

    pub fn worst_cpu(&self) -> Option<Duration> {
        match &self.runs {
            Runs::Cases(cases) => cases.iter().filter_map(CaseResult::cpu).max(),
            Runs::Search(search) => Some(search.slowest.as_ref()?.cpu),
        }
    }

    pub fn worst_memory(&self) -> Option<Size> {
        match &self.runs {
            Runs::Cases(cases) => cases.iter().filter_map(CaseResult::memory).max(),
            Runs::Search(search) => Some(search.peak_memory).filter(|memory| memory.0 > 0),
        }
    }
}

impl Counterexample {
    /// One whose place in its search does not matter.
    pub fn new(input: Vec<u8>, judgement: Judgement) -> Counterexample {
        Counterexample {
            input,
            judgement,
            position: 0,
            notes: Vec::new(),
        }
    }

    /// Whether nobody would read it in a terminal.
    pub fn is_large(&self) -> bool {
        const MAX_SHOWN_BYTES: usize = 500;
        self.input.len() > MAX_SHOWN_BYTES
    }

    pub fn summary(&self) -> Option<&InputSummary> {
        self.notes.iter().find_map(|note| match note {
            CounterexampleNote::Summary(summary) => Some(summary),
            _ => None,
        })
    }

    /// The file that holds its input.
    pub fn file(&self) -> Option<&str> {
        self.notes.iter().find_map(|note| match note {
            CounterexampleNote::Saved(path) | CounterexampleNote::Written(path) => Some(&**path),
            _ => None,
        })
    }
}
