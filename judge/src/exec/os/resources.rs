//! The system's own limits: those of `ulimit`, and the size of the disk.

use std::io;
use std::path::Path;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::signal_names::signal_in_words;
use crate::exec::{Exit, Observed};
use crate::model::{Limits, Size};

pub fn disable_core_dumps() -> io::Result<()> {
    let none = Rlimit {
        current: Some(0),
        maximum: Some(0),
    };
    Ok(setrlimit(Resource::Core, none)?)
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
    let disk = rustix::fs::statvfs(path).ok()?;
    if disk.f_blocks == 0 {
        return None;
    }
    let is_out_of_inodes = disk.f_files > 0 && disk.f_favail == 0;
    if is_out_of_inodes {
        return Some(Size(0));
    }
    Some(Size(disk.f_bavail.saturating_mul(disk.f_frsize)))
}

/// A hard limit of the system's that is tighter than the problem's.
enum Cap {
    Stack(Size),
    FileSize(Size),
    CpuSeconds(u64),
}

/// Says so if a run was ended by a limit of the system's that is tighter than its own.
pub fn system_cap(observed: &Observed, limits: &Limits) -> Option<String> {
    let Exit::Signal(signal) = observed.exit else {
        return None;
    };
    let (what, flag) = match cap_reached(signal, observed, limits)? {
        Cap::Stack(size) => (format!("the stack at {size}"), 's'),
        Cap::FileSize(size) => (format!("files at {size}"), 'f'),
        Cap::CpuSeconds(seconds) => (format!("CPU time at {seconds} s"), 't'),
    };
    Some(format!(
        "{}, but this system caps {what}, below the problem's limit; raise `ulimit -H{flag}`",
        signal_in_words(signal)
    ))
}

fn cap_reached(signal: i32, observed: &Observed, limits: &Limits) -> Option<Cap> {
    match signal {
        libc::SIGSEGV | libc::SIGABRT => {
            let bytes = hard_limit_below(Resource::Stack, limits.memory.0)?;
            // Rust catches the fault, says so and aborts.
            let may_have_overflowed = signal == libc::SIGSEGV
                || memchr::memmem::find(&observed.stderr, b"overflowed its stack").is_some();
            let was_reached = may_have_overflowed && observed.usage.memory.0 >= bytes / 2;
            was_reached.then_some(Cap::Stack(Size(bytes)))
        }
        libc::SIGXFSZ => {
            let bytes = hard_limit_below(Resource::Fsize, limits.file_room().0)?;
            Some(Cap::FileSize(Size(bytes)))
        }
        libc::SIGKILL | libc::SIGXCPU if observed.stop.is_none() => {
            let seconds = hard_limit_below(Resource::Cpu, limits.time.as_secs() + 1)?;
            let was_reached = observed.usage.cpu.as_secs_f64() > seconds as f64 * 0.9;
            was_reached.then_some(Cap::CpuSeconds(seconds))
        }
        _ => None,
    }
}

fn hard_limit_below(resource: Resource, wanted: u64) -> Option<u64> {
    getrlimit(resource).maximum.filter(|&limit| limit < wanted)
}
