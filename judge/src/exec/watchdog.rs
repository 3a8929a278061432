//! Samples a run's processes at intervals, and says when they have passed a limit.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use super::channel::RunRequest;
use super::os::{ProcessControl, Sample};
use super::{Exit, Partner, Profile, Stop, scratch};
use crate::model::{Size, Usage};

pub const MAX_PROCESSES: usize = 256;
pub const MAX_THREADS: usize = 4096;

/// No run lasts more than this many wall-clock limits, whatever it waits for.
const MAX_WALL_LIMITS: u32 = 50;
const FIRST_INTERVAL: Duration = Duration::from_millis(10);
/// If samples are further apart, the launcher itself was held up or the machine was paused.
const MAX_INTERVAL: Duration = Duration::from_millis(250);

pub struct Watchdog<'a> {
    profile: &'a Profile,
    scratch: &'a Path,
    partner: Option<Partner>,
    file_room: Size,
    started: Instant,
    last_sampled: Instant,
    interval: Duration,
    /// The part of the current interval in which the judge kept the program waiting.
    blocked_by_judge: Duration,
    /// Time in which the program neither used a core nor wanted one.
    idle: Duration,
    /// The time since the start, less that in which the judge was suspended.
    elapsed: Duration,
    /// Of each process, when it was last seen. The kernel forgets the time of a child whose parent
    /// ignores `SIGCHLD`.
    own_cpu: HashMap<i32, Duration>,
    last_memory: Size,
    peak: Usage,
    deep_stack: bool,
}

impl<'a> Watchdog<'a> {
    /// Starts the run's clock.
    pub fn new(profile: &'a Profile, scratch: &'a Path, request: &RunRequest) -> Watchdog<'a> {
        let now = Instant::now();
        Watchdog {
            profile,
            scratch,
            partner: request.partner,
            file_room: Size(profile.limits.file_room().0 + request.provided.0),
            started: now,
            last_sampled: now,
            interval: FIRST_INTERVAL,
            blocked_by_judge: Duration::ZERO,
            idle: Duration::ZERO,
            elapsed: Duration::ZERO,
            own_cpu: HashMap::new(),
            last_memory: Size(0),
            peak: Usage::default(),
            deep_stack: false,
        }
    }

    pub fn wall_time(&self) -> Duration {
        self.started.elapsed()
    }

    /// The most that any sample has shown.
    pub fn peak(&self) -> Usage {
        self.peak
    }

    /// Whether the stack held most of the memory in the last sample.
    pub fn has_deep_stack(&self) -> bool {
        self.deep_stack
    }

    pub fn writable_scratch(&self) -> Option<&Path> {
        match &self.profile.access {
            Some(access) if !access.writes_scratch => None,
            _ => Some(self.scratch),
        }
    }

    pub fn until_next_sample(&self) -> Duration {
        self.interval.saturating_sub(self.last_sampled.elapsed())
    }

    /// Time in which the program waited for the judge does not count as idle.
    pub fn add_time_blocked_by_judge(&mut self, time: Duration) {
        self.blocked_by_judge = self.blocked_by_judge.saturating_add(time);
    }

    /// The same, for a wait of unknown length.
    pub fn mark_interval_blocked_by_judge(&mut self) {
        self.blocked_by_judge = Duration::MAX;
    }

    /// Takes a sample. `reaped_cpu` is the time of the run's processes that have ended.
    pub fn check(
        &mut self,
        control: &mut dyn ProcessControl,
        main: i32,
        reaped_cpu: Duration,
    ) -> Option<Stop> {
        let sample = control.sample(main, self.profile);
        self.advance_clocks(control, &sample);
        self.record_usage(&sample, reaped_cpu);
        self.limit_passed(&sample)
    }

    fn advance_clocks(&mut self, control: &dyn ProcessControl, sample: &Sample) {
        let interval = self.last_sampled.elapsed().min(MAX_INTERVAL);
        let blocked_by_judge = std::mem::take(&mut self.blocked_by_judge);
        self.last_sampled = Instant::now();
        self.interval = control.sample_interval();

        let is_waiting = !sample.is_runnable;
        if is_waiting && control.is_judge_stopped() {
            // After Ctrl-Z, nobody takes the program's output or carries its messages.
            return;
        }
        self.elapsed += interval;
        if is_waiting && !self.partner.is_some_and(|partner| control.is_busy(partner)) {
            self.idle += interval.saturating_sub(blocked_by_judge);
        }
    }

    fn record_usage(&mut self, sample: &Sample, reaped_cpu: Duration) {
        // A child shares its parent's memory for the moment between `vfork` and `exec`, so the sum
        // over several processes has to be seen twice.
        let memory = if sample.processes > 1 {
            sample.memory.min(self.last_memory)
        } else {
            sample.memory
        };
        self.last_memory = sample.memory;
        self.peak.memory = self.peak.memory.max(memory);
        for &(pid, time) in &sample.own_cpu {
            // A process that ends while it is read shows no time.
            let known = self.own_cpu.entry(pid).or_default();
            *known = time.max(*known);
        }
        let seen_cpu: Duration = self.own_cpu.values().sum();
        self.peak.cpu = self.peak.cpu.max(reaped_cpu + sample.cpu).max(seen_cpu);
        if sample.stack.0 > 0 {
            self.deep_stack = sample.stack.0 > sample.memory.0 / 2;
        }
    }

    fn limit_passed(&self, sample: &Sample) -> Option<Stop> {
        if self.peak.memory > self.profile.limits.memory {
            Some(Stop::Memory)
        } else if self.peak.cpu > self.profile.limits.time {
            Some(Stop::Cpu)
        } else if self.is_over_wall_limit() {
            Some(Stop::Wall)
        } else if sample.processes > MAX_PROCESSES || sample.threads > MAX_THREADS {
            Some(Stop::Processes)
        } else if self.is_over_file_limit() {
            Some(Stop::Files)
        } else {
            None
        }
    }

    fn is_over_wall_limit(&self) -> bool {
        if self.profile.may_wait {
            return false;
        }
        let limit = self.profile.limits.wall();
        // The time that the run would have taken with the machine to itself.
        let own_time = self.elapsed.min(self.idle + self.peak.cpu);
        own_time > limit || self.elapsed > limit * MAX_WALL_LIMITS
    }

    fn is_over_file_limit(&self) -> bool {
        self.writable_scratch()
            .is_some_and(|folder| scratch::disk_usage(folder) > self.file_room)
    }

    /// The limit that a run passed after its last sample, or that the kernel ended it for.
    pub fn limit_passed_at_exit(&self, exit: Exit, usage: Usage) -> Option<Stop> {
        if usage.memory > self.profile.limits.memory {
            Some(Stop::Memory)
        } else if usage.cpu > self.profile.limits.time {
            Some(Stop::Cpu)
        } else if exit == Exit::Signal(libc::SIGXFSZ) {
            Some(Stop::Files)
        } else {
            None
        }
    }
}
