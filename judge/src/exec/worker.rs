//! What one thread of the judge runs programs with.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::{Cancel, Launcher, Restriction};

pub struct Worker {
    /// For temporary files. No solution can read it.
    pub temp: PathBuf,
    pub cancel: Cancel,
    index: usize,
    restriction: Restriction,
    for_solutions: Option<Launcher>,
    for_jury: Option<Launcher>,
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
            restriction,
            for_solutions: None,
            for_jury: None,
        }
    }

    /// The launcher for solutions. Like the other, it starts when it is first needed.
    pub fn solutions(&mut self) -> io::Result<&mut Launcher> {
        started(
            &mut self.for_solutions,
            self.restriction,
            &self.temp,
            &self.cancel,
        )
    }

    /// The launcher for compilers, checkers and the other programs that are trusted.
    pub fn jury(&mut self) -> io::Result<&mut Launcher> {
        started(
            &mut self.for_jury,
            Restriction::None,
            &self.temp,
            &self.cancel,
        )
    }

    /// The launchers for solutions and for the jury.
    pub fn both(&mut self) -> io::Result<[&mut Launcher; 2]> {
        Ok([
            started(
                &mut self.for_solutions,
                self.restriction,
                &self.temp,
                &self.cancel,
            )?,
            started(
                &mut self.for_jury,
                Restriction::None,
                &self.temp,
                &self.cancel,
            )?,
        ])
    }

    /// A path that only this worker uses.
    pub fn file(&self, name: &str) -> PathBuf {
        self.temp.join(format!("{}-{name}", self.index))
    }

    pub fn empty_folder(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.file(name);
        if !folder
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none())
        {
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir(&folder)?;
        }
        Ok(folder)
    }
}

/// A launcher that has died is replaced, so that it costs one run and not all that follow.
fn started<'a>(
    slot: &'a mut Option<Launcher>,
    restriction: Restriction,
    temp: &Path,
    cancel: &Cancel,
) -> io::Result<&'a mut Launcher> {
    slot.take_if(|launcher| launcher.is_dead());
    match slot {
        Some(launcher) => Ok(launcher),
        None => Ok(slot.insert(Launcher::start(temp, restriction, cancel)?)),
    }
}
