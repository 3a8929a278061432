//! Watching a process tree with nothing but `ps`. Where that is missing too, limits are still
//! judged from the figures at exit.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::Tree;
use crate::model::Size;

struct Process {
    pid: i32,
    parent: i32,
    group: i32,
    memory: Size,
    cpu: Duration,
    is_runnable: bool,
}

impl Process {
    fn parse(row: &str) -> Option<Process> {
        let mut fields = row.split_whitespace();
        let mut number = || fields.next()?.parse::<i32>().ok();
        let (pid, parent, group, kib) = (number()?, number()?, number()?, number()?);
        let mut clock = fields.next()?.split(':');
        let seconds = clock.try_fold(0.0, |sum, part| {
            Some(sum * 60.0 + part.parse::<f64>().ok()?)
        })?;
        Some(Process {
            pid,
            parent,
            group,
            memory: Size::from_kib(kib as u64),
            cpu: Duration::try_from_secs_f64(seconds).ok()?,
            is_runnable: fields.next()?.starts_with('R'),
        })
    }
}

/// The group that `main` leads, and all that descends from it.
fn processes_of(main: i32) -> Vec<Process> {
    let columns = ["pid=", "ppid=", "pgid=", "rss=", "time=", "state="].map(|name| ["-o", name]);
    let listing = Command::new("ps")
        .arg("-A")
        .args(columns.concat())
        .stdin(Stdio::null())
        .output();
    let Ok(listing) = listing else {
        return Vec::new();
    };
    let rows = String::from_utf8_lossy(&listing.stdout);
    let (mut found, mut others): (Vec<Process>, Vec<Process>) = rows
        .lines()
        .filter_map(Process::parse)
        .partition(|process| process.group == main);
    while let Some(index) = others
        .iter()
        .position(|other| found.iter().any(|known| known.pid == other.parent))
    {
        found.push(others.swap_remove(index));
    }
    found
}

pub fn descendants(main: i32) -> Vec<i32> {
    processes_of(main)
        .iter()
        .map(|process| process.pid)
        .collect()
}

pub fn look_at_tree(main: i32) -> Tree {
    let processes = processes_of(main);
    Tree {
        cpu: processes.iter().map(|process| process.cpu).sum(),
        // A sum would count shared pages once for each process.
        memory: processes
            .iter()
            .map(|process| process.memory)
            .max()
            .unwrap_or_default(),
        processes: processes.len(),
        is_runnable: processes.iter().any(|process| process.is_runnable),
        ..Tree::default()
    }
}

pub fn is_judge_stopped() -> bool {
    let judge = std::os::unix::process::parent_id().to_string();
    let state = Command::new("ps")
        .args(["-o", "state=", "-p", &judge])
        .stdin(Stdio::null())
        .output();
    state.is_ok_and(|state| state.stdout.trim_ascii().starts_with(b"T"))
}
