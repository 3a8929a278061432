//! All that depends on the operating system.
//!
//! `linux` is the full path. `posix` serves macOS and kernels that lack what `linux` needs, and
//! `JUDGE_PORTABLE=1` chooses it anywhere.

#[cfg(target_os = "linux")]
mod bpf;
#[cfg(target_os = "linux")]
mod broker;
#[cfg(target_os = "linux")]
mod caller;
#[cfg(target_os = "linux")]
mod confine;
#[cfg(target_os = "linux")]
mod linux;
mod posix;
#[allow(unsafe_code)]
mod raw;
#[cfg(target_os = "linux")]
mod tracer;

use std::cell::Cell;
use std::ffi::{CStr, CString};
use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, setrlimit};

pub use self::raw::is_ignored;
use super::{Access, Exit, FileEvent, Observed, Partner, Restriction};
use crate::model::{Limits, Size};

const PORTABLE_VARIABLE: &str = "JUDGE_PORTABLE";

#[cfg(target_os = "linux")]
fn is_forced_portable() -> bool {
    use std::sync::LazyLock;
    static FORCED: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os(PORTABLE_VARIABLE).is_some_and(|value| value == "1"));
    *FORCED
}

/// Returns the given expression from the function where the full Linux path is in use.
macro_rules! on_linux {
    ($result:expr) => {
        #[cfg(target_os = "linux")]
        if !is_forced_portable() && linux::is_supported() {
            return $result;
        }
    };
}

pub struct Spawn<'a> {
    /// The program with its fixed arguments, and then those of this run.
    pub command: [&'a [CString]; 2],
    pub environment: &'a [CString],
    pub folder: &'a CStr,
    pub streams: [BorrowedFd<'a>; 3],
    pub limits: Limits,
    pub ruleset: Option<BorrowedFd<'a>>,
}

/// A process that has ended, with the descendants that it waited for.
pub struct Reaped {
    pub pid: i32,
    pub exit: Exit,
    pub cpu: Duration,
    pub memory: Size,
}

/// The live processes of a run, at one moment.
#[derive(Default)]
pub struct Tree {
    pub cpu: Duration,
    pub memory: Size,
    pub stack: Size,
    pub processes: usize,
    pub threads: usize,
    /// Some thread is on a core or waiting for one.
    pub is_runnable: bool,
}

/// The launcher's hold on its children.
pub struct System {
    child_events: UnixStream,
    spawner: raw::Spawner,
    #[cfg(target_os = "linux")]
    broker: Option<broker::Broker>,
    /// Code outside the path of a short run has been used since the launcher last shrank.
    pub has_grown: Cell<bool>,
}

impl System {
    /// Makes this process a launcher.
    pub fn new(restriction: Restriction) -> io::Result<System> {
        raw::close_inherited_files();
        // With a session of its own, a signal to the judge's group leaves it alive to clean up.
        rustix::process::setsid()?;
        setrlimit(
            Resource::Core,
            Rlimit {
                current: Some(0),
                maximum: Some(0),
            },
        )?;
        let (child_events, bell) = UnixStream::pair()?;
        child_events.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, bell)?;
        let mut system = System {
            child_events,
            spawner: raw::Spawner::new(),
            #[cfg(target_os = "linux")]
            broker: None,
            has_grown: Cell::new(true),
        };
        system.adopt_and_confine(restriction)?;
        Ok(system)
    }

    fn adopt_and_confine(&mut self, _restriction: Restriction) -> io::Result<()> {
        on_linux!(linux::become_launcher(_restriction).map(|broker| self.broker = broker));
        Ok(())
    }

    /// Becomes readable when a program has made a call that `serve_call` must answer.
    pub fn waiting_calls(&self) -> Option<BorrowedFd<'_>> {
        on_linux!(self.broker.as_ref().map(broker::Broker::as_fd));
        None
    }

    pub fn serve_call(&self, _scratch: Option<&Path>) {
        self.has_grown.set(true);
        #[cfg(target_os = "linux")]
        if let Some(broker) = &self.broker {
            broker.serve(_scratch);
        }
    }

    /// Starts a program as the leader of a new process group.
    pub fn spawn(&mut self, spawn: &Spawn<'_>) -> io::Result<i32> {
        on_linux!({
            // A program's peak memory starts at the size of the process that it replaces.
            if self.has_grown.take() {
                linux::shrink_self();
            }
            self.spawner.vfork(spawn)
        });
        self.spawner.fork(spawn)
    }

    /// Becomes readable when a child may have ended.
    pub fn child_events(&self) -> BorrowedFd<'_> {
        self.child_events.as_fd()
    }

    pub fn acknowledge_children(&self) {
        let _ = (&self.child_events).read(&mut [0; 256]);
    }

    pub fn try_reap(&self) -> Option<Reaped> {
        raw::reap(false).ok().flatten()
    }

    /// Kills and waits for every process of the run that `main` leads.
    pub fn sweep(&self, main: i32, main_has_ended: bool, mut count: impl FnMut(Reaped)) {
        if !main_has_ended {
            // Found first: once `main` is dead, the plain path cannot tell whose they were.
            let strays = self.descendants(main);
            kill(-main);
            kill(main);
            strays.into_iter().for_each(kill);
        } else {
            kill(-main);
        }
        // Ends when there is no child left, which is at once after an ordinary run.
        while let Ok(ended) = raw::reap(false) {
            let ended = ended.or_else(|| {
                self.descendants(main).into_iter().for_each(kill);
                raw::reap(true).ok().flatten()
            });
            ended.into_iter().for_each(&mut count);
        }
    }

    fn descendants(&self, main: i32) -> Vec<i32> {
        self.has_grown.set(true);
        on_linux!(linux::descendants());
        posix::descendants(main)
    }

    pub fn look_at_tree(&self, main: i32) -> Tree {
        self.has_grown.set(true);
        on_linux!(linux::look_at_tree());
        posix::look_at_tree(main)
    }

    pub fn look_interval(&self) -> Duration {
        on_linux!(Duration::from_millis(10));
        Duration::from_millis(50)
    }

    pub fn is_judge_stopped(&self) -> bool {
        on_linux!(linux::is_judge_stopped());
        posix::is_judge_stopped()
    }

    pub fn is_busy(&self, partner: Partner) -> bool {
        on_linux!(linux::is_busy(partner));
        posix::look_at_tree(partner.launcher).is_runnable
    }
}

