//! Runs a solution against an interactor, and blames whichever was at fault first.
//!
//! The judge carries every message. So it has a transcript, neither side can die of a closed pipe,
//! and the interactor learns that the solution is gone only after the judge does.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, ioctl_fionread, retry_on_intr};

use super::ending::crash_line;
use super::{Files, Official, Ruling, failure};
use crate::exec::{Exit, Observed, Partner, Profile, Running, Stop, Worker, thread_id};
use crate::model::Verdict;
use crate::text::lossy;

/// An interactor that has just answered a crashed solution may be on its way to rejecting it.
const GRACE: Duration = Duration::from_millis(300);
/// What Python and Java throw at a program that reads past the end of its input.
const END_OF_INPUT: [&str; 2] = ["EOFError", "NoSuchElementException"];
const SOLUTION: usize = 0;
const INTERACTOR: usize = 1;

/// Carries what one side says to the other.
struct Lane {
    from: Option<PipeReader>,
    to: Option<PipeWriter>,
    /// The listener's own end, kept so that writing cannot fail and unread bytes can be counted.
    listeners_end: PipeReader,
    pending: Vec<u8>,
    carried: u64,
    /// Said after the listener had ended.
    dropped: u64,
}

#[derive(Default)]
struct Transcript {
    lines: VecDeque<(usize, Vec<u8>)>,
    is_cut: bool,
}

struct Relay<'a> {
    lanes: [Lane; 2],
    running: [Running<'a>; 2],
    ended: [Option<Observed>; 2],
    /// The solution's own end of its output. While it is open, the interactor sees no end of input.
    held_open: Option<PipeWriter>,
    /// When to give up on an interactor whose solution has failed.
    deadline: Option<Instant>,
    interactor_was_first: bool,
    transcript: Transcript,
}

/// A testlib interactor writes its notes for the checker to `notes`.
pub fn interact(
    worker: &mut Worker,
    solution: (&Profile, Vec<OsString>, &Path),
    interactor: &Official,
    files: &Files<'_>,
    notes: &Path,
) -> io::Result<(Observed, Ruling)> {
    let (profile, arguments, source) = solution;
    let [for_solution, for_jury] = worker.both()?;
    let [(said, says), (replied, replies)] = [Lane::new()?, Lane::new()?];
    let [other, own] = [&for_jury, &for_solution]
        .map(|launcher| Partner { launcher: launcher.pid(), relay: thread_id() });
    let running = [
        for_solution.run_between(
            profile,
            arguments,
            [replied.listeners_end.as_fd(), says.as_fd()],
            other,
        )?,
        for_jury.run_between(
            &interactor.profile,
            interactor.arguments(files, notes),
            [said.listeners_end.as_fd(), replies.as_fd()],
            own,
        )?,
    ];
    drop(replies);
    let transcript = Transcript::default();
    let mut relay = Relay {
        lanes: [said, replied],
        running,
        ended: [None, None],
        held_open: Some(says),
        deadline: None,
        interactor_was_first: false,
        transcript,
    };
    let decide = |observed: &Observed| interactor.ruling("interactor", observed, &files.feedback);
    let mut buffer = vec![0; 1 << 16];
    let (mut observed, judged) = loop {
        relay.step(&mut buffer, profile, &|observed| decide(observed).is_accepted())?;
        if let [Some(solution), Some(interactor)] = &relay.ended {
            break (solution.clone(), interactor.clone());
        }
    };
    relay.drain(&mut buffer)?;

    if relay.lanes[SOLUTION].carried > profile.limits.output.0 {
        observed.stop = Some(Stop::Output);
    }
    let replies = &relay.lanes[INTERACTOR];
    let left_unread = replies.dropped > 0 || ioctl_fionread(&replies.listeners_end)? > 0;
    let wanted_more = crash_line(&judged.stderr)
        .is_some_and(|line| END_OF_INPUT.iter().any(|sign| line.contains(sign)));
    let mut ruling = match (failure(&observed, &profile.limits, source), decide(&judged)) {
        (_, decision)
            if relay.interactor_was_first
                && !decision.is_accepted()
                && judged.stop != Some(Stop::Asked) =>
        {
            decision
        }
        (Some(failure), _) => failure,
        (None, decision) if decision.verdict == Verdict::Je && (left_unread || wanted_more) => {
            Ruling {
                evidence: decision.evidence,
                ..Ruling::new(Verdict::Wa, "it ended before the interaction was over")
            }
        }
        (None, decision) => decision,
    };
    if observed.stop == Some(Stop::Wall)
        && relay.ended[INTERACTOR].as_ref().is_some_and(|end| end.stop == Some(Stop::Asked))
    {
        ruling.message += "; so was the interactor. Does it flush its output after each line?";
    }
    ruling.evidence = relay.transcript.show() + &ruling.evidence;
    Ok((observed, ruling))
}

