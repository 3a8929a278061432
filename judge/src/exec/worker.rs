//! What one thread of the judge runs programs with.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::mem;
use std::path::{Path, PathBuf};

use super::scratch::is_empty_folder;
use super::{Cancel, Launcher, Profile, Restriction, Start};
use crate::text::Data;

/// Each program that is kept loaded costs two processes.
const MAX_WARM: usize = 16;

pub struct Worker {
    /// For temporary files. No solution can read it.
    pub temp: PathBuf,
    pub cancel: Cancel,
    index: usize,
    for_solutions: LazyLauncher,
    for_jury: LazyLauncher,
    /// How `launcher_for` starts programs.
    start: Start,
    /// By the IDs of their profiles.
    warm: HashMap<u64, LazyLauncher>,
}

impl Worker {
    pub fn new(index: usize, temp: PathBuf, cancel: Cancel, confines: bool) -> Worker {
        let restriction = if confines {
            Restriction::Full
        } else {
            Restriction::None
        };
        Worker {
            temp,
            cancel,
            index,
            for_solutions: LazyLauncher::new(restriction, Start::Cold),
            for_jury: LazyLauncher::new(Restriction::None, Start::Cold),
            start: Start::Cold,
            warm: HashMap::new(),
        }
    }

    /// The launcher for solutions.
    pub fn solutions(&mut self) -> io::Result<&mut Launcher> {
        self.for_solutions.get(&self.temp, &self.cancel)
    }

    /// Does `work` with this kind of start for the solutions that it runs.
    pub fn starting<T>(&mut self, start: Start, work: impl FnOnce(&mut Worker) -> T) -> T {
        let before = mem::replace(&mut self.start, start);
        let result = work(self);
        self.start = before;
        result
    }

    /// The launcher for one run of a solution.
    pub fn launcher_for(&mut self, profile: &Profile, input: &Data) -> io::Result<&mut Launcher> {
        let has_room = || self.warm.len() < MAX_WARM || self.warm.contains_key(&profile.id);
        if self.start == Start::Cold || !profile.can_start_warm_on(input) || !has_room() {
            return self.solutions();
        }
        let new = LazyLauncher::new(self.for_solutions.restriction, Start::Warm);
        let launcher = self.warm.entry(profile.id).or_insert(new);
        launcher.get(&self.temp, &self.cancel)
    }

    /// The launcher for compilers, checkers and the other programs that are trusted.
    pub fn jury(&mut self) -> io::Result<&mut Launcher> {
        self.for_jury.get(&self.temp, &self.cancel)
    }

    /// The launchers for solutions and for the jury.
    pub fn both(&mut self) -> io::Result<[&mut Launcher; 2]> {
        Ok([
            self.for_solutions.get(&self.temp, &self.cancel)?,
            self.for_jury.get(&self.temp, &self.cancel)?,
        ])
    }

    /// Ends the runs that were queued in vain.
    pub fn drop_queued(&mut self) {
        if let Some(launcher) = &mut self.for_solutions.launcher {
            // A launcher that has died is replaced when it is next needed.
            let _ = launcher.drop_queued();
        }
    }

    /// Ends its launchers, which hold on to each program that they have run.
    pub fn forget_programs(&mut self) {
        self.warm.clear();
        self.for_solutions.launcher = None;
        self.for_jury.launcher = None;
    }

    /// A path that only this worker uses.
    pub fn file(&self, name: &str) -> PathBuf {
        self.temp.join(format!("{}-{name}", self.index))
    }

    pub fn empty_folder(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.file(name);
        if !is_empty_folder(&folder) {
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir(&folder)?;
        }
        Ok(folder)
    }
}

/// A launcher that starts when it is first needed.
struct LazyLauncher {
    restriction: Restriction,
    start: Start,
    launcher: Option<Launcher>,
}

impl LazyLauncher {
    fn new(restriction: Restriction, start: Start) -> LazyLauncher {
        LazyLauncher {
            restriction,
            start,
            launcher: None,
        }
    }

    fn get(&mut self, temp: &Path, cancel: &Cancel) -> io::Result<&mut Launcher> {
        // One that has died is replaced, so that it costs one run and not all that follow.
        if self.launcher.as_ref().is_some_and(Launcher::is_dead) {
            self.launcher = None;
        }
        match &mut self.launcher {
            Some(launcher) => Ok(launcher),
            empty => {
                Ok(empty
                    .insert(Launcher::start(temp, self.restriction, cancel)?.starting(self.start)))
            }
        }
    }
}
