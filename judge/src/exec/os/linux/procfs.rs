//! Reading processes from `/proc`. One that has just ended has no threads, time or memory.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::exec::os::Sample;
use crate::model::Size;

/// `/proc` counts in hundredths of a second, whatever the kernel's own tick.
const TICK: Duration = Duration::from_millis(10);

/// A process as it was when it was read.
pub struct Process {
    pub pid: i32,
    stat: Stat,
    /// The folders of its threads.
    threads: Vec<PathBuf>,
}

impl Process {
    pub fn read(pid: i32) -> Process {
        let stat = Stat(read(format!("/proc/{pid}/stat")));
        let tasks = PathBuf::from(format!("/proc/{pid}/task"));
        // Most have one thread, and a listing costs as much as all their other files.
        let threads = if stat.has_one_thread() {
            vec![tasks.join(pid.to_string())]
        } else {
            let entries = fs::read_dir(tasks).into_iter().flatten().flatten();
            entries.map(|entry| entry.path()).collect()
        };
        Process { pid, stat, threads }
    }

    fn children(&self) -> Vec<Process> {
        let mut children = Vec::new();
        for thread in &self.threads {
            let list = read(thread.join("children"));
            let pids = list.split_whitespace().flat_map(str::parse::<i32>);
            children.extend(pids.map(Process::read));
        }
        children
    }

    pub fn is_stopped(&self) -> bool {
        self.stat.state() == Some("T")
    }

    pub fn has_runnable_thread(&self) -> bool {
        if self.stat.has_one_thread() {
            self.stat.is_runnable()
        } else {
            self.threads.iter().any(|thread| is_runnable(thread))
        }
    }

    /// Any thread that is still alive gives the memory of the whole process.
    fn memory(&self) -> Option<Memory> {
        self.threads.iter().find_map(|thread| Memory::read(thread))
    }

    /// A page that it shares with other processes is divided among them.
    fn share_of_memory(&self) -> Option<Size> {
        let of_thread = |thread: &PathBuf| size_after("Pss:", &read(thread.join("smaps_rollup")));
        let share = self.threads.iter().find_map(of_thread);
        share.or_else(|| Some(self.memory()?.resident))
    }
}

/// Parents are read first, so the time of a child that ends meanwhile is not counted twice.
pub fn descendants(root: i32) -> Vec<Process> {
    let mut found = Process::read(root).children();
    let mut next = 0;
    while next < found.len() {
        found.extend(found[next].children());
        next += 1;
    }
    found
}

/// A page that processes share counts for each of them.
pub fn sample(processes: &[Process]) -> Sample {
    let mut sample = Sample::default();
    for process in processes {
        sample.processes += 1;
        let [own, of_children] = process.stat.cpu_times();
        sample.cpu += own + of_children;
        sample.own_cpu.push((process.pid, own));
        sample.threads += process.threads.len();
        sample.is_runnable = sample.is_runnable || process.has_runnable_thread();
        if let Some(memory) = process.memory() {
            sample.memory.0 += memory.resident.0;
            sample.stack = sample.stack.max(memory.stack);
        }
    }
    sample
}

/// Their memory, with a shared page counted once. The kernel walks all their pages for this.
pub fn shared_memory(processes: &[Process]) -> Size {
    let shares = processes.iter().filter_map(Process::share_of_memory);
    Size(shares.map(|share| share.0).sum())
}

pub fn is_thread_runnable(pid: i32, thread_id: i32) -> bool {
    is_runnable(Path::new(&format!("/proc/{pid}/task/{thread_id}")))
}

fn is_runnable(thread: &Path) -> bool {
    Stat(read(thread.join("stat"))).is_runnable()
}

/// The text of a `stat` file.
struct Stat(String);

impl Stat {
    /// The name is in brackets, and may hold spaces and brackets itself.
    fn fields_after_name(&self) -> impl Iterator<Item = &str> {
        let (_, fields) = self.0.rsplit_once(')').unwrap_or_default();
        fields.split_whitespace()
    }

    fn state(&self) -> Option<&str> {
        self.fields_after_name().next()
    }

    fn is_runnable(&self) -> bool {
        self.state() == Some("R")
    }

    /// That one is the first thread, which is counted until all others have ended.
    fn has_one_thread(&self) -> bool {
        const FIELDS_BEFORE_THREADS: usize = 17;
        self.fields_after_name().nth(FIELDS_BEFORE_THREADS) == Some("1")
    }

    /// User and system time: its own, and that of the children that it has waited for.
    fn cpu_times(&self) -> [Duration; 2] {
        const FIELDS_BEFORE_TIMES: usize = 11;
        let mut times = self.fields_after_name().skip(FIELDS_BEFORE_TIMES);
        std::array::from_fn(|_| {
            let user_and_system = times.by_ref().take(2);
            TICK * user_and_system.flat_map(str::parse::<u32>).sum::<u32>()
        })
    }
}

struct Memory {
    resident: Size,
    stack: Size,
}

impl Memory {
    fn read(thread: &Path) -> Option<Memory> {
        let status = read(thread.join("status"));
        Some(Memory {
            resident: size_after("VmRSS:", &status)?,
            stack: size_after("VmStk:", &status)?,
        })
    }
}

/// Finds a line such as `VmRSS:  1024 kB`.
fn size_after(label: &str, text: &str) -> Option<Size> {
    let value = text.lines().find_map(|line| line.strip_prefix(label))?;
    let kib = value.split_whitespace().next()?.parse().ok()?;
    Some(Size::from_kib(kib))
}

/// Empty if the process has gone. Its name may hold any bytes.
fn read(path: impl AsRef<Path>) -> String {
    // These files state their size as 0, so `fs::read` would take them in many small steps.
    // `take` keeps `read_to_end` from asking for that size at all.
    let mut bytes = Vec::with_capacity(4096);
    let _ = File::open(path).and_then(|file| file.take(u64::MAX).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}
