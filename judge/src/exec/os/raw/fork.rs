//! Starting a program with `fork`, on any system.

use std::ffi::c_int;
use std::io::{self, PipeWriter, Read};

use super::checked;
use super::exec_plan::{EXEC_FAILED, ExecPlan, HardLimits, errno_of, reap_failed_child};
use crate::exec::os::Spawn;

pub struct ForkSpawner {
    hard_limits: HardLimits,
}

impl ForkSpawner {
    pub fn new() -> ForkSpawner {
        ForkSpawner {
            hard_limits: HardLimits::inherited(),
        }
    }

    pub fn spawn(&self, spawn: &Spawn<'_>) -> io::Result<i32> {
        if spawn.ruleset.is_some() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let plan = ExecPlan::new(spawn, &self.hard_limits)?;
        let (mut errno_reader, errno_writer) = io::pipe()?;
        // SAFETY: the child only makes system calls, so it needs no lock that another thread holds.
        let pid = checked(unsafe { libc::fork() })?;
        if pid == 0 {
            run_child(&plan, &errno_writer);
        }
        drop(errno_writer);
        let mut errno = [0; size_of::<c_int>()];
        match errno_reader.read_exact(&mut errno) {
            Ok(()) => Err(reap_failed_child(pid, c_int::from_ne_bytes(errno))),
            // A successful `exec` closes the pipe with nothing in it.
            Err(_) => Ok(pid),
        }
    }
}

fn run_child(plan: &ExecPlan<'_>, errno_writer: &PipeWriter) -> ! {
    let error = match plan.set_up_process() {
        Ok(()) => plan.exec(),
        Err(error) => error,
    };
    let _ = rustix::io::write(errno_writer, &errno_of(&error).to_ne_bytes());
    // SAFETY: ends the copy without running the parent's destructors.
    unsafe { libc::_exit(EXEC_FAILED) }
}
