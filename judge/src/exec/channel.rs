//! Messages between a worker and its launcher: a tag, a length and bytes, with open files attached.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize};

use super::Partner;

const HEADER: usize = 5;
const FILE_SPACE: usize = rustix::cmsg_space!(ScmRights(2));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tag {
    /// To the launcher: a `Profile` to remember.
    Define,
    /// To the launcher: drop all profiles.
    Forget,
    /// To the launcher: standard input for the next run.
    Input,
    /// To the launcher: a `Request`.
    Run,
    /// To the launcher: end the current run, if there is one.
    Stop,
    Stdout,
    Stderr,
    /// From the launcher: the end of standard error, just before `Done`.
    StderrTail,
    /// From the launcher: a `Result<Observed, String>`.
    Done,
}

impl Tag {
    const ALL: [Tag; 9] = {
        use Tag::*;
        [
            Define, Forget, Input, Run, Stop, Stdout, Stderr, StderrTail, Done,
        ]
    };
}

/// One run. Its attached files are standard input, unless `Input` came first, and standard output.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub profile: u64,
    pub arguments: Vec<OsString>,
    pub partner: Option<Partner>,
}

pub struct Channel {
    pub socket: Arc<UnixStream>,
    pub files: VecDeque<OwnedFd>,
    /// The other side is gone.
    pub is_broken: bool,
    outgoing: Vec<u8>,
    incoming: Vec<u8>,
    /// The part of `incoming` that has arrived and not been taken.
    start: usize,
    end: usize,
    /// The length of the message last taken, which ends at `start`.
    length: usize,
}

impl Channel {
    pub fn new(socket: UnixStream) -> Channel {
        Channel {
            socket: Arc::new(socket),
            files: VecDeque::new(),
            is_broken: false,
            outgoing: Vec::new(),
            incoming: vec![0; 4096],
            start: 0,
            end: 0,
            length: 0,
        }
    }

    /// Messages are queued, so that a whole request or reply costs one call and one wake-up.
    pub fn queue(&mut self, tag: Tag, bytes: &[u8]) {
        self.outgoing.push(tag as u8);
        self.outgoing
            .extend_from_slice(&(bytes.len() as u32).to_le_bytes());
        self.outgoing.extend_from_slice(bytes);
    }

    pub fn queue_value(&mut self, tag: Tag, value: &impl Serialize) -> io::Result<()> {
        self.queue(tag, &serde_json::to_vec(value)?);
        Ok(())
    }

    pub fn queued(&self) -> usize {
        self.outgoing.len()
    }

    pub fn flush(&mut self, files: &[BorrowedFd<'_>]) -> io::Result<()> {
        self.send(files).map_err(|error| self.broken_by(error))
    }

    fn broken_by(&mut self, error: io::Error) -> io::Error {
        use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
        self.is_broken = true;
        match error.kind() {
            BrokenPipe | ConnectionReset | UnexpectedEof => {
                io::Error::other("the judge's launcher process was killed during this run")
            }
            _ => error,
        }
    }

    fn send(&mut self, files: &[BorrowedFd<'_>]) -> io::Result<()> {
        let mut sent = 0;
        if !files.is_empty() {
            let mut space = [MaybeUninit::uninit(); FILE_SPACE];
            let mut control = SendAncillaryBuffer::new(&mut space);
            control.push(SendAncillaryMessage::ScmRights(files));
            let bytes = [IoSlice::new(&self.outgoing)];
            sent =
                retry_on_intr(|| sendmsg(&self.socket, &bytes, &mut control, SendFlags::empty()))?;
        }
        let written = (&*self.socket).write_all(&self.outgoing[sent..]);
        self.outgoing.clear();
        written
    }

    /// Whether part of a message has been read from the socket already, where `poll` misses it.
    pub fn has_buffered(&self) -> bool {
        self.start < self.end
    }

    /// Waits for a message, whose bytes `payload` then gives. Fails if the other side is gone.
    pub fn receive(&mut self) -> io::Result<Tag> {
        self.wait_for(HEADER)
            .map_err(|error| self.broken_by(error))?;
        let header = &self.incoming[self.start..];
        let tag = Tag::ALL
            .get(usize::from(header[0]))
            .ok_or(io::ErrorKind::InvalidData)?;
        let length = u32::from_le_bytes([header[1], header[2], header[3], header[4]]) as usize;
        self.wait_for(HEADER + length)
            .map_err(|error| self.broken_by(error))?;
        self.start += HEADER + length;
        self.length = length;
        Ok(*tag)
    }

    pub fn payload(&self) -> &[u8] {
        &self.incoming[self.start - self.length..self.start]
    }

    fn wait_for(&mut self, wanted: usize) -> io::Result<()> {
        while self.end - self.start < wanted {
            self.incoming.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            if self.incoming.len() < wanted {
                self.incoming.resize(wanted, 0);
            }
            // A thread asleep in `recvmsg` is also woken, in vain, when its own message is read.
            retry_on_intr(|| poll(&mut [PollFd::new(&self.socket, PollFlags::IN)], None))?;
            let mut space = [MaybeUninit::uninit(); FILE_SPACE];
            let mut control = RecvAncillaryBuffer::new(&mut space);
            let mut room = [IoSliceMut::new(&mut self.incoming[self.end..])];
            match recvmsg(&self.socket, &mut room, &mut control, RecvFlags::empty())?.bytes {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                length => self.end += length,
            }
            for message in control.drain() {
                let RecvAncillaryMessage::ScmRights(files) = message else {
                    continue;
                };
                for file in files {
                    fcntl_setfd(&file, FdFlags::CLOEXEC)?;
                    self.files.push_back(file);
                }
            }
        }
        Ok(())
    }
}
