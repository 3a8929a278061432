//! What a result tells beside its verdicts. `Stored` is from a JSON report, which keeps only the text.

use std::fmt::{self, Display};
use std::time::Duration;

use super::coverage::{InputSize, InputSummary, RandomCoverage};
use super::shard::Shard;
use super::units::show_duration;
use crate::text::{count, grouped};

#[derive(Clone, Debug)]
pub enum TimeLimitSource {
    /// A file or a flag.
    Stated(String),
    Derived {
        slowest: Duration,
        multiplier: f64,
        resolution: f64,
    },
    Stored(String),
}

/// The inputs that a search tried. A `scope` names all inputs of a proof.
#[derive(Clone, Debug)]
pub enum Coverage {
    Proof {
        scope: String,
        shard: Shard,
        /// How many it got to, if it stopped early.
        stopped_after: Option<u64>,
        ruled_out: u64,
    },
    Merged {
        shards: usize,
        scope: String,
    },
    Random(Box<RandomCoverage>),
    Stored(String),
}

/// What became of a counterexample after it was found.
#[derive(Clone, Debug)]
pub enum CounterexampleNote {
    /// It is too large to show.
    Summary(InputSummary),
    /// It is large and `TLE`, and so was not shrunk.
    KeptSlow,
    /// It is `TLE`, but given more time it ended after this much.
    NearTimeLimit(Duration),
    Shrunk {
        from: InputSize,
        to: InputSize,
        attempts: u64,
        /// Its values may be simpler though its sizes are the same.
        has_changed: bool,
        is_finished: bool,
    },
    /// The generator's sizes at which it failed.
    Regenerated {
        first: u64,
        smaller: Option<u64>,
    },
    /// As a case.
    Saved(String),
    /// Another input was saved as this case, and catches the same mutant.
    CaughtBy(String),
    /// To a file that is no case.
    Written(String),
    Stored(String),
}

impl CounterexampleNote {
    pub fn is_summary(&self) -> bool {
        matches!(self, CounterexampleNote::Summary(_))
    }
}

impl Display for TimeLimitSource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TimeLimitSource::Stated(text) | TimeLimitSource::Stored(text) => out.write_str(text),
            TimeLimitSource::Derived {
                slowest,
                multiplier,
                resolution,
            } => write!(
                out,
                "the accepted submissions ({multiplier} × {}, rounded up to a multiple of {resolution} s)",
                show_duration(*slowest)
            ),
        }
    }
}

impl Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Coverage::Proof {
                scope,
                shard,
                stopped_after,
                ruled_out,
            } => {
                let part = match shard {
                    Shard { of: 1, .. } => String::new(),
                    Shard { part, of } => format!("part {part} of {of} of "),
                };
                match stopped_after {
                    Some(reached) => {
                        write!(out, "the first {} of {part}the {scope}", grouped(*reached))?
                    }
                    None => write!(out, "{part}all {scope}")?,
                }
                if *ruled_out > 0 {
                    write!(
                        out,
                        ", less {} that the problem rules out",
                        grouped(*ruled_out)
                    )?;
                }
                Ok(())
            }
            Coverage::Merged { shards, scope } => write!(out, "{shards} shards of the {scope}"),
            Coverage::Random(random) => out.write_str(&random.sentences().join("; ")),
            Coverage::Stored(text) => out.write_str(text),
        }
    }
}

impl Display for CounterexampleNote {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            CounterexampleNote::Shrunk {
                from,
                to,
                attempts,
                has_changed,
                is_finished,
            } => {
                let attempts = count(*attempts, "attempt");
                if to == from && *has_changed {
                    write!(out, "simplified at {to} in {attempts}")?;
                } else if to == from {
                    write!(out, "nothing smaller than {to} failed in {attempts}")?;
                } else {
                    write!(out, "shrunk from {from} to {to} in {attempts}")?;
                }
                if !is_finished {
                    write!(out, "; shrinking was cut short, so a smaller one may exist")?;
                }
                Ok(())
            }
            CounterexampleNote::Regenerated { first, smaller } => match smaller {
                Some(size) => write!(
                    out,
                    "first failed at SIZE {first}; this one has SIZE {size}"
                ),
                None => write!(
                    out,
                    "failed at SIZE {first}, and no failure was found at a smaller one"
                ),
            },
            CounterexampleNote::Summary(summary) => write!(out, "input: {summary}"),
            CounterexampleNote::KeptSlow => {
                out.write_str("not shrunk, since a smaller input might be quick enough")
            }
            CounterexampleNote::NearTimeLimit(cpu) => write!(
                out,
                "given more time it ended after {}, so on some runs it may be within the limit",
                show_duration(*cpu)
            ),
            CounterexampleNote::Written(path) => write!(out, "the input is in {path}"),
            CounterexampleNote::Saved(path) => write!(out, "saved as {path}"),
            CounterexampleNote::CaughtBy(path) => write!(out, "now caught by {path}"),
            CounterexampleNote::Stored(text) => out.write_str(text),
        }
    }
}
