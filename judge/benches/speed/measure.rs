//! Times programs side by side. They take turns, round after round, so that a change in the load of
//! the machine falls on all of them alike.

use std::env;
use std::fs;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

/// Something to time.
pub struct Subject<'a> {
    name: &'static str,
    work: Box<dyn FnMut() + 'a>,
    /// One for each round so far.
    seconds: Vec<f64>,
}

impl<'a> Subject<'a> {
    pub fn new(name: &'static str, work: impl FnMut() + 'a) -> Subject<'a> {
        Subject {
            name,
            work: Box::new(work),
            seconds: Vec::new(),
        }
    }

    pub fn command(name: &'static str, mut command: Command) -> Subject<'a> {
        Subject::new(name, move || run(&mut command))
    }

    fn time_once(&mut self) {
        let started = Instant::now();
        (self.work)();
        self.seconds.push(started.elapsed().as_secs_f64());
    }

    /// The median of its ratios to `baseline` in the same round.
    fn ratio_to(&self, baseline: &Subject<'_>) -> f64 {
        let rounds = self.seconds.iter().zip(&baseline.seconds);
        median(rounds.map(|(own, base)| own / base).collect())
    }
}

/// Prints each subject's median time, and its ratio to the first subject.
pub fn compare(title: &str, rounds: usize, mut subjects: Vec<Subject<'_>>) {
    for _ in 0..rounds {
        for subject in &mut subjects {
            subject.time_once();
        }
    }
    println!("{title} ({rounds} rounds)");
    for subject in &subjects {
        let milliseconds = median(subject.seconds.clone()) * 1000.0;
        let ratio = subject.ratio_to(&subjects[0]);
        println!("  {:28} {milliseconds:10.1} ms {ratio:7.2}x", subject.name);
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints the peak memory of the command's own process, as last seen in `/proc`.
pub fn print_peak_memory(mut command: Command) {
    let mut child = command
        .stdout(Stdio::null())
        .spawn()
        .expect("the command starts");
    let mut last_seen_kib = None;
    while child.try_wait().expect("the wait succeeds").is_none() {
        if let Some(kib) = peak_kib(child.id()) {
            last_seen_kib = Some(kib);
        }
        thread::sleep(Duration::from_millis(1));
    }
    if let Some(kib) = last_seen_kib {
        let mib = kib / 1024.0;
        println!("  {:28} {mib:10.1} MiB", "the judge's peak memory");
    }
}

fn peak_kib(pid: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    peak.trim_end_matches("kB").trim().parse().ok()
}

/// Runs a command that has to succeed.
pub fn run(command: &mut Command) {
    let output = command
        .stdin(Stdio::null())
        .output()
        .expect("the command starts");
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed:\n{said}");
}

pub fn is_installed(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(program).exists())
}
