//! Noticing that a launcher's children end, and ending those that do not.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{ProcessControl, Reaped, raw};

/// Becomes readable when a child may have ended.
pub struct ChildExits(UnixStream);

impl ChildExits {
    pub fn new() -> io::Result<ChildExits> {
        let (reader, writer) = UnixStream::pair()?;
        reader.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
        Ok(ChildExits(reader))
    }

    pub fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }

    /// Forgets the exits that have been signalled so far.
    pub fn clear(&mut self) {
        let _ = self.0.read(&mut [0; 256]);
    }
}

/// The first process of a run, with its ID.
#[derive(Clone, Copy)]
pub enum MainProcess {
    Alive(i32),
    Reaped(i32),
}

/// Kills every process of a run, and waits for each.
pub fn kill_run(
    control: &mut dyn ProcessControl,
    main: MainProcess,
    mut on_reaped: impl FnMut(Reaped),
) {
    match main {
        MainProcess::Alive(pid) => {
            // Listed first: once it is dead, plain POSIX cannot tell whose they were.
            let processes = control.live_processes(pid);
            kill_group(pid);
            kill(pid);
            processes.into_iter().for_each(kill);
        }
        MainProcess::Reaped(pid) => kill_group(pid),
    }
    let (MainProcess::Alive(pid) | MainProcess::Reaped(pid)) = main;
    loop {
        match raw::try_reap() {
            Ok(Some(reaped)) => on_reaped(reaped),
            Ok(None) => {
                control.live_processes(pid).into_iter().for_each(kill);
                if let Ok(reaped) = raw::reap() {
                    on_reaped(reaped);
                }
            }
            // No child is left, which is so at once after an ordinary run.
            Err(_) => return,
        }
    }
}

fn kill(pid: i32) {
    if let Some(process) = Pid::from_raw(pid) {
        let _ = kill_process(process, Signal::KILL);
    }
}

fn kill_group(leader: i32) {
    if let Some(group) = Pid::from_raw(leader) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}
