//! Every write outside the cache. A file appears whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::lock::ProjectLock;
use crate::error::{At, Error, Result};
use crate::evaluate::Testcase;
use crate::paths::is_ignored;
use crate::problem::Problem;
use crate::text::Data;

fn written_beside(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let file = tempfile::Builder::new()
        .prefix(".judge-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    write_all(file.as_file(), write)?;
    Ok(file)
}

fn write_all(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out).and_then(|()| out.flush())
}

pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let existing = path.metadata().ok();
    let is_descriptor = path.starts_with("/dev/stdout") || path.starts_with("/dev/fd");
    if is_descriptor || existing.as_ref().is_some_and(|file| !file.is_file()) {
        // A device or a pipe cannot be swapped for a new file.
        return write_all(&File::options().append(true).open(path)?, write);
    }
    let path = path.canonicalize().unwrap_or(path.into());
    let file = written_beside(&path, write)?;
    if let Some(old) = existing {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path)?;
    Ok(())
}

pub struct NewFile {
    pub path: PathBuf,
    pub contents: Data,
}

impl NewFile {
    pub fn with_text(path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> NewFile {
        NewFile {
            path: path.into(),
            contents: Data::Bytes(text.into()),
        }
    }

    fn create(&self) -> io::Result<()> {
        let copy = |out: &mut dyn Write| io::copy(&mut self.contents.open()?, out).map(drop);
        written_beside(&self.path, copy)?.persist_noclobber(&self.path)?;
        Ok(())
    }
}

/// Creates all the files or none, and never overwrites one.
pub fn create(files: &[NewFile]) -> Result<()> {
    if let Some(taken) = files
        .iter()
        .find(|file| file.path.symlink_metadata().is_ok())
    {
        return Err(Error::at(
            &taken.path,
            "this file exists already, and is never overwritten",
        ));
    }
    for (done, file) in files.iter().enumerate() {
        file.create()
            .at(&file.path)
            .inspect_err(|_| remove(&files[..done]))?;
    }
    Ok(())
}

/// Takes back what `create` made.
pub fn remove(files: &[NewFile]) {
    for file in files {
        let _ = fs::remove_file(&file.path);
    }
}

pub fn check_writable(problem: &Problem) -> Result<()> {
    if let Some(unpacked) = &problem.unpacked {
        let cause = "no case can be saved into this file; put the cases into a folder";
        return Err(Error::at(&unpacked.file, cause));
    }
    match &problem.read_only_folder {
        Some(folder) => Err(Error::at(
            folder,
            "the judge never writes into a contest package, so no case can be saved here",
        )),
        None => Ok(()),
    }
}

fn case_file(problem: &Problem, name: &str, extension: &str) -> PathBuf {
    problem.case_folder.join(format!("{name}.{extension}"))
}

fn is_taken(problem: &Problem, name: &str) -> bool {
    let exists = |extension: &str| {
        case_file(problem, name, extension)
            .symlink_metadata()
            .is_ok()
    };
    problem.case_named(name).is_some() || ["in", "out", "ans"].into_iter().any(exists)
}

/// What a new case is to be called.
pub enum CaseName {
    Given(String),
    /// `stem-number`, or a later number if another command takes that one first.
    Numbered {
        stem: String,
        number: u64,
    },
}

pub fn in_group(group: Option<&str>, name: &str) -> String {
    group.map_or(name.into(), |group| format!("{group}/{name}"))
}

/// The first of `stem-1`, `stem-2` and so on that no case has.
pub fn free_name(problem: &Problem, stem: &str) -> CaseName {
    CaseName::Numbered {
        stem: stem.into(),
        number: free_number(problem, stem, 1),
    }
}

fn free_number(problem: &Problem, stem: &str, mut number: u64) -> u64 {
    while is_taken(problem, &format!("{stem}-{number}")) {
        number += 1;
    }
    number
}

/// Returns the path of the input.
pub fn create_case(problem: &Problem, name: &CaseName, testcase: Testcase) -> Result<PathBuf> {
    let _lock = ProjectLock::acquire()?;
    let name = match name {
        CaseName::Given(name) => name.clone(),
        CaseName::Numbered { stem, number } => {
            format!("{stem}-{}", free_number(problem, stem, *number))
        }
    };
    check_name(problem, &name)?;

    let Testcase { input, answer, .. } = testcase;
    let own_answer = || {
        Some(Data::Bytes(
            problem.built_in_checker()?.solve(&input)?.output.into(),
        ))
    };
    let mut files: Vec<NewFile> = Vec::new();
    if let Some(contents) = answer.or_else(own_answer) {
        files.push(NewFile {
            path: case_file(problem, &name, "out"),
            contents,
        });
    }
    // The input comes last, since it is what makes a case.
    let path = case_file(problem, &name, "in");
    files.push(NewFile {
        path: path.clone(),
        contents: input,
    });
    create(&files)?;
    Ok(path)
}

pub fn check_name(problem: &Problem, name: &str) -> Result<()> {
    let is_unusable = |part: &str| part.is_empty() || is_ignored(part);
    if name.contains(char::is_control) || format!("{name}.in").split('/').any(is_unusable) {
        return Err(Error::new(format!(
            "{name:?} cannot name a case: it would be hidden, or lie outside the problem's folder"
        )));
    }
    if is_taken(problem, name) {
        return Err(Error::at(
            case_file(problem, name, "in"),
            "a case of this name exists already, and is never overwritten",
        ));
    }
    Ok(())
}
