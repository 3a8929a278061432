//! Timing contenders against each other.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

pub type Contender<'a> = (&'a str, Box<dyn FnMut() + 'a>);

pub fn run(command: &mut Command) {
    let output = command
        .stdin(Stdio::null())
        .output()
        .expect("the command starts");
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed:\n{said}");
}

pub fn command(name: &str, mut command: Command) -> Contender<'_> {
    (name, Box::new(move || run(&mut command)))
}

pub fn is_installed(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(program).exists())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs the contenders in turn, round after round, and prints each one's median time and its
/// median ratio to the first one's time in the same round.
pub fn race(title: &str, rounds: usize, mut contenders: Vec<Contender<'_>>) {
    let mut times: Vec<Vec<f64>> = vec![Vec::new(); contenders.len()];
    for _ in 0..rounds {
        for ((_, work), times) in contenders.iter_mut().zip(&mut times) {
            let started = Instant::now();
            work();
            times.push(started.elapsed().as_secs_f64());
        }
    }
    println!("{title} ({rounds} rounds)");
    for ((name, _), own) in contenders.iter().zip(&times) {
        let ratio = median(
            own.iter()
                .zip(&times[0])
                .map(|(own, base)| own / base)
                .collect(),
        );
        println!(
            "  {name:28} {:10.1} ms {ratio:7.2}x",
            median(own.clone()) * 1000.0
        );
    }
}

/// Prints the peak memory of the command's own process, as last seen in `/proc`.
pub fn print_peak_memory(mut command: Command) {
    let mut child = command
        .stdout(Stdio::null())
        .spawn()
        .expect("the command starts");
    let mut peak_kib: Option<f64> = None;
    while child
        .try_wait()
        .expect("the command can be waited for")
        .is_none()
    {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let figure = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?
                .trim_end_matches("kB")
                .trim()
                .parse()
                .ok()
        });
        peak_kib = figure.or(peak_kib);
        thread::sleep(Duration::from_millis(1));
    }
    if let Some(kib) = peak_kib {
        println!(
            "  {:28} {:10.1} MiB",
            "the judge's peak memory",
            kib / 1024.0
        );
    }
}

fn in_parallel(jobs: usize, count: usize, work: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    let indices = || {
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&index| index < count)
    };
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| indices().for_each(&work));
        }
    });
}

fn bare(binary: &Path) -> Command {
    let mut command = Command::new(binary);
    command.stdout(Stdio::piped());
    command
}

/// The least that any judge does: spawn, read the output, compare and wait.
pub fn bare_loop(binary: &Path, inputs: &[PathBuf], jobs: usize) {
    in_parallel(jobs, inputs.len(), |index| {
        let input = fs::File::open(&inputs[index]).expect("the input opens");
        let output = bare(binary)
            .stdin(input)
            .spawn()
            .and_then(|child| child.wait_with_output());
        let answer = fs::read(inputs[index].with_extension("out")).expect("the answer opens");
        assert_eq!(output.expect("the binary runs").stdout, answer);
    });
}

/// The same for inputs and answers that are in memory.
pub fn bare_loop_in_memory(binary: &Path, cases: &[(String, String)], jobs: usize) {
    in_parallel(jobs, cases.len(), |index| {
        let (input, answer) = &cases[index];
        let (reader, mut writer) = std::io::pipe().expect("a pipe opens");
        writer
            .write_all(input.as_bytes())
            .expect("the input fits the pipe");
        drop(writer);
        let output = bare(binary)
            .stdin(reader)
            .spawn()
            .and_then(|child| child.wait_with_output());
        assert_eq!(output.expect("the binary runs").stdout, answer.as_bytes());
    });
}
