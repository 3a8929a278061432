//! Differences from an earlier report.

use std::fmt::{self, Display};
use std::time::Duration;

use super::score::Points;
use super::units::show_duration;
use super::verdict::Verdict;

#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub newly_failing: Vec<Change>,
    pub fixed: Vec<Change>,
    pub added: Vec<Change>,
    pub gone: Vec<Change>,
    pub slower: Vec<Change>,
    /// Scores.
    pub worse: Vec<Change>,
}

/// Solutions, problems and cases are given by their names.
#[derive(Clone, Debug)]
pub enum Change {
    Solution(String),
    Case {
        problem: String,
        case: String,
    },
    ScoreOf(String),
    StoppedCompiling(String),
    CompilesAgain(String),
    Fails {
        solution: String,
        case: String,
        verdict: Verdict,
    },
    Passes {
        solution: String,
        case: String,
    },
    NoLongerCaught(String),
    CaughtAgain(String),
    Slower {
        solution: String,
        case: String,
        time: Duration,
        before: Duration,
    },
    Score {
        solution: String,
        now: Points,
        before: Points,
    },
    /// From a JSON report, which keeps only the text.
    Stored(String),
}

impl Changes {
    pub fn fail_the_run(&self) -> bool {
        !self.gone.is_empty() || !self.slower.is_empty() || !self.worse.is_empty()
    }

    /// Each list, after what it is called.
    pub fn lists(&self) -> [(&'static str, &[Change]); 6] {
        [
            ("newly failing", &self.newly_failing),
            ("fixed", &self.fixed),
            ("added", &self.added),
            ("gone", &self.gone),
            ("slower", &self.slower),
            ("worse", &self.worse),
        ]
    }
}

impl Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Change::Solution(text) | Change::Stored(text) => out.write_str(text),
            Change::Case { problem, case } => write!(out, "case {case} of {problem}"),
            Change::ScoreOf(solution) => write!(out, "the score of {solution}"),
            Change::StoppedCompiling(solution) => write!(out, "{solution}: CE"),
            Change::CompilesAgain(solution) => write!(out, "{solution} compiles again"),
            Change::Fails {
                solution,
                case,
                verdict,
            } => write!(out, "{solution} on {case}: {verdict}"),
            Change::Passes { solution, case } => write!(out, "{solution} on {case}"),
            Change::NoLongerCaught(solution) => {
                write!(out, "{solution} no longer fails as it should")
            }
            Change::CaughtAgain(solution) => write!(out, "{solution} fails as it should again"),
            Change::Score {
                solution,
                now,
                before,
            } => write!(out, "{solution} scores {now}; it scored {before}"),
            Change::Slower {
                solution,
                case,
                time,
                before,
            } => {
                let (time, before) = (show_duration(*time), show_duration(*before));
                write!(
                    out,
                    "{solution} takes {time} on {case}; its slowest case took {before}"
                )
            }
        }
    }
}
