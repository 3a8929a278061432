//! `judge merge`

use std::path::PathBuf;

use super::context::Context;
use super::deliver::deliver;
use super::report_files::{ReportFiles, read_report};
use crate::cli::ReportArgs;
use crate::diagnostics::Diagnostics;
use crate::error::Result;
use crate::merge::{self, Part};
use crate::model::{RunResult, Status};
use crate::readers::Project;

pub fn merge(context: &Context, shards: &[PathBuf], reports: &ReportArgs) -> Result<Status> {
    let reports = ReportFiles::new(reports)?;
    reports.check_apart_from(shards)?;
    Ok(deliver(
        context,
        reports,
        merge_files(shards),
        Diagnostics::default(),
    ))
}

fn merge_files(shards: &[PathBuf]) -> Result<RunResult> {
    let mut parts: Vec<Part> = Vec::new();
    for path in shards {
        parts.push(Part::new(path.clone(), read_report(path)?)?);
    }
    Ok(RunResult {
        root: Project::current_root(),
        ..merge::merge(parts)?
    })
}