/// Kills a process, or a group if `pid` is negative.
fn kill(pid: i32) {
    let _ = match Pid::from_raw(pid.abs()) {
        Some(group) if pid < 0 => rustix::process::kill_process_group(group, Signal::KILL),
        Some(process) => rustix::process::kill_process(process, Signal::KILL),
        None => Ok(()),
    };
}

/// A file with no name that holds `bytes`. Unlike a pipe, it can be mapped and has a size.
pub fn memory_file(bytes: &[u8], temp: &Path) -> io::Result<OwnedFd> {
    on_linux!(linux::memory_file(bytes));
    let mut file = tempfile::tempfile_in(temp)?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file.into())
}

/// The kernel's form of `access`, where the kernel can enforce it.
pub fn ruleset(
    _access: &Access,
    _scratch: &Path,
    _stdin: Option<BorrowedFd<'_>>,
) -> io::Result<Option<OwnedFd>> {
    on_linux!(confine::ruleset(_access, _scratch, _stdin));
    Ok(None)
}

/// Why solutions cannot be fully confined here, if they cannot.
pub fn confinement_gap() -> Option<&'static str> {
    on_linux!(confine::gap());
    Some("confinement needs Linux with Landlock and seccomp")
}

/// What this kernel leaves open, though it can confine solutions otherwise.
pub fn partial_confinement() -> Option<&'static str> {
    on_linux!(confine::open_on_this_kernel());
    None
}

/// Runs a command to its end, and reports what it does with files. Needs a process with one thread.
#[cfg(target_os = "linux")]
pub fn trace(command: Command, report: &mut dyn FnMut(FileEvent)) -> io::Result<Exit> {
    tracer::trace(command, report)
}

