//! What one thread of the judge runs programs with.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::scratch::is_empty_folder;
use super::{Cancel, Launcher, Restriction};

pub struct Worker {
    /// For temporary files. No solution can read it.
    pub temp: PathBuf,
    pub cancel: Cancel,
    index: usize,
    for_solutions: LazyLauncher,
    for_jury: LazyLauncher,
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
            for_solutions: LazyLauncher::new(restriction),
            for_jury: LazyLauncher::new(Restriction::None),
        }
    }

    /// The launcher for solutions.
    pub fn solutions(&mut self) -> io::Result<&mut Launcher> {
        self.for_solutions.get(&self.temp, &self.cancel)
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
    launcher: Option<Launcher>,
}

impl LazyLauncher {
    fn new(restriction: Restriction) -> LazyLauncher {
        LazyLauncher {
            restriction,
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
            empty => Ok(empty.insert(Launcher::start(temp, self.restriction, cancel)?)),
        }
    }
}
