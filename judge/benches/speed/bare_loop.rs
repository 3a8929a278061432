//! The least that any judge does for a case: spawn, read the output, wait and compare.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

pub struct Testcase {
    pub input: String,
    pub answer: String,
}

/// Each input has its answer beside it, in a `.out` file.
pub fn on_files(binary: &Path, inputs: &[PathBuf], jobs: usize) {
    in_parallel(inputs, jobs, |path| {
        let input = File::open(path).expect("the input opens");
        let output = output_of(binary, input);
        let answer = fs::read(path.with_extension("out")).expect("the answer opens");
        assert_eq!(output, answer);
    });
}

pub fn in_memory(binary: &Path, cases: &[Testcase], jobs: usize) {
    in_parallel(cases, jobs, |case| {
        let (reader, mut writer) = io::pipe().expect("a pipe opens");
        writer
            .write_all(case.input.as_bytes())
            .expect("the input fits the pipe");
        drop(writer);
        assert_eq!(output_of(binary, reader), case.answer.as_bytes());
    });
}

fn output_of(binary: &Path, input: impl Into<Stdio>) -> Vec<u8> {
    let child = Command::new(binary)
        .stdin(input)
        .stdout(Stdio::piped())
        .spawn()
        .expect("the binary starts");
    child.wait_with_output().expect("the binary runs").stdout
}

fn in_parallel<T: Sync>(items: &[T], jobs: usize, work: impl Fn(&T) + Sync) {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| {
                while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
                    work(item);
                }
            });
        }
    });
}
