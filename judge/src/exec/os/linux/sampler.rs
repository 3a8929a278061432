//! Samples a run as often as that stays cheap beside the run itself.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use super::procfs::{self, Process};
use crate::exec::Profile;
use crate::exec::os::Sample;
use crate::model::Size;

const MIN_INTERVAL: Duration = Duration::from_millis(10);
const MAX_INTERVAL: Duration = Duration::from_millis(50);
/// Each kind of reading is followed by a pause this many times as long as it took.
const PAUSE_AFTER_SAMPLE: u32 = 50;
const PAUSE_AFTER_SHARED: u32 = 100;

/// For one run.
#[derive(Default)]
pub struct Sampler {
    /// Of the last sample, less its reading of shared memory.
    cost: Duration,
    shared: Option<SharedReading>,
}

struct SharedReading {
    memory: Size,
    processes: usize,
    valid_until: Instant,
}

impl Sampler {
    /// `list` gives the processes of the run.
    pub fn sample(&mut self, list: impl FnOnce() -> Vec<Process>, profile: &Profile) -> Sample {
        let before = own_cpu_time();
        let processes = list();
        let mut sample = procfs::sample(&processes);
        self.cost = own_cpu_time() - before;
        // The sum counts shared pages repeatedly. While even that keeps to the limit, no verdict
        // depends on the exact figure: a recent one will do, and none if it is never shown.
        if processes.len() > 1 {
            if sample.memory > profile.limits.memory {
                sample.memory = self.shared_memory(&processes);
            } else if profile.is_measured {
                sample.memory = sample.memory.min(self.recent_shared_memory(&processes));
            }
        }
        sample
    }

    pub fn interval(&self) -> Duration {
        (self.cost * PAUSE_AFTER_SAMPLE).clamp(MIN_INTERVAL, MAX_INTERVAL)
    }

    fn recent_shared_memory(&mut self, processes: &[Process]) -> Size {
        match &self.shared {
            Some(last)
                if last.processes == processes.len() && Instant::now() < last.valid_until =>
            {
                last.memory
            }
            _ => self.shared_memory(processes),
        }
    }

    fn shared_memory(&mut self, processes: &[Process]) -> Size {
        let before = own_cpu_time();
        let memory = procfs::shared_memory(processes);
        self.shared = Some(SharedReading {
            memory,
            processes: processes.len(),
            valid_until: Instant::now() + (own_cpu_time() - before) * PAUSE_AFTER_SHARED,
        });
        memory
    }
}

fn own_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}
