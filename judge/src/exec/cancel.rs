//! Ends all runs at once, from any thread.

use std::io::{self, Read};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use super::os;

#[derive(Clone, Default)]
pub struct Cancel(Arc<Shared>);

#[derive(Default)]
struct Shared {
    requested: AtomicBool,
    launcher_sockets: Mutex<Vec<Weak<UnixStream>>>,
}

impl Cancel {
    /// A token that Ctrl-C, Ctrl-\, `SIGTERM` and a closed terminal set off.
    pub fn on_signals() -> io::Result<Cancel> {
        let mut signals = Signals::new([SIGINT, SIGQUIT, SIGTERM])?;
        // Under `nohup`, a run is meant to outlast its terminal.
        if !os::is_ignored(SIGHUP) {
            signals.add_signal(SIGHUP)?;
        }
        let cancel = Cancel::default();
        let token = cancel.clone();
        std::thread::Builder::new().spawn(move || {
            for _ in signals.forever() {
                token.request();
            }
        })?;
        Ok(cancel)
    }

    /// A launcher whose socket closes kills what it runs, just as when the judge itself is killed.
    pub fn request(&self) {
        let sockets = self.launcher_sockets();
        self.0.requested.store(true, Ordering::SeqCst);
        for socket in sockets.iter().filter_map(Weak::upgrade) {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }

    pub fn is_requested(&self) -> bool {
        self.0.requested.load(Ordering::SeqCst)
    }

    pub fn check(&self) -> io::Result<()> {
        if self.is_requested() {
            Err(io::Error::other("interrupted"))
        } else {
            Ok(())
        }
    }

    /// Makes a long read end when cancelled.
    pub fn guard<R: Read>(&self, source: R) -> impl Read {
        CancellableReader {
            cancel: self,
            source,
        }
    }

    /// Has `request` close a launcher's socket. Fails if it is too late for that.
    pub(super) fn register(&self, socket: &Arc<UnixStream>) -> io::Result<()> {
        let mut sockets = self.launcher_sockets();
        sockets.retain(|socket| socket.strong_count() > 0);
        sockets.push(Arc::downgrade(socket));
        self.check()
    }

    fn launcher_sockets(&self) -> MutexGuard<'_, Vec<Weak<UnixStream>>> {
        let sockets = self.0.launcher_sockets.lock();
        sockets.unwrap_or_else(PoisonError::into_inner)
    }
}

struct CancellableReader<'a, R> {
    cancel: &'a Cancel,
    source: R,
}

impl<R: Read> Read for CancellableReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cancel.check()?;
        self.source.read(buffer)
    }
}
