//! The calls with which the launcher answers a system call in the kernel's place.

use std::ffi::c_int;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::{fs, io, mem};

use seccompiler::sock_filter;

use crate::exec::os::raw::checked;

/// Installs a filter, and returns the file on which the calls that it picks arrive.
pub fn listen(filter: &[sock_filter]) -> io::Result<OwnedFd> {
    let program = libc::sock_fprog {
        len: u16::try_from(filter.len()).map_err(io::Error::other)?,
        filter: filter.as_ptr().cast_mut().cast(),
    };
    let mode = libc::SECCOMP_SET_MODE_FILTER;
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // SAFETY: both `sock_filter` types have the kernel's layout, and it only reads the program.
    let result = unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) };
    let listener = checked(result as c_int)?;
    // SAFETY: the file is new, so nothing else owns it.
    let listener = unsafe { OwnedFd::from_raw_fd(listener) };
    // A listener that is refused later would leave its callers waiting.
    verified(listener.as_fd())?;
    Ok(listener)
}

/// The number of a listener. To another kind of file, the requests below could mean anything.
fn verified(listener: BorrowedFd<'_>) -> io::Result<RawFd> {
    let number = listener.as_raw_fd();
    let kind = fs::read_link(format!("/proc/self/fd/{number}"))?;
    if kind.as_os_str() != "anon_inode:seccomp notify" {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    Ok(number)
}

pub fn receive(listener: BorrowedFd<'_>) -> io::Result<libc::seccomp_notif> {
    let listener = verified(listener)?;
    // SAFETY: it holds only integers, and the kernel wants them zeroed.
    let mut call: libc::seccomp_notif = unsafe { mem::zeroed() };
    // SAFETY: on a listener, the request writes one value of this type.
    checked(unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) })?;
    Ok(call)
}

/// Gives the caller a copy of `file`, and returns its number there.
pub fn hand_over(listener: BorrowedFd<'_>, id: u64, file: BorrowedFd<'_>) -> io::Result<c_int> {
    let listener = verified(listener)?;
    let copy = libc::seccomp_notif_addfd {
        id,
        flags: 0,
        srcfd: file.as_raw_fd() as u32,
        newfd: 0,
        newfd_flags: 0,
    };
    // SAFETY: on a listener, the request reads one value of this type.
    checked(unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const copy) })
}

/// Does nothing if the caller is gone.
pub fn answer(listener: BorrowedFd<'_>, id: u64, result: io::Result<c_int>) {
    let Ok(listener) = verified(listener) else {
        return;
    };
    let (val, error) = match result {
        Ok(value) => (value.into(), 0),
        Err(error) => (0, -error.raw_os_error().unwrap_or(libc::EPERM)),
    };
    let reply = libc::seccomp_notif_resp {
        id,
        val,
        error,
        flags: 0,
    };
    // SAFETY: on a listener, the request reads one value of this type.
    unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const reply) };
}
