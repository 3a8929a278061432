//! Runs one command of a build under limits, and tells a bad source from trouble of the machine's.

use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::environment::Variables;
use super::input::{State, Use};
use super::job::Job;
use super::record::{RECORDER_FLAG, Record};
use super::stage::STAGE;
use super::{BuildError, BuildSettings};
use crate::error::Error;
use crate::exec::{
    Access, Exit, Grants, Observed, Profile, Stdin, Stop, Streams, free_room, own_executable,
};
use crate::model::{Limits, Size, show_duration};
use crate::text::Data;

#[derive(Clone)]
pub struct Step {
    pub words: Vec<OsString>,
    /// Where it starts.
    pub folder: PathBuf,
    pub variables: Variables,
    pub limits: Limits,
    /// Folders of the cache in which its tool keeps state of its own.
    pub work_folders: Vec<PathBuf>,
    /// Its tool never lets a file's times stand for the contents.
    pub ignores_times: bool,
}

impl Step {
    pub fn new(words: Vec<OsString>, settings: &BuildSettings, variables: &Variables) -> Step {
        Step {
            words,
            folder: settings.root.clone(),
            variables: variables.clone(),
            limits: Limits {
                time: settings.time_limit,
                memory: Size::from_mib(4096),
                output: Size::from_mib(1024),
            },
            work_folders: Vec::new(),
            ignores_times: false,
        }
    }

    pub fn with(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Step {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.insert(name.into(), value.into());
    }

    fn profile(&self, command: Vec<OsString>, streams: Streams) -> Profile {
        let mut profile = Profile::new(command, self.limits);
        profile.environment = self.variables.clone().into_iter().collect();
        profile.folder = Some(self.folder.clone());
        profile.streams = streams;
        profile
    }
}

impl Job<'_> {
    /// Runs a compiler, confined and recorded.
    pub fn run(&mut self, step: &Step) -> Result<(), BuildError> {
        self.ask_all(step).map(drop)
    }

    /// The same, and returns all that it printed.
    pub fn ask_all(&mut self, step: &Step) -> Result<String, BuildError> {
        self.run_recorded(step, Streams::Merged)
    }

    /// The same, and returns its standard output only.
    pub fn ask(&mut self, step: &Step) -> Result<String, BuildError> {
        self.run_recorded(step, Streams::Separate)
    }

    /// For a command that downloads dependencies and runs none of their code. It gets the whole
    /// environment, for proxies and credentials, and is neither confined nor recorded.
    pub fn download(&mut self, step: &Step) -> Result<String, BuildError> {
        let mut open = step.clone();
        open.variables = std::env::vars_os().chain(open.variables).collect();
        let (printed, observed) =
            self.execute(&open.profile(open.words.clone(), Streams::Separate))?;
        self.outcome(step, printed, &observed)
    }

    fn run_recorded(&mut self, step: &Step, streams: Streams) -> Result<String, BuildError> {
        let record_file = self.worker.file("record");
        let _ = fs::remove_file(&record_file);
        let own = [vec![self.folder.to_path_buf()], step.work_folders.clone()].concat();
        let recorder = own_executable()?;

        let mut command: Vec<OsString> = vec![recorder.clone().into(), RECORDER_FLAG.into()];
        command.push(record_file.clone().into());
        command.extend(own.iter().chain([&self.worker.temp]).map(OsString::from));
        command.push("--".into());
        command.extend(step.words.iter().cloned());
        let mut profile = step.profile(command, streams);
        if let Some(hidden) = &self.settings.hidden {
            let closed = vec![self.cache.folder.clone(), self.worker.temp.clone()];
            let own = [own, vec![recorder]].concat();
            profile.access = Some(Access::most(
                Grants {
                    own,
                    closed,
                    ..Grants::default()
                },
                hidden,
            ));
        }

        let (printed, observed) = self.execute(&profile)?;
        self.add_record(&record_file, step);
        self.outcome(step, printed, &observed)
    }

    fn execute(&mut self, profile: &Profile) -> Result<(String, Observed), BuildError> {
        let kept: u64 = if profile.streams == Streams::Merged {
            1 << 16
        } else {
            1 << 26
        };
        let nothing = Data::Bytes(Vec::new());
        let mut running = self
            .worker
            .jury()?
            .run(profile, Vec::new(), Stdin::Data(&nothing))?;
        let mut printed: Vec<u8> = Vec::new();
        running.by_ref().take(kept).read_to_end(&mut printed)?;
        Ok((String::from_utf8_lossy(&printed).into(), running.finish()?))
    }

