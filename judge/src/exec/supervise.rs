//! Sees one run through, inside the launcher: passes its output on, ends it, and sweeps up.

use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::channel::{Channel, Tag};
use super::os::{Reaped, System};
use super::watchdog::Watchdog;
use super::{Exit, Observed, Profile, Stop, Streams};
use crate::model::Usage;

/// The capacity of a pipe.
const CHUNK: usize = 1 << 16;
/// Enough to hold a Java exception above its 1,024 frames.
const STDERR_TAIL: usize = 1 << 16;

/// Output is left in its pipe for this long. A short run then wakes the launcher only by ending.
const HEAD_START: Duration = Duration::from_millis(2);

pub struct Supervisor {
    pub system: System,
    pub channel: Channel,
    chunk: Vec<u8>,
    stderr: Vec<u8>,
}

/// What is known of the run so far.
struct Run<'a> {
    profile: &'a Profile,
    watchdog: Watchdog<'a>,
    /// Standard output, unless it goes to a partner, and standard error.
    pipes: [Option<PipeReader>; 2],
    output_size: u64,
    stop: Option<Stop>,
    exit: Option<Exit>,
    usage: Usage,
}

impl Run<'_> {
    fn count(&mut self, main: i32, reaped: Reaped) {
        self.usage.cpu += reaped.cpu;
        self.usage.memory = self.usage.memory.max(reaped.memory);
        if reaped.pid == main {
            self.exit = Some(reaped.exit);
            self.usage.wall = self.watchdog.started.elapsed();
        }
    }
}

impl Supervisor {
    pub fn new(system: System, channel: Channel) -> Supervisor {
        Supervisor {
            system,
            channel,
            chunk: vec![0; CHUNK],
            stderr: Vec::new(),
        }
    }

    pub fn supervise(
        &mut self,
        pid: i32,
        profile: &Profile,
        watchdog: Watchdog<'_>,
        pipes: [Option<PipeReader>; 2],
    ) -> io::Result<Observed> {
        let usage = Usage::default();
        let mut run = Run {
            profile,
            watchdog,
            pipes,
            output_size: 0,
            stop: None,
            exit: None,
            usage,
        };
        self.stderr.clear();
        let watched = self.watch(pid, &mut run);
        // Whatever happened, and also when the judge is gone, nothing may stay alive.
        let has_ended = run.exit.is_some();
        self.system
            .sweep(pid, has_ended, |reaped| run.count(pid, reaped));
        watched?;
        for stream in 0..2 {
            let left = run.pipes[stream]
                .as_ref()
                .map_or(Ok(0), rustix::io::ioctl_fionread)?;
            let mut left = left as usize;
            while left > 0 {
                left = left.saturating_sub(self.pump(&mut run, stream)?.max(1));
            }
        }
        if !self.stderr.is_empty() {
            self.channel.queue(Tag::StderrTail, &self.stderr);
        }
        let exit = run
            .exit
            .ok_or_else(|| io::Error::other("the program's end was not seen"))?;
        let usage = run.usage.max(run.watchdog.seen);
        let stop = run
            .stop
            .or_else(|| Watchdog::limit_behind(exit, usage, profile));
        Ok(Observed {
            exit,
            stop,
            usage,
            deep_stack: run.watchdog.deep_stack,
            stderr: Vec::new(),
        })
    }

    /// Returns when the main process has ended or has to be stopped.
    fn watch(&mut self, pid: i32, run: &mut Run<'_>) -> io::Result<()> {
        while run.exit.is_none() && run.stop.is_none() {
            let [child_ended, judge_spoke, call_waits, ready @ ..] = self.wait(run)?;
            if call_waits {
                self.system.serve_call(run.watchdog.writable_scratch());
            }
            if child_ended {
                self.system.acknowledge_children();
                while run.exit.is_none()
                    && let Some(reaped) = self.system.try_reap()
                {
                    run.count(pid, reaped);
                }
            }
            if run.exit.is_some() {
                break;
            }
            for stream in (0..2).filter(|&stream| ready[stream]) {
                self.pump(run, stream)?;
            }
            if judge_spoke || self.channel.has_buffered() {
                self.channel.receive()?;
                run.stop = run.stop.or(Some(Stop::Asked));
            }
            if run.stop.is_none() && run.watchdog.time_to_look().is_zero() {
                run.stop = run.watchdog.look(&self.system, pid, run.usage.cpu);
            }
        }
        Ok(())
    }

    /// Sleeps until an event or the watchdog's next look, and says which sources are ready.
    fn wait(&self, run: &Run<'_>) -> io::Result<[bool; 5]> {
        let children = self.system.child_events();
        let head_start = HEAD_START.checked_sub(run.watchdog.started.elapsed());
        let [stdout, stderr] = run.pipes.each_ref().map(|pipe| {
            pipe.as_ref()
                .map(AsFd::as_fd)
                .filter(|_| head_start.is_none())
        });
        let sources = [
            Some(children),
            Some(self.channel.socket.as_fd()),
            self.system.waiting_calls(),
            stdout,
            stderr,
        ];
        let mut watched = sources.map(|source| match source {
            Some(source) => PollFd::from_borrowed_fd(source, PollFlags::IN),
            None => PollFd::from_borrowed_fd(children, PollFlags::empty()),
        });
        let patience: Duration = head_start.unwrap_or(run.watchdog.time_to_look());
        match poll(&mut watched, Timespec::try_from(patience).ok().as_ref()) {
            Ok(_) => Ok(watched.map(|source| !source.revents().is_empty())),
            Err(Errno::INTR) => Ok([true, false, false, false, false]),
            Err(error) => Err(error.into()),
        }
    }

    /// Moves one chunk from a pipe that has something to read.
    fn pump(&mut self, run: &mut Run<'_>, stream: usize) -> io::Result<usize> {
        let Some(pipe) = &mut run.pipes[stream] else {
            return Ok(0);
        };
        let length = pipe.read(&mut self.chunk)?;
        let bytes = &self.chunk[..length];
        let is_live = run.profile.streams == Streams::Live;
        if length == CHUNK {
            // The pipe was full: the program has been waiting for us.
            run.watchdog.excuse_this_interval();
        }
        if stream == 0 {
            run.output_size += length as u64;
            if run.output_size > run.profile.limits.output.0 {
                run.stop = run.stop.or(Some(Stop::Output));
            }
            self.channel.queue(Tag::Stdout, bytes);
        } else {
            self.stderr
                .drain(..(self.stderr.len() + length).saturating_sub(STDERR_TAIL));
            self.stderr.extend_from_slice(bytes);
            if is_live {
                self.channel.queue(Tag::Stderr, bytes);
            }
        }
        if is_live || self.channel.queued() >= CHUNK / 2 {
            let before = Instant::now();
            self.channel.flush(&[])?;
            run.watchdog.excuse(before.elapsed());
        }
        Ok(length)
    }
}
