//! What running programs needs from the operating system.
//!
//! `linux` has every feature. `posix` serves macOS and kernels that lack what `linux` needs, and
//! `JUDGE_PORTABLE=1` chooses it anywhere.

mod children;
mod posix;
#[allow(unsafe_code)]
mod raw;
mod resources;
mod signal_names;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "macos.rs")]
mod native;

pub use children::{ChildExits, MainProcess, kill_run};
pub use native::trace;
pub use raw::{exit_of, signals::is_ignored, try_reap};
pub use resources::{free_room, raise_open_file_limit, system_cap};
pub use signal_names::signal_in_words;

use std::env;
use std::ffi::{CStr, CString, OsString};
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use super::{Access, Exit, Partner, Profile, Restriction};
use crate::model::{Limits, Size};

const PORTABLE_VARIABLE: &str = "JUDGE_PORTABLE";

/// Where a fork server finds its socket. A program that has no such file starts as usual.
const SERVER_SOCKET: i32 = 198;

/// The services that differ between Linux and plain POSIX.
pub trait Platform: Sync {
    /// Applies `restriction` to all that this process will start.
    fn process_control(&self, restriction: Restriction) -> io::Result<Box<dyn ProcessControl>>;

    /// A file with no name that holds `bytes`. Unlike a pipe, it can be mapped and has a size.
    fn memory_file(&self, bytes: &[u8], temp: &Path) -> io::Result<OwnedFd>;

    /// The kernel's form of `access`, where the kernel can enforce it.
    fn ruleset(
        &self,
        access: &Access,
        scratch: &Path,
        stdin: Option<BorrowedFd<'_>>,
    ) -> io::Result<Option<OwnedFd>>;

    fn confinement_gap(&self) -> Option<&'static str>;
    fn partial_confinement(&self) -> Option<&'static str>;
    fn own_executable(&self) -> io::Result<PathBuf>;
    fn thread_id(&self) -> i32;
}

/// How a launcher starts a run and watches it. `main` is the ID of the run's first process.
pub trait ProcessControl {
    /// Starts a program as the leader of a new process group, and returns its ID.
    fn spawn(&mut self, spawn: &Spawn<'_>) -> io::Result<i32>;

    fn live_processes(&mut self, main: i32) -> Vec<i32>;
    fn sample(&mut self, main: i32, profile: &Profile) -> Sample;
    fn sample_interval(&self) -> Duration;

    /// Whether the judge is suspended, as by Ctrl-Z.
    fn is_judge_stopped(&self) -> bool;

    /// Whether the other side of an interaction is on a core or waiting for one.
    fn is_busy(&self, partner: Partner) -> bool;

    /// Becomes readable when a program has made a system call that the launcher must answer.
    fn pending_syscalls(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    /// `scratch` is `None` for a program that may write no files.
    fn answer_syscall(&mut self, _scratch: Option<&Path>) {}

    fn can_start_warm(&self) -> bool {
        false
    }

    /// Notes that the launcher has run code that a short run does not need, and so has grown.
    fn note_memory_growth(&mut self) {}
}

/// One program to start.
pub struct Spawn<'a> {
    /// An absolute path, and the arguments that every run gets.
    pub command: &'a [CString],
    /// Those of this run alone.
    pub arguments: &'a [CString],
    pub environment: &'a [CString],
    pub folder: &'a CStr,
    pub stdin: BorrowedFd<'a>,
    pub stdout: BorrowedFd<'a>,
    pub stderr: BorrowedFd<'a>,
    pub limits: Limits,
    pub ruleset: Option<BorrowedFd<'a>>,
    /// Makes it a fork server, which samples leave out.
    pub server_socket: Option<BorrowedFd<'a>>,
}

/// A process that has ended. Its figures include the descendants that it waited for.
pub struct Reaped {
    pub pid: i32,
    pub exit: Exit,
    pub cpu: Duration,
    pub memory: Size,
}

/// The live processes of a run, at one moment.
#[derive(Default)]
pub struct Sample {
    /// With that of the children that they have waited for.
    pub cpu: Duration,
    /// Each one's ID, and its time without that of any child.
    pub own_cpu: Vec<(i32, Duration)>,
    pub memory: Size,
    pub stack: Size,
    pub processes: usize,
    pub threads: usize,
    /// Some thread is on a core or waiting for one.
    pub is_runnable: bool,
}

pub fn platform() -> &'static dyn Platform {
    static CHOSEN: LazyLock<&dyn Platform> = LazyLock::new(|| {
        if env::var_os(PORTABLE_VARIABLE).is_some_and(|value| value == "1") {
            &posix::Posix
        } else {
            native::best_platform()
        }
    });
    *CHOSEN
}

/// Makes this process a launcher.
pub fn become_launcher(restriction: Restriction) -> io::Result<Box<dyn ProcessControl>> {
    raw::close_inherited_files();
    // With a session of its own, a signal to the judge's group leaves it alive to clean up.
    rustix::process::setsid()?;
    resources::disable_core_dumps()?;
    raw::signals::set_up_for_launcher();
    platform().process_control(restriction)
}

/// The variables that a launcher inherits from the judge.
pub fn launcher_environment() -> impl Iterator<Item = (&'static str, OsString)> {
    [PORTABLE_VARIABLE, "PATH", "LD_LIBRARY_PATH"]
        .into_iter()
        .filter_map(|name| Some((name, env::var_os(name)?)))
}

/// Why solutions cannot be fully confined here, if they cannot.
pub fn confinement_gap() -> Option<&'static str> {
    platform().confinement_gap()
}

/// What this kernel leaves open, though it can confine solutions otherwise.
pub fn partial_confinement() -> Option<&'static str> {
    platform().partial_confinement()
}

pub fn own_executable() -> io::Result<PathBuf> {
    platform().own_executable()
}

/// The kernel's ID of the calling thread, or 0 where it cannot be watched.
pub fn thread_id() -> i32 {
    platform().thread_id()
}
