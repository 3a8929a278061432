//! Plain data that the other modules share, and the pure rules that grade it.

mod evidence;
mod expectation;
mod grade;
mod path_glob;
mod reason;
mod results;
mod shard;
mod units;
mod verdict;

pub use evidence::*;
pub use expectation::*;
pub use grade::{Grader, Status};
pub use path_glob::path_matches;
pub use reason::{Hint, Reason, Role};
pub use results::*;
pub use shard::{Shard, ShardInfo};
pub use units::{Limits, Size, Usage, parse_duration, show_duration};
pub use verdict::Verdict;
