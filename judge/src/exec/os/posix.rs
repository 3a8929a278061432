//! Plain POSIX: no confinement, and runs are watched through `ps`. Where that is missing too,
//! limits are still judged from the figures at exit.

use std::io::{self, Seek, Write};
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::process::parent_id;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::raw::ForkSpawner;
use super::{Platform, ProcessControl, Sample, Spawn};
use crate::exec::{Access, Partner, Profile, Restriction};
use crate::model::Size;

pub struct Posix;

impl Platform for Posix {
    fn process_control(&self, _: Restriction) -> io::Result<Box<dyn ProcessControl>> {
        Ok(Box::new(PosixControl {
            spawner: ForkSpawner::new(),
        }))
    }

    fn memory_file(&self, bytes: &[u8], temp: &Path) -> io::Result<OwnedFd> {
        let mut file = tempfile::tempfile_in(temp)?;
        file.write_all(bytes)?;
        file.rewind()?;
        Ok(file.into())
    }

    fn ruleset(
        &self,
        _: &Access,
        _: &Path,
        _: Option<BorrowedFd<'_>>,
    ) -> io::Result<Option<OwnedFd>> {
        Ok(None)
    }

    fn confinement_gap(&self) -> Option<&'static str> {
        Some("confinement needs Linux with Landlock and seccomp")
    }

    fn partial_confinement(&self) -> Option<&'static str> {
        None
    }

    fn own_executable(&self) -> io::Result<PathBuf> {
        std::env::current_exe()
    }

    fn thread_id(&self) -> i32 {
        0
    }
}

struct PosixControl {
    spawner: ForkSpawner,
}

impl ProcessControl for PosixControl {
    fn spawn(&mut self, spawn: &Spawn<'_>) -> io::Result<i32> {
        self.spawner.spawn(spawn)
    }

    fn live_processes(&mut self, main: i32) -> Vec<i32> {
        let processes = group_and_descendants(main);
        processes.iter().map(|process| process.pid).collect()
    }

    fn sample(&mut self, main: i32, _: &Profile) -> Sample {
        let mut sample = Sample::default();
        for process in group_and_descendants(main) {
            sample.processes += 1;
            sample.cpu += process.cpu;
            sample.own_cpu.push((process.pid, process.cpu));
            // A sum would count shared pages once for each process.
            sample.memory = sample.memory.max(process.memory);
            sample.is_runnable |= process.is_runnable;
        }
        sample
    }

    fn sample_interval(&self) -> Duration {
        Duration::from_millis(50)
    }

    fn is_judge_stopped(&self) -> bool {
        let state = ps(&["-o", "state=", "-p", &parent_id().to_string()]);
        state.trim_start().starts_with('T')
    }

    fn is_busy(&self, partner: Partner) -> bool {
        let processes = group_and_descendants(partner.launcher);
        processes.iter().any(|process| process.is_runnable)
    }
}

/// One row of `ps`.
struct Process {
    pid: i32,
    parent: i32,
    group: i32,
    memory: Size,
    cpu: Duration,
    is_runnable: bool,
}

impl Process {
    fn list_all() -> Vec<Process> {
        let mut arguments = vec!["-A"];
        for column in ["pid=", "ppid=", "pgid=", "rss=", "time=", "state="] {
            arguments.extend(["-o", column]);
        }
        ps(&arguments).lines().filter_map(Process::parse).collect()
    }

    fn parse(row: &str) -> Option<Process> {
        let mut fields = row.split_whitespace();
        Some(Process {
            pid: fields.next()?.parse().ok()?,
            parent: fields.next()?.parse().ok()?,
            group: fields.next()?.parse().ok()?,
            memory: Size::from_kib(fields.next()?.parse().ok()?),
            cpu: parse_cpu_time(fields.next()?)?,
            is_runnable: fields.next()?.starts_with('R'),
        })
    }
}

/// Reads `01:02:03` or `2:03.45`.
fn parse_cpu_time(text: &str) -> Option<Duration> {
    let mut seconds = 0.0;
    for part in text.split(':') {
        seconds = seconds * 60.0 + part.parse::<f64>().ok()?;
    }
    Duration::try_from_secs_f64(seconds).ok()
}

fn group_and_descendants(leader: i32) -> Vec<Process> {
    let (mut found, mut others): (Vec<Process>, Vec<Process>) = Process::list_all()
        .into_iter()
        .partition(|process| process.group == leader);
    let mut next = 0;
    while next < found.len() {
        let parent = found[next].pid;
        found.extend(others.extract_if(.., |process| process.parent == parent));
        next += 1;
    }
    found
}

/// What `ps` prints, or nothing if it cannot be run.
fn ps(arguments: &[&str]) -> String {
    let mut command = Command::new("ps");
    match command.args(arguments).stdin(Stdio::null()).output() {
        Ok(output) => String::from_utf8_lossy(&output.stdout).into_owned(),
        Err(_) => String::new(),
    }
}
