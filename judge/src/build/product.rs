//! What a build leaves behind.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The name of the compiled file within the build's folder.
pub const BINARY: &str = "program";
/// The folder within the build's folder that a staged program is copied to.
pub const STAGE: &str = "src";

/// What a build has found out about its program.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Product {
    /// The file that starts it.
    pub main: PathBuf,
    /// The JVM class that starts it.
    pub class: String,
    /// Its interpreter, behind whatever a version manager has put in front.
    pub runner: Option<PathBuf>,
    pub variables: Vec<(OsString, OsString)>,
    /// The variable that tells its runtime the memory limit, in bytes and in hexadecimal.
    pub heap_limit_variable: Option<String>,
    /// What it needs to read, beyond its own folder and its runner's installation.
    pub readable: Vec<PathBuf>,
    /// The user's other files that the language says it uses.
    pub modules: Vec<PathBuf>,
    /// Names that it imports and that were not found; it may add their folder when it runs.
    pub unresolved: Vec<String>,
    /// What the compiler said, though it did not reject the source.
    pub warnings: String,
    pub warm_start: Option<WarmStart>,
    /// It only defines things, and would do nothing if it were run.
    pub is_inert: bool,
    /// Its build writes files among the user's, where two builds at once would clash.
    #[serde(default)]
    pub has_intermediates: bool,
}

/// How a program becomes a fork server.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum WarmStart {
    /// The server is part of its binary.
    Linked,
    /// Its interpreter runs the server in place of the source.
    Python,
}
