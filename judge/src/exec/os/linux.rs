//! Watching a process tree through `/proc`. The launcher is a subreaper, so every process of a run
//! stays its descendant, whatever group or session it moves to.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{getpid, getppid, set_child_subreaper};

use super::broker::Broker;
use super::{Partner, Restriction, Tree, confine};
use crate::model::Size;

/// `/proc` counts in hundredths of a second, whatever the kernel's own tick.
const TICK: Duration = Duration::from_millis(10);

/// This file came with Linux 3.17, as did the rest of what is used here.
pub fn is_supported() -> bool {
    static SUPPORTED: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    *SUPPORTED
}

pub fn become_launcher(restriction: Restriction) -> io::Result<Option<Broker>> {
    set_child_subreaper(Some(getpid()))?;
    super::raw::release_code_pages(true);
    confine::restrict_descendants(restriction)
}

pub fn shrink_self() {
    let peak = File::options().write(true).open("/proc/self/clear_refs");
    super::raw::release_code_pages(false);
    // This resets the recorded peak to the present size.
    let _ = peak.and_then(|mut peak| peak.write(b"5"));
}

pub fn memory_file(bytes: &[u8]) -> io::Result<OwnedFd> {
    let file = File::from(memfd_create(c"input", MemfdFlags::CLOEXEC)?);
    file.write_all_at(bytes, 0)?;
    Ok(file.into())
}

/// The folders of the threads of a process.
fn threads(pid: i32) -> impl Iterator<Item = std::path::PathBuf> {
    fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|task| task.path())
}

/// Parents come before their children.
fn descendants_of(root: i32) -> Vec<i32> {
    let mut found: Vec<i32> = vec![root];
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        for thread in threads(pid) {
            let children = read(thread.join("children"));
            found.extend(
                children
                    .split_whitespace()
                    .filter_map(|pid| pid.parse::<i32>().ok()),
            );
        }
        next += 1;
    }
    found.split_off(1)
}

pub fn descendants() -> Vec<i32> {
    descendants_of(std::process::id() as i32)
}

/// Empty if the process has gone. Its name may hold any bytes.
fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// The fields of a `stat` file from the state on.
fn stat_fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit_once(')')
        .map_or("", |(_, fields)| fields)
        .split_whitespace()
}

fn is_runnable(thread: &Path) -> bool {
    stat_fields(&read(thread.join("stat"))).next() == Some("R")
}

/// The number after `name` in a file of `Name: number` lines.
fn figure(text: &str, name: &str) -> Option<u64> {
    text.lines()
        .find_map(|line| line.strip_prefix(name))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

pub fn look_at_tree() -> Tree {
    let pids = descendants();
    let mut tree = Tree {
        processes: pids.len(),
        ..Tree::default()
    };
    for &pid in &pids {
        // User and system time, its own and that of the children that it has waited for.
        let stat = read(format!("/proc/{pid}/stat"));
        let times = stat_fields(&stat).skip(11).take(4);
        tree.cpu += TICK
            * times
                .filter_map(|ticks| ticks.parse::<u32>().ok())
                .sum::<u32>();

        let mut resident = None;
        for thread in threads(pid) {
            tree.threads += 1;
            tree.is_runnable = tree.is_runnable || is_runnable(&thread);
            // Any thread that is still alive speaks for the memory of all.
            resident = resident.or_else(|| {
                let status = read(thread.join("status"));
                tree.stack = tree.stack.max(Size::from_kib(figure(&status, "VmStk:")?));
                // `Pss` shares out the pages that processes have in common, but is slow to read.
                let shared_out = || figure(&read(thread.join("smaps_rollup")), "Pss:");
                (pids.len() > 1)
                    .then(shared_out)
                    .flatten()
                    .or(figure(&status, "VmRSS:"))
            });
        }
        tree.memory.0 += Size::from_kib(resident.unwrap_or(0)).0;
    }
    tree
}

fn judge() -> i32 {
    getppid().map_or(0, |pid| pid.as_raw_nonzero().get())
}

pub fn is_judge_stopped() -> bool {
    stat_fields(&read(format!("/proc/{}/stat", judge()))).next() == Some("T")
}

pub fn is_busy(partner: Partner) -> bool {
    is_runnable(Path::new(&format!(
        "/proc/{}/task/{}",
        judge(),
        partner.relay
    ))) || descendants_of(partner.launcher)
        .into_iter()
        .flat_map(threads)
        .any(|t| is_runnable(&t))
}
