//! Runs a solution against an interactor, and blames whichever was at fault first.
//!
//! The judge carries every message. So it has a transcript, neither side can die of a closed pipe,
//! and the interactor learns that the solution is gone only after the judge does.

use std::ffi::OsString;
use std::io::{self, PipeWriter};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

use super::crash::exception_name;
use super::ending::failure;
use super::program::{CheckerFiles, Decision, JuryProgram, TESTLIB_FAIL};
use super::relay::Relay;
use super::transcript::{RecentLines, Speaker};
use crate::exec::{Exit, Observed, Partner, Profile, Running, Stop, Worker, thread_id};
use crate::model::{CheckResult, Evidence, Hint, Reason, Role, Verdict};
use crate::text::Data;

/// An interactor that has just answered a crashed solution may be on its way to rejecting it.
const TIME_TO_REJECT: Duration = Duration::from_millis(300);
/// How long an interactor may go on once it can see that its solution has failed. It may yet report
/// a fault of the jury.
const TIME_TO_FINISH: Duration = Duration::from_secs(2);
/// So much of the solution's last output is kept, to know it again when the interactor quotes it.
const QUOTABLE: usize = 1 << 19;
/// What Python and Java throw at a program that reads past the end of its input.
const END_OF_INPUT: [&str; 2] = ["EOFError", "java.util.NoSuchElementException"];

/// How to start the solution.
pub struct SolutionRun<'a> {
    pub profile: &'a Profile,
    pub arguments: Vec<OsString>,
    pub source: &'a Path,
}

pub struct Interaction<'a> {
    run: SolutionRun<'a>,
    jury_program: &'a JuryProgram,
    feedback: &'a Path,
    solution: Side<'a>,
    interactor: Side<'a>,
    /// The solution's own end of its output. While it is open, the interactor sees no end of input.
    held_open: Option<PipeWriter>,
    /// Once the solution has failed: when to end the interactor's input, and then when to stop it.
    deadline: Option<Instant>,
    /// The interactor was done before it could know that the solution was.
    interactor_was_first: bool,
    lines: RecentLines,
    /// The end of what the solution said while the interactor ran.
    heard: Vec<u8>,
    buffer: Vec<u8>,
}

struct Side<'a> {
    running: Running<'a>,
    /// Carries what this side says.
    output: Relay,
    ended: Option<Observed>,
}

/// What one wait has brought.
struct Events {
    solution_spoke: bool,
    interactor_spoke: bool,
    solution_ended: bool,
    interactor_ended: bool,
}

impl<'a> Interaction<'a> {
    /// A testlib interactor writes its notes for the checker to `notes`.
    pub fn start(
        worker: &'a mut Worker,
        run: SolutionRun<'a>,
        jury_program: &'a JuryProgram,
        files: &'a CheckerFiles<'_>,
        notes: &Path,
    ) -> io::Result<Interaction<'a>> {
        let [solution_launcher, jury_launcher] = worker.both()?;
        let solutions_partner = Partner {
            launcher: jury_launcher.pid(),
            relay: thread_id(),
        };
        let interactors_partner = Partner {
            launcher: solution_launcher.pid(),
            relay: thread_id(),
        };
        let (queries, solution_output) = Relay::new()?;
        let (replies, interactor_output) = Relay::new()?;

