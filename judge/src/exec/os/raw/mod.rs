//! All unsafe code, behind functions that are safe to call from anywhere.

mod exec_plan;
mod fork;
#[cfg(target_os = "linux")]
mod linux;
pub mod signals;

pub use fork::ForkSpawner;
#[cfg(target_os = "linux")]
pub use linux::{VforkSpawner, code_pages, notify, ptrace};

use std::ffi::c_int;
use std::os::fd::RawFd;
use std::time::Duration;
use std::{fs, io, mem};

use super::Reaped;
use crate::exec::Exit;
use crate::model::Size;

const ANY_CHILD: i32 = -1;

/// The unit of `ru_maxrss`, in bytes.
const PEAK_MEMORY_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

/// Turns a C function's negative result into the error that it left in `errno`.
fn checked(result: c_int) -> io::Result<c_int> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

/// Waits for any child to end. Fails when there are no children.
pub fn reap() -> io::Result<Reaped> {
    wait4(ANY_CHILD, 0)
}

/// Collects a child that has ended already. Fails when there are no children.
pub fn try_reap() -> io::Result<Option<Reaped>> {
    let reaped = wait4(ANY_CHILD, libc::WNOHANG)?;
    Ok((reaped.pid != 0).then_some(reaped))
}

fn wait4(child: i32, options: c_int) -> io::Result<Reaped> {
    let mut status: c_int = 0;
    // SAFETY: `rusage` holds only integers, for which zero is a value.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to live values of the right type.
    let pid = checked(unsafe { libc::wait4(child, &mut status, options, &mut usage) })?;
    Ok(Reaped {
        pid,
        exit: exit_of(status),
        cpu: duration_of(usage.ru_utime) + duration_of(usage.ru_stime),
        memory: Size(usage.ru_maxrss as u64 * PEAK_MEMORY_UNIT),
    })
}

fn duration_of(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

pub fn exit_of(status: c_int) -> Exit {
    if libc::WIFSIGNALED(status) {
        Exit::Signal(libc::WTERMSIG(status))
    } else {
        Exit::Code(libc::WEXITSTATUS(status))
    }
}

/// Whatever the judge's own parent left open must not reach a solution.
pub fn close_inherited_files() {
    let Ok(entries) = fs::read_dir("/dev/fd") else {
        return;
    };
    let open_files: Vec<RawFd> = entries
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for file in open_files {
        if file > libc::STDERR_FILENO && survives_exec(file) {
            // SAFETY: every file that this program opens is close-on-exec, so no value owns this.
            unsafe { libc::close(file) };
        }
    }
}

fn survives_exec(file: RawFd) -> bool {
    // SAFETY: this only reads a flag, and fails if the file is not open.
    let flags = checked(unsafe { libc::fcntl(file, libc::F_GETFD) });
    flags.is_ok_and(|flags| flags & libc::FD_CLOEXEC == 0)
}
