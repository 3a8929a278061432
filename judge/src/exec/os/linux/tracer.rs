//! Runs a command and tells which files it and its children use.
//!
//! A seccomp filter stops them at the calls that name a file, and only there; `ptrace` reads the name.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use libc::{BPF_JEQ, SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO, SECCOMP_RET_TRACE};
use rustix::process::{Pid, Signal, kill_process};

use super::bpf;
use super::caller::{Caller, path_before_null};
use crate::exec::os::raw::exit_of;
use crate::exec::os::raw::ptrace::{self, SystemCall};
use crate::exec::{Exit, FileEvent, FileListener};

#[derive(Clone, Copy)]
enum Kind {
    /// Asks whether the file is there, or where a link leads.
    Probe,
    Stat,
    /// Its flags follow the path.
    Open,
    /// A pointer to its flags follows the path.
    OpenHow,
    Read,
    Write,
    Create,
    Remove,
    SetMode,
    /// The new link follows what it leads to.
    Symlink,
    /// These two have the place of the new path.
    Rename(usize),
    Link(usize),
    List,
    Connect,
}

/// Each call, with the place of its path. A path that is not first follows the folder that it starts from.
const CALLS: &[(i64, Kind, usize)] = &[
    (libc::SYS_openat, Kind::Open, 1),
    (libc::SYS_openat2, Kind::OpenHow, 1),
    (libc::SYS_newfstatat, Kind::Stat, 1),
    (libc::SYS_statx, Kind::Stat, 1),
    (libc::SYS_faccessat, Kind::Probe, 1),
    (libc::SYS_faccessat2, Kind::Probe, 1),
    (libc::SYS_readlinkat, Kind::Probe, 1),
    (libc::SYS_chdir, Kind::Probe, 0),
    (libc::SYS_execve, Kind::Read, 0),
    (libc::SYS_execveat, Kind::Read, 1),
    (libc::SYS_linkat, Kind::Link(3), 1),
    (libc::SYS_symlinkat, Kind::Create, 2),
    (libc::SYS_fchmodat, Kind::SetMode, 1),
    (libc::SYS_mkdirat, Kind::Create, 1),
    (libc::SYS_truncate, Kind::Write, 0),
    (libc::SYS_unlinkat, Kind::Remove, 1),
    (libc::SYS_renameat2, Kind::Rename(3), 1),
    (libc::SYS_getdents64, Kind::List, 0),
    (libc::SYS_connect, Kind::Connect, 1),
];

#[cfg(target_arch = "x86_64")]
const OLD_CALLS: &[(i64, Kind, usize)] = &[
    (libc::SYS_open, Kind::Open, 0),
    (libc::SYS_stat, Kind::Stat, 0),
    (libc::SYS_lstat, Kind::Stat, 0),
    (libc::SYS_access, Kind::Probe, 0),
    (libc::SYS_readlink, Kind::Probe, 0),
    (libc::SYS_link, Kind::Link(1), 0),
    (libc::SYS_symlink, Kind::Symlink, 0),
    (libc::SYS_chmod, Kind::SetMode, 0),
    (libc::SYS_creat, Kind::Create, 0),
    (libc::SYS_mkdir, Kind::Create, 0),
    (libc::SYS_unlink, Kind::Remove, 0),
    (libc::SYS_rmdir, Kind::Remove, 0),
    (libc::SYS_rename, Kind::Rename(1), 0),
    (libc::SYS_renameat, Kind::Rename(3), 1),
    (libc::SYS_getdents, Kind::List, 0),
];
/// The libc crate does not name `renameat` here.
#[cfg(target_arch = "aarch64")]
const OLD_CALLS: &[(i64, Kind, usize)] = &[(38, Kind::Rename(3), 1)];
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const OLD_CALLS: &[(i64, Kind, usize)] = &[];

/// Where the system forbids tracing, the command still runs, and the one event is `Unknown`.
pub fn trace(mut command: Command, listener: FileListener<'_>) -> io::Result<Exit> {
    let main = ptrace::fork_traced(|is_traced| {
        if is_traced {
            let _ = install_filter();
        }
        let error = command.exec();
        eprintln!("cannot start {}: {error}", command.get_program().display());
        127
    })?;
    let mut has_options = false;
    let mut has_seen_call = false;
    let mut last_caller: Option<Caller> = None;
    loop {
        let (pid, status) = ptrace::wait()?;
        // Any other event drops it: an `exec` replaces the memory, and an ID may be used again.
        let same_caller = last_caller.take().filter(|caller| caller.thread == pid);
        if !libc::WIFSTOPPED(status) {
            if pid != main {
                continue;
            }
            if !has_seen_call {
                let _ = listener(FileEvent::Unknown);
            }
            return Ok(exit_of(status));
        }
        if !has_options {
            ptrace::follow_children(pid)?;
            has_options = true;
        }
        let mut signal = 0;
        let mut events: Vec<FileEvent> = Vec::new();
        match status >> 16 {
            libc::PTRACE_EVENT_SECCOMP => {
                has_seen_call = true;
                let caller = same_caller.unwrap_or_else(|| Caller::new(pid));
                match events_of_call(last_caller.insert(caller)) {
                    Ok(own) => events = own,
                    Err(error) if is_callers_fault(&error) => {}
                    Err(_) => events.push(FileEvent::Unknown),
                }
            }
            // The kernel opens the interpreter of a script by itself.
            libc::PTRACE_EVENT_EXEC => {
                let executable = Caller::new(pid).executable();
                events.push(executable.map_or(FileEvent::Unknown, FileEvent::Read));
            }
            // Every new thread begins with a `SIGSTOP` that is meant for us.
            0 if libc::WSTOPSIG(status) != libc::SIGSTOP => signal = libc::WSTOPSIG(status),
            _ => {}
        }
        if events.into_iter().try_for_each(&mut *listener).is_break() {
            kill(pid)?;
            // The launcher ends the rest.
            return Ok(Exit::Signal(libc::SIGKILL));
        }
        ptrace::resume(pid, signal);
    }
}

