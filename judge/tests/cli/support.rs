use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal};
use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const NOBODY: u32 = 65534;
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// Says whether a test can run here. Under `JUDGE_TEST_ALL=1`, every test must.
pub fn available(what: &str, is_there: bool) -> bool {
    if !is_there {
        assert!(
            std::env::var_os("JUDGE_TEST_ALL").is_none_or(|all| all != "1"),
            "{what} is missing"
        );
        let _ = writeln!(std::io::stderr(), "skipped: this test needs {what}");
    }
    is_there
}

pub fn which(tool: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(tool))
        .find(|path| path.is_file())
}

/// Skips the test unless these programs or features of the system are there.
macro_rules! needs {
    ($($tool:literal),*) => {
        $(if !$crate::support::available($tool, $crate::support::has($tool)) { return; })*
    };
}
pub(crate) use needs;

pub fn has(feature: &str) -> bool {
    match feature {
        "Linux" => Path::new("/proc/thread-self/children").exists(),
        "Landlock" => !Folder::new()
            .script("a", "")
            .judge("exec a --sandbox require")
            .text
            .contains("cannot be met"),
        tool => which(tool).is_some(),
    }
}

/// A temporary project, with a cache and a temporary folder of its own beside it.
pub struct Folder {
    top: TempDir,
    variables: Vec<(&'static str, String)>,
    is_for_nobody: bool,
}

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    /// Standard output and then standard error.
    pub text: String,
}

impl Folder {
    pub fn new() -> Folder {
        let top = TempDir::new().unwrap();
        ["project", "temp"]
            .iter()
            .for_each(|name| fs::create_dir(top.path().join(name)).unwrap());
        Folder {
            top,
            variables: Vec::new(),
            is_for_nobody: false,
        }
    }

    /// A project with one problem, `p`, that has these settings and these inputs and answers.
    pub fn problem(settings: &str, cases: &[(&str, &str)]) -> Folder {
        let folder = Folder::new();
        folder.write("judge.toml", format!("[problems.p]\n{settings}\n"));
        for (number, (input, answer)) in (1..).zip(cases) {
            folder
                .write(&format!("cases/p/{number}.in"), input)
                .write(&format!("cases/p/{number}.out"), answer);
        }
        folder
    }

    /// A copy of this repository's problems, with only the named solutions.
    pub fn puzzles(solutions: &[&str]) -> Folder {
        let folder = Folder::new();
        folder.copy("judge.toml").copy("cases");
        for solution in solutions {
            folder.copy(&format!("solutions/{solution}"));
        }
        folder
    }

