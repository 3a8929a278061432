//! A temporary folder for one benchmark, with its own cache, and the commands that run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::measure::run;

pub const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

pub struct Workspace {
    folder: TempDir,
}

impl Workspace {
    pub fn new() -> Workspace {
        Workspace {
            folder: TempDir::new().expect("there is a temporary folder"),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        let folder = path.parent().expect("the file lies in a folder");
        fs::create_dir_all(folder).expect("the folder is made");
        fs::write(&path, contents).expect("the file is written");
        path
    }

    /// `arguments` are split at white space.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(arguments.split_whitespace())
            .current_dir(self.folder.path())
            .env("JUDGE_CACHE", self.path("cache"));
        command
    }

    /// A program and its arguments. As in a shell, a program with a `/` lies in this folder.
    pub fn command_line(&self, line: &str) -> Command {
        let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
        if program.contains('/') {
            self.command(self.path(program), arguments)
        } else {
            self.command(program, arguments)
        }
    }

    pub fn judge(&self, arguments: &str) -> Command {
        self.command(JUDGE, &format!("{arguments} --sandbox require"))
    }

    /// Builds a C program by hand, and has the judge cache its own build of it.
    pub fn compile(&self, name: &str, source: &str) -> PathBuf {
        self.write(&format!("{name}.c"), source);
        run(&mut self.command_line(&format!("gcc -O2 -static -o {name} {name}.c")));
        self.judge(&format!("exec {name}.c"))
            .stdin(Stdio::null())
            .output()
            .expect("the judge runs");
        self.path(name)
    }
}
