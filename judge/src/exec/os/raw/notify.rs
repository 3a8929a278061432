//! The calls with which the launcher answers a system call in the kernel's place.

use std::ffi::c_int;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use seccompiler::sock_filter;

use super::checked;

/// Installs a filter, and returns the file on which the calls that it picks arrive.
pub fn listen(filter: &[sock_filter]) -> io::Result<OwnedFd> {
    let program = libc::sock_fprog {
        len: u16::try_from(filter.len()).map_err(io::Error::other)?,
        filter: filter.as_ptr().cast_mut().cast(),
    };
    let (mode, flags) = (
        libc::SECCOMP_SET_MODE_FILTER,
        libc::SECCOMP_FILTER_FLAG_NEW_LISTENER,
    );
    // SAFETY: both `sock_filter` types have the kernel's layout, and it only reads the program.
    let result = unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) };
    let listener = checked(result as c_int)?;
    // SAFETY: the file is new, so nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(listener) })
}

pub fn receive(listener: BorrowedFd<'_>) -> io::Result<libc::seccomp_notif> {
    // SAFETY: it holds only integers, and the kernel wants them zeroed.
    let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
    // SAFETY: the request writes one value of this type.
    checked(unsafe {
        libc::ioctl(
            listener.as_raw_fd(),
            libc::SECCOMP_IOCTL_NOTIF_RECV,
            &raw mut call,
        )
    })?;
    Ok(call)
}

/// Gives the caller a copy of `file`, and returns its number there.
pub fn hand_over(listener: BorrowedFd<'_>, id: u64, file: BorrowedFd<'_>) -> io::Result<c_int> {
    let request = libc::seccomp_notif_addfd {
        id,
        flags: 0,
        srcfd: file.as_raw_fd() as u32,
        newfd: 0,
        newfd_flags: 0,
    };
    // SAFETY: the request reads one value of this type.
    checked(unsafe {
        libc::ioctl(
            listener.as_raw_fd(),
            libc::SECCOMP_IOCTL_NOTIF_ADDFD,
            &raw const request,
        )
    })
}

pub fn answer(listener: BorrowedFd<'_>, id: u64, result: io::Result<c_int>) {
    let (val, error) = match result {
        Ok(value) => (value.into(), 0),
        Err(error) => (0, -error.raw_os_error().unwrap_or(libc::EPERM)),
    };
    let response = libc::seccomp_notif_resp {
        id,
        val,
        error,
        flags: 0,
    };
    // SAFETY: the request reads one value of this type. It fails if the caller is gone.
    unsafe {
        libc::ioctl(
            listener.as_raw_fd(),
            libc::SECCOMP_IOCTL_NOTIF_SEND,
            &raw const response,
        )
    };
}
