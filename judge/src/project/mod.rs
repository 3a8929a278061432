//! Finds what there is to judge. `judge.toml`, plain folders and contest packages are all read into
//! the one `Problem` type.

mod cases;
mod config;
mod hidden;
mod layout;
mod package;
mod paths;
mod problem;
mod select;
mod settings;

pub use cases::is_ignored;
pub use config::{CONFIG_FILE, Config, parse_tolerance};
pub use layout::Project;
pub use paths::{absolute, relative};
pub use problem::*;
pub use select::{Plan, Selection};
pub use settings::Overrides;

pub use crate::build::{Bundle, Language, Languages, Source};
pub use crate::text::source_text;
