//! Signal handlers and the signal mask.

use std::ffi::c_int;
use std::{mem, ptr};

use libc::{SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXFSZ};

/// The launcher ends when its socket closes and no sooner, so that it can clean up. Its programs
/// start with no signal blocked.
pub fn set_up_for_launcher() {
    // A handler, unlike an ignored signal, is not passed on to programs.
    extern "C" fn do_nothing(_: c_int) {}
    let handler = do_nothing as extern "C" fn(c_int) as libc::sighandler_t;
    for signal in [SIGPIPE, SIGINT, SIGQUIT, SIGTERM, SIGHUP] {
        // SAFETY: a handler that does nothing can run at any moment.
        unsafe { libc::signal(signal, handler) };
    }
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(SIGXFSZ, libc::SIG_DFL) };
    SignalMask::empty().apply();
}

pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zero is a value for every field.
    let mut action: libc::sigaction = unsafe { mem::zeroed() };
    // SAFETY: with no new action, the call only fills in `action`.
    let result = unsafe { libc::sigaction(signal, ptr::null(), &mut action) };
    result == 0 && action.sa_sigaction == libc::SIG_IGN
}

/// A set of signals to block.
pub(super) struct SignalMask(pub(super) libc::sigset_t);

impl SignalMask {
    pub fn empty() -> SignalMask {
        // SAFETY: a set holds only integers, for which zero is a value.
        let mut set: libc::sigset_t = unsafe { mem::zeroed() };
        // SAFETY: the pointer is to a live set.
        unsafe { libc::sigemptyset(&mut set) };
        SignalMask(set)
    }

    /// Makes this the calling thread's mask, and returns the one that it replaces.
    pub fn apply(&self) -> SignalMask {
        let mut previous = SignalMask::empty();
        // SAFETY: both pointers are to live sets.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, &mut previous.0) };
        previous
    }
}
