//! Notes every path that one command of a build uses, whichever of its processes does.
//!
//! This runs in a process of its own, between the launcher and the compiler. Each path is inspected
//! before the compiler gets to it and again at the end, which shows an edit during the build.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use serde::{Deserialize, Serialize};

use super::input::{BuildInput, Inspector, State, Use};
use super::stamp::Stamp;
use super::tools;
use crate::exec::{Exit, FileEvent, Hidden, signal_in_words, trace};

/// The first argument that makes the judge's executable a recorder.
pub const RECORDER_FLAG: &str = "--internal-recorder";

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub inputs: Vec<BuildInput>,
    /// Something may have been used unseen, or changed while it was used.
    pub is_unreliable: bool,
    /// Something hidden that it was stopped from changing.
    pub refused_change: Option<PathBuf>,
    /// What it made from scratch among the user's files, where another build may make the same.
    pub intermediates: Vec<PathBuf>,
}

impl Record {
    /// Adds the record of the build's next command.
    pub fn append(&mut self, next: Record) {
        self.inputs.extend(next.inputs);
        self.is_unreliable |= next.is_unreliable;
        self.refused_change = self.refused_change.take().or(next.refused_change);
        self.intermediates.extend(next.intermediates);
    }
}

/// Reads `OUTPUT PRIVATE_FOLDER... -- COMMAND...`, runs the command and writes its record.
/// Standard input says what is hidden.
pub fn record(mut arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let output = PathBuf::from(arguments.next().unwrap_or_default());
    let private = arguments
        .by_ref()
        .take_while(|word| word != "--")
        .map(PathBuf::from);
    let mut hidden: Vec<u8> = Vec::new();
    let _ = io::stdin().read_to_end(&mut hidden);
    let mut recorder = Recorder::new(private.collect(), Hidden::from_bytes(&hidden));
    let mut command = Command::new(arguments.next().unwrap_or_default());
    command.args(arguments).stdin(Stdio::null());

    let exit = trace(command, &mut |event| recorder.guard_and_note(event));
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
    working_folder: PathBuf,
    hidden: Hidden,
    refused_change: Option<PathBuf>,
    /// It remembers where folders lead. That may change, so `has_input_changed` looks afresh.
    inspector: Inspector<'static>,
    inputs: HashMap<OsString, BuildInput>,
    /// For each file, its stamp when it was first used.
    stamps: HashMap<OsString, Option<Stamp>>,
    written: HashSet<PathBuf>,
    created: HashSet<PathBuf>,
    /// What it made and then read.
    read_back: HashSet<PathBuf>,
    is_unreliable: bool,
}

impl Recorder {
    fn new(mut private: Vec<PathBuf>, hidden: Hidden) -> Recorder {
        let real: Vec<PathBuf> = private
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        private.extend(real);
        Recorder {
            private,
            hidden,
            working_folder: std::env::current_dir().unwrap_or_default(),
            ..Recorder::default()
        }
    }

    /// Landlock cannot keep the cases from being changed and still let a build write beside them.
    fn guard_and_note(&mut self, event: FileEvent) -> ControlFlow<()> {
        if let Some(path) = self.hidden_path_changed_by(&event) {
            self.refused_change.get_or_insert(path.into());
            return ControlFlow::Break(());
        }
        self.note(event);
        ControlFlow::Continue(())
    }