    fn add_record(&mut self, file: &Path, step: &Step) {
        let text = fs::read(file).unwrap_or_default();
        let Ok(Record { inputs, has_doubts }) = serde_json::from_slice(&text) else {
            self.record.has_doubts = true;
            return;
        };
        self.record.has_doubts |= has_doubts;
        for input in inputs {
            let is_file = matches!(input.state, State::File { .. } | State::Unreadable);
            if !(step.ignores_times && input.used == Use::Times && is_file) {
                self.record.inputs.push(input);
            }
        }
    }

    fn outcome(
        &self,
        step: &Step,
        printed: String,
        observed: &Observed,
    ) -> Result<String, BuildError> {
        if observed.exit == Exit::Code(0) && observed.stop.is_none() {
            return Ok(printed);
        }
        let said = match observed.stderr.is_empty() {
            true => printed,
            false => String::from_utf8_lossy(&observed.stderr).into(),
        };
        let said = said.replace(&format!("{}/", self.folder.join(STAGE).display()), "");
        let errors = first_errors(&said);
        if let Some(fault) = self.disk_trouble(&said) {
            return Err(fault.into());
        }
        let limit = match observed.stop {
            Some(Stop::Cpu | Stop::Wall) => Some(show_duration(step.limits.time)),
            Some(Stop::Memory) => Some(step.limits.memory.to_string()),
            _ => None,
        };
        if let Some(limit) = limit {
            return Err(BuildError::Rejected(format!(
                "the build took more than {limit}\n{errors}"
            )));
        }
        // A shell's codes for a command that cannot be run, and for one that was killed from outside.
        let is_set_up = matches!(
            observed.exit,
            Exit::Code(126 | 127 | 137 | 143) | Exit::Signal(_)
        );
        if observed.stop.is_none() && (is_set_up || was_killed(&said)) {
            let tool = Path::new(&step.words[0]).display();
            return Err(BuildError::Unusable {
                tool: tool.to_string(),
                cause: errors,
            });
        }
        if errors.is_empty() {
            return Err(BuildError::Rejected(
                "the compiler failed without a word".into(),
            ));
        }
        Err(BuildError::Rejected(errors))
    }

    /// A compiler that runs out of room removes its files, so the disk need not be full afterwards.
    fn disk_trouble(&self, said: &str) -> Option<Error> {
        let said = said.to_lowercase();
        let says_full = said.contains("no space left on device");
        let enough = if says_full {
            Size::from_mib(4096)
        } else {
            Size::from_mib(4)
        };
        let disks = [&self.cache.folder, &self.worker.temp];
        let (room, folder) = disks
            .into_iter()
            .filter_map(|disk| Some((free_room(disk)?, disk)))
            .min()?;
        if room < enough {
            return Some(Error::at(
                folder,
                format!("the disk is full: {room} is too little for a build"),
            ));
        }
        if said.contains("quota exceeded") {
            return Some(Error::at(folder, "the disk is full: your quota is used up"));
        }
        if said.contains("invalid cross-device link") && self.settings.hidden.is_some() {
            return Some(Error::new(
                "before Linux 5.19, a confined build cannot move files between folders; use --sandbox off",
            ));
        }
        None
    }
}

/// How GCC and Clang say that one of their own processes was killed, as when memory runs short.
fn was_killed(said: &str) -> bool {
    let signs = [
        "fatal error: Killed signal terminated program",
        "error: unable to execute command: Killed",
    ];
    said.lines().any(|line| {
        line.split_once(": ")
            .is_some_and(|(_, rest)| signs.iter().any(|sign| rest.starts_with(sign)))
    })
}

/// Warnings may come first and crowd the errors out.
fn first_errors(said: &str) -> String {
    const CONTEXT: usize = 3;
    let lines: Vec<&str> = said.lines().collect();
    let first = lines
        .iter()
        .position(|line| line.contains("error"))
        .unwrap_or(0);
    let start = if first > 2 * CONTEXT {
        first - CONTEXT
    } else {
        0
    };
    lines[start..]
        .iter()
        .map(|line| format!("{line}\n"))
        .collect()
}
