//! Linux: programs start by `vfork`, are confined, and are watched through `/proc`.
//!
//! The launcher is a subreaper, so every process of a run stays its descendant, whatever group or
//! session it moves to.

mod bpf;
mod broker;
mod caller;
mod confine;
mod procfs;
mod sampler;
mod tracer;

pub use tracer::trace;

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::process::parent_id;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{getpid, set_child_subreaper};

use self::broker::Broker;
use self::procfs::Process;
use self::sampler::Sampler;
use super::posix::Posix;
use super::raw::{VforkSpawner, code_pages};
use super::{Platform, ProcessControl, Sample, Spawn};
use crate::exec::{Access, Partner, Profile, Restriction};

pub fn best_platform() -> &'static dyn Platform {
    // This file came with Linux 3.17, as did the rest of what is used here.
    if Path::new("/proc/thread-self/children").exists() {
        &Linux
    } else {
        &Posix
    }
}

struct Linux;

impl Platform for Linux {
    fn process_control(&self, restriction: Restriction) -> io::Result<Box<dyn ProcessControl>> {
        set_child_subreaper(Some(getpid()))?;
        code_pages::split_mappings();
        Ok(Box::new(LinuxControl {
            spawner: VforkSpawner::new(),
            broker: confine::restrict_descendants(restriction)?,
            has_grown: true,
            fork_server: None,
            sampler: Sampler::default(),
        }))
    }

    fn memory_file(&self, bytes: &[u8], _: &Path) -> io::Result<OwnedFd> {
        let file = File::from(memfd_create(c"input", MemfdFlags::CLOEXEC)?);
        file.write_all_at(bytes, 0)?;
        Ok(file.into())
    }

    fn ruleset(
        &self,
        access: &Access,
        scratch: &Path,
        stdin: Option<BorrowedFd<'_>>,
    ) -> io::Result<Option<OwnedFd>> {
        confine::ruleset(access, scratch, stdin)
    }

    fn confinement_gap(&self) -> Option<&'static str> {
        confine::gap()
    }

    fn partial_confinement(&self) -> Option<&'static str> {
        confine::open_on_this_kernel()
    }

    fn own_executable(&self) -> io::Result<PathBuf> {
        // This one still works after the file has been replaced by a newer build.
        Ok("/proc/self/exe".into())
    }

    fn thread_id(&self) -> i32 {
        rustix::thread::gettid().as_raw_nonzero().get()
    }
}

struct LinuxControl {
    spawner: VforkSpawner,
    broker: Option<Broker>,
    /// Code that a short run does not need has been paged in since `reset_peak_memory`.
    has_grown: bool,
    fork_server: Option<i32>,
    sampler: Sampler,
}

impl ProcessControl for LinuxControl {
    fn spawn(&mut self, spawn: &Spawn<'_>) -> io::Result<i32> {
        if self.has_grown {
            reset_peak_memory();
            self.has_grown = false;
        }
        self.sampler = Sampler::default();
        let pid = self.spawner.spawn(spawn)?;
        self.fork_server = spawn.server_socket.map(|_| pid);
        Ok(pid)
    }

    fn live_processes(&mut self, _: i32) -> Vec<i32> {
        self.note_memory_growth();
        let processes = procfs::descendants(launcher_pid());
        processes.iter().map(|process| process.pid).collect()
    }

    fn sample(&mut self, _: i32, profile: &Profile) -> Sample {
        self.note_memory_growth();
        let server = self.fork_server;
        let processes = || {
            let mut all = procfs::descendants(launcher_pid());
            all.retain(|process| Some(process.pid) != server);
            all
        };
        let mut sample = self.sampler.sample(processes, profile);
        // While it loads, forks or replies, the run is not waiting idly.
        sample.is_runnable |= server.is_some_and(|pid| Process::read(pid).has_runnable_thread());
        sample
    }

    fn sample_interval(&self) -> Duration {
        self.sampler.interval()
    }

    fn is_judge_stopped(&self) -> bool {
        Process::read(judge_pid()).is_stopped()
    }

    fn is_busy(&self, partner: Partner) -> bool {
        procfs::is_thread_runnable(judge_pid(), partner.relay)
            || procfs::descendants(partner.launcher)
                .iter()
                .any(Process::has_runnable_thread)
    }

    fn pending_syscalls(&self) -> Option<BorrowedFd<'_>> {
        self.broker.as_ref().map(Broker::as_fd)
    }

    fn answer_syscall(&mut self, scratch: Option<&Path>) {
        self.note_memory_growth();
        if let Some(broker) = &self.broker {
            broker.serve(scratch);
        }
    }

    fn can_start_warm(&self) -> bool {
        true
    }

    fn note_memory_growth(&mut self) {
        self.has_grown = true;
    }
}

/// A program's peak memory starts at the launcher's, so that is made as small as it can be.
fn reset_peak_memory() {
    const RESET_PEAK_TO_PRESENT_SIZE: &[u8] = b"5";
    // Opened first, since opening pages code in.
    let clear_refs = File::options().write(true).open("/proc/self/clear_refs");
    code_pages::release();
    if let Ok(mut clear_refs) = clear_refs {
        let _ = clear_refs.write(RESET_PEAK_TO_PRESENT_SIZE);
    }
}

fn launcher_pid() -> i32 {
    std::process::id() as i32
}

fn judge_pid() -> i32 {
    parent_id() as i32
}
