//! Serves the calls that ordinary programs make for temporary files and that Landlock cannot allow.
//!
//! `tmpfile()` always asks for a file in `/tmp`, and gets one in the scratch folder. Copying a file
//! sets the copy's mode and times, which Landlock does not guard: in the scratch folder those calls
//! succeed and change nothing, and elsewhere they are refused. The kernel never runs a call that
//! comes here, so a program gains nothing by changing its arguments afterwards.

use std::ffi::c_int;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use libc::{BPF_JEQ, BPF_JSET, SECCOMP_RET_ALLOW, SECCOMP_RET_USER_NOTIF};

use super::bpf;
use super::caller::Caller;
use crate::exec::os::raw::notify;

/// The libc crate does not name it everywhere. New calls have one number on all machines.
const FCHMODAT2: i64 = 452;

/// The calls that set a file's mode or times.
pub const ATTRIBUTE_CALLS: &[i64] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

/// The calls that open a file, each with the place of its flags.
pub const OPEN_CALLS: &[(i64, usize)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

pub struct Broker(OwnedFd);

impl Broker {
    /// Takes the calls of all that this process starts; it must make none of them itself. A process
    /// can have one broker only, so this fails under a container manager that has its own.
    pub fn install() -> io::Result<Broker> {
        let pass_on = [bpf::give(SECCOMP_RET_USER_NOTIF)];
        let allow = bpf::give(SECCOMP_RET_ALLOW);
        let mut filter = vec![bpf::load(bpf::NUMBER)];
        for &call in ATTRIBUTE_CALLS {
            filter.extend(bpf::when(BPF_JEQ, call as u32, &pass_on));
        }
        for &(call, flags) in OPEN_CALLS {
            let unnamed = (libc::O_TMPFILE & !libc::O_DIRECTORY) as u32;
            let mut steps = vec![bpf::load(bpf::argument(flags))];
            steps.extend(bpf::when(BPF_JSET, unnamed, &pass_on));
            steps.push(allow.clone());
            filter.extend(bpf::when(BPF_JEQ, call as u32, &steps));
        }
        filter.push(allow);
        notify::listen(&filter).map(Broker)
    }

    /// Becomes readable when a call is waiting.
    pub fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }

    /// Answers one call. `scratch` is `None` for a program that may write no files.
    pub fn serve(&self, scratch: Option<&Path>) {
        let Ok(call) = notify::receive(self.as_fd()) else {
            return;
        };
        let result = match scratch {
            None => Err(io::Error::from_raw_os_error(libc::EACCES)),
            Some(scratch) if ATTRIBUTE_CALLS.contains(&call.data.nr.into()) => {
                set_attribute(&call, scratch)
            }
            Some(scratch) => self.open_unnamed(call.id, scratch),
        };
        notify::answer(self.as_fd(), call.id, result);
    }

    fn open_unnamed(&self, id: u64, scratch: &Path) -> io::Result<c_int> {
        // Named and then removed, since asking for an unnamed one would come back here.
        let file = tempfile::NamedTempFile::new_in(scratch)?.into_file();
        notify::hand_over(self.as_fd(), id, file.as_fd())
    }
}

fn set_attribute(call: &libc::seccomp_notif, scratch: &Path) -> io::Result<c_int> {
    let caller = Caller::new(call.pid as i32);
    let [first, second, ..] = call.data.args;
    let file = match call.data.nr.into() {
        libc::SYS_fchmod => caller.open_file(first as i32)?,
        libc::SYS_utimensat if second == 0 => caller.open_file(first as i32)?,
        libc::SYS_fchmodat | FCHMODAT2 | libc::SYS_utimensat => caller
            .resolve(first as i32, &caller.text(second)?)?
            .canonicalize()?,
        _ => caller
            .resolve(libc::AT_FDCWD, &caller.text(first)?)?
            .canonicalize()?,
    };
    if file.starts_with(scratch.canonicalize()?) {
        Ok(0)
    } else {
        Err(io::Error::from_raw_os_error(libc::EPERM))
    }
}