        let pipes = [replies.listeners_end(), solution_output.as_fd()];
        let solution = solution_launcher.run_between(
            run.profile,
            run.arguments.clone(),
            pipes,
            solutions_partner,
        )?;
        let pipes = [queries.listeners_end(), interactor_output.as_fd()];
        let arguments = jury_program.arguments(files, notes);
        let interactor = jury_launcher.run_between(
            &jury_program.profile,
            arguments,
            pipes,
            interactors_partner,
        )?;
        Ok(Interaction {
            run,
            jury_program,
            feedback: &files.feedback,
            solution: Side {
                running: solution,
                output: queries,
                ended: None,
            },
            interactor: Side {
                running: interactor,
                output: replies,
                ended: None,
            },
            held_open: Some(solution_output),
            deadline: None,
            interactor_was_first: false,
            lines: RecentLines::default(),
            heard: Vec::new(),
            buffer: vec![0; 1 << 16],
        })
    }

    /// Returns how the solution ended, and its verdict.
    pub fn finish(mut self) -> io::Result<(Observed, CheckResult)> {
        let (mut solution, interactor) = loop {
            let events = self.wait()?;
            self.handle(&events)?;
            if let (Some(solution), Some(interactor)) =
                (&self.solution.ended, &self.interactor.ended)
            {
                break (solution.clone(), interactor.clone());
            }
        };
        self.hear_last_words()?;
        if self.has_said_too_much() {
            solution.stop = Some(Stop::Output);
        }
        let mut result = self.blame(&solution, &interactor)?;
        result
            .evidence
            .insert(0, Evidence::Interaction(self.lines.transcript()));
        Ok((solution, result))
    }

    fn wait(&self) -> io::Result<Events> {
        let sources = [
            self.solution.output.awaited(),
            self.interactor.output.awaited(),
            self.solution.awaited_end(),
            self.interactor.awaited_end(),
        ];
        let mut watched: Vec<PollFd<'_>> = sources.iter().flatten().cloned().collect();
        let time_left = self
            .deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let timeout = time_left.and_then(|time| Timespec::try_from(time).ok());
        retry_on_intr(|| poll(&mut watched, timeout.as_ref()))?;

        let mut ready = watched.iter().map(|source| !source.revents().is_empty());
        let [
            solution_spoke,
            interactor_spoke,
            solution_ended,
            interactor_ended,
        ] = sources.map(|source| source.is_some() && ready.next() == Some(true));
        Ok(Events {
            solution_spoke,
            interactor_spoke,
            solution_ended,
            interactor_ended,
        })
    }

    fn handle(&mut self, events: &Events) -> io::Result<()> {
        if events.solution_spoke {
            self.carry_query()?;
        }
        if events.interactor_spoke {
            self.carry_reply()?;
        }
        let is_interactor_done =
            events.interactor_ended || self.interactor.output.has_speaker_closed();
        if is_interactor_done && self.is_interactor_unaware() {
            self.interactor_was_first = true;
        }
        if events.interactor_ended {
            self.end_interactor()?;
        }
        if events.solution_ended {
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
                self.interactor.running.stop()?;
            }
        }
        Ok(())
    }

    /// Whether nothing has told the interactor yet that the solution has ended.
    fn is_interactor_unaware(&self) -> bool {
        self.held_open.is_some() && (self.solution.ended.is_none() || self.deadline.is_some())
    }

    fn has_said_too_much(&self) -> bool {
        self.solution.output.carried > self.run.profile.limits.output.0
    }

    fn carry_query(&mut self) -> io::Result<()> {
        let said = self.solution.output.carry(&mut self.buffer)?;
        self.lines.add(Speaker::Solution, said);
        if self.interactor.ended.is_none() {
            if self.heard.len() > 2 * QUOTABLE {
                self.heard.drain(..QUOTABLE);
            }
            self.heard.extend_from_slice(said);
        }
        if self.has_said_too_much() {
            self.solution.running.stop()?;
        }
        Ok(())
    }

    fn carry_reply(&mut self) -> io::Result<()> {
        let said = self.interactor.output.carry(&mut self.buffer)?;
        self.lines.add(Speaker::Interactor, said);
        Ok(())
    }

    fn hear_last_words(&mut self) -> io::Result<()> {
        if self.solution.output.has_unheard()? {
            self.carry_query()?;
        }
        if self.interactor.output.has_unheard()? {
            self.carry_reply()?;
        }
        Ok(())
    }

    fn decision(&self, interactor: &Observed) -> Decision {
        self.jury_program
            .decision(interactor, &Data::Bytes(self.heard.clone()))
    }

    fn end_interactor(&mut self) -> io::Result<()> {
        let observed = self.interactor.running.finish()?;
        self.solution.output.end_delivery();
        if self.decision(&observed).is_objection() {
            self.solution.running.stop()?;
        }
        self.interactor.ended = Some(observed);
        Ok(())
    }

    fn end_solution(&mut self) -> io::Result<()> {
        let observed = self.solution.running.finish()?;
        self.interactor.output.end_delivery();
        let has_ended_well = observed.stop.is_none() && observed.exit == Exit::Code(0);
        let was_answered = self.solution.output.carried > 0
            && !self.solution.output.has_unheard()?
            && self.lines.last_speaker() == Some(Speaker::Interactor);
        if self.interactor_was_first || has_ended_well {
            self.held_open = None;
        } else if observed.stop.is_none() && was_answered {
            self.deadline = Some(Instant::now() + TIME_TO_REJECT);
        } else {
            self.let_interactor_finish();
        }
        self.solution.ended = Some(observed);
        Ok(())
    }

    fn let_interactor_finish(&mut self) {
        self.held_open = None;
        self.deadline = Some(Instant::now() + TIME_TO_FINISH);
    }

    /// The first fault counts.
    fn blame(&self, solution: &Observed, interactor: &Observed) -> io::Result<CheckResult> {
        let decision = self.decision(interactor);
        let decided =
            self.jury_program
                .result(Role::Interactor, decision, interactor, self.feedback);
        let objected_first = self.interactor_was_first
            && decision.is_objection()
            && interactor.stop != Some(Stop::Asked);
        let is_jury_fault =
            interactor.exit == Exit::Code(TESTLIB_FAIL) && interactor.stop.is_none();
        if objected_first || is_jury_fault {
            return Ok(decided);
        }
        if let Some(mut failure) = failure(solution, &self.run.profile.limits, self.run.source) {
            if solution.stop == Some(Stop::Wall) && !self.interactor_was_first {
                failure.reason.add_hint(Hint::Flush);
            }
            return Ok(failure);
        }
        if decision == Decision::Crashed
            && (self.interactor.output.has_unread()? || read_past_the_end(interactor))
        {
            return Ok(CheckResult {
                verdict: Verdict::Wa,
                reason: Reason::LeftInteractionEarly,
                ..decided
            });
        }
        Ok(decided)
    }
}

impl Side<'_> {
    fn awaited_end(&self) -> Option<PollFd<'_>> {
        self.ended
            .is_none()
            .then(|| PollFd::from_borrowed_fd(self.running.as_fd(), PollFlags::IN))
    }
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
