//! Running a program under limits: a request in, what was observed out. No verdicts here.
//!
//! The judge never starts a program itself. A child's peak memory includes its parent's, and a
//! killed judge could not clean up, so each worker talks to a small launcher process that does.

mod access;
mod cancel;
mod channel;
mod file_trouble;
mod fork_server;
mod hidden;
mod launcher;
mod os;
mod prepared;
mod scratch;
mod serve;
mod supervise;
mod temp_folder;
mod warm_runs;
mod watchdog;
mod worker;

pub use access::{Access, Grants};
pub use cancel::Cancel;
pub use file_trouble::{FILE_TROUBLE_FLAG, FileTrouble, TracedRun, print_file_trouble};
pub use hidden::Hidden;
pub use launcher::{Launcher, Running, Stdin};
pub use os::{
    confinement_gap, free_room, own_executable, partial_confinement, raise_open_file_limit,
    signal_in_words, system_cap, thread_id, trace,
};
pub use serve::serve;
pub use temp_folder::private_temp_folder;
pub use watchdog::{MAX_PROCESSES, MAX_THREADS};
pub use worker::Worker;

use std::ffi::{OsStr, OsString};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use crate::model::{Limits, Usage};
use crate::text::Data;

/// The first argument that makes the judge's executable a launcher.
pub const LAUNCHER_FLAG: &str = "--internal-launcher";

/// How the name of every judge's temporary folder starts.
pub const TEMP_PREFIX: &str = "judge-tmp.";

/// Everything about a program that is the same from run to run. A launcher prepares it once.
#[derive(Debug, Serialize, Deserialize)]
pub struct Profile {
    id: u64,
    /// The first word is an absolute path.
    pub command: Vec<OsString>,
    /// The command that starts it as a fork server, if there is one.
    pub warm_command: Option<Vec<OsString>>,
    /// The whole environment; `HOME` and `TMPDIR` default to the scratch folder.
    pub environment: Vec<(OsString, OsString)>,
    pub limits: Limits,
    /// `None` leaves the file system open.
    pub access: Option<Access>,
    /// The working folder, where that is not the scratch folder.
    pub folder: Option<PathBuf>,
    pub streams: Streams,
    /// A person is typing its input, so the wall clock does not count.
    pub may_wait: bool,
    /// Its time and memory are reported. Otherwise, only whether it passes a limit matters.
    pub is_measured: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Streams {
    /// Standard output is passed on in bulk, and the tail of standard error is kept.
    Separate,
    /// Standard error joins standard output.
    Merged,
    /// Both are passed on at once, for a person to watch.
    Live,
}

impl Profile {
    /// A large input takes long anyway, and so starts cold.
    pub fn can_start_warm_on(&self, input: &Data) -> bool {
        self.warm_command.is_some() && launcher::inline_bytes(input).is_some()
    }

    pub fn new(command: Vec<OsString>, limits: Limits) -> Profile {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Profile {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            command,
            warm_command: None,
            environment: Vec::new(),
            limits,
            access: None,
            folder: None,
            streams: Streams::Separate,
            may_wait: false,
            is_measured: true,
        }
    }
}

/// How a run's process comes to be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Start {
    /// The ordinary way.
    #[default]
    Cold,
    /// By a fork of a program that is loaded already, where that can be done.
    Warm,
}

/// What a launcher takes from all its programs, whatever their profiles say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Restriction {
    None,
    /// The network, other processes and root's rights.
    Full,
    /// The same, but a program may trace its own children.
    AllowingTracing,
}

impl Restriction {
    fn as_argument(self) -> &'static str {
        match self {
            Restriction::None => "none",
            Restriction::Full => "full",
            Restriction::AllowingTracing => "tracing",
        }
    }

    fn from_argument(word: &OsStr) -> Restriction {
        match word.to_str() {
            Some("none") => Restriction::None,
            Some("tracing") => Restriction::AllowingTracing,
            _ => Restriction::Full,
        }
    }
}

/// What a traced program is about to do.
#[derive(Debug)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub enum FileEvent {
    /// It asks whether the file is there, or where a link leads.
    Probe(PathBuf),
    /// It asks for the file's size and times.
    Stat(PathBuf),
    Read(PathBuf),
    List(PathBuf),
    /// It writes to the file, and may keep what is there.
    Write(PathBuf),
    /// It opens the file both to read and to write it.
    Update(PathBuf),
    /// It makes the file anew.
    Create(PathBuf),
    /// It changes the file's mode.
    SetMode(PathBuf),
    Remove(PathBuf),
    /// It gives the file or folder another name; a `Create` follows.
    MoveAway(PathBuf),
    /// It does something that may use files unseen.
    Unknown,
}

/// Hears of each event. If it breaks, the command ends before that call takes effect.
pub type FileListener<'a> = &'a mut dyn FnMut(FileEvent) -> ControlFlow<()>;

/// The other side of an interaction. Time that it takes is not spent waiting idly.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Partner {
    pub launcher: i32,
    /// The judge's thread that carries the messages.
    pub relay: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

/// Why the launcher ended a run, or would have if the run had not ended first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    /// The files in the scratch folder took too much room.
    Files,
    Processes,
    Asked,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Observed {
    pub exit: Exit,
    pub stop: Option<Stop>,
    pub usage: Usage,
    /// Whether the stack was last seen to hold most of the memory.
    pub deep_stack: bool,
    /// The end of standard error.
    #[serde(skip)]
    pub stderr: Vec<u8>,
}