    fn hidden_path_changed_by<'a>(&self, event: &'a FileEvent) -> Option<&'a Path> {
        match event {
            FileEvent::Write(path) | FileEvent::Update(path) | FileEvent::Create(path)
                if !path.is_dir() && self.hidden.is_changed_by_writing(path) =>
            {
                Some(path)
            }
            FileEvent::Remove(path) if self.hidden.is_changed_by_removing(path) => Some(path),
            FileEvent::MoveAway(path) if self.hidden.is_changed_by_moving(path) => Some(path),
            FileEvent::SetMode(path) if self.hidden.covers_target_of(path) => Some(path),
            _ => None,
        }
    }

    fn note(&mut self, event: FileEvent) {
        match event {
            FileEvent::Remove(_) | FileEvent::SetMode(_) => {}
            // What the file held goes on under a name that counts as the build's own.
            FileEvent::MoveAway(path) => {
                let is_own = path.ancestors().any(|above| self.created.contains(above));
                self.is_unreliable |= !is_own && self.is_users(&path);
            }
            FileEvent::Probe(path) => self.note_use(&path, Use::Presence),
            FileEvent::Stat(path) => self.note_use(&path, Use::Times),
            FileEvent::Read(path) => self.note_use(&path, Use::Contents),
            FileEvent::List(path) => self.note_use(&path, Use::Listing),
            FileEvent::Update(path) if path.exists() && self.is_users(&path) => {
                self.note_use(&path, Use::Contents);
                self.note_write(path);
            }
            FileEvent::Write(path) | FileEvent::Update(path) if path.exists() => {
                self.note_write(path)
            }
            FileEvent::Create(path) if path.is_dir() => self.note_use(&path, Use::Presence),
            FileEvent::Write(path) | FileEvent::Update(path) | FileEvent::Create(path) => {
                self.created.insert(path.clone());
                self.note_write(path);
            }
            FileEvent::Unknown => self.is_unreliable = true,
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
        if path.ancestors().any(|above| self.created.contains(above)) {
            if used == Use::Contents {
                self.read_back.insert(path);
            }
            return;
        }
        if is_volatile(&path) || (used < Use::Contents && self.written.contains(&path)) {
            return;
        }
        let stamp = file_stamp(&path);
        let key = path.as_os_str();
        if *self.stamps.entry(key.into()).or_insert(stamp) != stamp {
            self.is_unreliable = true;
        }
        if self.inputs.get(key).is_none_or(|known| known.used < used) {
            self.inputs
                .insert(key.into(), self.inspector.input(&path, used));
        }
    }

    /// Whether it belongs neither to this build, nor to a tool, nor to the machine.
    fn is_users(&self, path: &Path) -> bool {
        self.outside_private_folders(path).is_some_and(|path| {
            !is_volatile(&path) && !tools::is_tool_state(&path, &self.working_folder)
        })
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

    fn has_input_changed(&self) -> bool {
        let mut inspector = Inspector::default();
        let is_rewritten =
            |(path, stamp): (&OsString, &Option<Stamp>)| file_stamp(path.as_ref()) != *stamp;
        self.stamps.iter().any(is_rewritten)
            || !self
                .inputs
                .values()
                .all(|input| inspector.is_unchanged(input))
    }

    fn users_among(&self, paths: &HashSet<PathBuf>) -> Vec<PathBuf> {
        paths
            .iter()
            .filter(|path| self.is_users(path))
            .cloned()
            .collect()
    }

    fn finish(self) -> Record {
        let mut inputs: Vec<BuildInput> =
            self.inputs.values().cloned().map(topmost_absence).collect();
        // The next build may take such a file as it finds it.
        for path in self.users_among(&self.read_back) {
            if path.is_file() {
                inputs.push(Inspector::default().input(&path, Use::Contents));
            }
        }
        inputs.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        inputs.dedup();
        let mut intermediates = self.users_among(&self.created);
        intermediates.retain(|path| !self.inputs.contains_key(path.as_os_str()));
        Record {
            inputs,
            is_unreliable: self.is_unreliable || self.has_input_changed(),
            refused_change: self.refused_change.clone(),
            intermediates,
        }
    }
}

/// Whether it describes the machine at this moment, which no compiler's output depends on.
fn is_volatile(path: &Path) -> bool {
    ["/proc", "/sys", "/dev"]
        .iter()
        .any(|top| path.starts_with(top))
        && !path.starts_with("/dev/shm")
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
fn topmost_absence(input: BuildInput) -> BuildInput {
    if input.state != State::Absent {
        return input;
    }
    let missing = input
        .path
        .ancestors()
        .take_while(|path| !path.exists())
        .last();
    BuildInput {
        path: missing.unwrap_or(&input.path).into(),
        used: Use::Presence,
        state: State::Absent,
    }
}