/// The kernel skips the call of a process that is killed at this stop.
fn kill(thread: i32) -> io::Result<()> {
    let pid = Pid::from_raw(thread).ok_or(io::ErrorKind::InvalidInput)?;
    Ok(kill_process(pid, Signal::KILL)?)
}

/// The caller has just been killed, or passed a bad pointer or file, so its call does nothing.
fn is_callers_fault(error: &io::Error) -> bool {
    matches!(
        error.raw_os_error(),
        Some(libc::ESRCH | libc::ENOENT | libc::EIO)
    )
}

fn install_filter() -> io::Result<()> {
    let native = bpf::NATIVE.ok_or(io::ErrorKind::Unsupported)?;
    let mut filter = vec![bpf::load(bpf::ARCHITECTURE)];
    filter.extend(bpf::unless_equal(native, SECCOMP_RET_TRACE));
    filter.push(bpf::load(bpf::NUMBER));
    for &(call, ..) in CALLS.iter().chain(OLD_CALLS) {
        filter.extend(bpf::when(
            BPF_JEQ,
            call as u32,
            &[bpf::give(SECCOMP_RET_TRACE)],
        ));
    }
    // Files opened through io_uring would go unseen. Programs do without it where it is missing.
    let missing = bpf::give(SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    filter.extend(bpf::when(
        BPF_JEQ,
        libc::SYS_io_uring_setup as u32,
        &[missing],
    ));
    filter.push(bpf::give(SECCOMP_RET_ALLOW));
    seccompiler::apply_filter(&filter).map_err(io::Error::other)
}

fn events_of_call(caller: &Caller) -> io::Result<Vec<FileEvent>> {
    let SystemCall {
        architecture,
        number,
        arguments,
        ..
    } = ptrace::system_call(caller.thread)?;
    let known = CALLS
        .iter()
        .chain(OLD_CALLS)
        .find(|call| call.0 == number as i64);
    let Some(&(_, kind, place)) = known.filter(|_| Some(architecture) == bpf::NATIVE) else {
        return Ok(vec![FileEvent::Unknown]);
    };
    let path_at = |at: usize| -> io::Result<Option<PathBuf>> {
        let written = caller.text(arguments[at])?;
        if written.as_os_str().is_empty() {
            // The call is about a file that is open already.
            return Ok(None);
        }
        let base = if place == 0 {
            libc::AT_FDCWD
        } else {
            arguments[at - 1] as i32
        };
        caller.resolve(base, &written).map(Some)
    };
    let path = || path_at(place);
    let with_new_name = |old: Option<FileEvent>, at: usize| {
        Ok(old
            .into_iter()
            .chain(path_at(at)?.map(FileEvent::Create))
            .collect())
    };
    let event = match kind {
        Kind::Probe => path()?.map(FileEvent::Probe),
        Kind::Stat => path()?.map(FileEvent::Stat),
        Kind::Read => path()?.map(FileEvent::Read),
        Kind::Write => path()?.map(FileEvent::Write),
        Kind::Create => path()?.map(FileEvent::Create),
        Kind::Remove => path()?.map(FileEvent::Remove),
        Kind::SetMode => path()?.map(FileEvent::SetMode),
        Kind::Symlink => path_at(place + 1)?.map(FileEvent::Create),
        Kind::Rename(new) => return with_new_name(path()?.map(FileEvent::MoveAway), new),
        Kind::Link(new) => return with_new_name(path()?.map(FileEvent::Read), new),
        Kind::Open => path()?.map(|path| opening(path, arguments[place + 1] as i32)),
        Kind::OpenHow => {
            let how = caller.bytes(arguments[place + 1], 4)?;
            let flags = i32::from_le_bytes(how.try_into().unwrap_or_default());
            path()?.map(|path| opening(path, flags))
        }
        Kind::List => Some(FileEvent::List(caller.open_file(arguments[place] as i32)?)),
        Kind::Connect => Some(connection(&caller.bytes(arguments[place], 110)?)),
    };
    Ok(Vec::from_iter(event))
}

fn opening(path: PathBuf, flags: i32) -> FileEvent {
    if flags & (libc::O_ACCMODE | libc::O_TRUNC) == libc::O_RDONLY {
        FileEvent::Read(path)
    } else if flags & (libc::O_TRUNC | libc::O_EXCL) != 0 {
        FileEvent::Create(path)
    } else if flags & libc::O_ACCMODE == libc::O_RDWR {
        FileEvent::Update(path)
    } else {
        FileEvent::Write(path)
    }
}

/// A server may read files on the caller's behalf, unless it is one that looks up users' names.
fn connection(address: &[u8]) -> FileEvent {
    const NAME_SERVICES: [&str; 4] = [
        "/var/run/nscd",
        "/run/nscd",
        "/run/systemd/userdb",
        "/var/lib/sss",
    ];
    let local = address
        .strip_prefix(&(libc::AF_UNIX as u16).to_ne_bytes())
        .map(path_before_null);
    match local {
        Some(socket)
            if NAME_SERVICES
                .iter()
                .any(|folder| socket.starts_with(folder)) =>
        {
            FileEvent::Probe(socket)
        }
        _ => FileEvent::Unknown,
    }
}
