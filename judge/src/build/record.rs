//! Notes every path that one command of a build uses, whichever of its processes does.
//!
//! This runs in a process of its own, between the launcher and the compiler. Each path is inspected
//! before the compiler gets to it and again at the end, which shows an edit during the build.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, ExitCode};

use serde::{Deserialize, Serialize};

use super::input::{Input, Inspector, State, Use};
use super::stamp::Stamp;
use crate::exec::{Exit, FileEvent, signal_in_words, trace};

/// The first argument that makes the judge's executable a recorder.
pub const RECORDER_FLAG: &str = "--internal-recorder";

/// They describe the machine at this moment, and no compiler's output depends on them.
const VOLATILE: [&str; 3] = ["/proc", "/sys", "/dev"];

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub inputs: Vec<Input>,
    /// Something may have been used unseen, or changed while it was used.
    pub has_doubts: bool,
}

/// Reads `OUTPUT PRIVATE_FOLDER... -- COMMAND...`, runs the command and writes its record.
pub fn record(mut arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let output = PathBuf::from(arguments.next().unwrap_or_default());
    let private = arguments
        .by_ref()
        .take_while(|word| word != "--")
        .map(PathBuf::from);
    let mut recorder = Recorder::new(private.collect());
    let mut command = Command::new(arguments.next().unwrap_or_default());
    command.args(arguments);

    let exit = trace(command, &mut |event| recorder.note(event));
    // A missing record only means that the build is not reused.
    if let Ok(text) = serde_json::to_vec(&recorder.finish()) {
        let _ = fs::write(output, text);
    }
    match exit {
        Ok(Exit::Code(code)) => ExitCode::from(code as u8),
        Ok(Exit::Signal(signal)) => {
            eprintln!("{}", signal_in_words(signal));
            ExitCode::from(128 + signal as u8)
        }
        Err(error) => {
            eprintln!("cannot start the command: {error}");
            ExitCode::from(127)
        }
    }
}

#[derive(Default)]
struct Recorder {
    /// The build's own folders, whose contents come from the build.
    private: Vec<PathBuf>,
    inputs: BTreeMap<OsString, Input>,
    /// For each file, its stamp when it was first used.
    stamps: HashMap<OsString, Option<Stamp>>,
    written: HashSet<PathBuf>,
    created: HashSet<PathBuf>,
    has_doubts: bool,
}

impl Recorder {
    fn new(mut private: Vec<PathBuf>) -> Recorder {
        let real: Vec<PathBuf> = private
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        private.extend(real);
        Recorder {
            private,
            ..Recorder::default()
        }
    }

    fn note(&mut self, event: FileEvent) {
        match event {
            FileEvent::Probe(path) => self.note_use(&path, Use::Presence),
            FileEvent::Stat(path) => self.note_use(&path, Use::Times),
            FileEvent::Read(path) => self.note_use(&path, Use::Contents),
            FileEvent::List(path) => self.note_use(&path, Use::Listing),
            FileEvent::Write(path) if path.exists() => self.note_write(path),
            FileEvent::Create(path) if path.is_dir() => self.note_use(&path, Use::Presence),
            FileEvent::Write(path) | FileEvent::Create(path) => {
                self.created.insert(path.clone());
                self.note_write(path);
            }
            FileEvent::Unknown => self.has_doubts = true,
        }
    }

    /// A log or a lock is no input, unless the build reads it too.
    fn note_write(&mut self, path: PathBuf) {
        if self
            .inputs
            .get(path.as_os_str())
            .is_some_and(|input| input.used < Use::Contents)
        {
            self.inputs.remove(path.as_os_str());
            self.stamps.remove(path.as_os_str());
        }
        self.written.insert(path);
    }

    fn note_use(&mut self, path: &Path, used: Use) {
        let Some(path) = self.outside_private_folders(path) else {
            return;
        };
        let is_output = path.ancestors().any(|above| self.created.contains(above))
            || (used < Use::Contents && self.written.contains(&path));
        if is_output || VOLATILE.iter().any(|folder| path.starts_with(folder)) {
            return;
        }
        let stamp = file_stamp(&path);
        let key = path.as_os_str();
        if *self.stamps.entry(key.into()).or_insert(stamp) != stamp {
            self.has_doubts = true;
        }
        if self.inputs.get(key).is_none_or(|known| known.used < used) {
            self.inputs
                .insert(key.into(), Inspector::default().input(&path, used));
        }
    }

    /// `None` for a path within the build's own folders, unless a link there leads out again.
    fn outside_private_folders(&self, path: &Path) -> Option<PathBuf> {
        let Some(top) = self.private.iter().find(|top| path.starts_with(top)) else {
            return Some(path.into());
        };
        let mut reached = top.clone();
        let mut rest = path.strip_prefix(top).ok()?.components();
        while reached.starts_with(top) {
            match rest.next()? {
                Component::ParentDir => drop(reached.pop()),
                name => reached.push(name),
            }
            if let Ok(target) = fs::read_link(&reached) {
                reached.pop();
                reached.push(target);
            }
        }
        reached.extend(rest);
        self.outside_private_folders(&reached)
    }

    fn finish(self) -> Record {
        let mut inspector = Inspector::default();
        let has_changed = self
            .stamps
            .iter()
            .any(|(path, stamp)| file_stamp(path.as_ref()) != *stamp)
            || !self
                .inputs
                .values()
                .all(|input| inspector.is_unchanged(input));
        let mut inputs: Vec<Input> = self.inputs.into_values().map(topmost_absence).collect();
        inputs.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        inputs.dedup();
        Record {
            inputs,
            has_doubts: self.has_doubts || has_changed,
        }
    }
}

/// A folder's stamp changes with each entry that comes or goes, which is not the build's concern.
fn file_stamp(path: &Path) -> Option<Stamp> {
    path.metadata()
        .ok()
        .filter(|file| file.is_file())
        .as_ref()
        .map(Stamp::new)
}

/// Compilers try each header in many folders. One missing folder stands for all that it would hold.
fn topmost_absence(input: Input) -> Input {
    if input.state != State::Absent {
        return input;
    }
    let missing = input
        .path
        .ancestors()
        .take_while(|path| !path.exists())
        .last();
    Input {
        path: missing.unwrap_or(&input.path).into(),
        used: Use::Presence,
        state: State::Absent,
    }
}
