//! The JSON report. Scripts and later releases read it, so its form is kept apart from the results:
//! fields may be added to it, but never changed or removed.

mod form;
mod read;
mod write;

pub use read::read;
pub use write::detail_json;

use super::{PassDetails, ReportFormat};

const SCHEMA: u32 = 1;

pub(super) const FORMAT: ReportFormat = ReportFormat {
    name: "json",
    help: "Write a JSON report; `-` is standard output",
    extension: "json",
    first_bytes: "{\"schema\"",
    passes: PassDetails::InShards,
    write: write::write,
};
