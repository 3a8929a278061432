//! Looks at a running process tree now and then, and says when it has passed a limit.

use std::path::Path;
use std::time::{Duration, Instant};

use super::os::System;
use super::{Exit, Partner, Profile, Stop, scratch};
use crate::model::{Size, Usage};

pub const MAX_PROCESSES: usize = 256;
pub const MAX_THREADS: usize = 4096;
/// However good its excuses, no run lasts more than this many wall-clock limits.
const MAX_STRETCH: u32 = 50;
/// After a longer gap between two checks, the launcher itself was held up or the machine was paused.
const MAX_GAP: Duration = Duration::from_millis(250);

pub struct Watchdog<'a> {
    profile: &'a Profile,
    scratch: &'a Path,
    partner: Option<Partner>,
    pub started: Instant,
    last_look: Instant,
    interval: Duration,
    /// The part of the current interval in which the judge kept the program waiting.
    excused: Duration,
    /// Time in which the program neither used a core nor wanted one.
    idle: Duration,
    /// The time since the start, less that in which the judge stood still.
    elapsed: Duration,
    last_memory: Size,
    /// The most that any look has seen.
    pub seen: Usage,
    pub deep_stack: bool,
}

impl<'a> Watchdog<'a> {
    pub fn new(profile: &'a Profile, scratch: &'a Path, partner: Option<Partner>) -> Watchdog<'a> {
        let now = Instant::now();
        Watchdog {
            profile,
            scratch,
            partner,
            started: now,
            last_look: now,
            interval: Duration::from_millis(10),
            excused: Duration::ZERO,
            idle: Duration::ZERO,
            elapsed: Duration::ZERO,
            last_memory: Size(0),
            seen: Usage::default(),
            deep_stack: false,
        }
    }

    pub fn writable_scratch(&self) -> Option<&Path> {
        let may_write = self
            .profile
            .access
            .as_ref()
            .is_none_or(|access| access.writes_scratch);
        may_write.then_some(self.scratch)
    }

    pub fn time_to_look(&self) -> Duration {
        self.interval.saturating_sub(self.last_look.elapsed())
    }

    pub fn excuse(&mut self, time: Duration) {
        self.excused = self.excused.saturating_add(time);
    }

    pub fn excuse_this_interval(&mut self) {
        self.excused = Duration::MAX;
    }

    /// `reaped_cpu` is the time of the processes that the launcher has waited for already.
    pub fn look(&mut self, system: &System, main: i32, reaped_cpu: Duration) -> Option<Stop> {
        let tree = system.look_at_tree(main);
        let since_last = self.last_look.elapsed().min(MAX_GAP);
        self.last_look = Instant::now();
        self.interval = system.look_interval();
        // After Ctrl-Z, nobody takes the program's output or carries its messages.
        let is_suspended = !tree.is_runnable && system.is_judge_stopped();
        if !is_suspended {
            self.elapsed += since_last;
            let partner_is_busy = || self.partner.is_some_and(|partner| system.is_busy(partner));
            if !tree.is_runnable && !partner_is_busy() {
                self.idle += since_last.saturating_sub(self.excused);
            }
        }
        self.excused = Duration::ZERO;

        // A child shares its parent's memory for the moment between `vfork` and `exec`, so the sum
        // over several processes has to be seen twice.
        let memory = if tree.processes > 1 {
            tree.memory.min(self.last_memory)
        } else {
            tree.memory
        };
        self.last_memory = tree.memory;
        self.seen = self.seen.max(Usage {
            cpu: reaped_cpu + tree.cpu,
            wall: Duration::ZERO,
            memory,
        });
        if tree.stack.0 > 0 {
            self.deep_stack = tree.stack.0 > tree.memory.0 / 2;
        }

        let limits = self.profile.limits;
        let elapsed = self.elapsed;
        // The time that the run would have taken with the machine to itself.
        let own_time = elapsed.min(self.idle + self.seen.cpu);
        let waited_too_long = own_time > limits.wall() || elapsed > limits.wall() * MAX_STRETCH;
        let may_write = self.writable_scratch().is_some();
        if self.seen.memory > limits.memory {
            Some(Stop::Memory)
        } else if self.seen.cpu > limits.time {
            Some(Stop::Cpu)
        } else if waited_too_long && !self.profile.may_wait {
            Some(Stop::Wall)
        } else if tree.processes > MAX_PROCESSES || tree.threads > MAX_THREADS {
            Some(Stop::Processes)
        } else if may_write && scratch::room_taken(self.scratch) > limits.file_room() {
            Some(Stop::Files)
        } else {
            None
        }
    }

    /// The limit that a run passed between two looks, or that the kernel ended it for.
    pub fn limit_behind(exit: Exit, usage: Usage, profile: &Profile) -> Option<Stop> {
        if usage.memory > profile.limits.memory {
            Some(Stop::Memory)
        } else if usage.cpu > profile.limits.time {
            Some(Stop::Cpu)
        } else {
            (exit == Exit::Signal(libc::SIGXFSZ)).then_some(Stop::Files)
        }
    }
}