    pub fn copy(&self, name: &str) -> &Folder {
        for entry in walkdir::WalkDir::new(Path::new(REPOSITORY).join(name))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            self.write(
                entry
                    .path()
                    .strip_prefix(REPOSITORY)
                    .unwrap()
                    .to_str()
                    .unwrap(),
                fs::read(entry.path()).unwrap(),
            );
        }
        self
    }

    /// When the tests run as root, the judge runs as an ordinary user from here on.
    pub fn without_root(mut self) -> Folder {
        self.is_for_nobody = rustix::process::geteuid().is_root();
        if self.is_for_nobody {
            // `cp` holds no file open while another test's thread starts a process.
            assert!(
                Command::new("cp")
                    .arg(JUDGE)
                    .arg(self.outside("judge"))
                    .status()
                    .unwrap()
                    .success()
            );
        }
        self
    }

    /// Sets a variable of the judge's environment.
    pub fn with(mut self, name: &'static str, value: impl AsRef<Path>) -> Folder {
        self.variables
            .push((name, value.as_ref().display().to_string()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.outside("project").join(name)
    }

    pub fn outside(&self, name: &str) -> PathBuf {
        self.top.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Folder {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn remove(&self, name: &str) -> &Folder {
        fs::remove_file(self.path(name))
            .or_else(|_| fs::remove_dir_all(self.path(name)))
            .unwrap();
        self
    }

    pub fn chmod(&self, name: &str, mode: u32) -> &Folder {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
        self
    }

    pub fn script(&self, name: &str, body: &str) -> &Folder {
        self.write(name, format!("#!/bin/sh\n{body}\n"))
            .chmod(name, 0o755)
    }

    /// A C program with the usual headers. It ends after a minute whatever it does.
    pub fn c(&self, name: &str, declarations: &str, main: &str) -> &Folder {
        let headers = [
            "assert", "fcntl", "pthread", "signal", "stdio", "stdlib", "string", "time", "unistd",
            "sys/wait",
        ];
        let headers: String = headers
            .iter()
            .map(|name| format!("#include <{name}.h>\n"))
            .collect();
        let burn = "void burn(double seconds) { clock_t start = clock(); while (clock() - start < seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 100000; i++); }";
        let touch = "void touch(long mib) { volatile char *p = malloc(mib << 20); for (long i = 0; i < mib << 20; i += 4096) p[i] = 1; }";
        self.write(name, format!("{headers}{burn}\n{touch}\n{declarations}\nint main(int argc, char **argv) {{ alarm(60); {main}; return 0; }}\n"))
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("JUDGE_CACHE", self.outside("cache"))
            .env("TMPDIR", self.outside("temp"));
        for name in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "GITHUB_WORKSPACE",
            "CARGO_PKG_NAME",
            "NO_COLOR",
        ] {
            command.env_remove(name);
        }
        command
            .envs(self.variables.clone())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Words are split at spaces, outside single quotes.
    pub fn judge_command(&self, line: &str) -> Command {
        let mut command = self.command(if self.is_for_nobody {
            self.outside("judge")
        } else {
            JUDGE.into()
        });
        if self.is_for_nobody {
            for entry in walkdir::WalkDir::new(self.top.path()).into_iter().flatten() {
                std::os::unix::fs::lchown(entry.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            }
            command
                .uid(NOBODY)
                .gid(NOBODY)
                .env("HOME", self.outside(""))
                .env("PATH", "/usr/bin:/bin");
        }
        for (index, part) in line.split('\'').enumerate() {
            command.args(if index % 2 == 1 {
                vec![part]
            } else {
                part.split_whitespace().collect()
            });
        }
        command
    }

    pub fn judge(&self, line: &str) -> Outcome {
        self.judge_with_input(line, "")
    }

    pub fn judge_with_input(&self, line: &str, input: &str) -> Outcome {
        let mut child = self.judge_command(line).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        Outcome::of(child)
    }

    /// Runs a shell command, in which `judge` is the binary under test.
    pub fn shell(&self, script: &str) -> Outcome {
        let path = format!(
            "{}:{}",
            Path::new(JUDGE).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        Outcome::of(
            self.command("sh")
                .arg("-ec")
                .arg(script)
                .env("PATH", path)
                .stdin(Stdio::null())
                .spawn()
                .unwrap(),
        )
    }

    /// The JSON report of a run that must end with `code`.
    #[track_caller]
    pub fn report(&self, line: &str, code: i32) -> Value {
        let report = self.judge(&format!("{line} --json -")).exits(code).json();
        assert_eq!(report["ok"], code == 0);
        report
    }

    pub fn start(&self, line: &str) -> Live {
        let mut child = self.judge_command(line).spawn().unwrap();
        let (sender, lines) = channel();
        let streams: [Box<dyn std::io::Read + Send>; 2] = [
            Box::new(child.stdout.take().unwrap()),
            Box::new(child.stderr.take().unwrap()),
        ];
        for stream in streams {
            let sender = sender.clone();
            std::thread::spawn(move || {
                BufReader::new(stream)
                    .lines()
                    .map_while(Result::ok)
                    .try_for_each(|line| sender.send(line))
            });
        }
        Live { child, lines }
    }

    /// The command lines of the live processes that were started for this folder.
    pub fn processes(&self) -> Vec<String> {
        let listing = Command::new("ps")
            .args(["-A", "-ww", "-o", "args="])
            .output()
            .unwrap()
            .stdout;
        let top = self.top.path().to_str().unwrap();
        String::from_utf8_lossy(&listing)
            .lines()
            .filter(|line| line.contains(top))
            .map(String::from)
            .collect()
    }

    pub fn running_programs(&self) -> usize {
        let cache = self.outside("cache");
        self.processes()
            .iter()
            .filter(|line| Path::new(line).starts_with(&cache) && line.ends_with("/program"))
            .count()
    }
}

impl Outcome {
    pub fn of(child: Child) -> Outcome {
        let output = child.wait_with_output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let text = stdout.clone() + &String::from_utf8(output.stderr).unwrap();
        Outcome {
            code: output.status.code().unwrap_or(-1),
            stdout,
            text,
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Outcome {
        assert_eq!(self.code, code, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Outcome {
        assert!(self.text.contains(part), "no {part:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn omits(self, part: &str) -> Outcome {
        assert!(!self.text.contains(part), "{part:?} in:\n{}", self.text);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}", self.text))
    }
}

/// A judge that is still running. It is killed when dropped.
pub struct Live {
    pub child: Child,
    lines: Receiver<String>,
}

impl Live {
    /// Everything printed since the last call, up to the line that holds `part`.
    #[track_caller]
    pub fn until(&self, part: &str) -> String {
        let mut text = String::new();
        while !text.contains(part) {
            text += &(self
                .lines
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|_| panic!("no {part:?} in:\n{text}"))
                + "\n");
        }
        text
    }

    pub fn signal(&mut self, signal: Signal) -> Option<i32> {
        rustix::process::kill_process(Pid::from_child(&self.child), signal).unwrap();
        self.child.wait().unwrap().code()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[track_caller]
pub fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < PATIENCE / 2,
            "waited in vain until {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn solution<'a>(report: &'a Value, name: &str) -> &'a Value {
    let is_named =
        |solution: &&Value| Path::new(solution["solution"].as_str().unwrap()).ends_with(name);
    report["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .find(is_named)
        .unwrap_or_else(|| panic!("no {name} in {report:#}"))
}

/// One field of each case of a solution, joined by spaces.
pub fn column(solution: &Value, field: &str) -> String {
    solution["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case[field].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Checks the verdict and the message of each case of a solution.
#[track_caller]
pub fn assert_cases(solution: &Value, expected: &[(&str, &str)]) {
    let cases = solution["cases"].as_array().unwrap();
    assert_eq!(cases.len(), expected.len(), "{solution:#}");
    for (case, (verdict, message)) in cases.iter().zip(expected) {
        let is_right =
            case["verdict"] == *verdict && case["message"].as_str().unwrap().contains(message);
        assert!(
            is_right,
            "{}: expected {verdict} {message:?}: {case:#}",
            solution["solution"]
        );
    }
}
