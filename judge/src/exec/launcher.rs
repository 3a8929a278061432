//! The judge's end of a launcher.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::channel::{Channel, Request, Tag};
use super::scratch::Scratch;
use super::{Cancel, LAUNCHER_FLAG, Observed, Partner, Profile, Restriction, os};
use crate::text::{Data, Location, lossy};

/// Each profile costs the launcher memory and an open file.
const MAX_PROFILES: usize = 64;
/// A larger input would show in the launcher's memory, and so in every later figure.
const MAX_INLINE_INPUT: usize = 1 << 16;

pub enum Stdin<'a> {
    Data(&'a Data),
    Pipe(OwnedFd),
}

pub struct Launcher {
    channel: Channel,
    process: Child,
    scratch: Scratch,
    profiles: Vec<u64>,
}

impl Launcher {
    /// Its programs run in a new folder under `temp`.
    pub fn start(temp: &Path, restriction: Restriction, cancel: &Cancel) -> io::Result<Launcher> {
        let scratch = Scratch::new(temp)?;
        let (socket, far_end) = UnixStream::pair()?;
        let channel = Channel::new(socket);
        cancel.register(&channel.socket)?;
        let process = Command::new(os::own_executable()?)
            .arg0("judge")
            .args([LAUNCHER_FLAG, restriction.as_argument()])
            .arg(scratch.path())
            .env_clear()
            .envs(os::launcher_environment())
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .spawn()?;
        Ok(Launcher {
            channel,
            process,
            scratch,
            profiles: Vec::new(),
        })
    }

    pub fn pid(&self) -> i32 {
        self.process.id() as i32
    }

    /// Whether its process has been ended from outside.
    pub fn is_dead(&self) -> bool {
        self.channel.is_broken
    }

    /// Copies files and folders to where the next run starts.
    pub fn provide(&self, files: &[PathBuf]) -> io::Result<()> {
        files.iter().try_for_each(|file| self.scratch.copy_in(file))
    }

    /// Starts a run whose standard output is read from the result.
    pub fn run(
        &mut self,
        profile: &Profile,
        arguments: Vec<OsString>,
        stdin: Stdin<'_>,
    ) -> io::Result<Running<'_>> {
        let request = Request {
            profile: profile.id,
            arguments,
            partner: None,
        };
        let file: Option<OwnedFd> = match stdin {
            Stdin::Pipe(pipe) => Some(pipe),
            Stdin::Data(data) => match data.location() {
                Location::Memory(bytes) if bytes.len() <= MAX_INLINE_INPUT => {
                    self.channel.queue(Tag::Input, bytes);
                    None
                }
                Location::Memory(bytes) => Some(os::memory_file(bytes, self.scratch.path())?),
                Location::File(path) => Some(File::open(path)?.into()),
            },
        };
        self.send(profile, &request, file.as_ref().map(AsFd::as_fd).as_slice())
    }

    /// Starts one side of an interaction, with `pipes` as its standard input and output.
    pub fn run_between(
        &mut self,
        profile: &Profile,
        arguments: Vec<OsString>,
        pipes: [BorrowedFd<'_>; 2],
        partner: Partner,
    ) -> io::Result<Running<'_>> {
        let request = Request {
            profile: profile.id,
            arguments,
            partner: Some(partner),
        };
        self.send(profile, &request, &pipes)
    }

    fn send(
        &mut self,
        profile: &Profile,
        request: &Request,
        files: &[BorrowedFd<'_>],
    ) -> io::Result<Running<'_>> {
        if !self.profiles.contains(&profile.id) {
            if self.profiles.len() == MAX_PROFILES {
                self.profiles.clear();
                self.channel.queue(Tag::Forget, &[]);
            }
            self.profiles.push(profile.id);
            self.channel.queue_value(Tag::Define, profile)?;
        }
        self.channel.queue_value(Tag::Run, request)?;
        self.channel.flush(files)?;
        Ok(Running {
            launcher: self,
            unread: 0,
            stderr: Vec::new(),
            result: None,
            is_over: false,
        })
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.channel.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// A run in progress. Reading it gives the program's standard output.
pub struct Running<'a> {
    launcher: &'a mut Launcher,
    /// How much of the last message is output that has not been read.
    unread: usize,
    stderr: Vec<u8>,
    result: Option<Result<Observed, String>>,
    is_over: bool,
}

impl Running<'_> {
    fn receive(&mut self) -> io::Result<()> {
        let channel = &mut self.launcher.channel;
        self.unread = 0;
        match channel.receive()? {
            Tag::Stdout => self.unread = channel.payload().len(),
            Tag::Stderr => drop(io::stderr().write_all(lossy(channel.payload()).as_bytes())),
            Tag::StderrTail => self.stderr = channel.payload().to_vec(),
            _ => {
                self.is_over = true;
                self.result = Some(serde_json::from_slice(channel.payload())?);
            }
        }
        Ok(())
    }

    /// Becomes readable when a run between pipes has ended.
    pub fn as_fd(&self) -> BorrowedFd<'_> {
        self.launcher.channel.socket.as_fd()
    }

    pub fn stop(&mut self) -> io::Result<()> {
        self.launcher.channel.queue(Tag::Stop, &[]);
        self.launcher.channel.flush(&[])
    }

    /// Waits for the end of the run, dropping output that has not been read.
    pub fn finish(&mut self) -> io::Result<Observed> {
        while !self.is_over {
            self.receive()?;
        }
        let result = self.result.take().ok_or(io::ErrorKind::NotFound)?;
        self.launcher.scratch.empty()?;
        let observed = result.map_err(io::Error::other)?;
        Ok(Observed {
            stderr: std::mem::take(&mut self.stderr),
            ..observed
        })
    }
}

impl Read for Running<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread == 0 {
            if self.is_over {
                return Ok(0);
            }
            self.receive()?;
        }
        let payload = self.launcher.channel.payload();
        let length = (&payload[payload.len() - self.unread..]).read(buffer)?;
        self.unread -= length;
        Ok(length)
    }
}

impl Drop for Running<'_> {
    /// A run given up half way must not leave its messages or files for the next.
    fn drop(&mut self) {
        if !self.is_over || self.result.is_some() {
            let _ = self.stop().and_then(|()| self.finish());
        }
    }
}
