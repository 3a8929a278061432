//! What one thread of the judge runs programs with.

use std::fs;
use std::io;
use std::path::PathBuf;

use super::{Cancel, Launcher};

pub struct Worker {
    /// For temporary files. No solution can read it.
    pub temp: PathBuf,
    pub cancel: Cancel,
    index: usize,
    confines: bool,
    for_solutions: Option<Launcher>,
    for_jury: Option<Launcher>,
}

impl Worker {
    pub fn new(index: usize, temp: PathBuf, cancel: Cancel, confines: bool) -> Worker {
        Worker { temp, cancel, index, confines, for_solutions: None, for_jury: None }
    }

    /// The launcher for solutions. Like the other, it starts when it is first needed.
    pub fn solutions(&mut self) -> io::Result<&mut Launcher> {
        started(&mut self.for_solutions, || {
            Launcher::start(&self.temp, self.confines, &self.cancel)
        })
    }

    /// The launcher for compilers, checkers and the other programs that are trusted.
    pub fn jury(&mut self) -> io::Result<&mut Launcher> {
        started(&mut self.for_jury, || Launcher::start(&self.temp, false, &self.cancel))
    }

    /// The launchers for solutions and for the jury.
    pub fn both(&mut self) -> io::Result<[&mut Launcher; 2]> {
        Ok([
            started(&mut self.for_solutions, || {
                Launcher::start(&self.temp, self.confines, &self.cancel)
            })?,
            started(&mut self.for_jury, || Launcher::start(&self.temp, false, &self.cancel))?,
        ])
    }

    /// A path that only this worker uses.
    pub fn file(&self, name: &str) -> PathBuf {
        self.temp.join(format!("{}-{name}", self.index))
    }

    pub fn empty_folder(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.file(name);
        if !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir(&folder)?;
        }
        Ok(folder)
    }
}

fn started(
    slot: &mut Option<Launcher>,
    start: impl FnOnce() -> io::Result<Launcher>,
) -> io::Result<&mut Launcher> {
    match slot {
        Some(launcher) => Ok(launcher),
        None => Ok(slot.insert(start()?)),
    }
}
