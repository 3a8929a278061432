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

use super::ending::exception_name;
use super::official::{Decision, FAIL};
use super::{Files, Official, Ruling, failure};
use crate::exec::{Exit, Observed, Partner, Profile, Running, Stop, Worker, thread_id};
use crate::model::Verdict;
use crate::text::{Data, lossy};

/// An interactor that has just answered a crashed solution may be on its way to rejecting it.
const GRACE: Duration = Duration::from_millis(300);
/// How long an interactor may go on once it can see that its solution has failed. It may yet report
/// a fault of the jury.
const TIME_TO_FINISH: Duration = Duration::from_secs(2);
/// So much of the solution's last output is kept, to know it again when the interactor quotes it.
const QUOTABLE: usize = 1 << 19;
/// What Python and Java throw at a program that reads past the end of its input.
const END_OF_INPUT: [&str; 2] = ["EOFError", "java.util.NoSuchElementException"];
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
    /// Once the solution has failed: when to end the interactor's input, and then when to stop it.
    deadline: Option<Instant>,
    interactor_was_first: bool,
    transcript: Transcript,
    /// The end of what the solution said while the interactor ran.
    heard: Vec<u8>,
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
    let [other, own] = [&for_jury, &for_solution].map(|launcher| Partner {
        launcher: launcher.pid(),
        relay: thread_id(),
    });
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
        heard: Vec::new(),
    };
    let mut buffer = vec![0; 1 << 16];
    let (mut observed, judged) = loop {
        relay.step(&mut buffer, profile, interactor)?;
        if let [Some(solution), Some(interactor)] = &relay.ended {
            break (solution.clone(), interactor.clone());
        }
    };
    relay.drain(&mut buffer)?;
    if relay.lanes[SOLUTION].carried > profile.limits.output.0 {
        observed.stop = Some(Stop::Output);
    }

    let heard = Data::Bytes(std::mem::take(&mut relay.heard));
    let decision = interactor.decision(&judged, &heard);
    let decided = interactor.ruling("interactor", decision, &judged, &files.feedback);
    let objected_first = relay.interactor_was_first
        && decision != Decision::Accepted
        && judged.stop != Some(Stop::Asked);
    let is_jury_fault = judged.exit == Exit::Code(FAIL) && judged.stop.is_none();
    let mut ruling = if objected_first || is_jury_fault {
        decided
    } else if let Some(mut failure) = failure(&observed, &profile.limits, source) {
        if observed.stop == Some(Stop::Wall) && !relay.interactor_was_first {
            failure.message += "; so was the interactor. Does it flush its output after each line?";
        }
        failure
    } else if decision == Decision::Crashed
        && (relay.has_unread_reply()? || read_past_the_end(&judged))
    {
        let message = "it ended before the interaction was over";
        Ruling {
            evidence: decided.evidence,
            ..Ruling::new(Verdict::Wa, message)
        }
    } else {
        decided
    };
    ruling.evidence = relay.transcript.show() + &ruling.evidence;
    Ok((observed, ruling))
}

/// Whether a crashed interactor died of the end of its input. Stack frames are indented, so the
/// last line that is not names the exception.
fn read_past_the_end(interactor: &Observed) -> bool {
    let stderr = String::from_utf8_lossy(&interactor.stderr);
    let exception = stderr
        .lines()
        .rfind(|line| line.starts_with(char::is_alphabetic));
    exception.is_some_and(|line| END_OF_INPUT.contains(&exception_name(line)))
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
        interactor: &Official,
    ) -> io::Result<()> {
        let end_of = |side: usize| {
            self.ended[side]
                .is_none()
                .then(|| (self.running[side].as_fd(), PollFlags::IN))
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

        for side in [SOLUTION, INTERACTOR]
            .into_iter()
            .filter(|&side| spoke[side])
        {
            let said = self.lanes[side].carry(buffer)?;
            self.transcript.add(side, said);
            if side == SOLUTION && self.ended[INTERACTOR].is_none() {
                self.remember(said);
            }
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
            if interactor.decision(&observed, &Data::Bytes(self.heard.clone()))
                != Decision::Accepted
            {
                self.running[SOLUTION].stop()?;
            }
            self.ended[INTERACTOR] = Some(observed);
        }
        if solution_ended {
            self.end_solution()?;
        }
        if self
            .deadline
            .take_if(|deadline| Instant::now() >= *deadline)
            .is_some()
        {
            if self.held_open.is_some() {
                self.let_interactor_finish();
            } else {
                self.running[INTERACTOR].stop()?;
            }
        }
        Ok(())
    }

    fn remember(&mut self, said: &[u8]) {
        if self.heard.len() > 2 * QUOTABLE {
            self.heard.drain(..QUOTABLE);
        }
        self.heard.extend_from_slice(said);
    }

    fn let_interactor_finish(&mut self) {
        self.held_open = None;
        self.deadline = Some(Instant::now() + TIME_TO_FINISH);
    }

    fn has_unread_reply(&self) -> io::Result<bool> {
        let replies = &self.lanes[INTERACTOR];
        Ok(replies.dropped > 0 || ioctl_fionread(&replies.listeners_end)? > 0)
    }

    fn end_solution(&mut self) -> io::Result<()> {
        let observed = self.running[SOLUTION].finish()?;
        self.lanes[INTERACTOR].hang_up();
        let has_more_to_say = self.lanes[SOLUTION]
            .from
            .as_ref()
            .map_or(Ok(0), ioctl_fionread)?
            > 0;
        let was_answered = self.lanes[SOLUTION].carried > 0
            && !has_more_to_say
            && self.transcript.last_speaker() == Some(INTERACTOR);
        if self.interactor_was_first || (observed.stop.is_none() && observed.exit == Exit::Code(0))
        {
            self.held_open = None;
        } else if observed.stop.is_none() && was_answered {
            self.deadline = Some(Instant::now() + GRACE);
        } else {
            self.let_interactor_finish();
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
        let title = if self.is_cut {
            "the end of the interaction"
        } else {
            "the interaction"
        };
        format!(
            "{title}:\n{}",
            if lines.is_empty() {
                "(nothing was said)\n"
            } else {
                &lines
            }
        )
    }
}
