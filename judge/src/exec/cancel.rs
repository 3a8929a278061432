//! Ends all runs at once, from any thread.

use std::io::{self, Read};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

#[derive(Clone, Default)]
pub struct Cancel(Arc<State>);

#[derive(Default)]
struct State {
    requested: AtomicBool,
    launchers: Mutex<Vec<Weak<UnixStream>>>,
}

impl Cancel {
    /// A token that Ctrl-C, Ctrl-\, `SIGTERM` and a closed terminal set off.
    pub fn on_signals() -> io::Result<Cancel> {
        let cancel = Cancel::default();
        // Under `nohup`, a run is meant to outlast its terminal.
        let hang_up = (!super::os::is_ignored(SIGHUP)).then_some(SIGHUP);
        let mut signals = Signals::new([SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hang_up))?;
        let token = cancel.clone();
        std::thread::Builder::new()
            .spawn(move || signals.forever().for_each(|_| token.request()))?;
        Ok(cancel)
    }

    /// A launcher whose socket closes kills what it runs, just as when the judge itself is killed.
    pub fn request(&self) {
        let launchers = self
            .0
            .launchers
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        self.0.requested.store(true, Ordering::SeqCst);
        for socket in launchers.iter().filter_map(Weak::upgrade) {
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
        struct Guarded<'a, R>(&'a Cancel, R);
        impl<R: Read> Read for Guarded<'_, R> {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                self.0.check()?;
                self.1.read(buffer)
            }
        }
        Guarded(self, source)
    }

    pub(super) fn register(&self, socket: &Arc<UnixStream>) -> io::Result<()> {
        let mut launchers = self
            .0
            .launchers
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        launchers.retain(|launcher| launcher.strong_count() > 0);
        launchers.push(Arc::downgrade(socket));
        self.check()
    }
}