#[cfg(not(target_os = "linux"))]
pub fn trace(mut command: Command, report: &mut dyn FnMut(FileEvent)) -> io::Result<Exit> {
    use std::os::unix::process::ExitStatusExt;
    report(FileEvent::Unknown);
    Ok(raw::exit_of(command.status()?.into_raw()))
}

pub fn own_executable() -> io::Result<PathBuf> {
    // This one still works after the file has been replaced by a newer build.
    on_linux!(Ok("/proc/self/exe".into()));
    std::env::current_exe()
}

pub fn launcher_environment() -> impl Iterator<Item = (&'static str, std::ffi::OsString)> {
    let names = [PORTABLE_VARIABLE, "PATH", "LD_LIBRARY_PATH"];
    names
        .into_iter()
        .filter_map(|name| Some((name, std::env::var_os(name)?)))
}

pub fn thread_id() -> i32 {
    on_linux!(rustix::thread::gettid().as_raw_nonzero().get());
    0
}

/// Each built program holds a lock, and a class may hand in more than the usual 1,024.
pub fn raise_open_file_limit() {
    const WANTED: u64 = 10_240;
    let limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < WANTED) {
        let current = Some(limit.maximum.unwrap_or(WANTED).min(WANTED));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
    }
}

/// The room left on the disk that holds `path`, where the system tells.
pub fn free_room(path: &Path) -> Option<Size> {
    let disk = rustix::fs::statvfs(path)
        .ok()
        .filter(|disk| disk.f_blocks > 0)?;
    let is_out_of_inodes = disk.f_files > 0 && disk.f_favail == 0;
    Some(Size(if is_out_of_inodes {
        0
    } else {
        disk.f_bavail.saturating_mul(disk.f_frsize)
    }))
}

/// Says so if a run was ended by a limit of the system's that is tighter than its own.
pub fn system_cap(observed: &Observed, limits: &Limits) -> Option<String> {
    let Exit::Signal(signal) = observed.exit else {
        return None;
    };
    let cap =
        |resource: Resource, wanted: u64| getrlimit(resource).maximum.filter(|&cap| cap < wanted);
    let usage = observed.usage;
    let (what, flag) = match signal {
        libc::SIGSEGV | libc::SIGABRT => {
            let cap =
                cap(Resource::Stack, limits.memory.0).filter(|&cap| usage.memory.0 >= cap / 2)?;
            let overflowed = signal == libc::SIGSEGV
                || memchr::memmem::find(&observed.stderr, b"overflowed its stack").is_some();
            overflowed.then(|| (format!("the stack at {}", Size(cap)), 's'))?
        }
        libc::SIGXFSZ => (
            format!(
                "files at {}",
                Size(cap(Resource::Fsize, limits.file_room().0)?)
            ),
            'f',
        ),
        libc::SIGKILL | libc::SIGXCPU if observed.stop.is_none() => {
            let cap = cap(Resource::Cpu, limits.time.as_secs() + 1)?;
            let was_reached = usage.cpu.as_secs_f64() > cap as f64 * 0.9;
            was_reached.then(|| (format!("CPU time at {cap} s"), 't'))?
        }
        _ => return None,
    };
    Some(format!(
        "{}, but this system caps {what}, below the problem's limit; raise `ulimit -H{flag}`",
        signal_in_words(signal)
    ))
}

pub fn signal_in_words(signal: i32) -> String {
    let words = match signal {
        libc::SIGSEGV => "segmentation fault",
        libc::SIGABRT => "aborted",
        libc::SIGFPE => "arithmetic error, such as division by zero",
        libc::SIGBUS => "bus error",
        libc::SIGILL | libc::SIGTRAP => "illegal instruction or trap",
        libc::SIGPIPE => "wrote to a closed pipe",
        _ => "killed by a signal",
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("{words} ({name})"),
        None => format!("{words} ({signal})"),
    }
}
