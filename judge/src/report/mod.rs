//! Turns a result into text, for people and for other programs. It knows only the model.
//!
//! Any string in a result may come from a solution, a case or a file name, so each format escapes
//! all of them as it writes.

mod audit;
mod coverage;
pub mod evidence;
mod failure;
pub mod github;
mod html;
pub mod json;
mod junit;
mod scores;
mod summary;
pub mod terminal;

use std::io::{self, Write};

use crate::model::RunResult;

/// Each gets a flag that takes the file to write. They are written last to first, so that the JSON
/// names any other that could not be written.
pub const FORMATS: &[ReportFormat] = &[json::FORMAT, junit::FORMAT, html::FORMAT];

pub struct ReportFormat {
    /// The name of its flag.
    pub name: &'static str,
    pub help: &'static str,
    /// The usual extension of its files, and what every one of them starts with, if anything.
    pub extension: &'static str,
    pub first_bytes: &'static str,
    pub passes: PassDetails,
    pub write: fn(&RunResult, &mut dyn Write) -> io::Result<()>,
}

/// Whether a format needs excerpts of the runs that passed.
#[derive(Clone, Copy, PartialEq)]
pub enum PassDetails {
    Unused,
    /// A shard keeps them, for whatever is drawn after the merge.
    InShards,
    Shown,
}
