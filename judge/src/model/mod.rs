//! Plain data that every other module shares, and the pure rules that grade it.

mod expectation;
mod fault;
mod grade;
mod report;
mod units;
mod verdict;

pub use expectation::{Expectation, Rule, path_matches};
pub use fault::{At, Fault, Result};
pub use grade::Standing;
pub use report::*;
pub use units::{Limits, Size, Usage, parse_duration, show_duration};
pub use verdict::Verdict;