impl Lane {
    /// Also returns the speaker's end.
    fn new() -> io::Result<(Lane, PipeWriter)> {
        let ((from, speakers_end), (listeners_end, to)) = (io::pipe()?, io::pipe()?);
        ioctl_fionbio(&to, true)?;
        Ok((
            Lane {
                from: Some(from),
                to: Some(to),
                listeners_end,
                pending: Vec::new(),
                carried: 0,
                dropped: 0,
            },
            speakers_end,
        ))
    }

    /// A speaker waits while its last words are undelivered, as it would on a plain pipe.
    fn awaited(&self) -> Option<(BorrowedFd<'_>, PollFlags)> {
        match self.pending.is_empty() {
            true => self.from.as_ref().map(|pipe| (pipe.as_fd(), PollFlags::IN)),
            false => self.to.as_ref().map(|pipe| (pipe.as_fd(), PollFlags::OUT)),
        }
    }

    /// Returns what was newly heard.
    fn carry<'b>(&mut self, buffer: &'b mut [u8]) -> io::Result<&'b [u8]> {
        let mut length = 0;
        if let (true, Some(from)) = (self.pending.is_empty(), &mut self.from) {
            length = from.read(buffer)?;
            self.carried += length as u64;
            self.pending.extend_from_slice(&buffer[..length]);
            if length == 0 {
                (self.from, self.to) = (None, None);
            }
        }
        match self.to.as_mut().map(|to| to.write(&self.pending)) {
            Some(Ok(written)) => drop(self.pending.drain(..written)),
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
            Some(Err(error)) => return Err(error),
            None => self.hang_up(),
        }
        Ok(&buffer[..length])
    }

    fn hang_up(&mut self) {
        /// An interactor that goes on talking to nobody gets its closed pipe after all.
        const MAX_DROPPED: u64 = 1 << 26;
        self.to = None;
        self.dropped += self.pending.drain(..).count() as u64;
        self.from.take_if(|_| self.dropped > MAX_DROPPED);
    }
}

