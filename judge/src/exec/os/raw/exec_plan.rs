//! What a new child does in order to become a program, after `fork` and `vfork` alike.
//!
//! The parent prepares everything. The child only makes system calls: it may share its parent's
//! memory, so it must not allocate, lock or panic.

use std::ffi::{CStr, CString, c_char, c_int};
use std::os::fd::AsRawFd;
use std::{io, ptr};

use rustix::process::{Resource, Rlimit, chdir, getrlimit, setpgid, setrlimit};

use super::{checked, wait4};
use crate::exec::os::{SERVER_SOCKET, Spawn};
use crate::model::Limits;

/// The exit code of a child that could not become its program.
pub const EXEC_FAILED: c_int = 127;

/// The hard limits that the launcher inherited, which a child's cannot exceed.
pub struct HardLimits {
    stack: Option<u64>,
    cpu: Option<u64>,
    file_size: Option<u64>,
}

impl HardLimits {
    pub fn inherited() -> HardLimits {
        HardLimits {
            stack: getrlimit(Resource::Stack).maximum,
            cpu: getrlimit(Resource::Cpu).maximum,
            file_size: getrlimit(Resource::Fsize).maximum,
        }
    }
}

struct ChildLimits {
    stack: Rlimit,
    cpu: Rlimit,
    file_size: Rlimit,
}

impl ChildLimits {
    fn new(limits: Limits, hard: &HardLimits) -> ChildLimits {
        // macOS takes only whole pages, and its largest are of this size.
        const PAGE: u64 = 1 << 14;
        let stack = limits.memory.0.next_multiple_of(PAGE);
        // This only backs up the watchdog, and must never come first. The kernel checks it against
        // whole ticks, which on a busy machine add up to more than the time that was used.
        let cpu_seconds = 2 * limits.time.as_secs() + 2;
        ChildLimits {
            // Programs often raise their own stack limit, and some fail if they cannot.
            stack: Rlimit {
                maximum: hard.stack,
                ..fixed_limit(stack, hard.stack)
            },
            cpu: fixed_limit(cpu_seconds, hard.cpu),
            // The extra byte shows that a file was cut short.
            file_size: fixed_limit(limits.file_room().0 + 1, hard.file_size),
        }
    }
}

/// A limit that the program cannot raise.
fn fixed_limit(wanted: u64, hard: Option<u64>) -> Rlimit {
    let limit = Some(wanted.min(hard.unwrap_or(u64::MAX)));
    Rlimit {
        current: limit,
        maximum: limit,
    }
}

pub struct ExecPlan<'a> {
    spawn: &'a Spawn<'a>,
    program: &'a CStr,
    /// These two point into `spawn`.
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    limits: ChildLimits,
}

impl<'a> ExecPlan<'a> {
    pub fn new(spawn: &'a Spawn<'a>, hard_limits: &HardLimits) -> io::Result<ExecPlan<'a>> {
        Ok(ExecPlan {
            spawn,
            program: spawn.command.first().ok_or(io::ErrorKind::InvalidInput)?,
            arguments: null_terminated(spawn.command.iter().chain(spawn.arguments)),
            environment: null_terminated(spawn.environment.iter()),
            limits: ChildLimits::new(spawn.limits, hard_limits),
        })
    }

    /// Gives this process the program's group, folder, streams and limits.
    pub fn set_up_process(&self) -> io::Result<()> {
        setpgid(None, None)?;
        chdir(self.spawn.folder)?;
        for (file, stream) in [
            (self.spawn.stdin, libc::STDIN_FILENO),
            (self.spawn.stdout, libc::STDOUT_FILENO),
            (self.spawn.stderr, libc::STDERR_FILENO),
        ] {
            // SAFETY: no value owns a standard stream, and it stays open.
            checked(unsafe { libc::dup2(file.as_raw_fd(), stream) })?;
        }
        if let Some(socket) = self.spawn.server_socket {
            // SAFETY: the child has descriptors of its own, and uses no other before `exec`.
            checked(unsafe { libc::dup2(socket.as_raw_fd(), SERVER_SOCKET) })?;
        }
        setrlimit(Resource::Stack, self.limits.stack)?;
        setrlimit(Resource::Cpu, self.limits.cpu)?;
        setrlimit(Resource::Fsize, self.limits.file_size)?;
        Ok(())
    }

    /// Becomes the program; returns only on failure.
    pub fn exec(&self) -> io::Error {
        let (arguments, environment) = (self.arguments.as_ptr(), self.environment.as_ptr());
        // SAFETY: both lists end in a null pointer, and `spawn` keeps their strings alive.
        unsafe { libc::execve(self.program.as_ptr(), arguments, environment) };
        io::Error::last_os_error()
    }
}

fn null_terminated<'a>(strings: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
    let pointers = strings.map(|string| string.as_ptr());
    pointers.chain([ptr::null()]).collect()
}

/// The form in which a child tells its parent why it failed.
pub fn errno_of(error: &io::Error) -> c_int {
    error.raw_os_error().unwrap_or(libc::EINVAL)
}

/// Waits for a child that could not become its program, and returns the cause.
pub fn reap_failed_child(pid: i32, errno: c_int) -> io::Error {
    let _ = wait4(pid, 0);
    io::Error::from_raw_os_error(errno)
}
