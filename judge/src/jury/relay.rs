//! Carries what one side of an interaction says to the other.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::event::{PollFd, PollFlags};
use rustix::io::{ioctl_fionbio, ioctl_fionread};

/// A speaker that goes on talking to nobody gets its closed pipe after this many bytes.
const MAX_DROPPED: u64 = 1 << 26;

pub struct Relay {
    from_speaker: Option<PipeReader>,
    to_listener: Option<PipeWriter>,
    /// The listener's own end, kept so that writing cannot fail and unread bytes can be counted.
    listeners_end: PipeReader,
    undelivered: Vec<u8>,
    /// How many bytes the speaker has said.
    pub carried: u64,
    /// How many of them came after the listener had ended.
    dropped: u64,
}

impl Relay {
    /// Also returns the speaker's end.
    pub fn new() -> io::Result<(Relay, PipeWriter)> {
        let (from_speaker, speakers_end) = io::pipe()?;
        let (listeners_end, to_listener) = io::pipe()?;
        ioctl_fionbio(&to_listener, true)?;
        let relay = Relay {
            from_speaker: Some(from_speaker),
            to_listener: Some(to_listener),
            listeners_end,
            undelivered: Vec::new(),
            carried: 0,
            dropped: 0,
        };
        Ok((relay, speakers_end))
    }

    pub fn listeners_end(&self) -> BorrowedFd<'_> {
        self.listeners_end.as_fd()
    }

    /// What `carry` must wait for. A speaker waits while its last words are undelivered, as it would
    /// on a plain pipe.
    pub fn awaited(&self) -> Option<PollFd<'_>> {
        if self.undelivered.is_empty() {
            Some(PollFd::new(self.from_speaker.as_ref()?, PollFlags::IN))
        } else {
            Some(PollFd::new(self.to_listener.as_ref()?, PollFlags::OUT))
        }
    }

    /// Returns what was newly heard.
    pub fn carry<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let length = if self.undelivered.is_empty() {
            self.listen(buffer)?
        } else {
            0
        };
        self.deliver()?;
        Ok(&buffer[..length])
    }

    fn listen(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(pipe) = &mut self.from_speaker else {
            return Ok(0);
        };
        let length = pipe.read(buffer)?;
        self.carried += length as u64;
        self.undelivered.extend_from_slice(&buffer[..length]);
        if length == 0 {
            self.from_speaker = None;
            self.to_listener = None;
        }
        Ok(length)
    }

    fn deliver(&mut self) -> io::Result<()> {
        let Some(pipe) = &mut self.to_listener else {
            self.end_delivery();
            return Ok(());
        };
        match pipe.write(&self.undelivered) {
            Ok(written) => drop(self.undelivered.drain(..written)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// For when the listener has ended.
    pub fn end_delivery(&mut self) {
        self.to_listener = None;
        self.dropped += self.undelivered.len() as u64;
        self.undelivered.clear();
        if self.dropped > MAX_DROPPED {
            self.from_speaker = None;
        }
    }

    pub fn has_speaker_closed(&self) -> bool {
        self.from_speaker.is_none()
    }

    /// Whether the speaker has said something that is yet to be carried.
    pub fn has_unheard(&self) -> io::Result<bool> {
        match &self.from_speaker {
            Some(pipe) => Ok(ioctl_fionread(pipe)? > 0),
            None => Ok(false),
        }
    }

    /// Whether the listener has left something unread.
    pub fn has_unread(&self) -> io::Result<bool> {
        Ok(self.dropped > 0 || ioctl_fionread(&self.listeners_end)? > 0)
    }
}