impl Relay<'_> {
    fn step(
        &mut self,
        buffer: &mut [u8],
        profile: &Profile,
        accepts: &dyn Fn(&Observed) -> bool,
    ) -> io::Result<()> {
        let end_of = |side: usize| {
            self.ended[side].is_none().then(|| (self.running[side].as_fd(), PollFlags::IN))
        };
        let sources = [
            self.lanes[SOLUTION].awaited(),
            self.lanes[INTERACTOR].awaited(),
            end_of(INTERACTOR),
            end_of(SOLUTION),
        ];
        let mut watched: Vec<PollFd<'_>> = sources
            .iter()
            .flatten()
            .map(|&(file, event)| PollFd::from_borrowed_fd(file, event))
            .collect();
        let patience = self.deadline.and_then(|deadline| {
            Timespec::try_from(deadline.saturating_duration_since(Instant::now())).ok()
        });
        retry_on_intr(|| poll(&mut watched, patience.as_ref()))?;
        let mut events = watched.iter().map(|source| !source.revents().is_empty());
        let [spoke @ .., interactor_ended, solution_ended] =
            sources.map(|source| source.is_some() && events.next() == Some(true));

        for side in [SOLUTION, INTERACTOR].into_iter().filter(|&side| spoke[side]) {
            self.transcript.add(side, self.lanes[side].carry(buffer)?);
        }
        if spoke[SOLUTION] && self.lanes[SOLUTION].carried > profile.limits.output.0 {
            self.running[SOLUTION].stop()?;
        }
        let is_unaware =
            self.held_open.is_some() && (self.ended[SOLUTION].is_none() || self.deadline.is_some());
        self.interactor_was_first |=
            is_unaware && (interactor_ended || self.lanes[INTERACTOR].from.is_none());
        if interactor_ended {
            let observed = self.running[INTERACTOR].finish()?;
            self.lanes[SOLUTION].hang_up();
            if !accepts(&observed) {
                self.running[SOLUTION].stop()?;
            }
            self.ended[INTERACTOR] = Some(observed);
        }
        if solution_ended {
            self.end_solution()?;
        }
        if self.deadline.take_if(|deadline| Instant::now() >= *deadline).is_some() {
            self.running[INTERACTOR].stop()?;
        }
        Ok(())
    }

    fn end_solution(&mut self) -> io::Result<()> {
        let observed = self.running[SOLUTION].finish()?;
        self.lanes[INTERACTOR].hang_up();
        let has_more_to_say = self.lanes[SOLUTION].from.as_ref().map_or(Ok(0), ioctl_fionread)? > 0;
        let was_answered = self.lanes[SOLUTION].carried > 0
            && !has_more_to_say
            && self.transcript.last_speaker() == Some(INTERACTOR);
        if self.interactor_was_first || (observed.stop.is_none() && observed.exit == Exit::Code(0))
        {
            self.held_open = None;
        } else if observed.stop.is_none() && was_answered {
            self.deadline = Some(Instant::now() + GRACE);
        } else {
            self.running[INTERACTOR].stop()?;
        }
        self.ended[SOLUTION] = Some(observed);
        Ok(())
    }

    /// Adds the last words of both sides to the transcript.
    fn drain(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        for (side, lane) in self.lanes.iter_mut().enumerate() {
            if lane.from.as_ref().map_or(Ok(0), ioctl_fionread)? > 0 {
                self.transcript.add(side, lane.carry(buffer)?);
            }
        }
        Ok(())
    }
}

impl Transcript {
    const LINES: usize = 12;
    const WIDTH: usize = 100;

    fn add(&mut self, side: usize, said: &[u8]) {
        for piece in said.split_inclusive(|&byte| byte == b'\n') {
            if !self
                .lines
                .back()
                .is_some_and(|(speaker, line)| *speaker == side && !line.ends_with(b"\n"))
            {
                self.is_cut |= self.lines.len() == Self::LINES && self.lines.pop_front().is_some();
                self.lines.push_back((side, Vec::new()));
            }
            if let Some((_, line)) = self.lines.back_mut() {
                line.extend(piece.iter().take(Self::WIDTH.saturating_sub(line.len())));
                line.extend((piece.ends_with(b"\n") && !line.ends_with(b"\n")).then_some(b'\n'));
            }
        }
    }

    fn last_speaker(&self) -> Option<usize> {
        self.lines.back().map(|&(side, _)| side)
    }

    fn show(&self) -> String {
        let line = |(side, line): &(usize, Vec<u8>)| {
            let ellipsis = if line.len() > Self::WIDTH { "…" } else { "" };
            format!(
                "{} {}{ellipsis}\n",
                ["solution:  ", "interactor:"][*side],
                lossy(line.trim_ascii_end())
            )
        };
        let lines: String = self.lines.iter().map(line).collect();
        let title = if self.is_cut { "the end of the interaction" } else { "the interaction" };
        format!("{title}:\n{}", if lines.is_empty() { "(nothing was said)\n" } else { &lines })
    }
}
